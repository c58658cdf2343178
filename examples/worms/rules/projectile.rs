//! Things that fly. The computer tries its shots with the same [`Projectile::advance`].

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::blast::Blast;
use super::{
    Arena, Cue, GRAVITY, InMatch, MAX_POWER, Match, Obstacle, Obstacles, Payload, RATE, STEP, Step,
    heading, scatter,
};

/// The acceleration of the strongest wind.
const GALE: f32 = 150.0;
const BOMBLETS: u32 = 7;
const HEAP_RADIUS: f32 = 58.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missile {
    Shell,
    Grenade,
    Cluster,
    Bomblet,
    Dirt,
    Bomb,
}

impl Missile {
    pub fn payload(self) -> Payload {
        let (radius, damage) = match self {
            Self::Shell => (54.0, 48.0),
            Self::Grenade => (56.0, 50.0),
            Self::Cluster => (26.0, 15.0),
            Self::Bomblet => (28.0, 16.0),
            Self::Dirt => (HEAP_RADIUS, 0.0),
            Self::Bomb => (34.0, 24.0),
        };
        Payload { radius, damage }
    }

    pub fn acceleration(self, wind: f32) -> Vec2 {
        Vec2::new(if self == Self::Shell { wind * GALE } else { 0.0 }, -GRAVITY)
    }

    /// Those that bounce go off by their fuse, and the others on impact.
    pub fn bounces(self) -> bool {
        matches!(self, Self::Grenade | Self::Cluster | Self::Bomblet)
    }
}

#[derive(Component, Clone, Copy, Debug)]
#[require(InMatch)]
pub struct Projectile {
    pub missile: Missile,
    pub position: Vec2,
    /// The position a step ago, for drawing between steps.
    pub previous: Vec2,
    pub velocity: Vec2,
    /// Steps until it goes off, if it bounces.
    pub fuse: u32,
    /// It cannot hit the worm that fired it until it has once been clear of it.
    shooter: Option<Entity>,
}

/// What a projectile flies through.
pub struct Surroundings<'a, 'w, 's> {
    pub terrain: &'a TerrainQuery<'w, 's>,
    pub obstacles: &'a [Obstacle],
    pub water: f32,
    pub wind: f32,
}

/// What one step did to a projectile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flight {
    Flying,
    Bounced,
    Burst,
    Sunk,
}

impl Projectile {
    /// The speed at full power.
    pub const TOP_SPEED: f32 = 1050.0;
    const RADIUS: f32 = 4.0;

    fn new(missile: Missile, position: Vec2, velocity: Vec2) -> Self {
        Self { missile, position, previous: position, velocity, fuse: 0, shooter: None }
    }

    pub fn launch(missile: Missile, from: Vec2, direction: Vec2, power: u32) -> Self {
        Self::new(missile, from, direction * (Self::TOP_SPEED * power as f32 / MAX_POWER as f32))
    }

    pub fn by(self, shooter: Entity) -> Self {
        Self { shooter: Some(shooter), ..self }
    }

    pub fn with_fuse(self, seconds: u32) -> Self {
        Self { fuse: seconds * RATE, ..self }
    }

    /// A row of bombs above the level, the middle one of which would fall through `target`.
    pub fn air_strike(target: Vec2, facing: f32, arena: &Arena) -> [Self; 5] {
        let velocity = Vec2::new(facing * 130.0, 0.0);
        let drop = (arena.bounds.max.y + 120.0 - target.y).max(300.0);
        let start = target + Vec2::Y * drop - velocity * (2.0 * drop / GRAVITY).sqrt();
        [-2.0, -1.0, 0.0, 1.0, 2.0].map(|place| {
            let offset = Vec2::new(facing * 32.0, 14.0) * place;
            Self::new(Missile::Bomb, start + offset, velocity)
        })
    }

    /// Flies for one step.
    pub fn advance(&mut self, world: &Surroundings) -> Flight {
        self.previous = self.position;
        self.velocity += self.missile.acceleration(world.wind) * STEP;
        let flight = if self.missile.bounces() { self.roll(world) } else { self.dart(world) };
        if self.position.y < world.water { Flight::Sunk } else { flight }
    }

