//! Finds the pieces that an edit cut off, and the crumbs that it left.
//!
//! The [census](Census) says whether anything was split. If so, or if an anchor may have gone, the
//! solid in a window around the edit is taken apart, as it was before and as it is now, to learn
//! which parts come from which pieces. The window grows until each part's fate is clear, so the cost
//! follows the smaller side.

mod census;
mod chips;
mod crumbs;
mod erasure;
mod families;
mod outline;
mod overlap;
mod parts;
mod room;
mod scope;
mod stretches;
mod vertices;

pub(crate) use census::Census;
use census::Count;
use crumbs::Sieve;
pub(crate) use erasure::Erasure;
pub(crate) use parts::Part;
pub(crate) use scope::{Effect, Scope};
use smallvec::SmallVec;

use crate::edit::{LoosePieces, PieceAnchor};
use crate::grid::{GridBox, GridPoint};
use crate::index::Totals;
use crate::values::MaterialId;

/// The parts that are not to stay as they are, each list in the order of their keys.
#[derive(Default)]
pub(crate) struct Fates {
    /// The change in the number of pieces.
    pub delta: i32,
    pub loose: Vec<Part>,
    pub crumbs: Vec<Part>,
}

impl Scope<'_> {
    /// Applies the piece rules. `gains` is what the edit added to the totals.
    pub fn settle(&self, census: &mut Census, gains: &Totals) -> Fates {
        let mut fates = Fates::default();
        let mut sieve = Sieve::new(self);
        if self.rules.loose != LoosePieces::Float {
            let count = census.take(self.index, self.diff, self.edited);
            fates.delta = count.delta;
            if count.split.is_some() || self.may_have_lost_an_anchor(&count, gains) {
                for (part, is_loose) in self.judge(census, &count) {
                    if sieve.as_mut().is_some_and(|sieve| sieve.catches(&part)) {
                        fates.crumbs.push(part);
                    } else if is_loose {
                        fates.loose.push(part);
                    }
                }
            }
        }
        if let Some(sieve) = sieve {
            sieve.catch_the_rest(&mut fates.crumbs);
            fates.crumbs.sort_unstable_by_key(Part::key);
        }
        fates
    }

    /// At least the loose parts, each with whether it is.
    fn judge(&self, census: &Census, count: &Count) -> Vec<(Part, bool)> {
        let has_anchors = !self.rules.anchors.is_empty();
        if self.effect == Effect::Removes
            && !has_anchors
            && let Some(chips) = census.severed().and_then(|severed| chips::find(self, &severed))
        {
            return chips.into_iter().map(|chip| (chip, true)).collect();
        }
        let mut extent = self.edited;
        extent.merge(count.split.unwrap_or(GridBox::EMPTY));
        families::judge(self, extent.cells(), count.has_one_parent && !has_anchors).collect()
    }

    /// Whether a piece that was not split may have lost its last anchor.
    fn may_have_lost_an_anchor(&self, count: &Count, gains: &Totals) -> bool {
        self.rules.anchors.iter().any(|anchor| match *anchor {
            PieceAnchor::Region(region) => region.overlaps(self.grid.bounds(self.edited)),
            // Either a patch of it went, or rounding moved one to another piece.
            PieceAnchor::Material(material) => {
                (gains.area(material) != 0 && !count.is_dent)
                    || self.may_have_lost_a_patch(material)
            }
        })
    }

    /// A patch that went had a leftmost point, from which its top and its bottom were both removed.
    fn may_have_lost_a_patch(&self, material: MaterialId) -> bool {
        let removed = || self.diff.removed.iter();
        let mut bottoms: SmallVec<[GridPoint; 32]> =
            removed().filter(|edge| edge.sides.left == material).map(|edge| edge.a).collect();
        bottoms.sort_unstable();
        removed().any(|edge| edge.sides.right == material && bottoms.binary_search(&edge.a).is_ok())
    }
}
