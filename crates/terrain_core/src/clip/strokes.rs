//! A brush's outline on the grid, split at the walls and grouped by cell.

use std::ops::Range;

use super::halo::Halo;
use crate::grid::{CELL, CELL_SHIFT, CellKey, Extent, Grid, GridPoint};
use crate::limits::MAX_EDGES;
use crate::segment::Segment;
use crate::{Brush, Error, Point};

/// Consecutive strokes in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    pub key: CellKey,
    start: u32,
    end: u32,
}

impl Run {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A stroke is a directed edge of the brush that crosses no wall.
pub(crate) struct Strokes {
    pub(super) segments: Vec<Segment>,
    /// Sorted by cell.
    pub(super) runs: Vec<Run>,
    pub(super) extent: Extent,
    pub(super) halo: Halo,
    points: Vec<Point>,
    rounded: Vec<GridPoint>,
    ring_ends: Vec<usize>,
}

impl Default for Strokes {
    fn default() -> Self {
        let (segments, runs, points, rounded, ring_ends) = Default::default();
        Self { segments, runs, extent: Extent::EMPTY, halo: Halo::NONE, points, rounded, ring_ends }
    }
}

impl Strokes {
    pub fn set_brush(&mut self, brush: &Brush, grid: Grid) -> Result<(), Error> {
        let (mut rounded, mut ring_ends) =
            (std::mem::take(&mut self.rounded), std::mem::take(&mut self.ring_ends));
        rounded.clear();
        ring_ends.clear();
        // The whole brush is checked and measured first, so that a refusal takes no memory.
        let mut count = 0;
        brush.trace(grid, &mut self.points, |ring| {
            let start = rounded.len();
            if count + ring.len() as u64 <= MAX_EDGES {
                for &point in ring {
                    rounded.push(grid.round(brush.place(point))?);
                }
            }
            ring_ends.push(rounded.len());
            let walls =
                |a: CellKey, b: CellKey| u64::from(a.col.abs_diff(b.col) + a.row.abs_diff(b.row));
            count += ring.len() as u64
                + ring_edges(&rounded[start..])
                    .map(|(a, b)| walls(a.cell(), b.cell()))
                    .sum::<u64>();
            if count > MAX_EDGES {
                Err(Error::TooComplex { what: "edges", limit: MAX_EDGES })
            } else {
                Ok(())
            }
        })?;
        self.clear();
        let mut start = 0;
        for &end in &ring_ends {
            ring_edges(&rounded[start..end]).for_each(|(a, b)| self.push_edge(a, b));
            start = end;
        }
        self.runs.sort_unstable();
        if ring_ends.len() == 1 {
            self.halo = Halo::around(ring_edges(&rounded), self.extent);
        }
        (self.rounded, self.ring_ends) = (rounded, ring_ends);
        Ok(())
    }

    /// Takes edges that form closed loops, in any order.
    pub fn set_edges(&mut self, edges: impl Iterator<Item = (GridPoint, GridPoint)>) {
        self.clear();
        edges.for_each(|(a, b)| self.push_edge(a, b));
        self.runs.sort_unstable();
    }

    fn clear(&mut self) {
        self.segments.clear();
        self.runs.clear();
        (self.extent, self.halo) = (Extent::EMPTY, Halo::NONE);
    }

    #[inline]
    fn push_edge(&mut self, a: GridPoint, b: GridPoint) {
        self.extent.include(a);
        if a.cell() == b.cell() { self.push(a, b) } else { self.split(a, b) }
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
        let (key, at) = (CellKey::owning(a, b), self.segments.len() as u32);
        match self.runs.last_mut() {
            Some(run) if run.key == key => run.end += 1,
            _ => self.runs.push(Run { key, start: at, end: at + 1 }),
        }
        self.segments.push(Segment { a: key.local(a), b: key.local(b) });
    }
}

fn ring_edges(ring: &[GridPoint]) -> impl Iterator<Item = (GridPoint, GridPoint)> + '_ {
    let closing = ring.last().copied().zip(ring.first().copied());
    ring.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
}
