//! From the edges of a tile to the shapes of its colliders, for any engine. Nothing here touches
//! the world.

mod cells;
mod convex;
mod frame;
mod outline;
mod surface;
mod tiles;

use std::sync::Arc;

pub(super) use convex::Part;
pub(super) use frame::{Frame, overlap};
pub(super) use outline::Side;
pub(super) use tiles::{Build, TileShapes};

/// The shape of one collider, in its body's frame. It is never empty.
#[derive(Debug, PartialEq)]
pub(super) struct ColliderShape {
    /// Convex parts that fill it.
    pub(super) parts: Arc<[Part]>,
    /// For ground, the surface, which alone pushes bodies. Otherwise the parts do.
    pub(super) sides: Option<Arc<[Side]>>,
}
