//! Convex polygons, and cutting them with lines.

use smallvec::SmallVec;
use terrain_core::Point;

/// The points at which [`height`](Self::height) is positive.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    normal: Point,
    offset: f64,
}

impl HalfPlane {
    pub(super) fn through(point: Point, normal: Point) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The left of the line from `a` to `b`, with heights that are distances.
    pub(super) fn left_of(a: Point, b: Point) -> Self {
        let along = b - a;
        Self::through(a, along.perp() / along.length())
    }

    pub(super) fn height(self, point: Point) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// The corners of a convex polygon, counter-clockwise.
pub(super) type Convex = SmallVec<[Point; 6]>;

/// The half-planes whose intersection is `polygon`.
pub(super) fn sides(polygon: &[Point]) -> SmallVec<[HalfPlane; 6]> {
    let next = polygon.iter().cycle().skip(1);
    polygon
        .iter()
        .zip(next)
        .filter(|(a, b)| a != b)
        .map(|(a, b)| HalfPlane::left_of(*a, *b))
        .collect()
}

/// The parts of `polygon` inside and outside `plane`. A part thinner than `slack` is left with the
/// other, and comes back empty.
pub(super) fn split(polygon: &[Point], plane: HalfPlane, slack: f64) -> (Convex, Convex) {
    let heights: SmallVec<[f64; 8]> = polygon.iter().map(|point| plane.height(*point)).collect();
    if heights.iter().all(|height| *height <= slack) {
        return (Convex::new(), polygon.into());
    }
    if heights.iter().all(|height| *height >= -slack) {
        return (polygon.into(), Convex::new());
    }
    let (mut inside, mut outside) = (Convex::new(), Convex::new());
    for (index, (&a, &here)) in polygon.iter().zip(&heights).enumerate() {
        let next = (index + 1) % polygon.len();
        let there = heights[next];
        if here >= -slack {
            inside.push(a);
        }
        if here <= slack {
            outside.push(a);
        }
        if here.min(there) < -slack && here.max(there) > slack {
            let crossing = a + (polygon[next] - a) * (here / (here - there));
            inside.push(crossing);
            outside.push(crossing);
        }
    }
    (inside, outside)
}

/// Whether the segment from `a` to `b` reaches further than `slack` into the region `sides`.
pub(super) fn enters(a: Point, b: Point, sides: &[HalfPlane], slack: f64) -> bool {
    let (mut from, mut to) = (0.0_f64, 1.0_f64);
    for side in sides {
        let (start, end) = (side.height(a) - slack, side.height(b) - slack);
        match (start > 0.0, end > 0.0) {
            (false, false) => return false,
            (false, true) => from = from.max(start / (start - end)),
            (true, false) => to = to.min(start / (start - end)),
            (true, true) => {}
        }
    }
    from < to
}
