//! Connected pieces as plain rings of points.

use rustc_hash::FxHashMap;

use crate::Point;
use crate::edge::GridEdge;
use crate::grid::{Grid, GridPoint};
use crate::rings::Rings;

/// One connected region. Its rings never cross, though they may touch each other at points.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Polygon {
    /// The outline, counter-clockwise. The first point is not repeated at the end.
    pub outer: Vec<Point>,
    /// The holes, clockwise.
    pub holes: Vec<Vec<Point>>,
}

impl Polygon {
    /// The outer ring and then the holes.
    pub fn rings(&self) -> impl Iterator<Item = &[Point]> {
        std::iter::once(&self.outer).chain(&self.holes).map(Vec::as_slice)
    }

    /// The area inside the outer ring, less that of the holes.
    pub fn area(&self) -> f64 {
        let doubled = |ring: &[Point]| {
            ring.windows(2).map(|pair| (pair[0] - ring[0]).cross(pair[1] - ring[0])).sum::<f64>()
        };
        self.rings().map(doubled).sum::<f64>() / 2.0
    }

    /// The pieces of the region on the left of `edges`, without points in the middle of straight runs.
    pub(crate) fn assemble(edges: Vec<GridEdge>, grid: Grid) -> Vec<Self> {
        let mut visits: Vec<u64> = edges.iter().map(|edge| edge.a.bits()).collect();
        visits.sort_unstable();
        let repeats = visits.windows(2).filter(|pair| pair[0] == pair[1]);
        // For each point that is visited more than once, its position in `path` if it is there.
        let mut pinches: FxHashMap<u64, Option<usize>> =
            repeats.map(|pair| (pair[0], None)).collect();

        let rings = Rings::link(&edges);
        let (count, pieces) = rings.group(&[]);
        let mut polygons = vec![Self::default(); count];
        let mut path: Vec<GridPoint> = Vec::new();
        for (ring, &piece) in rings.rings.iter().zip(&pieces) {
            let edges = rings.edges(ring);
            // A ring that comes back to a point has gone around a hole, or around the outside.
            for (i, point) in edges.iter().map(|edge| edge.a).chain([edges[0].a]).enumerate() {
                let seen = if i == edges.len() {
                    Some(0)
                } else {
                    pinches.get(&point.bits()).copied().flatten()
                };
                if let Some(start) = seen.filter(|&start| path.get(start) == Some(&point)) {
                    polygons[piece as usize].push_ring(
                        &path[start..],
                        |point| pinches.contains_key(&point.bits()),
                        grid,
                    );
                    path.truncate(start);
                }
                if let Some(position) = pinches.get_mut(&point.bits()) {
                    *position = Some(path.len());
                }
                path.push(point);
            }
            path.clear();
        }
        polygons
    }

    fn push_ring(&mut self, ring: &[GridPoint], is_pinch: impl Fn(GridPoint) -> bool, grid: Grid) {
        let mut area = 0_i64;
        let mut points = Vec::new();
        for (i, &point) in ring.iter().enumerate() {
            let (before, after) =
                (ring[(i + ring.len() - 1) % ring.len()], ring[(i + 1) % ring.len()]);
            area = area.wrapping_add(point.cross(after));
            if before.orient(point, after) != 0 || is_pinch(point) {
                points.push(grid.point(point));
            }
        }
        if area > 0 { self.outer = points } else { self.holes.push(points) }
    }
}
