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
    /// [Converts](Self::convert) the edges at these positions.
    #[inline]
    pub fn convert_all(
        &mut self,
        positions: impl Iterator<Item = u32>,
        edges: &[CellEdge],
        rule: &Rule,
    ) {
        for at in positions {
            let edge = edges[at as usize];
            if rule.convert(edge.sides.left) == rule.convert(edge.sides.right) {
                self.removed.push(at);
            } else {
                self.convert(at, edge, rule);
            }
        }
    }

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
