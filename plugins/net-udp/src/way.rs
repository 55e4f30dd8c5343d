//! One socket.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use hardpoint_plugin_api::sdk::{Error, Result};
use socket2::{Domain, Socket, Type};

/// Room for what a few hundred players send during a slow tick. The system may grant less.
const RECEIVE_BUFFER_BYTES: usize = 2 << 20;

pub struct Way {
    pub socket: UdpSocket,
    pub local: SocketAddr,
    /// A caller's. Its socket is not connected, which would tie it to one of this computer's addresses.
    pub server: Option<SocketAddr>,
}

impl Way {
    fn bind(local: SocketAddr, server: Option<SocketAddr>) -> io::Result<Way> {
        let socket = Socket::new(Domain::for_address(local), Type::DGRAM, None)?;
        if local.ip() == Ipv6Addr::UNSPECIFIED {
            socket.set_only_v6(false)?;
        }
        _ = socket.set_recv_buffer_size(RECEIVE_BUFFER_BYTES);
        socket.set_nonblocking(true)?;
        socket.bind(&local.into())?;
        let socket = UdpSocket::from(socket);
        Ok(Way { local: socket.local_addr()?, socket, server })
    }

    pub fn listen(local: SocketAddr) -> Result<Way> {
        Way::bind(local, None).map_err(|error| explain(&error, local))
    }

    /// On IPv6 and IPv4 alike or, on a computer without IPv6, on IPv4.
    pub fn listen_everywhere(port: u16) -> Result<Way> {
        let both = (Ipv6Addr::UNSPECIFIED, port).into();
        match Way::bind(both, None) {
            Err(error) if error.kind() != ErrorKind::AddrInUse => {
                Way::listen((Ipv4Addr::UNSPECIFIED, port).into())
            }
            bound => bound.map_err(|error| explain(&error, both)),
        }
    }

    /// A call to this computer stays off the network.
    pub fn call(server: SocketAddr, local_port: u16) -> Result<Way> {
        let ip: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let local = (ip, local_port).into();
        Way::bind(local, Some(server)).map_err(|error| explain(&error, local))
    }
}

fn explain(error: &io::Error, local: SocketAddr) -> Error {
    let (ip, port) = (local.ip(), local.port());
    match error.kind() {
        ErrorKind::AddrInUse => {
            format!("port {port} is in use; end the program that has it, or choose another port")
        }
        ErrorKind::AddrNotAvailable => {
            format!("{ip} is not an address of this computer; `*` stands for all that are")
        }
        ErrorKind::PermissionDenied => {
            format!("this user may not use port {port}; choose another, above 1023")
        }
        _ => error.to_string(),
    }
    .into()
}
