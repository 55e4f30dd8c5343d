//! Files as people save them, and the messages for those that are wrong.

use std::io::Read;

use hardpoint_files::quantity::{Area, Force, Mass, Point, Quantity};
use hardpoint_files::{Csv, Result, Text, Unit, nearest};
use serde::Deserialize;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    wing_area: Area,
    weight: Mass,
    thrust: Force,
    eye: Point,
    ratio: f64,
    engines: Vec<Engine>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Engine {
    Piston,
    Jet,
}

fn toml(bytes: impl AsRef<[u8]>) -> Result<Sample> {
    Text::new("a.toml", bytes.as_ref())?.toml()
}

/// The line, the time and the pitch.
type Row = (usize, Option<f64>, Option<f64>);

fn rows(text: &str) -> Result<Vec<Row>> {
    rows_from(text.as_bytes())
}

fn rows_from(source: impl Read) -> Result<Vec<Row>> {
    let mut csv = Csv::new("a.csv", source, &["time_s"])?;
    let (time, pitch, mut rows) = (csv.required("time_s")?, csv.required("pitch")?, Vec::new());
    while let Some(row) = csv.next_row()? {
        rows.push((row.line(), row.number(time)?, row.number(pitch)?));
    }
    Ok(rows)
}

#[test]
fn toml_reads_the_same_with_any_line_ends_and_byte_order_mark() {
    let clean = "wing_area = \"174 ft2\"\nratio = 1200.0\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = toml(clean).unwrap();
    assert!((expected.wing_area.0 - 16.16513).abs() < 1e-5);
    assert_eq!(toml(utf16).unwrap(), expected);
    assert_eq!(toml(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap(), expected);
    assert_eq!(toml(clean.replace('\n', "\r").replace(".0", "")).unwrap(), expected);
}

#[test]
fn each_kind_of_line_end_becomes_one_newline() {
    let text = Text::new("a", "\u{feff}é\r\n\r\r\n\nb\r".as_bytes()).unwrap();
    assert_eq!(text.as_str(), "é\n\n\n\nb\n");
}

#[test]
fn a_choice_reads_in_any_letter_case() {
    assert_eq!(toml("engines = ['Piston', 'JET']").unwrap().engines, [Engine::Piston, Engine::Jet]);
    assert!(toml("engines = ['Jet', 'pistn']").unwrap_err().cause().ends_with("`piston`?"));
}

#[test]
fn a_mistake_in_toml_gives_its_place_and_remedy() {
    for (line, expected) in [
        ("wing_aera = 0", "a.toml:2:1: unknown key `wing_aera`; did you mean `wing_area`?"),
        ("wing_area = \"174 ft\"", "a.toml:2:13: `ft` does not convert to m2"),
        ("wing_area = 174", "174 needs a unit, as in \"174 m2\""),
        ("weight = \"2,550 lb\"", "no thousands separator"),
        ("weight = \"2550 poinds\"", "did you mean `pounds`?"),
        ("weight = “2550 lb”", "straight quotes"),
        ("engines = 'jet'", "found the string \"jet\", expected a [list]"),
        ("a/b = 1", "this key needs quotes"),
        ("weight = '12:00'", "use one number and its unit"),
        ("eye = \"1, 2 m\"", "x, y and z"),
    ] {
        let message = toml(format!("# A note\n{line}")).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains(line), "{message}");
    }
    assert!(toml(b"# 5\xb0\n").unwrap_err().cause().contains("UTF-8"));
}

#[test]
fn a_pound_is_a_mass_or_a_force_and_a_point_takes_one_unit_or_three() {
    let sample = toml("weight = '1 lb'\nthrust = '1 lb'\neye = '10, 0, -1 ft'").unwrap();
    assert_eq!((sample.weight.0, sample.thrust.0), (0.45359237, 0.45359237 * 9.80665));
    assert_eq!(sample.eye, toml("eye = ['10 ft', 0, '-1ft']").unwrap().eye);
}

#[test]
fn units_have_their_published_sizes_in_every_spelling() {
    for (spellings, si) in [
        ("ft|f|ft_s|f_s2|Ft|ft/s|feet per second", 0.3048),
        ("ft2|f2|ft^2|sq ft|ft²", 0.09290304),
        ("slugft2|slug ft2|slug-ft2|ftlbf|slug*ft^2", 1.355817948),
        ("lbf_ft2|psf", 47.88025898),
        ("nmi_h|kt|KT", 1852.0 / 3600.0),
        ("_deg|1/deg|d-1|per deg", 57.29577951),
        ("|nd|ND|kgm2|Nm|r_s|kg_s|sec", 1.0),
        ("lb/hp/h", 1.689659e-7),
    ] {
        for spelling in spellings.split('|') {
            let unit = Unit::parse(spelling).unwrap();
            assert!((unit.si / si - 1.0).abs() < 1e-6, "{spelling} is {unit:?}");
        }
    }
}

