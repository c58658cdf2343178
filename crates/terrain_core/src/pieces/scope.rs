//! A terrain just after an edit, and the windows through which it is read.

use rustc_hash::FxHashSet;

use super::parts::Part;
use crate::contour::Section;
use crate::edit::PieceRules;
use crate::grid::{CellBox, Grid, GridBox, GridEdge};
use crate::index::{Diff, Index};

/// What an edit can do to the solid, rounding aside.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Removes,
    Fills,
    Paints,
}

/// A terrain just after an edit.
pub(crate) struct Scope<'a> {
    pub grid: Grid,
    pub index: &'a Index,
    pub edge_count: usize,
    pub rules: &'a PieceRules,
    pub effect: Effect,
    pub diff: &'a Diff,
    /// A box around the diff.
    pub edited: GridBox,
}

impl Scope<'_> {
    /// Whether twice this area, in square steps, is under the minimum.
    pub(super) fn is_small(&self, area: i64) -> bool {
        self.grid.area(area) < self.rules.min_area
    }

    pub(super) fn may_be_crumb(&self, part: &Part) -> bool {
        !part.is_open && self.is_small(part.area)
    }

    /// Asks about ever larger windows until there is an answer. `ask` must give one when no part is
    /// open, and the windows depend on the terrain's shape alone.
    pub(super) fn search<T>(
        &self,
        mut window: CellBox,
        mut ask: impl FnMut(Section) -> Option<T>,
    ) -> T {
        /// In a window with fewer edges than this, another try costs little.
        const FEW: usize = 2048;
        loop {
            // A window with much of the terrain in it would cost more in tries than all of it does.
            let edges: usize = self.index.cells_in(window).map(|cell| cell.edges.len()).sum();
            let section = if edges > FEW.max(self.edge_count / 3) {
                Section::whole(self.index)
            } else {
                Section::of(self.index, window)
            };
            if let Some(answer) = ask(section) {
                return answer;
            }
            let CellBox { min, max } = window;
            window = window.grown(1 + (max.row - min.row).min(max.col - min.col) / 3);
        }
    }
}

/// A set of edges, whichever way they run.
pub(super) struct EdgeSet {
    extent: GridBox,
    edges: FxHashSet<GridEdge>,
}

impl EdgeSet {
    /// The `edges` have `a < b`, and are within `extent`.
    pub fn new(edges: &[GridEdge], extent: GridBox) -> Self {
        Self { extent, edges: edges.iter().copied().collect() }
    }

    pub fn contains(&self, edge: &GridEdge) -> bool {
        self.extent.contains(edge.a) && self.edges.contains(&edge.ascending())
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, edge: &GridEdge) -> bool {
        self.extent.contains(edge.a) && self.edges.remove(&edge.ascending())
    }
}
