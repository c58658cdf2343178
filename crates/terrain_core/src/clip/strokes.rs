//! A brush's outline on the grid, split at the walls and grouped by cell.

use std::ops::Range;

use super::budget::Budget;
use super::halo::{Halo, SHORTEST_ROUND_STROKE};
use crate::edit::Brush;
use crate::grid::{CELL, CELL_SHIFT, CellKey, CellSegment, Grid, GridBox, GridPoint, Quad};
use crate::limits::Limits;
use crate::values::{Error, Point};

/// Consecutive strokes in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StrokeRun {
    pub key: CellKey,
    start: u32,
    end: u32,
}

impl StrokeRun {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A stroke is a directed edge of the brush that crosses no wall.
pub(crate) struct Strokes {
    pub(super) segments: Vec<CellSegment>,
    /// Sorted by cell.
    pub(super) runs: Vec<StrokeRun>,
    pub(super) extent: GridBox,
    pub(super) halo: Halo,
    /// What the strokes cost, and the limits of their edit. Only a brush has any.
    pub(super) budget: Budget,
    points: Vec<Point>,
    rounded: Vec<GridPoint>,
    ring_ends: Vec<usize>,
}

impl Default for Strokes {
    fn default() -> Self {
        let (segments, runs, points, rounded, ring_ends) = Default::default();
        Self {
            segments,
            runs,
            extent: GridBox::EMPTY,
            halo: Halo::NONE,
            budget: Budget::default(),
            points,
            rounded,
            ring_ends,
        }
    }
}

impl Strokes {
    pub fn set_brush(&mut self, brush: &Brush, grid: Grid, limits: Limits) -> Result<(), Error> {
        self.clear();
        let Self { points, rounded, ring_ends, budget, .. } = self;
        // The whole brush is checked and measured first, so that a refusal takes little memory.
        *budget = Budget::new(limits);
        brush.trace(grid, points, |ring| {
            budget.spend_edges(ring.len() as u64)?;
            grid.round_all(ring, brush.transform(), rounded)?;
            ring_ends.push(rounded.len());
            Ok(())
        })?;
        let (mut rounded, ring_ends) = (std::mem::take(rounded), std::mem::take(ring_ends));
        let mut extent = GridBox::EMPTY;
        rounded.iter().for_each(|&point| extent.include(point));
        let rings = || {
            ring_ends
                .iter()
                .scan(0, |start, &end| Some(&rounded[std::mem::replace(start, end)..end]))
        };
        let most = rounded.len() as u64 * splits((extent.min, extent.max));
        let afford = |mut budget: Budget, splits| budget.spend_splits(splits);
        if afford(self.budget, most).is_err() {
            afford(self.budget, rings().flat_map(ring_edges).map(splits).sum())?;
        }
        let splits = rings().map(|ring| self.push_ring(ring)).sum();
        self.budget.spend_splits(splits)?;
        self.runs.sort_unstable();
        self.extent = extent;
        if ring_ends.len() == 1 && Halo::suits(extent) {
            rounded.dedup();
            let is_closed = rounded.len() > 1 && rounded.first() == rounded.last();
            self.halo = Halo::around(&rounded[usize::from(is_closed)..], extent);
            self.halo.round.take_if(|_| {
                let mut awkward = 0;
                let note = |quad: Quad, _| {
                    awkward |= quad.shorter_than(SHORTEST_ROUND_STROKE) | quad.on_walls()
                };
                Quad::each(&self.segments, |stroke| stroke, note);
                awkward != 0
            });
        }
        (self.rounded, self.ring_ends) = (rounded, ring_ends);
        Ok(())
    }

    /// Takes edges that form closed loops, in any order.
    pub fn set_edges(&mut self, edges: impl Iterator<Item = (GridPoint, GridPoint)>) {
        self.clear();
        self.budget = Budget::default();
        for (a, b) in edges {
            self.extent.include(a);
            self.split(a, b);
        }
        self.runs.sort_unstable();
    }

    fn clear(&mut self) {
        self.segments.clear();
        self.runs.clear();
        self.rounded.clear();
        self.ring_ends.clear();
        (self.extent, self.halo) = (GridBox::EMPTY, Halo::NONE);
    }

    /// Returns the number of splits.
    fn push_ring(&mut self, ring: &[GridPoint]) -> u64 {
        let Some((&first, rest)) = ring.split_first() else { return 0 };
        let (mut a, mut from, mut start, mut count) = (first, first.spot(), self.segments.len(), 0);
        for &b in rest {
            let to = b.spot();
            if ((a.x ^ b.x) | (a.y ^ b.y)) >> CELL_SHIFT != 0 {
                self.extend_run(a.cell(), start);
                self.split(a, b);
                (start, count) = (self.segments.len(), count + splits((a, b)));
            } else if from != to {
                self.segments.push(CellSegment { a: from, b: to });
            }
            (a, from) = (b, to);
        }
        self.extend_run(a.cell(), start);
        self.split(a, first);
        count + splits((a, first))
    }

    /// Splits the edge at the nearest grid point to each crossing with a wall. That point depends
    /// on the line alone, so edges that overlap are split alike and leave no slivers.
    fn split(&mut self, a: GridPoint, b: GridPoint) {
        let (dx, dy) = (i64::from(b.x - a.x), i64::from(b.y - a.y));
        let first_wall = |from: i32, rising| {
            (if rising { (from >> CELL_SHIFT) + 1 } else { (from - 1) >> CELL_SHIFT }) << CELL_SHIFT
        };
        let (mut x, mut y) = (first_wall(a.x, dx > 0), first_wall(a.y, dy > 0));
        let round = |start: i32, length: i64, part: i64, whole: i64| {
            start + (2 * length * part + whole).div_euclid(2 * whole) as i32
        };
        let mut from = a;
        loop {
            let (to_x, to_y) = (i64::from(x - a.x).abs(), i64::from(y - a.y).abs());
            let (crosses_x, crosses_y) = (to_x < dx.abs(), to_y < dy.abs());
            let to;
            if crosses_x && (!crosses_y || to_x * dy.abs() <= to_y * dx.abs()) {
                to = GridPoint { x, y: round(a.y, dy, to_x, dx.abs()) };
                x += CELL * dx.signum() as i32;
            } else if crosses_y {
                to = GridPoint { x: round(a.x, dx, to_y, dy.abs()), y };
                y += CELL * dy.signum() as i32;
            } else {
                return self.push(from, b);
            }
            self.push(from, to);
            from = to;
        }
    }

    #[inline]
    fn push(&mut self, a: GridPoint, b: GridPoint) {
        if a == b {
            return;
        }
        let key = CellKey::owning(a, b);
        self.segments.push(CellSegment { a: key.spot(a), b: key.spot(b) });
        self.extend_run(key, self.segments.len() - 1);
    }

    /// Assigns the strokes from `start` on to a cell.
    fn extend_run(&mut self, key: CellKey, start: usize) {
        let (start, end) = (start as u32, self.segments.len() as u32);
        match self.runs.last_mut() {
            Some(run) if run.key == key => run.end = end,
            _ if start == end => {}
            _ => self.runs.push(StrokeRun { key, start, end }),
        }
    }
}

fn ring_edges(ring: &[GridPoint]) -> impl Iterator<Item = (GridPoint, GridPoint)> + '_ {
    let closing = ring.last().copied().zip(ring.first().copied());
    ring.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
}

pub(super) fn splits((a, b): (GridPoint, GridPoint)) -> u64 {
    u64::from(a.cell().col.abs_diff(b.cell().col) + a.cell().row.abs_diff(b.cell().row))
}
