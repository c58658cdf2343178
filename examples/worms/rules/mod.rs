//! The rules of a match. They run on a fixed step, draw nothing and read no device.
//!
//! [`Controls`] go in and [`Cue`]s come out. A seed and the controls decide everything else, so
//! the rules keep to their own random numbers and to `libm` for trigonometry.

mod arena;
mod barrel;
mod blast;
mod body;
mod controls;
mod cue;
mod firing;
mod girder;
mod projectile;
mod setup;
mod torch;
mod turn;
mod weapon;
mod worm;

pub use arena::{Arena, STEEL, Stage};
pub use barrel::Barrel;
pub use blast::Payload;
pub use body::{Body, Obstacle, Obstacles};
pub use controls::Controls;
pub use cue::Cue;
pub use firing::{Hand, MAX_FUSE, MAX_POWER, trace_pellet};
pub use girder::Girder;
pub use projectile::{Flight, Missile, Projectile, Surroundings};
pub use setup::{Ground, InMatch, begin};
pub use torch::Torch;
pub use turn::{Difficulty, Match, Phase, Player, SUDDEN_DEATH_TURN};
pub use weapon::Weapon;
pub use worm::{AIM_RATE, Grave, Jump, TEAM_SIZE, Team, WALK_SPEED, Worm, heading};

use bevy::prelude::*;
use bevy_destructible::prelude::*;

/// Steps in a second.
pub const RATE: u32 = 60;
/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / RATE as f32;
pub const GRAVITY: f32 = 600.0;

/// The parts of a step, in order. The terrain is edited between `Blast` and `Move`, so that no
/// step ends with a body in solid.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Think,
    Turn,
    Steer,
    Fire,
    Burn,
    Fly,
    Ignite,
    Blast,
    Move,
}

pub fn plugin(app: &mut App) {
    use Step::*;

    let order = (Think, Turn, Steer, Fire, Burn, Fly, Ignite, Blast, Move);
    app.add_plugins(DestructiblePlugin::new(FixedUpdate))
        .insert_resource(Time::<Fixed>::from_hz(RATE.into()))
        .add_message::<Cue>()
        .configure_sets(FixedUpdate, order.chain().run_if(resource_exists::<Match>))
        .configure_sets(
            FixedUpdate,
            (Blast.before(DestructibleSystems::Load), Move.after(DestructibleSystems::Edit)),
        )
        .add_plugins((
            barrel::plugin,
            blast::plugin,
            body::plugin,
            controls::plugin,
            firing::plugin,
            projectile::plugin,
            torch::plugin,
            turn::plugin,
            worm::plugin,
        ));
}

/// A random number from `-spread` to `spread`.
pub fn scatter(random: &mut fastrand::Rng, spread: f32) -> f32 {
    (random.f32() * 2.0 - 1.0) * spread
}
