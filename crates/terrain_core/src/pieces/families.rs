//! Which old piece each part comes from, and so which parts are loose.
//!
//! A part comes from every old piece of whose surface it keeps an edge. That is topology, and no
//! rounding can upset it. A part that keeps no edge is *bare*, and comes from every old piece that it
//! overlaps. Likewise an anchored piece of which no edge is kept lives on in every part that overlaps
//! it. Asking which piece a point of the part was in would not do: rounding can put any one point
//! outside the old solid, or in a neighbour.

use std::cmp::Reverse;

use super::overlap::overlaps;
use super::parts::{Part, Parts};
use super::scope::{EdgeSet, Effect, Scope};
use crate::edit::{LoosePieces, PieceAnchor};
use crate::grid::{CellBox, GridEdge};

/// Every part in some window around all loose ones, and whether it is loose. Only those that are
/// loose or may be crumbs are sure to have their buried edges.
///
/// The first `window` has the changed edges strictly inside it, and all parts but one of each piece
/// that was split. `is_one_family` says that the parts with new edges were one piece, and that there
/// are no anchors.
pub(super) fn judge(
    scope: &Scope,
    window: CellBox,
    is_one_family: bool,
) -> impl Iterator<Item = (Part, bool)> + use<> {
    let mut added = EdgeSet::new(&scope.diff.added, scope.edited);
    // An edge that was taken out and put back is kept.
    let removed = scope.diff.removed.iter().filter(|edge| is_one_family || !added.remove(edge));
    let removed: Vec<_> = removed.copied().collect();
    let is_anchor = |edge: &GridEdge| {
        let anchors = [edge.sides.left, edge.sides.right].map(PieceAnchor::Material);
        !edge.sides.is_exposed() && anchors.iter().any(|it| scope.rules.anchors.contains(it))
    };
    let (parts, is_loose) = scope.search(window, |section| {
        // The kept edges, which include the frame, come first, and so have one number in both states.
        let mut border = section.around_solid();
        let new: Vec<_> = border.extract_if(.., |edge| added.contains(edge)).collect();
        let kept = border.len();
        border.extend(new);
        let mut parts = Parts::new(&border);
        let (owners, mut buried) = (parts.owners(), section.buried());
        let mut is_loose = vec![false; parts.list.len()];
        if is_one_family {
            let family = owners[kept..].iter().map(|&part| part as usize);
            loosen_all_but_largest(scope, &parts.list, family, &mut is_loose)?;
        } else {
            let mut anchors: Vec<_> = buried.extract_if(.., |edge| is_anchor(edge)).collect();
            parts.bury(&anchors);
            border.truncate(kept);
            let exposed = removed.iter().filter(|edge| edge.sides.is_exposed());
            border.extend(exposed.map(|edge| edge.solid_left()));
            anchors.retain(|edge| !added.contains(edge));
            anchors.extend(removed.iter().copied().filter(is_anchor));
            let mut parents = Parts::new(&border);
            parents.bury(&anchors);
            let kept = parents.owners().into_iter().zip(owners).take(kept);
            mark_loose(scope, &parents.list, &parts.list, kept, &mut is_loose)?;
        }
        parts.bury_in(buried, |i, part| is_loose[i] || scope.may_be_crumb(part));
        Some((parts.list, is_loose))
    });
    parts.into_iter().zip(is_loose)
}

/// `kept` has the parent and the part of each kept edge. `None` asks for a larger window.
fn mark_loose(
    scope: &Scope,
    parents: &[Part],
    parts: &[Part],
    kept: impl Iterator<Item = (u32, u32)>,
    is_loose: &mut [bool],
) -> Option<()> {
    let anchored = |parts: &[Part]| -> Vec<bool> {
        parts.iter().map(|part| part.is_anchored(&scope.rules.anchors, scope.grid)).collect()
    };
    let (was_anchored, is_anchored) = (anchored(parents), anchored(parts));

    // Each parent with each of its parts.
    let mut kin = Vec::new();
    let (mut was_bare, mut is_bare) = (vec![true; parents.len()], vec![true; parts.len()]);
    let mut last_parent = vec![u32::MAX; parts.len()];
    for (parent, part) in kept {
        if std::mem::replace(&mut last_parent[part as usize], parent) != parent {
            let (parent, part) = (parent as usize, part as usize);
            (was_bare[parent], is_bare[part]) = (false, false);
            kin.push((parent, part));
        }
    }
    overlaps(parts, |part| is_bare[part], parents, |part, parent| kin.push((parent, part)));
    let is_lost_anchor = |parent: usize| was_bare[parent] && was_anchored[parent];
    overlaps(parents, is_lost_anchor, parts, |parent, part| kin.push((parent, part)));
    kin.sort_unstable();
    kin.dedup();

    // A part that comes from nothing is a new island if the edit fills, and else a chip that rounding
    // moved clear of its piece.
    is_loose.fill(scope.effect != Effect::Fills);
    kin.iter().for_each(|&(_, part)| is_loose[part] = false);
    for family in kin.chunk_by(|a, b| a.0 == b.0) {
        let (parent, members) = (family[0].0, family.iter().map(|&(_, part)| part));
        if !was_anchored[parent] {
            loosen_all_but_largest(scope, parts, members, is_loose)?;
            continue;
        }
        // Open parts that keep edges of one parent are one piece, so an anchor in one holds all.
        let open = || members.clone().filter(|&part| parts[part].is_open);
        let is_held = |part: usize| is_anchored[part];
        if !(open().all(is_held) || (!was_bare[parent] && open().any(is_held))) {
            return None;
        }
        members.for_each(|part| is_loose[part] |= !parts[part].is_open);
    }
    is_loose.iter_mut().zip(is_anchored).for_each(|(is_loose, is_held)| *is_loose &= !is_held);
    Some(())
}

/// The `family` is positions in `parts`, perhaps repeated. Of equal parts the first stays. `None`
/// asks for a larger window.
fn loosen_all_but_largest(
    scope: &Scope,
    parts: &[Part],
    mut family: impl Iterator<Item = usize> + Clone,
    is_loose: &mut [bool],
) -> Option<()> {
    let largest = family.clone().min_by_key(|&part| (Reverse(parts[part].area), part));
    // Open parts are one piece, which may be larger than it seems.
    let largest_is_open = largest.is_some_and(|part| parts[part].is_open);
    let is_another =
        |part: usize| Some(part) != largest && !(largest_is_open && parts[part].is_open);
    if scope.rules.loose == LoosePieces::SplitAll && family.clone().any(is_another) {
        return family.try_for_each(|part| (!parts[part].is_open).then(|| is_loose[part] = true));
    }
    family.try_for_each(|part| {
        is_loose[part] |= !parts[part].is_open && Some(part) != largest;
        (largest_is_open || !parts[part].is_open).then_some(())
    })
}
