//! Finds the segments or pixels near a segment: by a plain scan, or in a crowded cell through a tree.

use crate::grid::Spot;
use crate::segment::{Segment, Span};

/// With fewer items or fewer searches than this, a tree costs more than it saves.
const CROWDED: usize = 96;
const LEAF: usize = 8;

#[derive(Default)]
pub(crate) struct Search {
    /// Each item's box and number. In a tree they are reordered so that each node is a range.
    items: Vec<(Span, u32)>,
    /// The box of each node, with the halves of node `n` at `2n` and `2n + 1`. Empty for a plain scan.
    nodes: Vec<Span>,
}

impl Search {
    /// Numbers the `spans` from 0 and prepares for about `searches` searches.
    pub fn reset(&mut self, spans: impl Iterator<Item = Span>, searches: usize) {
        self.items.clear();
        self.items.extend(spans.enumerate().map(|(i, span)| (span, i as u32)));
        self.nodes.clear();
        if self.items.len().min(searches) >= CROWDED {
            self.nodes.resize(2 * self.items.len().div_ceil(LEAF).next_power_of_two(), Span::EMPTY);
            Self::build(&mut self.nodes, 1, &mut self.items);
        }
    }

    fn build(nodes: &mut [Span], node: usize, items: &mut [(Span, u32)]) {
        nodes[node] = items.iter().fold(Span::EMPTY, |all, item| all.union(item.0));
        if items.len() > LEAF {
            let center = |span: Span| {
                Spot::new((span.min.x() + span.max.x()) / 2, (span.min.y() + span.max.y()) / 2)
            };
            let spread =
                items.iter().fold(Span::EMPTY, |all, item| all.union(Span::at(center(item.0))));
            let wide = spread.max.x() - spread.min.x() > spread.max.y() - spread.min.y();
            // The number breaks ties, so the count of comparisons does not depend on the sort used.
            let key = |&(span, number): &(Span, u32)| {
                (if wide { center(span).x() } else { center(span).y() }, number)
            };
            let half = items.len() / 2;
            items.select_nth_unstable_by_key(half, key);
            let (low, high) = items.split_at_mut(half);
            Self::build(nodes, 2 * node, low);
            Self::build(nodes, 2 * node + 1, high);
        }
    }

    /// Visits at least each item, numbered `first` or more, that comes within a pixel of `segment`
    /// and overlaps its box. Returns how many items were looked at.
    #[inline]
    pub fn near(&self, segment: Segment, first: usize, mut visit: impl FnMut(usize)) -> u64 {
        if !self.nodes.is_empty() {
            return self.descend(1, &self.items, segment, first, &mut visit);
        }
        let span = segment.span();
        for &(other, number) in &self.items[first..] {
            if span.overlaps(other) {
                visit(number as usize);
            }
        }
        (self.items.len() - first) as u64
    }

    fn descend(
        &self,
        node: usize,
        items: &[(Span, u32)],
        segment: Segment,
        first: usize,
        visit: &mut impl FnMut(usize),
    ) -> u64 {
        let (span, Span { min, max }) = (segment.span(), self.nodes[node]);
        let corners = [min, max, Spot::new(min.x(), max.y()), Spot::new(max.x(), min.y())];
        let beyond = |sign: i32| {
            corners.iter().all(|&corner| sign * segment.orient(corner) > segment.band())
        };
        if !span.overlaps(self.nodes[node]) || beyond(1) || beyond(-1) {
            return 1;
        }
        if items.len() > LEAF {
            let (low, high) = items.split_at(items.len() / 2);
            return self.descend(2 * node, low, segment, first, visit)
                + self.descend(2 * node + 1, high, segment, first, visit);
        }
        for &(other, number) in items {
            if number as usize >= first && span.overlaps(other) {
                visit(number as usize);
            }
        }
        items.len() as u64
    }
}
