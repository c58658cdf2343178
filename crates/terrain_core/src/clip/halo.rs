//! Two circles that a brush's outline stays between. Around a round brush, they tell nearly every
//! edge of the terrain that it is inside or outside without a look at any stroke.

use crate::edge::CellEdge;
use crate::grid::{CellKey, Extent, GridPoint, Spot};
use crate::segment::{Segment, Span};

/// Allows for rounding at the walls, and for the width of a pixel.
const MARGIN: i64 = 3;
/// Rounding its ends turns a stroke of this many steps by about ten degrees at most.
pub(super) const SHORTEST_ROUND_STROKE: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Halo {
    center: GridPoint,
    /// The squares of the radii.
    inner: i64,
    outer: i64,
    /// Whether the brush is convex, close to a circle and free of very short strokes. Each stroke then
    /// turns gently into the next and is several pixels from all others, so none can meet another.
    pub is_round: bool,
}

impl Halo {
    /// Says nothing about any edge.
    pub const NONE: Self =
        Self { center: GridPoint { x: 0, y: 0 }, inner: 0, outer: i64::MAX, is_round: false };

    pub fn around(ring: &[GridPoint], Extent { min, max }: Extent) -> Self {
        let &[.., mut before, mut at] = ring else { return Self::NONE };
        let center = GridPoint { x: min.x.midpoint(max.x), y: min.y.midpoint(max.y) };
        let (mut nearest, mut farthest, mut shortest, mut longest) = (i64::MAX, 0, i64::MAX, 0);
        let (mut turns, mut reversals) = (0, 0);
        for &next in ring {
            let (distance, length) =
                (square(at.x - center.x, at.y - center.y), square(next.x - at.x, next.y - at.y));
            (nearest, farthest) = (nearest.min(distance), farthest.max(distance));
            (shortest, longest) = (shortest.min(length), longest.max(length));
            turns += before.orient(at, next).signum();
            reversals += u32::from((before.bits() < at.bits()) != (at.bits() < next.bits()));
            (before, at) = (at, next);
        }
        let root = |square: i64| (square.max(0) as f64).sqrt() as i64;
        let (inner, outer) =
            ((root(closest(nearest, longest)) - MARGIN).max(0), root(farthest) + 1 + MARGIN);
        let is_convex = turns.unsigned_abs() == ring.len() as u64 && reversals == 2;
        let is_round = is_convex
            && 10 * inner > 9 * outer
            && shortest >= i64::from(SHORTEST_ROUND_STROKE).pow(2);
        Self { center, inner: inner * inner, outer: outer * outer, is_round }
    }

    /// The halo in the coordinates of a cell.
    pub fn within(self, cell: CellKey) -> Self {
        let origin = cell.origin();
        Self {
            center: GridPoint { x: self.center.x - origin.x, y: self.center.y - origin.y },
            ..self
        }
    }

    /// Whether the segment is wholly inside the inner circle, and whether it is wholly outside the outer.
    fn place(&self, segment: Segment) -> (bool, bool) {
        let distance = |spot: Spot| square(spot.x() - self.center.x, spot.y() - self.center.y);
        let (a, b) = (distance(segment.a), distance(segment.b));
        (a.max(b) < self.inner, closest(a.min(b), square(segment.dx(), segment.dy())) > self.outer)
    }
}

fn square(dx: i32, dy: i32) -> i64 {
    i64::from(dx).pow(2) + i64::from(dy).pow(2)
}

/// How close a segment can come to a point, from the distance of its nearer end and its length.
/// All three are squared.
fn closest(end: i64, length: i64) -> i64 {
    end - (length >> 2) - 1
}

/// A cell's edges by how they lie to the brush, as ascending positions. Those in neither zone are
/// outside it.
#[derive(Default)]
pub(super) struct Zones {
    /// These only grow, and have room for every edge.
    lists: [Vec<u32>; 2],
    core: usize,
    rim: usize,
}

impl Zones {
    /// With `keep_outside`, the edges outside the brush are put in the rim.
    pub fn divide(&mut self, edges: &[CellEdge], (span, halo): (Span, Halo), keep_outside: bool) {
        (self.core, self.rim) = (0, 0);
        if self.lists[0].len() < edges.len() {
            self.lists.iter_mut().for_each(|list| list.resize(edges.len(), 0));
        }
        let [core, rim] = &mut self.lists;
        let (mut near, mut in_core, mut in_rim) = (0, 0, 0);
        // Always writing, and only sometimes advancing, spares branches that cannot be predicted.
        for (at, edge) in (0..).zip(edges) {
            rim[near] = at;
            near += usize::from(span.overlaps(edge.segment.span()) | keep_outside);
        }
        for i in 0..near {
            let at = rim[i];
            let (is_inside, is_outside) = halo.place(edges[at as usize].segment);
            (core[in_core], rim[in_rim]) = (at, at);
            in_core += usize::from(is_inside);
            in_rim += usize::from(!is_inside & (!is_outside | keep_outside));
        }
        (self.core, self.rim) = (in_core, in_rim);
    }

    /// Puts all of the cell's edges in the rim.
    pub fn merge(&mut self, edges: usize) {
        self.lists[1].iter_mut().zip(0..edges as u32).for_each(|(slot, at)| *slot = at);
        (self.core, self.rim) = (0, edges);
    }

    /// The edges within the inner circle, where the winding number is the same throughout.
    pub fn core(&self) -> &[u32] {
        &self.lists[0][..self.core]
    }

    /// The edges that a stroke may touch.
    pub fn rim(&self) -> &[u32] {
        &self.lists[1][..self.rim]
    }
}
