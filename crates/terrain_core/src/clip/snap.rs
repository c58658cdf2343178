//! Iterated snap rounding within one cell.
//!
//! A pixel is *hot* if it holds a vertex or a crossing. Every segment that passes through a hot
//! pixel is rerouted through its centre, and so is each link of the new route, until none is left to
//! reroute. Links stay inside their parent's box, so this ends. The terrain's edges already avoid
//! each other's pixels, so only those that meet a new one have to move.

use super::budget::Budget;
use crate::grid::{BoxSearch, CellEdge, CellSegment, Spot, SpotBox};
use crate::values::Error;

/// With more contacts than this, trying every segment is cheaper than searching around each pixel.
const FEW_CONTACTS: usize = 32;
/// How many comparisons a close look at two segments counts as.
const CONTACT_WORK: u64 = 4;

/// The vertices at which more happens than one stroke turning into the next.
#[derive(Default)]
pub(super) struct Junctions {
    spots: Vec<Spot>,
    /// A bit for the hash of each spot, which answers nearly every question.
    filter: [u64; 4],
    /// Counts every vertex as a junction, which is always safe.
    everywhere: bool,
}

impl Junctions {
    fn place(spot: Spot) -> (usize, u64) {
        let hash = spot.0.wrapping_mul(0x9e37_79b1) >> 24;
        (hash as usize >> 6, 1 << (hash & 63))
    }

    fn clear(&mut self) {
        self.spots.clear();
        (self.filter, self.everywhere) = ([0; 4], false);
    }

    pub fn fill(&mut self) {
        (self.filter, self.everywhere) = ([u64::MAX; 4], true);
    }

    fn insert(&mut self, spot: Spot) {
        if self.spots.len() == 256 {
            self.fill();
        } else if !self.contains(spot) {
            let (word, bit) = Self::place(spot);
            self.filter[word] |= bit;
            self.spots.push(spot);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.spots.is_empty() && !self.everywhere
    }

    pub fn is_everywhere(&self) -> bool {
        self.everywhere
    }

    #[inline]
    pub fn contains(&self, spot: Spot) -> bool {
        let (word, bit) = Self::place(spot);
        self.filter[word] & bit != 0 && (self.everywhere || self.spots.contains(&spot))
    }

    #[inline]
    pub fn touch(&self, segment: CellSegment) -> bool {
        self.contains(segment.a) || self.contains(segment.b)
    }
}

/// A segment that was rerouted.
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
    /// Whether a route strayed to a vertex that no stroke comes near.
    pub strayed: bool,
    links: Vec<CellSegment>,
    /// The strokes, and then the edges near them.
    segments: Vec<CellSegment>,
    /// The positions among those of the ones that may have to be rerouted.
    moved: Vec<u32>,
    /// The crossings and the vertices that something grazes. Other vertices join them for rerouting.
    hot: Vec<Spot>,
    search: BoxSearch,
    pending: Vec<Spot>,
}

