//! Turns the links that survive back into edges, without the vertices that are no longer needed.
//! This does for a window what [`tidy`](crate::clip::tidy) does for a cell, for the same reasons.

use super::arrangement::{Arrangement, Link, NONE};
use crate::grid::{CELL, GridEdge, GridPoint, Sides};
use crate::index::Diff;

/// A link that survives.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    /// With `a < b`.
    pub edge: GridEdge,
    /// The edge of the terrain that this is an unchanged part of, or [`NONE`].
    source: u32,
}

impl Link {
    /// It survives with these sides.
    pub fn with(&self, sides: Sides) -> Kept {
        let source = if sides == self.edge.sides { self.source } else { NONE };
        Kept { edge: GridEdge { sides, ..self.edge }, source }
    }
}

impl Arrangement {
    /// Gives edges that were only divided their old course back, and joins new straight runs.
    /// Afterwards only whole edges have a source.
    pub fn rejoin(&self, kept: &mut Vec<Kept>) {
        let mut ends: Vec<(u64, u32)> = Vec::with_capacity(2 * kept.len());
        for (at, Kept { edge, .. }) in (0..).zip(kept.iter()) {
            ends.extend([(edge.a.bits(), at), (edge.b.bits(), at)]);
        }
        ends.sort_unstable();
        let joints = || {
            ends.chunk_by(|a, b| a.0 == b.0).filter_map(|group| match *group {
                [(at, first), (_, second)] => Some((at, first as usize, second as usize)),
                _ => None,
            })
        };

        // An edge is whole if all its links are there, and nothing else ends at its joints.
        let links = |source: u32| self.sources.get(source as usize).map_or(0, |it| it.links);
        let shared =
            joints().filter(|&(_, first, second)| kept[first].source == kept[second].source);
        let signs = shared.map(|(_, first, _)| &kept[first]).chain(kept.iter()).map(|it| it.source);
        let mut signs: Vec<_> = signs.filter(|&source| links(source) > 1).collect();
        signs.sort_unstable();
        let whole = signs.chunk_by(u32::eq).filter(|all| all.len() as u32 == 2 * links(all[0]) - 1);
        let whole: Vec<_> = whole.map(|all| all[0]).collect();
        let mut is_gone = Vec::with_capacity(kept.len());
        for Kept { source, .. } in kept.iter_mut() {
            is_gone.push(links(*source) > 1 && whole.binary_search(source).is_ok());
            if links(*source) > 1 {
                *source = NONE;
            }
        }

        for (at, first, second) in joints() {
            let (first, second) =
                if kept[first].edge.b.bits() == at { (first, second) } else { (second, first) };
            let (before, after) = (kept[first], kept[second]);
            if !(is_gone[first] || is_gone[second])
                && (before.source == NONE || after.source == NONE)
                && (before.edge.b.bits(), after.edge.a.bits()) == (at, at)
                && before.edge.sides == after.edge.sides
                && is_needless(before.edge.a, after.edge.a, after.edge.b)
            {
                is_gone[first] = true;
                kept[second] =
                    Kept { edge: GridEdge { a: before.edge.a, ..after.edge }, source: NONE };
            }
        }
        let mut is_gone = is_gone.into_iter();
        kept.retain(|_| is_gone.next() == Some(false));
        kept.extend(
            whole.iter().map(|&source| Kept { edge: self.sources[source as usize].edge, source }),
        );
    }

    /// The differences to the index, if each link that is not of the frame gets the sides that `fate`
    /// gives it, from its position.
    pub fn diff(&self, fate: impl Fn(usize, &Link) -> Option<Sides>) -> Diff {
        let links = self.links.iter().enumerate().filter(|(_, link)| !link.is_frame);
        let mut kept = links.filter_map(|(at, link)| Some(link.with(fate(at, link)?))).collect();
        self.rejoin(&mut kept);
        let (mut stays, mut added) = (vec![false; self.sources.len()], Vec::new());
        for Kept { edge, source } in kept {
            match stays.get_mut(source as usize) {
                Some(stays) => *stays = true,
                None => added.push(edge),
            }
        }
        let gone = self.sources.iter().zip(stays).filter(|(_, stays)| !stays);
        let mut removed: Vec<_> = gone.map(|(source, _)| source.edge).collect();
        removed.sort_unstable();
        added.sort_unstable();
        let only_in = |these: &[GridEdge], those: &[GridEdge]| {
            these.iter().copied().filter(|edge| those.binary_search(edge).is_err()).collect()
        };
        Diff { removed: only_in(&removed, &added), added: only_in(&added, &removed) }
    }
}

/// Whether `at` is in line with its neighbours, and is not where they cross a wall.
fn is_needless(before: GridPoint, at: GridPoint, after: GridPoint) -> bool {
    before.orient(at, after) == 0
        && (at.x & (CELL - 1) != 0 || before.x == after.x)
        && (at.y & (CELL - 1) != 0 || before.y == after.y)
}
