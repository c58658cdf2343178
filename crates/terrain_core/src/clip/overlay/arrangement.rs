//! A window's edges and a drawing's lines, as links that meet only at their ends.

use super::drawing::{Drawing, Ink};
use crate::clip::budget::Budget;
use crate::clip::snap::{Detour, Snap};
use crate::contour::Section;
use crate::grid::{CELL, CellBox, CellKey, CellSegment, GridEdge, GridPoint, Sides, Wall, sweep};
use crate::index::Index;
use crate::limits::Cost;
use crate::values::{Error, MaterialId};

pub(crate) const NONE: u32 = u32::MAX;

/// What is at a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub material: MaterialId,
    pub winding: i32,
    pub weight: i32,
}

/// A stretch of edges and lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// With `a < b`, and the terrain's materials on its sides. They may be the same.
    pub edge: GridEdge,
    pub ink: Ink,
    /// The one edge of the terrain that this is a part of, or [`NONE`].
    pub(super) source: u32,
    /// The link under its start, whose left is the same face as its right, or [`NONE`].
    pub below: u32,
    /// Whether it closes the window, with air on its outside.
    pub is_frame: bool,
    winding: i32,
    weight: i32,
}

impl Link {
    fn new(edge: GridEdge, ink: Ink, source: u32) -> Self {
        let ink = if edge.a < edge.b { ink } else { ink.reversed() };
        let edge = edge.ascending();
        Self { edge, ink, source, below: NONE, is_frame: false, winding: 0, weight: 0 }
    }

    pub fn right(&self) -> Label {
        Label { material: self.edge.sides.right, winding: self.winding, weight: self.weight }
    }

    pub fn left(&self) -> Label {
        Label {
            material: self.edge.sides.left,
            winding: self.winding + self.ink.turn,
            weight: self.weight.wrapping_add(self.ink.weight),
        }
    }

    fn ends(&self) -> [GridPoint; 2] {
        [self.edge.a, self.edge.b]
    }
}

/// An edge of the terrain, and into how many links it was divided.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub edge: GridEdge,
    pub links: u32,
}

pub(crate) struct Arrangement {
    /// In the order of the [sweep](sweep::order).
    pub links: Vec<Link>,
    /// Each link, in order, with each edge in it that was divided or has met another.
    pub welds: Vec<(u32, u32)>,
    pub cost: Cost,
    pub(super) sources: Vec<Source>,
}

impl Arrangement {
    /// The `window` is the drawing's own, or a larger one.
    pub fn new(
        index: &Index,
        window: Option<CellBox>,
        drawing: &mut Drawing,
    ) -> Result<Self, Error> {
        let mut budget = drawing.budget;
        drawing.strokes.sort_by_key(|stroke| stroke.0);
        let strokes = drawing.strokes.as_slice();
        let has_strokes = |key| strokes.binary_search_by_key(&key, |stroke| stroke.0).is_ok();
        for cell in window.iter().flat_map(|&window| index.cells_in(window)) {
            if !has_strokes(cell.key) {
                budget.spend_cell()?;
            }
        }
        let section = match window.zip(index.reach()) {
            None => Section::default(),
            Some((window, reach)) if window.union(reach.grown(1)) == window => {
                Section::whole(index)
            }
            Some((window, _)) => Section::of(index, window),
        };

        let mut all = Self {
            links: Vec::with_capacity(section.inside.len() + 2 * strokes.len()),
            welds: Vec::new(),
            cost: Cost::default(),
            sources: Vec::with_capacity(section.inside.len()),
        };
        all.snap(index, strokes, &mut budget)?;
        for edge in section.inside {
            if is_on_wall(edge) || !has_strokes(CellKey::owning(edge.a, edge.b)) {
                let source = all.source(edge);
                all.links.push(Link::new(edge, Ink::NONE, source));
            }
        }
        all.links.extend(section.frame.into_iter().map(|mut edge| {
            edge.sides.right = MaterialId::AIR;
            Link { is_frame: true, ..Link::new(edge, Ink::NONE, NONE) }
        }));
        all.divide_along_walls(&mut budget)?;
        all.merge();
        all.label();
        Ok(Self { cost: budget.spent, ..all })
    }

    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    fn source(&mut self, edge: GridEdge) -> u32 {
        self.sources.push(Source { edge, links: 0 });
        self.sources.len() as u32 - 1
    }

