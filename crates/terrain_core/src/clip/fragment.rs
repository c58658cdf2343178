//! The parts of edges and strokes that a cell is clipped in.

use crate::grid::{CellEdge, CellSegment, Sides, Spot, Wall};
use crate::values::MaterialId;

pub(super) const NO_SOURCE: u32 = u32::MAX;

/// A part of an edge or of a stroke, or several in the same place, with `a < b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub segment: CellSegment,
    /// Before the edit. Until it is labelled, only the jump is right if there is no source.
    pub sides: Sides,
    /// What crossing from right to left adds to the brush's winding number.
    pub turn: i32,
    /// The winding number on the right, once it is labelled.
    pub winding: i32,
    /// The position in the list of [`Source`]s of the one edge that this is a part of.
    pub source: u32,
    /// Whether it is a part of one stroke and nothing else.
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
    pub fn absorb(&mut self, CellSegment { a, b }: CellSegment, jump: i32, turn: i32) -> bool {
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

impl Fragment {
    pub fn of_stroke(CellSegment { a, b }: CellSegment) -> Self {
        let (segment, turn) =
            (CellSegment { a: a.min(b), b: a.max(b) }, if a < b { 1 } else { -1 });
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

    pub fn of_edge(link: CellSegment, sides: Sides, source: usize) -> Self {
        let sides = CellEdge::along(link, sides).sides;
        Self { sides, turn: 0, source: source as u32, is_stroke: false, ..Self::of_stroke(link) }
    }
}

impl Source {
    pub fn new(position: u32, links: usize) -> Self {
        Self { position, unconfirmed: 2 * links as u32 - 1 }
    }

    pub fn stays(&self) -> bool {
        self.unconfirmed == 0
    }
}
