//! Copying solid out of the world.

use bevy::ecs::query::QueryFilter;
use terrain_core::{Brush, Edit, Error};

use super::TerrainQuery;
use crate::terrain::Terrain;

impl<F: QueryFilter> TerrainQuery<'_, '_, F> {
    /// A copy of all solid inside `brush`, with its materials and surfaces, in world coordinates. Its
    /// grid is about as fine as the finest that it comes from, and it has default settings.
    ///
    /// # Errors
    /// If the brush is not valid, or is out of a terrain's range or of the copy's.
    pub fn extract(&self, brush: &Brush) -> Result<Terrain, Error> {
        let Some(area) = brush.bounds()? else { return Ok(Terrain::new()) };
        let members = self.nearby.find(|bounds| bounds.overlaps(area)).0;
        let steps =
            members.iter().map(|(it, terrain)| terrain.step() * it.placement.area_scale().sqrt());
        let Some(step) = steps.reduce(f64::min) else { return Ok(Terrain::new()) };
        let mut copy = Terrain::with_step(step.log2().round().exp2())?;
        for (placed, terrain) in members {
            let part =
                terrain.extract(&brush.clone().transformed(placed.placement.affine_to_local()))?;
            copy.edit(&Edit::paste(&part).transformed(placed.placement.affine_to_world()))?;
        }
        Ok(copy)
    }
}
