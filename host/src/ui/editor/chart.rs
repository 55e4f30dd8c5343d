//! The editor's map: the land from above, north up, which can be dragged and zoomed.

use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Response, Stroke, TextureHandle,
    TextureOptions, Ui, Vec2, pos2, vec2,
};
use glam::{DVec2, dvec2};
use hardpoint_flight::earth::Local;
use hardpoint_scenery::{Airfield, Scenery};

use crate::ui::theme::{INK, TEXT};

/// The land is sampled once for so many points across and down.
const GRAIN: f32 = 4.0;

/// Places are metres north and east of an airfield.
pub struct Chart {
    centre_m: DVec2,
    /// Metres to a point of the screen.
    scale_m: f64,
    area: Rect,
    /// With its north-west and south-east corners.
    land: Option<(TextureHandle, [DVec2; 2])>,
    moved_s: f64,
}

impl Chart {
    /// Of all these places, and the airfield.
    pub fn around(places_m: impl Iterator<Item = DVec2>, size: Vec2) -> Self {
        let grow = |[low, high]: [DVec2; 2], place_m| [low.min(place_m), high.max(place_m)];
        let [low, high] = places_m.fold([DVec2::splat(-2500.0), DVec2::splat(2500.0)], grow);
        let scale_m = 1.3 * ((high - low) / dvec2(size.y.into(), size.x.into())).max_element();
        let (centre_m, area) = (low.midpoint(high), Rect::NOTHING);
        Chart { centre_m, scale_m: scale_m.min(500.0), area, land: None, moved_s: 0.0 }
    }

    pub fn point(&self, place_m: DVec2) -> Pos2 {
        let offset = (place_m - self.centre_m) / self.scale_m;
        self.area.center() + vec2(offset.y as f32, -offset.x as f32)
    }

    pub fn place_m(&self, point: Pos2) -> DVec2 {
        let offset = point - self.area.center();
        self.centre_m + dvec2((-offset.y).into(), offset.x.into()) * self.scale_m
    }

    pub fn length(&self, length_m: f64) -> f32 {
        (length_m / self.scale_m) as f32
    }

    /// Follows the wheel, and a drag that holds nothing else.
    pub fn steer(&mut self, ui: &Ui, response: &Response, may_drag: bool) {
        self.area = response.rect;
        let before = (self.centre_m, self.scale_m);
        if may_drag {
            self.centre_m = self.place_m(self.area.center() - response.drag_delta());
        }
        let notches = ui.input(|it| it.smooth_scroll_delta.y / 200.0 + it.zoom_delta().ln());
        if let Some(pointer) = response.hover_pos().filter(|_| notches != 0.0) {
            let under_m = self.place_m(pointer);
            self.scale_m = (self.scale_m * f64::from(-notches).exp()).clamp(0.5, 500.0);
            self.centre_m += under_m - self.place_m(pointer);
        }
        if before != (self.centre_m, self.scale_m) {
            self.moved_s = ui.input(|input| input.time);
        }
    }

    pub fn paint(&mut self, ui: &Ui, painter: &Painter, scenery: &Scenery, origin: &Airfield) {
        let corners_m = [self.area.min, self.area.max].map(|corner| self.place_m(corner));
        // Sampling takes longer than a frame, so the old picture serves while the map moves.
        let is_still = ui.input(|input| input.time) > self.moved_s + 0.15;
        if self.land.as_ref().is_none_or(|(_, drawn_m)| is_still && *drawn_m != corners_m) {
            let image = self.survey(scenery, origin);
            self.land = Some((ui.load_texture("chart", image, TextureOptions::LINEAR), corners_m));
        }
        if let Some((texture, [first_m, last_m])) = &self.land {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            let area = Rect::from_min_max(self.point(*first_m), self.point(*last_m));
            painter.image(texture.id(), area, whole, Color32::WHITE);
        }
        let reach_m = corners_m[0].distance(corners_m[1]) + 3000.0;
        let middle_m = origin.local_at(self.centre_m).position_ecef_m();
        let is_near = |it: &&Airfield| it.runways[0].glide_path_ecef_m.distance(middle_m) < reach_m;
        for airfield in scenery.nearest_airfields(middle_m).map(|(_, it)| it).take_while(is_near) {
            self.paint_airfield(painter, airfield, origin);
        }
        self.paint_scale(painter);
    }

    fn paint_airfield(&self, painter: &Painter, airfield: &Airfield, origin: &Airfield) {
        let point = |local: Local| self.point(origin.offset_m(&local));
        for [near, far] in airfield.runways.as_chunks().0 {
            let stroke = Stroke::new(self.length(near.width_m).max(2.5), Color32::from_gray(200));
            painter.line_segment([near, far].map(|end| point(end.threshold.local())), stroke);
        }
        let beside = point(airfield.local_at(DVec2::ZERO)) + vec2(-10.0, 0.0);
        label(painter, beside, Align2::RIGHT_CENTER, &airfield.ident, TEXT);
    }

    fn paint_scale(&self, painter: &Painter) {
        let length_m = 10f64.powf((self.scale_m * 250.0).log10().floor());
        let left = self.area.left_bottom() + vec2(14.0, -16.0);
        let right = left + vec2(self.length(length_m), 0.0);
        painter.line_segment([left, right], Stroke::new(2.0, TEXT));
        let text = format!("{} km", length_m / 1e3);
        label(painter, right + vec2(6.0, 0.0), Align2::LEFT_CENTER, &text, TEXT);
    }

    /// Water, forest, town and height, lit from the west.
    fn survey(&self, scenery: &Scenery, origin: &Airfield) -> ColorImage {
        let size = (self.area.size() / GRAIN).ceil().max(Vec2::splat(1.0));
        let [width, height] = [size.x as usize, size.y as usize];
        let (step, mut west_m) = (self.area.size() / size, 0.0);
        let pixel = |index: usize| {
            let cell = vec2((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
            let local = origin.local_at(self.place_m(self.area.min + cell * step));
            let (relief, cover) = scenery.sample(-local.down_ecef);
            let rise_m = relief.elevation_m - std::mem::replace(&mut west_m, relief.elevation_m);
            let slope = if cell.x < 1.0 { 0.0 } else { self.length(rise_m) / step.x };
            let low = match () {
                _ if relief.shore_m < 0.0 => return Color32::from_rgb(22, 48, 74),
                _ if cover.town > 0.0 => Color32::from_rgb(98, 94, 90),
                _ if cover.forest > 0.0 => Color32::from_rgb(42, 70, 48),
                _ => Color32::from_rgb(66, 88, 58),
            };
            let high = (relief.elevation_m / 2500.0).clamp(0.0, 1.0) as f32;
            let colour = low.lerp_to_gamma(Color32::from_rgb(160, 148, 130), high);
            let light = if slope > 0.0 { Color32::WHITE } else { Color32::BLACK };
            colour.lerp_to_gamma(light, (0.3 * slope.abs()).min(0.4))
        };
        ColorImage::new([width, height], (0..width * height).map(pixel).collect())
    }
}

/// Words that can be read over any land.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
    let words = painter.layout_no_wrap(text.into(), FontId::proportional(12.5), colour);
    let area = anchor.anchor_size(at, words.size());
    painter.rect_filled(area.expand2(vec2(3.0, 1.0)), 2, INK.gamma_multiply(0.65));
    painter.galley(area.min, words, colour);
}
