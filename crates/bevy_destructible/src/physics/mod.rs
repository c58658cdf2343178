//! Colliders for Avian and Rapier, and pieces that fall.
//!
//! Enable the `avian2d` or `rapier2d` feature and add `TerrainAvianPlugin` or `TerrainRapierPlugin`
//! next to the engine's own. Every [`Terrain`](crate::Terrain) then collides, and every
//! [`TerrainPiece`](crate::TerrainPiece) is a dynamic body, unless it has settled or is a replica.
//!
//! There is one collider for each material in each tile. Dynamic terrain is made of exact convex
//! parts. Both engines catch on the seams between such parts, and an outline alone is hollow, so
//! ground has both: the parts answer queries, and an outline whose segments know their neighbours
//! carries bodies. A body that ends up deep inside ground is lifted out.

mod backlog;
mod blast;
mod bodies;
mod colliders;
mod contacts;
mod copies;
mod cull;
mod engine;
mod engines;
mod impacts;
mod lift;
mod marks;
mod motion;
mod prop;
mod release;
mod settings;
mod settling;
mod shapes;
mod tracked;
mod waiting;
mod wiring;

pub(crate) use blast::BlastPlugin;
pub use blast::Shockwave;
#[cfg(feature = "avian2d")]
pub use engines::avian::TerrainAvianPlugin;
pub(crate) use engines::check_plugins;
#[cfg(feature = "rapier2d")]
pub use engines::rapier::TerrainRapierPlugin;
pub use impacts::Fragile;
pub use settings::{BlastPush, NoColliders, TerrainPhysics, TerrainPhysicsSettings};
pub use settling::{Settled, Settling};
pub use tracked::TerrainCollider;
pub use wiring::TerrainPhysicsSystems;

pub use crate::rubble::{PieceRemoved, RemovalCause};
