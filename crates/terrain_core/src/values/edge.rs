//! Edges as users see them.

use super::material::{MaterialId, Surface};
use super::point::Point;

/// A straight stretch of border between two materials.
///
/// Edges are split wherever they cross a multiple of 16,384 grid steps (64 units by default).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Where it starts.
    pub a: Point,
    /// Where it ends.
    pub b: Point,
    /// The material on the left, going from `a` to `b`. It is always solid.
    pub left: MaterialId,
    /// The material on the right: air on a surface, another solid on an inner border.
    pub right: MaterialId,
    /// How the surface came to be exposed.
    pub surface: Surface,
}

impl Edge {
    /// Whether solid meets air here, and not another solid.
    pub fn is_surface(&self) -> bool {
        !self.right.is_solid()
    }
}
