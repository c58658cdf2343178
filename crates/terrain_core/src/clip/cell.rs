//! One edit within one cell, which needs nothing from its neighbours.
//!
//! After snapping, the strokes and every edge that touches a junction become *fragments*. Equal
//! fragments are merged, each is labelled with the material and the brush's winding number on
//! either side, and those whose sides still differ after the edit survive. All other edges are
//! wholly inside or outside the brush.

use super::budget::Budget;
use super::fragment::{Border, Fragment, NO_SOURCE, Source};
use super::halo::Zones;
use super::label;
use super::rule::Rule;
use super::snap::Snap;
use super::splices::Splices;
use super::tidy::Tidy;
use crate::grid::{CellEdge, CellSegment, Sides};
use crate::index::Cell;
use crate::values::Error;

/// With more strokes and links than this, one sweep labels a cell faster than rays do.
/// A sweep also joins more straight runs, so checksums depend on this number.
pub(super) const RAY_LIMIT: usize = 96;

#[derive(Default)]
pub(super) struct CellClip {
    snap: Snap,
    tidy: Tidy,
    /// Those of the strokes come first, in their order.
    fragments: Vec<Fragment>,
    sources: Vec<Source>,
    meeting: Vec<(CellSegment, u32)>,
}

impl CellClip {
    pub fn capacity(&self) -> usize {
        self.fragments.capacity()
    }

    /// Appends the cell's differences to `out` and brings `border` up to date with the snapping.
    /// No stroke lies on a wall.
    ///
    /// ```text
    ///   snap              cut into fragments     label and decide          tidy
    ///       \ stroke           \                 air \ air                  air
    ///   -----x----- edge    -----o-----          -----o-----             -----o
    ///         \                   \             solid  \  (carved)       solid  \
    /// ```
    ///
    /// Invariant, from snapping on: two fragments are the same segment, share an end, or are apart.
    /// So one label holds for the whole length of each, and an edge that touches no junction lies
    /// wholly on one side of the brush. Every old edge ends up in exactly one state: untouched,
    /// converted whole by [`Self::sort_out_edges`], or a [`Source`] that its fragments replace.
    pub fn run(
        &mut self,
        cell: Cell,
        strokes: &[CellSegment],
        zones: &mut Zones,
        rule: &Rule,
        border: &mut Border,
        budget: &mut Budget,
        out: &mut Splices,
    ) -> Result<(), Error> {
        let edges = cell.inner();
        self.snap.run(strokes, edges, zones.rim(), budget)?;
        if strokes.len() + self.snap.link_count() > RAY_LIMIT {
            self.snap.junctions.fill();
        }
        let (crowded, has_junctions) =
            (self.snap.junctions.is_everywhere(), !self.snap.junctions.is_empty());
        if crowded || self.snap.strayed {
            zones.merge(edges.len());
        }
        self.fragments.clear();
        self.sources.clear();

        let mut detours = self.snap.stroke_detours.iter().peekable();
        for (i, stroke) in strokes.iter().enumerate() {
            match detours.next_if(|detour| detour.source as usize == i) {
                None => self.fragments.push(Fragment::of_stroke(*stroke)),
                Some(&detour) => {
                    let inner =
                        self.snap.route(detour).iter().filter(|&&link| !border.absorb(link, 0, 1));
                    self.fragments.extend(inner.map(|&link| Fragment::of_stroke(link)));
                }
            }
        }
        let brush = self.fragments.len();
        for &detour in &self.snap.edge_detours {
            let (sides, route) = (edges[detour.source as usize].sides, self.snap.route(detour));
            let inner = route.iter().filter(|&&link| !border.absorb(link, sides.jump(), 0));
            self.fragments
                .extend(inner.map(|&link| Fragment::of_edge(link, sides, self.sources.len())));
            self.sources.push(Source::new(detour.source, route.len()));
        }
        self.sort_out_edges(edges, zones, brush, rule, border.winding, out);

        if has_junctions {
            self.merge();
        }
        if crowded {
            label::by_sweep(&mut self.fragments, *border);
        } else {
            label::by_rays(&mut self.fragments, cell, &self.sources, &self.snap.junctions, *border);
        }
        // Strokes in a row have the same labels but for their direction, and so the same fate.
        let mut last = None;
        for fragment in self.fragments.iter_mut().filter(|fragment| fragment.alive) {
            let labels @ (old, winding, turn) = (fragment.sides, fragment.winding, fragment.turn);
            let new = match last {
                Some((known, new)) if known == labels => new,
                _ => rule.sides(
                    old,
                    rule.apply(old.left, winding + turn),
                    rule.apply(old.right, winding),
                ),
            };
            last = Some((labels, new));
            fragment.alive = new.is_some();
            fragment.sides = new.unwrap_or(old);
            if fragment.sides != old {
                fragment.source = NO_SOURCE;
            }
        }
        if has_junctions {
            self.tidy.run(&mut self.fragments, &mut self.sources, &self.snap.junctions);
        }

        let stays = |fragment: &Fragment| {
            self.sources.get(fragment.source as usize).is_some_and(Source::stays)
        };
        let new = self.fragments.iter().filter(|fragment| fragment.alive && !stays(fragment));
        out.added.extend(
            new.map(|fragment| CellEdge { segment: fragment.segment, sides: fragment.sides }),
        );
        out.removed.extend(
            self.sources.iter().filter(|source| !source.stays()).map(|source| source.position),
        );
        Ok(())
    }

