//! Exact convex parts of a shape with holes.
//!
//! A constrained Delaunay triangulation keeps slivers few. Diagonals are then removed, longest
//! first, wherever both corners stay convex (Hertel and Mehlhorn). The engines' own decompositions
//! are approximate and fill cavities.

use bevy::math::DVec2;
use bevy::prelude::*;
use smallvec::SmallVec;
use spade::{Point2, Triangulation};
use terrain_core::Point;
use terrain_core::cells::Span;

use super::frame::Frame;
use super::surface::Surface;
use crate::tiles::{in_units, point};
use crate::triangles::{Triangles, triangulate};

type Polygon<T = Point> = SmallVec<[T; 8]>;

/// A strictly convex polygon with an area.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::physics) struct Part {
    pub(in crate::physics) centroid: Vec2,
    /// Counter-clockwise, relative to the centroid, which keeps them precise far from the origin.
    pub(in crate::physics) corners: Polygon<Vec2>,
    /// Points whose hull is the part less a skin along the surface, also relative to the centroid.
    /// Shape casts meet this, which has no corner on the surface to catch on. Only ground has it.
    pub(in crate::physics) core: Polygon<Vec2>,
}

/// The parts of the area that some sorted spans wind around. With a surface and a depth, they get
/// cores.
pub(super) fn parts(
    spans: &[Span],
    step: f64,
    frame: &Frame,
    skin: Option<(&Surface, f64)>,
) -> impl Iterator<Item = Part> {
    let whole = as_convex(spans, skin.is_none());
    let merged = || triangulate(spans).map(|(mesh, filled)| merge(&mesh, &filled));
    let polygons = if whole.is_none() { merged() } else { None };
    let part = move |polygon: Polygon| {
        let polygon = if skin.is_none() { straightened(polygon) } else { polygon };
        Part::new(polygon.into_iter().map(|corner| frame.stretched(corner * step)).collect(), skin)
    };
    polygons.into_iter().flatten().chain(whole).filter_map(part)
}

/// The corners, in grid steps, if the spans are one convex ring. A slanted edge is bent by up to half
/// a step where it crosses a cell's wall; `ignores_bends` lets that pass if it adds next to no area.
fn as_convex(spans: &[Span], ignores_bends: bool) -> Option<Polygon> {
    let place = |at: [i32; 2]| point(at, 1.0);
    let (mut ring, mut here, mut area, mut dents) = (Polygon::new(), *spans.first()?, 0.0, 0.0);
    while ring.len() < spans.len() {
        let next = *spans.get(spans.partition_point(|span| span[0] < here[1]))?;
        let [from, corner, to] = [here[0], here[1], next[1]].map(place);
        let turn = (corner - from).cross(to - corner);
        let is_bend =
            ignores_bends && -turn < (to - from).length() && (corner - from).dot(to - corner) > 0.0;
        ring.push(from);
        if (turn < 0.0 && !is_bend) || (next == spans[0]) != (ring.len() == spans.len()) {
            return None;
        }
        (here, area, dents) =
            (next, area + (from - ring[0]).cross(corner - from), dents - turn.min(0.0));
    }
    (dents <= 1e-4 * area).then_some(ring)
}

/// Without its bends at walls, which the engines take for sides of their own: a pile of such parts rocks
/// and never sleeps. It is grown to keep its area. A part so small that the bends matter keeps them.
fn straightened(polygon: Polygon) -> Polygon {
    let area = |ring: &Polygon| {
        ring.windows(2).map(|it| (it[0] - ring[0]).cross(it[1] - ring[0])).sum::<f64>()
    };
    let is_bend = |ring: &Polygon, at: usize| {
        let [a, b, c] = around(ring, at);
        (b - a).cross(c - a).abs() <= (c - a).length()
    };
    let mut ring = polygon.clone();
    while let Some(at) = (0..ring.len()).find(|&at| ring.len() > 3 && is_bend(&ring, at)) {
        ring.remove(at);
    }
    let growth = (area(&polygon) / area(&ring)).sqrt();
    let middle = ring.iter().fold(Point::ZERO, |sum, &corner| sum + corner) / ring.len() as f64;
    let shift =
        ring.iter().map(|&it| (it - middle).length()).fold(0.0, f64::max) * (growth - 1.0).abs();
    match ring.len() < polygon.len() && shift <= 2.0 {
        true => ring.into_iter().map(|corner| middle + (corner - middle) * growth).collect(),
        false => polygon,
    }
}

/// The part that is a box of grid steps.
pub(super) fn of_box(
    area: IRect,
    step: f64,
    frame: &Frame,
    skin: Option<(&Surface, f64)>,
) -> Option<Part> {
    Part::new(
        in_units(area, step).corners().into_iter().map(|it| frame.stretched(it)).collect(),
        skin,
    )
}

