//! The surface of a tile as segments that know their neighbours.
//!
//! A body sinks a little into what it rests on. A bare segment ahead of it then looks like a tiny
//! wall, and the body trips. Knowing the segments before and after, also those in other tiles, a
//! side allows only the contact normals that the whole surface really has, as Box2D's chains do.

use bevy::math::DVec2;
use bevy::prelude::*;
use terrain_core::{Edge, MaterialId, Point, Terrain};

use super::frame::Frame;

/// A segment with solid on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::physics) struct Side {
    pub(in crate::physics) a: Vec2,
    pub(in crate::physics) b: Vec2,
    normal: Vec2,
    /// How far contact normals may turn at `a`, clockwise, and at `b`, counter-clockwise.
    limits: [Vec2; 2],
}

impl Side {
    /// The nearest normal that this side may push along, or `None` if the body is behind it.
    pub(in crate::physics) fn allowed_normal(&self, wanted: Vec2) -> Option<Vec2> {
        let towards_b = self.normal.perp_dot(wanted) >= 0.0;
        let (limit, turn) = if towards_b { (self.limits[1], 1.0) } else { (self.limits[0], -1.0) };
        if wanted.perp_dot(limit) * turn > 0.0 {
            Some(wanted)
        } else {
            (wanted.dot(self.normal) > 0.0).then_some(limit)
        }
    }
}

/// The sides of a tile's surface `edges`, each with its material. The edges must be sorted by
/// material, and so are the sides.
pub(in crate::physics) fn sides(
    terrain: &Terrain,
    edges: &[Edge],
    frame: &Frame,
) -> Vec<(MaterialId, Side)> {
    let corners = edges.iter().flat_map(|edge| [edge.a, edge.b]);
    let Some(bounds) = terrain_core::Bounds::around(corners) else { return Vec::new() };
    let mirrored = frame.stretch.determinant() < 0.0;
    let stretched = |edge: &Edge| {
        let (a, b) = (frame.stretched(edge.a), frame.stretched(edge.b));
        if mirrored { [b, a] } else { [a, b] }
    };
    // For either end, the edges that have it there, sorted by that end.
    let mut around = [Vec::new(), Vec::new()];
    for edge in terrain.edges_in(bounds.grown(terrain.step())).filter(Edge::is_surface) {
        let [a, b] = stretched(&edge);
        let normal = -(b - a).perp().normalize();
        around[0].push((key(a), normal));
        around[1].push((key(b), normal));
    }
    around.iter_mut().for_each(|ends| ends.sort_unstable_by_key(|&(end, _)| end));

    // Where solids touch at a point there are several neighbours, and the most concave one counts.
    let limit = |ends: &[([u64; 2], DVec2)], end: DVec2, normal: DVec2, turn: f64| {
        let meeting = ends[ends.partition_point(|&(other, _)| other < key(end))..].iter();
        let neighbours = meeting.take_while(|&&(other, _)| other == key(end));
        let convex = neighbours
            .map(|&(_, next)| if normal.perp_dot(next) * turn > 0.0 { next } else { normal });
        convex.max_by(|p, q| p.dot(normal).total_cmp(&q.dot(normal))).unwrap_or(normal).as_vec2()
    };
    let side = |edge: &Edge| {
        let [a, b] = stretched(edge);
        let normal = -(b - a).perp().normalize();
        let limits = [limit(&around[1], a, normal, -1.0), limit(&around[0], b, normal, 1.0)];
        let side = Side { a: a.as_vec2(), b: b.as_vec2(), normal: normal.as_vec2(), limits };
        side.a.distance_squared(side.b).is_normal().then_some((edge.left, side))
    };
    joined(edges, terrain.step()).iter().filter_map(side).collect()
}

/// The edges with straight runs joined. The terrain splits edges at every cell, and a body on a
/// joint needs twice the contacts.
fn joined(edges: &[Edge], tolerance: f64) -> Vec<Edge> {
    let is_straight = |a: Point, joint: Point, b: Point| {
        (joint - a).dot(b - joint) > 0.0
            && (b - a).cross(joint - a).abs() <= tolerance * (b - a).length()
    };
    let mut runs: Vec<Edge> = Vec::new();
    for chain in edges.chunk_by(|p, q| p.left == q.left).flat_map(|it| Edge::chains(it.to_vec())) {
        let mut joints = Vec::new();
        for edge in chain {
            match runs.last_mut().filter(|_| !joints.is_empty()) {
                Some(run) if joints.iter().all(|&at| is_straight(run.a, at, edge.b)) => {
                    run.b = edge.b
                }
                _ => {
                    joints.clear();
                    runs.push(edge);
                }
            }
            joints.push(edge.b);
        }
    }
    runs
}

/// Equal for equal points, and ordered.
pub(in crate::physics) fn key(point: DVec2) -> [u64; 2] {
    (point + DVec2::ZERO).to_array().map(f64::to_bits)
}
