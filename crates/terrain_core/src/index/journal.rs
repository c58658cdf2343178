//! Where a terrain changed lately, for whatever is built from it.

use std::collections::VecDeque;

use super::diff::Diff;
use crate::grid::CellBox;

/// How many commits are remembered.
const LENGTH: usize = 1024;
/// A large commit is kept as a box for each band of this many rows, or of more if that would make too
/// many bands. A slanted cut then does not count as all of the box around it.
const BAND_ROWS: i32 = 4;
const MAX_BANDS: i32 = 256;

#[derive(Clone, Default)]
pub(crate) struct Journal {
    /// For each commit, the hash of the edges before it and its number of boxes.
    commits: VecDeque<(u64, usize)>,
    boxes: VecDeque<CellBox>,
}

impl Journal {
    /// `around` is the box around `diff`.
    pub fn record(&mut self, before: u64, diff: &Diff, around: CellBox) {
        if self.commits.len() == LENGTH
            && let Some((_, count)) = self.commits.pop_front()
        {
            self.boxes.drain(..count);
        }
        let (CellBox { min, max }, first) = (around, self.boxes.len());
        if (max.row - min.row).min(max.col - min.col) <= BAND_ROWS {
            self.boxes.push_back(around);
        } else {
            // Whatever changed lies between two changed edges of its own row.
            let rows = BAND_ROWS * (1 + (max.row - min.row) / (BAND_ROWS * MAX_BANDS));
            let band = |row: i32| (row.div_euclid(rows) - min.row.div_euclid(rows)) as usize;
            let mut bands: Vec<Option<CellBox>> = vec![None; band(max.row) + 1];
            let edges = diff.removed.iter().chain(&diff.added);
            for key in edges.flat_map(|edge| edge.extent().cells().keys()) {
                let (cell, band) = (CellBox { min: key, max: key }, &mut bands[band(key.row)]);
                *band = Some(band.map_or(cell, |band| band.union(cell)));
            }
            self.boxes.extend(bands.into_iter().flatten());
        }
        self.commits.push_back((before, self.boxes.len() - first));
    }

    /// All that changed since the edges had this hash, if that is recent enough to be known.
    pub fn since(&self, hash: u64) -> Option<impl Iterator<Item = CellBox> + '_> {
        let first = self.commits.iter().rposition(|commit| commit.0 == hash)?;
        let count: usize = self.commits.range(first..).map(|commit| commit.1).sum();
        Some(self.boxes.range(self.boxes.len() - count..).copied())
    }
}

#[cfg(test)]
mod tests {
    use crate::edit::{Brush, Edit};
    use crate::terrain::Terrain;

    #[test]
    fn slanted_cut_counts_as_the_cells_along_it() {
        let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 9000.0)).unwrap();
        let before = terrain.totals.hash;
        terrain.edit(&Edit::carve(Brush::capsule([-6400.0; 2], [6400.0; 2], 3.0))).unwrap();
        let cells = terrain.journal.since(before).unwrap().flat_map(super::CellBox::keys).count();
        // It crosses 200 rows, and the box around it has 40,000 cells.
        assert!((200..200 * 8).contains(&cells), "{cells}");
    }
}
