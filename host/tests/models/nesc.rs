//! NASA's NESC check cases, flown from NASA's own files. `--nocapture` shows the worst errors.

use hardpoint_engine::{Start, World};
use hardpoint_flight::earth::Geodetic;
use hardpoint_scenery::Scenario;

use crate::common::{Home, reference, repository, world};
use crate::support::{FOOT_M, Row, rows};
use crate::{plot, with_nasa_files};

/// NASA's column, our value, and one of NASA's unit in ours.
const COLUMNS: [(&str, &str, f64); 10] = [
    ("altitudeMsl_ft", "position/altitude-m", FOOT_M),
    ("feVelocity_ft_s_X", "velocity/north-mps", FOOT_M),
    ("feVelocity_ft_s_Y", "velocity/east-mps", FOOT_M),
    ("feVelocity_ft_s_Z", "velocity/down-mps", FOOT_M),
    ("eulerAngle_deg_Roll", "attitude/roll-deg", 1.0),
    ("eulerAngle_deg_Pitch", "attitude/pitch-deg", 1.0),
    ("eulerAngle_deg_Yaw", "attitude/heading-deg", 1.0),
    ("bodyAngularRateWrtEi_deg_s_Roll", "rates/roll-dps", 1.0),
    ("bodyAngularRateWrtEi_deg_s_Pitch", "rates/pitch-dps", 1.0),
    ("bodyAngularRateWrtEi_deg_s_Yaw", "rates/yaw-dps", 1.0),
];

/// The columns every 0.1 s, in our units.
type Track = Vec<[f64; 10]>;
/// Altitude in ft, velocity in ft/s, attitude in deg, and body rates in deg/s.
type Errors = [f64; 4];

const UNJUDGED: f64 = f64::INFINITY;
const FALLING: Errors = [0.5, 0.02, 0.02, UNJUDGED];
const MANOEUVRING: Errors = [1.0, 1.0, 1.0, UNJUDGED];

