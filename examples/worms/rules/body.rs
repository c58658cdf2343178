//! Round things that walk, fall, tumble and sink: worms, barrels and graves.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::blast::Strike;
use super::{Arena, Cue, GRAVITY, Grave, STEP, Step, Worm};

const TOP_SPEED: f32 = 1100.0;
/// How fast the ground stops a skid, in units a second squared.
const FRICTION: f32 = 700.0;
/// The highest ledge that a walking body hops onto by itself.
const LEDGE: f32 = 32.0;
/// Tumbling bodies bounce if they land faster than this.
const BOUNCE_SPEED: f32 = 170.0;

#[derive(Component, Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    /// The position a step ago, for drawing between steps.
    pub previous: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// The normal of what it stands on.
    pub ground: Option<Vec2>,
    /// The speed at which it tries to walk in this step, rightwards.
    pub walk: f32,
    /// Whether it was thrown and has not yet come to rest.
    pub tumbling: bool,
}

impl Body {
    /// Landing faster than this hurts. It is a fall of about 200 units.
    pub const SAFE_LANDING: f32 = 490.0;
    pub const HARDEST_THROW: f32 = 620.0;

    pub fn new(position: Vec2, radius: f32) -> Self {
        let velocity = Vec2::ZERO;
        let previous = position;
        Self { position, previous, velocity, radius, ground: None, walk: 0.0, tumbling: false }
    }

    pub fn character(&self) -> Character {
        Character::new(self.radius.into()).with_max_slope(66_f64.to_radians())
    }

    pub fn is_resting(&self) -> bool {
        self.ground.is_some() && self.velocity == Vec2::ZERO
    }

    pub fn leap(&mut self, velocity: Vec2) {
        self.velocity = (self.velocity + velocity).clamp_length_max(TOP_SPEED);
        self.ground = None;
    }

    pub fn throw(&mut self, velocity: Vec2) {
        self.velocity = (self.velocity + velocity).clamp_length_max(Self::HARDEST_THROW);
        (self.ground, self.tumbling) = (None, true);
    }

    /// Moves for one step. If it lands, returns the speed at which it met the ground.
    pub fn advance(&mut self, terrain: &TerrainQuery) -> Option<f32> {
        let was_standing = self.ground.is_some();
        let walk = if was_standing { self.walk } else { 0.0 };
        let velocity = (self.velocity - Vec2::Y * GRAVITY * STEP).clamp_length_max(TOP_SPEED);
        let motion = (velocity + Vec2::X * walk) * STEP;
        let movement = terrain.move_and_slide(&self.character(), self.position, motion);
        self.position = movement.position;
        self.ground = movement.ground.map(|ground| ground.normal);
        self.velocity = movement.slide_velocity(velocity);

        let Some(normal) = self.ground else {
            if was_standing {
                // Carry on over the edge instead of clinging to it.
                self.velocity.x += walk * 0.5;
            } else if let Some(wall) = movement.obstacle.filter(|_| self.tumbling)
                && -velocity.dot(wall.normal) > BOUNCE_SPEED
            {
                self.velocity = velocity.reflect(wall.normal) * 0.45;
            }
            return None;
        };
        let impact = (!was_standing).then(|| -velocity.dot(normal));
        if self.tumbling && impact.is_some_and(|speed| speed > BOUNCE_SPEED) {
            (self.velocity, self.ground) = (velocity.reflect(normal) * 0.35, None);
        } else {
            let skid = if self.tumbling { self.velocity.x.clamp(-200.0, 200.0) } else { 0.0 };
            self.velocity = Vec2::new(skid, 0.0).move_towards(Vec2::ZERO, FRICTION * STEP);
            self.tumbling &= self.velocity != Vec2::ZERO;
        }
        if walk != 0.0 && movement.obstacle.is_some() {
            self.scramble(walk.signum(), terrain);
        }
        impact
    }

    /// Hops if the wall ahead is a low one, such as the lip of a crater.
    fn scramble(&mut self, side: f32, terrain: &TerrainQuery) {
        let is_clear =
            |from, way, length| terrain.circle_cast(from, self.radius, way, length).is_none();
        let top = self.position + Vec2::Y * LEDGE;
        if is_clear(self.position, Vec2::Y, LEDGE)
            && is_clear(top, Vec2::X * side, 1.5 * self.radius)
        {
            self.leap(Vec2::Y * (2.3 * GRAVITY * LEDGE).sqrt());
        }
    }
}

/// A body that shots can hit.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub entity: Entity,
    pub position: Vec2,
    pub radius: f32,
}

impl Obstacle {
    /// How far a circle of `radius` travels from `origin` along a unit direction before it hits.
    pub fn distance(&self, origin: Vec2, radius: f32, direction: Vec2) -> Option<f32> {
        let (offset, reach) = (self.position - origin, self.radius + radius);
        let (along, across) = (offset.dot(direction), offset.perp_dot(direction));
        (along > 0.0 && across.abs() < reach)
            .then(|| (along - (reach * reach - across * across).sqrt()).max(0.0))
    }
}

#[derive(SystemParam)]
pub struct Obstacles<'w, 's>(Query<'w, 's, (Entity, &'static Body), Without<Grave>>);

impl Obstacles<'_, '_> {
    pub fn list(&self) -> Vec<Obstacle> {
        let obstacle =
            |(entity, &Body { position, radius, .. })| Obstacle { entity, position, radius };
        self.0.iter().map(obstacle).collect()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (move_bodies, sink).chain().in_set(Step::Move));
}

fn move_bodies(
    mut bodies: Query<(Entity, &mut Body, Has<Worm>)>,
    terrain: TerrainQuery,
    mut edits: MessageReader<TerrainEdited>,
    mut strikes: MessageWriter<Strike>,
    mut cues: MessageWriter<Cue>,
) {
    let ground_changed = edits.read().count() > 0;
    for (target, mut body, is_worm) in &mut bodies {
        body.previous = body.position;
        if body.is_resting() && body.walk == 0.0 && !ground_changed {
            continue;
        }
        let Some(impact) = body.advance(&terrain) else { continue };
        if impact > 120.0 {
            cues.write(Cue::Thud { at: body.position - Vec2::Y * body.radius });
        }
        if is_worm && impact > Body::SAFE_LANDING {
            let damage = ((impact - Body::SAFE_LANDING) / 16.0).ceil() as u32;
            strikes.write(Strike { target, damage, push: Vec2::ZERO });
        }
    }
}

fn sink(
    mut commands: Commands,
    bodies: Query<(Entity, &Body, Option<&Worm>)>,
    arena: Res<Arena>,
    mut cues: MessageWriter<Cue>,
) {
    for (entity, body, worm) in bodies.iter().filter(|(_, body, _)| body.position.y < arena.water) {
        let at = body.position.with_y(arena.water);
        cues.write(Cue::Splash { at, size: body.radius });
        cues.write_batch(worm.map(|worm| Cue::Drowned { at, team: worm.team, name: worm.name() }));
        commands.entity(entity).despawn();
    }
}
