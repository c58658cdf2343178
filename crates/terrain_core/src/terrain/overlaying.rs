//! Carrying out the edits that are worked out as an overlay: pasting, slicing, shattering and loosening.

use super::Terrain;
use crate::clip::{self, Rule};
use crate::edit::{Action, Edit};
use crate::fracture::{Fracture, Subject};
use crate::index::Diff;
use crate::limits::{Cost, Limits};
use crate::values::Error;

/// What such an edit is going to do.
pub(super) enum Overlay {
    Paste(Diff, Cost),
    Fracture(Fracture),
}

impl Overlay {
    pub fn cost(&self) -> Cost {
        match *self {
            Self::Paste(_, cost) | Self::Fracture(Fracture { cost, .. }) => cost,
        }
    }
}

impl Terrain {
    /// `None` if the edit is one for the clipper.
    pub(super) fn plan_overlay(
        &self,
        edit: &Edit,
        rule: &Rule,
        limits: Limits,
    ) -> Result<Option<Overlay>, Error> {
        let (grid, index, brush) = (self.grid, &self.index, edit.brush());
        Ok(match (edit.action(), brush.stamp()) {
            (Action::Paste, Some(stamp)) => {
                let (diff, cost) = clip::paste(index, grid, (edit, rule), stamp, limits)?;
                Some(Overlay::Paste(diff, cost))
            }
            (Action::Slice | Action::Shatter | Action::Loosen, _) => {
                let bounds =
                    if edit.shatters_whole() { self.bounds() } else { self.rough_bounds() };
                let subject = Subject { grid, index, rules: &self.settings.pieces, bounds };
                Some(Overlay::Fracture(subject.cut(edit, rule, limits)?))
            }
            _ => None,
        })
    }
}
