//! From a raster of materials to a terrain.

use std::collections::BTreeMap;

use super::raster::{Around, Corner, Raster};
use super::smooth::Smoother;
use super::{Level, LevelError};
use crate::edit::{Brush, Edit};
use crate::terrain::Terrain;
use crate::values::{FillRule, MaterialId, Point, Surface};

impl Raster {
    /// Fills an empty terrain. `place` moves a point of the raster to the terrain's units.
    pub fn trace(
        self,
        exact: bool,
        place: impl Fn(Point) -> Point,
        mut terrain: Terrain,
    ) -> Result<Terrain, LevelError> {
        let layers = self.rings(exact, place)?;
        drop(self);
        // Ground comes first and holds all the solid, so that no gap can open between materials.
        for (material, rings) in layers {
            let brush = Brush::rings(rings, FillRule::NonZero);
            let edit = match MaterialId(material) {
                MaterialId::GROUND => Edit::replace(brush, MaterialId::GROUND),
                other => Edit::paint(brush, other),
            };
            terrain.edit(&edit.with_surface(Surface::Original))?;
        }
        Ok(terrain)
    }

    /// The rings of each material by its id. Those of ground go around all the solid.
    fn rings(
        &self,
        exact: bool,
        place: impl Fn(Point) -> Point,
    ) -> Result<BTreeMap<u8, Vec<Vec<Point>>>, LevelError> {
        let borders = self.borders()?;
        let mut layers = BTreeMap::<_, Vec<_>>::new();
        let mut smoother = Smoother::default();
        let mut vertices = 0;
        let point = |corner: &Corner| Point::new(corner.x.into(), corner.y.into());
        for around in [Around::Solid, Around::OtherMaterials] {
            self.outlines(&borders, around, |material, corners| {
                let mut ring = if exact {
                    corners.iter().map(point).collect()
                } else {
                    smoother.ring(corners)
                };
                vertices += ring.len();
                if vertices > Level::MAX_VERTICES {
                    return Err(LevelError::TooDetailed);
                }
                ring.iter_mut().for_each(|point| *point = place(*point));
                layers.entry(material.0).or_default().push(ring);
                Ok(())
            })?;
        }
        Ok(layers)
    }
}
