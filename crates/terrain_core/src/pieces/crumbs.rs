//! Finds the parts that an edit gave a new surface and left under the minimum area.
//!
//! Nearly all new surface is on large pieces, and one triangle of solid beside a run of new edges
//! proves that. Only the runs without one are *suspects*, around which a window is taken apart. So
//! the cost follows the length of a cut, and not the box around it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::outline::next_edge;
use super::parts::{Part, Parts};
use super::room::{CROWDED, has_room};
use super::scope::{EdgeSet, Effect, Scope};
use super::stretches::Stretches;
use crate::grid::{CellKey, GridEdge};
use crate::index::Cell;

/// At how many edges of a run a triangle is tried, and then at how many of those that follow it.
const TRIES: usize = 12;

/// The search for one edit's crumbs.
pub(super) struct Sieve<'a> {
    scope: &'a Scope<'a>,
    /// An edge of each part with new edges that may be small, and is not yet decided.
    undecided: EdgeSet,
    suspects: Vec<GridEdge>,
    old_surface: OnceCell<(Stretches, EdgeSet)>,
}

impl<'a> Sieve<'a> {
    /// `None` if there are plainly no crumbs.
    pub fn new(scope: &'a Scope<'a>) -> Option<Self> {
        if scope.rules.min_area == 0.0 || scope.effect == Effect::Paints {
            return None;
        }
        let suspects = suspects(scope);
        (!suspects.is_empty()).then(|| Self {
            scope,
            undecided: EdgeSet::new(&suspects, scope.edited),
            suspects,
            old_surface: OnceCell::new(),
        })
    }

    /// Whether `part` is a crumb that was not caught before.
    pub fn catches(&mut self, part: &Part) -> bool {
        let Scope { diff, edited, .. } = *self.scope;
        let is_small = self.scope.is_small(part.area);
        if is_small && part.is_open {
            return false;
        }
        let suspects = part.border.iter().filter(|edge| self.undecided.remove(edge)).count();
        is_small && suspects > 0 && {
            let (old, added) = self
                .old_surface
                .get_or_init(|| (Stretches::of(&diff.removed), EdgeSet::new(&diff.added, edited)));
            part.border.iter().any(|edge| added.contains(edge) && !old.covers(*edge))
        }
    }

    /// Decides on the remaining suspects. One window decides on all that it can.
    pub fn catch_the_rest(mut self, crumbs: &mut Vec<Part>) {
        for suspect in std::mem::take(&mut self.suspects) {
            if !self.undecided.contains(&suspect) {
                continue;
            }
            self.scope.search(suspect.extent().cells(), |section| {
                let mut parts = Parts::new(&section.around_solid());
                parts.bury_in(section.buried(), |_, part| self.scope.may_be_crumb(part));
                crumbs.extend(parts.list.into_iter().filter(|part| self.catches(part)));
                (!self.undecided.contains(&suspect)).then_some(())
            });
        }
    }
}

/// One edge, with `a < b`, of each run of new edges that was not shown to be on a large piece.
fn suspects(scope: &Scope) -> Vec<GridEdge> {
    const UNSEEN: usize = usize::MAX;
    let starts = || scope.diff.added.iter().filter(|edge| edge.sides.is_exposed());
    // For each new edge, the walk that came to it first.
    let mut walks = FxHashMap::default();
    walks.reserve(scope.diff.added.len());
    walks.extend(starts().map(|edge| (edge.solid_left(), UNSEEN)));
    let (mut suspects, mut run) = (Vec::new(), Vec::new());
    let mut cell = scope.index.cell(scope.edited.min.cell());
    'walks: for (walk, start) in starts().enumerate() {
        run.clear();
        let mut edge = start.solid_left();
        while let Some(first) = walks.get_mut(&edge).filter(|first| **first != walk) {
            if *first != UNSEEN {
                // The earlier walk stands for this one, which is on the same ring.
                continue 'walks;
            }
            *first = walk;
            if !step_to(scope, &mut cell, edge.b.cell()) {
                suspects.push(*start);
                continue 'walks;
            }
            run.push(edge);
            edge = next_edge(scope.index, &mut cell, edge.a, edge.b);
        }
        // The ends of a run are at corners, where a triangle is least likely to fit.
        let (first, second) = run.split_at(run.len() / 2);
        let tries = second.iter().chain(first).step_by(run.len().div_ceil(TRIES));
        if tries.copied().any(|edge| has_room(scope, edge, scope.rules.min_area)) {
            continue;
        }
        for _ in 0..TRIES {
            if walks.get(&edge) == Some(&walk) || !step_to(scope, &mut cell, edge.b.cell()) {
                break;
            }
            if has_room(scope, edge, scope.rules.min_area) {
                continue 'walks;
            }
            edge = next_edge(scope.index, &mut cell, edge.a, edge.b);
        }
        suspects.push(*start);
    }
    suspects
}

/// Makes `cell` the one at `key`, and says whether it is quick to scan.
fn step_to<'a>(scope: &Scope<'a>, cell: &mut Cell<'a>, key: CellKey) -> bool {
    if cell.key != key {
        *cell = scope.index.cell(key);
    }
    cell.edges.len() <= CROWDED
}
