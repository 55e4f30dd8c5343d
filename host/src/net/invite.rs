//! What a host gives to friends, and what to tell it about its router. This computer's address is
//! read from its interfaces; nothing is sent to find it.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::{Context, Result};
use hardpoint_engine::Engine;
use hardpoint_multiplayer::{Code, Invite};
use serde::{Deserialize, Serialize};

use crate::mapping::{Mapping, Status};

#[derive(Default, Serialize, Deserialize)]
pub struct Reach {
    /// Where the first UDP port is found on this computer's own network.
    local: Option<SocketAddr>,
    /// `--address`.
    named: Option<String>,
    /// The player has said yes to asking the router.
    maps: bool,
    #[serde(skip)]
    mapping: Option<Mapping>,
}

/// The address that others are most likely to reach.
fn best(addresses: impl Iterator<Item = IpAddr>) -> IpAddr {
    let rank = |address: &IpAddr| match address {
        _ if address.is_loopback() => 0,
        IpAddr::V6(_) => 1,
        // Bridges for containers and virtual machines take these.
        IpAddr::V4(four) if four.is_private() && four.octets()[0] == 172 => 2,
        IpAddr::V4(four) if four.is_private() => 3,
        IpAddr::V4(_) => 4,
    };
    addresses.max_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

/// A host's name or address as `HOST:PORT`. A port of its own is kept.
pub fn with_port(host: &str, port: u16) -> String {
    match host.parse::<IpAddr>() {
        Ok(address) => SocketAddr::new(address, port).to_string(),
        Err(_) if host.rsplit(']').next().is_some_and(|end| end.contains(':')) => host.into(),
        Err(_) => format!("{host}:{port}"),
    }
}

impl Reach {
    pub fn new(named: Option<String>) -> Self {
        Reach { named, ..Reach::default() }
    }

    /// Looks at the ports again.
    pub fn follow(&mut self, engine: &Engine) {
        let bound = |spec: String| {
            let address = spec.strip_prefix("udp:")?.replace('*', "[::]");
            address.parse::<SocketAddr>().ok().or_else(|| {
                let (host, port) = address.rsplit_once(':')?;
                self.named.get_or_insert_with(|| host.into());
                Some((Ipv4Addr::UNSPECIFIED, port.parse::<u16>().ok()?).into())
            })
        };
        self.local = engine.ports().list().map(|port| port.bound_spec()).find_map(bound);
        if let Some(local) = self.local.as_mut().filter(|local| local.ip().is_unspecified()) {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            let usable =
                interfaces.filter(|it| it.is_oper_up() && !it.is_link_local()).map(|it| it.ip());
            local.set_ip(best(usable.filter(|address| address.is_ipv4() || local.is_ipv6())));
        }
        if self.maps && self.mapping.is_none() {
            self.mapping = self.local.map(|local| Mapping::ask(local.port()));
        }
    }

    pub fn map(&mut self, engine: &Engine) {
        self.maps = true;
        self.follow(engine);
    }

    pub fn can_map(&self) -> bool {
        !self.maps && self.local.is_some_and(|local| !local.ip().is_loopback())
    }

    fn status(&self) -> Option<Status> {
        self.mapping.as_ref().map(Mapping::status)
    }

    /// Whether the router has been asked and has not answered.
    pub fn is_asking(&self) -> bool {
        self.status() == Some(Status::Asking)
    }

    pub fn invite(&self, code: &Code) -> Invite {
        let address = self.local.map(|local| match (&self.named, self.status()) {
            (Some(named), _) => with_port(named, local.port()),
            (None, Some(Status::Mapped(outside))) => outside.to_string(),
            _ => local.to_string(),
        });
        Invite { code: code.clone(), address }
    }

    pub fn advice(&self) -> Option<String> {
        let local = self.local?;
        let (address, port) = (local.ip(), local.port());
        Some(match self.status() {
            Some(Status::Asking) => format!("Asking your router to forward UDP port {port}."),
            Some(Status::Mapped(outside)) => {
                format!(
                    "Your router forwards {outside} here. Players on your own network may need {local} in its place."
                )
            }
            Some(Status::Failed(why)) => why,
            None if address.is_loopback() => {
                "Only players on this computer can reach that address.".into()
            }
            None if self.named.is_some() => format!(
                "If the invite names your router, have it forward UDP port {port} to {address}."
            ),
            None => format!(
                "For players beyond your own network, forward UDP port {port} on your router to {address}, and put the router's address in the invite."
            ),
        })
    }
}

/// Only its owner can read the file.
pub fn write(path: &Path, invite: &str) -> Result<()> {
    let write = || -> Result<()> {
        let path = std::path::absolute(path)?;
        let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it is no file")?)?;
        writeln!(file, "{invite}")?;
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_has_the_home_networks_address_or_the_one_that_is_named() {
        let addresses =
            ["127.0.0.1", "192.168.1.5", "172.17.0.1", "fd00::2"].map(|it| it.parse().unwrap());
        let local = Some(SocketAddr::new(best(addresses.into_iter()), 4620));
        let address = |named: Option<&str>| {
            Reach { local, ..Reach::new(named.map(String::from)) }
                .invite(&Code::random())
                .address
                .unwrap()
        };
        assert_eq!(address(None), "192.168.1.5:4620");
        assert_eq!(address(Some("example.org")), "example.org:4620");
        assert_eq!(address(Some("example.org:9")), "example.org:9");
        assert_eq!(address(Some("fd00::2")), "[fd00::2]:4620");
    }
}
