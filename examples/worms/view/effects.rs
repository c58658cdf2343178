//! Fire, smoke, chips, spray, and what drifts on the wind.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::Frame;
use super::art::Art;
use super::camera::Rig;
use super::particles::Particle;
use super::scenery::Climate;
use super::style::{GOLD, hex, team_color};
use crate::rules::{Body, Cue, GRAVITY, Hand, Match, Missile, Phase, Projectile, Weapon};

#[derive(SystemParam)]
struct Emitter<'w, 's> {
    commands: Commands<'w, 's>,
    art: Res<'w, Art>,
    random: Local<'s, Dice>,
}

/// Chance for the eye alone: it must not draw on the rules' numbers.
struct Dice(fastrand::Rng);

impl Default for Dice {
    fn default() -> Self {
        Self(fastrand::Rng::with_seed(1))
    }
}

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.0.f32())
    }

    fn in_disc(&mut self, radius: f32) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU)) * radius * self.0.f32().sqrt()
    }

    /// How many of something that happens `rate` times a second happen in `seconds`.
    fn count(&mut self, rate: f32, seconds: f32) -> u32 {
        (rate * seconds + self.0.f32()) as u32
    }
}

impl Emitter<'_, '_> {
    fn blast(&mut self, at: Vec2, radius: f32) {
        self.commands
            .write_message(Stain::new(at, 1.9 * radius, hex(0x18100c).with_alpha(0.8)).soft());
        for _ in 0..3 + radius as u32 / 7 {
            let offset = self.random.in_disc(radius * 0.7);
            self.smoke(at + offset, offset * 1.5, radius * 0.75, hex(0x4a4448));
            let offset = self.random.in_disc(radius * 0.6);
            let fire = Particle {
                velocity: offset * 2.5,
                drag: 3.0,
                gravity: -120.0,
                angle: self.random.between(0.0, TAU),
                size: (radius * 1.15, radius * 0.5),
                color: (hex(0xffee88), hex(0xf0561e)),
                lift: self.random.between(0.5, 0.6),
                ..Particle::new(0.0, GOLD, self.random.between(0.3, 0.55))
            };
            self.commands.spawn(fire.at(at + offset, &self.art.puff));
            self.spark(at, radius * 9.0);
        }
        let flash = Particle {
            size: (radius * 2.4, radius * 4.5),
            lift: 0.8,
            ..Particle::new(0.0, hex(0xfffbe0), 0.13)
        };
        let wave =
            Particle { size: (radius, radius * 3.4), ..Particle::new(0.0, Color::WHITE, 0.28) };
        self.commands.spawn(flash.at(at, &self.art.glow));
        self.commands.spawn(wave.at(at, &self.art.ring));
    }

    fn smoke(&mut self, at: Vec2, velocity: Vec2, size: f32, color: Color) {
        let smoke = Particle {
            velocity,
            gravity: -45.0,
            drag: 0.5,
            spin: self.random.between(-1.0, 1.0),
            angle: self.random.between(0.0, TAU),
            size: (size * 0.5, size),
            color: (color.with_alpha(0.9), color.lighter(0.3).with_alpha(0.35)),
            ..Particle::new(0.0, color, self.random.between(0.7, 1.1) * (0.6 + size / 45.0))
        };
        self.commands.spawn(smoke.at(at, &self.art.puff));
    }

    fn spark(&mut self, at: Vec2, speed: f32) {
        let spark = Particle {
            velocity: self.random.in_disc(speed),
            gravity: GRAVITY * 0.6,
            size: (5.0, 2.0),
            color: (hex(0xfff6b0), hex(0xff9030)),
            lift: 0.7,
            ..Particle::new(0.0, GOLD, self.random.between(0.25, 0.6))
        };
        self.commands.spawn(spark.at(at, &self.art.dot));
    }

    fn chip(&mut self, at: Vec2, speed: f32, color: Color) {
        let chip = Particle {
            velocity: self.random.in_disc(speed) + Vec2::Y * speed * 0.8,
            gravity: GRAVITY,
            spin: self.random.between(-12.0, 12.0),
            lift: 0.65,
            ..Particle::new(
                self.random.between(6.0, 14.0),
                color,
                self.random.between(0.4, 0.9) + speed / 400.0,
            )
        };
        self.commands.spawn(chip.at(at, &self.art.chip));
    }

