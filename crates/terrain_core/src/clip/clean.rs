//! A brush of any shape that crosses one cell's edges cleanly.
//!
//! If no strokes cross each other, and no vertex or crossing comes close to a segment that it is not
//! on, snapping would do no more than split both segments at each crossing. That is done here
//! directly, to the same bits. Whatever else snapping might do, this finds out and steps aside.
//!
//! Two segments are *apart* if their boxes do not overlap, or if one is all over two steps to one side
//! of the other. A crossing's pixel is within half a step of its segments, and rerouting moves a
//! segment by no more, so segments that are apart cannot disturb each other. Nearly all pairs are, and
//! they are set aside four at a time.

use super::cell::RAY_LIMIT;
use super::fragment::Border;
use super::rule::Rule;
use super::splices::Splices;
use crate::grid::{CellEdge, CellSegment, Quad, Ruler, Sides, Spot, SpotBox, Wall, ones};
use crate::index::Cell;
use crate::values::MaterialId;

/// The most strokes, and pairs that are not apart. Sets of so many are the bits of a `u64`.
const FEW: usize = 64;

/// A stroke and an edge that are not apart, by their positions.
#[derive(Clone, Copy)]
struct Pair {
    stroke: u32,
    edge: u32,
}

#[derive(Clone, Copy)]
struct Crossing {
    pair: Pair,
    at: Spot,
    /// The next stop along the edge, on the side where the edit does not act.
    outward: Spot,
}

/// Up to four edges, of which some are in the brush's box.
#[derive(Clone, Copy, Default)]
struct Candidates {
    quad: Quad,
    first: u32,
    in_box: u64,
}

#[derive(Default)]
pub(super) struct CleanCut {
    strokes: Vec<CellSegment>,
    stroke_quads: Vec<Quad>,
    /// A bit for each stroke that starts a chain, as it does not go on from the one before.
    starts: u64,
    /// A bit for each stroke that has the edit acting on its left, and not on its right.
    acts_on_left: u64,
    /// Strokes that go on from others that are not just before them, as where a ring closes.
    closures: Vec<[u32; 2]>,
    /// This only grows.
    candidates: Vec<Candidates>,
    pairs: Vec<Pair>,
    crossings: Vec<Crossing>,
    /// In how many cells it has changed edges.
    #[cfg(test)]
    pub uses: u64,
    #[cfg(test)]
    pub is_off: bool,
}

impl CleanCut {
    /// Appends the cell's differences to `out` and returns the number of crossings, or leaves it as it
    /// was. The rule acts inside the brush, which is within `span`.
    pub fn run<'a>(
        &mut self,
        (cell, border): (Cell, &Border),
        (runs, span): (impl Iterator<Item = &'a [CellSegment]>, SpotBox),
        rule: &Rule,
        out: &mut Splices,
    ) -> Option<usize> {
        #[cfg(test)]
        require(!self.is_off)?;
        self.strokes.clear();
        for run in runs {
            require(self.strokes.len() + run.len() <= FEW)?;
            self.strokes.extend_from_slice(run);
        }
        self.check_strokes()?;
        self.find_sides(border.winding, rule)?;

        let before = (out.removed.len(), out.added.len());
        let result = (self.sort_out_edges(cell.inner(), span, border.winding, rule, out))
            .and_then(|()| self.check_crossings(cell.inner()))
            .map(|()| self.cut_edges(cell.inner(), rule, out))
            .and_then(|()| self.add_strokes(cell, rule, out));
        if result.is_none() {
            out.removed.truncate(before.0);
            out.added.truncate(before.1);
        }
        #[cfg(test)]
        {
            self.uses += u64::from(before != (out.removed.len(), out.added.len()));
        }
        result.map(|()| self.crossings.len())
    }

