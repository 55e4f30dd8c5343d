//! The way to the tuned runway: the ILS needles and its diamond.

use hardpoint_plugin_api::prelude::*;

use super::Glass;
use crate::ils::{Beam, Needle};
use crate::settings::on;

/// How far a needle moves at full scale.
const FULL_SCALE: f64 = 7.0 / 8.0 * NEEDLE_FIELD;
/// The half-width of the square, about the flight path marker, that the needles move in.
const NEEDLE_FIELD: f64 = 0.36;

pub fn draw(glass: &Glass, pane: &mut Canvas) {
    let Some(beam) = &glass.beam else { return };
    let marker = glass.marker().0;
    let mut layer = pane.layer();
    layer.ink(crate::MAGENTA);
    for (row, Needle { name, way, deflection }) in beam.needles().into_iter().enumerate() {
        if let Some(deflection) = deflection {
            let (middle, half) = (marker + way * FULL_SCALE * deflection, 0.17 * way.perp());
            layer.line(middle - half, middle + half);
            for end in [middle - half, middle + half] {
                layer.line(end - 0.012 * way, end + 0.012 * way);
            }
        } else {
            let at = xy(glass.style.scale_at[0].min(0.6), glass.style.heading_y.min(-0.76) + 0.1);
            layer.text(
                at + Point::Y * 1.2 * glass.letter * row as f64,
                0.8 * glass.letter,
                Align::Right,
                &format!("NO {name}"),
            );
        }
    }
    if on(glass.settings.waypoint) {
        waypoint(glass, beam, marker, &mut layer);
    }
    pane.place(&layer, Some);
}

/// A diamond on the touchdown point or, while that is off the HUD, a pointer to its bearing.
fn waypoint(glass: &Glass, beam: &Beam, marker: Point, layer: &mut Canvas) {
    let (at, outside) = Glass::pinned(glass.point(glass.to_body(beam.offset_ned_m)));
    if outside {
        let turn_rad = beam.bearing_rad() - glass.now.heading_rad;
        let around = |radius, aside_rad| Canvas::around(marker, radius, turn_rad + aside_rad);
        layer.polygon(&[around(0.16, 0.0), around(0.11, -0.18), around(0.11, 0.18)]);
    } else {
        layer.polygon(&crate::diamond(at, 0.75 * glass.letter));
    }
}
