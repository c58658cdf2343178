//! Colliders for Avian and Rapier, and pieces that fall.
//!
//! Enable the `avian2d` or `rapier2d` feature and add `TerrainAvianPlugin` or `TerrainRapierPlugin`
//! next to the engine's own. Every [`Terrain`](crate::Terrain) then collides, and every
//! [`TerrainPiece`](crate::TerrainPiece) is a dynamic body.
//!
//! There is one collider for each material in each tile. Ground that does not fall is an outline
//! whose segments know their neighbours, so nothing snags where two meet. Convex parts would be
//! solid, but both engines catch on the seams between them. A body that ends up inside an outline
//! is lifted out instead. Dynamic terrain is made of exact convex parts.

#[cfg(feature = "avian2d")]
mod avian;
mod blast;
mod bodies;
mod colliders;
mod convex;
mod engine;
mod frame;
mod outline;
mod pieces;
#[cfg(feature = "rapier2d")]
mod rapier;
mod settings;
mod tiles;

#[cfg(feature = "avian2d")]
pub use avian::TerrainAvianPlugin;
pub(crate) use blast::build;
pub use blast::{BlastPush, Shockwave};
pub use colliders::TerrainCollider;
pub use engine::TerrainPhysicsSystems;
pub use pieces::{PieceRemoved, RemovalCause};
#[cfg(feature = "rapier2d")]
pub use rapier::TerrainRapierPlugin;
pub use settings::{NoColliders, TerrainPhysics, TerrainPhysicsSettings};
