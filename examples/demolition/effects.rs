//! Flashes and dust.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::art::Art;

#[derive(Message, Clone, Copy)]
pub enum Flash {
    Fireball(Vec2),
    Knock(Vec2),
    Beam(Vec2, Vec2),
}

/// Moves, shrinks to nothing and is despawned.
#[derive(Component)]
struct Fading {
    velocity: Vec2,
    /// Along which of its own axes it shrinks.
    shrink: Vec2,
    life: Timer,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Flash>().add_systems(Update, (flash, raise_dust, fade));
}

fn fading(velocity: Vec2, shrink: Vec2, seconds: f32) -> Fading {
    Fading { velocity, shrink, life: Timer::from_seconds(seconds, TimerMode::Once) }
}

fn puff(
    art: &Art,
    color: Color,
    at: Vec3,
    size: f32,
    velocity: Vec2,
    seconds: f32,
) -> impl Bundle + use<> {
    let sprite = Sprite {
        color,
        custom_size: Some(Vec2::splat(size)),
        ..Sprite::from_image(art.disc.clone())
    };
    (sprite, Transform::from_translation(at), fading(velocity, Vec2::ONE, seconds))
}

fn flash(mut flashes: MessageReader<Flash>, art: Res<Art>, mut commands: Commands) {
    let ways = |count: u8| {
        (0..count).map(|i| Vec2::from_angle(2.4 * f32::from(i)) * (1.0 + f32::from(i % 3)))
    };
    for &flash in flashes.read() {
        match flash {
            Flash::Fireball(at) => {
                commands.spawn(puff(
                    &art,
                    Color::srgb(1.0, 0.95, 0.7),
                    at.extend(12.0),
                    2.2,
                    Vec2::ZERO,
                    0.22,
                ));
                commands.spawn(puff(
                    &art,
                    Color::srgb(1.0, 0.6, 0.15),
                    at.extend(11.0),
                    3.2,
                    Vec2::ZERO,
                    0.3,
                ));
                for way in ways(12) {
                    let (smoke, start) = (Color::srgba(0.3, 0.28, 0.28, 0.6), at + way * 0.3);
                    commands.spawn(puff(
                        &art,
                        smoke,
                        start.extend(10.0),
                        1.2,
                        way * 0.6 + Vec2::Y,
                        0.8,
                    ));
                }
            }
            Flash::Knock(at) => {
                for way in ways(10) {
                    commands.spawn(puff(&art, Color::WHITE, at.extend(10.0), 0.3, way * 2.0, 0.25));
                }
            }
            Flash::Beam(from, to) => {
                let turn = Quat::from_rotation_z((to - from).to_angle());
                for (color, width, z) in
                    [(Color::srgb(1.0, 0.15, 0.25), 0.22, 10.0), (Color::WHITE, 0.07, 11.0)]
                {
                    commands.spawn((
                        Sprite::from_color(color, Vec2::new(from.distance(to), width)),
                        Transform::from_translation(from.midpoint(to).extend(z))
                            .with_rotation(turn),
                        fading(Vec2::ZERO, Vec2::Y, 0.35),
                    ));
                }
            }
        }
    }
}

/// Hides the going of a piece that is too small, or that there is no room for.
fn raise_dust(mut removed: MessageReader<PieceRemoved>, art: Res<Art>, mut commands: Commands) {
    for PieceRemoved { bounds, area, .. } in removed.read() {
        let (dust, size) = (Color::srgba(0.8, 0.76, 0.7, 0.7), 0.1 + 1.5 * area.sqrt());
        commands.spawn(puff(&art, dust, bounds.center().extend(10.0), size, Vec2::Y * 0.5, 0.5));
    }
}

fn fade(
    mut all: Query<(Entity, &mut Fading, &mut Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut fading, mut transform) in &mut all {
        let gone = fading.life.tick(time.delta()).fraction();
        transform.translation += fading.velocity.extend(0.0) * time.delta_secs();
        transform.scale = (1.0 - fading.shrink * gone * gone).extend(1.0);
        if fading.life.is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