    fn splash(&mut self, at: Vec2, size: f32, water: Color) {
        for _ in 0..size as u32 * 3 {
            let color = water.mix(&Color::WHITE, self.random.between(0.5, 1.0));
            let drop = Particle {
                velocity: vec2(
                    self.random.between(-7.0, 7.0) * size,
                    self.random.between(90.0, 150.0 + 18.0 * size),
                ),
                gravity: GRAVITY,
                ..Particle::new(self.random.between(3.0, 8.0), color, 1.0)
            };
            self.commands.spawn(drop.at(at, &self.art.dot));
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (show_cues, scatter_chips, leave_trails, blow).in_set(Frame::Draw));
}

fn show_cues(mut cues: MessageReader<Cue>, mut emit: Emitter, climate: Res<Climate>) {
    for cue in cues.read() {
        match *cue {
            Cue::Blast { at, radius } => emit.blast(at, radius),
            Cue::Splash { at, size } => emit.splash(at, size, climate.water),
            Cue::Heaped { at, radius } => (0..16).for_each(|_| {
                let offset = emit.random.in_disc(radius);
                emit.smoke(at + offset, offset, 40.0, hex(0x9a7650));
            }),
            Cue::Thud { at } => [-35.0, 35.0].into_iter().for_each(|x| {
                emit.smoke(at, Vec2::X * x, 12.0, hex(0xd8c8a8));
            }),
            Cue::Pellet { from, to } => {
                for step in 3..(from.distance(to) / 6.0) as u32 {
                    let dot =
                        Particle { size: (5.0, 1.0), ..Particle::new(0.0, hex(0xfff6b0), 0.25) };
                    emit.commands
                        .spawn(dot.at(from.move_towards(to, step as f32 * 6.0), &emit.art.dot));
                }
            }
            Cue::Fired { weapon: Weapon::Bazooka | Weapon::Shotgun, at, direction } => (0..4)
                .for_each(|_| {
                    let velocity = direction * 60.0 + emit.random.in_disc(40.0);
                    emit.smoke(at + direction * 20.0, velocity, 16.0, Color::WHITE);
                    emit.spark(at + direction * 20.0, 130.0);
                }),
            Cue::Fired { weapon: Weapon::Girder, at, .. } => {
                (0..14).for_each(|_| emit.spark(at, 260.0))
            }
            Cue::Fired { weapon: Weapon::AirStrike, at, direction } => {
                let side = direction.x.signum();
                let plane = Particle {
                    velocity: Vec2::X * side * 380.0,
                    ..Particle::new(110.0, Color::WHITE, 3.0)
                };
                (emit.commands.spawn(plane.at(at + Vec2::Y * 45.0, &emit.art.plane)))
                    .entry::<Sprite>()
                    .and_modify(move |mut sprite| sprite.flip_x = side < 0.0);
            }
            Cue::Drowned { at, team, .. } => {
                let sink = Particle {
                    velocity: Vec2::NEG_Y * 30.0,
                    spin: 1.0,
                    ..Particle::new(40.0, Color::WHITE, 2.5)
                };
                let float = Particle {
                    gravity: -2.0,
                    spin: 0.2,
                    ..Particle::new(24.0, team_color(team), 3.0)
                };
                emit.commands.spawn(sink.at(at, &emit.art.body[1]));
                emit.commands.spawn(float.at(at + Vec2::Y * 8.0, &emit.art.helmet));
            }
            _ => {}
        }
    }
}

/// Chips in the colours of what an edit removed, as many of each material as there was of it.
fn scatter_chips(
    mut edits: MessageReader<TerrainEdited>,
    looks: Query<&TerrainLook>,
    images: Res<Assets<Image>>,
    mut emit: Emitter,
) {
    for edited in edits.read() {
        let Ok(look) = looks.get(edited.terrain) else { continue };
        let radius = edited.bounds.half_size().min_element();
        for (material, gain) in edited.change.areas().filter(|&(_, gain)| gain < 0.0) {
            for _ in 0..emit.random.count(-gain as f32 / 130.0, 1.0).min(36) {
                let at = edited.bounds.center() + emit.random.in_disc(radius * 0.8);
                let color = look.color_at(material, edited.to_local(at), &images);
                emit.chip(at, 60.0 + radius.min(50.0) * 5.0, color);
            }
        }
    }
}

fn leave_trails(
    projectiles: Query<&Projectile>,
    bodies: Query<&Body>,
    (game, hand, time): (Res<Match>, Res<Hand>, Res<Time>),
    mut emit: Emitter,
) {
    let delta = time.delta_secs();
    for shot in
        projectiles.iter().filter(|shot| matches!(shot.missile, Missile::Shell | Missile::Bomb))
    {
        for _ in 0..emit.random.count(shot.velocity.length() / 11.0, delta) {
            let at = shot.previous - shot.velocity * emit.random.between(0.0, delta);
            emit.smoke(at, Vec2::ZERO, 12.0, Color::WHITE);
        }
    }
    if let Some(torch) = &hand.torch
        && let Some(body) = game.active.and_then(|worm| bodies.get(worm).ok())
    {
        let tip = body.position + torch.direction * 22.0;
        for _ in 0..emit.random.count(50.0, delta) {
            emit.spark(tip, 190.0);
            let flame =
                Particle { color: (hex(0xbff0ff), GOLD), ..Particle::new(30.0, GOLD, 0.12) };
            let at = tip + emit.random.in_disc(5.0);
            emit.commands.spawn(flame.at(at, &emit.art.glow));
        }
    }
}

/// Leaves that show the wind, and confetti for the winners.
fn blow(
    (game, rig, climate, time): (Res<Match>, Res<Rig>, Res<Climate>, Res<Time>),
    mut emit: Emitter,
) {
    let has_winner = matches!(game.phase, Phase::Over { winner: Some(_) });
    for _ in 0..emit.random.count(if has_winner { 70.0 } else { 16.0 }, time.delta_secs()) {
        let at = rig.center
            + rig.size() * vec2(emit.random.between(-0.8, 0.8), emit.random.between(-0.5, 0.7));
        let color = if has_winner {
            Color::hsl(emit.random.between(0.0, 360.0), 0.9, 0.6)
        } else {
            climate.drift
        };
        let leaf = Particle {
            velocity: vec2(game.wind * 170.0, -20.0),
            gravity: emit.random.between(30.0, 90.0),
            drag: 1.5,
            spin: emit.random.between(-4.0, 4.0),
            size: (4.0, emit.random.between(8.0, 13.0)),
            color: (color.with_alpha(0.0), color),
            ..Particle::new(0.0, color, 4.0)
        };
        emit.commands.spawn(leaf.at(at, &emit.art.leaf));
    }
}
