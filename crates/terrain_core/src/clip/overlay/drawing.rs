//! The lines to lay over a terrain, split at the walls.

use crate::clip::budget::Budget;
use crate::clip::strokes::{Strokes, splits};
use crate::edit::Brush;
use crate::grid::{CellBox, CellKey, CellSegment, Grid, GridBox, GridPoint};
use crate::index::Index;
use crate::limits::Limits;
use crate::values::{Error, Surface};

/// What a line means. Lines in the same place add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ink {
    /// What crossing from right to left adds to the winding number.
    pub turn: i32,
    /// What it adds to the sum of the materials that wind around a place.
    pub weight: i32,
    pub is_cut: bool,
    pub surface: Surface,
}

impl Ink {
    pub const NONE: Self = Self { turn: 0, weight: 0, is_cut: false, surface: Surface::Original };
    pub const OUTLINE: Self = Self { turn: 1, ..Self::NONE };
    pub const CUT: Self = Self { is_cut: true, ..Self::NONE };

    pub(super) fn reversed(self) -> Self {
        Self { turn: -self.turn, weight: -self.weight, ..self }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.turn += other.turn;
        self.weight = self.weight.wrapping_add(other.weight);
        self.is_cut |= other.is_cut;
        self.surface = self.surface.max(other.surface);
    }
}

pub(crate) struct Drawing {
    pub(super) strokes: Vec<(CellKey, CellSegment, Ink)>,
    pub(super) budget: Budget,
    extent: GridBox,
    splitter: Strokes,
}

impl Drawing {
    pub fn new(limits: Limits) -> Self {
        let (strokes, splitter) = Default::default();
        Self { strokes, budget: Budget::new(limits), extent: GridBox::EMPTY, splitter }
    }

    /// The outline of `brush`.
    pub fn of(brush: &Brush, grid: Grid, ink: Ink, limits: Limits) -> Result<Self, Error> {
        let mut drawing = Self::new(limits);
        drawing.splitter.set_brush(brush, grid, limits)?;
        (drawing.budget, drawing.extent) = (drawing.splitter.budget, drawing.splitter.extent);
        drawing.take_strokes(ink);
        Ok(drawing)
    }

    pub fn line(&mut self, a: GridPoint, b: GridPoint, ink: Ink) -> Result<(), Error> {
        let (from, to) = (a.cell(), b.cell());
        self.budget.spend_edges(1)?;
        self.extent.merge(GridBox::around(a, b));
        if from != to {
            self.budget.spend_splits(splits((a, b)))?;
            self.splitter.set_edges([(a, b)].into_iter());
            self.take_strokes(ink);
        } else if a != b {
            self.strokes.push((from, CellSegment { a: a.spot(), b: b.spot() }, ink));
        }
        Ok(())
    }

    fn take_strokes(&mut self, ink: Ink) {
        for run in &self.splitter.runs {
            let segments = &self.splitter.segments[run.range()];
            self.strokes.extend(segments.iter().map(|&segment| (run.key, segment, ink)));
        }
    }

    /// The cells of `index` under the lines, and one more all round, so that no line comes near the
    /// frame. `None` if there are none.
    pub fn window(&self, index: &Index) -> Option<CellBox> {
        let reach = index.reach().filter(|_| !self.extent.is_empty())?;
        self.extent.cells().grown(1).intersection(reach.grown(1))
    }
}