impl Snap {
    pub fn route(&self, detour: Detour) -> &[CellSegment] {
        &self.links[detour.start as usize..detour.end as usize]
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Finds the junctions, and the routes that leave no crossing among `strokes` and `edges`. Only
    /// the edges at the ascending positions `near` come within a pixel of a stroke.
    pub fn run(
        &mut self,
        strokes: &[CellSegment],
        edges: &[CellEdge],
        near: &[u32],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        self.junctions.clear();
        self.stroke_detours.clear();
        self.edge_detours.clear();
        self.links.clear();
        self.hot.clear();
        self.strayed = false;
        if strokes.is_empty() {
            return Ok(());
        }
        self.segments.clear();
        self.segments.extend_from_slice(strokes);
        self.segments.extend(near.iter().map(|&i| edges[i as usize].segment));
        self.find_contacts(strokes.len(), budget)?;
        if self.hot.is_empty() {
            return Ok(());
        }
        self.find_moved();
        self.reroute(strokes, edges, near, budget)
    }

    /// Collects the crossings, and the vertices whose pixels a segment passes through.
    fn find_contacts(&mut self, strokes: usize, budget: &mut Budget) -> Result<(), Error> {
        let Self { segments, search, hot, junctions, .. } = self;
        budget.spend(0, BoxSearch::work_to_prepare(segments.len(), strokes))?;
        search.reset(segments, CellSegment::span, strokes);
        for (i, &stroke) in segments[..strokes].iter().enumerate() {
            // A stroke that turns into the next by less than a right angle cannot meet it again.
            let turns_gently = segments[..strokes].get(i + 1).is_some_and(|next| {
                (next.a == stroke.b)
                    & (stroke.dx() * next.dx() + stroke.dy() * next.dy() > 0)
                    & (stroke.orient(next.b) != 0)
            });
            let (before, mut contacts) = (hot.len(), 0);
            let comparisons = search.near(stroke, i + 1 + usize::from(turns_gently), |j| {
                let (other, band) = (segments[j], stroke.band());
                let (to_a, to_b) = (stroke.orient(other.a), stroke.orient(other.b));
                if (to_a.min(to_b) <= band) & (to_a.max(to_b) >= -band) {
                    contact(stroke, other, hot, junctions);
                    contacts += 1;
                }
            });
            budget.spend(hot.len() - before, comparisons + CONTACT_WORK * contacts)?;
        }
        Ok(())
    }

    fn find_moved(&mut self) {
        let Self { segments, search, hot, moved, .. } = self;
        moved.clear();
        hot.sort_unstable();
        hot.dedup();
        if hot.len() > FEW_CONTACTS {
            return moved.extend(0..segments.len() as u32);
        }
        for &pixel in hot.iter() {
            search.near(CellSegment { a: pixel, b: pixel }, 0, |i| {
                if segments[i].meets(pixel) {
                    moved.push(i as u32);
                }
            });
        }
        moved.sort_unstable();
        moved.dedup();
    }

    /// Replaces each moved segment by a route through the hot pixels that it meets.
    ///
    /// ```text
    ///   a ---[p]----------- b      a to b meets the pixel p, so it becomes a to p to b.
    ///            [q]               The link from p to b now meets q, which a to b missed,
    ///   a ----p----q------- b      so it is split in turn.
    /// ```
    ///
    /// Invariant of the inner loop: `links` leads from the segment's start to `from` and meets no hot
    /// pixel but at its ends; `pending` holds the rest of the route, last stop first. A new stop lies
    /// within the box of the link that it splits, so links only shrink, and the loop ends.
    fn reroute(
        &mut self,
        strokes: &[CellSegment],
        edges: &[CellEdge],
        near: &[u32],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let Self { segments, moved, hot, search, pending, links, junctions, strayed, .. } = self;
        let reach =
            moved.iter().fold(SpotBox::EMPTY, |all, &i| all.union(segments[i as usize].span()));
        let contacts = hot.len();
        let mut count = contacts;
        hot.resize(count + 2 * (strokes.len() + edges.len()), Spot::default());
        let mut offer = |segment: CellSegment| {
            for end in [segment.a, segment.b] {
                // Always writing, and only sometimes advancing, spares a branch that cannot be predicted.
                hot[count] = end;
                count += usize::from(reach.contains(end));
            }
        };
        strokes.iter().for_each(|&stroke| offer(stroke));
        edges.iter().for_each(|edge| offer(edge.segment));
        hot.truncate(count);
        search.reset(hot, SpotBox::at, 3 * moved.len());

        for &i in moved.iter() {
            let (whole, start) = (segments[i as usize], links.len() as u32);
            let (mut from, mut comparisons) = (whole.a, 0);
            pending.clear();
            pending.push(whole.b);
            // Links through one pixel stay within a step of the whole. If no other pixel is that
            // close, as at nearly every crossing, they need no search of their own.
            let (mut close, mut last, reach) = (0, 0, whole.reach());
            comparisons += search.near(whole, 0, |pixel| {
                let is_close =
                    (whole.orient(hot[pixel]).abs() <= reach) & !whole.ends_at(hot[pixel]);
                (close, last) = if is_close { (close + 1, pixel) } else { (close, last) };
            });
            if close == 1 && last < contacts && !search.is_tree() && whole.meets(hot[last]) {
                junctions.insert(hot[last]);
                links.extend([
                    CellSegment { b: hot[last], ..whole },
                    CellSegment { a: hot[last], ..whole },
                ]);
                pending.clear();
            }
            while let Some(&to) = pending.last() {
                let (link, before) = (CellSegment { a: from, b: to }, pending.len());
                if from != to {
                    comparisons += search.near(link, 0, |pixel| {
                        if link.meets(hot[pixel]) {
                            pending.push(hot[pixel]);
                            junctions.insert(hot[pixel]);
                            *strayed |= pixel >= contacts;
                        }
                    });
                }
                if pending.len() > before {
                    pending[before..].sort_unstable_by_key(|&spot| whole.b.steps_to(spot));
                } else {
                    links.extend((from != to).then_some(link));
                    pending.pop();
                    from = to;
                }
            }
            let end = links.len() as u32;
            // Two links to a crossing were paid for when it was found; a bundle of edges through a
            // row of hot pixels makes many more.
            budget.spend((end - start) as usize / 4, comparisons)?;
            match (i as usize).checked_sub(strokes.len()) {
                _ if end - start == 1 => links.truncate(start as usize),
                None => self.stroke_detours.push(Detour { source: i, start, end }),
                Some(edge) => self.edge_detours.push(Detour { source: near[edge], start, end }),
            }
        }
        Ok(())
    }
}

fn contact(
    stroke: CellSegment,
    other: CellSegment,
    hot: &mut Vec<Spot>,
    junctions: &mut Junctions,
) {
    hot.extend(stroke.crossing(other));
    for (line, end) in [(stroke, other.a), (stroke, other.b), (other, stroke.a), (other, stroke.b)]
    {
        if line.ends_at(end) {
            junctions.insert(end);
        } else if line.meets(end) {
            hot.push(end);
        }
    }
}