struct Case {
    conditions: Row,
    home: Home,
    scenario: &'static str,
    sets: Vec<(&'static str, f64)>,
}

impl Case {
    fn new(number: &str, settings: &[(&'static str, f64)]) -> Option<Self> {
        let all = rows(&reference("nesc/initial_conditions.csv")?, "case");
        let conditions = all.into_iter().find(|row| row.text("case") == number).unwrap();
        let home = with_nasa_files(conditions.text("models"))?;
        let [low, high] =
            ["0", "30000"].map(|ft| conditions.number(&format!("wind_to_east_ft_s_at_{ft}_ft")));
        let mut sets = vec![
            ("position/latitude-deg", conditions.number("latitude_deg")),
            ("position/longitude-deg", conditions.number("longitude_deg")),
            ("wind/east-mps", low * FOOT_M),
            ("wind/east-shear-mps-per-km", (high - low) / 30.0),
        ];
        // The F-16's pitch and controls come from our own trim.
        let is_trimmed = conditions.text("models").contains("F16");
        let given =
            COLUMNS.iter().filter(|column| !(is_trimmed && column.1 == "attitude/pitch-deg"));
        sets.extend(given.map(|&(column, name, size)| (name, conditions.number(column) * size)));
        sets.extend(is_trimmed.then_some(("model/vrsPositionOfCM", 25.0)));
        sets.extend(settings);
        Some(Case {
            conditions,
            home,
            scenario: if is_trimmed { "free-flight" } else { "open-air" },
            sets,
        })
    }

    fn command(&self, seconds: &str) -> Vec<String> {
        let start =
            ["run", self.scenario, "--aircraft", "nasa", "--seconds", seconds].map(String::from);
        let sets = self.sets.iter().map(|(name, value)| format!("--set={name}={value}"));
        start.into_iter().chain(sets).collect()
    }

    /// Commands that hold the starting altitude and speed, and that speed.
    fn engage_autopilot(&mut self) -> f64 {
        let knots = self.home.json(&self.command("0")).value("model/equivalentAirspeed");
        self.sets.extend([
            ("model/stabilityAugmentationOn_disc", 1.0),
            ("model/autopilotOn_disc", 1.0),
            ("model/equivalentAirspeedCommand", knots),
            ("model/altitudeMslCommand", self.conditions.number("altitudeMsl_ft")),
        ]);
        knots
    }

    fn fly(&self, at: Option<String>) -> Track {
        let mut command = self.command(self.conditions.text("duration_s"));
        command.extend(["--trace=trace.csv".into(), "--every=0.1".into()]);
        command.extend(at.map(|at| format!("--at={at}")));
        self.home.json(&command);
        let trace = rows(&self.home.path("trace.csv"), "time/sim-s");
        trace.iter().map(|row| COLUMNS.map(|column| row.number(column.1))).collect()
    }

    fn nasas_track(&self) -> Track {
        let path = reference(&format!("nesc/trajectories/{}", self.conditions.text("trajectory")))
            .unwrap();
        rows(&path, "time")
            .iter()
            .map(|row| COLUMNS.map(|(column, _, size)| row.number(column) * size))
            .collect()
    }

    fn judge(&self, ours: &Track, marks: Errors) {
        let (nasas, mut worst) = (self.nasas_track(), [0.0f64; 4]);
        assert_eq!(ours.len(), nasas.len());
        for (ours, nasas) in ours.iter().zip(&nasas) {
            for (index, column) in COLUMNS.iter().enumerate() {
                let (group, error) = (index.div_ceil(3), (ours[index] - nasas[index]) / column.2);
                let error = if group == 2 { (error + 540.0) % 360.0 - 180.0 } else { error };
                worst[group] = worst[group].max(error.abs());
            }
        }
        let ([altitude, velocity, attitude, rates], number) = (worst, self.conditions.text("case"));
        println!("| {number} | {altitude:.4} | {velocity:.4} | {attitude:.4} | {rates:.4} |");
        assert!(
            worst.iter().zip(marks).all(|(error, mark)| *error <= mark),
            "{worst:?} against {marks:?}"
        );
    }
}

fn passes(number: &str, settings: &[(&'static str, f64)], marks: Errors) {
    if let Some(case) = Case::new(number, settings) {
        case.judge(&case.fly(None), marks);
    }
}

const NO_DRAG: (&str, f64) = ("model/totalCoefficientOfDrag", 0.0);

#[test]
fn spheres_fall_as_nasas_do_with_drag_wind_and_shear() {
    passes("1", &[NO_DRAG], FALLING);
    ["6", "7", "8", "9"].into_iter().for_each(|number| passes(number, &[], FALLING));
}

#[test]
fn a_brick_tumbles_as_nasas_does_with_and_without_damping() {
    let undamped = [
        NO_DRAG,
        ("model/roll damping from roll rate", 0.0),
        ("model/pitch damping from pitch rate", 0.0),
        ("model/yaw damping from yaw rate", 0.0),
    ];
    passes("2", &undamped, FALLING);
    passes("3", &[NO_DRAG], [UNJUDGED, UNJUDGED, 0.1, 0.005]);
}

#[test]
fn the_trimmed_f16_flies_hands_off_for_three_minutes_as_nasas_does() {
    passes("11", &[], [1.0, 0.1, 0.005, UNJUDGED]);
}

const ON_COURSE: [(&str, f64); 1] = [("model/trueBaseCourseCommand", 45.0)];

#[test]
fn the_f16s_autopilot_steps_altitude_speed_and_heading_as_nasas_does() {
    for number in ["13.1", "13.2", "13.3"] {
        let Some(mut case) = Case::new(number, &ON_COURSE) else { return };
        let knots = case.engage_autopilot();
        let ours = case.fly(Some(match number {
            "13.1" => "5 set model/altitudeMslCommand 10113".into(),
            "13.2" => format!("5 set model/equivalentAirspeedCommand {}", knots - 5.0),
            _ => "15 set model/trueBaseCourseCommand 60".into(),
        }));
        case.judge(&ours, MANOEUVRING);
        if number == "13.3" && std::env::var_os("HARDPOINT_BLESS").is_some() {
            let panels =
                [("Bank, deg", 4, 1.0), ("Heading, deg", 6, 1.0), ("Altitude, ft", 0, FOOT_M)];
            let series = |track: &Track, column: usize, size: f64| {
                track.iter().map(|row| row[column] / size).collect()
            };
            let panels = panels.map(|(title, column, size)| {
                (title, [&ours, &case.nasas_track()].map(|track| series(track, column, size)))
            });
            std::fs::write(repository().join("docs/validation.svg"), plot::svg(&panels, 0.1))
                .unwrap();
        }
    }
}

#[test]
fn the_f16s_autopilot_side_steps_as_nasas_does() {
    let Some(mut case) = Case::new("13.4", &ON_COURSE) else { return };
    case.engage_autopilot();
    let mut world = world(
        case.home.path("nasa").to_str().unwrap(),
        &Start::of(Scenario::FreeFlight, &case.sets),
    );
    let place = |world: &World| {
        Geodetic::from_degrees(
            world.value("position/latitude-deg"),
            world.value("position/longitude-deg"),
            world.value("position/altitude-m"),
        )
    };
    let (origin, mut ours) = (place(&world).local(), Track::new());
    for tick in 0..=60 * 120 {
        let moved_ned_m = origin.to_ned(place(&world).position_ecef_m() - origin.position_ecef_m());
        let right_ft = (moved_ned_m.y - moved_ned_m.x) * 0.5f64.sqrt() / FOOT_M;
        world
            .set_value(
                "model/lateralDeviationError",
                right_ft - if tick < 20 * 120 { 0.0 } else { 2000.0 },
            )
            .unwrap();
        ours.extend((tick % 12 == 0).then(|| COLUMNS.map(|column| world.value(column.1))));
        world.tick().unwrap();
    }
    case.judge(&ours, MANOEUVRING);
}

/// These have no marks of their own, so they are held to those of the other manoeuvres.
#[test]
fn the_f16_circles_the_pole_and_the_date_line_as_nasas_does() {
    for (number, around_pole) in [("15", 1.0), ("16", 0.0)] {
        let Some(mut case) =
            Case::new(number, &[("model/selectCircumnavigator_disc", around_pole)])
        else {
            return;
        };
        case.engage_autopilot();
        case.judge(&case.fly(None), MANOEUVRING);
    }
}
