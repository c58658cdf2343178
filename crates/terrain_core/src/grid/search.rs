//! Finds the segments or pixels near a segment: by a plain scan, or in a crowded cell through a tree.

use super::cell::Spot;
use super::segment::{CellSegment, SpotBox};

/// With fewer items or fewer searches than this, a tree costs more than it saves.
const CROWDED: usize = 256;
const LANES: usize = 16;

/// The boxes of a few items, laid out so that the compiler tests them all at once.
#[derive(Clone, Copy)]
struct Lanes {
    min: [Spot; LANES],
    max: [Spot; LANES],
}

impl Lanes {
    const EMPTY: Self = Self { min: [SpotBox::EMPTY.min; LANES], max: [SpotBox::EMPTY.max; LANES] };

    /// A bit for each box that overlaps `span`.
    #[inline]
    fn overlapping(&self, span: SpotBox) -> u32 {
        let mut bits = 0;
        for lane in 0..LANES {
            bits |= if span.overlaps(SpotBox { min: self.min[lane], max: self.max[lane] }) {
                1 << lane
            } else {
                0
            };
        }
        bits
    }
}

#[derive(Default)]
pub(crate) struct BoxSearch {
    blocks: Vec<Lanes>,
    /// For a tree, each item's box and number, in the order of the blocks. Otherwise empty.
    items: Vec<(SpotBox, u32)>,
    /// The box around each range of blocks, with the halves of node `n` at `2n` and `2n + 1`.
    nodes: Vec<SpotBox>,
}

impl BoxSearch {
    /// What [`Self::reset`] takes, in the measure of [`Self::near`].
    pub fn work_to_prepare(items: usize, searches: usize) -> u64 {
        if items.min(searches) < CROWDED {
            0
        } else {
            3 * items as u64 * u64::from((items / LANES).ilog2())
        }
    }

    /// Numbers the `items` from 0 and prepares for about `searches` searches.
    #[inline]
    pub fn reset<T: Copy>(&mut self, items: &[T], span: impl Fn(T) -> SpotBox, searches: usize) {
        self.items.clear();
        if items.len().min(searches) < CROWDED {
            return fill(&mut self.blocks, items, span);
        }
        self.items.extend(items.iter().map(|&item| span(item)).zip(0..));
        self.nodes.resize(2 * items.len().div_ceil(LANES).next_power_of_two(), SpotBox::EMPTY);
        build(&mut self.nodes, 1, &mut self.items);
        fill(&mut self.blocks, &self.items, |item| item.0);
    }

    /// Without a tree, a search visits every item that overlaps the segment's box.
    pub fn is_tree(&self) -> bool {
        !self.items.is_empty()
    }

    /// Visits at least each item, numbered `first` or more, that comes within a pixel of `segment`
    /// and overlaps its box. Returns a measure of the work done.
    #[inline]
    pub fn near(&self, segment: CellSegment, first: usize, mut visit: impl FnMut(usize)) -> u64 {
        if self.is_tree() {
            return self.descend(1, 0..self.blocks.len(), segment, first, &mut visit);
        }
        let (span, mut wanted, mut work) = (segment.span(), u32::MAX << (first % LANES), 0);
        for at in first / LANES..self.blocks.len() {
            let bits = self.blocks[at].overlapping(span) & wanted;
            work += 1 + each_bit(bits, |lane| visit(at * LANES + lane));
            wanted = u32::MAX;
        }
        work
    }

    fn descend(
        &self,
        node: usize,
        blocks: std::ops::Range<usize>,
        segment: CellSegment,
        first: usize,
        visit: &mut dyn FnMut(usize),
    ) -> u64 {
        let (span, SpotBox { min, max }) = (segment.span(), self.nodes[node]);
        let corners = [min, max, Spot::new(min.x(), max.y()), Spot::new(max.x(), min.y())];
        let beyond = |sign: i32| {
            corners.iter().all(|&corner| sign * segment.orient(corner) > segment.band())
        };
        if !span.overlaps(self.nodes[node]) || beyond(1) || beyond(-1) {
            return 1;
        }
        if blocks.len() > 1 {
            let middle = blocks.start + blocks.len() / 2;
            return self.descend(2 * node, blocks.start..middle, segment, first, visit)
                + self.descend(2 * node + 1, middle..blocks.end, segment, first, visit);
        }
        each_bit(self.blocks[blocks.start].overlapping(span), |lane| {
            let number = self.items[blocks.start * LANES + lane].1 as usize;
            if number >= first {
                visit(number);
            }
        })
    }
}

/// Visits the position of each set bit, and counts them.
#[inline]
fn each_bit(mut bits: u32, mut visit: impl FnMut(usize)) -> u64 {
    let mut count = 0;
    while bits != 0 {
        visit(bits.trailing_zeros() as usize);
        bits &= bits - 1;
        count += 1;
    }
    count
}

#[inline]
fn fill<T: Copy>(blocks: &mut Vec<Lanes>, items: &[T], span: impl Fn(T) -> SpotBox) {
    blocks.clear();
    blocks.resize(items.len().div_ceil(LANES), Lanes::EMPTY);
    for (block, items) in blocks.iter_mut().zip(items.chunks(LANES)) {
        for (lane, &item) in items.iter().enumerate() {
            SpotBox { min: block.min[lane], max: block.max[lane] } = span(item);
        }
    }
}

fn build(nodes: &mut [SpotBox], node: usize, items: &mut [(SpotBox, u32)]) {
    nodes[node] = items.iter().fold(SpotBox::EMPTY, |all, item| all.union(item.0));
    if items.len() > LANES {
        let center = |span: SpotBox| {
            Spot::new((span.min.x() + span.max.x()) / 2, (span.min.y() + span.max.y()) / 2)
        };
        let spread =
            items.iter().fold(SpotBox::EMPTY, |all, item| all.union(SpotBox::at(center(item.0))));
        let wide = spread.max.x() - spread.min.x() > spread.max.y() - spread.min.y();
        let key = |&(span, _): &(SpotBox, u32)| {
            (if wide { center(span).x() } else { center(span).y() }, span.min, span.max)
        };
        let half = items.len().div_ceil(LANES) / 2 * LANES;
        items.select_nth_unstable_by_key(half, key);
        let (low, high) = items.split_at_mut(half);
        build(nodes, 2 * node, low);
        build(nodes, 2 * node + 1, high);
    }
}
