//! How far the nodes of a lattice are inside a terrain's solid.

use bevy::math::{IRect, IVec2, Vec2};
use terrain_core::{Edge, Terrain};

use crate::tiles::{in_units, point};

/// Depths go no further than this many texels either way. A point is interpolated from nodes that
/// are nearer, so one at `-DEEP` never shows on the solid.
pub(super) const DEEP: f32 = 1.5;

/// The depth in texels of each of the `nodes`, in rows from the bottom. It is negative in air. Node
/// (0, 0) is at the origin, and they are `texel` grid steps apart.
pub(super) fn depths(terrain: &Terrain, nodes: IRect, texel: i32) -> Vec<f32> {
    let (spacing, size) = (f64::from(texel) * terrain.step(), nodes.size() + 1);
    let mut depths = vec![DEEP; size.element_product() as usize];
    let origin = point(nodes.min, spacing);
    for edge in terrain.edges_in(in_units(nodes.inflate(2), spacing)).filter(Edge::is_surface) {
        let [a, b] = [edge.a, edge.b].map(|end| Vec2::from((end - origin) / spacing));
        // In short stretches, whose boxes hold few nodes.
        let count = (a.distance(b) / 4.0).ceil();
        for [a, b] in
            (0..count as u32).map(|at| [at, at + 1].map(|at| a.lerp(b, at as f32 / count)))
        {
            let min = (a.min(b) - DEEP).ceil().as_ivec2().max(IVec2::ZERO);
            let max = (a.max(b) + DEEP).floor().as_ivec2().min(size - 1);
            for at in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
                let share = (at.as_vec2() - a).dot(b - a) / a.distance_squared(b);
                let depth = &mut depths[(at.y * size.x + at.x) as usize];
                *depth = depth.min(at.as_vec2().distance(a.lerp(b, share.clamp(0.0, 1.0))));
            }
        }
    }
    for (y, row) in (nodes.min.y..).zip(depths.chunks_exact_mut(size.x as usize)) {
        // No surface passes between two nodes whose distances add up to more than their own.
        let (mut is_solid, mut before) = (false, f32::NEG_INFINITY);
        for (x, depth) in (nodes.min.x..).zip(row) {
            if std::mem::replace(&mut before, *depth) + *depth < 1.1 {
                is_solid = terrain.material_at(point(IVec2::new(x, y), spacing)).is_solid();
            }
            *depth = if is_solid { *depth } else { -*depth };
        }
    }
    depths
}
