//! Where a buried character comes out.
//!
//! The nearest place where it fits may be under the floor that it stood on. A move keeps no state,
//! so where the character came from is judged from the terrain: each place is ranked by what the
//! straight way to it passes through, and by its distance.
//!
//! Only indestructible material outranks any distance. Forbidding the other doubtful ways too would
//! send a character whose head is in the roof of a cave to the top of the mountain.

use std::f64::consts::TAU;

use super::body::Body;
use super::hit::length;
use super::member::Member;
use super::push_out::FitSearch;
use crate::grid::CELL;
use crate::values::{Bounds, Edge, Hardness, MaterialId, Point};

/// How many times as far a place counts for each doubt about it.
const DOUBT: f64 = 4.0;

/// Less is better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    /// Whether the way enters indestructible material.
    barred: bool,
    /// The distance, multiplied for each doubt.
    cost: f64,
}

impl Body<'_> {
    /// The best centre that is a skin clear of solid, for a body that overlaps solid.
    pub(super) fn way_out(&self, start: Point) -> Option<Point> {
        let mut place = self.group.nearest_fit(start, self.radius)?;
        let is_nudge = self.group.solid_at(start).is_none() && !self.enters_solid(start, place);
        if is_nudge {
            return Some(place);
        }
        let mut best = self.rank(start, place);
        // No place costs less than its distance.
        let settles = |best: Rank, distance: f64| !best.barred && best.cost <= distance;
        let mut reach = length(place - start);
        if settles(best, reach) {
            return Some(place);
        }

        let mut search = FitSearch::new(self.group, start, self.radius)?;
        for _ in 0..64 {
            reach = reach * 2.0 + self.skin;
            search.within(reach, |other| {
                let rank = self.rank(start, other);
                if rank < best {
                    (place, best) = (other, rank);
                }
                settles(best, length(other - start))
            });
            if settles(best, reach) || (best.barred && !self.may_lead_out(start, reach)) {
                break;
            }
        }
        Some(place)
    }

    fn rank(&self, start: Point, place: Point) -> Rank {
        let barred = self.is_barred(start, place);
        let doubts = [
            barred || self.enters_solid(start, place),
            !self.top_down && (start - place).dot(self.up) > self.radius,
            !self.top_down && self.group.ray_cast(place, -self.up, f64::INFINITY).is_none(),
        ];
        let factors = doubts.map(|doubt| if doubt { DOUBT } else { 1.0 });
        Rank { barred, cost: length(place - start) * factors.iter().product::<f64>() }
    }

    fn enters_solid(&self, start: Point, place: Point) -> bool {
        self.group.members().any(|member| enters(member, start, place, |_| true))
    }

    fn is_barred(&self, start: Point, place: Point) -> bool {
        self.group.members().any(|member| {
            let is_hard = |material| member.terrain.hardness(material) == Hardness::Indestructible;
            enters(member, start, place, is_hard)
        })
    }

    /// Whether some way that is not barred is still buried at `reach`. Without this test, a body in
    /// a sealed room would search the whole terrain.
    fn may_lead_out(&self, start: Point, reach: f64) -> bool {
        // Ways that end a radius apart miss no opening that the body fits.
        let ways = (TAU * reach / (self.radius + self.skin)).ceil().clamp(16.0, 4096.0);
        (0..ways as u32).any(|way| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(way) / ways);
            let end = start + Point::new(cosine, sine) * reach;
            !self.group.fits(end, self.radius) && !self.is_barred(start, end)
        })
    }
}

/// Whether a straight way passes from air or another material into a solid that `counts`.
fn enters(member: &Member, from: Point, to: Point, counts: impl Fn(MaterialId) -> bool) -> bool {
    let (from, to) = (member.local_point(from), member.local_point(to));
    let (way, step) = (to - from, member.terrain.step());
    let crosses = |edge: Edge| {
        let [a, b] = [edge.a, edge.b].map(|end| way.cross(end - from));
        let [before, after] = [from, to].map(|end| (edge.b - edge.a).cross(end - edge.a));
        let entered = if after > 0.0 { edge.left } else { edge.right };
        a * b <= 0.0
            && before * after <= 0.0
            && after != 0.0
            && member.is_solid(entered)
            && counts(entered)
    };
    // One box around a long slanted way would hold far more edges than the way passes.
    let parts = (length(way) / (step * f64::from(CELL))).ceil().clamp(1.0, 64.0);
    (0..parts as u32).any(|part| {
        let [a, b] = [part, part + 1].map(|end| from + way * (f64::from(end) / parts));
        member.terrain.edges_in(Bounds::new(a, b).grown(step)).any(crosses)
    })
}
