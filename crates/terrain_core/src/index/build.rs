//! An index from edges that are already split at the walls.

use super::Index;
use crate::grid::{CellEdge, CellKey, GridEdge, Spot, Wall};
use crate::values::MaterialId;

/// The edge as each cell that holds it stores it, with the wall that it lies on there. A seam is in two.
pub(super) fn placed(edge: GridEdge) -> impl Iterator<Item = (CellKey, Option<Wall>, CellEdge)> {
    let key = CellKey::owning(edge.a, edge.b);
    let local = edge.local(key);
    let wall = local.wall();
    let copy =
        wall.map(|wall| (key.across(wall), Some(wall.opposite()), edge.local(key.across(wall))));
    [(key, wall, local)].into_iter().chain(copy)
}

/// What an edge adds to the material just above the bottom of its row: on the way to its cell's
/// corner, and on the way through the whole cell.
pub(super) fn shifts_along_bottom(wall: Option<Wall>, edge: CellEdge) -> (i32, i32) {
    let (a, b, jump) = (edge.segment.a, edge.segment.b, edge.sides.jump());
    let is_at_corner = wall == Some(Wall::Left) && a == Spot::new(0, 0);
    let rise = i32::from(b.y() == 0) - i32::from(a.y() == 0);
    (if is_at_corner { -jump } else { 0 }, if wall == Some(Wall::Right) { 0 } else { jump * rise })
}

impl Index {
    /// Stores `edges`, each of which must lie within one cell. Whether they make a valid terrain is
    /// not checked.
    pub fn from_edges(edges: impl IntoIterator<Item = GridEdge>) -> Self {
        let edges = edges.into_iter();
        let mut all = Vec::with_capacity(edges.size_hint().0);
        edges.for_each(|edge| all.extend(placed(edge)));
        all.sort_by_key(|&(key, wall, _)| (key, wall));
        let cells = || all.chunk_by(|a, b| a.0 == b.0);

        let mut index = Self::default();
        index.insert(&cells().map(|cell| cell[0].0).collect::<Vec<_>>());
        let mut edges = Vec::new();
        // The material just above the bottom of the row, which is air again at the row's end.
        let mut material = MaterialId::AIR;
        for cell in cells() {
            let mut corner = material;
            for &(_, wall, edge) in cell {
                let (to_corner, onwards) = shifts_along_bottom(wall, edge);
                (corner, material) = (corner.plus(to_corner), material.plus(onwards));
            }
            edges.clear();
            edges.extend(cell.iter().map(|placed| placed.2));
            let mut stored = index.cell_mut(cell[0].0);
            stored.set_corner(corner);
            stored.set_edges(&edges);
        }
        index
    }
}
