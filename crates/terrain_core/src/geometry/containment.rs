//! Whether a polygon holds a point or another polygon.

use super::determinant::sign;
use super::{GeometryError, Line, Segment, finite};
use crate::values::{Bounds, FillRule, Point, Polygon};

/// Where a point is, relative to a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// In the filled area.
    Inside,
    /// On an edge or a vertex.
    Boundary,
    /// Outside, or in a hole.
    Outside,
}

/// Where a point is relative to one closed ring, which may run either way and cross itself.
pub fn point_in_ring(
    point: impl Into<Point>,
    ring: &[Point],
    rule: FillRule,
) -> Result<Location, GeometryError> {
    Ok(locate(finite(point)?, &edges([ring])?, rule))
}

/// Where a point is relative to a polygon with holes. Each ring may run either way.
pub fn point_in_polygon(
    point: impl Into<Point>,
    polygon: &Polygon,
) -> Result<Location, GeometryError> {
    Ok(locate(finite(point)?, &polygon_edges(polygon)?, FillRule::EvenOdd))
}

/// Whether every point of `inner` is inside `outer` or on its boundary, so a polygon is within
/// itself.
///
/// Rings may run either way and touch, but the rings of one polygon must not cross. The cost is the
/// square of the number of vertices.
pub fn polygon_within_polygon(inner: &Polygon, outer: &Polygon) -> Result<bool, GeometryError> {
    let (inner, outer) = (polygon_edges(inner)?, polygon_edges(outer)?);
    let Some(bounds) = Bounds::around(inner.iter().map(|edge| edge.start)) else { return Ok(true) };
    let escapes = |edge: &Segment| {
        locate(edge.start, &outer, FillRule::EvenOdd) == Location::Outside
            || outer.iter().any(|other| straddles(edge, other) && straddles(other, edge))
    };
    if inner.iter().any(escapes) {
        return Ok(false);
    }
    // No edges cross, so they meet only at vertices. Every face between them lies beside a stretch
    // that starts at a vertex, and it is enough to look to both sides there.
    for (index, edge) in inner.iter().chain(&outer).enumerate() {
        if !Bounds::new(edge.start, edge.end).overlaps(bounds) {
            continue;
        }
        let vertices = inner.iter().chain(&outer).map(|other| other.start);
        for origin in vertices.filter(|&vertex| vertex != edge.end && edge.contains(vertex)) {
            let line = Line { origin, direction: [edge.start, edge.end] };
            let in_outer = [1, -1].map(|side| filled_beside(line, side, &outer));
            let in_inner = [1, -1].map(|side| filled_beside(line, side, &inner));
            let edge_escapes = index < inner.len() && in_outer == [false; 2];
            if edge_escapes || (0..2).any(|side| in_inner[side] && !in_outer[side]) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn polygon_edges(polygon: &Polygon) -> Result<Vec<Segment>, GeometryError> {
    edges(polygon.rings())
}

fn edges<'a>(rings: impl IntoIterator<Item = &'a [Point]>) -> Result<Vec<Segment>, GeometryError> {
    let pairs = rings.into_iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    pairs.map(|(&start, &end)| Segment::new(start, end)).collect()
}

/// Where a finite point is relative to the closed rings that `edges` form.
pub(crate) fn locate(point: Point, edges: &[Segment], rule: FillRule) -> Location {
    let mut winding = 0_i64;
    for edge in edges {
        if edge.contains(point) {
            return Location::Boundary;
        }
        let rise = i32::from(edge.end.y > point.y) - i32::from(edge.start.y > point.y);
        if rise != 0 && sign([edge.start, edge.end], [edge.start, point]) == rise {
            winding += i64::from(rise);
        }
    }
    if rule.contains(winding) { Location::Inside } else { Location::Outside }
}

/// Whether the ends of `other` lie strictly on opposite sides of the line through `edge`.
fn straddles(edge: &Segment, other: &Segment) -> bool {
    let side = |point| sign([edge.start, edge.end], [edge.start, point]);
    side(other.start) * side(other.end) < 0
}

/// Whether the rings fill the place just after the line's origin and just to one `side` of it.
fn filled_beside(line: Line, side: i32, edges: &[Segment]) -> bool {
    let crosses_ahead = |edge: &&Segment| {
        let (starts_beside, ends_beside) =
            (line.side(edge.start) == side, line.side(edge.end) == side);
        let turn = if ends_beside { side } else { -side };
        starts_beside != ends_beside
            && sign([edge.start, edge.end], [edge.start, line.origin]) == turn
    };
    edges.iter().filter(crosses_ahead).count() % 2 == 1
}
