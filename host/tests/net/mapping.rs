//! Having a router forward a port.

use std::time::Duration;

use hardpoint::mapping::{Mapping, Status};

use crate::common::wait_until;
use crate::gateway::{Gateway, OUTSIDE};

const HOUR: Duration = Duration::from_secs(3600);

fn answer(mapping: &Mapping) -> Status {
    wait_until("the router answers", || Some(mapping.status()).filter(|it| *it != Status::Asking))
}

fn mapped(port: u16) -> Status {
    Status::Mapped(format!("{OUTSIDE}:{port}").parse().unwrap())
}

#[test]
fn a_port_is_forwarded_renewed_and_at_the_end_removed() {
    let Some(gateway) = Gateway::start() else { return };
    let mapping = Mapping::ask_at(gateway.address, 4620, Duration::from_secs(1));
    assert_eq!(answer(&mapping), mapped(4620));
    assert_eq!(gateway.router().forwarded[&4620], ("127.0.0.1:4620".into(), 1));
    wait_until("it is renewed", || (gateway.router().asked > 1).then_some(()));
    drop(mapping);
    wait_until("it is removed", || gateway.router().forwarded.is_empty().then_some(()));
}

#[test]
fn another_computers_mapping_is_left_alone_and_an_old_router_gets_no_lease() {
    let Some(gateway) = Gateway::start() else { return };
    gateway.router().forwarded.insert(4620, ("another".into(), 0));
    gateway.router().only_permanent = true;
    let mapping = Mapping::ask_at(gateway.address, 4620, HOUR);
    assert_eq!(answer(&mapping), mapped(4621));
    assert_eq!(gateway.router().forwarded[&4621], ("127.0.0.1:4620".into(), 0));
    drop(mapping);
    wait_until("it is removed", || (gateway.router().forwarded.len() == 1).then_some(()));
    assert_eq!(gateway.router().forwarded[&4620].0, "another");
}

#[test]
fn a_router_that_cannot_help_gives_the_reason_and_the_port_to_forward() {
    for (outside, why) in [(OUTSIDE, "the router refuses"), ("100.72.0.9", "behind another")] {
        let Some(gateway) = Gateway::start() else { return };
        gateway.router().outside = outside.into();
        gateway.router().refuses = true;
        let Status::Failed(said) = answer(&Mapping::ask_at(gateway.address, 4620, HOUR)) else {
            panic!("it was mapped");
        };
        assert!(said.contains(why) && said.contains("forward UDP port 4620"), "{said}");
    }
}
