//! The course of a match: turns, the wait for things to settle, sudden death and the end.

use bevy::prelude::*;

use super::blast::Blast;
use super::{
    Arena, Barrel, Body, Controls, Cue, Grave, Hand, InMatch, Payload, Projectile, RATE, Step,
    TEAM_SIZE, Team, Weapon, Worm,
};

const TURN_STEPS: u32 = 45 * RATE;
const RETREAT_STEPS: u32 = 3 * RATE;
/// How long everything must have been still before play goes on.
const CALM_STEPS: u32 = RATE;
/// From this turn on, the water rises after every turn.
pub const SUDDEN_DEATH_TURN: u32 = 24;

const LAST_GASP: Payload = Payload { radius: 28.0, damage: 14.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    Computer(Difficulty),
    /// Someone at another machine.
    Remote,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The active worm may move and use a weapon.
    Acting,
    /// It may only move.
    Retreat,
    Settling,
    /// With no winner, it is a draw.
    Over {
        winner: Option<Team>,
    },
}

#[derive(Resource)]
pub struct Match {
    pub players: [Player; 2],
    pub phase: Phase,
    /// Steps left in this phase.
    pub clock: u32,
    /// Counted from 1.
    pub turn: u32,
    /// Whose turn it is, or was last.
    pub team: Team,
    pub active: Option<Entity>,
    /// From -1, leftwards, to 1.
    pub wind: f32,
    pub explosions: u32,
    pub random: fastrand::Rng,
    whims: fastrand::Rng,
    stock: [[Option<u32>; Weapon::ALL.len()]; 2],
    /// The number of each team's worm that is next in line.
    next: [usize; 2],
    /// Whether the water has risen since the last turn.
    flooded: bool,
}

impl Match {
    pub(super) fn new(players: [Player; 2], random: fastrand::Rng, arena: &Arena) -> Self {
        let mut stock = Weapon::ALL.map(Weapon::stock);
        if arena.roofed {
            stock[Weapon::AirStrike as usize] = Some(0);
        }
        Self {
            players,
            phase: Phase::Settling,
            clock: CALM_STEPS,
            turn: 0,
            team: Team::Blue,
            active: None,
            wind: 0.0,
            explosions: 0,
            whims: fastrand::Rng::with_seed(!random.get_seed()),
            random,
            stock: [stock; 2],
            next: [0; 2],
            flooded: false,
        }
    }

    /// The computer's random numbers. Online they are its own, as it thinks on one machine only.
    pub fn whims(&mut self) -> &mut fastrand::Rng {
        if self.players.contains(&Player::Remote) { &mut self.whims } else { &mut self.random }
    }

    pub fn player(&self) -> Player {
        self.players[self.team as usize]
    }

    /// The worm that obeys the [`Controls`] now.
    pub fn in_control(&self) -> Option<Entity> {
        self.active.filter(|_| matches!(self.phase, Phase::Acting | Phase::Retreat))
    }

    /// The worm that may use a weapon now.
    pub fn armed(&self) -> Option<Entity> {
        self.active.filter(|_| self.phase == Phase::Acting)
    }

    /// How many of `weapon` the playing team has left, or `None` for no limit.
    pub fn stock(&self, weapon: Weapon) -> Option<u32> {
        self.stock[self.team as usize][weapon as usize]
    }

    pub fn has(&self, weapon: Weapon) -> bool {
        self.stock(weapon) != Some(0)
    }

    pub fn spend(&mut self, weapon: Weapon) {
        let stock = &mut self.stock[self.team as usize][weapon as usize];
        *stock = stock.map(|left| left.saturating_sub(1));
    }

    pub(super) fn retreat(&mut self) {
        (self.phase, self.clock) = (Phase::Retreat, RETREAT_STEPS);
    }

