//! What the shapes of a drawing are painted on.

use crate::edit::{Brush, Edit};
use crate::terrain::Terrain;
use crate::values::{Error, MaterialId, Surface};

pub(super) struct Canvas {
    pub solid: Terrain,
    /// Where air was painted, in a layer that will be cut and then laid over another canvas.
    pub air: Option<Terrain>,
}

impl Canvas {
    /// `blank` is an empty terrain with the level's grid.
    pub fn plain(blank: &Terrain) -> Self {
        Self { solid: blank.clone(), air: None }
    }

    pub fn layer(blank: &Terrain) -> Self {
        Self { solid: blank.clone(), air: Some(blank.clone()) }
    }

    pub fn draw(&mut self, brush: Brush, material: MaterialId) -> Result<(), Error> {
        if material.is_solid() {
            return apply(&mut self.solid, Edit::replace(brush, material));
        }
        if let Some(air) = &mut self.air {
            apply(air, Edit::replace(brush.clone(), MaterialId::GROUND))?;
        }
        apply(&mut self.solid, Edit::carve(brush))
    }

    pub fn keep(&mut self, brush: Brush) -> Result<(), Error> {
        if let Some(air) = self.air.as_mut().filter(|air| !air.is_empty()) {
            apply(air, Edit::keep(brush.clone()))?;
        }
        apply(&mut self.solid, Edit::keep(brush))
    }
}

fn apply(terrain: &mut Terrain, edit: Edit) -> Result<(), Error> {
    terrain.edit(&edit.with_surface(Surface::Original)).map(drop)
}
