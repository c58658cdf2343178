//! Sprites that fly, grow and fade by themselves.

use bevy::prelude::*;

use super::sketch::Drawing;
use super::{Frame, depth};
use crate::rules::{InMatch, Match};

#[derive(Component, Clone, Copy)]
#[require(InMatch)]
pub struct Particle {
    pub velocity: Vec2,
    /// Negative for what rises.
    pub gravity: f32,
    /// How quickly it takes on the speed of the air.
    pub drag: f32,
    pub spin: f32,
    pub angle: f32,
    /// Its width at birth and at death.
    pub size: (f32, f32),
    pub color: (Color, Color),
    /// In seconds.
    pub life: f32,
    pub age: f32,
    /// Added to the depth of all particles.
    pub lift: f32,
}

impl Particle {
    /// One that keeps still, and keeps its size and colour until it fades.
    pub fn new(size: f32, color: Color, life: f32) -> Self {
        Self {
            velocity: Vec2::ZERO,
            gravity: 0.0,
            drag: 0.0,
            spin: 0.0,
            angle: 0.0,
            size: (size, size),
            color: (color, color),
            life,
            age: 0.0,
            lift: 0.0,
        }
    }

    pub fn at(self, position: Vec2, drawing: &Drawing) -> impl Bundle + use<> {
        let sprite =
            Sprite { custom_size: Some(drawing.size / drawing.size.x), ..drawing.sprite() };
        (self, sprite, Transform::from_translation(position.extend(depth::PARTICLES + self.lift)))
    }
}

pub(super) fn plugin(app: &mut App) {
    // After everything that spawns them, so that none is drawn before it has a size.
    app.add_systems(Update, animate.after(Frame::Draw));
}

fn animate(
    mut commands: Commands,
    mut particles: Query<(Entity, &mut Particle, &mut Sprite, &mut Transform)>,
    (game, time): (Res<Match>, Res<Time>),
) {
    let (delta, air) = (time.delta_secs(), Vec2::X * game.wind * 170.0);
    for (entity, mut particle, mut sprite, mut transform) in &mut particles {
        let Particle { gravity, drag, spin, size, color, life, age, .. } = *particle;
        if age >= life {
            commands.entity(entity).despawn();
            continue;
        }
        let progress = age / life;
        let eased = 1.0 - (1.0 - progress).powi(3);
        let tint = color.0.mix(&color.1, eased);
        sprite.color = tint.with_alpha(tint.alpha() * (1.0 - progress.powi(3)));
        transform.scale = Vec2::splat(size.0.lerp(size.1, eased)).extend(1.0);
        transform.rotation = Quat::from_rotation_z(particle.angle + spin * age);

        particle.velocity.y -= gravity * delta;
        particle.velocity.smooth_nudge(&air, drag, delta);
        particle.age += delta;
        transform.translation += particle.velocity.extend(0.0) * delta;
    }
}