    pub(super) fn end_turn(&mut self) {
        if self.in_control().is_some() {
            (self.phase, self.clock) = (Phase::Settling, CALM_STEPS);
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    let settled = |game: Res<Match>| game.phase == Phase::Settling && game.clock == 0;
    let systems = (run_clock, raise_water, move_on.run_if(settled));
    app.add_systems(FixedUpdate, systems.chain().in_set(Step::Turn));
}

fn run_clock(
    mut game: ResMut<Match>,
    mut hand: ResMut<Hand>,
    controls: Res<Controls>,
    arena: Res<Arena>,
    bodies: Query<(&Body, Option<&Barrel>)>,
    projectiles: Query<(), With<Projectile>>,
) {
    // A shot that is being charged, or a torch that burns, may finish.
    if hand.charge.is_none() && hand.torch.is_none() {
        game.clock = game.clock.saturating_sub(1);
    }
    let drowned = game.active.is_some_and(|worm| !bodies.contains(worm));
    if game.clock == 0 || drowned || controls.presses.skip {
        game.end_turn();
    }
    if game.phase == Phase::Settling {
        (hand.charge, hand.torch) = (None, None);
        let is_still = |(body, barrel): (&Body, Option<&Barrel>)| {
            body.is_resting() && barrel.is_none_or(|barrel| barrel.fuse.is_none())
        };
        if !(projectiles.is_empty() && arena.water >= arena.flood && bodies.iter().all(is_still)) {
            game.clock = CALM_STEPS;
        }
    }
}

/// How far the water rises a turn. It tops any level within 20 turns, so every match ends.
fn flood_height(arena: &Arena) -> f32 {
    (arena.bounds.height() / 20.0).max(30.0)
}

fn raise_water(mut arena: ResMut<Arena>) {
    arena.water = (arena.water + flood_height(&arena) / RATE as f32).min(arena.flood);
}

/// Once all is still, does the first that is due of: a death, the end, a flood, the next turn.
fn move_on(
    mut commands: Commands,
    mut game: ResMut<Match>,
    mut arena: ResMut<Arena>,
    worms: Query<(Entity, &Worm, &Body)>,
    mut blasts: MessageWriter<Blast>,
    mut cues: MessageWriter<Cue>,
) {
    game.clock = CALM_STEPS;
    if let Some((entity, worm, body)) = worms.iter().find(|(_, worm, _)| worm.health == 0) {
        commands.entity(entity).despawn();
        commands.spawn((InMatch, Grave, Body::new(body.position, 10.0)));
        blasts.write(Blast { at: body.position, payload: LAST_GASP });
        cues.write(Cue::Died { name: worm.name(), team: worm.team });
        return;
    }

    let members = |team| worms.iter().filter(move |(_, worm, _)| worm.team == team);
    let lives = |&team: &Team| members(team).next().is_some();
    if !Team::BOTH.iter().all(lives) {
        game.phase = Phase::Over { winner: Team::BOTH.into_iter().find(lives) };
        cues.write(Cue::MatchEnded);
        return;
    }

    if game.turn >= SUDDEN_DEATH_TURN && !game.flooded {
        game.flooded = true;
        arena.flood += flood_height(&arena);
        cues.write_batch((game.turn == SUDDEN_DEATH_TURN).then_some(Cue::SuddenDeath));
        return;
    }

    let team = game.team.other();
    let next = game.next[team as usize];
    let wait = |worm: &Worm| (worm.number + TEAM_SIZE - next) % TEAM_SIZE;
    if let Some((entity, worm, body)) = members(team).min_by_key(|(_, worm, _)| wait(worm)) {
        game.next[team as usize] = (worm.number + 1) % TEAM_SIZE;
        (game.team, game.active, game.flooded) = (team, Some(entity), false);
        (game.phase, game.clock) = (Phase::Acting, TURN_STEPS);
        game.turn += 1;
        game.wind = game.random.i32(-10..=10) as f32 / 10.0;
        commands.insert_resource(Hand::new(body.position + Vec2::new(worm.facing * 90.0, 50.0)));
        cues.write(Cue::TurnBegan);
    }
}
