//! The inside of rings.

/// Which points are inside rings that overlap or cross themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FillRule {
    /// Those that the rings wind around. A hole runs the other way from its outer ring.
    #[default]
    NonZero,
    /// Those inside an odd number of rings, whichever way they run.
    EvenOdd,
}

impl FillRule {
    pub(crate) fn contains(self, winding: impl Into<i64>) -> bool {
        let winding = winding.into();
        if self == Self::EvenOdd { winding & 1 != 0 } else { winding != 0 }
    }
}
