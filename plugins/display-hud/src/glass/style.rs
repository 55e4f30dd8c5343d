//! The five styles. Lengths are fractions of the HUD's half-width, from its centre, with y down.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Classic,
    F15,
    F16,
    F18,
    Ether,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub kind: Kind,
    pub name: &'static str,
    pub half_width_deg: f64,
    /// How far the boresight is above the centre.
    pub drop: f64,
    pub round_font: bool,
    /// Speed and altitude are boxed numbers, not tapes.
    pub boxes: bool,
    /// Where the altitude is; the speed is as far to the left.
    pub scale_at: [f64; 2],
    pub tape_half_length: f64,
    pub heading_y: f64,
    /// To each end of the heading scale.
    pub heading_span_deg: f64,
    /// The inner and outer ends of a rung.
    pub rung: [f64; 2],
    /// The outer end of the horizon, with the gear up and down.
    pub horizon: [f64; 2],
    pub bank_scale: bool,
    pub cross: bool,
    pub caged: bool,
}

const CLASSIC: Style = Style {
    kind: Kind::Classic,
    name: "classic",
    half_width_deg: 11.0,
    drop: 0.3,
    round_font: false,
    boxes: false,
    scale_at: [0.97, -0.2],
    tape_half_length: 0.55,
    heading_y: -0.9,
    heading_span_deg: 16.0,
    rung: [0.16, 0.38],
    horizon: [0.56; 2],
    bank_scale: false,
    cross: true,
    caged: false,
};

pub const STYLES: [Style; 5] = [
    CLASSIC,
    Style {
        kind: Kind::F15,
        name: "f15",
        half_width_deg: 10.0,
        drop: 0.4,
        round_font: true,
        scale_at: [0.61, -0.2],
        tape_half_length: 0.42,
        heading_y: -0.8,
        heading_span_deg: 20.0,
        rung: [0.08, 0.24],
        horizon: [0.39, 0.61],
        ..CLASSIC
    },
    Style {
        kind: Kind::F16,
        name: "f16",
        drop: 0.5,
        round_font: true,
        scale_at: [0.57, -0.02],
        tape_half_length: 0.28,
        heading_y: 0.44,
        heading_span_deg: 12.0,
        rung: [0.09, 0.22],
        horizon: [0.58; 2],
        bank_scale: true,
        ..CLASSIC
    },
    Style {
        kind: Kind::F18,
        name: "f18",
        half_width_deg: 10.0,
        drop: 0.4,
        round_font: true,
        boxes: true,
        scale_at: [0.62, -0.32],
        heading_y: -0.86,
        rung: [0.11, 0.23],
        horizon: [0.34, 0.96],
        bank_scale: true,
        cross: false,
        caged: true,
        ..CLASSIC
    },
    Style {
        kind: Kind::Ether,
        name: "ether",
        half_width_deg: 15.0,
        drop: 0.0,
        round_font: true,
        boxes: true,
        scale_at: [0.66, 0.0],
        tape_half_length: 0.35,
        heading_y: -0.76,
        ..CLASSIC
    },
];
