//! Reading and saving the settings file.

use std::fs;
use std::path::PathBuf;

use hardpoint::input::AxisBinding;
use hardpoint::settings::{Settings, SettingsFile, SoundLevel, Weather};
use tempfile::TempDir;

const SAMPLE: &str = include_str!("samples/settings-1.toml");

fn holding(content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, content).unwrap();
    (folder, path)
}

fn read(content: impl AsRef<[u8]>) -> (Settings, Vec<String>) {
    let (_folder, path) = holding(content);
    let (_, settings, problems) = SettingsFile::open(&path);
    (settings, problems)
}

#[test]
fn a_file_of_the_first_version_opens_however_it_was_saved() {
    let (settings, problems) = read(SAMPLE);
    assert_eq!(problems, [""; 0]);
    assert_eq!((settings.flight.weather, settings.flight.time_of_day_h), (Weather::Soaring, 17.0));
    assert_eq!(settings.keys[&"Shift+G".parse().unwrap()], "toggle gear off");
    assert_eq!(settings.devices["Stick"].axes["axis-5"].dead_zone, 0.1);
    assert_eq!(settings.aircraft["f16"].devices["Stick"].buttons.len(), 1);

    let notepad = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = SAMPLE.replace("= 17", "= 17.0").replace("\"soaring\"", "\"Soaring\"");
    for variant in [notepad.into_bytes(), utf16, retyped.into_bytes()] {
        assert_eq!(read(variant), (settings.clone(), vec![]));
    }
}

#[test]
fn a_save_changes_only_what_changed_and_keeps_comments_unknown_keys_and_later_edits() {
    let text = format!("{SAMPLE}\n[from-the-future]\nwarp = 9 # keep me\n");
    let (_folder, path) = holding(&text);
    let (mut file, mut settings, _) = SettingsFile::open(&path);
    let edited = text.replace("glider", "dart");
    fs::write(&path, &edited).unwrap();
    settings.sound.volume = 0.25;
    settings.keys.insert("Shift+G".parse().unwrap(), "pause".into());
    file.save(&settings).unwrap();
    let expected = edited.replace("0.5 #", "0.25 #").replace("\"toggle gear off\"", "\"pause\"");
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
}

#[test]
fn all_that_the_menus_save_is_read_back() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new folder/settings.toml");
    let (mut file, mut settings, _) = SettingsFile::open(&path);
    for change in [read(SAMPLE).0, Settings::default(), read(SAMPLE).0] {
        settings = change;
        file.save(&settings).unwrap();
        assert_eq!(read(fs::read(&path).unwrap()), (settings.clone(), vec![]));
    }
    let device = settings.devices.entry("Manche à \"balai\" [2.0] #2".into()).or_default();
    device.axes.insert("axis-1".into(), AxisBinding::new("pitch", true));
    file.save(&settings).unwrap();
    assert_eq!(read(fs::read(&path).unwrap()), (settings, vec![]));
}

#[test]
fn a_bad_line_is_named_with_a_suggestion_and_costs_only_itself() {
    let text = "[sound]\nvolme = 0.1\nlevel = \"off\"\n[window]\nmax-fps = \"fast\"\n\
                [keys]\nSpcae = \"pause\"\nShift-G = \"pause\"\n[mose]\nflying = true\ninvert = true\n";
    let (settings, problems) = read(text);
    assert_eq!(settings.sound.level, SoundLevel::Off);
    let expected =
        [(2, "`volume`"), (5, "max-fps"), (7, "`Space`"), (8, "Shift+B"), (9, "`mouse`")];
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    for (problem, (line, word)) in problems.iter().zip(expected) {
        assert!(problem.contains(&format!("settings.toml:{line}:")), "{problem}");
        assert!(problem.contains(word), "{problem}");
    }
}

#[test]
fn a_damaged_or_newer_file_is_named_gives_the_defaults_and_is_never_overwritten() {
    for (text, cause) in [("[sound]\nvolume = \"0.5\n", "string"), ("\nversion = 2\n", "version")] {
        let (_folder, path) = holding(text);
        let (mut file, mut settings, problems) = SettingsFile::open(&path);
        assert!(problems[0].contains("settings.toml:2:") && problems[0].contains(cause));
        assert_eq!(settings, Settings::default());
        settings.window.full_screen = true;
        assert!(file.save(&settings).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}
