//! A plugin that misbehaves to order. A test writes `key=value` words over [`ORDERS`] in the built
//! library, so each version is a different file and none needs compiling.

mod objects;

use std::cell::RefCell;
use std::hint::black_box;
use std::marker::PhantomData;
use std::time::Duration;

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::graphics::{Graphics, Scene};
use hardpoint_plugin_api::sdk::sound::{self, Note, Place};
use hardpoint_plugin_api::{abi, sdk};
use serde::{Deserialize, Serialize};

static ORDERS: [u8; 96] = *b"@orders@                                                                                        ";

fn order(key: &str) -> &'static str {
    let words = str::from_utf8(black_box(&ORDERS)).unwrap().split_whitespace();
    words.filter_map(|word| word.strip_prefix(key)?.strip_prefix('=')).next().unwrap_or("")
}

fn number(key: &str) -> Option<f64> {
    order(key).parse().ok()
}

#[expect(unconditional_recursion, reason = "it is meant to overflow the stack")]
fn overflow(depth: u64) -> u64 {
    black_box([depth; 64])[0] + black_box(overflow(depth + 1))
}

fn write_to_null() {
    // SAFETY: there is none; the crash is the point.
    unsafe { black_box(std::ptr::null_mut::<u8>()).write_volatile(1) }
}

fn misbehave() {
    match order("fault") {
        "panic" => panic!("on purpose"),
        "null" => write_to_null(),
        "abort" => std::process::abort(),
        "exit" => std::process::exit(0),
        "overflow" => _ = overflow(0),
        "loop" => loop {
            black_box(());
        },
        "sleep" => std::thread::sleep(Duration::MAX),
        "thread" => _ = std::thread::spawn(write_to_null).join(),
        _ => {}
    }
}

fn misbehave_at_load() {
    if order("at") == "load" {
        misbehave();
    }
}

interface! {
    pub trait Marked as MarkedLink = "probe.marked/1" {
        fn mark(offset: f64) -> f64;
    }
}

struct Exporter;

impl Marked for Exporter {
    fn mark(offset: f64) -> f64 {
        misbehave();
        offset + number("mark").unwrap_or(0.0)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Count<Extra> {
    ticks: u64,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Default, Serialize, Deserialize)]
struct Before {
    lost: u8,
    retyped: String,
}

#[derive(Default, Serialize, Deserialize)]
struct After {
    retyped: [f64; 2],
    gained: bool,
}

thread_local! {
    static LITTER: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// It goes where it points.
struct Probe<Extra> {
    from_s: f64,
    gain: InputId,
    spool: StateId,
    extra: PhantomData<Extra>,
}

impl<Extra: State> Aircraft for Probe<Extra> {
    type State = Count<Extra>;

    fn create(_: &Source, description: &mut Description) -> Result<Self> {
        misbehave_at_load();
        if let Some(pitch_hz) = number("chime") {
            sound::play(&[Note::tone(pitch_hz as f32, 0.5)], Place::Aircraft);
            sound::play_samples(&[0.5, pitch_hz as f32], 8000.0, Place::Headset);
        }
        if order("litter") == "yes" {
            LITTER.with_borrow_mut(|litter| litter.push("left behind".into()));
            std::thread::spawn(|| {
                loop {
                    LITTER.with_borrow_mut(Vec::clear);
                    std::thread::sleep(Duration::from_millis(1));
                }
            });
        }
        description.fuel = Tank { capacity_kg: 100.0, start_kg: 100.0, at_m: Vec3::ZERO };
        description.commands.push(Command::new("probe-count", "N", "Sets the count of ticks"));
        ["ticks", "mark", "imported"].iter().for_each(|name| _ = description.readout(name, ""));
        Ok(Probe {
            from_s: number("at").unwrap_or(f64::MAX),
            gain: description.parameter("gain", number("gain").unwrap_or(1.0), ""),
            spool: description.state("spool", 0.0, 1.0, ""),
            extra: PhantomData,
        })
    }

    fn loads(&self, now: &Now<Self::State>, out: &mut Out) {
        let Controls { roll, pitch, yaw, throttle, .. } = now.controls;
        let easing_mps2 = Vec3::X * 200.0 * now[self.spool] - now.airspeed_body_mps;
        out.force_body_n = (out.mass.mass_kg + now.fuel_kg) * (easing_mps2 - now.gravity_body_mps2);
        out.moment_body_nm = 3.0
            * out.mass.moments_kgm2
            * (now[self.gain] * vec3(roll, pitch, yaw) - now.rates_body_radps);
        out.fuel_flow_kgps = 0.01;
        out.rate(self.spool, throttle - now[self.spool]);
        if now.time_s >= self.from_s {
            misbehave();
            if order("fault") == "nan" {
                out.force_body_n.x = f64::NAN;
            }
        }
    }

    fn tick(&self, flight: &Flight, _: &[f64], _: &mut [f64], count: &mut Self::State) {
        count.ticks += 1;
        if flight.time_s >= self.from_s && order("fault") == "chatter" {
            println!("{}", "chatter ".repeat(1000));
        }
    }

    fn readouts(&self, now: &Now<Self::State>, out: &mut [f64]) {
        let (mark, imported) =
            (number("mark").unwrap_or(0.0), MarkedLink::mark(0.5).unwrap_or(-1.0));
        out.copy_from_slice(&[now.private.ticks as f64, mark, imported]);
    }

    fn command(&self, count: &mut Self::State, _: &str, arguments: &str) -> Result<()> {
        count.ticks = arguments.parse()?;
        host::log(&format!("counting from {arguments}"));
        Ok(())
    }
}

struct Painter;

impl Painter {
    fn paint() {
        static TIME: Value = Value::named("time/sim-s");
        if number("at").is_some_and(|from_s| TIME.get() >= from_s) {
            misbehave();
        }
    }
}

impl Display for Painter {
    type State = ();

    fn create(description: &mut DriverDescription) -> Result<Self> {
        misbehave_at_load();
        description.pages.push("hud".into());
        Ok(Painter)
    }

    fn draw(&mut self, _: &mut (), _: &str, _: &View, _: &mut Canvas) {
        Painter::paint();
    }
}

impl Graphics for Painter {
    type State = ();

    fn create(_: &mut DriverDescription) -> Result<Self> {
        misbehave_at_load();
        Ok(Painter)
    }

    fn draw(&mut self, _: &mut (), _: &Scene) -> Result<()> {
        Painter::paint();
        Ok(())
    }
}

fn exports() -> Vec<Export> {
    vec![match order("kind") {
        "objects" => return objects::exports(),
        "exporter" => MarkedLink::export::<Exporter>("marked"),
        "display" => Export::display::<Painter>("probe"),
        "graphics" => Export::graphics::<Painter>("probe"),
        "needy" => Export::aircraft::<Probe<Before>>("probe").needing("hardpoint.core/2"),
        "changed" => Export::aircraft::<Probe<After>>("probe"),
        _ => Export::aircraft::<Probe<Before>>("probe"),
    }]
}

/// What `export_plugin!` writes, but with a list whose length depends on the orders.
#[unsafe(no_mangle)]
unsafe extern "C" fn hardpoint_plugin(host: *const abi::Host) -> *const abi::Plugin {
    // SAFETY: the host's table lasts as long as the process.
    unsafe { sdk::enter(host, env!("CARGO_PKG_VERSION"), exports) }
}
