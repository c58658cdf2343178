//! The darker copy of a terrain that stays behind its craters.

use bevy::prelude::*;

use crate::terrain::{AwaitingLevel, Terrain, TerrainReplaced};

/// Draws a darker copy of the untouched [`Terrain`] behind it, so that craters show a back wall,
/// as in Worms. It is only a picture: nothing collides with it, and pieces do not inherit it.
///
/// The copy is taken before explosions are applied, as soon as the terrain holds any solid, and
/// again when a level is loaded into it. After replacing the terrain yourself, call
/// [`retake`](Self::retake).
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::render::backdrop"]
pub struct Backdrop {
    /// Multiplies the terrain's colours.
    pub tint: Color,
    pub(super) shape: Option<Terrain>,
}

impl Backdrop {
    /// A backdrop with this [`tint`](Self::tint).
    pub fn new(tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), shape: None }
    }

    /// Forgets the copy, so that a new one is taken of the terrain as it then is.
    pub fn retake(&mut self) {
        self.shape = None;
    }
}

impl Default for Backdrop {
    fn default() -> Self {
        Self::new(Color::srgb(0.53, 0.52, 0.56))
    }
}

pub(super) fn retake_for_new_levels(
    mut levels: MessageReader<TerrainReplaced>,
    mut backdrops: Query<&mut Backdrop>,
) {
    for replaced in levels.read() {
        if let Ok(mut backdrop) = backdrops.get_mut(replaced.0) {
            backdrop.retake();
        }
    }
}

pub(super) fn take_backdrops(
    mut terrains: Query<(&Terrain, &mut Backdrop), Without<AwaitingLevel>>,
) {
    for (terrain, mut backdrop) in &mut terrains {
        if backdrop.shape.is_none() && !terrain.is_empty() {
            backdrop.shape = Some(terrain.clone());
        }
    }
}
