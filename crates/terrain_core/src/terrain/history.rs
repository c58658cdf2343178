//! What rolling back needs: for each edit, the edges that it removed and added.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Terrain;
use crate::edit::Settings;
use crate::grid::CellKey;
use crate::index::{Diff, Index};
use crate::values::MaterialId;

const DEFAULT_LIMIT: usize = 1024;

/// One change, as what takes it back.
#[derive(Clone)]
pub(super) enum Undo {
    /// The cells that were written, in order, with their old corners.
    Edges(Vec<(CellKey, MaterialId)>, Diff),
    Settings(Box<Settings>),
    /// Without a history.
    Terrain(Box<Terrain>),
}

#[derive(Clone)]
pub(super) struct History {
    pub recording: bool,
    limit: usize,
    /// Oldest first, each with the checksum that undoing it brings back. Clones share them.
    entries: VecDeque<(u64, Arc<[Undo]>)>,
    /// The changes of the entry under way.
    open: Vec<Undo>,
}

impl Default for History {
    fn default() -> Self {
        Self { recording: false, limit: DEFAULT_LIMIT, entries: VecDeque::new(), open: Vec::new() }
    }
}

impl History {
    /// Notes the cells that are about to be written.
    pub fn save_corners(&mut self, index: &Index, keys: impl Iterator<Item = CellKey>) {
        if self.recording {
            let corners = keys.map(|key| (key, index.cell(key).corner)).collect();
            self.open.push(Undo::Edges(corners, Diff::default()));
        }
    }

    /// Notes what writing them did.
    pub fn save_diff(&mut self, diff: &Diff) {
        if let Some(Undo::Edges(_, inverse)) = self.open.last_mut() {
            *inverse = Diff { removed: diff.added.clone(), added: diff.removed.clone() };
        }
    }

    /// Makes one entry of all that was saved since the last, or drops it if nothing changed.
    pub fn close_edit(&mut self, before: u64, changed: bool) {
        if changed && self.recording {
            self.entries.push_back((before, self.open.drain(..).collect()));
            self.set_limit(self.limit);
        }
        self.open.clear();
    }

    pub fn save_whole(&mut self, before: u64, undo: Undo) {
        self.open.extend(self.recording.then_some(undo));
        self.close_edit(before, true);
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.entries.drain(..self.entries.len().saturating_sub(limit));
    }

    /// Takes out the entries since the terrain last had this checksum, newest first.
    pub fn take_since(&mut self, checksum: u64) -> Option<Vec<Arc<[Undo]>>> {
        let kept = self.entries.iter().rposition(|entry| entry.0 == checksum)?;
        Some(self.entries.drain(kept..).rev().map(|entry| entry.1).collect())
    }
}
