//! Takes whole pieces out of an index.
//!
//! A piece borders on air alone, so its edges can simply be dropped, with no clipping.

use crate::grid::{CellEdge, CellKey, CellSegment, Spot};
use crate::index::{Cell, Diff, Index};
use crate::values::MaterialId;

/// What is left of each cell that holds some of the pieces.
#[derive(Default)]
pub(crate) struct Erasure {
    /// In order, each with its corner and its number of edges.
    cells: Vec<(CellKey, MaterialId, usize)>,
    edges: Vec<CellEdge>,
    diff: Diff,
}

impl Erasure {
    /// Each of the `pieces` holds a copy of one piece of `index`. `None` if one touches the end of a
    /// seam that stays, since only the clipper knows how to join seams.
    pub fn plan<'a>(index: &Index, pieces: impl Iterator<Item = &'a Index>) -> Option<Self> {
        let mut taken: Vec<Cell> = pieces.flat_map(Index::cells).collect();
        taken.sort_by_key(|cell| cell.key);
        let mut erasure = Self::default();
        let (mut gone, mut ends): (Vec<CellSegment>, Vec<Spot>) = Default::default();
        for taken in taken.chunk_by(|a, b| a.key == b.key) {
            let (cell, start) = (index.cell(taken[0].key), erasure.edges.len());
            erasure.diff.removed.extend(taken.iter().flat_map(|cell| cell.owned()));
            gone.clear();
            gone.extend(taken.iter().flat_map(|cell| cell.edges).map(|edge| edge.segment));
            if gone.len() < cell.edges.len() {
                gone.sort_unstable();
                let stays = |edge: &&CellEdge| gone.binary_search(&edge.segment).is_err();
                erasure.edges.extend(cell.edges.iter().filter(stays));
                if cell.seams().iter().any(|seam| stays(&seam)) {
                    ends.clear();
                    ends.extend(gone.iter().flat_map(|segment| [segment.a, segment.b]));
                    ends.sort_unstable();
                    // Of two seams that could be joined, one ends where the other starts.
                    let mut starts = cell.seams().iter().filter(stays).map(|seam| seam.segment.a);
                    if starts.any(|start| ends.binary_search(&start).is_ok()) {
                        return None;
                    }
                }
            }
            let is_corner_taken = taken.iter().any(|cell| cell.corner.is_solid());
            let corner = if is_corner_taken { MaterialId::AIR } else { cell.corner };
            erasure.cells.push((cell.key, corner, erasure.edges.len() - start));
        }
        Some(erasure)
    }

    /// The cells that committing will write, in order.
    pub fn cells(&self) -> impl Iterator<Item = CellKey> {
        self.cells.iter().map(|cell| cell.0)
    }

    /// Carries out the plan, which was made for this index.
    pub fn commit(self, index: &mut Index) -> Diff {
        let mut edges = self.edges.as_slice();
        for &(key, corner, count) in &self.cells {
            let (own, rest) = edges.split_at(count);
            let mut cell = index.cell_mut(key);
            cell.set_corner(corner);
            cell.set_edges(own);
            edges = rest;
        }
        index.prune(&self.cells().collect::<Vec<_>>());
        self.diff
    }
}
