//! The editor's changes to a scenario file.

use glam::dvec2;
use hardpoint::draft::{Draft, Piece};
use hardpoint_scenery::mission::STOCK;
use hardpoint_scenery::{Mission, Scenery};

use crate::common::Home;

const FILE: &str = r#"# My mission
version = 1

# The ground forces

# A lone truck
[[place]]
type = 'truck'
at = { north = "2 km", east = "1000 ft" } # by the bridge
heading = "90 deg"   # facing it

[[place]]   # the farm
type = "house"
at.latitude = 10
at.longitude = 20

[[objective]]
text = "Stop it"
destroy = "truck"
"#;

#[test]
fn a_change_rewrites_its_own_values_in_their_units_and_nothing_else() {
    let (home, scenery) = (Home::new(), Scenery::generated(1));
    let path = home.write("mine.toml", FILE.replace('\n', "\r\n"));
    let mut draft = Draft::new(Mission::read(&path).unwrap());
    draft.move_to(Piece::Place(0), scenery.home(), dvec2(-3500.0, 762.0)).unwrap();
    draft.turn(Piece::Place(0), -45.0).unwrap();
    draft.save(&path).unwrap();
    let moved =
        FILE.replace("2 km", "-3.5 km").replace("1000 ft", "2500 ft").replace("90 d", "315 d");
    assert_eq!(home.read("mine.toml"), moved.replace('\n', "\r\n"));

    draft.move_to(Piece::Place(1), scenery.home(), dvec2(100.0, 200.0)).unwrap();
    let there = draft.position(Piece::Place(1)).local(scenery.home());
    assert!(scenery.home().offset_m(&there).distance(dvec2(100.0, 200.0)) < 0.2);
    assert!(draft.mission().text().contains("at.latitude = \""));
}

#[test]
fn a_removed_place_takes_its_own_comment_and_objective_and_leaves_the_rest() {
    let mut draft = Draft::new(Mission::parse("mine", FILE).unwrap());
    draft.remove(0).unwrap();
    let left = "# My mission\nversion = 1\n\n# The ground forces\n\n[[place]]   # the farm\n\
                type = \"house\"\nat.latitude = 10\nat.longitude = 20\n";
    assert_eq!(draft.mission().text(), left);

    let mut dogfight = Draft::new(Mission::named("dogfight").unwrap().unwrap());
    assert!(format!("{:#}", dogfight.remove(0).unwrap_err()).contains("Novice"));
    assert!(!dogfight.is_changed());
}

#[test]
fn saving_spares_another_file_and_edits_made_elsewhere() {
    let home = Home::new();
    let (path, other) = (home.write("mine.toml", FILE), home.write("other.toml", "precious"));
    let mut draft = Draft::new(Mission::read(&path).unwrap());
    draft.add("car", dvec2(0.0, 0.0), None).unwrap();
    assert!(draft.save(&other).unwrap_err().to_string().contains("is there already"));
    home.write("mine.toml", format!("{FILE}# a new thought\n"));
    assert!(draft.save(&path).unwrap_err().to_string().contains("changed by another program"));
    assert!(home.read("mine.toml").ends_with("thought\n") && home.read("other.toml") == "precious");
    draft.save(&home.path("new/copy.toml")).unwrap();
    assert_eq!(Mission::read(&home.path("new/copy.toml")).unwrap().places.len(), 3);
}

#[test]
fn any_edits_undo_to_the_very_text_and_redo_to_the_last() {
    let (scenery, mut random) = (Scenery::generated(1), fastrand::Rng::with_seed(3));
    let inline = "version = 1\nplace = [{ type = 'car' }]\nplayer = { team = 'blue' }\n";
    for text in STOCK.map(|(_, text)| text).into_iter().chain([FILE, inline]) {
        let mut draft = Draft::new(Mission::parse("mine", text).unwrap());
        for _ in 0..40 {
            let place = random.choice(0..draft.mission().places.len());
            let (piece, at_m) = (place.map_or(Piece::Player, Piece::Place), random.f64() * 9e3);
            match (random.u8(..6), place) {
                (0, _) => draft.move_to(piece, scenery.home(), dvec2(at_m, -at_m)).unwrap(),
                (1, _) => draft.turn(piece, at_m).unwrap(),
                (2, _) => draft.lift(piece, at_m).unwrap(),
                // These are refused for a place that another waits for, or that has no end.
                (3, Some(place)) => _ = draft.remove(place),
                (4, Some(place)) => _ = draft.toggle_objective(place),
                _ => _ = draft.add("box", dvec2(at_m, 0.0), Some(at_m)).unwrap(),
            }
            draft.end_step();
        }
        let last = draft.mission().clone();
        (0..40).for_each(|_| draft.undo());
        assert!(draft.mission().text() == text && last.text() != text);
        (0..40).for_each(|_| draft.redo());
        assert_eq!(*draft.mission(), last);
    }
}
