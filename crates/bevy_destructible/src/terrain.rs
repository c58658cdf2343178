//! The terrain component.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use terrain_core::{Brush, Error};

/// Destructible ground, in the coordinates of its entity.
///
/// It dereferences to [`terrain_core::Terrain`], whose methods work in the terrain's own space.
/// Edit it, roll it back or replace it directly, or write an [`Explosion`](crate::Explosion) to
/// edit it in world space: what is drawn follows either way. Only explosions spawn pieces and
/// write [`TerrainEdited`](crate::TerrainEdited).
///
/// A [`Generator`](terrain_core::Generator) and the pieces of a [`Change`](terrain_core::Change)
/// give the inner type, which is not a component. Spawn it as `Terrain(inner)`.
///
/// The entity may be moved, rotated, scaled, mirrored, parented and cloned. With the `serde`
/// feature it survives Bevy's world serialization.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility, crate::render::TerrainLook))]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent),
    reflect(Serialize, Deserialize)
)]
#[type_path = "bevy_destructible::terrain"]
pub struct Terrain(pub terrain_core::Terrain);

impl Terrain {
    /// An empty terrain with a grid step of 1/256, which suits a game in pixels.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty terrain with another [grid step](terrain_core::Terrain::with_step).
    ///
    /// # Errors
    /// If the step is not between 1e-9 and 1e9.
    pub fn with_step(step: f64) -> Result<Self, Error> {
        terrain_core::Terrain::with_step(step).map(Self)
    }

    /// An empty terrain for a game in which a pixel is `scale` units wide: `1.0 / 32.0` for one in
    /// metres at 32 pixels a metre. The grid step, the default rims and the patterns follow it.
    ///
    /// # Errors
    /// As for [`Self::with_step`], which is given 1/256 of the scale.
    pub fn with_scale(scale: f64) -> Result<Self, Error> {
        terrain_core::Terrain::with_scale(scale).map(Self)
    }

    /// A terrain of [`MaterialId::GROUND`](terrain_core::MaterialId::GROUND) in the shape of `brush`.
    ///
    /// # Errors
    /// If the brush is not valid or is out of range.
    pub fn from_brush(brush: impl Into<Brush>) -> Result<Self, Error> {
        terrain_core::Terrain::from_brush(brush).map(Self)
    }

    /// As [`Self::from_brush`], for a game of another [scale](Self::with_scale). The brush keeps its size.
    ///
    /// # Errors
    /// As for [`Self::with_scale`] and [`Self::from_brush`].
    pub fn from_brush_with_scale(brush: impl Into<Brush>, scale: f64) -> Result<Self, Error> {
        terrain_core::Terrain::from_brush_with_scale(brush, scale).map(Self)
    }

    /// The terrain that [`to_bytes`](terrain_core::Terrain::to_bytes) saved.
    ///
    /// # Errors
    /// If the snapshot is truncated, corrupt or of a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        terrain_core::Terrain::from_bytes(bytes).map(Self)
    }
}

impl From<terrain_core::Terrain> for Terrain {
    fn from(terrain: terrain_core::Terrain) -> Self {
        Self(terrain)
    }
}

impl From<&Terrain> for Brush {
    fn from(terrain: &Terrain) -> Self {
        Self::from(&terrain.0)
    }
}

/// Marks a terrain whose level or sprite has not arrived. Explosions wait for it, and are applied in order
/// once the mark is removed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Loading;

/// Marks a terrain that a physics engine moves. New solid joins it only if it touches it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Mobile;

/// Marks a client's copy of a server's terrain, which nothing here may edit, drop or despawn.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Replica;

pub(crate) struct TerrainPlugin;

impl Plugin for TerrainPlugin {
    fn build(&self, app: &mut App) {
        // Without Bevy's `reflect_auto_register`, a saved terrain would lose these.
        app.register_type::<Terrain>().register_type::<Transform>().register_type::<Disabled>();
    }
}
