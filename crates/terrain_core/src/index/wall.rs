//! The materials along the inside of a cell's wall.

use super::Cell;
use crate::grid::{CELL, Spot, Wall};
use crate::values::MaterialId;

/// A place along a wall, going up or right, and what passing it adds to the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub distance: i32,
    /// One jump for this cell and one for its neighbour.
    pub jumps: [i32; 2],
    /// Whether an inner edge ends here.
    pub is_vertex: bool,
}

impl Cell<'_> {
    /// Pushes a mark for the start of `wall` and for each inner edge that ends on it. Their
    /// `jumps[lane]`, summed from air, give the material beside the wall.
    ///
    /// ```text
    ///    +--- top --->+     Only the material at the corner `c` is stored. Each wall is walked just
    ///    ^            ^     inside the cell, as the arrows go, and crosses the edges that end on it.
    ///   left        right   The left and bottom walls start at `c`. The top starts with all the
    ///    |            |     jumps of the left wall, and the right with all those of the bottom.
    ///    c-- bottom ->+
    /// ```
    ///
    /// An edge has `a < b`, so its left is above it. Going up crosses it from right to left, which
    /// adds its jump. Going right along the bottom does so where the edge comes down to the wall (at
    /// `b`), and the reverse where it rises from it; along the top it is the other way round.
    pub fn mark(self, wall: Wall, lane: usize, marks: &mut Vec<Mark>) {
        let mut start = i32::from(self.corner.0);
        let mut push = |distance, jump, is_vertex| {
            let mut jumps = [0; 2];
            jumps[lane] = jump;
            marks.push(Mark { distance, jumps, is_vertex });
        };
        for edge in self.inner() {
            let (a, b, jump) = (edge.segment.a, edge.segment.b, edge.sides.jump());
            let on_bottom = |spot: Spot| spot.y() == 0 && spot.x() < CELL;
            let on_left = a.x() == 0 && a.y() > 0;
            // The right wall is reached along the bottom one, and the top along the left.
            match wall {
                Wall::Left if on_left => push(a.y(), jump, true),
                Wall::Bottom if a.y() == 0 => push(a.x(), -jump, true),
                Wall::Bottom if b.y() == 0 => push(b.x(), jump, true),
                Wall::Right => {
                    start = start
                        .wrapping_add(jump * (i32::from(on_bottom(b)) - i32::from(on_bottom(a))));
                    if b.x() == CELL {
                        push(b.y(), jump, true);
                    }
                }
                Wall::Top if a.y() == CELL => push(a.x(), jump, true),
                Wall::Top => {
                    start = start.wrapping_add(jump * i32::from(on_left));
                    if b.y() == CELL {
                        push(b.x(), -jump, true);
                    }
                }
                _ => {}
            }
        }
        push(0, start, false);
        for seam in self.seams_on(wall) {
            push(wall.distance(seam.segment.a), 0, false);
            push(wall.distance(seam.segment.b), 0, false);
        }
    }
}

/// The part of a wall between two marks.
pub(crate) struct Stretch {
    pub from: i32,
    pub to: i32,
    /// The material in each lane.
    pub materials: [MaterialId; 2],
    /// Whether an inner edge ends at `from`.
    pub at_vertex: bool,
}

/// Sorts the marks and yields the stretches between them, which cover the wall.
pub(crate) fn stretches(marks: &mut [Mark]) -> impl Iterator<Item = Stretch> + '_ {
    marks.sort_unstable_by_key(|mark| mark.distance);
    let mut groups = marks.chunk_by(|a, b| a.distance == b.distance).peekable();
    let mut materials = [MaterialId::AIR; 2];
    std::iter::from_fn(move || {
        let group = groups.next().filter(|group| group[0].distance < CELL)?;
        for mark in group {
            materials = [materials[0].plus(mark.jumps[0]), materials[1].plus(mark.jumps[1])];
        }
        let to = groups.peek().map_or(CELL, |next| next[0].distance);
        Some(Stretch {
            from: group[0].distance,
            to,
            materials,
            at_vertex: group.iter().any(|mark| mark.is_vertex),
        })
    })
}
