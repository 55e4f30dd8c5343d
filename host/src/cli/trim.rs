//! `hardpoint trim`.

use anyhow::Result;
use hardpoint_engine::trim::Mode;
use hardpoint_engine::{Role, World};
use hardpoint_scenery::Scenario;
use serde_json::json;

use super::{Game, Setup, output};
use crate::session::values_json;

#[derive(clap::Args)]
#[command(after_help = "\
It is straight and level at the aircraft's cruise speed, unless --set gives:
  air/true-speed-mps, air/calibrated-speed-mps or air/mach   another speed
  velocity/down-mps                                          a climb (negative) or a descent
  controls/throttle                                          whatever climb that power gives
  attitude/roll-deg or rates/turn-dps                        a coordinated turn
  rates/pitch-dps                                            a pull-up")]
pub(super) struct Options {
    #[command(flatten)]
    setup: Setup,
    /// Also the eigenvalues, and with --json the linear model
    #[arg(long)]
    modes: bool,
}

pub(super) fn run(Options { setup, modes }: &Options, game: &Game) -> Result<u8> {
    let setup = setup.built(game)?;
    let model = setup.catalog(game, None)?.model(setup.aircraft())?;
    let world = World::trimmed(model, setup.scenery()?, &setup.start(Scenario::FreeFlight)?)?;
    let linear = modes.then(|| world.linearised()).transpose()?;
    let modes = linear.as_ref().map_or(Ok(Vec::new()), |linear| linear.modes())?;
    let mut values = world.values();
    if game.json {
        let values = values_json(values.iter().map(|value| (value.name, world.get(value.id))));
        output::json(&json!({"values": values, "modes": modes, "linear": linear}))?;
        return Ok(0);
    }
    // The controls are the answer, so they come last, where the eye falls.
    values.sort_by_key(|value| value.role == Role::Control);
    let rows = values.iter().map(|value| {
        [
            value.name.into(),
            format!("{:14.6}", world.get(value.id).unwrap_or(f64::NAN) + 0.0),
            value.unit.clone(),
        ]
    });
    output::table(&rows.collect::<Vec<_>>())?;
    if linear.is_some() {
        output::text("\n")?;
        let heading = ["mode", "eigenvalue (1/s)", "period", "damping", ""].map(String::from);
        output::table(
            &[heading].into_iter().chain(modes.iter().map(mode_row)).collect::<Vec<_>>(),
        )?;
    }
    Ok(0)
}

fn mode_row(Mode { name, real, imag }: &Mode) -> [String; 5] {
    let change = match std::f64::consts::LN_2 / real.abs() {
        time_s if time_s > 1e5 => "neutral".into(),
        time_s if *real < 0.0 => format!("halves in {time_s:.2} s"),
        time_s => format!("doubles in {time_s:.2} s"),
    };
    if *imag == 0.0 {
        return [name.clone(), format!("{real:9.4}"), String::new(), String::new(), change];
    }
    let (period_s, damping) = (std::f64::consts::TAU / imag, -real / real.hypot(*imag));
    [
        name.clone(),
        format!("{real:9.4} ± {imag:.4}i"),
        format!("{period_s:.2} s"),
        format!("{damping:.3}"),
        change,
    ]
}
