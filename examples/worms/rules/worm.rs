//! Worms, and how the active one walks, jumps and aims.

use bevy::prelude::*;

use super::{Body, Controls, Cue, Hand, Match, Step};

pub const TEAM_SIZE: usize = 4;
pub const WALK_SPEED: f32 = 75.0;
/// Degrees a step.
pub const AIM_RATE: f32 = 1.4;

const NAMES: [[&str; TEAM_SIZE]; 2] =
    [["Chili", "Radish", "Beet", "Rhubarb"], ["Puddle", "Drizzle", "Ripple", "Sleet"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Red, Self::Blue];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Red", "Blue"][self as usize]
    }
}

#[derive(Component, Clone, Debug)]
pub struct Worm {
    pub team: Team,
    /// Its place in its team's order of play.
    pub number: usize,
    /// At 0 it dies once everything has settled.
    pub health: u32,
    /// -1 or 1.
    pub facing: f32,
    /// Degrees above the horizontal.
    pub elevation: f32,
    pub last_power: Option<u32>,
}

impl Worm {
    pub const RADIUS: f32 = 12.0;
    pub const HEALTH: u32 = 100;

    pub fn new(team: Team, number: usize, facing: f32) -> Self {
        Self { team, number, health: Self::HEALTH, facing, elevation: 30.0, last_power: None }
    }

    pub fn name(&self) -> &'static str {
        NAMES[self.team as usize][self.number]
    }

    pub fn aim(&self) -> Vec2 {
        heading(self.facing, self.elevation)
    }
}

/// The unit vector `elevation` degrees above the horizontal, on the side of `facing`.
pub fn heading(facing: f32, elevation: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(elevation.to_radians());
    Vec2::new(facing * cos, sin)
}

/// What a worm leaves behind.
#[derive(Component)]
pub struct Grave;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Jump {
    Long,
    High,
}

impl Jump {
    pub fn velocity(self, facing: f32) -> Vec2 {
        match self {
            Self::Long => Vec2::new(facing * 150.0, 235.0),
            Self::High => Vec2::new(facing * 50.0, 370.0),
        }
    }
}

impl Body {
    /// A worm that jumps along a wall keeps leaning forwards, so that it gets over the top.
    pub fn lean(&mut self, facing: f32) {
        if self.ground.is_none() && !self.tumbling && self.velocity.y > 0.0 {
            self.velocity.x = facing * (self.velocity.x * facing).max(50.0);
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, steer.in_set(Step::Steer));
}

fn steer(
    mut worms: Query<(Entity, &mut Worm, &mut Body)>,
    controls: Res<Controls>,
    game: Res<Match>,
    hand: Res<Hand>,
    mut cues: MessageWriter<Cue>,
) {
    for (entity, mut worm, mut body) in &mut worms {
        body.walk = 0.0;
        if game.in_control() != Some(entity) || hand.torch.is_some() {
            continue;
        }
        worm.elevation = (worm.elevation + controls.aim * AIM_RATE).clamp(-90.0, 90.0);
        body.lean(worm.facing);
        if body.ground.is_none() || hand.charge.is_some() {
            continue;
        }
        if controls.walk * worm.facing < 0.0 {
            worm.facing = -worm.facing;
        } else if let Some(jump) = controls.presses.jump {
            body.leap(jump.velocity(worm.facing));
            cues.write(Cue::Jumped);
        } else {
            body.walk = controls.walk * WALK_SPEED;
        }
    }
}