    /// Finds the chains. Fails if a stroke lies on a wall, or if two do more than turn into each other.
    fn check_strokes(&mut self) -> Option<()> {
        let Self { strokes, stroke_quads, closures, .. } = self;
        let is_on_wall = |stroke: CellSegment| Wall::under(stroke.a, stroke.b).is_some();
        let (mut starts, mut is_plain) = (1, !is_on_wall(*strokes.first()?));
        for (i, &[last, next]) in (1..).zip(strokes.array_windows()) {
            starts |= u64::from(last.b != next.a) << i;
            is_plain &= !is_on_wall(next) & ((last.b != next.a) | is_plain_turn(last, next));
        }
        require(is_plain)?;
        self.starts = starts;

        stroke_quads.clear();
        closures.clear();
        Quad::each(strokes, |stroke| stroke, |quad, _| stroke_quads.push(quad));
        for (i, &stroke) in strokes.iter().enumerate().skip(1) {
            let ruler = Ruler::new(stroke);
            let near = stroke_quads.iter().rfold(0, |near, &quad| near << 4 | ruler.near(quad));
            let earlier = (1 << (i - 1 + (starts >> i & 1) as usize)) - 1;
            for j in ones(near & earlier) {
                let other = strokes[j];
                if stroke.b == other.a || other.b == stroke.a {
                    let [last, next] = if stroke.b == other.a { [i, j] } else { [j, i] };
                    require(is_plain_turn(strokes[last], strokes[next]))?;
                    closures.push([last as u32, next as u32]);
                } else {
                    require(!stroke.nearly_touches(other) && stroke.crossing(other).is_none())?;
                }
            }
        }
        Some(())
    }

    /// Fails if the edit acts on both sides of a chain or on neither.
    fn find_sides(&mut self, corner: i32, rule: &Rule) -> Option<()> {
        self.acts_on_left = 0;
        for start in ones(self.starts) {
            let first = self.strokes[start];
            let turns = |&CellSegment { a, b }: &CellSegment| {
                let ascending = CellSegment { a: a.min(b), b: a.max(b) };
                ascending.crossings_to(first.middle()) * if a < b { 1 } else { -1 }
            };
            // The middle counts as on the right of a stroke that ascends, and else as on its left.
            let right =
                corner + self.strokes.iter().map(turns).sum::<i32>() - i32::from(first.a > first.b);
            require(rule.acts(right) != rule.acts(right + 1))?;
            let rest = u64::MAX << start;
            self.acts_on_left = self.acts_on_left & !rest | if rule.acts(right) { 0 } else { rest };
        }
        Some(())
    }

    /// Finds the pairs and the crossings, and converts the edges that are wholly inside the brush. Fails
    /// if an end of a stroke is close to an edge, or the other way round.
    fn sort_out_edges(
        &mut self,
        edges: &[CellEdge],
        span: SpotBox,
        corner: i32,
        rule: &Rule,
        out: &mut Splices,
    ) -> Option<()> {
        let Self { strokes, candidates, pairs, crossings, .. } = self;
        pairs.clear();
        crossings.clear();
        if candidates.len() <= edges.len() / 4 {
            candidates.resize(edges.len() / 4 + 1, Candidates::default());
        }
        let (mut count, mut first) = (0, 0);
        // Always writing, and only sometimes advancing, spares a branch that cannot be predicted.
        let mut offer = |quad: Quad, present: u64| {
            let in_box = quad.overlapping(span) & present;
            candidates[count] = Candidates { quad, first, in_box };
            (count, first) = (count + usize::from(in_box != 0), first + 4);
        };
        Quad::each(edges, |edge| edge.segment, &mut offer);

        for batch in candidates[..count].chunks(FEW / 4) {
            let position = |bit: usize| batch[bit / 4].first + bit as u32 % 4;
            let in_box = batch.iter().rfold(0, |all, it| all << 4 | it.in_box);
            // Each stroke on the way from the corner to an edge's middle leads in or out.
            let (mut inside, mut crossed) = (if rule.acts(corner) { u64::MAX } else { 0 }, 0);
            for (i, &stroke) in (0..).zip(strokes.iter()) {
                let ruler = Ruler::new(stroke);
                let (near, under) = batch.iter().rfold((0, 0), |(near, under), it| {
                    (near << 4 | ruler.near(it.quad), under << 4 | ruler.under(it.quad))
                });
                inside ^= under;
                if (stroke.a.y() == 0) | (stroke.b.y() == 0) {
                    let x = if stroke.a.y() == 0 { stroke.a.x() } else { stroke.b.x() };
                    inside ^= batch.iter().rfold(0, |past, it| past << 4 | it.quad.past(x));
                }
                for bit in ones(near & in_box) {
                    let pair = Pair { stroke: i, edge: position(bit) };
                    let segment = edges[pair.edge as usize].segment;
                    if segment.has_far_to_one_side(stroke) {
                        continue;
                    }
                    require(!stroke.nearly_touches(segment) & (pairs.len() < FEW))?;
                    pairs.push(pair);
                    if let Some(at) = stroke.crossing(segment) {
                        crossings.push(Crossing { pair, at, outward: at });
                        crossed |= 1 << bit;
                    }
                }
            }
            out.convert_all(ones(inside & in_box & !crossed).map(position), edges, rule);
        }
        Some(())
    }