    /// Adds the strokes, and the inner edges of the cells that have any.
    fn snap(
        &mut self,
        index: &Index,
        strokes: &[(CellKey, CellSegment, Ink)],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let mut snap = Snap::default();
        let (mut inner, mut inks, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for strokes in strokes.chunk_by(|a, b| a.0 == b.0) {
            budget.spend_cell()?;
            let (key, edges) = (strokes[0].0, index.cell(strokes[0].0).inner());
            let link = |CellSegment { a, b }, sides, ink, source| {
                Link::new(GridEdge { a: key.global(a), b: key.global(b), sides }, ink, source)
            };
            inner.clear();
            inks.clear();
            for &(_, segment, ink) in strokes {
                if Wall::under(segment.a, segment.b).is_some() {
                    self.links.push(link(segment, Sides::default(), ink, NONE));
                } else {
                    inner.push(segment);
                    inks.push(ink);
                }
            }
            near.clear();
            near.extend(0..edges.len() as u32);
            snap.run(&inner, edges, &near, budget)?;

            let mut detours = snap.stroke_detours.as_slice();
            for (at, (stroke, &ink)) in inner.iter().zip(&inks).enumerate() {
                let route = route(&snap, &mut detours, at, stroke).iter();
                self.links.extend(route.map(|&it| link(it, Sides::default(), ink, NONE)));
            }
            let mut detours = snap.edge_detours.as_slice();
            for (at, edge) in edges.iter().enumerate() {
                let source = self.source(edge.global(key));
                let route = route(&snap, &mut detours, at, &edge.segment).iter();
                self.links.extend(route.map(|&it| link(it, edge.sides, Ink::NONE, source)));
            }
        }
        Ok(())
    }

    /// Snapping passes over what lies on a wall. Such links are split at every vertex on them.
    fn divide_along_walls(&mut self, budget: &mut Budget) -> Result<(), Error> {
        let along: Vec<_> = self.links.extract_if(.., |link| is_on_wall(link.edge)).collect();
        if along.is_empty() {
            return Ok(());
        }
        let swap = |GridPoint { x, y }| GridPoint { x: y, y: x };
        let turns: [fn(GridPoint) -> GridPoint; 2] = [std::convert::identity, swap];
        // With x and y swapped, level walls are upright ones.
        let stops = turns.map(|turn| {
            let ends = self.links.iter().chain(&along).flat_map(Link::ends).map(turn);
            let mut stops: Vec<_> = ends.filter(|end| end.x & (CELL - 1) == 0).collect();
            stops.sort_unstable();
            stops.dedup();
            stops
        });
        for link in along {
            let way = usize::from(link.edge.a.x != link.edge.b.x);
            let [first, last] =
                link.ends().map(|end| stops[way].partition_point(|&stop| stop < turns[way](end)));
            budget.spend(last - first - 1, 0)?;
            self.links.extend(stops[way][first..=last].windows(2).map(|pair| {
                let edge = GridEdge { a: turns[way](pair[0]), b: turns[way](pair[1]), ..link.edge };
                Link { edge, ..link }
            }));
        }
        Ok(())
    }

    /// Sorts the links, and sums those in the same place.
    fn merge(&mut self) {
        let Self { links, sources, welds, .. } = self;
        let mut order: Vec<(u64, u32)> = Vec::with_capacity(links.len());
        for (at, link) in (0..).zip(links.iter()) {
            order.push((link.edge.a.bits(), at));
            if let Some(source) = sources.get_mut(link.source as usize) {
                source.links += 1;
            }
        }
        order.sort_unstable_by_key(|entry| entry.0);
        let link = |entry: &(u64, u32)| &links[entry.1 as usize];
        for fan in order.chunk_by_mut(|a, b| a.0 == b.0) {
            fan.sort_unstable_by(|a, b| sweep::order(link(a).ends(), link(b).ends()));
        }
        let mut merged = Vec::with_capacity(links.len());
        for group in order.chunk_by(|a, b| a.0 == b.0 && link(a).edge.b == link(b).edge.b) {
            let mut sum = *link(&group[0]);
            let edges = group.iter().map(link).filter(|link| link.source != NONE);
            let is_shared = edges.clone().count() > 1;
            let welded = edges.filter(|it| is_shared || sources[it.source as usize].links > 1);
            welds.extend(welded.map(|link| (merged.len() as u32, link.source)));
            for other in group[1..].iter().map(link) {
                sum.ink.add(other.ink);
                let (sides, more) = (&mut sum.edge.sides, other.edge.sides);
                sides.left = sides.left.plus(more.jump());
                sides.surface = sides.surface.max(more.surface);
                sum.source = if is_shared { NONE } else { sum.source.min(other.source) };
            }
            merged.push(sum);
        }
        *links = merged;
    }

    /// Each link takes its labels from the one below. Until then only its jump is right.
    fn label(&mut self) {
        let links = &mut self.links;
        for (at, below) in sweep::sweep(links.len(), |at| links[at].ends()).into_iter().enumerate()
        {
            let outside = Label { material: MaterialId::AIR, winding: 0, weight: 0 };
            let Label { material, winding, weight } =
                below.map_or(outside, |below| links[below as usize].left());
            let link = &mut links[at];
            let sides = &mut link.edge.sides;
            (sides.left, sides.right) = (material.plus(sides.jump()), material);
            (link.winding, link.weight, link.below) = (winding, weight, below.unwrap_or(NONE));
        }
    }
}

/// The route of the segment at the position `at`. Positions must be asked for in order.
fn route<'a>(
    snap: &'a Snap,
    detours: &mut &[Detour],
    at: usize,
    segment: &'a CellSegment,
) -> &'a [CellSegment] {
    match detours.split_first() {
        Some((&detour, rest)) if detour.source as usize == at => {
            *detours = rest;
            snap.route(detour)
        }
        _ => std::slice::from_ref(segment),
    }
}

fn is_on_wall(GridEdge { a, b, .. }: GridEdge) -> bool {
    (a.x == b.x && a.x & (CELL - 1) == 0) || (a.y == b.y && a.y & (CELL - 1) == 0)
}
