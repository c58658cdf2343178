//! What the rules tell pictures and sounds.

use bevy::prelude::*;

use super::{Team, Weapon};

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    TurnBegan,
    SuddenDeath,
    MatchEnded,
    Jumped,
    /// The weapon has run out, or the girder does not fit.
    Refused,
    Fired {
        weapon: Weapon,
        at: Vec2,
        direction: Vec2,
    },
    Pellet {
        from: Vec2,
        to: Vec2,
    },
    Bounced,
    Blast {
        at: Vec2,
        radius: f32,
    },
    Heaped {
        at: Vec2,
        radius: f32,
    },
    Thud {
        at: Vec2,
    },
    Splash {
        at: Vec2,
        size: f32,
    },
    Hurt {
        worm: Entity,
        damage: u32,
    },
    Died {
        name: &'static str,
        team: Team,
    },
    Drowned {
        name: &'static str,
        team: Team,
        at: Vec2,
    },
}
