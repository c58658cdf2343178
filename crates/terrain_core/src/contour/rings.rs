//! Links edges into rings, and groups rings into connected pieces.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::grid::sweep;
use crate::grid::{GridEdge, GridPoint};

/// Whether, coming from `from` to `at`, going on to `first` is a sharper left turn than going on to
/// `second`. Always taking the sharpest keeps to one wedge of solid, so that solids which touch at
/// a point stay apart.
pub(crate) fn is_sharper_left(
    from: GridPoint,
    at: GridPoint,
    first: GridPoint,
    second: GridPoint,
) -> bool {
    let (first_left, second_left) = (from.orient(at, first) > 0, from.orient(at, second) > 0);
    if first_left == second_left { at.orient(second, first) > 0 } else { first_left }
}

pub(crate) struct Ring {
    edges: Range<usize>,
    /// Twice the area: positive for a piece's outer ring, negative for a hole.
    pub area: i64,
    /// How many rings were linked before this one.
    found: u32,
}

/// Closed rings. One that touches itself or a hole at a point is a single ring.
pub(crate) struct Rings {
    /// Ring after ring, each starting at its leftmost point.
    edges: Vec<GridEdge>,
    pub rings: Vec<Ring>,
    /// For each edge as it was given, the `found` of its ring.
    found: Vec<u32>,
    /// The points that several edges leave, sorted. Pieces can touch nowhere else.
    pinches: Vec<GridPoint>,
}

impl Rings {
    /// Links the edges around a region that is on their left. The result does not depend on their order.
    pub fn link(unlinked: &[GridEdge]) -> Self {
        const NONE: u32 = u32::MAX;
        // A hash table of the edges by their start, chained through `next_in_bucket`.
        let bits = (4 * unlinked.len()).max(2).next_power_of_two().ilog2();
        let bucket = |point: GridPoint| point.bucket(64 - bits);
        let mut buckets = vec![NONE; 1 << bits];
        let next_in_bucket: Vec<u32> = (0..)
            .zip(unlinked)
            .map(|(i, edge)| std::mem::replace(&mut buckets[bucket(edge.a)], i))
            .collect();

        let mut found = vec![NONE; unlinked.len()];
        let (mut edges, mut rings) = (Vec::with_capacity(unlinked.len()), Vec::new());
        let mut pinches = Vec::new();
        for mut current in 0..unlinked.len() {
            if found[current] != NONE {
                continue;
            }
            let (start, mut area) = (edges.len(), 0_i64);
            let (mut least, mut first) = (u128::MAX, 0);
            while found.get(current) == Some(&NONE) {
                found[current] = rings.len() as u32;
                let edge = unlinked[current];
                let ends = u128::from(edge.a.bits()) << 64 | u128::from(edge.b.bits());
                (least, first) =
                    select_unpredictable(ends < least, (ends, edges.len() - start), (least, first));
                edges.push(edge);
                area = area.wrapping_add(edge.a.cross(edge.b));
                let (mut best, mut candidate) = (NONE, buckets[bucket(edge.b)]);
                while let Some(other) = unlinked.get(candidate as usize) {
                    if other.a == edge.b && best == NONE {
                        best = candidate;
                    } else if other.a == edge.b {
                        pinches.extend((pinches.last() != Some(&edge.b)).then_some(edge.b));
                        if is_sharper_left(edge.a, edge.b, other.b, unlinked[best as usize].b) {
                            best = candidate;
                        }
                    }
                    candidate = next_in_bucket[candidate as usize];
                }
                current = best as usize;
            }
            edges[start..].rotate_left(first);
            rings.push(Ring { edges: start..edges.len(), area, found: rings.len() as u32 });
        }
        rings.sort_unstable_by_key(|ring| edges[ring.edges.start]);
        pinches.sort_unstable();
        Self { edges, rings, found, pinches }
    }

    pub fn edges(&self, ring: &Ring) -> &[GridEdge] {
        &self.edges[ring.edges.clone()]
    }

    pub fn is_pinch(&self, point: GridPoint) -> bool {
        self.pinches.binary_search(&point).is_ok()
    }

    /// Turns a number for each ring into one for each edge, in the order in which they were given.
    pub fn spread(&self, numbers: &[u32]) -> Vec<u32> {
        let mut as_found = vec![0; self.rings.len()];
        for (ring, &number) in self.rings.iter().zip(numbers) {
            as_found[ring.found as usize] = number;
        }
        self.found.iter().map(|&found| as_found[found as usize]).collect()
    }

    /// Numbers the outer rings from 0, and finds the number of the piece that each ring bounds and
    /// that each of the `buried` edges is in. Returns how many pieces there are, and those numbers:
    /// first for the rings and then for the buried edges.
    pub fn group(&self, buried: &[GridEdge]) -> (usize, Vec<u32>) {
        const UNKNOWN: u32 = u32::MAX;
        let mut count = 0;
        let mut number = |ring: &Ring| {
            count += u32::from(ring.area > 0);
            if ring.area > 0 { count - 1 } else { UNKNOWN }
        };
        let mut pieces: Vec<u32> =
            self.rings.iter().map(&mut number).chain(buried.iter().map(|_| UNKNOWN)).collect();
        if count == 1 {
            pieces.fill(0);
        } else if pieces.contains(&UNKNOWN) {
            // Below the first edge of a hole there is solid, down to an edge of the same piece.
            let groups = self.rings.iter().map(|ring| self.edges(ring)).chain(buried.chunks(1));
            let unknown = groups.clone().zip(&pieces).filter(|&(_, &piece)| piece == UNKNOWN);
            let mut stops: Vec<i32> = unknown.map(|(edges, _)| edges[0].extent().min.x).collect();
            stops.sort_unstable();
            let mut all: Vec<([GridPoint; 2], u32)> = Vec::new();
            for (group, edges) in (0..).zip(groups) {
                let ends = edges.iter().map(|edge| [edge.a.min(edge.b), edge.a.max(edge.b)]);
                // Most edges lie between the same two stops as the one before.
                let mut gap = (i32::MAX, i32::MIN);
                let spans_a_stop = |[a, b]: &[GridPoint; 2]| {
                    if a.x <= gap.0 || a.x > gap.1 {
                        let (before, after) = stops.split_at(stops.partition_point(|&x| x < a.x));
                        gap = (
                            *before.last().unwrap_or(&i32::MIN),
                            *after.first().unwrap_or(&i32::MAX),
                        );
                    }
                    gap.1 <= b.x
                };
                all.extend(ends.filter(spans_a_stop).map(|ends| (ends, group)));
            }
            all.sort_unstable_by(|a, b| sweep::order(a.0, b.0));
            for (&(_, group), below) in all.iter().zip(sweep::sweep(all.len(), |i| all[i].0)) {
                if pieces[group as usize] == UNKNOWN {
                    pieces[group as usize] =
                        below.map_or(0, |below| pieces[all[below as usize].1 as usize]);
                }
            }
        }
        (count as usize, pieces)
    }
}
