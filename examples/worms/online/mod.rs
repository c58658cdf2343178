//! A match between two machines, with onlookers.
//!
//! The rules give the same bits everywhere, so only the [`Controls`](crate::rules::Controls) are sent. Whoever's turn it is, or
//! was last, plays each step at once and sends what the controls were; the others follow. The [`host`]
//! keeps the one true script of them, and a [`guest`] who comes late or comes back replays it.

mod guest;
mod host;
mod parcel;
mod script;
mod socket;
mod stepping;
#[cfg(test)]
mod tests;
mod wire;

use std::net::SocketAddr;
use std::time::Duration;

use bevy::prelude::*;

use crate::maps::Error;
use crate::rules::Player;
use guest::Guest;
use host::Host;
use script::Script;
pub use stepping::plugin;

/// While it exists, it decides when the rules take a step.
#[derive(Resource)]
pub struct Online {
    side: Side,
    script: Script,
    /// Who plays this machine's team.
    own: Player,
    /// Begins a match as the [`Setup`](crate::setup::Setup) says.
    begin: fn(&mut World) -> Result,
    /// Whether steps ignore the clock.
    pub is_eager: bool,
}

enum Side {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

/// Why the last match online has ended, if it went wrong.
#[derive(Resource)]
pub struct Failure(pub String);

impl Online {
    /// Listens at `address` alone, and plays Red in each match that is begun.
    pub fn host(address: SocketAddr, own: Player) -> Result<Self, Error> {
        Ok(Self::new(Side::Host(Host::new(address)?.into()), own, |_| Ok(())))
    }

    /// Plays Blue at the host, or watches if that is taken. `begin` is called for each of its matches.
    pub fn join(
        address: SocketAddr,
        own: Player,
        begin: fn(&mut World) -> Result,
    ) -> Result<Self, Error> {
        Ok(Self::new(Side::Guest(Guest::new(address)?.into()), own, begin))
    }

    fn new(side: Side, own: Player, begin: fn(&mut World) -> Result) -> Self {
        Self { side, script: Script::default(), own, begin, is_eager: false }
    }

    /// Waits until the host has answered, so that a failure needs no window.
    pub fn await_host(&mut self) -> Result<(), Error> {
        while let Side::Guest(guest) = &mut self.side
            && !guest.listen(&mut self.script)?
        {
            guest.speak();
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }

    /// How many steps have been played.
    pub fn steps(&self) -> usize {
        self.script.step
    }

    pub fn is_host(&self) -> bool {
        matches!(self.side, Side::Host(_))
    }

    /// What the person at this machine should know.
    pub fn notice(&self) -> Option<String> {
        match &self.side {
            Side::Host(host) => host.notice(),
            Side::Guest(guest) => guest.notice(),
        }
    }

    /// Once the match is over, whether the others have all of it.
    pub fn is_delivered(&self) -> bool {
        match &self.side {
            Side::Host(host) => host.is_alone(),
            Side::Guest(_) => self.script.agreed.len() >= self.script.step,
        }
    }
}