    /// Fails unless each crossing has its pixel to itself and bends its segments into no other, and
    /// snapping would join nothing at the end of a stroke.
    fn check_crossings(&self, edges: &[CellEdge]) -> Option<()> {
        // A crossing makes at most four links.
        require(self.strokes.len() + 4 * self.crossings.len() <= RAY_LIMIT)?;
        let segments =
            |pair: Pair| (self.strokes[pair.stroke as usize], edges[pair.edge as usize].segment);
        let mut is_disturbed = false;
        for &Crossing { pair, at, .. } in &self.crossings {
            let (stroke, segment) = segments(pair);
            // A shorter link could run in line with the next stroke, however sharply that turns.
            is_disturbed |=
                at.is_on_wall() | (at.steps_to(stroke.a).min(at.steps_to(stroke.b)) < 3);
            for &other in &self.pairs {
                let (other_stroke, other_segment) = segments(other);
                let is_of_stroke = other.stroke == pair.stroke;
                let third = if is_of_stroke { other_segment } else { other_stroke };
                is_disturbed |= (is_of_stroke != (other.edge == pair.edge)) & third.is_close(at);
            }
            let ruler = Ruler::new(segment);
            Quad::each(
                edges,
                |edge| edge.segment,
                |quad, _| is_disturbed |= ruler.grazed(quad) != 0,
            );
        }
        for &[last, next] in &self.closures {
            let stops = |stroke: u32, end: Spot| {
                let own = self.crossings.iter().filter(move |it| it.pair.stroke == stroke);
                own.map(|it| it.at).chain([end])
            };
            let (before, after) = (self.strokes[last as usize], self.strokes[next as usize]);
            is_disturbed |= stops(last, before.a)
                .any(|a| stops(next, after.b).any(|b| CellSegment { a, ..before }.orient(b) == 0));
        }
        require(!is_disturbed)
    }

    /// Splits the edges that are crossed, and converts their parts inside the brush.
    fn cut_edges(&mut self, edges: &[CellEdge], rule: &Rule, out: &mut Splices) {
        let Self { strokes, crossings, acts_on_left, .. } = self;
        let along = |it: &Crossing| edges[it.pair.edge as usize].segment.a.steps_to(it.at);
        crossings.sort_unstable_by_key(|it| u64::from(it.pair.edge) << 32 | along(it) as u64);
        for own in crossings.chunk_by_mut(|a, b| a.pair.edge == b.pair.edge) {
            let Pair { stroke, edge } = own[0].pair;
            let CellEdge { segment, sides } = edges[edge as usize];
            let converted = rule.convert_sides(sides);
            if converted == Some(sides) {
                continue;
            }
            out.removed.push(edge);
            let starts_on_left = strokes[stroke as usize].orient(segment.a) > 0;
            let (mut a, mut is_inside) =
                (segment.a, starts_on_left == (*acts_on_left >> stroke & 1 == 1));
            let mut add = |a, b, is_inside| {
                let sides = if is_inside { converted } else { Some(sides) };
                out.added.extend(sides.map(|sides| CellEdge::along(CellSegment { a, b }, sides)));
            };
            for i in 0..own.len() {
                let (at, next) = (own[i].at, own.get(i + 1).map_or(segment.b, |next| next.at));
                own[i].outward = if is_inside { next } else { a };
                add(a, at, is_inside);
                (a, is_inside) = (at, !is_inside);
            }
            add(a, segment.b, is_inside);
        }
    }

