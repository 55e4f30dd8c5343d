//! Hosting, joining and chatting from two real windows.

use crate::common::{wait_until, words};
use crate::desktop::Desktop;
use crate::{SETTINGS, amber};

fn chat(desktop: &Desktop) -> Vec<String> {
    let events = desktop.home.read("events.jsonl");
    let events = events.lines().flat_map(str::parse::<serde_json::Value>);
    let lines = events.filter(|event| event["kind"] == "chat");
    lines.map(|event| event["detail"].as_str().unwrap().into()).collect()
}

#[test]
fn one_player_hosts_from_the_menu_another_pastes_the_invite_and_they_chat() {
    let Some(ann) = Desktop::with(&[]) else { return };
    let settings = |name: &str| {
        let game = format!("name = '{name}'\nteam = 'blue'\nport = 'udp:127.0.0.1:0'");
        format!("[window]\ngraphics = 'wire'\n[multiplayer]\n{game}\n")
    };
    ann.home.write(SETTINGS, settings("ann"));
    let host = ann.fly("");
    let anns_window = host.window();
    host.keys("n h");
    host.wait_for_event("hosting");
    host.keys("ctrl+c Return");
    let menu_closes = || wait_until("the menu closes", || (amber(&ann) < 1000).then_some(()));
    menu_closes();

    let bob = host.beside();
    bob.home.write(SETTINGS, settings("bob"));
    let guest = bob.fly("");
    guest.keys("n ctrl+v j");
    assert_eq!(guest.wait_for_event("joined")["detail"], "as bob (blue)");
    // His window lies over hers.
    menu_closes();
    // In flight these keys would slew, swap views and quit.
    guest.keys("Return shift+p m semicolon q u i t Return");
    host.wait_for_event("chat");
    ann.xdotool(&format!("windowfocus --sync {anns_window}"));
    host.keys("shift+Return h i Return");
    wait_until("her answer", || (chat(&bob).len() == 2).then_some(()));
    assert_eq!(chat(&bob), ["bob: Pm;quit", "[team] ann: hi"]);

    wait_until("she ends the game", || {
        host.keys("Escape n l");
        bob.home.read("events.jsonl").contains("disconnected").then_some(())
    });
    guest.focus();
    assert!(guest.quit().events("command-failed").is_empty());
}

#[test]
fn a_game_goes_on_while_its_host_is_minimised() {
    let Some(desktop) = Desktop::with(&["openbox"]) else { return };
    let _manager = desktop.manage_windows();
    // Only simulated time makes the host speak.
    let lines = (1..300).map(|second| format!(" --at '{second} say {second}'"));
    let options = "--graphics wire --name ann --port udp:127.0.0.1:0 --invite-file invite.txt";
    let host = desktop.fly(&(options.to_owned() + &lines.collect::<String>()));
    host.wait_for_event("hosting");
    desktop.xdotool(&format!("windowminimize --sync {}", host.window()));
    let mut guest = desktop.home.spawn(&words("run --join @invite.txt"));
    assert!(guest.wait_for("player-joined").contains("ann"));
    for _ in 0..3 {
        assert!(guest.wait_for("chat").starts_with("ann: "));
    }
}