    fn dart(&mut self, world: &Surroundings) -> Flight {
        let (direction, speed) = self.velocity.normalize_and_length();
        let (from, reach) = (self.position, speed * STEP);
        let is_inside = |body: &Obstacle| body.position.distance(from) < body.radius + Self::RADIUS;
        self.shooter = self.shooter.filter(|&shooter| {
            world.obstacles.iter().any(|body| body.entity == shooter && is_inside(body))
        });
        let ground = world.terrain.circle_cast(from, Self::RADIUS, direction, reach);
        let hit = (world.obstacles.iter())
            .filter(|body| Some(body.entity) != self.shooter)
            .filter_map(|body| body.distance(from, Self::RADIUS, direction))
            .filter(|&distance| distance <= reach)
            .chain(ground.map(|hit| hit.distance))
            .reduce(f32::min);
        self.position += direction * hit.unwrap_or(reach);
        if hit.is_some() { Flight::Burst } else { Flight::Flying }
    }

    fn roll(&mut self, world: &Surroundings) -> Flight {
        let (mut flight, mut time) = (Flight::Flying, STEP);
        for _ in 0..3 {
            let (direction, speed) = self.velocity.normalize_and_length();
            let cast =
                world.terrain.circle_cast(self.position, Self::RADIUS, direction, speed * time);
            let Some(hit) = cast.filter(|_| speed > 0.0) else {
                self.position += self.velocity * time;
                break;
            };
            self.position += direction * hit.distance;
            time -= hit.distance / speed;
            let impact = -self.velocity.dot(hit.normal);
            let along = self.velocity + hit.normal * impact;
            // Friction grows with the impact, so it slows a roll as well as a bounce.
            let along = along.move_towards(Vec2::ZERO, 0.6 * impact.abs().min(along.length()));
            self.velocity = along + hit.normal * (0.42 * impact.abs());
            if impact > 60.0 {
                flight = Flight::Bounced;
            }
        }
        self.fuse = self.fuse.saturating_sub(1);
        if self.fuse == 0 { Flight::Burst } else { flight }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, fly.in_set(Step::Fly));
}

fn fly(
    mut commands: Commands,
    mut projectiles: Query<(Entity, &mut Projectile)>,
    terrain: TerrainQuery,
    obstacles: Obstacles,
    arena: Res<Arena>,
    mut game: ResMut<Match>,
    mut explosions: MessageWriter<Explosion>,
    mut blasts: MessageWriter<Blast>,
    mut cues: MessageWriter<Cue>,
) {
    if projectiles.is_empty() {
        return;
    }
    let obstacles = &obstacles.list();
    let world = Surroundings { terrain: &terrain, obstacles, water: arena.water, wind: game.wind };
    for (entity, mut projectile) in &mut projectiles {
        let flight = projectile.advance(&world);
        let (at, missile) = (projectile.position, projectile.missile);
        match flight {
            Flight::Flying => continue,
            Flight::Bounced => {
                cues.write(Cue::Bounced);
                continue;
            }
            Flight::Sunk => {
                cues.write(Cue::Splash { at: at.with_y(arena.water), size: 6.0 });
            }
            Flight::Burst if missile == Missile::Dirt => {
                explosions.write_batch(heap(at, obstacles).map(Explosion::from));
                cues.write(Cue::Heaped { at, radius: HEAP_RADIUS });
            }
            Flight::Burst => {
                blasts.write(Blast { at, payload: missile.payload() });
                if missile == Missile::Cluster {
                    commands.spawn_batch(bomblets(at, &mut game.random));
                }
            }
        }
        commands.entity(entity).despawn();
    }
}

/// A ball of soil, with a pocket of air around each body that it buries.
fn heap(at: Vec2, obstacles: &[Obstacle]) -> impl Iterator<Item = Edit> {
    let soil = Edit::add(Brush::circle(at, HEAP_RADIUS), MaterialId::GROUND);
    let buried = move |body: &&Obstacle| body.position.distance(at) < HEAP_RADIUS + body.radius;
    let pockets = obstacles.iter().filter(buried).map(|body| {
        let pocket = Brush::circle(body.position + Vec2::Y * 6.0, body.radius + 7.0);
        Edit::carve(pocket).only([MaterialId::GROUND]).with_surface(Surface::Added)
    });
    std::iter::once(soil).chain(pockets)
}

/// They share one fuse, so all go off in the same step.
fn bomblets(at: Vec2, random: &mut fastrand::Rng) -> Vec<Projectile> {
    let bomblet = |index| {
        let fan = 60.0 + 60.0 * index as f32 / (BOMBLETS - 1) as f32;
        let velocity = heading(1.0, fan + scatter(random, 4.0)) * (240.0 + scatter(random, 35.0));
        Projectile::new(Missile::Bomblet, at, velocity).with_fuse(1)
    };
    (0..BOMBLETS).map(bomblet).collect()
}
