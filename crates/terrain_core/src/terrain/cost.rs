//! What an edit would take.

use super::Terrain;
use crate::clip::{Clipper, Rule};
use crate::edit::Edit;
use crate::limits::{Cost, Limits};
use crate::values::Error;

impl Terrain {
    /// What `edit` would cost, without carrying it out. Asking takes about as long as the clipping
    /// does, and stops at the `limits`. Finding pieces is not counted.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, Limits, Terrain};
    ///
    /// let terrain = Terrain::from_brush(Brush::rectangle([0.0, -45.0], [400.0, 100.0], 0.0))?;
    /// let shaft = Edit::carve(Brush::rectangle([30.0, 5.0], [10.0, 8.0], 0.0));
    /// let cost = terrain.cost(&shaft, Limits::default())?;
    /// assert_eq!((cost.edges, cost.cells, cost.crossings), (4, 1, 2));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// The error that [`Self::edit_within`] would give.
    pub fn cost(&self, edit: &Edit, limits: Limits) -> Result<Cost, Error> {
        let rule = Rule::new(edit, &self.settings)?;
        if let Some(overlay) = self.plan_overlay(edit, &rule, limits)? {
            return Ok(overlay.cost());
        }
        let mut clipper = Clipper::default();
        clipper.strokes.set_brush(edit.brush(), self.grid, limits)?;
        clipper.plan(&self.index, &rule)
    }
}
