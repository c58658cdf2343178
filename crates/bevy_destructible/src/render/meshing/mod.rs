//! From the edges of a tile to its meshes. Nothing here touches the world, so tiles are done in
//! parallel.

mod border;
mod fill;
mod layers;
mod rims;
mod shapes;

pub(super) use layers::{Built, LayerShape, Plan, build_tile};
