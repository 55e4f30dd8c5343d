//! Views, layouts and stereo.

use hardpoint::render::{Pane, Views};

use crate::DRIVERS;
use crate::common::{Home, words};
use crate::picture::{Picture, SIZE, difference, is_red, shoot_in};

#[test]
fn every_view_layout_and_stereo_mode_gives_its_own_picture_in_both_drivers() {
    let views = Views::default();
    // With no target and no weapon, these two are the fly-by and the chase.
    let names = Views::NAMES.iter().filter(|it| !["target", "weapon"].contains(it));
    let commands = names.map(|view| format!("view {view}"));
    let layouts = views.layout_names().into_iter().skip(1).map(|layout| format!("layout {layout}"));
    let stereo = ["side-by-side", "cross-eyed", "anaglyph"].map(|mode| format!("stereo {mode}"));
    let commands: Vec<_> =
        commands.chain(["view chase".into()]).chain(layouts).chain(stereo).collect();
    for driver in DRIVERS {
        let home = Home::new();
        let steps: String = commands
            .iter()
            .enumerate()
            .map(|(n, command)| format!(" --at '0 {command}' --at '0 screenshot {n}.png'"))
            .collect();
        shoot!(home, "--graphics {driver} --seconds 0 --set attitude/roll-deg=20 {steps}");
        let pictures: Vec<_> =
            (0..commands.len()).map(|n| Picture::read(&home, &format!("{n}.png"))).collect();
        for (n, picture) in pictures.iter().enumerate() {
            assert!(
                picture.count(|colour| difference(colour, picture.0[0]) > 60) > 200,
                "{driver}: {} is blank",
                commands[n]
            );
            let twin = pictures[..n].iter().position(|other| other == picture);
            assert!(
                twin.is_none_or(|twin| commands[twin] == commands[n]),
                "{driver}: {} changed nothing",
                commands[n]
            );
        }
    }
}

#[test]
fn the_left_eye_sees_a_near_aircraft_further_right() {
    let line = "open-air --seconds 0 --set position/altitude-m=900 --at '0 view orbit' --at '0 zoom 3' --at '0 look -50 0'";
    let [straight, crossed] = ["side-by-side", "cross-eyed"]
        .map(|mode| shoot_in(&Home::new(), &format!("{line} --at '0 stereo {mode}'")));
    let Some(((mut straight, _), (mut crossed, _))) = straight.zip(crossed) else { return };
    for picture in [&mut straight, &mut crossed] {
        picture.0.chunks_mut(SIZE[0]).for_each(|row| row[SIZE[0] / 2..].fill([0; 3]));
    }
    let shift_px = straight.middle(is_red).x - crossed.middle(is_red).x;
    assert!((0.3..4.0).contains(&shift_px), "{shift_px}");
}

#[test]
fn a_mistyped_view_names_the_nearest() {
    assert!(Home::new().failure(&words("run --seconds 0 --at '0 view chace'")).contains("`chase`"));
}

#[test]
fn a_players_layout_with_a_mistyped_view_is_refused_and_the_old_one_stays() {
    let mut views = Views::default();
    let pane = Pane { view: "radr".into(), area: [0.0, 0.0, 1.0, 1.0] };
    views.options.layouts.insert("mine".into(), vec![pane]);
    assert!(views.command("layout mine").unwrap_err().root_cause().to_string().contains("`radar`"));
    assert_eq!(views.layout_name(), "full");
}

#[test]
fn any_page_of_a_display_can_be_viewed_before_a_frame_has_been_drawn() {
    assert!(!Views::NAMES.contains(&"overlay"));
    let (picture, _) = shoot!("--seconds 0 --at '0 view overlay'");
    let lit = picture.count(|colour| difference(colour, picture.0[0]) > 60);
    assert!((50..5000).contains(&lit), "{lit} pixels are not the dark ground");
}
