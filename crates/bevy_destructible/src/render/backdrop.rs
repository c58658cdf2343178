//! The darker copy of a terrain that stays behind its craters.

use bevy::prelude::*;

use crate::terrain::{Loading, Terrain};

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
    pub(crate) shape: Option<Terrain>,
}

impl Backdrop {
    /// A backdrop with this [`tint`](Self::tint).
    pub fn new(tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), shape: None }
    }

    /// Shows `untouched` instead of a copy, for a terrain that has craters already, as one read from
    /// a snapshot may.
    #[must_use]
    pub fn with_shape(mut self, untouched: impl Into<Terrain>) -> Self {
        self.shape = Some(untouched.into());
        self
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

/// Marks a terrain that may have craters, and whose level will give the backdrop its shape.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct HeldBackdrop;

pub(super) fn take_backdrops(
    mut terrains: Query<(&Terrain, &mut Backdrop), (Without<Loading>, Without<HeldBackdrop>)>,
) {
    for (terrain, mut backdrop) in &mut terrains {
        if backdrop.shape.is_none() && !terrain.is_empty() {
            backdrop.shape = Some(terrain.clone());
        }
    }
}
