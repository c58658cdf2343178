//! The surface in and around some cells, in the body's frame.

use bevy::math::DVec2;
use terrain_core::{Bounds, Edge, Point, Terrain};

use super::frame::Frame;

/// An edge with solid on its left.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) a: DVec2,
    pub(super) b: DVec2,
    pub(super) normal: DVec2,
}

impl Line {
    pub(super) fn new([a, b]: [Point; 2], frame: &Frame) -> Self {
        let (a, b) = (frame.stretched(a), frame.stretched(b));
        let (a, b) = if frame.stretch.determinant() < 0.0 { (b, a) } else { (a, b) };
        Self { a, b, normal: -(b - a).perp().normalize() }
    }
}

#[derive(Default)]
pub(super) struct Surface {
    /// Sorted by their starts, and by their ends.
    lines: [Vec<Line>; 2],
    /// The box around each of the first of those, sorted by its left side.
    boxes: Vec<(DVec2, DVec2, usize)>,
    /// The width of the widest box.
    widest: f64,
    /// How far rounding to the grid can have moved a vertex.
    blur: f64,
}

impl Surface {
    pub(super) fn new(terrain: &Terrain, bounds: Bounds, frame: &Frame) -> Self {
        let edges = terrain.edges_in(bounds).filter(Edge::is_surface);
        let mut starts: Vec<_> = edges.map(|edge| Line::new([edge.a, edge.b], frame)).collect();
        starts.sort_unstable_by_key(|line| (key(line.a), key(line.b)));
        let mut ends = starts.clone();
        ends.sort_unstable_by_key(|line| (key(line.b), key(line.a)));
        let around = |(at, line): (usize, &Line)| (line.a.min(line.b), line.a.max(line.b), at);
        let mut boxes: Vec<_> = starts.iter().enumerate().map(around).collect();
        boxes.sort_unstable_by(|p, q| p.0.x.total_cmp(&q.0.x));
        let widest = boxes.iter().map(|(min, max, _)| max.x - min.x).fold(0.0, f64::max);
        Self {
            lines: [starts, ends],
            boxes,
            widest,
            blur: 2.0 * terrain.step() * frame.scales().max_element(),
        }
    }

    /// The normals of the lines that start at `point`.
    pub(super) fn leaving(&self, point: DVec2) -> impl Iterator<Item = DVec2> {
        meeting(&self.lines[0], point, |line| line.a)
    }

    /// The normals of the lines that end at `point`.
    pub(super) fn arriving(&self, point: DVec2) -> impl Iterator<Item = DVec2> {
        meeting(&self.lines[1], point, |line| line.b)
    }

    /// Whether a path that starts and ends on `side` stays in the solid behind it.
    pub(super) fn covers(&self, side: Line, path: &[DVec2]) -> bool {
        let min = path.iter().copied().fold(DVec2::MAX, DVec2::min);
        let max = path.iter().copied().fold(DVec2::MIN, DVec2::max);
        let first = self.boxes.partition_point(|it| it.0.x < min.x - self.widest);
        let last = self.boxes.partition_point(|it| it.0.x <= max.x);
        let near = (self.boxes[first..last.max(first)].iter())
            .filter(|(low, high, _)| high.x >= min.x && high.y >= min.y && low.y <= max.y)
            .map(|&(.., at)| &self.lines[0][at]);
        let is_in_line = |line: &Line| {
            let height = |point: DVec2| (point - side.a).dot(side.normal).abs();
            line.normal.dot(side.normal) > 0.0 && height(line.a).max(height(line.b)) <= self.blur
        };
        let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a)
        };
        near.filter(|line| !is_in_line(line)).all(|line| {
            let line = [line.a, line.b];
            let mut legs = path.windows(2).map(|leg| [leg[0], leg[1]]);
            legs.all(|leg| straddles(line, leg) >= 0.0 || straddles(leg, line) > 0.0)
        })
    }
}

fn meeting(
    lines: &[Line],
    point: DVec2,
    end: impl Fn(&Line) -> DVec2,
) -> impl Iterator<Item = DVec2> {
    let wanted = key(point);
    let from = lines.partition_point(|line| key(end(line)) < wanted);
    lines[from..].iter().take_while(move |line| end(line) == point).map(|line| line.normal)
}

/// Equal for equal points, and ordered.
fn key(point: DVec2) -> u128 {
    u128::from((point.x + 0.0).to_bits()) << 64 | u128::from((point.y + 0.0).to_bits())
}
