//! What a terrain does about pieces that are cut off.

use crate::values::{Bounds, Error, MaterialId, non_negative};

/// What happens to a piece that an edit cuts off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LoosePieces {
    /// It stays where it is, as in Worms. Nothing is looked for, so this costs nothing. Only what is
    /// sliced off, shattered or loosened cannot stay, and is treated as under `Split`.
    #[default]
    Float,
    /// It stays where it is, and a copy is in [`Change::pieces`](crate::Change::pieces).
    Report,
    /// It is taken out, and is in [`Change::pieces`](crate::Change::pieces).
    Remove,
    /// As `Remove`, and it is meant to live on as a terrain of its own: the Bevy plugin spawns it.
    Split,
    /// As `Split`, but no part stays for being the largest: a piece without an anchor that is divided
    /// is cut off altogether. Its parts have the policy `Split`.
    SplitAll,
}

/// Something that holds a piece in place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PieceAnchor {
    /// Holds any piece that reaches into this box of the terrain's space, or touches it.
    Region(Bounds),
    /// Holds any piece that contains this material.
    Material(MaterialId),
}

/// Which pieces count as cut off, and what happens to them.
///
/// After any edit, a part with an anchor stays. A part without one is cut off if the piece that it
/// comes from:
///
/// - had an anchor. So a piece that loses its last anchor is cut off whole, whether that was carved,
///   painted or replaced, at the surface or buried;
/// - had none, and has a larger part. Of equal parts the leftmost stays, and then the lowest.
///
/// Islands that were floating already therefore stay until they are split, and so do new ones. A part
/// that joins several pieces is cut off if any of them says so. A piece that is cut off keeps these
/// rules without the anchors, and with `Split` in place of `Float` or `SplitAll`.
///
/// ```
/// use terrain_core::{Brush, Edit, LoosePieces, PieceRules, Terrain};
///
/// let mut terrain = Terrain::from_brush(Brush::rectangle([0.0, 0.0], [100.0, 10.0], 0.0))?;
/// terrain.set_piece_rules(PieceRules::new(LoosePieces::Remove).with_min_area(4.0))?;
/// let change = terrain.edit(&Edit::carve(Brush::rectangle([30.0, 0.0], [10.0, 20.0], 0.0)))?;
/// assert_eq!((terrain.area(), change.pieces[0].area()), (750.0, 150.0));
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct PieceRules {
    /// What happens to pieces that are cut off.
    pub loose: LoosePieces,
    /// What holds pieces in place.
    pub anchors: Vec<PieceAnchor>,
    /// A piece that an edit gives a new surface, and whose area is then less than this, is a crumb:
    /// it is removed under every policy, whatever holds it and however hard it is. A change of
    /// material is not a new surface, so painting makes no crumbs. Nor does a slice or a shatter under
    /// `Report`, which cuts nothing.
    pub min_area: f64,
}

impl PieceRules {
    /// Rules with no anchors and no minimum area.
    pub fn new(loose: LoosePieces) -> Self {
        Self { loose, ..Self::default() }
    }

    /// Adds an anchor.
    #[must_use]
    pub fn with_anchor(mut self, anchor: PieceAnchor) -> Self {
        self.anchors.push(anchor);
        self
    }

    /// Sets the area under which a piece is a crumb.
    #[must_use]
    pub fn with_min_area(mut self, min_area: f64) -> Self {
        self.min_area = min_area;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        non_negative("the minimum area", self.min_area)?;
        self.anchors.iter().try_for_each(|anchor| match *anchor {
            PieceAnchor::Material(MaterialId::AIR) => Err(Error::Air { what: "an anchor" }),
            PieceAnchor::Material(_) => Ok(()),
            PieceAnchor::Region(region) => {
                non_negative("an anchor's width", region.size().x)?;
                non_negative("an anchor's height", region.size().y).map(drop)
            }
        })
    }
}
