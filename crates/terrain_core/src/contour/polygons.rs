//! Polygons from the edges around a region.

use rustc_hash::FxHashMap;

use super::rings::Rings;
use crate::grid::{Grid, GridEdge, GridPoint};
use crate::values::Polygon;

impl Polygon {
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
