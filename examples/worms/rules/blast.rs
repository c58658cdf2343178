//! Blasts: the crater, the damage and the knock-back.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Barrel, Body, Cue, Match, STEEL, Step, Worm};

/// The size of a blast.
#[derive(Clone, Copy, Debug)]
pub struct Payload {
    /// Of the crater.
    pub radius: f32,
    /// For a direct hit.
    pub damage: f32,
}

impl Payload {
    /// The damage to a body of `radius` at `offset` from the blast, and the velocity that it gains.
    pub fn effect(self, offset: Vec2, radius: f32) -> Option<(u32, Vec2)> {
        let gap = (offset.length() - radius - 5.0).max(0.0);
        let damage = (self.damage * (1.0 - gap / (self.radius * 1.5))).round();
        let direction = (offset.normalize_or_zero() + Vec2::Y * 0.8).normalize_or(Vec2::Y);
        (damage >= 1.0).then_some((damage as u32, direction * (50.0 + damage * 7.5)))
    }
}

#[derive(Message, Clone, Copy)]
pub struct Blast {
    pub at: Vec2,
    pub payload: Payload,
}

/// Harm to one body, from a blast, a flame or a fall.
#[derive(Message, Clone, Copy)]
pub struct Strike {
    pub target: Entity,
    pub damage: u32,
    pub push: Vec2,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Blast>()
        .add_message::<Strike>()
        .add_systems(FixedUpdate, (detonate, strike).chain().in_set(Step::Blast));
}

fn detonate(
    mut blasts: MessageReader<Blast>,
    bodies: Query<(Entity, &Body)>,
    mut game: ResMut<Match>,
    mut explosions: MessageWriter<Explosion>,
    mut strikes: MessageWriter<Strike>,
    mut cues: MessageWriter<Cue>,
) {
    for &Blast { at, payload } in blasts.read() {
        game.explosions += 1;
        cues.write(Cue::Blast { at, radius: payload.radius });
        // Only the heart of a blast cuts steel, and nothing cuts bedrock.
        explosions.write(Explosion::new(at, payload.radius).with_power(1.0));
        explosions.write(Explosion::new(at, payload.radius * 0.4).only([STEEL]));
        for (target, body) in &bodies {
            if let Some((damage, push)) = payload.effect(body.position - at, body.radius) {
                strikes.write(Strike { target, damage, push });
            }
        }
    }
}

fn strike(
    mut strikes: MessageReader<Strike>,
    mut bodies: Query<(&mut Body, Option<&mut Worm>, Option<&mut Barrel>)>,
    mut game: ResMut<Match>,
    mut cues: MessageWriter<Cue>,
) {
    for &Strike { target, damage, push } in strikes.read() {
        let Ok((mut body, worm, barrel)) = bodies.get_mut(target) else { continue };
        if push != Vec2::ZERO {
            body.throw(push);
        }
        if let Some(mut barrel) = barrel.filter(|_| damage >= Barrel::SPARK) {
            barrel.light();
        }
        if let Some(mut worm) = worm {
            let damage = damage.min(worm.health);
            worm.health -= damage;
            if damage > 0 {
                cues.write(Cue::Hurt { worm: target, damage });
            }
            if game.active == Some(target) {
                game.end_turn();
            }
        }
    }
}
