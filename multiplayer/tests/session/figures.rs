//! What flying costs and how well it is seen. `--nocapture` shows the figures.

use hardpoint_multiplayer::sim::{Figures, Route, aerobatics, measure};

fn lossy() -> Route {
    Route { delay_s: 0.045, jitter_s: 0.01, loss: 0.05, ..Route::default() }
}

fn flown(seed: u64, routes: Vec<Route>, watchers: usize, seconds: f64) -> Figures {
    let players = routes.into_iter().zip((100 * seed..).map(aerobatics)).collect();
    let (figures, _) = measure(seed, players, watchers, seconds);
    println!("{figures:.2?}");
    figures
}

#[test]
fn a_hard_manoeuvring_aircraft_costs_320_bytes_a_second_and_is_seen_within_3_m() {
    for seed in 1..=3 {
        let figures = flown(seed, vec![lossy(); 2], 2, 200.0);
        assert!(figures.sent_bytes_per_s <= 320.0 && figures.relayed_bytes_per_s <= 320.0);
        assert!(figures.error_99_m < 3.0 && figures.shown_fraction == 1.0);
        assert!(
            figures.largest_jump_m < 250.0 / 120.0,
            "it never jumps as far as it flies in a tick"
        );
    }
}

#[test]
fn four_aircraft_are_playable_at_9600_baud() {
    let serial = Route { baud: Some(9600), ..Route::default() };
    let figures = flown(4, vec![serial; 4], 4, 100.0);
    assert!(figures.relayed_bytes_per_s < 960.0 && figures.shown_fraction == 1.0);
    assert!(figures.error_99_m < 3.0);
}

#[test]
fn each_of_256_players_is_shown_the_rest_in_bounded_traffic() {
    let figures = flown(5, vec![lossy(); 256], 2, 2.0);
    assert!(figures.sent_bytes_per_s < 500.0 && figures.relayed_bytes_per_s < 13_200.0);
    assert!(figures.shown_fraction > 0.99);
}
