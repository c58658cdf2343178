//! From the edges of a tile to its meshes. Nothing here touches the world, so tiles are done in
//! parallel.

mod layers;
mod rims;
mod shapes;

pub(super) use layers::{Built, LayerShape, Plan, build_tile};
pub(super) use shapes::TileSpace;
