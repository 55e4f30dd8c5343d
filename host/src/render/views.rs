//! What the player has chosen to look at, and the commands that change it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use hardpoint_engine::{Catalog, World};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::display::DISPLAY;
use hardpoint_plugin_api::abi::object::PLAYER;
use serde::{Deserialize, Serialize};

use super::focus::mounts;
use super::layout::{self, Pane};

const ZOOM_STEP: f64 = 1.26;
const LOOK_STEP_DEG: f64 = 5.0;
/// `view next` goes round so many of the first of [`Views::NAMES`].
const TOUR: usize = 7;
/// So many of the first of them are cameras, and the rest pages.
const CAMERAS: usize = 13;
const STEREO_NAMES: [&str; 4] = ["off", "side-by-side", "cross-eyed", "anaglyph"];

/// How much is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    /// High with a GPU and for screenshots; low when the processor draws the window.
    #[default]
    Auto,
    Low,
    High,
}

/// How two eyes' pictures share the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stereo {
    #[default]
    Off,
    SideBySide,
    /// Side by side, with the eyes swapped.
    CrossEyed,
    /// Red for the left eye and cyan for the right.
    Anaglyph,
}

/// What a settings file keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ViewOptions {
    /// Across a viewport, with no zoom.
    pub field_of_view_deg: f64,
    pub eye_separation_m: f64,
    pub shadows: bool,
    pub smoke: bool,
    pub quality: Quality,
    /// The player's own. One with a stock layout's name replaces it.
    pub layouts: BTreeMap<String, Vec<Pane>>,
}

impl Default for ViewOptions {
    fn default() -> Self {
        ViewOptions {
            field_of_view_deg: 60.0,
            eye_separation_m: 0.047,
            shadows: true,
            smoke: true,
            quality: Quality::Auto,
            layouts: BTreeMap::new(),
        }
    }
}

/// From a head tracker. It adds to where the keys look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeadPose {
    /// To the right.
    pub yaw_deg: f64,
    /// Upward.
    pub pitch_deg: f64,
    /// To the right.
    pub roll_deg: f64,
    pub offset_body_m: DVec3,
}

/// It needs no GPU. Serialised, it holds all but the options and the head.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Views {
    #[serde(skip)]
    pub options: ViewOptions,
    #[serde(skip)]
    pub head: HeadPose,
    pub stereo: Stereo,
    view: String,
    /// What `swap-view` brings in.
    alternate: String,
    layout: String,
    /// What the main view is of, in place of the player.
    pub(super) riding: Option<u64>,
    /// To the right, and upward.
    pub(super) look_deg: [f64; 2],
    pub(super) zoom: f64,
    pub(super) map_zoom: f64,
    /// Those of the displays.
    #[serde(skip)]
    pages: Vec<String>,
}

impl Default for Views {
    fn default() -> Self {
        Views {
            options: ViewOptions::default(),
            head: HeadPose::default(),
            stereo: Stereo::Off,
            view: "cockpit".into(),
            alternate: "map".into(),
            layout: "full".into(),
            riding: None,
            look_deg: [0.0; 2],
            zoom: 1.0,
            map_zoom: 1.0,
            pages: Vec::new(),
        }
    }
}

impl Views {
    /// The cameras, and then the pages that displays are expected to draw.
    pub const NAMES: &[&str] = &[
        "cockpit",
        "chase",
        "follow",
        "orbit",
        "tower",
        "fly-by",
        "map",
        "rear",
        "left",
        "right",
        "target",
        "pan",
        "weapon",
        "instruments",
        "radar",
        "panel",
        "stores",
        "lamps",
    ];

    /// Each one's name, arguments and help.
    pub const COMMANDS: &[(&str, &str, &str)] = &[
        (
            "view",
            "NAME|next",
            "Cockpit, chase, follow, orbit, tower, fly-by, map, rear, target, pan, weapon, or a display",
        ),
        (
            "ride",
            "next|previous|HANDLE|off",
            "Moves the main view to another aircraft or an object",
        ),
        ("swap-view", "", "Swaps the main view with the alternate one, at first the map"),
        ("layout", "NAME|next", "Arranges several views in the window"),
        (
            "look",
            "RIGHT_DEG UP_DEG|left|right|up|down|ahead",
            "Turns the head, or orbits the aircraft",
        ),
        ("zoom", "FACTOR|in|out|reset", "Magnifies the main view"),
        ("map-zoom", "FACTOR|in|out|reset", "Magnifies the map"),
        ("stereo", "off|side-by-side|cross-eyed|anaglyph|next", "Draws a picture for each eye"),
    ];

    pub(super) fn is_camera(name: &str) -> bool {
        Views::NAMES[..CAMERAS].contains(&name)
    }

    pub fn view_name(&self) -> &str {
        &self.view
    }

    pub fn layout_name(&self) -> &str {
        &self.layout
    }

    pub fn layout_names(&self) -> Vec<&str> {
        let own = self.options.layouts.keys().map(String::as_str);
        layout::STOCK.into_iter().chain(own.filter(|name| !layout::STOCK.contains(name))).collect()
    }

    /// Lets `view` and `layout` name the pages of every display.
    pub fn learn_pages(&mut self, catalog: &Catalog) {
        let displays = catalog.shown(DISPLAY).filter_map(|offer| offer.listing.driver.as_ref());
        self.pages = displays.flat_map(|display| display.pages.clone()).collect();
    }

    fn view_names(&self) -> Vec<&str> {
        let pages =
            self.pages.iter().map(String::as_str).filter(|page| !Views::NAMES.contains(page));
        Views::NAMES.iter().copied().chain(pages).collect()
    }