#[test]
fn csv_reads_the_same_after_a_spreadsheet() {
    let values = |text| rows(text).unwrap().iter().map(|r| (r.1, r.2)).collect::<Vec<_>>();
    for text in [
        "time_s,pitch\n0,-0.5\n1.25,\n",
        "\u{feff}sep=;\r\nFlight 3;\r\n;\r\nPitch;Time S;\r\n-0,5;0;\r\n;;\r\n;1,250;",
        "\"time_s\", \"pitch\"\n# A note\n0, \"\u{2212}0.5\"\n\n1.25\n",
        "time_s\tpitch\r0\t-0,5\r1,25\tNaN",
    ] {
        assert_eq!(values(text), [(Some(0.0), Some(-0.5)), (Some(1.25), None)], "{text}");
    }
}

#[test]
fn csv_reads_the_same_wherever_its_source_pauses() {
    let text = "\u{feff}Café\r\ntime_s,pitch,note\r\n\r\n0,\u{2212}1,\"a\r\nb\"\r2,3";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        for (first, second) in (0..bytes.len()).map(|at| bytes.split_at(at)) {
            let expected = vec![(4, Some(0.0), Some(-1.0)), (6, Some(2.0), Some(3.0))];
            assert_eq!(rows_from(first.chain(second)), Ok(expected));
        }
    }
}

#[test]
fn a_row_with_no_end_is_refused() {
    for (start, byte) in [("", b'x'), ("time_s,pitch\n", b'1'), ("time_s,pitch\n\"", b'\n')] {
        let error = rows_from(start.as_bytes().chain(std::io::repeat(byte))).unwrap_err();
        assert_eq!(error.cause(), "a row is over the limit of 4 MB");
    }
}

#[test]
fn a_doubtful_cell_is_refused_at_its_line() {
    assert_eq!(rows("Title\ntime_s,pitch\n\n\n0,0").unwrap()[0].0, 5);
    for (text, expected) in [
        ("time_s,pitch\n\n\"1,234\",0", "a.csv:3:1: `1,234` in column `time_s` is ambiguous"),
        ("time_s;pitch\n0,5;0\n1.234;0", "a.csv:3:1: `1.234` in column `time_s` has another"),
        ("time_s,pitch\n0,5,1", "a.csv:2:1: 3 cells, but the header has 2"),
        ("time_s,pitch\n```\n#DIV/0!,1", "a.csv:3:1: `#DIV/0!` in column `time_s` is not a number"),
        ("time_s,pitch\n0,inf", "is not a number"),
        ("time_s,pich\n", "no column `pitch`; is it `pich`?"),
        ("time,pitch\n", "the nearest is `time`"),
    ] {
        let message = rows(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn xml_may_name_a_doctype_but_not_nest_or_expand_without_bound() {
    let xml = |text: String| Text::new("a.xml", text.as_bytes())?.xml().map(|_| ());
    assert_eq!(xml("<!DOCTYPE a SYSTEM \"absent.dtd\"><a/>".into()), Ok(()));
    assert_eq!(xml("<a>\n<b>\n</a>".into()).unwrap_err().line(), Some(3));
    let deep = xml("<a>".repeat(100_000) + &"</a>".repeat(100_000));
    assert!(deep.unwrap_err().cause().contains("nest deeper"));
    let (entity, uses) = ("x".repeat(100_000), "&e;".repeat(100_000));
    for end in ["]>", "]\n>"] {
        let swollen = xml(format!("<!DOCTYPE a [<!ENTITY e '{entity}'>{end}<a>{uses}</a>"));
        assert!(swollen.unwrap_err().cause().contains("entities"));
    }
    let decoyed =
        format!("<!DOCTYPE a [<!ENTITY d ']><a>'><!-- ' --><!ENTITY e '{entity}'>]><a>{uses}</a>");
    assert!(xml(decoyed).unwrap_err().cause().contains("entities"));
    assert_eq!(xml(format!("<!DOCTYPE a [<!ENTITY e 'x'>]><a>{entity}{uses}</a>")), Ok(()));
    let (inner, uses) = ("&e;".repeat(250), "&f;".repeat(20));
    let nested = format!("<!DOCTYPE a [<!ENTITY e '{entity}'><!ENTITY f '{inner}'>]><a>{uses}</a>");
    assert!(xml(nested).unwrap_err().cause().contains("entities"));
}

#[test]
fn the_nearest_name_is_offered_only_when_it_is_near() {
    let names = ["position/altitude-m", "attitude/roll-deg", "f16", "trainer"];
    assert_eq!(nearest("altitude", names), Some(names[0]));
    assert_eq!(nearest("F-16", names), Some("f16"));
    assert_eq!(nearest("trianer", names), Some("trainer"));
    assert_eq!(nearest("zeppelin", names), None);
}

#[test]
fn no_jumble_of_text_panics_a_reader() {
    let pieces = [
        "ft", "é", "²", "-", "128", "^", "/", "_", ",", ";", "\"", "\n", "<a>", " ", "time_s",
        "pitch",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..9)).filter_map(|_| random.choice(pieces)).collect();
        let file = Text::new("a", text.as_bytes()).unwrap();
        let errors = [rows(&text).err(), toml(&text).err(), file.xml().err()];
        assert!(errors.iter().flatten().all(|error| error.to_string().starts_with('a')));
        assert!(Quantity::parse(&text).map_or(true, |quantity| quantity.number.is_finite()));
        assert!(Unit::parse(&text).map_or(true, |unit| !unit.si.is_sign_negative()));
    }
}
