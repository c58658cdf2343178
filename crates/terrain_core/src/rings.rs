//! Links edges into rings, and groups rings into connected pieces.

use std::ops::Range;

use crate::edge::GridEdge;
use crate::grid::GridPoint;
use crate::sweep;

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
}

/// Closed rings. One that touches itself or a hole at a point is a single ring.
pub(crate) struct Rings {
    /// Ring after ring.
    edges: Vec<GridEdge>,
    pub rings: Vec<Ring>,
}

impl Rings {
    /// Links the edges around a region that is on their left. The result does not depend on their order.
    pub fn link(mut unlinked: Vec<GridEdge>) -> Self {
        unlinked.sort_unstable_by_key(|edge| (edge.a.bits(), edge.b.bits()));
        let starts: Vec<u64> = unlinked.iter().map(|edge| edge.a.bits()).collect();
        let mut used = vec![false; unlinked.len()];
        let (mut edges, mut rings) = (Vec::with_capacity(unlinked.len()), Vec::new());
        for mut current in 0..unlinked.len() {
            let (start, mut area) = (edges.len(), 0_i64);
            while current < unlinked.len() && !std::mem::replace(&mut used[current], true) {
                let edge = unlinked[current];
                edges.push(edge);
                area = area.wrapping_add(edge.a.cross(edge.b));
                let first = starts.partition_point(|&start| start < edge.b.bits());
                current = first;
                for other in
                    (first + 1..unlinked.len()).take_while(|&other| starts[other] == edge.b.bits())
                {
                    if is_sharper_left(edge.a, edge.b, unlinked[other].b, unlinked[current].b) {
                        current = other;
                    }
                }
            }
            if edges.len() > start {
                rings.push(Ring { edges: start..edges.len(), area });
            }
        }
        Self { edges, rings }
    }

    pub fn edges(&self, ring: &Ring) -> &[GridEdge] {
        &self.edges[ring.edges.clone()]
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
            let mut all: Vec<([GridPoint; 2], u32)> = (0..)
                .zip(groups)
                .flat_map(|(group, edges)| {
                    edges.iter().map(move |edge| ([edge.a.min(edge.b), edge.a.max(edge.b)], group))
                })
                .collect();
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
