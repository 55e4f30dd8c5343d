//! The players of a multiplayer game, the best first.

use egui::{Align2, Grid, RichText, Ui};
use hardpoint_multiplayer::Player;

use super::Desk;
use super::theme::{self, ACCENT, COOL, DIM, TEXT};
use crate::net::Net;

/// Over the flight; the menu has the rest.
const MOST_SHOWN: usize = 5;
/// A server is heard several times a second.
const SILENCE_S: f64 = 2.0;

pub fn show(ui: &Ui, desk: &Desk) {
    let Some(net) = desk.game.session.net().filter(|net| net.is_playing()) else { return };
    theme::card(ui, "scores", Align2::LEFT_TOP, 0.7, |ui| {
        table(ui, net, MOST_SHOWN, false);
        let silent_s = net.client().silent_s();
        if silent_s > SILENCE_S {
            ui.label(
                RichText::new(format!("No word from the host for {silent_s:.0} s"))
                    .color(theme::BAD),
            );
        }
    });
}

/// The first `most` and the player, who is amber, as their team is blue. Gives whom the host kicks.
pub fn table(ui: &mut Ui, net: &Net, most: usize, may_kick: bool) -> Option<String> {
    let (me, ranking) = (net.client().me()?, net.ranking());
    let mut kicked = None;
    Grid::new("players").spacing([12.0, 2.0]).min_col_width(12.0).show(ui, |ui| {
        let headings = [&*format!("{} flying", ranking.len()), "", "kills", "deaths", "hits"];
        headings.into_iter().for_each(|heading| _ = theme::note(ui, heading));
        ui.end_row();
        let is_shown = |(place, player): &(usize, &Player)| *place < most || player.id == me.id;
        for (_, player) in ranking.into_iter().enumerate().filter(is_shown) {
            let colour = match player.team_number() {
                _ if player.id == me.id => ACCENT,
                team if team != 0 && team == me.team_number() => COOL,
                _ => TEXT,
            };
            ui.label(RichText::new(&player.name).color(colour));
            ui.label(RichText::new(&player.team).small().color(DIM));
            for count in [player.score.kills, player.score.deaths, player.score.hits] {
                ui.monospace(format!("{count:4}"));
            }
            if may_kick && player.id != me.id && ui.small_button("Kick").clicked() {
                kicked = Some(player.name.clone());
            }
            ui.end_row();
        }
    });
    kicked
}
