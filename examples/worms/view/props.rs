//! Projectiles, barrels and graves.

use bevy::prelude::*;

use super::art::Art;
use super::{Frame, between_steps, depth};
use crate::rules::{Barrel, Body, Grave, Missile, Projectile, Worm};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|added: On<Add, Barrel>, mut commands: Commands, art: Res<Art>| {
        commands.entity(added.entity).insert(art.barrel.sprite());
    })
    .add_observer(|added: On<Add, Grave>, mut commands: Commands, art: Res<Art>| {
        commands.entity(added.entity).insert(art.grave.sprite());
    })
    .add_observer(dress_projectile)
    .add_systems(Update, (place_bodies, place_projectiles).in_set(Frame::Draw));
}

fn dress_projectile(
    added: On<Add, Projectile>,
    mut commands: Commands,
    projectiles: Query<&Projectile>,
    art: Res<Art>,
) -> Result {
    let missile = projectiles.get(added.entity)?.missile;
    let scale = Vec3::splat(if missile == Missile::Bomblet { 0.65 } else { 1.0 });
    commands
        .entity(added.entity)
        .insert((art.missile(missile).sprite(), Transform::from_scale(scale)));
    Ok(())
}

fn place_bodies(
    mut bodies: Query<(&Body, Option<&Barrel>, &mut Transform), Without<Worm>>,
    (time, steps): (Res<Time>, Res<Time<Fixed>>),
) {
    for (body, barrel, mut transform) in &mut bodies {
        transform.translation =
            between_steps(body.previous, body.position, &steps).extend(depth::PROPS);
        match body.ground {
            Some(normal) => {
                transform.rotation = Quat::from_rotation_z(Vec2::Y.angle_to(normal) * 0.8)
            }
            None => transform.rotate_z(-body.velocity.x * 0.05 * time.delta_secs()),
        }
        let fuse = barrel.and_then(|barrel| barrel.fuse);
        transform.scale = Vec3::splat(fuse.map_or(1.0, |steps| 1.45 - steps as f32 * 0.03));
    }
}

fn place_projectiles(
    mut projectiles: Query<(&Projectile, &mut Transform)>,
    (time, steps): (Res<Time>, Res<Time<Fixed>>),
) {
    for (shot, mut transform) in &mut projectiles {
        transform.translation =
            between_steps(shot.previous, shot.position, &steps).extend(depth::PROPS + 0.5);
        if matches!(shot.missile, Missile::Shell | Missile::Bomb) {
            transform.rotation = Quat::from_rotation_z(shot.velocity.to_angle());
        } else {
            transform.rotate_z((-shot.velocity.x * 0.1).clamp(-14.0, 14.0) * time.delta_secs());
        }
    }
}
