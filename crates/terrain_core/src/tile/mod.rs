//! Square tiles of a terrain, for meshes and colliders. They are derived and never stored back.

pub mod cells;
mod tiling;
mod tracker;

pub use tiling::Tile;
pub use tracker::TileTracker;
