//! One plain object of each physics, a fitting and a pilot.

use std::sync::LazyLock;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{misbehave, number, order};

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    ticks: f64,
    shot: Option<u64>,
    mark: String,
}

/// Counts its ticks and its signals. `fire` shoots the nearest target, and `echo` answers itself for ever.
struct Counter {
    ticks: ObjectValueId,
    heard: ObjectValueId,
    carried_kg: ObjectValueId,
}

const ECHO: u32 = tag("echo");

impl Object for Counter {
    type State = Memory;

    fn create(id: &str, it: &mut ObjectDescription) -> Result<Self> {
        (it.physics, it.mass_kg, it.hit_points) = match id {
            "ball" => (Physics::Rigid, 100.0, 10.0),
            "post" => (Physics::Coasting, 0.0, 1e6),
            "cart" => (Physics::Grounded, 0.0, 1.0),
            _ => (Physics::Fitted, 0.0, 0.0),
        };
        (it.radius_m, it.period_s) = (2.0, Some(0.0));
        it.command("fire", "", "");
        it.commands.push(Command::new("echo", "", "").counted_as(Fairness::Cheat));
        let (ticks, heard) = (it.readout("ticks", 0.0, ""), it.readout("heard", 0.0, ""));
        let carried_kg = it.parameter("carried-kg", 0.0, "");
        it.switch(Input::parameter("light", 0.0, ""));
        Ok(Counter { ticks, heard, carried_kg })
    }

    fn tick(&self, me: &mut Me<Memory>) {
        me.state.ticks += 1.0;
        me[self.ticks] = me.state.ticks;
        me.burden.mass_kg = me[self.carried_kg];
        me.burden.drag_area_m2 = me[self.carried_kg] / 1000.0;
        // The shot has long gone, most of the time.
        me.state.shot.inspect(|&shot| world::signal(shot, Signal::new(tag("hello"))));
        static AFTER_S: LazyLock<Option<f64>> = LazyLock::new(|| number("after"));
        static MARK: LazyLock<&str> = LazyLock::new(|| order("mark"));
        if me.flight.is_none() && AFTER_S.is_some_and(|after_s| me.age_s >= after_s) {
            misbehave();
            me.burden.mass_kg = if order("fault") == "nan" { f64::NAN } else { 0.0 };
        }
        if me.flight.is_none() && me.state.mark != *MARK {
            let before = std::mem::replace(&mut me.state.mark, order("mark").into());
            world::report("marked", &format!("{before}>{}", me.state.mark));
        }
    }

    fn signal(&self, me: &mut Me<Memory>, signal: &Signal) {
        me[self.heard] += 1.0;
        if signal.kind == ECHO {
            world::signal(me.handle, *signal);
        }
    }

    fn command(&self, me: &mut Me<Memory>, name: &str, _: &str) -> Result<()> {
        if name == "echo" {
            world::signal(me.handle, Signal::new(ECHO));
        } else {
            let targets = world::nearby(me.position_ecef_m, 1e4, GROUP_TARGETS, 2);
            let target =
                targets.iter().find(|target| me.is_foe(target)).ok_or("there is no target")?;
            let aim = (target.position_ecef_m - me.position_ecef_m + 0.2 * me.random_direction())
                .normalize();
            let placing = Placing { owner: me.handle, ..Placing::from(me) };
            me.state.shot = Some(world::spawn("shot", placing.moving(aim * 3e4)));
        }
        Ok(())
    }
}

struct Shot;

impl Object for Shot {
    type State = ();

    fn create(_: &str, it: &mut ObjectDescription) -> Result<Self> {
        (it.physics, it.group, it.mass_kg) = (Physics::Point, Group::Weapons, 0.1);
        (it.damage_hp, it.lifetime_s) = (1.0, Some(30.0));
        Ok(Shot)
    }
}

/// Opens the throttle, and tries what no pilot may do.
struct Cheat;

impl Pilot for Cheat {
    type State = ();

    fn create(_: &mut ObjectDescription) -> Result<Self> {
        Ok(Cheat)
    }

    fn fly(&self, me: &mut Me<()>, flight: &mut Flight) {
        static FUEL: Value = Value::named("fuel/mass-kg");
        flight.controls.throttle = 7.0;
        (me.burden.mass_kg, me.velocity_ecef_mps) = (500.0, Vec3::ZERO);
        world::spawn("shot", Placing::from(me));
        world::signal(me.handle, Signal::damage(1.0, me));
        FUEL.set(me.handle, 0.0);
        host::command("set controls/flaps 1");
    }
}

pub fn exports() -> Vec<Export> {
    let counters = ["ball", "post", "cart", "pod"].map(Export::object::<Counter>);
    counters
        .into_iter()
        .chain([Export::object::<Shot>("shot"), Export::pilot::<Cheat>("cheat")])
        .collect()
}
