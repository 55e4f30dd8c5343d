//! A report as one HTML page that needs no other file.

use super::report::{Part, Plot, Report};

const STYLE: &str = "
:root { color-scheme: light dark; --line: #1f6feb; --faint: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1240px; margin: 2em auto; padding: 0 1em; }
section { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: start; border-top: 1px solid var(--faint); padding: 1em 0; }
section > div { width: 330px; } h2 { margin: 0 0 .4em; } table { width: 100%; }
td:nth-child(2) { text-align: right; font-weight: 600; font-variant-numeric: tabular-nums; }
svg { width: 420px; max-width: 100%; font-size: 11px; fill: currentColor; text-anchor: middle; }
line { stroke: var(--faint); } polyline { fill: none; stroke: var(--line); stroke-width: 2; stroke-linejoin: round; }
";

/// The pixels at which each axis starts and ends.
const FRAME: [[f64; 2]; 2] = [[62.0, 406.0], [208.0, 28.0]];

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn html(report: &Report) -> String {
    let title = format!("Flight test of {}", escaped(&report.aircraft));
    let parts: String = report.parts.iter().map(section).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>\n\
         <p>At sea level in still air. Airspeeds are calibrated.</p>\n{parts}</html>\n"
    )
}

fn section(part: &Part) -> String {
    let rows = part.figures.iter().map(|figure| {
        format!("<tr><td>{}<td>{}<td>{}", escaped(&figure.name), figure.number(), figure.unit.name)
    });
    format!(
        "<section><div><h2>{}</h2><table>{}</table><p>{}</p></div>\n{}</section>\n",
        part.name,
        rows.collect::<String>(),
        escaped(part.note.as_deref().unwrap_or_default()),
        part.plots.iter().filter(|plot| plot.points.len() > 1).map(svg).collect::<String>(),
    )
}

/// Round numbers that take in all of the values.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    let least = ((high - low) / 6.0).max(0.01);
    let decade = 10f64.powf(least.log10().floor());
    let step =
        decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0);
    let first = (low / step).floor() as i64;
    (first..=((high / step).ceil() as i64).max(first + 1)).map(|tick| tick as f64 * step).collect()
}

fn svg(plot: &Plot) -> String {
    let shown = |point: &[f64; 2], axis: usize| point[axis] / plot.axes[axis].1.si;
    let ticks = [0, 1].map(|axis| ticks(plot.points.iter().map(|point| shown(point, axis))));
    let pixel = |value: f64, axis: usize| {
        let ([start, end], ticks) = (FRAME[axis], &ticks[axis]);
        (start + (end - start) * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])) as f32
    };
    let [[left, right], [bottom, top]] = FRAME;
    let label = |tick: f64| (tick * 100.0).round() / 100.0;
    let mut marks = String::new();
    for &tick in &ticks[0] {
        let (x, tick) = (pixel(tick, 0), label(tick));
        marks += &format!(
            r#"<line x1="{x}" x2="{x}" y1="{top}" y2="{bottom}"/><text x="{x}" y="222">{tick}</text>"#
        );
    }
    for &tick in &ticks[1] {
        let (y, tick) = (pixel(tick, 1), label(tick));
        marks += &format!(r#"<line x1="{left}" x2="{right}" y1="{y}" y2="{y}"/>"#);
        marks += &format!(r#"<text x="56" y="{y}" dy="4" text-anchor="end">{tick}</text>"#);
    }
    let thinned = plot.points.iter().step_by(plot.points.len().div_ceil(400));
    let points: String = thinned
        .map(|at| format!("{:.1},{:.1} ", pixel(shown(at, 0), 0), pixel(shown(at, 1), 1)))
        .collect();
    let [across, up] = plot.axes.map(|(name, unit)| match unit.name {
        "" => name.into(),
        unit => format!("{name}, {unit}"),
    });
    format!(
        r#"<svg viewBox="0 0 420 244" role="img"><text x="234" y="16" font-weight="600" font-size="13">{}</text>{marks}
<text x="234" y="239">{across}</text><text transform="translate(12 118) rotate(-90)">{up}</text>
<polyline points="{points}"/></svg>
"#,
        plot.title
    )
}
