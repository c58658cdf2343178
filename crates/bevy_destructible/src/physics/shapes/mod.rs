//! From the edges of a tile to the shapes of its colliders, for any engine. Nothing here touches
//! the world.

mod convex;
mod frame;
mod outline;
mod surface;
mod tiles;

pub(super) use convex::Part;
pub(super) use frame::{Frame, overlap};
pub(super) use outline::Side;
pub(super) use tiles::{Build, TileShapes};

/// The shape of one collider, in its body's frame. It is never empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ColliderShape {
    /// Convex parts that fill it.
    pub(super) parts: Vec<Part>,
    /// For ground, the surface, which alone pushes bodies. Otherwise the parts do.
    pub(super) sides: Option<Vec<Side>>,
}
