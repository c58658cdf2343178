//! The scorched rim of craters.
//!
//! Each cut edge has a strip along it, and a mitre or a fan at each end. The scorch is translucent,
//! so where strips overlap, each point is left to the one whose surface is nearest.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use smallvec::SmallVec;
use terrain_core::{Bounds, Edge, Point, Surface};

use super::bins::Bins;
use super::convex::{self, HalfPlane};
use super::{MAX_NEIGHBOURS, RimMesh, Strip, Surfaces};

/// The widest angle that one mitre or one triangle of a fan covers.
const MAX_WEDGE: f64 = 0.4;
/// A strip that is in this many parts is not cut further, and may overlap others.
const MAX_PARTS: usize = 256;
/// With more strips than this around one tile, overlaps are left in. They only look darker.
const MAX_STRIPS: usize = 8192;

/// The scorch of the cut surfaces that `owns` accepts.
pub(in crate::render::meshing) fn scorch(
    owns: impl Fn(&Edge) -> bool,
    surfaces: &Surfaces,
    width: f64,
) -> RimMesh {
    let mut strips = Vec::new();
    let mut owned: Vec<Range<usize>> = Vec::new();
    for edge in surfaces.edges.iter().filter(|edge| is_scorched(edge)) {
        let first = strips.len();
        push_strips(edge, surfaces, width, &mut strips);
        if owns(edge) {
            owned.push(first..strips.len());
        }
    }
    let bins = Bins::new(strips.iter().map(|strip| strip.bounds).collect(), width);
    let neighbours = if strips.len() <= MAX_STRIPS { MAX_NEIGHBOURS } else { 0 };

    let (mut mesh, mut parts) = (RimMesh::default(), Vec::new());
    let mut region = SmallVec::<[HalfPlane; 6]>::new();
    for index in owned.into_iter().flatten() {
        let strip = &strips[index];
        surfaces.clip(strip, &mut parts);
        for other in bins.overlapping(strip.bounds).take(neighbours) {
            if parts.is_empty() || parts.len() >= MAX_PARTS {
                break;
            }
            if other != index {
                region.clear();
                region.push(strip.depth.above(strips[other].depth));
                region.extend_from_slice(&strips[other].sides);
                convex::subtract(&mut parts, &region, surfaces.slack);
            }
        }
        parts.drain(..).for_each(|part| mesh.push(&part, strip.depth, width));
    }
    mesh
}

pub(in crate::render::meshing) fn is_scorched(edge: &Edge) -> bool {
    edge.is_surface() && edge.surface == Surface::Cut
}

fn push_strips(edge: &Edge, surfaces: &Surfaces, width: f64, strips: &mut Vec<Strip>) {
    let depth = HalfPlane::left_of(edge.a, edge.b);
    let inwards = depth.normal;
    let [far_a, far_b] = [(edge.a, true), (edge.b, false)].map(|(point, is_start)| {
        let outwards = if is_start { inwards.perp() } else { -inwards.perp() };
        let end = End { point, is_start, inwards, outwards };
        let sweep = end.sweep(surfaces);
        if sweep > MAX_WEDGE {
            end.push_fan(sweep, width, strips);
            point + inwards * width
        } else {
            point + (inwards + outwards * sweep.tan()) * width
        }
    });
    strips.push(Strip::new(&[edge.a, edge.b, far_b, far_a], depth));
}

/// One end of an edge. Angles here start at `inwards` and turn towards `outwards`.
struct End {
    point: Point,
    is_start: bool,
    /// The edge's normal, into the solid.
    inwards: Point,
    /// Along the edge, away from it.
    outwards: Point,
}

impl End {
    /// The angle around this end that its edge must cover: half the gap to the next strip, or a
    /// round cap up to the next surface if that is not scorched.
    fn sweep(&self, surfaces: &Surfaces) -> f64 {
        let joined = surfaces.overlapping(Bounds::new(self.point, self.point)).filter_map(|edge| {
            let (near, far) = if self.is_start { (edge.b, edge.a) } else { (edge.a, edge.b) };
            (near == self.point).then(|| (self.angle_of(far - near), is_scorched(edge)))
        });
        match joined.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((angle, true)) => ((angle - FRAC_PI_2) / 2.0).max(0.0),
            Some((angle, false)) => angle.clamp(0.0, PI),
            None => 0.0,
        }
    }

    /// From a quarter turn backwards, where the edge itself lies, to three quarters forwards.
    fn angle_of(&self, direction: Point) -> f64 {
        let angle = direction.dot(self.outwards).atan2(direction.dot(self.inwards));
        if angle < -FRAC_PI_2 { angle + TAU } else { angle }
    }

    fn direction_at(&self, angle: f64) -> Point {
        let (sin, cos) = angle.sin_cos();
        self.inwards * cos + self.outwards * sin
    }

    fn push_fan(&self, sweep: f64, width: f64, strips: &mut Vec<Strip>) {
        let count = (sweep / MAX_WEDGE).ceil();
        let wedge = sweep / count;
        for index in 0..count as u32 {
            let angle = f64::from(index) * wedge;
            let [from, to] =
                [angle, angle + wedge].map(|a| self.point + self.direction_at(a) * width);
            let corners =
                if self.is_start { [self.point, from, to] } else { [self.point, to, from] };
            let normal = self.direction_at(angle + wedge / 2.0) / (wedge / 2.0).cos();
            strips.push(Strip::new(&corners, HalfPlane::through(self.point, normal)));
        }
    }
}
