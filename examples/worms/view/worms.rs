//! The worms' figures: a few sprites each, posed from the state of the rules.

use bevy::prelude::*;

use super::art::Art;
use super::style::team_color;
use super::{Frame, between_steps, depth, shown};
use crate::rules::{Body, Hand, MAX_POWER, Match, Phase, Projectile, Weapon, Worm};

#[derive(Component, Clone, Copy)]
enum Part {
    Body,
    Helmet,
    Eyes,
    Pupils,
    Mouth,
    Weapon,
    Hand,
}

/// The angle that the figure leans at, in radians.
#[derive(Component, Default)]
struct Lean(f32);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress).add_systems(Update, (place, pose).in_set(Frame::Draw));
}

fn dress(
    added: On<Add, Worm>,
    mut commands: Commands,
    worms: Query<&Worm>,
    art: Res<Art>,
) -> Result {
    let color = team_color(worms.get(added.entity)?.team);
    let parts = [
        (Part::Body, art.body[0].sprite(), vec2(0.0, 0.0)),
        (Part::Helmet, art.helmet.tinted(color), vec2(1.0, 14.0)),
        (Part::Eyes, art.eyes.sprite(), vec2(4.5, 8.5)),
        (Part::Pupils, art.pupils.sprite(), vec2(4.5, 8.5)),
        (Part::Mouth, art.smile.sprite(), vec2(4.5, 2.0)),
        (Part::Weapon, art.weapon(Weapon::Bazooka).sprite(), Vec2::ZERO),
        (Part::Hand, art.hand.sprite(), Vec2::ZERO),
    ];
    let mut worm = commands.entity(added.entity);
    worm.insert((Lean::default(), Transform::default(), Visibility::default()));
    for (order, (part, sprite, at)) in parts.into_iter().enumerate() {
        worm.with_child((
            part,
            sprite,
            Transform::from_translation(at.extend(order as f32 * 0.01)),
        ));
    }
    Ok(())
}

/// A number that keeps the worms out of step with each other.
fn offbeat(worm: &Worm) -> f32 {
    worm.number as f32 * 1.7 + worm.team as u8 as f32 * 0.9
}

fn place(
    mut worms: Query<(Entity, &Worm, &Body, &mut Lean, &mut Transform)>,
    (game, hand, time, steps): (Res<Match>, Res<Hand>, Res<Time>, Res<Time<Fixed>>),
) {
    for (entity, worm, body, mut lean, mut transform) in &mut worms {
        let clock = time.elapsed_secs() + offbeat(worm);
        let is_active = game.active == Some(entity);
        let mut position = between_steps(body.previous, body.position, &steps);
        if body.tumbling && body.ground.is_none() {
            lean.0 =
                Rot2::radians(lean.0 - body.velocity.x * 0.06 * time.delta_secs()).as_radians();
        } else {
            let slope = body.ground.map_or(0.0, |normal| Vec2::Y.angle_to(normal));
            lean.0.smooth_nudge(&(slope * 0.45), 12.0, time.delta_secs());
        }
        let stretch = if matches!(game.phase, Phase::Over { .. }) {
            position.y += 16.0 * (clock * 6.0).sin().abs();
            0.15 * (clock * 6.0).sin().abs()
        } else if body.ground.is_none() {
            (body.velocity.y.abs() / 1800.0).min(0.2)
        } else if body.walk != 0.0 {
            0.09 * (clock * 20.0).sin()
        } else if let Some(charge) = hand.charge.filter(|_| is_active) {
            -0.16 * charge as f32 / MAX_POWER as f32
        } else {
            0.035 * (clock * 3.0).sin()
        };
        // It stretches from its feet.
        position.y += stretch * body.radius;
        let z = depth::WORMS + if is_active { 1.5 } else { offbeat(worm) * 0.15 };
        *transform = Transform {
            translation: position.extend(z),
            rotation: Quat::from_rotation_z(lean.0),
            scale: vec3(worm.facing * (1.0 - stretch), 1.0 + stretch, 1.0),
        };
    }
}

fn pose(
    mut parts: Query<(&Part, &ChildOf, &mut Sprite, &mut Transform, &mut Visibility)>,
    worms: Query<(&Worm, &Body, &Lean)>,
    projectiles: Query<&Projectile>,
    (game, hand, art, time): (Res<Match>, Res<Hand>, Res<Art>, Res<Time>),
) {
    for (part, owner, mut sprite, mut transform, mut visibility) in &mut parts {
        let Ok((worm, body, lean)) = worms.get(owner.parent()) else { continue };
        let clock = time.elapsed_secs() + offbeat(worm);
        let is_armed = game.armed() == Some(owner.parent());
        let shot = projectiles.iter().next().map(|shot| shot.position - body.position);
        let is_scared = body.tumbling || shot.is_some_and(|offset| offset.length() < 130.0);
        let direction = hand.torch.as_ref().map_or(worm.aim(), |torch| torch.direction);
        // In the figure's own space, which is mirrored and leans.
        let aim = Vec2::from_angle(direction.y.atan2(direction.x.abs()) - lean.0 * worm.facing);
        let mut put = |at: Vec2| transform.translation = at.extend(transform.translation.z);
        let is_thrown = hand.weapon.is_thrown();
        let grip = vec2(1.0, -3.0) + aim * if is_thrown { 11.0 } else { 4.0 };

        match part {
            Part::Body => {
                let is_hunched = body.walk != 0.0 && (clock * 20.0).sin() > 0.0;
                sprite.image = art.body[usize::from(is_hunched)].image.clone();
            }
            Part::Helmet => put(vec2(1.0, if is_scared { 16.5 } else { 14.0 })),
            Part::Eyes | Part::Pupils => {
                if matches!(part, Part::Pupils) {
                    let idle = vec2((clock * 0.7).sin().signum() * 0.8, 0.0);
                    let watch =
                        shot.map(|offset| offset.normalize_or_zero() * vec2(worm.facing, 1.0));
                    put(vec2(4.5, 8.5) + 1.4 * if is_armed { aim } else { watch.unwrap_or(idle) });
                }
                let is_shut = clock % 3.7 < 0.12 || worm.health == 0;
                let size = if is_scared { 1.15 } else { 1.0 };
                transform.scale = vec3(size, if is_shut { 0.18 } else { size }, 1.0);
            }
            Part::Mouth => {
                let is_glum = worm.health < 35 && !matches!(game.phase, Phase::Over { .. });
                let calm = if is_glum { &art.frown } else { &art.smile };
                sprite.image = if is_scared { &art.gasp } else { calm }.image.clone();
            }
            Part::Weapon | Part::Hand => {
                *visibility = shown(is_armed && !hand.weapon.has_cursor() && body.ground.is_some());
                if matches!(part, Part::Hand) {
                    put(grip - aim.perp() * 4.0);
                } else {
                    put(grip);
                    transform.rotation = Quat::from_rotation_z(aim.to_angle());
                    *sprite = art.weapon(hand.weapon).sprite();
                }
            }
        }
    }
}