/// Slides each corner that is on the surface down the polygon's inner edges. Neighbours slide theirs
/// along the same edges, so no crack opens between them.
fn core(polygon: &[DVec2], centroid: DVec2, surface: &Surface, depth: f64) -> Polygon<Vec2> {
    let mut core = Polygon::new();
    let mut normals = SmallVec::<[DVec2; 4]>::new();
    for (at, &corner) in polygon.iter().enumerate() {
        normals.clear();
        surface.leaving(corner).for_each(|normal| normals.push(normal));
        surface.arriving(corner).for_each(|normal| normals.push(normal));
        let towards = |other: DVec2| {
            let steepness = normals.iter().map(|normal| normal.dot(other - corner).abs());
            let steepness = steepness.min_by(f64::total_cmp)?;
            (steepness > 1e-3 * other.distance(corner))
                .then(|| corner.lerp(other, (depth / steepness).min(0.5)))
        };
        let mut push = |point: DVec2| core.push((point - centroid).as_vec2());
        let [before, _, after] = around(polygon, at);
        match [before, after].map(towards) {
            [None, None] => push(towards(centroid).unwrap_or(corner)),
            slid => slid.into_iter().flatten().for_each(push),
        }
    }
    core
}

/// A corner of a ring between its neighbours.
fn around<T: Copy>(ring: &[T], at: usize) -> [T; 3] {
    let before = at.checked_sub(1).unwrap_or(ring.len() - 1);
    [ring[before], ring[at], *ring.get(at + 1).unwrap_or(&ring[0])]
}

/// In grid steps.
fn merge(mesh: &Triangles, filled: &[bool]) -> Vec<Polygon> {
    #[derive(Clone, Copy, Default)]
    struct Link {
        start: Point,
        next: usize,
        previous: usize,
        /// Whether it borders a polygon that has not been read yet.
        live: bool,
    }
    let mut links = vec![Link::default(); mesh.num_directed_edges()];
    for edge in mesh.directed_edges() {
        let Point2 { x, y } = edge.from().position();
        links[edge.fix().index()] = Link {
            start: Point::new(x, y),
            next: edge.next().fix().index(),
            previous: edge.prev().fix().index(),
            live: filled[edge.face().fix().index()],
        };
    }

    let mut diagonals: Vec<_> = mesh.undirected_edges().map(|edge| edge.as_directed()).collect();
    diagonals.retain(|edge| links[edge.fix().index()].live && links[edge.rev().fix().index()].live);
    diagonals.sort_by(|p, q| q.length_2().total_cmp(&p.length_2()));
    for diagonal in diagonals {
        let [one, other] = [diagonal, diagonal.rev()].map(|edge| links[edge.fix().index()]);
        let joints = [(one.previous, other.next), (other.previous, one.next)];
        let is_convex = |&(incoming, outgoing): &(usize, usize)| {
            let (from, corner) = (links[incoming].start, links[outgoing].start);
            (corner - from).cross(links[links[outgoing].next].start - corner) >= 0.0
        };
        if joints.iter().all(is_convex) {
            for (incoming, outgoing) in joints {
                links[incoming].next = outgoing;
                links[outgoing].previous = incoming;
            }
            links[diagonal.fix().index()].live = false;
            links[diagonal.rev().fix().index()].live = false;
        }
    }

    let mut polygons = Vec::new();
    for first in 0..links.len() {
        let (mut at, mut polygon) = (first, Polygon::new());
        while std::mem::take(&mut links[at].live) {
            polygon.push(links[at].start);
            at = links[at].next;
        }
        polygons.extend((!polygon.is_empty()).then_some(polygon));
    }
    polygons
}

impl Part {
    /// `None` if the polygon is too thin for `f32` to give it an area.
    fn new(mut polygon: Polygon<DVec2>, skin: Option<(&Surface, f64)>) -> Option<Self> {
        let first = polygon[0];
        let (mut doubled, mut moment) = (0.0, DVec2::ZERO);
        for pair in polygon[1..].windows(2) {
            let (a, b) = (pair[0] - first, pair[1] - first);
            doubled += a.perp_dot(b);
            moment += (a + b) * a.perp_dot(b);
        }
        if doubled < 0.0 {
            polygon.reverse();
        }
        let centroid = (first + moment / (3.0 * doubled)).as_vec2();
        let mut corners: Polygon<Vec2> =
            polygon.iter().map(|&corner| (corner - centroid.as_dvec2()).as_vec2()).collect();
        let size = corners.iter().map(|corner| corner.length_squared()).fold(0.0, f32::max).sqrt();
        let blur = f64::from(size.max(1.0) * 4.0 * f32::EPSILON);
        // Rounding can make a corner repeat, or lie on or behind the line between its neighbours.
        let is_flat = |corners: &[Vec2], at: usize| {
            let [a, b, c] = around(corners, at).map(|corner| corner.as_dvec2());
            (b - a).perp_dot(c - a) <= blur * a.distance(c)
        };
        while let Some(at) = (0..corners.len()).find(|&at| is_flat(&corners, at)) {
            corners.remove(at);
        }
        let area = (doubled.abs() * 0.5) as f32;
        (corners.len() >= 3 && area.is_normal() && centroid.is_finite()).then(|| {
            let core = |(surface, depth)| core(&polygon, centroid.as_dvec2(), surface, depth);
            Self { centroid, corners, core: skin.map(core).unwrap_or_default() }
        })
    }
}
