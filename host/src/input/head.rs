//! Head tracking from OpenTrack's "UDP over network" output.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::render::HeadPose;

/// After this long with no packet, the head goes back to the centre.
const SILENCE: Duration = Duration::from_secs(1);

pub struct HeadTracker {
    socket: UdpSocket,
    latest: Option<(HeadPose, Instant)>,
}

impl HeadTracker {
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(HeadTracker { socket, latest: None })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// The newest pose, while the tracker is sending.
    pub fn pose(&mut self) -> Option<HeadPose> {
        let mut packet = [0; 64];
        // Bounded, so that a flood cannot hold up the frame.
        for _ in 0..512 {
            let Ok(length) = self.socket.recv(&mut packet) else { break };
            if let Some(pose) = decode(&packet[..length]) {
                self.latest = Some((pose, Instant::now()));
            }
        }
        self.latest.filter(|(_, heard)| heard.elapsed() < SILENCE).map(|(pose, _)| pose)
    }
}

/// Six little-endian doubles: left, up and back in centimetres; yaw, pitch and roll in degrees.
fn decode(packet: &[u8]) -> Option<HeadPose> {
    let (numbers, []) = packet.as_chunks::<8>() else { return None };
    let numbers = <[[u8; 8]; 6]>::try_from(numbers).ok()?.map(f64::from_le_bytes);
    let [left_cm, up_cm, back_cm, yaw_deg, pitch_deg, roll_deg] = numbers;
    let offset_body_m = [back_cm, left_cm, up_cm].map(|cm| (-0.01 * cm).clamp(-0.5, 0.5)).into();
    let pose = HeadPose { yaw_deg, pitch_deg, roll_deg, offset_body_m };
    numbers.iter().all(|number| number.is_finite()).then_some(pose)
}
