//! Iterated snap rounding within one cell.
//!
//! A pixel is *hot* if it holds a vertex or a crossing. Every segment that passes through a hot
//! pixel is rerouted through its centre, and so is each link of the new route, until none is left to
//! reroute. Links stay inside their parent's box, so this ends. The terrain's edges already avoid
//! each other's pixels, so only those that meet a new one have to move.

use super::search::Search;
use crate::Error;
use crate::edge::CellEdge;
use crate::grid::Spot;
use crate::limits::{MAX_COMPARISONS, MAX_CROSSINGS};
use crate::segment::{Segment, Span};

/// The work done so far in one edit.
pub(super) struct Budget {
    limited: bool,
    crossings: u64,
    comparisons: u64,
}

impl Budget {
    pub fn new(limited: bool) -> Self {
        Self { limited, crossings: 0, comparisons: 0 }
    }

    fn spend(&mut self, crossings: usize, comparisons: u64) -> Result<(), Error> {
        self.crossings += crossings as u64;
        self.comparisons += comparisons;
        if self.crossings > MAX_CROSSINGS && self.limited {
            Err(Error::TooComplex { what: "crossings", limit: MAX_CROSSINGS })
        } else if self.comparisons > MAX_COMPARISONS && self.limited {
            Err(Error::TooComplex { what: "comparisons of edges", limit: MAX_COMPARISONS })
        } else {
            Ok(())
        }
    }
}

/// The vertices at which more happens than one stroke turning into the next. This is a Bloom
/// filter: a vertex that is wrongly in it only costs a little needless care.
#[derive(Default)]
pub(super) struct Junctions {
    bits: [u64; 8],
    pub any: bool,
}

impl Junctions {
    pub const EVERYWHERE: Self = Self { bits: [u64::MAX; 8], any: true };

    fn place(spot: Spot) -> (usize, u64) {
        let hash = spot.0.wrapping_mul(0x9e37_79b1) >> 23;
        (hash as usize >> 6, 1 << (hash & 63))
    }

    fn insert(&mut self, spot: Spot) {
        let (word, bit) = Self::place(spot);
        self.bits[word] |= bit;
        self.any = true;
    }

    pub fn contains(&self, spot: Spot) -> bool {
        let (word, bit) = Self::place(spot);
        self.bits[word] & bit != 0
    }

    pub fn touch(&self, segment: Segment) -> bool {
        self.contains(segment.a) | self.contains(segment.b)
    }
}

