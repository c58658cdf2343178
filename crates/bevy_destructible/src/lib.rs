//! Destructible 2D polygon terrain for Bevy, as in Worms: explosions really cut the ground.
//!
//! Add [`DestructiblePlugin`], spawn a [`Terrain`] and write an [`Explosion`] message.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_destructible::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, DestructiblePlugin::default()));
//! let ground = Terrain::from_brush(Brush::rectangle(Vec2::ZERO, Vec2::new(800.0, 200.0), 0.0))?;
//! let ground = app.world_mut().spawn(ground).id();
//!
//! app.world_mut().write_message(Explosion::new(Vec2::new(0.0, 100.0), 40.0));
//! app.update();
//!
//! let ground = app.world().get::<Terrain>(ground).unwrap();
//! assert_eq!(ground.material_at(Vec2::new(0.0, 80.0)), MaterialId::AIR);
//! # Ok::<(), terrain_core::Error>(())
//! ```
//!
//! Data flows one way. An [`Explosion`] is in world space; it becomes an [`Edit`](prelude::Edit)
//! in the space of each terrain that it reaches; a [`TerrainEdited`] message reports the result;
//! and the tiles that changed are drawn again, once a frame. [`DestructibleSystems`] names these
//! steps. The geometry is that of [`terrain_core`], which needs no Bevy.

#![warn(missing_debug_implementations, unnameable_types)]

mod broad_phase;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod budget;
mod edit;
#[cfg(feature = "gizmos")]
mod gizmos;
mod key;
#[cfg(feature = "levels")]
mod level;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
pub mod physics;
#[cfg(feature = "picking")]
mod picking;
mod piece;
mod placement;
mod plugin;
mod query;
#[cfg(feature = "render")]
mod render;
#[cfg(any(feature = "render", feature = "levels", feature = "avian2d", feature = "rapier2d"))]
mod saving;
mod schedule;
mod terrain;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod tiles;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod triangles;

#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
pub use budget::BuildBudget;
pub use edit::{Explosion, ExplosionError, ExplosionFailed, ExplosionLimits, TerrainEdited};
#[cfg(feature = "gizmos")]
pub use gizmos::TerrainGizmos;
pub use key::TerrainKey;
#[cfg(feature = "levels")]
pub use level::{
    Level, LevelFailed, LevelLoadError, LevelLoaded, LevelLoader, LevelLoaderSettings, TerrainLevel,
};
pub use piece::{InheritOnPieces, TerrainPiece};
pub use plugin::DestructiblePlugin;
pub use query::{TerrainHit, TerrainMovement, TerrainQuery};
#[cfg(feature = "render")]
pub use render::{
    Backdrop, MaterialLook, MeshLayer, Pattern, Picture, PixelArt, Rim, Stain, Stains, TerrainLook,
    TerrainMesh,
};
pub use schedule::DestructibleSystems;
pub use terrain::Terrain;
pub use terrain_core;

/// What most games need: `use bevy_destructible::prelude::*;`.
pub mod prelude {
    #[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
    pub use crate::BuildBudget;
    #[cfg(feature = "gizmos")]
    pub use crate::TerrainGizmos;
    #[cfg(feature = "avian2d")]
    pub use crate::physics::TerrainAvianPlugin;
    #[cfg(feature = "rapier2d")]
    pub use crate::physics::TerrainRapierPlugin;
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    pub use crate::physics::{
        NoColliders, PieceRemoved, Shockwave, TerrainCollider, TerrainPhysics,
        TerrainPhysicsSettings,
    };
    #[cfg(feature = "render")]
    pub use crate::{
        Backdrop, MaterialLook, Pattern, Picture, PixelArt, Rim, Stain, Stains, TerrainLook,
    };
    pub use crate::{
        DestructiblePlugin, DestructibleSystems, Explosion, ExplosionFailed, ExplosionLimits,
        InheritOnPieces, Terrain, TerrainEdited, TerrainHit, TerrainKey, TerrainPiece,
        TerrainQuery,
    };
    #[cfg(feature = "levels")]
    pub use crate::{Level, LevelFailed, LevelLoaded, LevelLoaderSettings, TerrainLevel};
    pub use terrain_core::{
        Bounds, Brush, Character, Checkpoint, Edit, Generator, Hardness, Limits, LoosePieces,
        MaterialId, PieceAnchor, PieceRules, Surface,
    };
    #[cfg(feature = "levels")]
    pub use terrain_core::{LevelSettings, Solid};
}
