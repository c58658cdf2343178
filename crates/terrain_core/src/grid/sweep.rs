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
    /// The segments that the sweep is in are kept in blocks of at most so many, from the bottom up.
    /// In one list, each insertion would move all those above it.
    const BLOCK: usize = 128;

    let mut blocks: Vec<Vec<u32>> = Vec::new();
    let mut below = Vec::with_capacity(count);
    for current in 0..count {
        let [start, _] = ends(current);
        let is_below = |other: u32| {
            let [a, b] = ends(other as usize);
            (b > start).then(|| a.orient(b, start) >= 0)
        };
        let is_all_below = |block: &mut Vec<u32>| loop {
            match is_below(*block.last()?) {
                None => block.pop(),
                known => return known,
            };
        };
        // The last block is not tried, as whatever is above the others goes into it.
        let mut top = blocks.pop().unwrap_or_default();
        let at = partition(&mut blocks, is_all_below);
        let under_block = at.checked_sub(1).and_then(|at| blocks[at].last().copied());
        let block = blocks.get_mut(at).unwrap_or(&mut top);
        let place = partition(block, |other| is_below(*other));
        below.push(place.checked_sub(1).map(|at| block[at]).or(under_block));
        block.insert(place, current as u32);
        blocks.push(top);
        if blocks[at].len() > BLOCK {
            let upper = blocks[at].split_off(BLOCK / 2);
            blocks.insert(at + 1, upper);
        }
    }
    below
}

/// A binary search for the first item that is not below. It drops those that it finds to have ended,
/// for which `is_below` gives `None`, so the items on both sides of the result have not.
fn partition<T>(items: &mut Vec<T>, mut is_below: impl FnMut(&mut T) -> Option<bool>) -> usize {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = (low + high) / 2;
        match is_below(&mut items[middle]) {
            Some(true) => low = middle + 1,
            Some(false) => high = middle,
            None => {
                items.remove(middle);
                high -= 1;
            }
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_scan_does_among_many_blocks_of_segments() {
        let mut dice = fastrand::Rng::with_seed(1);
        let shelf = |y: i32| {
            let (x, longest) = (dice.i32(0..1000), dice.choice([10, 1000]).unwrap());
            [GridPoint { x, y: 3 * y }, GridPoint { x: x + dice.i32(1..longest), y: 3 * y + 2 }]
        };
        let mut shelves: Vec<_> = (0..4000).map(shelf).collect();
        shelves.sort_unstable_by(|&p, &q| order(p, q));
        for (i, found) in sweep(shelves.len(), |i| shelves[i]).into_iter().enumerate() {
            let start = shelves[i][0];
            let under = (0..i).filter(|&j| shelves[j][1] > start && shelves[j][0].y < start.y);
            assert_eq!(found, under.max_by_key(|&j| shelves[j][0].y).map(|j| j as u32));
        }
    }
}
