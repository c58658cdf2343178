//! Checkpoints and rolling back. Each edit keeps a copy of the cells that it is about to write.

use std::collections::VecDeque;

use crate::edge::CellEdge;
use crate::grid::{CellKey, Window};
use crate::index::Index;
use crate::settings::Settings;
use crate::{Error, MaterialId, Terrain};

const DEFAULT_LIMIT: usize = 1024;

/// A state of a terrain that it can [roll back](Terrain::roll_back) to.
///
/// It names the state by its content, so it also holds for a clone, and again after rolling back
/// further and making the same edits anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Checkpoint(u64);

#[derive(Clone, Copy)]
struct SavedCell {
    key: CellKey,
    corner: MaterialId,
    edges: usize,
}

#[derive(Clone)]
struct Entry {
    /// The checksum that undoing this entry brings back.
    before: u64,
    cells: usize,
    settings: Option<Box<Settings>>,
}

/// All three queues run from the oldest to the newest.
#[derive(Clone)]
pub(crate) struct History {
    recording: bool,
    limit: usize,
    entries: VecDeque<Entry>,
    cells: VecDeque<SavedCell>,
    edges: VecDeque<CellEdge>,
    /// How many cells the edit under way has saved.
    open_cells: usize,
}

impl Default for History {
    fn default() -> Self {
        let (entries, cells, edges) = Default::default();
        Self { recording: false, limit: DEFAULT_LIMIT, entries, cells, edges, open_cells: 0 }
    }
}

impl History {
    pub fn save(&mut self, index: &Index, keys: impl Iterator<Item = CellKey>) {
        if !self.recording {
            return;
        }
        for cell in keys.map(|key| index.cell(key)) {
            self.cells.push_back(SavedCell {
                key: cell.key,
                corner: cell.corner,
                edges: cell.edges.len(),
            });
            self.edges.extend(cell.edges);
            self.open_cells += 1;
        }
    }

    /// Makes one entry of all that was saved since the last, or drops it if nothing changed.
    pub fn close_edit(&mut self, before: u64, changed: bool) {
        let cells = std::mem::take(&mut self.open_cells);
        if changed {
            self.push(Entry { before, cells, settings: None });
        } else if cells > 0 {
            let edges: usize =
                self.cells.drain(self.cells.len() - cells..).map(|cell| cell.edges).sum();
            self.edges.truncate(self.edges.len() - edges);
        }
    }

    pub fn save_settings(&mut self, before: u64, settings: Settings) {
        self.push(Entry { before, cells: 0, settings: Some(Box::new(settings)) });
    }

    fn push(&mut self, entry: Entry) {
        if self.recording {
            self.entries.push_back(entry);
            self.trim();
        }
    }

    fn trim(&mut self) {
        for oldest in self.entries.drain(..self.entries.len().saturating_sub(self.limit)) {
            let edges: usize = self.cells.drain(..oldest.cells).map(|cell| cell.edges).sum();
            self.edges.drain(..edges);
        }
    }
}

impl Terrain {
    /// Marks the present state. History is recorded from the first call on; until then it costs nothing.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, Terrain};
    ///
    /// let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 100.0))?;
    /// let (checkpoint, area) = (terrain.checkpoint(), terrain.area());
    /// terrain.edit(&Edit::carve(Brush::circle([100.0, 0.0], 30.0)))?;
    /// terrain.roll_back(checkpoint)?;
    /// assert_eq!(terrain.area(), area);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.history.recording = true;
        Checkpoint(self.checksum())
    }

    /// Sets how many edits can be undone; the default is 1,024. Edits that change nothing do not
    /// count, and each change of hardness or piece rules does.
    pub fn set_history_limit(&mut self, edits: usize) {
        self.history.limit = edits;
        self.history.trim();
    }

    /// Undoes everything since `checkpoint`, at the cost of the edits undone. Pieces that they took
    /// out come back.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`] if the history does not reach that state.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        if checkpoint.0 == self.checksum() {
            return Ok(());
        }
        let entries = &mut self.history.entries;
        let kept = entries
            .iter()
            .rposition(|entry| entry.before == checkpoint.0)
            .ok_or(Error::UnknownCheckpoint)?;
        for entry in entries.split_off(kept).into_iter().rev() {
            if let Some(settings) = entry.settings {
                self.swap_settings(*settings);
            }
            self.restore_cells(entry.cells);
        }
        Ok(())
    }

    fn restore_cells(&mut self, count: usize) {
        let Self { history: History { cells, edges, .. }, index, totals, journal, .. } = self;
        let first = cells.len() - count;
        let mut keys: Vec<CellKey> = cells.range(first..).map(|cell| cell.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let Some(window) =
            keys.iter().map(|&key| Window { min: key, max: key }).reduce(Window::union)
        else {
            return;
        };
        journal.record(totals.hash, window.grown(1));
        index.insert(&keys.iter().copied().filter(|&key| !index.contains(key)).collect::<Vec<_>>());
        let mut buffer = Vec::new();
        for saved in cells.drain(first..).rev() {
            buffer.clear();
            buffer.extend(edges.drain(edges.len() - saved.edges..));
            totals.count(index.cell(saved.key).owned(), -1);
            let mut cell = index.cell_mut(saved.key);
            cell.set_corner(saved.corner);
            cell.set_edges(&buffer);
            totals.count(index.cell(saved.key).owned(), 1);
        }
        index.prune(&keys);
    }
}
