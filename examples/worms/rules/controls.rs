//! What the player whose turn it is asks for. People and the computer use the same controls.

use bevy::prelude::*;

use super::{Jump, Step, Weapon};

#[derive(Resource, Clone, Copy, Debug, Default)]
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
#[derive(Clone, Copy, Debug, Default)]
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

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>().add_systems(FixedUpdate, forget_presses.in_set(Step::Move));
}

fn forget_presses(mut controls: ResMut<Controls>) {
    controls.presses = Presses::default();
}