    /// Adds the strokes and parts of strokes that run through a material that changes. Fails if one
    /// goes on in line with an edge, as snapping would join the two.
    fn add_strokes(&mut self, cell: Cell, rule: &Rule, out: &mut Splices) -> Option<()> {
        let Self { strokes, crossings, starts, acts_on_left, .. } = self;
        let along = |it: &Crossing| strokes[it.pair.stroke as usize].a.steps_to(it.at);
        crossings.sort_unstable_by_key(|it| u64::from(it.pair.stroke) << 32 | along(it) as u64);
        // The materials that a stroke leaves and enters.
        let materials = |Pair { stroke, edge }| {
            let CellEdge { segment, sides } = cell.inner()[edge as usize];
            let is_from_left = segment.orient(strokes[stroke as usize].a) > 0;
            if is_from_left { (sides.left, sides.right) } else { (sides.right, sides.left) }
        };
        let mut crossings = crossings.iter().peekable();
        for start in ones(*starts) {
            let end =
                strokes.len().min(start + 1 + (*starts >> start >> 1).trailing_zeros() as usize);
            let is_ours = |it: &&Crossing| (it.pair.stroke as usize) < end;
            let mut material = match crossings.peek().copied().filter(is_ours) {
                Some(next) => materials(next.pair).0,
                None => cell.corner.plus(cell.jumps_to(strokes[start].middle())),
            };
            // The path goes from `from`, by the end of each stroke before `last`, to `to`. Where it
            // starts or ends at a crossing, the edge that stays there leads to `outward`.
            let (mut first, mut from, mut outward) = (start, strokes[start].a, strokes[start].a);
            loop {
                let next = crossings.next_if(is_ours);
                let (last, to, onward) = next
                    .map_or((end - 1, strokes[end - 1].b, strokes[end - 1].b), |it| {
                        (it.pair.stroke as usize, it.at, it.outward)
                    });
                if let Some(sides) = cut_sides(rule, material, *acts_on_left >> start & 1 == 1) {
                    let (second, before_last) =
                        if first < last { (strokes[first].b, strokes[last].a) } else { (to, from) };
                    let is_in_line = |a, b, c| (a != b) & (CellSegment { a, b }.orient(c) == 0);
                    require(
                        !(is_in_line(outward, from, second) | is_in_line(onward, to, before_last)),
                    )?;
                    let mut link = |b| {
                        CellEdge::along(
                            CellSegment { a: std::mem::replace(&mut from, b), b },
                            sides,
                        )
                    };
                    out.added.extend(strokes[first..last].iter().map(|stroke| link(stroke.b)));
                    out.added.push(link(to));
                }
                let Some(next) = next else { break };
                (first, from, outward, material) = (last, to, onward, materials(next.pair).1);
            }
        }
        Some(())
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether `next`, which starts where `last` ends, neither goes on in line nor folds back close to it.
fn is_plain_turn(last: CellSegment, next: CellSegment) -> bool {
    let turn = last.orient(next.b).abs();
    let is_gentle = last.dx() * next.dx() + last.dy() * next.dy() > 0;
    turn > if is_gentle { 0 } else { last.reach().max(next.reach()) }
}

/// The sides of a stroke through `material`, or `None` if that does not change.
pub(super) fn cut_sides(rule: &Rule, material: MaterialId, acts_on_left: bool) -> Option<Sides> {
    let old = Sides { left: material, right: material, ..Sides::default() };
    let sides = rule.sides(old, rule.convert(material), material)?;
    Some(if acts_on_left { sides } else { sides.flipped() })
}
