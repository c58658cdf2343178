//! Proves that a piece is large, without reading more of it than one triangle.

use super::scope::Scope;
use crate::grid::{CELL, CellEdge, GridBox, GridEdge, GridPoint, SpotBox};

/// In a cell with more edges than this, one window costs less than a scan for each new edge.
pub(super) const CROWDED: usize = 512;

/// Whether a triangle of at least this area, which opens into the solid from the middle of
/// `edge`, has no surface in it. `false` proves nothing.
pub(super) fn has_room(scope: &Scope, edge: GridEdge, area: f64) -> bool {
    // In half steps from the edge's start. The triangle is as wide as it is high.
    let place =
        |point: GridPoint| GridPoint { x: 2 * (point.x - edge.a.x), y: 2 * (point.y - edge.a.y) };
    let height = (8.0 * area).sqrt() / scope.grid.step + 8.0;
    if height > f64::from(16 * CELL) {
        return false;
    }
    let tip = GridPoint { x: edge.b.x - edge.a.x, y: edge.b.y - edge.a.y };
    let (x, y) = (f64::from(tip.x), f64::from(tip.y));
    let scale = height / (x * x + y * y).sqrt();
    let [right, left] = [0.5, -0.5].map(|along| GridPoint {
        x: tip.x + ((along * x - y) * scale) as i32,
        y: tip.y + ((along * y + x) * scale) as i32,
    });
    if scope.grid.area(tip.orient(right, left) / 4) < area {
        return false;
    }
    let corners = [tip, right, left];
    let mut extent = GridBox::EMPTY;
    for GridPoint { x, y } in corners {
        extent.include(GridPoint { x: edge.a.x + (x >> 1), y: edge.a.y + (y >> 1) });
    }
    extent.include(GridPoint { x: extent.max.x + 1, y: extent.max.y + 1 });
    let misses = |other: GridEdge| {
        let (a, b) = (place(other.a), place(other.b));
        let sides = corners.map(|corner| a.orient(b, corner));
        sides.iter().all(|&side| side >= 0)
            || sides.iter().all(|&side| side <= 0)
            || [(tip, right), (right, left), (left, tip)]
                .iter()
                .any(|&(from, to)| from.orient(to, a) <= 0 && from.orient(to, b) <= 0)
    };
    scope.index.cells_in(extent.cells()).all(|cell| {
        let span = SpotBox::clamped(extent, cell.key);
        let is_near =
            |other: &&CellEdge| span.overlaps_box_of(other.segment) && other.sides.is_exposed();
        cell.edges.len() <= CROWDED
            && cell.edges.iter().filter(is_near).all(|other| misses(other.global(cell.key)))
    })
}