/// A segment that has to be rerouted.
#[derive(Clone, Copy)]
pub(super) struct Detour {
    /// Its position among the strokes, or among the cell's edges.
    pub source: u32,
    /// Where its route starts and ends in [`Snap::links`].
    start: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct Snap {
    pub junctions: Junctions,
    /// Ascending by source.
    pub stroke_detours: Vec<Detour>,
    /// Ascending by source.
    pub edge_detours: Vec<Detour>,
    /// A box around the strokes and everything rerouted.
    pub reach: Span,
    links: Vec<Segment>,
    /// The strokes, and then the edges near them.
    segments: Vec<Segment>,
    /// The positions in the cell of those edges.
    near: Vec<u32>,
    hot: Vec<Spot>,
    search: Search,
    pending: Vec<Spot>,
}

impl Snap {
    pub fn route(&self, detour: Detour) -> &[Segment] {
        &self.links[detour.start as usize..detour.end as usize]
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Finds the junctions, and the routes that leave no crossing among `strokes` and `edges`.
    pub fn run(
        &mut self,
        strokes: &[Segment],
        edges: &[CellEdge],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        self.junctions = Junctions::default();
        self.stroke_detours.clear();
        self.edge_detours.clear();
        self.links.clear();
        self.hot.clear();
        self.reach = strokes.iter().fold(Span::EMPTY, |all, stroke| all.union(stroke.span()));
        if strokes.is_empty() {
            return Ok(());
        }
        self.near.clear();
        self.near.resize(edges.len(), 0);
        let mut count = 0;
        for (i, edge) in edges.iter().enumerate() {
            // Always writing, and only sometimes advancing, spares a branch that cannot be predicted.
            self.near[count] = i as u32;
            count += usize::from(self.reach.overlaps(edge.segment.span()));
        }
        self.near.truncate(count);
        self.segments.clear();
        self.segments.extend_from_slice(strokes);
        self.segments.extend(self.near.iter().map(|&i| edges[i as usize].segment));

        self.find_contacts(strokes.len(), budget)?;
        if !self.hot.is_empty() {
            self.find_detours(strokes.len(), budget)?;
            self.reroute(strokes, edges, budget)?;
        }
        Ok(())
    }

    /// Collects the crossings, and the vertices whose pixels a segment passes through.
    fn find_contacts(&mut self, strokes: usize, budget: &mut Budget) -> Result<(), Error> {
        let Self { segments, search, hot, junctions, .. } = self;
        search.reset(segments.iter().map(|segment| segment.span()), strokes);
        for (i, &stroke) in segments[..strokes].iter().enumerate() {
            let mut first = i + 1;
            // A stroke that turns into the next by less than a right angle cannot meet it again.
            if let Some(&next) = segments[..strokes].get(first)
                && next.a == stroke.b
                && stroke.dx() * next.dx() + stroke.dy() * next.dy() > 0
                && stroke.orient(next.b) != 0
            {
                first += 1;
            }
            let (band, before) = (stroke.band(), hot.len());
            let comparisons = search.near(stroke, first, |j| {
                let other = segments[j];
                let (to_a, to_b) = (stroke.orient(other.a), stroke.orient(other.b));
                if to_a.min(to_b) > band || to_a.max(to_b) < -band {
                    return;
                }
                hot.extend(stroke.crossing(other));
                for (line, end) in
                    [(stroke, other.a), (stroke, other.b), (other, stroke.a), (other, stroke.b)]
                {
                    if line.ends_at(end) {
                        junctions.insert(end);
                    } else if line.meets(end) {
                        hot.push(end);
                    }
                }
            });
            budget.spend(hot.len() - before, comparisons)?;
        }
        Ok(())
    }

    fn find_detours(&mut self, strokes: usize, budget: &mut Budget) -> Result<(), Error> {
        self.hot.sort_unstable();
        self.hot.dedup();
        self.search.reset(self.hot.iter().copied().map(Span::at), self.segments.len());
        for (i, &segment) in self.segments.iter().enumerate() {
            let mut met = false;
            budget.spend(
                0,
                self.search.near(segment, 0, |pixel| met |= segment.meets(self.hot[pixel])),
            )?;
            if met {
                self.reach = self.reach.union(segment.span());
                match i.checked_sub(strokes) {
                    None => self.stroke_detours.push(Detour { source: i as u32, start: 0, end: 0 }),
                    Some(near) => {
                        self.edge_detours.push(Detour { source: self.near[near], start: 0, end: 0 })
                    }
                }
            }
        }
        Ok(())
    }

    fn reroute(
        &mut self,
        strokes: &[Segment],
        edges: &[CellEdge],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let Self { stroke_detours, edge_detours, hot, search, pending, links, junctions, .. } =
            self;
        let moved = || {
            let strokes = stroke_detours.iter().map(|detour| strokes[detour.source as usize]);
            strokes.chain(edge_detours.iter().map(|detour| edges[detour.source as usize].segment))
        };
        let reach = moved().fold(Span::EMPTY, |all, segment| all.union(segment.span()));
        let mut count = hot.len();
        hot.resize(count + 2 * (strokes.len() + edges.len()), Spot::default());
        for segment in strokes.iter().chain(edges.iter().map(|edge| &edge.segment)) {
            for end in [segment.a, segment.b] {
                hot[count] = end;
                count += usize::from(reach.contains(end));
            }
        }
        hot.truncate(count);
        search.reset(
            hot.iter().copied().map(Span::at),
            3 * (stroke_detours.len() + edge_detours.len()),
        );

        let strokes =
            stroke_detours.iter_mut().map(|detour| (strokes[detour.source as usize], detour));
        for (whole, detour) in strokes.chain(
            edge_detours.iter_mut().map(|detour| (edges[detour.source as usize].segment, detour)),
        ) {
            detour.start = links.len() as u32;
            // The pixels that a segment meets come in order of both x and y.
            let to_go =
                |spot: &Spot| (whole.b.x() - spot.x()).abs() + (whole.b.y() - spot.y()).abs();
            let mut from = whole.a;
            pending.clear();
            pending.push(whole.b);
            while let Some(&to) = pending.last() {
                let (link, before) = (Segment { a: from, b: to }, pending.len());
                let mut comparisons = 0;
                if from != to {
                    comparisons = search.near(link, 0, |pixel| {
                        pending.extend(link.meets(hot[pixel]).then_some(hot[pixel]))
                    });
                }
                if pending.len() > before {
                    pending[before..].sort_unstable_by_key(to_go);
                    pending[before..].iter().for_each(|&spot| junctions.insert(spot));
                } else {
                    links.extend((from != to).then_some(link));
                    pending.pop();
                    from = to;
                }
                budget.spend(0, comparisons)?;
            }
            detour.end = links.len() as u32;
            // Two links to a crossing were paid for when it was found; a bundle of edges through a
            // row of hot pixels makes many more.
            budget.spend((detour.end - detour.start) as usize / 4, 0)?;
        }
        Ok(())
    }
}
