//! The pieces of a scenario as the map shows them.

use egui::{Align2, Color32, Painter, Pos2, Stroke, Vec2, vec2};
use glam::DVec2;
use hardpoint_engine::mission::team;
use hardpoint_scenery::{Airfield, Mission, Scenario};

use super::chart::{Chart, label};
use crate::draft::Piece;
use crate::ui::theme::{self, ACCENT, BAD, COOL, GOOD, TEXT};

/// How near a marker the pointer must be to take it.
pub const GRASP: f32 = 11.0;
/// From a chosen marker to the knob that turns it.
const KNOB: f32 = 40.0;
const MOST_DOTS: u32 = 200;

pub struct Marker {
    pub piece: Piece,
    pub place_m: DVec2,
    pub heading_deg: f64,
    name: String,
    colour: Color32,
    count: u32,
    spacing_m: f64,
    scatter_m: f64,
}

/// The player's first.
pub fn markers(mission: &Mission, airfield: &Airfield) -> Vec<Marker> {
    let player = &mission.player;
    let usual = player.start.filter(|it| *it != Scenario::OpenAir).unwrap_or(Scenario::FreeFlight);
    let usual = usual.pose(airfield);
    let here = player.at.spot.map_or(usual.place.local(), |_| player.at.local(airfield));
    let you = Marker {
        piece: Piece::Player,
        place_m: airfield.offset_m(&here),
        heading_deg: player.heading.map_or(usual.euler_rad.z.to_degrees(), |it| it.0),
        name: "You".into(),
        colour: GOOD,
        count: 1,
        spacing_m: 0.0,
        scatter_m: 0.0,
    };
    let places = mission.places.iter().enumerate().map(|(index, place)| {
        let place = place.get_ref();
        let times = if place.count() > 1 { format!(" ×{}", place.count()) } else { String::new() };
        Marker {
            piece: Piece::Place(index),
            place_m: airfield.offset_m(&place.at.local(airfield)),
            heading_deg: place.heading.0,
            name: format!("{}{times}", place.name()),
            colour: match team(&place.team) {
                0 => TEXT,
                side if side == team(&player.team) => COOL,
                _ => BAD,
            },
            count: place.count(),
            spacing_m: place.spacing.0,
            scatter_m: place.scatter.0,
        }
    });
    [you].into_iter().chain(places).collect()
}

impl Marker {
    fn ahead(&self) -> Vec2 {
        Vec2::angled((self.heading_deg as f32 - 90.0).to_radians())
    }

    pub fn knob(&self, chart: &Chart) -> Pos2 {
        chart.point(self.place_m) + self.ahead() * KNOB
    }

    pub fn paint(&self, painter: &Painter, chart: &Chart, is_chosen: bool) {
        let (at, ahead) = (chart.point(self.place_m), self.ahead());
        let faint = self.colour.gamma_multiply(0.6);
        painter.circle_stroke(at, chart.length(self.scatter_m), Stroke::new(1.0, faint));
        for behind in 1..self.count.min(MOST_DOTS) {
            let back = chart.length(self.spacing_m * f64::from(behind));
            painter.circle_filled(at - ahead * back, 2.5, self.colour);
        }
        let (side, anchor) = match is_chosen && ahead.x > 0.0 {
            true => (-18.0, Align2::RIGHT_CENTER),
            false => (18.0, Align2::LEFT_CENTER),
        };
        label(painter, at + vec2(side, 0.0), anchor, &self.name, self.colour);
        if is_chosen {
            let stroke = Stroke::new(1.5, ACCENT);
            painter.circle_stroke(at, GRASP + 2.0, stroke);
            painter.line_segment([at + ahead * (GRASP + 2.0), self.knob(chart)], stroke);
            painter.circle_filled(self.knob(chart), 5.0, ACCENT);
        }
        theme::dart(painter, at, ahead * 9.0, self.colour);
    }
}
