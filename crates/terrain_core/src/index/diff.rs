//! What an edit changed, edge by edge.

use super::Index;
use super::build::{placed, shifts_along_bottom};
use crate::grid::{CellEdge, CellKey, GridEdge};
use crate::values::MaterialId;

/// The edges that an edit removed and added, each with `a < b`.
#[derive(Clone, Default)]
pub(crate) struct Diff {
    pub removed: Vec<GridEdge>,
    pub added: Vec<GridEdge>,
}

impl Index {
    /// Each cell that `diff` has edges in, in order, with the corner that it has afterwards.
    pub fn corners_after(&self, diff: &Diff) -> Vec<(CellKey, MaterialId)> {
        // Corners are sums over the edges before them in their row, so their changes are too.
        let mut shifts = Vec::with_capacity(diff.removed.len() + diff.added.len());
        for (edges, sign) in [(&diff.removed, -1), (&diff.added, 1)] {
            for (key, wall, edge) in edges.iter().flat_map(|&edge| placed(edge)) {
                let (to_corner, onwards) = shifts_along_bottom(wall, edge);
                shifts.push((key, sign * to_corner, sign * onwards));
            }
        }
        shifts.sort_by_key(|shift| shift.0);
        let mut so_far = MaterialId::AIR;
        let corner = |cell: &[(CellKey, i32, i32)]| {
            let mut corner = self.cell(cell[0].0).corner.plus(so_far.0.into());
            for &(_, to_corner, onwards) in cell {
                (corner, so_far) = (corner.plus(to_corner), so_far.plus(onwards));
            }
            (cell[0].0, corner)
        };
        shifts.chunk_by(|a, b| a.0 == b.0).map(corner).collect()
    }

    /// Makes the changes of `diff`. `corners` has each cell that they are in, in order, with its new corner.
    pub fn apply(&mut self, corners: &[(CellKey, MaterialId)], diff: &Diff) {
        let [removed, added] = [&diff.removed, &diff.added].map(|edges| {
            let mut all: Vec<_> = edges
                .iter()
                .flat_map(|&edge| placed(edge))
                .map(|(key, _, edge)| (key, edge))
                .collect();
            all.sort_unstable();
            all
        });
        let (mut removed, mut added) = (removed.as_slice(), added.as_slice());
        let keys: Vec<_> = corners.iter().map(|&(key, _)| key).collect();
        self.insert(&keys.iter().copied().filter(|&key| !self.contains(key)).collect::<Vec<_>>());
        let mut edges: Vec<CellEdge> = Vec::new();
        for &(key, corner) in corners {
            let (gone, new);
            (gone, removed) = removed.split_at(removed.partition_point(|other| other.0 <= key));
            (new, added) = added.split_at(added.partition_point(|other| other.0 <= key));
            let mut cell = self.cell_mut(key);
            edges.clear();
            edges.extend(
                cell.edges().iter().filter(|&&edge| gone.binary_search(&(key, edge)).is_err()),
            );
            edges.extend(new.iter().map(|&(_, edge)| edge));
            edges.sort_by_key(|edge| edge.wall().is_some());
            cell.set_corner(corner);
            cell.set_edges(&edges);
        }
        self.prune(&keys);
    }
}
