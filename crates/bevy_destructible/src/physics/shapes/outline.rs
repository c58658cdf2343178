//! The surface of a tile as segments that know their neighbours.
//!
//! A body sinks a little into what it rests on. A bare segment ahead of it then looks like a tiny
//! wall, and the body trips. Knowing the segments before and after, also those in other tiles, a
//! side allows only the contact normals that the whole surface really has, as Box2D's chains do.
//!
//! Shape casts take no notice of such limits. So unless the surface turns sharply, a side runs on
//! down a ramp that is hidden under its neighbour. What skims the surface meets no corner.
//!
//! ```text
//!    neighbour   a               b   neighbour
//!   ─────────────●───────────────●─────────────
//!        ●───‾‾‾                   ‾‾‾───●
//! ```

use bevy::math::DVec2;
use bevy::prelude::*;
use terrain_core::cells::{Span, link};

use super::frame::Frame;
use super::surface::{Line, Surface};
use crate::tiles::point;

/// The length of a ramp over its depth.
pub(super) const RAMP: f64 = 16.0;
/// From this angle on, a corner is one that things should run into.
const SHARP: f64 = 0.8;

/// A segment with solid on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::physics) struct Side {
    pub(in crate::physics) a: Vec2,
    pub(in crate::physics) b: Vec2,
    pub(in crate::physics) normal: Vec2,
    /// The feet of the ramps at `a` and at `b`, relative to those ends. Zero where there is none.
    pub(in crate::physics) ramps: [Vec2; 2],
    /// How far contact normals may turn at `a`, clockwise, and at `b`, counter-clockwise.
    limits: [Vec2; 2],
    /// The normals of the sides that it meets at `a` and at `b`.
    neighbours: [Vec2; 2],
}

impl Side {
    /// The nearest normal that this side may push along, or `None` if the body is behind it.
    pub(in crate::physics) fn allowed_normal(&self, wanted: Vec2) -> Option<Vec2> {
        // The shortest way off a side may be past its end. That is a right angle, give or take
        // rounding, and the body is not behind it.
        const SIDEWAYS: f32 = -1e-3;
        let towards_b = self.normal.perp_dot(wanted) >= 0.0;
        let (limit, turn) = if towards_b { (self.limits[1], 1.0) } else { (self.limits[0], -1.0) };
        if wanted.perp_dot(limit) * turn > 0.0 {
            Some(wanted)
        } else {
            (wanted.dot(self.normal) > SIDEWAYS).then_some(limit)
        }
    }

    /// Whether a point is in the solid, given that this side has the surface's `nearest` point to it.
    pub(in crate::physics) fn is_behind(&self, nearest: Vec2, point: Vec2) -> bool {
        let corner = [self.a, self.b].iter().position(|&end| end == nearest);
        let outwards = self.normal + corner.map_or(Vec2::ZERO, |at| self.neighbours[at]);
        (point - nearest).dot(outwards) < 0.0
    }
}

/// The side along a run of the surface. Ramps go no further than `depth` into the solid.
pub(super) fn side(
    run: Span,
    step: f64,
    frame: &Frame,
    surface: &Surface,
    depth: f64,
) -> Option<Side> {
    let line = Line::new(run.map(|end| point(end, step)), frame);
    let (before, after) = (surface.arriving(line.a), surface.leaving(line.b));
    let next = [neighbour(before, line.normal, -1.0), neighbour(after, line.normal, 1.0)];
    let limits = next.map(|(next, bend)| if bend > 0.0 { next } else { line.normal });
    let under = [0, 1].map(|end| (next[end].1.abs() < SHARP).then_some(limits[end]));
    let side = Side {
        a: line.a.as_vec2(),
        b: line.b.as_vec2(),
        normal: line.normal.as_vec2(),
        ramps: ramps(line, under, surface, depth).map(|foot| foot.as_vec2()),
        limits: limits.map(|limit| limit.as_vec2()),
        neighbours: next.map(|(next, _)| next.as_vec2()),
    };
    side.a.distance_squared(side.b).is_normal().then_some(side)
}

/// The normal of the next side, and the angle by which the surface bends away there. Where solids
/// touch at a point there are several, and the most concave one counts.
fn neighbour(normals: impl Iterator<Item = DVec2>, normal: DVec2, turn: f64) -> (DVec2, f64) {
    let bends = normals.map(|next| (next, (normal.perp_dot(next) * turn).atan2(normal.dot(next))));
    bends.min_by(|p, q| p.1.total_cmp(&q.1)).unwrap_or((normal, -SHARP))
}

/// The deepest ramps that the solid has room for, under surfaces with the given normals.
fn ramps(line: Line, under: [Option<DVec2>; 2], surface: &Surface, depth: f64) -> [DVec2; 2] {
    let feet = |depth: f64| {
        let foot = |normal: DVec2, way: f64| (normal.perp() * way * RAMP - normal) * depth;
        [(under[0], -1.0), (under[1], 1.0)]
            .map(|(normal, way)| normal.map_or(DVec2::ZERO, |normal| foot(normal, way)))
    };
    let fits = |&[before, after]: &[DVec2; 2]| {
        under == [None; 2]
            || surface.covers(line, &[line.a, line.a + before, line.b + after, line.b])
    };
    [depth, depth / 4.0, depth / 16.0].into_iter().map(feet).find(fits).unwrap_or_default()
}

/// The sorted spans, joined where they are straight to within a step. The terrain splits edges at
/// every cell, and a body on a joint needs twice the contacts.
pub(super) fn runs(spans: &[Span]) -> Vec<Span> {
    let is_straight = |points: [[i32; 2]; 3]| {
        let [a, joint, b] = points.map(|point| DVec2::from(point.map(f64::from)));
        (joint - a).dot(b - joint) > 0.0
            && (b - a).perp_dot(joint - a).powi(2) <= a.distance_squared(b)
    };
    let (mut runs, mut joints) = (Vec::<Span>::with_capacity(spans.len()), Vec::new());
    for chain in link(spans) {
        joints.clear();
        for [a, b] in chain {
            match runs.last_mut().filter(|_| !joints.is_empty()) {
                Some(run) if joints.iter().all(|&at| is_straight([run[0], at, b])) => run[1] = b,
                _ => {
                    joints.clear();
                    runs.push([a, b]);
                }
            }
            joints.push(b);
        }
    }
    runs
}