    fn check_layout(&self, name: &str) -> Result<()> {
        let Some(panes) = self.options.layouts.get(name) else { return Ok(()) };
        ensure!(!panes.is_empty(), "it has no views");
        let names = [self.view_names(), vec![layout::MAIN]].concat();
        for Pane { view, area } in panes {
            let hint = did_you_mean(view, names.iter().copied());
            ensure!(names.contains(&view.as_str()), "there is no view `{view}`{hint}");
            let fractions = area.iter().all(|part| (0.0..=1.0).contains(part));
            ensure!(fractions, "the area of `{view}` is in fractions of the window, from 0 to 1");
        }
        Ok(())
    }

    pub(super) fn panes(&self) -> Vec<Pane> {
        self.options
            .layouts
            .get(&self.layout)
            .cloned()
            .unwrap_or_else(|| layout::stock(&self.layout))
    }

    pub fn look_by(&mut self, right_deg: f64, up_deg: f64) {
        let [right, up] = self.look_deg;
        self.look_deg = [
            (right + right_deg + 180.0).rem_euclid(360.0) - 180.0,
            (up + up_deg).clamp(-89.0, 89.0),
        ];
    }

    /// Carries out `ride`, which is the one command that needs the world.
    pub fn ride(&mut self, world: &World, wanted: &str) -> Result<()> {
        let mounts = mounts(world);
        let now = mounts.iter().position(|&handle| Some(handle) == self.riding).unwrap_or(0);
        let handle = match wanted {
            "" | "next" | "previous" if mounts.len() == 1 => bail!("there is nothing else to ride"),
            "" | "next" => mounts[(now + 1) % mounts.len()],
            "previous" => mounts[(now + mounts.len() - 1) % mounts.len()],
            "off" => PLAYER,
            _ => {
                let handle = number(wanted).map(|handle| handle as u64);
                let usage =
                    format!("`ride` takes next, previous, off or a handle, and not `{wanted}`");
                let handle = handle.context(usage)?;
                world
                    .id_of(handle)
                    .map(|_| handle)
                    .with_context(|| format!("nothing has the handle {handle}"))?
            }
        };
        self.riding = Some(handle).filter(|&handle| handle != PLAYER);
        if self.riding.is_some() && !["follow", "orbit", "tower", "fly-by"].contains(&&*self.view) {
            self.command("view chase")?;
        }
        Ok(())
    }

    /// Carries out any other of [`Views::COMMANDS`].
    pub fn command(&mut self, line: &str) -> Result<()> {
        let (name, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match (name, argument.trim()) {
            ("view", wanted) => {
                let all = self.view_names();
                let names = if wanted == "next" { &all[..TOUR] } else { &all };
                self.view = names[choose("view", wanted, &self.view, names)?].into();
                (self.look_deg, self.zoom) = ([0.0; 2], 1.0);
                self.riding.take_if(|_| self.view == "cockpit");
            }
            ("swap-view", _) => std::mem::swap(&mut self.view, &mut self.alternate),
            ("layout", wanted) => {
                let names = self.layout_names();
                let name = names[choose("layout", wanted, &self.layout, &names)?];
                self.check_layout(name)
                    .with_context(|| format!("the layout `{name}` cannot be used"))?;
                self.layout = name.into();
            }
            ("look", way) => self.look(way)?,
            ("zoom", by) => self.zoom = zoomed(self.zoom, by)?.clamp(0.4, 32.0),
            ("map-zoom", by) => self.map_zoom = zoomed(self.map_zoom, by)?.clamp(0.125, 16.0),
            ("stereo", wanted) => {
                let mode = choose(
                    "stereo mode",
                    wanted,
                    STEREO_NAMES[self.stereo as usize],
                    &STEREO_NAMES,
                )?;
                self.stereo =
                    [Stereo::Off, Stereo::SideBySide, Stereo::CrossEyed, Stereo::Anaglyph][mode];
            }
            _ => bail!("`{name}` is not a command of the views"),
        }
        Ok(())
    }

    fn look(&mut self, way: &str) -> Result<()> {
        let (first, second) = way.split_once(' ').unwrap_or((way, ""));
        let usage = || {
            format!("`look` takes two angles, or left, right, up, down or ahead, and not `{way}`")
        };
        let step_deg = if second.is_empty() { Some(LOOK_STEP_DEG) } else { number(second) };
        let step_deg = step_deg.with_context(usage)?;
        match first {
            "ahead" => self.look_deg = [0.0; 2],
            "left" => self.look_by(-step_deg, 0.0),
            "right" => self.look_by(step_deg, 0.0),
            "up" => self.look_by(0.0, step_deg),
            "down" => self.look_by(0.0, -step_deg),
            _ => self
                .look_by(number(first).with_context(usage)?, number(second).with_context(usage)?),
        }
        Ok(())
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The place of `wanted` among the names, where `next` follows the one in use `now`.
fn choose(what: &str, wanted: &str, now: &str, names: &[&str]) -> Result<usize> {
    let place = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    if wanted == "next" {
        return Ok(place(now).map_or(0, |place| (place + 1) % names.len()));
    }
    place(wanted).with_context(|| match did_you_mean(wanted, names.iter().copied()) {
        hint if hint.is_empty() => {
            format!("there is no {what} `{wanted}`; there are {}", names.join(", "))
        }
        hint => format!("there is no {what} `{wanted}`{hint}"),
    })
}

fn zoomed(zoom: f64, by: &str) -> Result<f64> {
    Ok(match by {
        "in" => zoom * ZOOM_STEP,
        "out" => zoom / ZOOM_STEP,
        "reset" => 1.0,
        _ => {
            zoom * number(by).filter(|&factor| factor > 0.0).with_context(|| {
                format!("a zoom is a positive factor, or in, out or reset, and not `{by}`")
            })?
        }
    })
}
