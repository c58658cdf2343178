//! Finds the pieces that an edit cut off.
//!
//! The [census](Census) says whether anything was split. If so, the solid in a window around the
//! edit is taken apart, as it was before and as it is now, to learn which parts were one. The window
//! grows until each part's fate is clear, so the cost follows the smaller side.

mod census;
mod parts;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

pub(crate) use census::Census;
use parts::Locator;
pub(crate) use parts::Part;

use crate::contour::Section;
use crate::edit::{LoosePieces, PieceAnchor, PieceRules};
use crate::grid::{CellBox, Grid, GridBox, GridEdge};
use crate::index::{Diff, Index, Totals};

/// A terrain just after an edit.
pub(crate) struct Scope<'a> {
    pub grid: Grid,
    pub index: &'a Index,
    pub rules: &'a PieceRules,
    pub diff: &'a Diff,
    /// A box around the diff.
    pub edited: GridBox,
}

/// The parts that are not to stay as they are.
#[derive(Default)]
pub(crate) struct Fates {
    /// The change in the number of pieces.
    pub delta: i32,
    pub loose: Vec<Part>,
    pub crumbs: Vec<Part>,
}

/// What has to be found out about the parts that an edit touched.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// Only which are crumbs.
    Size,
    /// Which is the largest. They were one piece, and there are no anchors.
    Largest,
    /// Which were one piece, and what holds each.
    Parentage,
}

/// The edges that an edit added, and a box around them.
struct Added {
    extent: GridBox,
    edges: FxHashSet<GridEdge>,
}

impl Added {
    fn contains(&self, edge: &GridEdge) -> bool {
        self.extent.contains(edge.a) && self.edges.contains(&edge.ascending())
    }
}

impl Scope<'_> {
    /// Applies the piece rules. `gains` is what the edit added to the totals.
    pub fn settle(&self, census: &mut Census, gains: &Totals) -> Fates {
        let Self { rules, diff, edited, .. } = *self;
        let mut delta = 0;
        let (mut extent, mut question) = (edited, Question::Size);
        if rules.loose != LoosePieces::Float {
            let count = census.take(self.index, diff, edited);
            delta = count.delta;
            extent.merge(count.split.unwrap_or(GridBox::EMPTY));
            let may_be_loose = count.split.is_some()
                || rules.anchors.iter().any(|anchor| match *anchor {
                    PieceAnchor::Region(region) => region.overlaps(self.grid.bounds(edited)),
                    PieceAnchor::Material(material) => gains.area(material) < 0,
                });
            if may_be_loose {
                let is_plain = count.has_one_parent && rules.anchors.is_empty();
                question = if is_plain { Question::Largest } else { Question::Parentage };
            }
        }
        if question == Question::Size && rules.min_area == 0.0 {
            return Fates { delta, ..Fates::default() };
        }
        let added = Added { extent: edited, edges: diff.added.iter().copied().collect() };
        let mut window = extent.cells();
        loop {
            match self.fates(window, &diff.removed, &added, question) {
                Some(fates) => break Fates { delta, ..fates },
                None => {
                    window = window.grown(
                        1 + (window.max.row - window.min.row).min(window.max.col - window.min.col)
                            / 3,
                    )
                }
            }
        }
    }

    /// Decides on each part with a new surface, or gives `None` if the window is too small to tell.
    /// The window has all changed edges strictly inside it.
    fn fates(
        &self,
        window: CellBox,
        removed: &[GridEdge],
        added: &Added,
        question: Question,
    ) -> Option<Fates> {
        let mut section = Section::of(self.index, window);
        let mut parts = Part::all(&section);
        parts.retain(|part| part.border.iter().any(|edge| added.contains(edge)));
        let is_small = |part: &Part| self.grid.area(part.area) < self.rules.min_area;
        if parts.iter().any(|part| part.is_open && is_small(part)) {
            return None;
        }
        let mut is_loose = vec![false; parts.len()];
        if question == Question::Largest {
            let mut family: Vec<_> = (0..parts.len()).collect();
            family.sort_by_key(|&i| Reverse(parts[i].area));
            loosen_all_but_largest(&parts, family.into_iter(), &mut is_loose)?;
        } else if question == Question::Parentage {
            section.inside.retain(|edge| !added.contains(edge));
            section.inside.extend(removed);
            self.mark_loose(&parts, &Part::all(&section), added, &mut is_loose)?;
        }
        let mut fates = Fates::default();
        for (part, is_loose) in parts.into_iter().zip(is_loose) {
            if is_small(&part) {
                fates.crumbs.push(part);
            } else if is_loose {
                fates.loose.push(part);
            }
        }
        Some(fates)
    }

    /// Compares the `parts` that come from each of the `parents`. `None` asks for a larger window.
    fn mark_loose(
        &self,
        parts: &[Part],
        parents: &[Part],
        added: &Added,
        is_loose: &mut [bool],
    ) -> Option<()> {
        let mut locator = Locator::new(parents);
        let mut parent = |part: &Part| {
            let tops = part.border.iter().filter(|edge| edge.a.x > edge.b.x);
            // Rounding may have put a new edge just outside the old solid, so old edges go first.
            let mut tops = tops.clone().filter(|edge| !added.contains(edge)).chain(tops);
            tops.find_map(|&edge| locator.below(edge))
        };
        let mut families: Vec<_> = (0..parts.len())
            .filter_map(|i| Some((parent(&parts[i])?, Reverse(parts[i].area), i)))
            .collect();
        families.sort_unstable();
        let is_anchored = |part: &Part| part.is_anchored(&self.rules.anchors, self.grid);
        for family in families.chunk_by(|a, b| a.0 == b.0) {
            let members = family.iter().map(|member| member.2);
            // Open parts are one piece, which may be larger or anchored further away.
            if is_anchored(&parents[family[0].0]) {
                let open_is_held =
                    members.clone().any(|i| parts[i].is_open && is_anchored(&parts[i]));
                if !open_is_held && members.clone().any(|i| parts[i].is_open) {
                    return None;
                }
                members.for_each(|i| is_loose[i] = !parts[i].is_open && !is_anchored(&parts[i]));
            } else {
                loosen_all_but_largest(parts, members, is_loose)?;
            }
        }
        Some(())
    }
}

/// The `family` is positions in `parts`, largest first. `None` asks for a larger window.
fn loosen_all_but_largest(
    parts: &[Part],
    mut family: impl Iterator<Item = usize>,
    is_loose: &mut [bool],
) -> Option<()> {
    let largest_is_open = family.next().is_some_and(|i| parts[i].is_open);
    family.try_for_each(|i| {
        is_loose[i] = !parts[i].is_open;
        (largest_is_open || is_loose[i]).then_some(())
    })
}
