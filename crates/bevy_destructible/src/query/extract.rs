//! Copying solid out of the world.

use bevy::ecs::query::QueryFilter;
use terrain_core::{Brush, Edit, Error, Hardness, MaterialId, PieceRules};

use super::TerrainQuery;
use super::nearby::Members;
use crate::terrain::Terrain;

impl<F: QueryFilter> TerrainQuery<'_, '_, F> {
    /// A copy of all solid inside `brush`, with its materials and surfaces, in world coordinates. Its
    /// grid is about as fine as the finest that it comes from, and it has default settings.
    ///
    /// # Errors
    /// If the brush is not valid, or is out of a terrain's range or of the copy's.
    pub fn extract(&self, brush: &Brush) -> Result<Terrain, Error> {
        let Some(area) = brush.bounds()? else { return Ok(Terrain::new()) };
        let Members(members, skipped) = self.nearby.find(|bounds| bounds.overlaps(area));
        let steps =
            members.iter().map(|(it, terrain)| terrain.step() * it.placement.area_scale().sqrt());
        let Some(step) = steps.reduce(f64::min) else { return Ok(Terrain::new()) };
        let mut copy = Terrain::with_step(step.log2().round().exp2())?;
        for (placed, terrain) in members {
            let mut part =
                terrain.extract(&brush.clone().transformed(placed.placement.affine_to_local()))?;
            if !skipped.is_empty() {
                erase(&mut part, skipped)?;
            }
            copy.edit(&Edit::paste(&part).transformed(placed.placement.affine_to_world()))?;
        }
        Ok(copy)
    }
}

/// Takes out all of these materials, whatever their hardness and wear, and nothing else.
fn erase(part: &mut terrain_core::Terrain, materials: &[MaterialId]) -> Result<(), Error> {
    part.set_piece_rules(PieceRules::default())?;
    for &material in materials.iter().filter(|material| material.is_solid()) {
        part.set_hardness(material, Hardness::default())?;
        part.set_wear(material, MaterialId::AIR)?;
    }
    let nowhere = Brush::polygon([[0.0; 2]; 0]);
    part.edit(&Edit::keep(nowhere).only(materials.iter().copied())).map(drop)
}
