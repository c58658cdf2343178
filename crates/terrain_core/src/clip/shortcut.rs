//! The common case within one cell: a round brush that crosses edges cleanly.
//!
//! If no vertex or crossing comes close to a segment that it is not on, snapping would do no more
//! than split both segments at each crossing, and the crossings say which parts are inside. That
//! takes a fraction of the work, and the halo spares most edges even a look at the strokes. Anything
//! else is left to [`clean`](super::clean) and then to [`CellClip`](super::cell::CellClip).
//!
//! The results differ in one way: snapping joins edges that end up in a straight line, and this
//! leaves the vertex between them. So checksums depend on which cells qualify.

use super::clean::cut_sides;
use super::halo::{Halo, Zones};
use super::rule::Rule;
use super::splices::Splices;
use crate::grid::{CellEdge, CellSegment, Quad, Ruler, Spot, SpotBox, ones};
use crate::index::Cell;
use crate::values::MaterialId;

/// The most strokes in a run, and edges in the rim, that are compared in pairs.
const FEW: usize = 64;

#[derive(Clone, Copy)]
struct Crossing {
    at: Spot,
    stroke: CellSegment,
    /// The stroke's run, and its position in that.
    place: (u32, u32),
    /// The edge's position in the cell.
    edge: u32,
}

/// One cell under a round brush.
pub(super) struct Scene<'a, R> {
    pub cell: Cell<'a>,
    /// Each is a chain of strokes, none of which lies on a wall.
    pub runs: R,
    pub zones: &'a Zones,
    pub halo: Halo,
    /// The winding number inside the brush: 1 if that is on the left of the strokes, or else -1.
    pub inside: i32,
    /// It acts inside the brush.
    pub rule: &'a Rule,
}

#[derive(Default)]
pub(super) struct Shortcut {
    crossings: Vec<Crossing>,
    /// In how many cells it has changed edges.
    #[cfg(test)]
    pub uses: u64,
}

impl Shortcut {
    /// In the last cell.
    pub fn crossing_count(&self) -> usize {
        self.crossings.len()
    }

    /// Appends the cell's differences to `out`, or leaves it as it was and returns `false`.
    pub fn run<'a>(
        &mut self,
        scene: &Scene<'_, impl Iterator<Item = &'a [CellSegment]> + Clone>,
        out: &mut Splices,
    ) -> bool {
        let before = (out.removed.len(), out.added.len());
        let crossings = &mut self.crossings;
        if !(scene.find(crossings) && scene.are_clean(crossings) && scene.cut_edges(crossings, out))
        {
            out.removed.truncate(before.0);
            out.added.truncate(before.1);
            return false;
        }
        scene.add_strokes(crossings, out);
        #[cfg(test)]
        {
            self.uses += u64::from(before != (out.removed.len(), out.added.len()));
        }
        true
    }
}

