//! A machine that plays Blue at a host, or watches.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::parcel::Parcel;
use super::script::Script;
use super::socket::{CHANNEL, Caller};
use super::wire::{Runs, ToGuest, ToHost, VERSION, encode};
use crate::maps::{Atlas, Error};
use crate::rules::{Controls, Team};
use crate::setup::Setup;

/// How long a host has to answer.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Guest {
    caller: Caller,
    address: SocketAddr,
    started: Instant,
    round: u32,
    /// The seed and level of a match that has yet to be begun here.
    welcome: Option<(u64, Box<Parcel>)>,
    pub is_in_match: bool,
    is_seated: bool,
    has_opponent: bool,
    /// What has been played here and not sent, and the step of the first.
    played: (usize, Vec<Controls>),
    /// All that the host sent before it went has been read.
    is_cut_off: bool,
}

impl Guest {
    pub fn new(address: SocketAddr) -> Result<Self, Error> {
        let mut caller = Caller::new(address)?;
        caller.client.send_message(CHANNEL, encode(&ToHost::Hello(VERSION.into())));
        Ok(Self {
            caller,
            address,
            started: Instant::now(),
            round: 0,
            welcome: None,
            is_in_match: false,
            is_seated: false,
            has_opponent: true,
            played: default(),
            is_cut_off: false,
        })
    }

    pub fn notice(&self) -> Option<String> {
        match self {
            Self { is_in_match: false, address, .. } => Some(format!("Calling {address}")),
            Self { has_opponent: false, .. } => Some("Blue has left. Waiting for them".into()),
            Self { is_seated: false, .. } => Some("You are watching".into()),
            _ => None,
        }
    }

    pub fn seat(&self) -> Option<Team> {
        self.is_seated.then_some(Team::Blue)
    }

    /// Returns whether the host has sent a match.
    pub fn listen(&mut self, script: &mut Script) -> Result<bool, Error> {
        let address = self.address;
        self.is_cut_off |= !self.caller.update();
        while let Some(bytes) = self.caller.client.receive_message(CHANNEL) {
            match postcard::from_bytes(&bytes).map_err(|_| format!("{address} sends nonsense"))? {
                ToGuest::Refused(version) => {
                    let theirs: String = version.escape_debug().take(40).collect();
                    return Err(
                        format!("{address} runs version {theirs}, and this is {VERSION}").into()
                    );
                }
                ToGuest::Welcome(round, seed, parcel) => {
                    *script = Script::default();
                    (self.round, self.welcome) = (round, Some((seed, parcel)));
                    (self.is_seated, self.played) = default();
                }
                ToGuest::Steps(runs, checks) => {
                    let room = Runs::MOST.saturating_sub(script.agreed.len());
                    script.agreed.extend(runs.steps().take(room));
                    script.hosts_checks.extend(checks);
                }
                ToGuest::Seated => self.is_seated = true,
                ToGuest::Opponent(is_there) => self.has_opponent = is_there,
            }
        }
        let is_unanswered = self.caller.client.is_connecting() && self.started.elapsed() > PATIENCE;
        if self.round == 0 && (self.is_cut_off || is_unanswered) {
            return Err(format!("no host answers at {address}").into());
        }
        if self.is_cut_off && script.step >= script.agreed.len() {
            return Err(format!("the host at {address} has gone").into());
        }
        Ok(self.round > 0)
    }

    /// Readies the match that the host has sent, if there is a new one.
    pub fn take_welcome(&mut self, world: &mut World) -> Result<bool, Error> {
        let Some((seed, parcel)) = self.welcome.take() else { return Ok(false) };
        let map = parcel.unpack(&mut world.resource_mut::<Atlas>())?;
        let mut setup = world.resource_mut::<Setup>();
        (setup.map, setup.seed, self.is_in_match) = (map, seed, true);
        Ok(true)
    }

    pub fn offer(&mut self, step: usize, controls: Controls) {
        if self.played.0 + self.played.1.len() != step {
            self.send_played();
            self.played.0 = step;
        }
        self.played.1.push(controls);
    }

    fn send_played(&mut self) {
        let (first, steps) = &mut self.played;
        if !steps.is_empty() {
            let message = ToHost::Steps(self.round, *first, Runs::of(steps));
            self.caller.client.send_message(CHANNEL, encode(&message));
            *first += std::mem::take(steps).len();
        }
    }

    pub fn speak(&mut self) {
        self.send_played();
        self.caller.flush();
    }
}
