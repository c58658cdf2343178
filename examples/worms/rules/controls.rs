//! What the player whose turn it is asks for. People and the computer use the same controls.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Jump, Step, Weapon};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From -1, leftwards, to 1.
    pub walk: f32,
    /// From -1, downwards, to 1.
    pub aim: f32,
    /// Whether the fire button is down.
    pub hold: bool,
    pub presses: Presses,
}

/// Requests that wait for the next step and count once, however many steps a frame has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presses {
    pub fire: bool,
    pub jump: Option<Jump>,
    pub weapon: Option<Weapon>,
    /// Lengthens the fuse, or turns the girder.
    pub adjust: bool,
    /// Moves the cursor of a weapon that has one.
    pub cursor: Option<Vec2>,
    pub skip: bool,
}

#[cfg(not(target_family = "wasm"))]
impl Controls {
    /// Within what keys can give, whoever sent them.
    pub fn sane(mut self) -> Self {
        // Adding zero turns -0.0, which compares as equal, into 0.0.
        let axis = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) + 0.0 };
        (self.walk, self.aim) = (axis(self.walk), axis(self.aim));
        self.presses.cursor = self.presses.cursor.filter(|it| it.is_finite()).map(|it| it + 0.0);
        self
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>().add_systems(FixedUpdate, forget_presses.in_set(Step::Move));
}

fn forget_presses(mut controls: ResMut<Controls>) {
    controls.presses = Presses::default();
}
