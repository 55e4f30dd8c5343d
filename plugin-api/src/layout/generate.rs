//! Keeps `include/` true to the source. `HARDPOINT_BLESS=1 cargo test -p hardpoint-plugin-api`
//! writes the files again.

use std::collections::BTreeMap;
use std::path::Path;

use abi_stable::StableAbi;
use abi_stable::type_layout::{TLData, TLField, TLPrimitive, TypeLayout};

use super::{TEXT, mismatch};
use crate::abi;

/// Every struct that no other one leads to.
const ROOTS: &[&TypeLayout] = &[
    abi::Host::LAYOUT,
    abi::Plugin::LAYOUT,
    abi::services::CoreService::LAYOUT,
    abi::sound::SoundService::LAYOUT,
    abi::aircraft::AircraftTable::LAYOUT,
    abi::display::DisplayTable::LAYOUT,
    abi::gpu::GpuService::LAYOUT,
    abi::graphics::GraphicsTable::LAYOUT,
    abi::graphics::TerrainVertex::LAYOUT,
    abi::graphics::Vertex::LAYOUT,
    abi::land::LandService::LAYOUT,
    abi::net::NetTable::LAYOUT,
    abi::object::ObjectTable::LAYOUT,
    abi::trim::TrimService::LAYOUT,
    abi::world::WorldService::LAYOUT,
];

type Structs = BTreeMap<&'static str, String>;

/// A type's name. Each struct that it mentions is described in `structs`.
fn name(layout: &'static TypeLayout, structs: &mut Structs) -> String {
    let mut item = || name(layout.phantom_fields().get(0).unwrap().layout(), structs);
    match layout.data() {
        TLData::Primitive(TLPrimitive::ConstPtr | TLPrimitive::MutPtr) => format!("*{}", item()),
        TLData::Primitive(TLPrimitive::Array) => {
            let item_size = layout.phantom_fields().get(0).unwrap().layout().size();
            format!("[{}; {}]", item(), layout.size() / item_size)
        }
        TLData::Struct { fields } if layout.mod_path().to_string().starts_with("hardpoint") => {
            if !structs.contains_key(layout.name()) {
                structs.insert(layout.name(), String::new());
                let line = |field: TLField| {
                    format!("{}.{}: {}\n", layout.name(), field.name(), field_type(&field, structs))
                };
                let lines = fields.iter().map(line).collect();
                structs.insert(layout.name(), lines);
            }
            layout.name().into()
        }
        // `c_char` is signed on some processors only.
        _ => layout.name().replace("i8", "u8"),
    }
}

fn field_type(field: &TLField, structs: &mut Structs) -> String {
    let Some(function) = field.function_range().iter().next() else {
        return name(field.layout(), structs);
    };
    let parameters = function.param_type_layouts.iter();
    let parameters: Vec<_> = parameters.map(|layout| name(layout(), structs)).collect();
    let result = function.return_type_layout().map_or("()".into(), |it| name(it(), structs));
    format!("fn({}) -> {result}", parameters.join(", "))
}

fn all_structs() -> Structs {
    let mut structs = Structs::new();
    for root in ROOTS {
        name(root, &mut structs);
    }
    structs
}

fn header(layout: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    for rust in all_structs().into_keys().chain(["Status", "Vec3"]) {
        let words = rust.chars().map(|c| if c.is_uppercase() { format!("_{c}") } else { c.into() });
        let snake = words.collect::<String>().to_lowercase();
        config.export.include.push(rust.into());
        config.export.rename.insert(rust.into(), format!("hp{snake}"));
    }
    let lines: String = layout.lines().map(|line| format!(" \\\n  \"{line}\\n\"")).collect();
    config.trailer = config.trailer.map(|trailer| trailer.replace("@LAYOUT@", &lines));
    let builder = cbindgen::Builder::new().with_config(config);
    let mut header = Vec::new();
    builder.with_src(folder.join("src/abi/mod.rs")).generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_and_the_layout_text_are_not_stale() {
    let layout: String = all_structs().into_values().collect();
    for (file, expected) in [("hardpoint.h", header(&layout)), ("layout.txt", layout)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include").join(file);
        if std::env::var_os("HARDPOINT_BLESS").is_some() {
            std::fs::write(&path, &expected).unwrap();
        }
        let found = std::fs::read_to_string(path).unwrap();
        assert!(found == expected, "{file} is stale: run this test with HARDPOINT_BLESS=1");
    }
}

#[test]
fn a_table_may_grow_but_a_frozen_struct_may_not() {
    assert_eq!(mismatch(&format!("{TEXT}AircraftTable.more: u32\n"), TEXT), None);
    assert_eq!(mismatch(TEXT, &format!("{TEXT}Batch.more: u32\nNew.size: u32\n")), None);
    assert!(mismatch(TEXT, &format!("{TEXT}Flight.more: f64\n")).unwrap().contains("`Flight`"));
    let retyped = TEXT.replace("Flight.mach: f64", "Flight.mach: f32");
    assert!(mismatch(TEXT, &retyped).unwrap().contains("Flight.mach"));
}

/// `released.txt` is never blessed: a release copies the layout text over it.
#[test]
fn a_plugin_built_against_the_released_layout_still_fits() {
    assert_eq!(mismatch(TEXT, include_str!("released.txt")), None);
}
