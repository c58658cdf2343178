//! Copying a terrain, or a part of one, into brushes and other terrains.

use super::Terrain;
use crate::clip;
use crate::contour::Rings;
use crate::edit::{Brush, Edit, StampRing};
use crate::grid::GridEdge;
use crate::values::{Error, Surface};

impl Terrain {
    /// A copy of the solid inside `brush`, in the same coordinates, however hard it is. It costs as
    /// much as the terrain within the brush's box.
    ///
    /// The copy has this terrain's step, hardness and wear, and the piece rules of a piece of it.
    /// Where the brush cuts it, its surface is [`Surface::Cut`].
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, Terrain};
    ///
    /// let ground = Terrain::from_brush(Brush::rectangle([0.0, -50.0], [400.0, 100.0], 0.0))?;
    /// let sod = ground.extract(&Brush::rectangle([0.0, 0.0], [20.0, 20.0], 0.0))?;
    /// let mut elsewhere = Terrain::new();
    /// elsewhere.edit(&Edit::paste(&sod))?;
    /// assert_eq!(elsewhere.area(), 200.0);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::edit`].
    pub fn extract(&self, brush: &Brush) -> Result<Self, Error> {
        let index = clip::extract(&self.index, self.grid, brush, Surface::Cut)?;
        Ok(Self::assemble(self.grid, self.settings.for_piece(), index))
    }
}

/// The shape of all solid. For [`Edit::paste`] it keeps the materials and the surfaces too.
impl From<&Terrain> for Brush {
    fn from(terrain: &Terrain) -> Self {
        let both_ways = terrain.index.edges().flat_map(|edge| [edge, edge.reversed()]);
        let mut edges: Vec<_> = both_ways.filter(|edge| edge.sides.left.is_solid()).collect();
        edges.sort_by_key(|edge| edge.sides.left);
        let point = |edge: &GridEdge| (terrain.grid.point(edge.a), edge.sides.surface);
        let mut stamp = Vec::new();
        for edges in edges.chunk_by(|a, b| a.sides.left == b.sides.left) {
            let rings = Rings::link(edges);
            stamp.extend(rings.rings.iter().map(|ring| StampRing {
                material: edges[0].sides.left,
                points: rings.edges(ring).iter().map(point).collect(),
            }));
        }
        Self::of_stamp(stamp)
    }
}

impl Edit {
    /// Brings back the solid that `original` has inside `brush`, with its materials and surfaces, so
    /// that grass grows on it again. Solid where the original has air is left alone.
    ///
    /// It is a [paste](Self::paste) of that part, and so needs nothing else to be made again elsewhere.
    ///
    /// # Errors
    /// As for [`Terrain::edit`].
    pub fn repair(brush: &Brush, original: &Terrain) -> Result<Self, Error> {
        let index = clip::extract(&original.index, original.grid, brush, Surface::Added)?;
        Ok(Self::paste(&Terrain::assemble(original.grid, Default::default(), index)))
    }
}
