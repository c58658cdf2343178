//! Follows a ring through the index, edge by edge.

use crate::contour::is_sharper_left;
use crate::grid::{GridEdge, GridPoint};
use crate::index::{Cell, Index};

pub(super) const CLOSED: &str = "every ring of a terrain is closed";

/// The edge from `b` on the ring that comes from `a`. `cell` is the last one looked in.
pub(super) fn next_edge<'a>(
    index: &'a Index,
    cell: &mut Cell<'a>,
    a: GridPoint,
    b: GridPoint,
) -> GridEdge {
    let mut best: Option<GridEdge> = None;
    for key in b.cells().keys() {
        if cell.key != key {
            *cell = index.cell(key);
        }
        let spot = key.local(b);
        for edge in
            cell.edges.iter().filter(|edge| edge.segment.ends_at(spot) && edge.sides.is_exposed())
        {
            let edge = edge.global(key).solid_left();
            if edge.a == b && best.is_none_or(|best| is_sharper_left(a, b, edge.b, best.b)) {
                best = Some(edge);
            }
        }
    }
    best.expect(CLOSED)
}
