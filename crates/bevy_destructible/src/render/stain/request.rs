//! The message that stains terrain.

use bevy::prelude::*;
use terrain_core::Brush;

/// A request to colour the solid under a brush, in world space. No material changes.
///
/// It marks every terrain that it overlaps, after the same frame's explosions, and is laid over the
/// [`Stains`](crate::Stains) that are there. One that is not valid is skipped with a warning.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn mark(mut stains: MessageWriter<Stain>) {
///     stains.write(Stain::new(Vec2::ZERO, 60.0, Color::BLACK.with_alpha(0.7)).soft());
///     let stroke = Brush::capsule(Vec2::ZERO, Vec2::new(80.0, 20.0), 5.0);
///     stains.write(Stain::from_brush(stroke, Color::srgb(0.1, 0.4, 0.9)));
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stain {
    /// Where, in world space.
    pub brush: Brush,
    /// The colour. Its alpha is how much it hides.
    pub color: Color,
    /// The only terrain to stain, if one was chosen.
    pub target: Option<Entity>,
    /// Whether it fades from the middle of the brush's box to the sides.
    pub soft: bool,
}

impl Stain {
    /// A round spot.
    pub fn new(center: Vec2, radius: f32, color: impl Into<Color>) -> Self {
        Self::from_brush(Brush::circle(center, radius), color)
    }

    /// A stain of any shape.
    pub fn from_brush(brush: impl Into<Brush>, color: impl Into<Color>) -> Self {
        Self { brush: brush.into(), color: color.into(), target: None, soft: false }
    }

    /// Stains only this terrain.
    #[must_use]
    pub fn on(mut self, terrain: Entity) -> Self {
        self.target = Some(terrain);
        self
    }

    /// Fades it outwards, as for soot.
    #[must_use]
    pub fn soft(mut self) -> Self {
        self.soft = true;
        self
    }
}
