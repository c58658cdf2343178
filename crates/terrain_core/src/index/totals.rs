//! Sums over all edges, kept up to date from each edit's differences.

use crate::grid::GridEdge;
use crate::values::MaterialId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    /// The sum of the edges' fingerprints, which does not depend on their order.
    pub hash: u64,
    pub edges: usize,
    /// Twice the area of each material in square steps. Air has minus that of all solid.
    areas: Vec<i64>,
}

impl Totals {
    /// Counts edges with `a < b` in, if `sign` is 1, or out, if it is -1.
    pub fn count(&mut self, edges: impl IntoIterator<Item = GridEdge>, sign: i64) {
        let (mut hash, mut count, areas) = (0_u64, 0, &mut self.areas);
        for edge in edges {
            (hash, count) = (hash.wrapping_add(edge.fingerprint()), count + 1);
            let (left, right) = (usize::from(edge.sides.left.0), usize::from(edge.sides.right.0));
            if left.max(right) >= areas.len() {
                areas.resize(left.max(right) + 1, 0);
            }
            let (area, areas) = (sign * edge.a.cross(edge.b), areas.as_mut_slice());
            areas[left] = areas[left].wrapping_add(area);
            areas[right] = areas[right].wrapping_sub(area);
        }
        self.hash = self.hash.wrapping_add(hash.wrapping_mul(sign.cast_unsigned()));
        self.edges = self.edges.wrapping_add_signed(count * sign as isize);
    }

    pub fn area(&self, material: MaterialId) -> i64 {
        self.areas.get(usize::from(material.0)).copied().unwrap_or(0)
    }

    /// Each solid material that has some area, in order, with twice that area.
    pub fn areas(&self) -> impl Iterator<Item = (MaterialId, i64)> + '_ {
        (0..=u8::MAX)
            .map(MaterialId)
            .zip(self.areas.iter().copied())
            .skip(1)
            .filter(|&(_, area)| area != 0)
    }

    pub fn clear(&mut self) {
        (self.hash, self.edges) = (0, 0);
        self.areas.clear();
    }

    /// Adds in a difference, whose edge count may have wrapped below zero.
    pub fn add(&mut self, other: &Self) {
        self.hash = self.hash.wrapping_add(other.hash);
        self.edges = self.edges.wrapping_add(other.edges);
        self.areas.resize(self.areas.len().max(other.areas.len()), 0);
        self.areas.iter_mut().zip(&other.areas).for_each(|(area, more)| *area += more);
    }
}
