//! The commonest split: a cut knocks small, whole pieces off a much larger one.
//!
//! The census has been around each of them. If one triangle of solid beside the remaining ring is larger
//! than them all, they are loose, and no window has to be taken apart. Anything else is left to
//! [`families`](super::families), which would give the same parts.

use super::census::{Loop, Severed};
use super::outline::next_edge;
use super::parts::Part;
use super::room::has_room;
use super::scope::Scope;
use crate::grid::{GridBox, GridEdge, GridPoint, SpotBox};

/// At how many places on the remaining ring a triangle is tried, and how many edges apart they are.
const TRIES: usize = 8;
const SPACING: usize = 3;
/// With more pairs of edges to compare than this, a window costs less.
const MOST_PAIRS: usize = 1 << 14;

/// The loose parts in the order of their keys. The edit only removes, and there are no anchors.
pub(super) fn find(scope: &Scope, severed: &Severed) -> Option<Vec<Part>> {
    let largest = severed.rings.iter().map(|ring| ring.area).max()?;
    let (index, [a, b]) = (scope.index, severed.stem);
    let mut cell = index.cell(b.cell());
    let onward = |edge: &GridEdge| Some(next_edge(index, &mut cell, edge.a, edge.b));
    let first = next_edge(index, &mut index.cell(b.cell()), a, b);
    let mut tries = std::iter::successors(Some(first), onward).step_by(SPACING).take(TRIES);
    tries.find(|&edge| has_room(scope, edge, scope.grid.area(largest + 1 + (largest >> 20))))?;

    let part = |ring: &Loop| part_within(scope, ring.edge, ring.area);
    let mut parts: Vec<_> = severed.rings.iter().map(part).collect::<Option<_>>()?;
    parts.sort_unstable_by_key(Part::key);
    Some(parts)
}

/// The part in the outer ring that has this edge, unless it has a hole.
fn part_within(scope: &Scope, [a, b]: [GridPoint; 2], area: i64) -> Option<Part> {
    let (mut cell, mut extent) = (scope.index.cell(b.cell()), GridBox::EMPTY);
    let (mut border, mut last) = (Vec::with_capacity(16), [a, b]);
    while border.is_empty() || last != [a, b] {
        let edge = next_edge(scope.index, &mut cell, last[0], last[1]);
        extent.include(edge.b);
        border.push(edge);
        last = [edge.a, edge.b];
    }
    let ends = |edge: &GridEdge| (edge.a.bits(), edge.b.bits());
    let first = (0..border.len()).min_by_key(|&i| ends(&border[i]))?;
    border.rotate_left(first);

    let mut own: Vec<_> = border.iter().map(ends).collect();
    own.sort_unstable();
    let (mut buried, mut pairs) = (Vec::new(), 0);
    for cell in scope.index.cells_in(extent.cells()) {
        let span = SpotBox::clamped(extent, cell.key);
        let edges = cell.inner().iter().copied().chain(cell.owned_seams());
        for edge in
            edges.filter(|edge| span.contains(edge.segment.a) & span.contains(edge.segment.b))
        {
            let edge = edge.global(cell.key);
            if own.binary_search(&ends(&edge.solid_left())).is_ok() {
                continue;
            }
            pairs += border.len();
            let is_inside = goes_around(&border, edge);
            if pairs > MOST_PAIRS || (is_inside && edge.sides.is_exposed()) {
                return None;
            }
            buried.extend(is_inside.then_some(edge));
        }
    }
    Some(Part { border, buried, area, is_open: false })
}

/// Whether the ring goes around an edge that is not on it.
fn goes_around(ring: &[GridEdge], GridEdge { a, b, .. }: GridEdge) -> bool {
    let spanning = ring.iter().filter(|it| (2 * it.a.x <= a.x + b.x) != (2 * it.b.x <= a.x + b.x));
    let is_under =
        |it: &&GridEdge| (it.a.orient(it.b, a) + it.a.orient(it.b, b) > 0) == (it.a.x < it.b.x);
    spanning.filter(is_under).count() % 2 == 1
}
