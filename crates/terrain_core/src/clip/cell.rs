//! One edit within one cell, which needs nothing from its neighbours.
//!
//! After snapping, the strokes and every edge that touches a junction become *fragments*. Equal
//! fragments are merged, each is labelled with the material and the brush's winding number on
//! either side, and those whose sides still differ after the edit survive. All other edges are
//! wholly inside or outside the brush.

use super::halo::Zones;
use super::label;
use super::rule::Rule;
use super::snap::{Budget, Snap};
use super::tidy::Tidy;
use crate::edge::{CellEdge, Sides};
use crate::grid::{Spot, Wall};
use crate::index::Cell;
use crate::segment::Segment;
use crate::{Error, MaterialId};

/// With more strokes and links than this, one sweep labels a cell faster than rays do.
/// A sweep also joins more straight runs, so checksums depend on this number.
const RAY_LIMIT: usize = 96;
pub(super) const NO_SOURCE: u32 = u32::MAX;

/// A piece of an edge or of a stroke, or several in the same place, with `a < b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub segment: Segment,
    /// Before the edit. Until it is labelled, only the jump is right if there is no source.
    pub sides: Sides,
    /// What crossing from right to left adds to the brush's winding number.
    pub turn: i32,
    /// The winding number on the right, once it is labelled.
    pub winding: i32,
    /// The position in [`CellClip::sources`] of the one edge that this is a piece of.
    pub source: u32,
    /// Whether it is a piece of one stroke and nothing else.
    pub is_stroke: bool,
    /// Cleared when it is merged into another, or does not survive.
    pub alive: bool,
}

/// An edge of the cell that has become fragments.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub position: u32,
    /// Its fragments and the joints between them that are yet to be found unchanged. If none is
    /// left, the edge stays as it was.
    pub unconfirmed: u32,
}

/// What is known at the cell's corner, and which walls something lies on.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub material: MaterialId,
    pub winding: i32,
    pub walls: u8,
}

impl Border {
    /// Takes note of a segment if it lies on a wall. It is then outside the cell, and if it starts
    /// at the corner, the corner's reference point is on its right.
    pub fn absorb(&mut self, Segment { a, b }: Segment, jump: i32, turn: i32) -> bool {
        let Some(wall) = Wall::under(a, b) else { return false };
        self.walls |= 1 << wall as u8;
        if wall == Wall::Left && a.min(b) == Spot::new(0, 0) {
            let sign = if a < b { -1 } else { 1 };
            self.material = self.material.plus(sign * jump);
            self.winding += sign * turn;
        }
        true
    }
}

#[derive(Default)]
pub(super) struct CellClip {
    snap: Snap,
    tidy: Tidy,
    /// Those of the strokes come first, in their order.
    fragments: Vec<Fragment>,
    sources: Vec<Source>,
    meeting: Vec<(Segment, u32)>,
}

/// The differences in any number of cells.
#[derive(Default)]
pub(super) struct Splices {
    /// Positions within their cell.
    pub removed: Vec<u32>,
    pub added: Vec<CellEdge>,
}

impl Splices {
    /// Applies the rule to both sides of the edge at the position `at`.
    #[inline]
    pub fn convert(&mut self, at: u32, CellEdge { segment, sides }: CellEdge, rule: &Rule) {
        let new = rule.convert_sides(sides);
        if new != Some(sides) {
            self.removed.push(at);
            self.added.extend(new.map(|sides| CellEdge { segment, sides }));
        }
    }
}

impl CellClip {
    pub fn capacity(&self) -> usize {
        self.fragments.capacity()
    }

    /// Appends the cell's differences to `out` and brings `border` up to date with the snapping.
    /// No stroke lies on a wall.
    pub fn run(
        &mut self,
        cell: Cell,
        strokes: &[Segment],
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

impl Fragment {
    fn of_stroke(Segment { a, b }: Segment) -> Self {
        let (segment, turn) = (Segment { a: a.min(b), b: a.max(b) }, if a < b { 1 } else { -1 });
        Self {
            segment,
            sides: Sides::default(),
            turn,
            winding: 0,
            source: NO_SOURCE,
            is_stroke: true,
            alive: true,
        }
    }

    fn of_edge(link: Segment, sides: Sides, source: usize) -> Self {
        let sides = CellEdge::along(link, sides).sides;
        Self { sides, turn: 0, source: source as u32, is_stroke: false, ..Self::of_stroke(link) }
    }
}

impl Source {
    fn new(position: u32, links: usize) -> Self {
        Self { position, unconfirmed: 2 * links as u32 - 1 }
    }

    pub fn stays(&self) -> bool {
        self.unconfirmed == 0
    }
}
