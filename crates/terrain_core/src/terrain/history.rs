//! What rolling back needs. Each edit keeps a copy of the cells that it is about to write.

use std::collections::VecDeque;

use super::Terrain;
use crate::edit::Settings;
use crate::grid::{CellEdge, CellKey};
use crate::index::Index;
use crate::values::MaterialId;

const DEFAULT_LIMIT: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct SavedCell {
    pub key: CellKey,
    pub corner: MaterialId,
    pub edges: usize,
}

#[derive(Clone)]
pub(super) struct Entry {
    /// The checksum that undoing this entry brings back.
    pub before: u64,
    pub cells: usize,
    pub replaced: Option<Replaced>,
}

/// What was swapped out as a whole.
#[derive(Clone)]
pub(super) enum Replaced {
    Settings(Box<Settings>),
    /// Without a history.
    Terrain(Box<Terrain>),
}

/// All three queues run from the oldest to the newest.
#[derive(Clone)]
pub(super) struct History {
    pub recording: bool,
    pub limit: usize,
    pub entries: VecDeque<Entry>,
    pub cells: VecDeque<SavedCell>,
    pub edges: VecDeque<CellEdge>,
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
            self.push(Entry { before, cells, replaced: None });
        } else if cells > 0 {
            let edges: usize =
                self.cells.drain(self.cells.len() - cells..).map(|cell| cell.edges).sum();
            self.edges.truncate(self.edges.len() - edges);
        }
    }

    pub fn save_whole(&mut self, before: u64, replaced: Replaced) {
        self.push(Entry { before, cells: 0, replaced: Some(replaced) });
    }

    fn push(&mut self, entry: Entry) {
        if self.recording {
            self.entries.push_back(entry);
            self.trim();
        }
    }

    pub fn trim(&mut self) {
        for oldest in self.entries.drain(..self.entries.len().saturating_sub(self.limit)) {
            let edges: usize = self.cells.drain(..oldest.cells).map(|cell| cell.edges).sum();
            self.edges.drain(..edges);
        }
    }
}
