//! What sets the three levels apart.

pub struct Skill {
    pub most_g: f64,
    pub afterburner: bool,
    /// How far its aim wanders.
    pub wobble_rad: f64,
    /// It opens fire within this range, against a jet.
    pub gun_m: f64,
    pub burst_s: f64,
    /// Between bursts.
    pub pause_s: f64,
    /// Between missiles at aircraft, if it fires any.
    pub missile_s: Option<f64>,
    pub medium_range: bool,
    /// The chance, at each look, that it answers a missile with a flare.
    pub flares: f64,
    /// It turns across a missile's path, and jinks when a gun is on its tail.
    pub evades: bool,
    /// Of every 20 s, it loses sight of its foe for this long.
    pub lapse_s: f64,
}

static LEVELS: [Skill; 3] = [
    Skill {
        most_g: 3.0,
        afterburner: false,
        wobble_rad: 0.035,
        gun_m: 700.0,
        burst_s: 0.045,
        pause_s: 2.5,
        missile_s: None,
        medium_range: false,
        flares: 0.08,
        evades: false,
        lapse_s: 8.0,
    },
    Skill {
        most_g: 5.0,
        afterburner: true,
        wobble_rad: 0.018,
        gun_m: 800.0,
        burst_s: 0.08,
        pause_s: 1.5,
        missile_s: Some(25.0),
        medium_range: false,
        flares: 0.4,
        evades: true,
        lapse_s: 3.0,
    },
    Skill {
        most_g: 8.0,
        afterburner: true,
        wobble_rad: 0.0,
        gun_m: 900.0,
        burst_s: 0.25,
        pause_s: 0.5,
        missile_s: Some(10.0),
        medium_range: true,
        flares: 1.0,
        evades: true,
        lapse_s: 0.0,
    },
];

impl Skill {
    /// From 1 to 3.
    pub fn of(level: f64) -> &'static Skill {
        &LEVELS[(level.round() as usize).clamp(1, LEVELS.len()) - 1]
    }
}
