//! Scenario files, as people write them.

use glam::dvec2;
use hardpoint_scenery::mission::{MOST_BYTES, STOCK, prose};
use hardpoint_scenery::{Mission, Scenery};

fn read(body: &str) -> Result<Mission, String> {
    Mission::parse("test.toml", &format!("version = 1\n{body}")).map_err(|error| error.to_string())
}

#[test]
fn every_stock_mission_reads_and_leads_to_one_that_exists() {
    for (name, _) in STOCK {
        let mission = Mission::named(name).unwrap().unwrap();
        assert!(!mission.summary.is_empty() && mission.path().is_none(), "{name}");
        mission.check_sense().unwrap();
        assert!(mission.next().is_none_or(|next| Mission::named(&next).is_ok()), "{name}");
    }
    assert_eq!(Mission::named("Runway"), Ok(None));
    assert!(Mission::named("dogfite").unwrap_err().contains("did you mean `dogfight`?"));
}

#[test]
fn each_fault_is_named_with_its_line() {
    let truck = "[[place]]\ntype = 'truck'\n";
    let goal = "[[objective]]\ntext = 'Go'\n";
    for (body, said) in [
        ("titel = 'x'".into(), "test.toml:2:1: unknown key `titel`; did you mean `title`?"),
        (
            "[player]\nstart = 'runwy'".into(),
            ":3:9: unknown choice `runwy`; did you mean `runway`?",
        ),
        ("[player]\nlives = 0".into(), ":3:9: the player needs a life"),
        ("[weather]\nclouds = 30".into(), ":3:10: this must be from 0 to 1"),
        ("[weather]\ntime = 'noon'".into(), ":3:8: expected a time of day"),
        (format!("{truck}at = {{ north = 300 }}"), ":4:16: 300 needs a unit"),
        (format!("{truck}at = {{ latitude = 40 }}"), ":4:6: give both `latitude` and `longitude`"),
        (format!("{truck}at = {{ height = '1 m', altitude = '2 m' }}"), ":4:6: give `height` or"),
        (format!("{truck}at = {{ south = '1 km' }}"), ":4:6: give south and west as a negative"),
        (format!("{truck}at.latitude = '45.1N'"), ":4:15: give a plain number of degrees"),
        (format!("{truck}{goal}destroy = 'Depot'"), "`Depot`; the names are: truck"),
        (format!("{truck}delay = '3 km'"), ":4:9: "),
        (format!("{truck}count = 2.5"), ":4:9: expected a whole number"),
        (format!("{truck}count = 100001"), ":2:1: a count is 1 or more, and 100000 at most"),
        (format!("{truck}after = 'truck'"), ":4:9: this would never come"),
        (format!("{truck}{goal}destroy = 'truk'"), ":6:11: no [[place]] has the name `truk`; did"),
        (
            format!("{truck}{goal}destroy = 'truck'\ncount = 2"),
            ":4:1: the count must be from 1 to 1",
        ),
        (format!("{truck}replacements = 'unlimited'\n{goal}destroy = 'truck'"), "give a `count`"),
        (goal.into(), ":2:1: an objective needs just one of"),
        (format!("{goal}when = ['air/mach about 1']"), "expected a value, a sign and a plain"),
    ] {
        let error = read(&body).unwrap_err();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_later_version_is_named_and_not_its_new_keys() {
    let error = |text: &str| Mission::parse("test.toml", text).unwrap_err().to_string();
    assert!(error("version = 2\nnovelty = 1").contains("has version 2"));
    assert!(error("").contains("begins `version = 1`"));
    assert!(error(&"#".repeat(MOST_BYTES + 1)).contains("over the limit of 4 MB"));
}

#[test]
fn other_spellings_of_a_start_give_the_same_values() {
    let scenery = Scenery::generated(1);
    let sets = |text: &str| {
        let sets = Mission::parse("test.toml", text).unwrap().sets(scenery.home());
        Vec::from_iter(sets.into_iter().map(|(name, it)| format!("{} {it:.6}", name.get_ref())))
    };
    let clean = "version = 1\n[player]\nheading = '90 deg'\nat = { north = '2 km', height = '304.8 m' }\n\
                 [weather]\ntime = '16:30'\nclouds = 0.5\nwind = '10 m/s'\nwind_from = '270 deg'";
    let typed = "\u{feff}version = 1.0\r\n[player]\r\nheading = 90\r\nat.north = '2000m'\r\n\
                 at.height = '1000 ft'\r\n[weather]\r\ntime = 16.5\r\nclouds = '50 %'\r\n\
                 wind = '36 km/h'\r\nwind_from = '270°'";
    assert_eq!(sets(clean), sets(typed));
    assert!(sets(clean).contains(&"wind/east-mps 10.000000".into()));
}

#[test]
fn a_place_on_the_map_and_its_offset_are_each_others_inverse() {
    let (scenery, mut random) = (Scenery::generated(1), fastrand::Rng::with_seed(6));
    for _ in 0..200 {
        let offset_m = (dvec2(random.f64(), random.f64()) - 0.5) * 2e6;
        let found_m = scenery.home().offset_m(&scenery.home().local_at(offset_m));
        assert!(found_m.distance(offset_m) < 0.01, "{offset_m} came back as {found_m}");
    }
}

#[test]
fn what_would_fly_but_not_as_it_was_meant_is_named_with_its_line() {
    let truck = "[[place]]\ntype = 'truck'\n";
    let goal = "[[objective]]\ntext = 'Go'\n";
    for (body, said) in [
        (format!("{truck}count = 3"), ":2:1: these would all be on one spot"),
        (format!("{truck}{goal}protect = 'truck'"), ":4:1: protecting alone never wins"),
        (format!("time_limit = '5 min'\n{goal}survive = '300 s'"), ":3:1: the mission is lost at"),
        (
            format!("{goal}survive = '1 s'\n{goal}land = true\noptional = true"),
            ":5:1: the mission is won and over before this landing",
        ),
    ] {
        let error = read(&body).unwrap().check_sense().unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
    let escort = format!("{truck}{goal}protect = 'truck'\n{goal}survive = '1 min'");
    read(&escort).unwrap().check_sense().unwrap();
}

#[test]
fn a_command_in_braces_is_the_same_however_its_lines_are_broken() {
    let pieces = Vec::from_iter(prose(" Fire {hold\n  trigger 1 } now} "));
    assert_eq!(pieces, [("Fire ", Some("hold trigger 1".into())), (" now}", None)]);
}
