//! Where a surface lies, however it is divided into edges and whatever it is made of.

use crate::grid::{GridEdge, GridPoint};

/// A directed line: its shortest step on the grid, and how far it passes from the origin.
type Line = (GridPoint, i64);

/// The longest straight stretches of a surface, each as its line and its ends in order. Sorted.
pub(super) struct Stretches(Vec<(Line, GridPoint, GridPoint)>);

impl Stretches {
    /// From those of `edges` that are exposed.
    pub fn of(edges: &[GridEdge]) -> Self {
        let exposed = edges.iter().filter(|edge| edge.sides.is_exposed());
        let mut stretches: Vec<_> = exposed.map(|edge| stretch(edge.solid_left())).collect();
        stretches.sort_unstable();
        stretches.dedup_by(|next, last| {
            let is_joined = (last.0, last.2) == (next.0, next.1);
            if is_joined {
                last.2 = next.2;
            }
            is_joined
        });
        Self(stretches)
    }

    /// Whether all of `edge`, which has solid on its left, is on this surface and faces the same way.
    pub fn covers(&self, edge: GridEdge) -> bool {
        let (line, start, end) = stretch(edge);
        let after = self.0.partition_point(|other| (other.0, other.1) <= (line, start));
        self.0[..after].last().is_some_and(|other| other.0 == line && other.2 >= end)
    }
}

fn stretch(GridEdge { a, b, .. }: GridEdge) -> (Line, GridPoint, GridPoint) {
    let (x, y) = (b.x - a.x, b.y - a.y);
    let (mut divisor, mut rest) = (x.abs(), y.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let step = GridPoint { x: x / divisor, y: y / divisor };
    ((step, step.cross(a)), a.min(b), a.max(b))
}
