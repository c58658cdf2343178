//! Two circles that a brush's outline stays between. Around a round brush, they tell nearly every
//! edge of the terrain that it is inside or outside without a look at any stroke.

use crate::grid::{
    CELL, CellEdge, CellKey, CellSegment, GridBox, GridPoint, Quad, Spot, SpotBox, ones,
};

/// Allows for rounding at the walls, and for the width of a pixel.
const MARGIN: i64 = 3;
/// Rounding its ends turns a stroke of this many steps by about ten degrees at most.
pub(super) const SHORTEST_ROUND_STROKE: i16 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Halo {
    center: GridPoint,
    /// The squares of the radii.
    inner: i64,
    outer: i64,
    /// The winding number inside a *round* brush: one that is convex, close to a circle and free of
    /// strokes that are very short or lie on a wall. Each stroke then turns gently into the next
    /// and is several pixels from all others, so none can meet another.
    pub round: Option<i32>,
}

impl Halo {
    /// Says nothing about any edge.
    pub const NONE: Self =
        Self { center: GridPoint { x: 0, y: 0 }, inner: 0, outer: i64::MAX, round: None };

    /// Whether circles can say much about a brush with this box. They can for every round one.
    pub fn suits(GridBox { min, max }: GridBox) -> bool {
        let [width, height] = [max.x.abs_diff(min.x), max.y.abs_diff(min.y)].map(u64::from);
        4 * width.min(height) >= 3 * width.max(height)
    }

    pub fn around(ring: &[GridPoint], GridBox { min, max }: GridBox) -> Self {
        let &[.., before, mut at] = ring else { return Self::NONE };
        let center = GridPoint { x: min.x.midpoint(max.x), y: min.y.midpoint(max.y) };
        let (mut nearest, mut farthest, mut longest) = (i64::MAX, 0, 0);
        let mut last = GridPoint { x: at.x - before.x, y: at.y - before.y };
        let (inside, mut reversals) = (before.orient(at, ring[0]).signum(), 0);
        let mut is_convex = true;
        for &next in ring {
            let step = GridPoint { x: next.x - at.x, y: next.y - at.y };
            let (distance, length) =
                (square(at.x - center.x, at.y - center.y), square(step.x, step.y));
            (nearest, farthest) = (nearest.min(distance), farthest.max(distance));
            longest = longest.max(length);
            is_convex &= last.cross(step) * inside > 0;
            reversals += u32::from((last.x < 0) != (step.x < 0));
            (last, at) = (step, next);
        }
        let root = |square: i64| (square.max(0) as f64).sqrt() as i64;
        let (inner, outer) =
            ((root(closest(nearest, longest)) - MARGIN).max(0), root(farthest) + 1 + MARGIN);
        let is_round = is_convex && reversals == 2 && 10 * inner > 9 * outer;
        let round = is_round.then_some(inside as i32);
        Self { center, inner: inner * inner, outer: outer * outer, round }
    }

    /// `true` if an end is inside the inner circle, or else `false` if one is outside the outer.
    pub fn has_an_end_inside(&self, segment: CellSegment) -> Option<bool> {
        let (a, b) = (self.distance(segment.a), self.distance(segment.b));
        let is_inside = a.min(b) < self.inner;
        (is_inside | (a.max(b) > self.outer)).then_some(is_inside)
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
    fn place(&self, segment: CellSegment) -> (bool, bool) {
        let (a, b) = (self.distance(segment.a), self.distance(segment.b));
        (a.max(b) < self.inner, closest(a.min(b), square(segment.dx(), segment.dy())) > self.outer)
    }

    /// As [`Self::place`] for each of four edges, if the centre is near enough for 16-bit arithmetic.
    fn placer(&self) -> Option<impl Fn(Quad) -> (u64, u64)> {
        let GridPoint { x, y } = self.center;
        let is_near = x.min(y) > -CELL && x.max(y) < 2 * CELL;
        let [inner, outer] = [self.inner, self.outer].map(|it| it.min(i32::MAX.into()) as i32);
        is_near.then_some(move |quad: Quad| {
            quad.within_and_beyond(Spot::new(x, y & 0xffff), inner, outer)
        })
    }

    /// From the centre, squared.
    fn distance(&self, spot: Spot) -> i64 {
        square(spot.x() - self.center.x, spot.y() - self.center.y)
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
    pub fn divide(
        &mut self,
        edges: &[CellEdge],
        (span, halo): (SpotBox, Halo),
        keep_outside: bool,
    ) {
        (self.core, self.rim) = (0, 0);
        if self.lists[0].len() < edges.len() {
            self.lists.iter_mut().for_each(|list| list.resize(edges.len(), 0));
        }
        let [core, rim] = &mut self.lists;
        let (placer, mut in_core, mut in_rim) = (halo.placer(), 0, 0);
        for (first, edges) in (0..).step_by(64).zip(edges.chunks(64)) {
            let (mut near, mut inside, mut outside) = (0, 0, 0);
            if let Some(place) = &placer {
                let mut shift = 0;
                Quad::each(
                    edges,
                    |edge| edge.segment,
                    |quad, present| {
                        let (within, beyond) = place(quad);
                        near |= (quad.overlapping(span) & present) << shift;
                        (inside, outside, shift) =
                            (inside | within << shift, outside | beyond << shift, shift + 4);
                    },
                );
            } else {
                near = Quad::bits(edges, |quad| quad.overlapping(span));
                for at in ones(near) {
                    let (within, beyond) = halo.place(edges[at].segment);
                    (inside, outside) =
                        (inside | u64::from(within) << at, outside | u64::from(beyond) << at);
                }
            }
            for at in ones(near & inside) {
                core[in_core] = first + at as u32;
                in_core += 1;
            }
            for at in ones(near & !inside & if keep_outside { u64::MAX } else { !outside }) {
                rim[in_rim] = first + at as u32;
                in_rim += 1;
            }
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
