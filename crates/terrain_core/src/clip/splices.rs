//! The edges that a plan takes out of cells and puts into them.

use super::rule::Rule;
use crate::grid::CellEdge;

/// The differences in any number of cells.
#[derive(Default)]
pub(super) struct Splices {
    /// Positions within their cell.
    pub removed: Vec<u32>,
    pub added: Vec<CellEdge>,
}

impl Splices {
    /// Applies the rule to both sides of the edge at the position `at`.
    #[inline]
    pub fn convert(&mut self, at: u32, CellEdge { segment, sides }: CellEdge, rule: &Rule) {
        let new = rule.convert_sides(sides);
        if new != Some(sides) {
            self.removed.push(at);
            self.added.extend(new.map(|sides| CellEdge { segment, sides }));
        }
    }
}
