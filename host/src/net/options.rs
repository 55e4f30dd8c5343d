//! What a player asks for when hosting or joining, on the command line or in the menu.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use hardpoint_files::Text;
use hardpoint_multiplayer::{Invite, MOST_PLAYERS};

/// Where a host listens unless told otherwise.
pub const USUAL_PORT: &str = "udp:*:4620";
pub(super) const USUAL_PLAYERS: u16 = 256;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Multiplayer")]
pub struct NetOptions {
    /// Joins a game by its invite, or by its code and --port; @FILE reads it from a file, and - from standard input
    #[arg(long, value_name = "INVITE|CODE")]
    pub join: Option<String>,
    /// Hosts a game and prints its invite; --port without --join does so too
    #[arg(long, conflicts_with = "join")]
    pub host: bool,
    /// udp:ADDRESS:PORT, serial:DEVICE:BAUD or a third party's (repeatable) [default for a host: udp:*:4620]
    #[arg(long = "port", value_name = "SPEC")]
    pub ports: Vec<String>,
    /// Your call sign [default: pilot]
    #[arg(long, value_name = "CALLSIGN")]
    pub name: Option<String>,
    /// Players of one team cannot harm each other [default: none]
    #[arg(long, value_name = "NAME")]
    pub team: Option<String>,
    /// The most players that a host lets in [default: 256]
    #[arg(long, value_name = "N", conflicts_with = "join", value_parser = clap::value_parser!(u16).range(1..=MOST_PLAYERS as i64))]
    pub max_players: Option<u16>,
    /// The host name or address to put in the invite [default: this computer's]
    #[arg(long, value_name = "HOST", conflicts_with = "join")]
    pub address: Option<String>,
    /// Writes the invite there in place of printing it, and keeps the code that the file has
    #[arg(long, value_name = "FILE", conflicts_with = "join")]
    pub invite_file: Option<PathBuf>,
    /// Asks your router to forward the host's UDP port
    #[arg(long, conflicts_with = "join")]
    pub map_port: bool,
    /// Lets every player slew, create things and set any value
    #[arg(long, conflicts_with = "join")]
    pub allow_cheats: bool,
    /// The host has no aircraft of its own.
    #[arg(skip)]
    pub dedicated: bool,
}

impl std::fmt::Debug for NetOptions {
    /// Without the code.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("NetOptions").field("ports", &self.ports).finish_non_exhaustive()
    }
}

impl NetOptions {
    /// Without this no port is opened.
    pub fn is_asked_for(&self) -> bool {
        self.join.is_some() || self.host || self.dedicated || !self.ports.is_empty()
    }

    /// What `--join` gives.
    pub(super) fn invite(&self) -> Result<Option<Invite>> {
        let Some(given) = self.join.as_deref() else { return Ok(None) };
        let invite = if given == "-" {
            let mut line = Vec::new();
            std::io::stdin().lock().take(4096).read_until(b'\n', &mut line)?;
            read(&Text::new("standard input", &line)?)?
        } else if let Some(path) = given.strip_prefix('@') {
            read(&Text::read(path)?)?
        } else {
            given.parse().map_err(anyhow::Error::msg)?
        };
        ensure!(
            invite.address.is_some() || !self.ports.is_empty(),
            "that is a code with no address: give the whole invite, or name the server with --port udp:HOST:PORT"
        );
        Ok(Some(invite))
    }

    /// The one that `--invite-file` holds from an earlier game.
    pub(super) fn kept_invite(&self) -> Result<Option<Invite>> {
        let path =
            self.invite_file.iter().find(|path| path.metadata().is_ok_and(|it| it.len() > 0));
        let kept = path.map(|path| read(&Text::read(path)?)).transpose();
        kept.context("--invite-file holds something else, so it is not written over")
    }
}

fn read(text: &Text) -> Result<Invite> {
    Ok(text.as_str().parse().map_err(|why: String| text.error(why))?)
}
