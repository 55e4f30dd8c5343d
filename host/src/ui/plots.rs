//! Watched values against simulated time, and what they were when that time was last flown.

use std::collections::VecDeque;

use egui::{RichText, Ui};
use egui_plot::{AxisHints, Line, LineStyle, Plot};

use super::inspector::figure;
use super::theme::{ACCENT, COOL, EDGE};

const SPAN_S: f64 = 30.0;
/// Kept for longer than is shown, so that a rewind finds its past.
const KEPT_S: f64 = 120.0;
const SAMPLE_S: f64 = 0.03;

struct Trace {
    name: String,
    /// Time and value.
    points: VecDeque<[f64; 2]>,
    earlier: VecDeque<[f64; 2]>,
}

pub struct Plots {
    traces: Vec<Trace>,
    sampled_s: f64,
}

impl Default for Plots {
    fn default() -> Self {
        let mut plots = Plots { traces: Vec::new(), sampled_s: 0.0 };
        for name in ["position/altitude-m", "air/calibrated-speed-mps", "air/load-g"] {
            plots.toggle(name);
        }
        plots
    }
}

impl Plots {
    pub fn watches(&self, name: &str) -> bool {
        self.traces.iter().any(|trace| trace.name == name)
    }

    pub fn toggle(&mut self, name: &str) {
        if self.watches(name) {
            self.traces.retain(|trace| trace.name != name);
        } else {
            let [points, earlier] = Default::default();
            self.traces.push(Trace { name: name.into(), points, earlier });
        }
    }

    /// Call it after each tick, whether or not the plots are on show.
    pub fn sample(&mut self, mut value: impl FnMut(&str) -> f64) {
        let now_s = value("time/sim-s");
        if (self.sampled_s..self.sampled_s + SAMPLE_S).contains(&now_s) {
            return;
        }
        self.sampled_s = now_s;
        for Trace { name, points, earlier } in &mut self.traces {
            let past = points.partition_point(|[time_s, _]| *time_s < now_s);
            if past < points.len() {
                *earlier = points.split_off(past);
            }
            while points.pop_front_if(|[time_s, _]| *time_s < now_s - KEPT_S).is_some() {}
            points.extend(Some([now_s, value(name)]).filter(|[_, value]| value.is_finite()));
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        if self.traces.is_empty() {
            super::theme::note(ui, "Tick a value in the inspector to plot it.");
            return;
        }
        let shown = |points: &VecDeque<[f64; 2]>| -> Vec<_> {
            let near = |[time_s, _]: &[f64; 2]| (time_s - self.sampled_s).abs() <= SPAN_S;
            points.iter().copied().filter(near).collect()
        };
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        ui.columns(self.traces.len(), |columns| {
            for (ui, trace) in columns.iter_mut().zip(&self.traces) {
                let latest = trace.points.back().map_or(f64::NAN, |[_, value]| *value);
                let title = RichText::new(format!("{} {}", trace.name, figure(latest)));
                ui.add(egui::Label::new(title.monospace()).truncate());
                let plot = Plot::new(&trace.name).show_background(false).show_grid([false, true]);
                let plot = plot.allow_zoom(false).allow_drag(false).allow_scroll(false);
                // A steady value is to look steady, and not like its own magnified rounding.
                let middle = if latest.is_finite() { latest } else { 0.0 };
                let plot = plot.include_y(middle * 0.98).include_y(middle * 1.02);
                let plot = plot.grid_color(EDGE).grid_spacing(12.0..=60.0);
                plot.x_axis_formatter(|mark, _| format!("{} s", mark.value))
                    .custom_y_axes(vec![
                        AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(30.0),
                    ])
                    .show(ui, |plot| {
                        let before = Line::new("before", shown(&trace.earlier)).color(COOL);
                        plot.line(before.style(LineStyle::dashed_dense()));
                        plot.line(Line::new("now", shown(&trace.points)).color(ACCENT).width(1.5));
                    });
            }
        });
    }
}
