//! The machine that keeps the script, and says who plays Blue.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use renet::{ClientId, ServerEvent};

use super::parcel::Parcel;
use super::script::Script;
use super::socket::{CHANNEL, Listener, MOST_BYTES};
use super::wire::{Runs, ToGuest, ToHost, VERSION, encode};
use crate::maps::Error;
use crate::rules::{Controls, Ground, Team};
use crate::setup::Setup;

/// A guest that is silent for this long has dropped.
const SILENCE: Duration = Duration::from_secs(6);

pub(super) struct Host {
    listener: Listener,
    /// Those of the right version.
    guests: BTreeMap<ClientId, Visitor>,
    /// Who plays Blue, and when that one was last heard.
    opponent: Option<(ClientId, Instant)>,
    /// When the last to play Blue was last heard. Onlookers from before then stay onlookers.
    vacated: Option<Instant>,
    /// What the opponent has played and this machine has not, each with its step.
    offers: VecDeque<(usize, Controls)>,
    /// The terrain of the match, and the message that begins that.
    welcome: Option<(Entity, Vec<u8>)>,
}

struct Visitor {
    arrival: Instant,
    told: Told,
}

/// What a guest has been sent of this round.
#[derive(Default)]
struct Told {
    is_welcomed: bool,
    steps: usize,
    checks: usize,
    is_seated: bool,
    has_opponent: Option<bool>,
}

impl Host {
    pub fn new(address: SocketAddr) -> Result<Self, Error> {
        let (guests, opponent, vacated, offers, welcome) = default();
        Ok(Self { listener: Listener::new(address)?, guests, opponent, vacated, offers, welcome })
    }

    pub fn notice(&self) -> Option<String> {
        let address = self.listener.address;
        self.opponent.is_none().then(|| match self.vacated {
            None => format!("Waiting for an opponent on {address}"),
            Some(_) => format!("Blue has left. Waiting for them to come back to {address}"),
        })
    }

    pub fn is_alone(&self) -> bool {
        self.guests.is_empty()
    }

    /// Nothing is played without an opponent.
    pub fn seat(&self) -> Option<Team> {
        self.opponent.map(|_| Team::Red)
    }

    pub fn offered(&self) -> usize {
        self.offers.len()
    }

    /// The opponent's controls for this step, which count only if the turn is Blue's.
    pub fn take_offer(&mut self, team: Team, step: usize) -> Option<Controls> {
        let first = if team == Team::Blue { step } else { step + 1 };
        while self.offers.pop_front_if(|offer| offer.0 < first).is_some() {}
        self.offers.pop_front_if(|offer| offer.0 == step).map(|offer| offer.1)
    }

    pub fn listen(&mut self, world: &mut World, script: &mut Script) -> Result<(), Error> {
        let ground = world.query_filtered::<Entity, With<Ground>>().single(world)?;
        if self.welcome.as_ref().is_none_or(|(known, _)| *known != ground) {
            *script = Script { round: script.round + 1, ..default() };
            let parcel = Parcel::of(world, ground, MOST_BYTES / 2)?;
            let welcome =
                ToGuest::Welcome(script.round, world.resource::<Setup>().seed, parcel.into());
            self.welcome = Some((ground, encode(&welcome)));
            self.offers.clear();
            self.guests.values_mut().for_each(|guest| guest.told = default());
        }

        self.listener.update()?;
        for id in self.listener.server.clients_id() {
            while let Some(bytes) = self.listener.server.receive_message(id, CHANNEL) {
                self.hear(id, postcard::from_bytes(&bytes).ok(), script);
            }
            let silence = self.listener.transport.time_since_last_received_packet(id);
            let silence = silence.unwrap_or_default();
            if let Some((_, heard)) = self.opponent.as_mut().filter(|it| it.0 == id) {
                *heard = Instant::now().checked_sub(silence).unwrap_or(*heard);
            }
            if silence > SILENCE {
                self.listener.server.disconnect(id);
            }
        }
        while let Some(event) = self.listener.server.get_event() {
            if let ServerEvent::ClientDisconnected { client_id, .. } = event {
                self.guests.remove(&client_id);
            }
        }
        if let Some((_, heard)) = self.opponent.take_if(|it| !self.guests.contains_key(&it.0)) {
            self.vacated = Some(heard);
            self.offers.clear();
        } else if self.opponent.is_none() {
            let late = self.guests.iter().filter(|(_, guest)| Some(guest.arrival) > self.vacated);
            self.opponent = late.min_by_key(|it| it.1.arrival).map(|(&id, _)| (id, Instant::now()));
        }
        Ok(())
    }

    fn hear(&mut self, id: ClientId, message: Option<ToHost>, script: &Script) {
        match message {
            Some(ToHost::Hello(version)) if version == VERSION => {
                self.guests
                    .entry(id)
                    .or_insert(Visitor { arrival: Instant::now(), told: default() });
            }
            Some(ToHost::Hello(_)) => {
                self.listener.server.send_message(
                    id,
                    CHANNEL,
                    encode(&ToGuest::Refused(VERSION.into())),
                );
            }
            Some(ToHost::Steps(round, first, runs)) => {
                if round == script.round && self.opponent.is_some_and(|it| it.0 == id) {
                    let room = Runs::MOST.saturating_sub(self.offers.len());
                    self.offers.extend((first..Runs::MOST).zip(runs.steps()).take(room));
                }
            }
            None => self.listener.server.disconnect(id),
        }
    }

    pub fn speak(&mut self, script: &Script) {
        let Listener { server, transport, .. } = &mut self.listener;
        for (&id, Visitor { told, .. }) in &mut self.guests {
            let mut send = |bytes| server.send_message(id, CHANNEL, bytes);
            if !std::mem::replace(&mut told.is_welcomed, true) {
                self.welcome.iter().for_each(|(_, welcome)| send(welcome.clone()));
            }
            let (steps, checks) = (&script.agreed[told.steps..], &script.own_checks[told.checks..]);
            if !steps.is_empty() {
                send(encode(&ToGuest::Steps(Runs::of(steps), checks.to_vec())));
                (told.steps, told.checks) = (script.agreed.len(), script.own_checks.len());
            }
            if self.opponent.is_some_and(|it| it.0 == id)
                && !std::mem::replace(&mut told.is_seated, true)
            {
                send(encode(&ToGuest::Seated));
            }
            let has_opponent = self.opponent.is_some();
            if told.has_opponent.replace(has_opponent) != Some(has_opponent) {
                send(encode(&ToGuest::Opponent(has_opponent)));
            }
        }
        transport.send_packets(server);
    }
}
