//! The work done so far in one edit, against its limits.

use crate::limits::{Cost, Limits};
use crate::values::Error;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    limits: Cost,
    pub spent: Cost,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::NONE)
    }
}

impl Budget {
    pub fn new(Limits(limits): Limits) -> Self {
        Self { limits, spent: Cost::default() }
    }

    pub fn spend_edges(&mut self, edges: u64) -> Result<(), Error> {
        spend(&mut self.spent.edges, edges, self.limits.edges, "edges")
    }

    /// Each split also makes one more edge.
    pub(super) fn spend_splits(&mut self, splits: u64) -> Result<(), Error> {
        self.spend_edges(splits)?;
        spend(&mut self.spent.splits, splits, self.limits.splits, "splits of its edges")
    }

    pub(super) fn spend_cell(&mut self) -> Result<(), Error> {
        spend(&mut self.spent.cells, 1, self.limits.cells, "cells")
    }

    pub(super) fn spend(&mut self, crossings: usize, comparisons: u64) -> Result<(), Error> {
        let Self { limits, spent } = self;
        spend(&mut spent.crossings, crossings as u64, limits.crossings, "crossings")?;
        spend(&mut spent.comparisons, comparisons, limits.comparisons, "comparisons of edges")
    }
}

#[inline]
fn spend(spent: &mut u64, more: u64, limit: u64, what: &'static str) -> Result<(), Error> {
    *spent += more;
    if *spent > limit { Err(Error::TooComplex { what, limit }) } else { Ok(()) }
}
