//! What a player may do among others.

use hardpoint_engine::{Engine, Rules, TICKS_PER_S};

use crate::common::{Home, catalog, engine, engine_of};
use crate::probe;

const NO_CHEATS: Rules = Rules::Shared { cheats: false, dedicated: false };

fn refusal(engine: &mut Engine, line: &str) -> String {
    engine.command(line).unwrap_err().to_string()
}

#[test]
fn any_plugin_says_which_of_its_commands_are_cheats_and_which_of_its_values_are_switches() {
    let home = Home::new();
    let plugin = home.write("libprobe.so", probe::rust("kind=objects"));
    let mut engine = engine_of(catalog(&[plugin]), &home, "trainer");
    engine.set_rules(NO_CHEATS);
    // Setting the switch wakes the world, so the second round meets the running plugin.
    for light in [1.0, 0.0] {
        assert!(refusal(&mut engine, "echo").contains("`echo` is off in a multiplayer game"));
        assert!(refusal(&mut engine, "set pod/carried-kg 5").contains("allows cheats"));
        engine.check_command("fire").unwrap();
        engine.command(&format!("set pod/light {light}")).unwrap();
        assert_eq!(engine.value("pod/light"), light);
    }
    engine.set_rules(Rules::Shared { cheats: true, dedicated: false });
    engine.check_command("echo").unwrap();
    engine.command("set pod/carried-kg 5").unwrap();
}

#[test]
fn the_stock_switches_work_among_others_and_arming_only_while_the_aircraft_is_new() {
    let home = Home::new();
    let mut engine = engine(&home, "fighter");
    engine.set_rules(NO_CHEATS);
    engine.command("arm gun").unwrap();
    for switch in [
        "weapons/selected",
        "radar/on",
        "radar/mode",
        "radar/lock-mode",
        "radar/humans-only",
        "autopilot/mode",
    ] {
        engine.command(&format!("set {switch} 1")).unwrap();
    }
    (0..6 * TICKS_PER_S).for_each(|_| engine.tick().unwrap());
    assert!(refusal(&mut engine, "arm all").contains("only when parked"));
    assert!(refusal(&mut engine, "drive").contains("allows cheats"));
}
