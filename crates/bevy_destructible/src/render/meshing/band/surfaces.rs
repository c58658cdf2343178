//! Clips convex strips to the solid.

use smallvec::SmallVec;
use terrain_core::{Bounds, Edge, Point};

use super::bins::Bins;
use super::convex::{self, Convex, HalfPlane};

/// A strip with more edges than this around it is not drawn. Such a surface is far finer than its
/// band, and the limit keeps the work in proportion to the number of edges.
const MAX_NEIGHBOURS: usize = 256;

/// The surfaces around some strips.
pub(super) struct Surfaces {
    edges: Vec<Edge>,
    bins: Bins,
    /// A distance that counts as none: far below the grid step, far above rounding errors.
    slack: f64,
}

impl Surfaces {
    /// Indexes those of `edges` that face air, for strips about `width` wide.
    pub(super) fn new(edges: impl Iterator<Item = Edge>, width: f64, step: f64) -> Self {
        let edges: Vec<Edge> = edges.filter(Edge::is_surface).collect();
        let boxes = edges.iter().map(|edge| Bounds::new(edge.a, edge.b)).collect();
        Self { edges, bins: Bins::new(boxes, width), slack: step / 1024.0 }
    }

    fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = &Edge> {
        self.bins.overlapping(bounds).map(|index| &self.edges[index])
    }

    /// Appends the parts of `strip` that are solid. It must start on the solid side of a surface.
    pub(super) fn clip(&self, strip: &[Point], parts: &mut Vec<Convex>) {
        let bounds = Bounds::around(strip.iter().copied()).unwrap_or_default();
        let sides = convex::sides(strip);
        let mut entering = SmallVec::<[&Edge; 8]>::new();
        for (count, edge) in self.overlapping(bounds).enumerate() {
            if count == MAX_NEIGHBOURS {
                return;
            }
            if convex::enters(edge.a, edge.b, &sides, self.slack) {
                entering.push(edge);
            }
        }
        self.partition(Convex::from_slice(strip), true, &entering, parts);
    }

    /// Splits `polygon` along each edge that enters it. A part that no edge enters is all solid or
    /// all air, according to the side of the last edge that it lies on.
    fn partition(&self, polygon: Convex, is_solid: bool, edges: &[&Edge], parts: &mut Vec<Convex>) {
        if polygon.is_empty() {
            return;
        }
        let sides = if edges.is_empty() { SmallVec::new() } else { convex::sides(&polygon) };
        let entering: SmallVec<[&Edge; 8]> = edges
            .iter()
            .copied()
            .filter(|edge| convex::enters(edge.a, edge.b, &sides, self.slack))
            .collect();
        if let Some((edge, rest)) = entering.split_first() {
            let line = HalfPlane::left_of(edge.a, edge.b);
            let (left, right) = convex::split(&polygon, line, self.slack / 2.0);
            self.partition(left, true, rest, parts);
            self.partition(right, false, rest, parts);
        } else if is_solid {
            parts.push(polygon);
        }
    }
}