    /// Deals with the edges that keep their course: those at a junction become fragments, and the
    /// rest change as a whole or not at all.
    fn sort_out_edges(
        &mut self,
        edges: &[CellEdge],
        zones: &Zones,
        brush: usize,
        rule: &Rule,
        corner: i32,
        out: &mut Splices,
    ) {
        let Self { snap: Snap { junctions, edge_detours, .. }, fragments, sources, .. } = self;
        let acts = |fragments: &[Fragment], at: u32| {
            rule.acts(
                corner + label::turns_to(&fragments[..brush], edges[at as usize].segment.middle()),
            )
        };
        let mut convert = |at: u32| out.convert(at, edges[at as usize], rule);
        if zones.core().first().is_some_and(|&at| acts(fragments, at)) {
            zones.core().iter().for_each(|&at| convert(at));
        }
        let mut detours = edge_detours.iter().peekable();
        for &at in zones
            .rim()
            .iter()
            .filter(|&&at| detours.next_if(|detour| detour.source == at).is_none())
        {
            let CellEdge { segment, sides } = edges[at as usize];
            if junctions.touch(segment) {
                fragments.push(Fragment::of_edge(segment, sides, sources.len()));
                sources.push(Source::new(at, 1));
            } else if acts(fragments, at) {
                convert(at);
            }
        }
    }

    /// Sums fragments that lie in the same place into the first of them.
    fn merge(&mut self) {
        self.meeting.clear();
        let numbered =
            self.fragments.iter().enumerate().map(|(i, fragment)| (fragment.segment, i as u32));
        self.meeting.extend(numbered.filter(|&(segment, _)| self.snap.junctions.touch(segment)));
        self.meeting.sort_unstable();
        for group in self.meeting.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let mut sum = Fragment { turn: 0, is_stroke: false, ..Fragment::of_stroke(group[0].0) };
            let mut edges = 0;
            for &(_, i) in group {
                let fragment = &mut self.fragments[i as usize];
                fragment.alive = false;
                sum.turn += std::mem::take(&mut fragment.turn);
                if !fragment.is_stroke {
                    edges += 1;
                    if edges == 1 {
                        (sum.sides, sum.source) = (fragment.sides, fragment.source);
                    } else {
                        sum.sides.left = sum.sides.left.plus(fragment.sides.jump());
                        sum.sides.surface = sum.sides.surface.max(fragment.sides.surface);
                        sum.source = NO_SOURCE;
                    }
                }
                fragment.sides = Sides::default();
            }
            self.fragments[group[0].1 as usize] = sum;
        }
    }
}
