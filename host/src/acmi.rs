//! A recording as Tacview's ACMI 2.2 text.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use hardpoint_engine::recording::{Actor, Identity, Looks, Reader, Recording, Roster, kind};
use hardpoint_engine::{Event, TICK_S, TICKS_PER_S, ValueId};
use hardpoint_plugin_api::abi::object::{PLAYER, THING_DESTROYED};
use hardpoint_plugin_api::description::{Group, ObjectDescription, Physics};
use hardpoint_plugin_api::sdk::world::tag;

/// ACMI's properties, and the values that they come from.
const PROPERTIES: [(&str, &str); 10] = [
    (",AGL=", "position/height-m"),
    (",TAS=", "air/true-speed-mps"),
    (",CAS=", "air/calibrated-speed-mps"),
    (",Mach=", "air/mach"),
    (",AOA=", "air/alpha-deg"),
    (",AOS=", "air/beta-deg"),
    (",Throttle=", "controls/throttle"),
    (",LandingGear=", "gear/extension"),
    (",Flaps=", "flaps/extension"),
    (",AirBrakes=", "controls/speed-brake"),
];
/// Tacview joins places by straight lines, so a moving thing is placed at least this often.
const PLACING_TICKS: u64 = TICKS_PER_S / 2;

/// The format has no escape for a bar or a backslash, and not every reader takes an escaped line end.
fn text(text: &str) -> String {
    text.replace(['|', '\\'], "/").replace(char::is_control, " ").replace(',', "\\,")
}

/// A number to so many decimals. JSON's printer is several times quicker than `format!`.
fn put(out: &mut impl Write, before: &str, number: f64, decimals: i32) -> Result<()> {
    let scale = 10f64.powi(decimals);
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, &((number * scale).round() / scale + 0.0))?)
}

/// The tags that fit what a type says of itself. Smoke and marks on the ground have none.
fn tags(it: &ObjectDescription) -> Option<&'static str> {
    let (solid, glows) =
        (!it.shape.parts.is_empty(), it.haze.as_ref().is_some_and(|haze| haze.glows));
    Some(match (it.group, it.physics) {
        (Group::Weapons, _) if !solid => "Projectile+Bullet",
        (Group::Weapons, _) if !it.tracked => "Misc+Shrapnel",
        (Group::Weapons, _) if it.period_s.is_some() => "Weapon+Missile",
        (Group::Weapons, _) => "Weapon+Bomb",
        (Group::Effects, _) if glows && it.tracked => "Misc+Decoy+Flare",
        (Group::Effects, _) if glows && it.sound.is_some() => "Misc+Explosion",
        (Group::Effects, physics) if !solid || physics == Physics::Grounded => return None,
        (Group::Scenery, _) => "Ground+Static+Building",
        (_, Physics::Grounded) if it.period_s.is_some() => "Ground+Vehicle",
        (_, Physics::Grounded) => "Ground+Static",
        _ => "Air+Misc",
    })
}

/// What has been written of one thing.
struct Written {
    /// ACMI's own number for it.
    id: u64,
    identity: Identity,
    columns: [Option<usize>; PROPERTIES.len()],
    /// As last given; the health is last.
    properties: [f64; PROPERTIES.len() + 1],
    placed_tick: u64,
    destroyed: bool,
    /// As it was when last placed, if it was moving. That gives the place where it ends.
    last_seen: Option<Actor>,
}

#[derive(Default)]
struct Export {
    things: BTreeMap<u64, Written>,
    last_id: u64,
    /// It is of a server, which has no aircraft of its own.
    served: bool,
}

impl Export {
    fn frame(&mut self, roster: &Roster, out: &mut impl Write) -> Result<()> {
        let has_gone = |handle: &u64, written: &mut Written| {
            let born_tick = roster.actors.get(handle).map(|actor| actor.identity.born_tick);
            // After a rewind, another thing may have its handle.
            *handle != PLAYER && born_tick != Some(written.identity.born_tick)
        };
        for (_, gone) in self.things.extract_if(.., has_gone) {
            if let Some(actor) = gone.last_seen {
                place(out, gone.id, &actor, roster.tick)?;
                writeln!(out)?;
            }
            writeln!(out, "-{:x}", gone.id)?;
        }
        roster.actors.iter().try_for_each(|(&handle, actor)| self.thing(roster, handle, actor, out))
    }

