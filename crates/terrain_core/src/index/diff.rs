//! What an edit changed, edge by edge.

use crate::grid::GridEdge;

/// The edges that an edit removed and added, each with `a < b`.
#[derive(Default)]
pub(crate) struct Diff {
    pub removed: Vec<GridEdge>,
    pub added: Vec<GridEdge>,
}
