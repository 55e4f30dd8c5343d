//! The look of the menus: an amber-lit panel, and the few widgets that are built on it.

use egui::{
    Align2, Button, Color32, CornerRadius, FontId, Frame, Key, Margin, Response, RichText, Sense,
    Shadow, Stroke, StrokeKind, TextStyle, Ui, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(255, 184, 77);
pub const TEXT: Color32 = Color32::from_rgb(232, 237, 242);
pub const DIM: Color32 = Color32::from_rgb(148, 162, 178);
pub const GOOD: Color32 = Color32::from_rgb(112, 220, 160);
pub const BAD: Color32 = Color32::from_rgb(255, 118, 104);
pub const COOL: Color32 = Color32::from_rgb(104, 190, 255);
pub const INK: Color32 = Color32::from_rgb(11, 15, 21);
pub const SLATE: Color32 = Color32::from_rgb(17, 23, 31);
const RAISED: Color32 = Color32::from_rgb(34, 43, 56);
pub const EDGE: Color32 = Color32::from_rgb(54, 66, 82);
const CHOSEN: Color32 = Color32::from_rgb(66, 50, 24);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // The keys that would zoom the menus belong to the flight.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.5)),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(26.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]
        .into();
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.slider_width = 180.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill) = (INK, INK);
        visuals.extreme_bg_color = Color32::from_rgb(5, 8, 12);
        visuals.faint_bg_color = Color32::from_rgb(23, 30, 40);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.weak_text_color = Some(DIM);
        visuals.selection.bg_fill = CHOSEN;
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        for (widget, fill, edge) in [
            (&mut widgets.noninteractive, INK, RAISED),
            (&mut widgets.inactive, RAISED, RAISED),
            (&mut widgets.hovered, EDGE, DIM),
            (&mut widgets.active, EDGE, TEXT),
            (&mut widgets.open, RAISED, EDGE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            widget.bg_stroke = Stroke::new(1.0, edge);
            widget.fg_stroke = Stroke::new(1.2, TEXT);
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(3), 0.0);
        }
    });
}

pub fn panel(fill: Color32, margin: i8) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::same(margin))
}

/// Takes so much more room at an edge or a corner for this frame, and gives what was taken before.
pub fn reserve(ui: &Ui, place: Align2, height: f32) -> f32 {
    let (id, pass) = (egui::Id::unique(("cards", place)), ui.cumulative_pass_nr());
    let noted = ui.data(|data| data.get_temp::<(u64, f32)>(id));
    let taken = noted.filter(|(then, _)| *then == pass).map_or(0.0, |(_, taken)| taken);
    ui.data_mut(|data| data.insert_temp(id, (pass, taken + height)));
    taken
}

/// Something that floats over the flight, at one of the window's edges or corners. Several at one
/// place stack up.
pub fn card(ui: &Ui, name: &str, place: Align2, opacity: f32, content: impl FnOnce(&mut Ui)) {
    const MARGIN: f32 = 12.0;
    let area =
        egui::Area::new(egui::Id::unique(name)).constrain_to(ui.available_rect_before_wrap());
    let frame = panel(INK.gamma_multiply(opacity), 12).corner_radius(5);
    let offset = vec2(MARGIN, MARGIN + reserve(ui, place, 0.0)) * -place.to_sign();
    let shown = area.anchor(place, offset).show(ui, |ui| frame.show(ui, content));
    reserve(ui, place, shown.response.rect.height() + MARGIN / 2.0);
}

/// Something that must be answered before anything else.
pub fn dialog<R>(ui: &Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let modal = egui::Modal::new(egui::Id::unique(name)).frame(panel(INK, 24).corner_radius(5));
    let sized = |ui: &mut Ui| {
        ui.set_max_width(460.0);
        content(ui)
    };
    modal.show(ui, sized).inner
}

/// Spaced capitals, as on a placard.
pub fn placard(text: &str, size: f32, colour: Color32) -> RichText {
    let font = FontId::monospace(size);
    RichText::new(text.to_uppercase()).font(font).color(colour).extra_letter_spacing(size / 6.0)
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(placard(title, 11.5, ACCENT));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().color(DIM))
}

/// What is printed on a key.
pub fn key_sign(label: &str) -> &str {
    match label {
        "Up" => "↑",
        "Down" => "↓",
        "Left" => "←",
        "Right" => "→",
        other => other,
    }
}

/// An arrowhead whose tip is `way` from its middle.
pub fn dart(painter: &egui::Painter, at: egui::Pos2, way: egui::Vec2, colour: Color32) {
    let [left, right] = [0.65, -0.65].map(|side| at - way * 0.8 + way.rot90() * side);
    painter.add(egui::Shape::convex_polygon(vec![at + way, right, left], colour, (1.0, INK)));
}

pub fn key_cap(ui: &mut Ui, label: &str) {
    let text = ui.painter().layout_no_wrap(key_sign(label).into(), FontId::monospace(12.5), TEXT);
    let size = vec2((text.size().x + 10.0).max(20.0), 19.0);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect(rect, 3, RAISED, Stroke::new(1.0, EDGE), StrokeKind::Inside);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, TEXT);
}

/// The one thing on a page that most people want.
pub fn main_button(ui: &mut Ui, text: &str, width: f32) -> Response {
    ui.add_sized(vec2(width, 38.0), Button::new(placard(text, 15.0, INK)).fill(ACCENT))
}

/// One of a few choices, in a row of chips.
pub fn chip(ui: &mut Ui, chosen: bool, text: impl Into<String>) -> Response {
    ui.add(Button::new(text.into()).selected(chosen))
}

/// Whether a letter was pressed other than to type it.
pub fn is_pressed(ui: &Ui, key: Key) -> bool {
    !ui.text_edit_focused() && ui.input(|input| input.key_pressed(key))
}

/// A name in a column of this width, and what it names.
pub fn row<R>(ui: &mut Ui, name: &str, width: f32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let named = |ui: &mut Ui| {
        let used = ui.label(name).rect.width();
        ui.add_space((width - used).max(0.0));
        ui.horizontal_wrapped(content).inner
    };
    ui.horizontal(named).inner
}

/// Lays choices out two abreast. `add` is given each one, and the width of its tile.
pub fn in_pairs<T>(ui: &mut Ui, choices: &[T], mut add: impl FnMut(&mut Ui, &T, f32)) {
    let width = ui.available_width() / 2.0 - 8.0;
    for pair in choices.chunks(2) {
        ui.horizontal(|ui| pair.iter().for_each(|choice| add(ui, choice, width)));
    }
}

/// A choice with a line of explanation under its name.
pub fn tile(ui: &mut Ui, chosen: bool, title: &str, detail: &str, width: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 64.0), Sense::click());
    let edge = match (response.hovered() || response.has_focus(), chosen) {
        (true, _) => TEXT,
        (false, true) => ACCENT,
        (false, false) => RAISED,
    };
    let painter = ui.painter_at(rect);
    let fill = if chosen { CHOSEN } else { RAISED };
    painter.rect(rect, 3, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let title_colour = if chosen { ACCENT } else { TEXT };
    for (text, top, size, rows, colour) in
        [(title, 6.0, 16.0, 1, title_colour), (detail, 27.0, 12.5, 2, DIM)]
    {
        let font = FontId::proportional(size);
        let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
        (job.wrap.max_width, job.wrap.max_rows) = (width - 20.0, rows);
        painter.galley(rect.min + vec2(10.0, top), painter.layout_job(job), colour);
    }
    response
}