    fn thing(
        &mut self,
        roster: &Roster,
        handle: u64,
        actor: &Actor,
        out: &mut impl Write,
    ) -> Result<()> {
        let tags = match &actor.role.looks {
            _ if self.served && handle == PLAYER => None,
            Looks::Aircraft(_) => Some("Air+FixedWing"),
            Looks::Object(description) => tags(description),
        };
        let Some(tags) = tags else { return Ok(()) };
        let known = self
            .things
            .get(&handle)
            .map(|written| (written.id, written.identity == actor.identity));
        let mut introduction = String::new();
        if known.is_none_or(|(_, same)| !same) {
            introduction = self.introduce(roster, handle, actor, tags);
            self.last_id += u64::from(known.is_none());
            let written = Written {
                id: known.map_or(self.last_id, |(id, _)| id),
                identity: actor.identity.clone(),
                columns: PROPERTIES.map(|(_, name)| actor.role.column(ValueId::named(name))),
                properties: [f64::NAN; _],
                placed_tick: roster.tick,
                destroyed: false,
                last_seen: None,
            };
            self.things.insert(handle, written);
        }
        let written = self.things.get_mut(&handle).expect("it was just introduced");
        let destroyed = actor.condition.flags & THING_DESTROYED != 0;
        let just_destroyed = destroyed & !std::mem::replace(&mut written.destroyed, destroyed);
        let is_due =
            roster.tick >= written.placed_tick + PLACING_TICKS && written.last_seen.is_some();
        let is_news = !introduction.is_empty() || actor.fixed_tick == roster.tick || just_destroyed;
        if !(is_news || is_due || matches!(actor.role.looks, Looks::Aircraft(_))) {
            return Ok(());
        }
        let moves = place(out, written.id, actor, roster.tick)?;
        let is_weapon =
            matches!(&actor.role.looks, Looks::Object(it) if it.group == Group::Weapons);
        (written.placed_tick, written.last_seen) = (roster.tick, moves.then(|| actor.clone()));
        out.write_all(introduction.as_bytes())?;
        let values = written.columns.map(|column| column.map_or(f64::NAN, |it| actor.values[it]));
        let health = (",Health=", if is_weapon { f64::NAN } else { actor.condition.health.into() });
        let properties = PROPERTIES.iter().map(|(label, _)| *label).zip(values).chain([health]);
        for ((label, value), last) in properties.zip(&mut written.properties) {
            let value = (value * 100.0).round() / 100.0;
            if value.is_finite() && std::mem::replace(last, value) != value {
                put(out, label, value, 2)?;
            }
        }
        writeln!(out)?;
        if just_destroyed {
            writeln!(out, "0,Event=Destroyed|{:x}|", written.id)?;
        }
        Ok(())
    }

    /// Its properties that do not change.
    fn introduce(&self, roster: &Roster, handle: u64, actor: &Actor, tags: &str) -> String {
        let Identity { owner, team, name, .. } = &actor.identity;
        let own_team = if self.served { tag("blue") } else { roster.actors[&PLAYER].identity.team };
        let colour = match *team {
            _ if [handle, *owner].contains(&PLAYER) => "Blue",
            0 => "Orange",
            team if team == own_team => "Blue",
            _ => "Red",
        };
        let mut line = format!(",Type={tags},Name={},Color={colour}", text(&actor.role.version.id));
        line.extend((!name.is_empty()).then(|| format!(",CallSign={}", text(name))));
        let parent = self.things.get(owner).filter(|_| *owner != handle);
        line.extend(parent.map(|parent| format!(",Parent={:x}", parent.id)));
        line
    }
}

/// Begins a thing's line, and says whether the thing moves.
fn place(out: &mut impl Write, id: u64, actor: &Actor, tick: u64) -> Result<bool> {
    let pose = actor.body(tick as f64).pose();
    write!(out, "{id:x}")?;
    put(out, ",T=", pose.place.longitude_rad.to_degrees(), 7)?;
    put(out, "|", pose.place.latitude_rad.to_degrees(), 7)?;
    let [roll, pitch, heading] = pose.euler_rad.to_array().map(f64::to_degrees);
    for number in [pose.place.altitude_m, roll, pitch, heading.rem_euclid(360.0)] {
        put(out, "|", number, 2)?;
    }
    Ok(pose.velocity_ned_mps.length() > 0.01)
}

pub fn export(recording: &Recording, out: &mut impl Write) -> Result<()> {
    // Past the year 9999 a time has no such form.
    let made =
        SystemTime::UNIX_EPOCH + Duration::from_secs(recording.heading.unix_s.min(250_000_000_000));
    writeln!(out, "FileType=text/acmi/tacview\nFileVersion=2.2")?;
    writeln!(
        out,
        "0,ReferenceTime={}\n0,DataSource=hardpoint",
        humantime::format_rfc3339_seconds(made)
    )?;
    let (reader, mut roster) = (Reader::new(recording)?, Roster::default());
    let served = recording.heading.start.served;
    let (mut export, mut time) = (Export { served, ..Export::default() }, None);
    let is_wanted = |kind| kind == kind::EVENT || kind::FRAMES.contains(&kind);
    for chunk in recording.chunks.iter().filter(|chunk| is_wanted(chunk.kind)) {
        if time.replace(chunk.tick) != Some(chunk.tick) {
            put(out, "#", chunk.tick as f64 * TICK_S, 4)?;
            writeln!(out)?;
        }
        if chunk.kind != kind::EVENT {
            reader.advance(&mut roster, recording, chunk)?;
            export.frame(&roster, out)?;
        } else if served || export.last_id > 0 {
            let Event { kind, detail, .. } = recording.read(chunk)?;
            let name = match &*kind {
                _ if served => "Message",
                "took-off" => "TakenOff|1",
                "landed" => "Landed|1",
                _ => "Message|1",
            };
            writeln!(out, "0,Event={name}|{}", text(&format!("{kind}: {detail}")))?;
        }
    }
    Ok(out.flush()?)
}
