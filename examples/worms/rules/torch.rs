//! The blowtorch, which cuts a straight tunnel one short capsule at a time.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::blast::Strike;
use super::{Body, Controls, Hand, Match, RATE, Step, Worm, heading};

const BORE: f32 = Worm::RADIUS + 4.0;
const SPEED: f32 = 50.0;
const STEPS: u32 = 4 * RATE;

#[derive(Clone, Debug)]
pub struct Torch {
    /// A point of the line that the worm is to follow. The tunnel is cut along that line, since
    /// cutting around the worm wherever it is would sink it.
    start: Vec2,
    pub direction: Vec2,
    age: u32,
    burnt: Vec<Entity>,
}

impl Torch {
    /// The steepest tunnel, in degrees.
    pub const STEEPEST: f32 = 40.0;
    /// About how long a tunnel gets.
    pub const LENGTH: f32 = SPEED * (STEPS / RATE) as f32;

    pub(super) fn new(worm: Vec2, facing: f32, elevation: f32) -> Self {
        let direction = heading(facing, elevation.clamp(-Self::STEEPEST, Self::STEEPEST));
        Self { start: worm, direction, age: 0, burnt: Vec::new() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, burn.in_set(Step::Burn));
}

fn burn(
    mut hand: ResMut<Hand>,
    mut game: ResMut<Match>,
    controls: Res<Controls>,
    mut bodies: Query<(Entity, &mut Body)>,
    mut explosions: MessageWriter<Explosion>,
    mut strikes: MessageWriter<Strike>,
) {
    let Some(torch) = &mut hand.torch else { return };
    let Some((worm, mut body)) = game.armed().and_then(|worm| bodies.get_mut(worm).ok()) else {
        return;
    };
    let up = torch.direction.perp() * torch.direction.x.signum();
    let height = (body.position - torch.start).dot(up);
    if height < -0.5 && body.ground.is_some() {
        // It has not reached the wall yet, and could not climb to a tunnel that began overhead.
        torch.start = body.position;
    }
    let along = (body.position - torch.start).dot(torch.direction);
    let center = torch.start + torch.direction * along + up * (BORE - Worm::RADIUS);
    let strayed = height.abs() > 2.0 * BORE;
    if torch.age >= STEPS || strayed || (controls.presses.fire && torch.age > 0) {
        hand.torch = None;
        game.retreat();
        return;
    }

    body.walk = SPEED * torch.direction.x.signum();
    let tip = center + torch.direction * 12.0;
    if torch.age.is_multiple_of(4) {
        let cut = Edit::carve(Brush::capsule(center, tip, BORE));
        explosions.write(cut.with_power(1.0).into());
    }
    torch.age += 1;

    for (target, body) in &bodies {
        let is_touched = body.position.distance(tip) < BORE + body.radius;
        if is_touched && target != worm && !torch.burnt.contains(&target) {
            torch.burnt.push(target);
            strikes.write(Strike { target, damage: 15, push: (torch.direction + Vec2::Y) * 170.0 });
        }
    }
}
