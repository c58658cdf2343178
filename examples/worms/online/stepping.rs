//! Plays each step when its controls are there, in place of Bevy's fixed loop.

use std::time::{Duration, Instant};

use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Failure, Online, Side};
use crate::maps::Error;
use crate::rules::{Controls, Cue, Ground, Match, Phase, Player, Step, Team};

/// With more steps than this waiting, they are played faster than the clock.
const SLACK: usize = 12;
/// With more than this, they are played as fast as they can be, with no effects.
const FAR_BEHIND: usize = 180;
/// How long one frame plays such steps for, or half of a slow frame.
const FRAME: Duration = Duration::from_millis(30);

impl Online {
    /// The team that this machine plays now. It has none while it waits, or replays what it has missed.
    fn seat(&self) -> Option<Team> {
        let seat = match &self.side {
            Side::Host(host) => host.seat(),
            Side::Guest(guest) => guest.seat(),
        };
        seat.filter(|_| self.script.step >= self.script.agreed.len())
    }

    /// Until the host's match has come, the one behind the menu goes on.
    fn is_in_match(&self) -> bool {
        match &self.side {
            Side::Host(_) => true,
            Side::Guest(guest) => guest.is_in_match,
        }
    }

    /// How many steps could be played at once. A guest cannot hurry the host's own turn.
    fn waiting(&self, world: &World) -> usize {
        match &self.side {
            Side::Host(_) if world.resource::<Match>().team == Team::Red => 0,
            Side::Host(host) => host.offered(),
            Side::Guest(_) => self.script.agreed.len().saturating_sub(self.script.step),
        }
    }

    fn players(&self) -> [Player; 2] {
        let seat = match &self.side {
            Side::Host(_) => Some(Team::Red),
            Side::Guest(_) => self.seat(),
        };
        Team::BOTH.map(|team| if Some(team) == seat { self.own } else { Player::Remote })
    }

    /// Plays one step, unless its controls have yet to come.
    fn step(&mut self, world: &mut World) -> Result<bool, Error> {
        let mut game = world.resource_mut::<Match>();
        if !self.is_in_match() || matches!(game.phase, Phase::Over { .. }) {
            world.run_schedule(FixedMain);
            return Ok(true);
        }
        game.players = self.players();
        let (team, turn) = (game.team, game.turn);
        let given = match &mut self.side {
            Side::Host(host) => host.take_offer(team, self.script.step),
            Side::Guest(_) => self.script.agreed.get(self.script.step).copied(),
        };
        match given {
            Some(controls) => world.insert_resource(controls),
            None if self.seat() == Some(team) => {}
            None => return Ok(false),
        }
        world.insert_resource(Played(Controls::default()));
        world.run_schedule(FixedMain);
        let played = world.remove_resource::<Played>().ok_or("a step has lost its controls")?.0;
        match &mut self.side {
            Side::Host(_) => self.script.agreed.push(played),
            Side::Guest(guest) if given.is_none() => guest.offer(self.script.step, played),
            Side::Guest(_) => {}
        }
        self.script.step += 1;
        // Keys that the other side held are not this side's.
        if given.is_some() {
            world.insert_resource(Controls::default());
        }
        if world.resource::<Match>().turn != turn {
            let mut ground = world.query_filtered::<&Terrain, With<Ground>>();
            self.script.own_checks.push((self.script.step, ground.single(world)?.checksum()));
        }
        Ok(true)
    }

    fn frame(&mut self, world: &mut World) -> Result<(), Error> {
        match &mut self.side {
            Side::Host(host) => host.listen(world, &mut self.script)?,
            Side::Guest(guest) => {
                guest.listen(&mut self.script)?;
                if guest.take_welcome(world)? {
                    (self.begin)(world).map_err(|error| error.to_string())?;
                }
            }
        }

        let (start, delta) = (Instant::now(), world.resource::<Time<Virtual>>().delta());
        let mut time = world.resource_mut::<Time<Fixed>>();
        time.accumulate_overstep(delta);
        let (length, mut due) = (time.timestep(), 0);
        while time.overstep() >= length {
            time.discard_overstep(length);
            due += 1;
        }
        let is_racing = self.is_eager || self.waiting(world) > FAR_BEHIND;
        due += usize::from(self.waiting(world) > SLACK) * due;
        let is_over = |world: &World| matches!(world.resource::<Match>().phase, Phase::Over { .. });
        for count in 0.. {
            let is_due = match is_racing {
                true => !is_over(world) && (self.is_eager || self.waiting(world) > SLACK),
                false => count < due,
            };
            if !is_due
                || (is_racing && start.elapsed() > FRAME.max(delta / 2))
                || !self.step(world)?
            {
                break;
            }
        }
        if is_racing {
            world.resource_mut::<Messages<Cue>>().clear();
            world.resource_mut::<Messages<TerrainEdited>>().clear();
        }
        if self.is_in_match() {
            world.resource_mut::<Match>().players = self.players();
        }
        match &mut self.side {
            Side::Host(host) => host.speak(&self.script),
            Side::Guest(guest) => guest.speak(),
        }
        self.script.compare()
    }
}

/// The controls of the step that is under way, once the computer has had its say.
#[derive(Resource)]
struct Played(Controls);

pub fn plugin(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};

    let note = |mut played: If<ResMut<Played>>, mut controls: ResMut<Controls>| {
        *controls = controls.sane();
        played.0.0 = *controls;
    };
    app.configure_sets(RunFixedMainLoop, FixedMainLoop.run_if(not(resource_exists::<Online>)))
        .add_systems(RunFixedMainLoop, drive.after(BeforeFixedMainLoop).before(AfterFixedMainLoop))
        .add_systems(FixedUpdate, note.after(Step::Think).before(Step::Turn));
}

fn drive(world: &mut World) {
    let Some(mut online) = world.remove_resource::<Online>() else { return };
    match online.frame(world) {
        Ok(()) => world.insert_resource(online),
        Err(error) => world.insert_resource(Failure(error.to_string())),
    }
}
