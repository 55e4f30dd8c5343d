//! The plot in `docs/validation.md`.

const PANEL: [f64; 2] = [310.0, 250.0];
/// Left, top, right and bottom of a panel's frame.
const FRAME: [f64; 4] = [55.0, 50.0, 295.0, 215.0];

/// Panels side by side, each a title with our series and NASA's, sampled every `step_s`.
pub fn svg(panels: &[(&str, [Vec<f64>; 2])], step_s: f64) -> String {
    let ([width, height], [left, top, right, bottom]) = (PANEL, FRAME);
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{words}</text>\n")
    };
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{height}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n",
        width * panels.len() as f64
    );
    svg += &text(
        left,
        18.0,
        "start",
        "NESC case 13.3, a heading step: hardpoint (thin, blue) over NASA (broad, orange)",
    );
    for (place, (title, [ours, nasas])) in panels.iter().enumerate() {
        let low = nasas.iter().chain(ours).copied().fold(f64::MAX, f64::min).floor();
        let high = nasas.iter().chain(ours).copied().fold(f64::MIN, f64::max).ceil();
        let x = |index: usize| left + (right - left) * index as f64 / (ours.len() - 1) as f64;
        let y = |value: f64| bottom + (top - bottom) * (value - low) / (high - low);
        svg += &format!("<g transform='translate({} 0)'>\n", width * place as f64);
        svg += &format!("<path d='M{left} {top}V{bottom}H{right}' fill='none' stroke='#888'/>\n");
        svg += &text(left, top - 10.0, "start", title);
        for value in [low, (low + high) / 2.0, high] {
            svg += &text(left - 5.0, y(value) + 4.0, "end", &value.to_string());
        }
        for index in [0, 1, 2, 3].map(|third| third * (ours.len() - 1) / 3) {
            svg += &text(
                x(index),
                bottom + 17.0,
                "middle",
                &format!("{:.0} s", index as f64 * step_s),
            );
        }
        for (series, stroke) in [(nasas, "stroke='#fb6' stroke-width='5'"), (ours, "stroke='#048'")]
        {
            let points: String = series
                .iter()
                .enumerate()
                .map(|(i, &value)| format!("{:.1},{:.1} ", x(i), y(value)))
                .collect();
            svg += &format!(
                "<polyline fill='none' stroke-linejoin='round' {stroke} points='{points}'/>\n"
            );
        }
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}
