//! What an edit did.

use smallvec::SmallVec;

use super::Terrain;
use crate::values::{Bounds, MaterialId, Polygon};

/// What an edit did to a terrain.
///
/// Areas are each material's net gain or loss to the brush. Pieces and crumbs that were taken out
/// afterwards are not in them: each has its own [`Terrain::area_of`]. Rounding to the grid can move a
/// sliver, under a step wide, the other way or between neighbouring materials.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// A box around every edge that changed, or `None` if the edit changed nothing.
    pub bounds: Option<Bounds>,
    /// The shapes that each material lost, if the edit [asked](crate::Edit::with_removed_shapes).
    pub removed_shapes: Vec<(MaterialId, Polygon)>,
    /// The pieces that the edit cut off, in the coordinates of the terrain that they came from.
    /// They are in the order of their leftmost points, by x and then y.
    /// Under [`LoosePieces::Float`](crate::LoosePieces::Float), only slicing, shattering and
    /// loosening give any.
    pub pieces: Vec<Terrain>,
    /// The pieces removed for being under [`PieceRules::min_area`](crate::PieceRules::min_area).
    pub crumbs: Vec<Terrain>,
    /// How many more connected pieces the brush left than it found, before any were taken out.
    /// Under [`LoosePieces::Float`](crate::LoosePieces::Float) it is 0, but for those three.
    pub piece_delta: i32,
    pub(crate) areas: SmallVec<[(MaterialId, f64); 4]>,
}

impl Change {
    /// Whether the terrain is exactly as it was.
    pub fn is_miss(&self) -> bool {
        self.bounds.is_none()
    }

    /// Each material whose area changed, in order, with its gain. A loss is negative.
    pub fn areas(&self) -> impl Iterator<Item = (MaterialId, f64)> + '_ {
        self.areas.iter().copied()
    }

    /// The area that `material` lost.
    pub fn removed(&self, material: MaterialId) -> f64 {
        self.sum(-1.0, Some(material))
    }

    /// The area that `material` gained.
    pub fn added(&self, material: MaterialId) -> f64 {
        self.sum(1.0, Some(material))
    }

    /// The sum of all materials' losses.
    pub fn total_removed(&self) -> f64 {
        self.sum(-1.0, None)
    }

    /// The sum of all materials' gains.
    pub fn total_added(&self) -> f64 {
        self.sum(1.0, None)
    }

    fn sum(&self, sign: f64, only: Option<MaterialId>) -> f64 {
        self.areas()
            .filter(|&(material, gain)| {
                gain * sign > 0.0 && only.is_none_or(|only| only == material)
            })
            .fold(0.0, |sum, (_, gain)| sum + gain.abs())
    }
}
