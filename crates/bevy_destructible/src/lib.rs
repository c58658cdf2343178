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
//!
//! # Manual
//!
//! | Page | Topic |
//! | --- | --- |
//! | [Getting started](manual::getting_started) | Terrain, explosions, materials and pieces |
//! | [Levels](manual::levels), [Tile maps](manual::tile_maps) | Images, SVG and seeds; pixel art, grids and Tiled |
//! | [Looks](manual::looks) | Colours, textures, rims, stains and your own shaders |
//! | [Queries](manual::queries), [Physics](manual::physics) | Casts, sight and characters; Avian and Rapier |
//! | [Things that break](manual::breaking) | Props, slicing, shattering, wear and repair |
//! | [Saving and undo](manual::saving), [Multiplayer](manual::multiplayer) | Snapshots and whole games; servers and rollback |
//! | [Units and limits](manual::limits), [Performance](manual::performance) | Metres, large levels and what things cost |
//! | [Architecture](manual::architecture) | The algorithm, and what is not promised |

#![warn(missing_debug_implementations, unnameable_types)]

mod attachment;
mod broad_phase;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod budget;
mod edit;
mod entities;
#[cfg(feature = "gizmos")]
mod gizmos;
mod key;
#[cfg(feature = "levels")]
mod level;
// The workspace's own package tests the code in it, as that needs other crates.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
#[cfg(feature = "serde")]
pub mod net;
mod news;
#[cfg(feature = "render")]
mod path_brush;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
pub mod physics;
#[cfg(feature = "picking")]
mod picking;
mod piece;
mod placement;
mod plugin;
mod prop;
mod query;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "ggrs")]
pub mod rollback;
mod rubble;
#[cfg(any(feature = "render", feature = "levels", feature = "avian2d", feature = "rapier2d"))]
mod saving;
mod schedule;
#[cfg(feature = "render")]
mod sprite;
mod terrain;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod tiles;
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
mod triangles;

pub use attachment::{Attachment, AttachmentLost};
#[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
pub use budget::BuildBudget;
pub use edit::{
    Explosion, ExplosionError, ExplosionFailed, ExplosionLimits, Repairable, RestsOn, TerrainEdited,
};
#[cfg(feature = "gizmos")]
pub use gizmos::TerrainGizmos;
pub use key::TerrainKey;
#[cfg(feature = "levels")]
pub use level::{
    Level, LevelFailed, LevelLoadError, LevelLoaded, LevelLoader, LevelLoaderSettings, TerrainLevel,
};
#[cfg(feature = "render")]
pub use path_brush::PathBrush;
pub use piece::{InheritOnPieces, TerrainPiece};
pub use plugin::DestructiblePlugin;
pub use prop::Prop;
pub use query::{TerrainHit, TerrainMovement, TerrainQuery};
#[cfg(feature = "render")]
#[doc(hidden)]
pub use render::FillMesher;
#[cfg(feature = "render")]
pub use render::{
    Backdrop, MaterialLook, MeshLayer, Pattern, Picture, PixelArt, Rim, Stain, Stains, TerrainLook,
    TerrainMesh,
};
pub use rubble::{PieceBudget, PieceRemoved, RemovalCause};
pub use schedule::DestructibleSystems;
pub use terrain::Terrain;
pub use terrain_core;

/// What most games need: `use bevy_destructible::prelude::*;`.
pub mod prelude {
    #[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
    pub use crate::BuildBudget;
    #[cfg(feature = "gizmos")]
    pub use crate::TerrainGizmos;
    #[cfg(feature = "replicon")]
    pub use crate::net::TerrainRepliconPlugin;
    #[cfg(feature = "avian2d")]
    pub use crate::physics::TerrainAvianPlugin;
    #[cfg(feature = "rapier2d")]
    pub use crate::physics::TerrainRapierPlugin;
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    pub use crate::physics::{
        Fragile, NoColliders, Settled, Settling, Shockwave, TerrainCollider, TerrainPhysics,
        TerrainPhysicsSettings,
    };
    #[cfg(feature = "ggrs")]
    pub use crate::rollback::{EditConfirmed, TerrainGgrsPlugin};
    pub use crate::{
        Attachment, AttachmentLost, DestructiblePlugin, DestructibleSystems, Explosion,
        ExplosionFailed, ExplosionLimits, InheritOnPieces, PieceBudget, PieceRemoved, Prop,
        Repairable, RestsOn, Terrain, TerrainEdited, TerrainHit, TerrainKey, TerrainPiece,
        TerrainQuery,
    };
    #[cfg(feature = "render")]
    pub use crate::{
        Backdrop, MaterialLook, PathBrush, Pattern, Picture, PixelArt, Rim, Stain, Stains,
        TerrainLook,
    };
    #[cfg(feature = "levels")]
    pub use crate::{Level, LevelFailed, LevelLoaded, LevelLoaderSettings, TerrainLevel};
    pub use terrain_core::{
        Bounds, Brush, Character, Checkpoint, Edit, Generator, Hardness, Limits, LoosePieces,
        MaterialId, PieceAnchor, PieceRules, Shatter, Surface,
    };
    #[cfg(feature = "levels")]
    pub use terrain_core::{LevelSettings, Solid};
}
