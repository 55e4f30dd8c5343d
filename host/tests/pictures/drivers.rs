//! Swapping graphics drivers.

use crate::common::{self, Home};

#[test]
fn a_driver_swaps_in_mid_flight_and_leaves_the_flight_as_it_was() {
    let (solid, plain) = shoot!("--seconds 2");
    let (wire, _) = shoot!("--seconds 2 --graphics wire");
    let (swapped, report) = shoot!("--seconds 2 --at '1 graphics next'");
    assert_eq!(
        (report.events("graphics-swapped"), report.hash()),
        (vec!["solid -> wire"], plain.hash())
    );
    assert!(swapped == wire && swapped != solid);
}

#[test]
fn a_broken_shader_leaves_the_old_driver_drawing() {
    let home = Home::new();
    let catalog = common::catalog(&[]);
    let stock = catalog
        .shown(hardpoint_plugin_api::abi::graphics::GRAPHICS)
        .find(|offer| offer.listing.id == "wire")
        .unwrap();
    let mut library = std::fs::read(&stock.path).unwrap();
    // The same driver under another id, with a bracket missing.
    for (from, to) in [("wire", "bent"), ("fn rules(", "fn rules ")] {
        while let Some(at) = library.windows(from.len()).position(|bytes| bytes == from.as_bytes())
        {
            library[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
    }
    home.write(std::path::Path::new("more").join(stock.path.file_name().unwrap()), library);
    let (solid, _) = shoot!("--seconds 2");
    let (after, report) = shoot!(home, "--seconds 2 --plugins more --at '1 graphics bent'");
    let rejected = report.events("plugin-rejected");
    assert!(
        rejected.len() == 1 && rejected[0].contains("bent") && rejected[0].contains("fn rules"),
        "{rejected:?}"
    );
    assert!(after == solid && report.events("graphics-swapped").is_empty());
}
