//! What an edit changed, edge by edge.

use super::Index;
use super::build::placed;
use crate::grid::{CellEdge, CellKey, GridEdge, Wall};
use crate::values::MaterialId;

/// The edges that an edit removed and added, each with `a < b`.
#[derive(Clone, Default)]
pub(crate) struct Diff {
    pub removed: Vec<GridEdge>,
    pub added: Vec<GridEdge>,
}

impl Index {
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
            edges.sort_by_key(|edge| Wall::under(edge.segment.a, edge.segment.b).is_some());
            cell.set_corner(corner);
            cell.set_edges(&edges);
        }
        self.prune(&keys);
    }
}
