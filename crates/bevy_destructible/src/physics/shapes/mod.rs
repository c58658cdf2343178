//! From the edges of a tile to the shapes of its colliders, for any engine. Nothing here touches
//! the world.

mod convex;
mod frame;
mod outline;
mod tiles;

pub(super) use convex::Part;
pub(super) use frame::{Frame, overlap};
pub(super) use outline::Side;
pub(super) use tiles::TileShapes;

/// The shape of one collider, in its body's frame. It is never empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ColliderShape {
    Outline(Vec<Side>),
    Parts(Vec<Part>),
}