impl<'a, R: Iterator<Item = &'a [CellSegment]> + Clone> Scene<'_, R> {
    fn edge(&self, at: u32) -> CellEdge {
        self.cell.inner()[at as usize]
    }

    /// Collects the crossings in the order of their edges. Fails if an end of a stroke is close to an
    /// edge, or the other way round.
    fn find(&self, crossings: &mut Vec<Crossing>) -> bool {
        crossings.clear();
        if self.zones.rim().len() > FEW || self.runs.clone().any(|run| run.len() > FEW) {
            return false;
        }
        for &edge in self.zones.rim() {
            let segment = self.edge(edge).segment;
            let span = segment.span();
            for (run, strokes) in (0..).zip(self.runs.clone()) {
                let mark = |bits, &stroke| 2 * bits + u64::from(span.overlaps_box_of(stroke));
                let mut near: u64 = strokes.iter().rfold(0, mark);
                while near != 0 {
                    let position = near.trailing_zeros();
                    near &= near - 1;
                    let stroke = strokes[position as usize];
                    if stroke.has_far_to_one_side(segment) {
                        continue;
                    }
                    if stroke.nearly_touches(segment) {
                        return false;
                    }
                    let crossing = |at| Crossing { at, stroke, place: (run, position), edge };
                    crossings.extend(stroke.crossing(segment).map(crossing));
                }
            }
        }
        crossings.len() <= FEW
    }

    /// Whether each crossing has its pixel to itself, and bends its segments into no other.
    fn are_clean(&self, crossings: &[Crossing]) -> bool {
        crossings.iter().enumerate().all(|(i, &Crossing { at, stroke, place, edge })| {
            let segment = self.edge(edge).segment;
            let is_in_the_way = |other: &Crossing| {
                (other.at == at)
                    | ((other.edge != edge) & segment.is_close(other.at))
                    | ((other.place != place) & stroke.is_close(other.at))
            };
            let (ruler, pixel) = (Ruler::new(segment), SpotBox::at(at));
            let is_disturbed = self.cell.inner().chunks(64).any(|edges| {
                let meets = |i: usize| (edges[i].segment != segment) & edges[i].segment.meets(at);
                let mut grazed = 0;
                let around = Quad::bits(edges, |quad| {
                    grazed |= ruler.grazed(quad);
                    quad.overlapping(pixel)
                });
                grazed != 0 || ones(around).any(meets)
            });
            !at.is_on_wall()
                && !crossings[..i].iter().chain(&crossings[i + 1..]).any(is_in_the_way)
                && !is_disturbed
        })
    }

    /// Converts the edges and parts of edges inside the brush. Fails if the halo cannot place one.
    fn cut_edges(&self, mut crossings: &mut [Crossing], out: &mut Splices) -> bool {
        out.convert_all(self.zones.core().iter().copied(), self.cell.inner(), self.rule);
        for &at in self.zones.rim() {
            let edge @ CellEdge { segment, sides } = self.edge(at);
            let count = crossings.iter().take_while(|crossing| crossing.edge == at).count();
            let own;
            (own, crossings) = crossings.split_at_mut(count);
            if own.is_empty() {
                match self.halo.has_an_end_inside(segment) {
                    Some(true) => out.convert(at, edge, self.rule),
                    Some(false) => {}
                    None => return false,
                }
                continue;
            }
            let converted = self.rule.convert_sides(sides);
            if converted == Some(sides) {
                continue;
            }
            out.removed.push(at);
            own.sort_unstable_by_key(|crossing| segment.a.steps_to(crossing.at));
            let (mut a, mut is_inside) =
                (segment.a, own[0].stroke.orient(segment.a).signum() == self.inside);
            for b in own.iter().map(|crossing| crossing.at).chain([segment.b]) {
                let sides = if is_inside { converted } else { Some(sides) };
                out.added.extend(sides.map(|sides| CellEdge::along(CellSegment { a, b }, sides)));
                (a, is_inside) = (b, !is_inside);
            }
        }
        true
    }

    /// Adds the strokes and parts of strokes that run through a material that changes.
    fn add_strokes(&self, crossings: &mut [Crossing], out: &mut Splices) {
        crossings.sort_unstable_by_key(|it| (it.place, it.stroke.a.steps_to(it.at)));
        // The materials that a stroke leaves and enters.
        let materials = |crossing: &Crossing| {
            let CellEdge { segment, sides } = self.edge(crossing.edge);
            let sides = if segment.orient(crossing.stroke.a) > 0 { sides } else { sides.flipped() };
            (sides.left, sides.right)
        };
        let mut crossings = crossings.iter().peekable();
        for (run, strokes) in (0..).zip(self.runs.clone()) {
            let mut material = match crossings.peek().filter(|next| next.place.0 == run) {
                Some(next) => materials(next).0,
                None => self.cell.corner.plus(self.cell.jumps_to(strokes[0].middle())),
            };
            let (mut first, mut from) = (0, strokes[0].a);
            while let Some(next) = crossings.next_if(|next| next.place.0 == run) {
                let last = next.place.1 as usize;
                self.add_chain(from, &strokes[first..last], next.at, material, out);
                (first, from, material) = (last, next.at, materials(next).1);
            }
            let last = strokes.len() - 1;
            self.add_chain(from, &strokes[first..last], strokes[last].b, material, out);
        }
    }

    /// Adds the path through `material` from `from`, by the end of each stroke, to `to`.
    fn add_chain(
        &self,
        mut from: Spot,
        strokes: &[CellSegment],
        to: Spot,
        material: MaterialId,
        out: &mut Splices,
    ) {
        let Some(sides) = cut_sides(self.rule, material, self.inside > 0) else { return };
        let mut link =
            |b| CellEdge::along(CellSegment { a: std::mem::replace(&mut from, b), b }, sides);
        out.added.extend(strokes.iter().map(|stroke| link(stroke.b)));
        out.added.push(link(to));
    }
}
