//! Finds exactly which parts of one state share some area with which parts of another.
//!
//! What two parts share has a leftmost corner, from which two edges run to the right. Either those
//! cross there, or one of them starts there, with the other part on its solid side:
//!
//! ```text
//!      \   /           .-----------
//!       \ /            |     /
//!        X  shared     |    o  shared
//!       / \            |     \
//! ```

use super::parts::Part;
use crate::grid::{BoxSearch, CellKey, CellSegment, GridBox, GridPoint, sweep};

/// An edge of a part's border, with its lesser end first.
#[derive(Clone, Copy)]
struct Side {
    ends: [GridPoint; 2],
    is_solid_above: bool,
    part: usize,
}

/// Calls `found` at least once with each chosen one of `parts` and each of the `others` that it
/// overlaps. The chosen ones must be clear of the window's frame.
pub(super) fn overlaps(
    parts: &[Part],
    is_chosen: impl Fn(usize) -> bool,
    others: &[Part],
    mut found: impl FnMut(usize, usize),
) {
    let chosen = (0..parts.len()).filter(|&part| is_chosen(part));
    let ours: Vec<_> = chosen.flat_map(|part| sides(parts, part)).collect();
    if ours.is_empty() {
        return;
    }
    let mut extent = GridBox::EMPTY;
    ours.iter().flat_map(|side| side.ends).for_each(|end| extent.include(end));
    let is_under_or_in = |&Side { ends: [a, b], .. }: &Side| {
        a.x <= extent.max.x && b.x >= extent.min.x && a.y.min(b.y) <= extent.max.y
    };
    let mut theirs: Vec<_> =
        (0..others.len()).flat_map(|part| sides(others, part)).filter(is_under_or_in).collect();
    locate(&ours, &theirs, &mut found);
    theirs.retain(|side| side.ends[0].y.max(side.ends[1].y) >= extent.min.y);
    let starts: Vec<_> =
        theirs.iter().copied().filter(|side| extent.contains(side.ends[0])).collect();
    locate(&starts, &ours, |other, part| found(part, other));
    cross(ours, theirs, found);
}

impl Side {
    fn cell(&self) -> CellKey {
        CellKey::owning(self.ends[0], self.ends[1])
    }
}

fn sides(parts: &[Part], part: usize) -> impl Iterator<Item = Side> {
    parts[part].border.iter().map(move |edge| Side {
        ends: [edge.a.min(edge.b), edge.a.max(edge.b)],
        is_solid_above: edge.a < edge.b,
        part,
    })
}

/// Finds which part of `map` lies on the solid side of each of the `sought`, where that starts.
fn locate(sought: &[Side], map: &[Side], mut found: impl FnMut(usize, usize)) {
    let mut stops: Vec<_> = sought.iter().map(|side| side.ends[0].x).collect();
    stops.sort_unstable();
    let spans_a_stop = |&&Side { ends: [a, b], .. }: &&Side| {
        stops.get(stops.partition_point(|&x| x < a.x)).is_some_and(|&x| x <= b.x)
    };
    // Along a side of the map, which has rank 0, a sought side counts as shifted to its solid.
    let ranked = sought.iter().map(|&side| (side, if side.is_solid_above { 1 } else { -1_i8 }));
    let mut all: Vec<_> =
        map.iter().filter(spans_a_stop).map(|&side| (side, 0)).chain(ranked).collect();
    all.sort_unstable_by(|a, b| sweep::order(a.0.ends, b.0.ends).then(a.1.cmp(&b.1)));
    // Sought sides may cross the map, so the sweep is shown only their starts.
    let ends = |i: usize| if all[i].1 == 0 { all[i].0.ends } else { [all[i].0.ends[0]; 2] };
    for (&(side, rank), below) in all.iter().zip(sweep::sweep(all.len(), ends)) {
        let Some(below) = below.filter(|_| rank != 0).map(|below| all[below as usize].0) else {
            continue;
        };
        // The side below may pass through the start, which the sweep counts as being above it.
        let [a, b] = below.ends;
        let heights = [a.orient(b, side.ends[0]), a.orient(b, side.ends[1]), rank.into()];
        if (heights > [0; 3]) == below.is_solid_above {
            found(side.part, below.part);
        }
    }
}

/// Finds the parts whose sides cross. Such sides are in the same cell, and on no wall.
fn cross(mut ours: Vec<Side>, mut theirs: Vec<Side>, mut found: impl FnMut(usize, usize)) {
    ours.sort_unstable_by_key(Side::cell);
    theirs.sort_unstable_by_key(Side::cell);
    let mut search = BoxSearch::default();
    for ours in ours.chunk_by(|a, b| a.cell() == b.cell()) {
        let key = ours[0].cell();
        let theirs = &theirs[theirs.partition_point(|side| side.cell() < key)..];
        let theirs = &theirs[..theirs.partition_point(|side| side.cell() == key)];
        let local = |Side { ends: [a, b], .. }| CellSegment { a: key.local(a), b: key.local(b) };
        search.reset(theirs, |side| local(side).span(), ours.len());
        for &side in ours {
            search.near(local(side), 0, |other| {
                if local(side).crossing(local(theirs[other])).is_some() {
                    found(side.part, theirs[other].part);
                }
            });
        }
    }
}
