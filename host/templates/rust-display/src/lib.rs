//! A g-meter over the view. Run `hardpoint dev .`, change something, save, and see it.
//!
//! A display reads values and draws lines, which every graphics driver can show. `hardpoint values`
//! lists what there is to read.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

const AMBER: Colour = [255, 190, 60, 255];
const RED: Colour = [255, 80, 60, 255];

static LOAD_G: Value = Value::named("air/load-g");
/// One of this display's own settings.
static LIMIT_G: Value = Value::named("@ID@/limit-g");

/// Made afresh by each reload.
struct Meter;

/// Private state. It survives reloads, even when you add or remove a field.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    peak_g: f64,
}

impl Display for Meter {
    type State = Memory;

    fn create(display: &mut DriverDescription) -> Result<Self> {
        display.title = "@ID@".into();
        // `hud` lies over the view from the cockpit, and `overlay` over the views from outside.
        display.pages = vec!["hud".into(), "overlay".into()];
        display.parameters.push(Input::parameter(
            "limit-g",
            4.0,
            "The needle turns red above this",
        ));
        display.commands.push(Command::new("reset-peak", "", "Forgets the g-meter's peak"));
        Ok(Meter)
    }

    /// Points are in pixels, from the top left corner of the view.
    fn draw(&mut self, memory: &mut Memory, _page: &str, view: &View, canvas: &mut Canvas) {
        let load_g = LOAD_G.get();
        memory.peak_g = memory.peak_g.max(load_g);

        let radius = 0.08 * view.height_px;
        let centre = xy(view.width_px - 1.6 * radius, 1.6 * radius);
        let on_dial = |g: f64, share: f64| Canvas::around(centre, share * radius, (g - 2.0) * 0.6);
        canvas.fill(&Canvas::arc(centre, radius, 0.0..std::f64::consts::TAU), [0, 0, 0, 130]);
        canvas.ink(AMBER).circle(centre, radius);
        for g in (-2..=6).map(f64::from) {
            canvas.line(on_dial(g, 0.85), on_dial(g, 1.0));
        }
        let caption = format!("{load_g:.1} G  PEAK {:.1}", memory.peak_g);
        canvas.text(centre + xy(0.0, 1.3 * radius), 0.2 * radius, Align::Centre, &caption);
        canvas.ink(if load_g > LIMIT_G.get() { RED } else { AMBER });
        canvas.line(centre, on_dial(load_g.clamp(-2.0, 6.0), 0.8));
    }

    /// It has only one command, so there is no need to look at the name.
    fn command(&mut self, memory: &mut Memory, _name: &str, _arguments: &str) -> Result<()> {
        memory.peak_g = 0.0;
        Ok(())
    }
}

export_plugin![Export::display::<Meter>("@ID@").summary("A g-meter")];
