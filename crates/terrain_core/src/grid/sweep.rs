//! Finds what lies directly below each of a set of segments that do not cross.

use std::cmp::Ordering;

use super::GridPoint;

/// The order that [`sweep`] needs: by first end, and from the bottom up around a shared one.
pub(crate) fn order([a, b]: [GridPoint; 2], [c, d]: [GridPoint; 2]) -> Ordering {
    a.cmp(&c).then_with(|| 0.cmp(&a.orient(b, d)))
}

/// For each segment, the position of the earlier one directly below its start, if there is one.
///
/// The segments are in [`order`], each with its lesser end first. A vertical one counts as leaning
/// slightly to the right.
pub(crate) fn sweep(count: usize, ends: impl Fn(usize) -> [GridPoint; 2]) -> Vec<Option<u32>> {
    let mut active: Vec<u32> = Vec::new();
    let mut next_purge = 16;
    let mut below = Vec::with_capacity(count);
    for current in 0..count {
        let [start, _] = ends(current);
        // Segments that have ended are dropped when the search runs into them, and now and then.
        if active.len() >= next_purge {
            active.retain(|&other| ends(other as usize)[1] > start);
            next_purge = 2 * active.len() + 16;
        }
        let (mut low, mut high) = (0, active.len());
        while low < high {
            let middle = (low + high) / 2;
            let [a, b] = ends(active[middle] as usize);
            if b <= start {
                active.remove(middle);
                high -= 1;
            } else if a.orient(b, start) >= 0 {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        below.push(low.checked_sub(1).map(|at| active[at]));
        active.insert(low, current as u32);
    }
    below
}
