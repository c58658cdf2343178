//! Grass or snow.
//!
//! The band hangs straight down from the surface. So it needs no joins, thins as the slope
//! steepens, and ends by itself where the surface turns vertical.

use terrain_core::{Edge, Point, Surface};

use super::convex::HalfPlane;
use super::{RimMesh, Strip, Surfaces};

/// The band under those of `edges` that are original, face up and belong to one of `materials`.
pub(in crate::render::meshing) fn band(
    edges: &[Edge],
    surfaces: &Surfaces,
    width: f64,
    materials: &[u8],
) -> RimMesh {
    let (mut mesh, mut parts) = (RimMesh::default(), Vec::new());
    let down = Point::new(0.0, -width);
    for edge in edges {
        // The solid is on the left, so it is underneath an edge that runs leftwards.
        let run = edge.a.x - edge.b.x;
        if run > 0.0
            && edge.is_surface()
            && edge.surface == Surface::Original
            && materials.contains(&edge.left.0)
        {
            let depth = HalfPlane::through(edge.a, (edge.b - edge.a).perp() / run);
            let strip = Strip::new(&[edge.a, edge.b, edge.b + down, edge.a + down], depth);
            surfaces.clip(&strip, &mut parts);
            parts.drain(..).for_each(|part| mesh.push(&part, depth, width));
        }
    }
    mesh
}
