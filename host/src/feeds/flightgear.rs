//! FlightGear's native-fdm protocol, version 24: one big-endian struct in each datagram.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use anyhow::{Context, Result};
use glam::{DQuat, DVec3, EulerRot};
use hardpoint_engine::{Engine, TICKS_PER_S};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;

use super::Destination;

const VERSION: u32 = 24;
const EVERY_TICKS: u64 = TICKS_PER_S / 60;
const FOOT_M: f64 = 0.3048;
const KNOT_MPS: f64 = 1852.0 / 3600.0;
/// Six pounds of aviation petrol.
const GALLON_KG: f64 = 2.72;
const ENGINE_RUNNING: u32 = 2;

pub struct FlightGear {
    socket: UdpSocket,
    to: SocketAddr,
}

impl FlightGear {
    pub fn open(destination: &Destination) -> Result<Self> {
        let open = || {
            let to = destination.address()?;
            let local: IpAddr = match to.ip() {
                IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
                IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
                IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
                IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
            };
            let socket = UdpSocket::bind((local, 0))?;
            socket.set_nonblocking(true).map(|()| FlightGear { socket, to })
        };
        open().with_context(|| format!("--flightgear: cannot send to {}", destination.0))
    }

    /// Sends a datagram if one is due, and gives the elapsed tick of the next.
    pub fn sample(&self, engine: &Engine) -> u64 {
        let tick = engine.elapsed_ticks();
        if tick.is_multiple_of(EVERY_TICKS) {
            // FlightGear may start later, or be closed.
            _ = self.socket.send_to(&datagram(engine), self.to);
        }
        (tick + 1).next_multiple_of(EVERY_TICKS)
    }
}

#[derive(Default)]
struct Fields(Vec<u8>);

impl Fields {
    fn u32s(&mut self, values: &[u32]) {
        self.0.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    }

    fn f32s(&mut self, values: &[f64]) {
        self.0.extend(values.iter().flat_map(|&value| (value as f32).to_be_bytes()));
    }

    fn f64s(&mut self, values: &[f64]) {
        self.0.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    }
}

fn datagram(engine: &Engine) -> Vec<u8> {
    let get = |name| Some(engine.value(name)).filter(|value| value.is_finite()).unwrap_or(0.0);
    let rad = |name| get(name).to_radians();
    let [roll, pitch, heading] =
        ["attitude/roll-deg", "attitude/pitch-deg", "attitude/heading-deg"].map(rad);
    let [p, q, r] = ["rates/roll-dps", "rates/pitch-dps", "rates/yaw-dps"].map(rad);
    // Straight up or down, the rates of roll and heading have no limit.
    let heading_rate = (q * roll.sin() + r * roll.cos()) / pitch.cos().max(1e-3);
    let velocity_ned_fps =
        DVec3::from(["velocity/north-mps", "velocity/east-mps", "velocity/down-mps"].map(get))
            / FOOT_M;
    let body_to_ned = DQuat::from_euler(EulerRot::ZYX, heading, pitch, roll);
    let (side_g, load_g) = (get("air/side-load-g"), get("air/load-g"));
    let forward_mps2 = get("loads/force-x-n") / get("mass/total-kg");
    let felt_body_fps2 =
        DVec3::new(forward_mps2, side_g * STANDARD_GRAVITY_MPS2, -load_g * STANDARD_GRAVITY_MPS2)
            / FOOT_M;
    let engines = u32::from(get("aircraft/engine") > 0.0);
    let is_running = get("engine/power") > 0.0 || get("engine/rpm") > 0.0;
    let (on_ground, gear) = (get("state/on-ground") as u32, get("gear/extension"));
    let [elevator, aileron, rudder, flaps] =
        ["controls/pitch", "controls/roll", "controls/yaw", "flaps/extension"].map(get);

    let mut out = Fields::default();
    out.u32s(&[VERSION, 0]);
    out.f64s(&[rad("position/longitude-deg"), rad("position/latitude-deg")]);
    out.f64s(&[get("position/altitude-m")]);
    out.f32s(&[get("position/height-m"), roll, pitch, heading]);
    out.f32s(&[rad("air/alpha-deg"), rad("air/beta-deg")]);
    out.f32s(&[p + heading_rate * pitch.sin(), q * roll.cos() - r * roll.sin(), heading_rate]);
    out.f32s(&[get("air/calibrated-speed-mps") / KNOT_MPS, -velocity_ned_fps.z]);
    for vector in [velocity_ned_fps, body_to_ned.inverse() * velocity_ned_fps, felt_body_fps2] {
        out.f32s(&vector.to_array());
    }
    // The slip ball goes the other way from the push that the pilot feels.
    out.f32s(&[get("air/stall-warning"), (-side_g).atan2(load_g.abs()).to_degrees()]);
    out.u32s(&[engines, if is_running { ENGINE_RUNNING } else { 0 }, 0, 0, 0]);
    out.f32s(&[get("engine/rpm"), 0.0, 0.0, 0.0]);
    out.f32s(&[get("fuel/flow-kgps") * 3600.0 / GALLON_KG, 0.0, 0.0, 0.0]);
    // Pressures and temperatures, of four engines each.
    out.f32s(&[0.0; 7 * 4]);
    out.u32s(&[1]);
    out.f32s(&[get("fuel/mass-kg") / GALLON_KG, 0.0, 0.0, 0.0]);
    out.u32s(&[3, on_ground, on_ground, on_ground]);
    // Each wheel's position, steering and compression.
    out.f32s(&[gear, gear, gear, rudder, 0.0, 0.0, 0.0, 0.0, 0.0]);
    // The time and its offset, which FlightGear does not apply.
    out.u32s(&[0, 0]);
    out.f32s(&[get("weather/visibility-m")]);
    // Positive is trailing edge down and, for the rudder, left.
    out.f32s(&[-elevator, -get("controls/pitch-trim"), flaps, flaps, aileron, -aileron, -rudder]);
    out.f32s(&[rudder, get("controls/speed-brake"), 0.0]);
    out.0
}
