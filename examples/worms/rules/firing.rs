//! Choosing, charging and using a weapon.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::blast::Blast;
use super::{
    Arena, Body, Controls, Cue, Girder, Match, Obstacle, Obstacles, Payload, Projectile, Step,
    Torch, Weapon, Worm,
};

/// A charge gains one each step, and fires by itself when it gets here.
pub const MAX_POWER: u32 = 100;
/// In seconds.
pub const MAX_FUSE: u32 = 5;
/// Of the shotgun.
const RANGE: f32 = 700.0;

/// The weapon that the active worm holds. Each turn has a new one.
#[derive(Resource, Debug)]
pub struct Hand {
    pub weapon: Weapon,
    pub charge: Option<u32>,
    /// In seconds.
    pub fuse: u32,
    pub cursor: Vec2,
    /// Of the girder, in degrees.
    pub tilt: f32,
    pub torch: Option<Torch>,
    /// Whether the shotgun has fired the first of its two shots.
    pub half_spent: bool,
}

impl Hand {
    pub const PELLET: Payload = Payload { radius: 17.0, damage: 22.0 };

    pub(super) fn new(cursor: Vec2) -> Self {
        let weapon = Weapon::default();
        Self { weapon, charge: None, fuse: 3, cursor, tilt: 0.0, torch: None, half_spent: false }
    }

    pub fn girder(&self) -> Girder {
        Girder { center: self.cursor, tilt: self.tilt }
    }
}

/// Where a shotgun's pellet hits ground or a body, if it does.
pub fn trace_pellet(
    terrain: &TerrainQuery,
    obstacles: &[Obstacle],
    origin: Vec2,
    direction: Vec2,
) -> Option<Vec2> {
    let ground = terrain.ray_cast(origin, direction, RANGE).map(|hit| hit.distance);
    let bodies = obstacles.iter().filter_map(|body| body.distance(origin, 1.0, direction));
    let distance = bodies.chain(ground).reduce(f32::min).filter(|&distance| distance <= RANGE)?;
    Some(origin + direction * distance)
}

/// The active worm uses the weapon in its [`Hand`].
#[derive(Event)]
struct Fire {
    worm: Entity,
    power: u32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (choose, pull_trigger).chain().in_set(Step::Fire))
        .add_observer(fire);
}

fn choose(
    controls: Res<Controls>,
    game: Res<Match>,
    arena: Res<Arena>,
    mut hand: ResMut<Hand>,
    mut cues: MessageWriter<Cue>,
) {
    if game.armed().is_none() || hand.charge.is_some() || hand.torch.is_some() || hand.half_spent {
        return;
    }
    match controls.presses.weapon {
        Some(weapon) if game.has(weapon) => hand.weapon = weapon,
        Some(_) => drop(cues.write(Cue::Refused)),
        None => {}
    }
    if let Some(cursor) = controls.presses.cursor {
        let reach = arena.bounds.inflate(300.0);
        hand.cursor = cursor.clamp(reach.min, reach.max);
    }
    if controls.presses.adjust && hand.weapon.has_fuse() {
        hand.fuse = hand.fuse % MAX_FUSE + 1;
    } else if controls.presses.adjust && hand.weapon == Weapon::Girder {
        hand.tilt = (hand.tilt + 30.0) % 180.0;
    }
}

fn pull_trigger(
    mut commands: Commands,
    controls: Res<Controls>,
    game: Res<Match>,
    mut hand: ResMut<Hand>,
) {
    let Some(worm) = game.armed().filter(|_| hand.torch.is_none()) else { return };
    match hand.charge {
        Some(power) if controls.hold && power < MAX_POWER => hand.charge = Some(power + 1),
        Some(power) => {
            hand.charge = None;
            commands.trigger(Fire { worm, power });
        }
        None if !controls.presses.fire => {}
        None if hand.weapon.missile().is_some() => hand.charge = Some(1),
        None => commands.trigger(Fire { worm, power: 0 }),
    }
}

fn fire(
    order: On<Fire>,
    mut commands: Commands,
    mut worms: Query<(&mut Worm, &Body)>,
    (mut game, mut hand, arena): (ResMut<Match>, ResMut<Hand>, Res<Arena>),
    terrain: TerrainQuery,
    obstacles: Obstacles,
    mut explosions: MessageWriter<Explosion>,
    mut blasts: MessageWriter<Blast>,
    mut cues: MessageWriter<Cue>,
) {
    let Ok((mut worm, body)) = worms.get_mut(order.worm) else { return };
    let (weapon, mut at, direction) = (hand.weapon, body.position, worm.aim());
    let is_paid_for = hand.half_spent;
    match weapon {
        Weapon::Shotgun => {
            let hit = trace_pellet(&terrain, &obstacles.list(), at, direction);
            blasts.write_batch(hit.map(|at| Blast { at, payload: Hand::PELLET }));
            cues.write(Cue::Pellet { from: at, to: hit.unwrap_or(at + direction * RANGE) });
            hand.half_spent = !hand.half_spent;
        }
        Weapon::Blowtorch => hand.torch = Some(Torch::new(at, worm.facing, worm.elevation)),
        Weapon::Girder => {
            if !hand.girder().fits(at, &terrain, &obstacles.list()) {
                cues.write(Cue::Refused);
                return;
            }
            explosions.write(hand.girder().edit().into());
            at = hand.cursor;
        }
        Weapon::AirStrike => {
            let bombs = Projectile::air_strike(hand.cursor, worm.facing, &arena);
            at = bombs[0].position;
            commands.spawn_batch(bombs);
        }
        Weapon::Bazooka | Weapon::Grenade | Weapon::Cluster | Weapon::DirtBall => {
            if let Some(missile) = weapon.missile() {
                let shot = Projectile::launch(missile, at, direction, order.power);
                commands.spawn(shot.by(order.worm).with_fuse(hand.fuse));
                worm.last_power = Some(order.power);
            }
        }
    }
    cues.write(Cue::Fired { weapon, at, direction });

    if !is_paid_for {
        game.spend(weapon);
    }
    if !hand.half_spent && hand.torch.is_none() {
        game.retreat();
    }
}
