//! Where a terrain changed lately, for whatever is built from it.

use std::collections::VecDeque;

use crate::grid::CellBox;

const LENGTH: usize = 1024;

/// Where the latest commits were, each with the hash of the edges before it.
#[derive(Clone, Default)]
pub(crate) struct Journal(VecDeque<(u64, CellBox)>);

impl Journal {
    pub fn record(&mut self, before: u64, window: CellBox) {
        if self.0.len() == LENGTH {
            self.0.pop_front();
        }
        self.0.push_back((before, window));
    }

    /// All that changed since the edges had this hash, if that is recent enough to be known.
    pub fn since(&self, hash: u64) -> Option<impl Iterator<Item = CellBox> + Clone + '_> {
        let first = self.0.iter().rposition(|entry| entry.0 == hash)?;
        Some(self.0.range(first..).map(|entry| entry.1))
    }
}
