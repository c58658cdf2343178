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

mod blast;
mod bodies;
mod colliders;
mod engine;
mod engines;
mod motion;
mod pieces;
mod settings;
mod shapes;
mod tracked;
mod wiring;

pub(crate) use blast::BlastPlugin;
pub use blast::Shockwave;
pub use colliders::TerrainCollider;
#[cfg(feature = "avian2d")]
pub use engines::avian::TerrainAvianPlugin;
#[cfg(feature = "rapier2d")]
pub use engines::rapier::TerrainRapierPlugin;
pub use pieces::{PieceRemoved, RemovalCause};
pub use settings::{BlastPush, NoColliders, TerrainPhysics, TerrainPhysicsSettings};
pub use wiring::TerrainPhysicsSystems;
