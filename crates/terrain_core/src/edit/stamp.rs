//! A terrain's shape as a brush holds it.

use crate::values::{Error, MaterialId, Point, Surface};

/// A ring with one material on its left. Rings are closed whatever their points, so even a damaged
/// stamp is a shape.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StampRing {
    pub material: MaterialId,
    /// Each with the surface of the edge that leaves it.
    pub points: Vec<(Point, Surface)>,
}

impl StampRing {
    /// One that was deserialized may be of air.
    pub fn check(&self) -> Result<(), Error> {
        let air = Error::Air { what: "the material of a pasted ring" };
        self.material.is_solid().then_some(()).ok_or(air)
    }
}
