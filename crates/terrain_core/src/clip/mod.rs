//! The clipper: applies one edit to the index.
//!
//! It first *plans*, clipping each cell under the brush on its own and changing nothing, so that a
//! refused edit leaves no trace. It then *commits* the plan and rebuilds the seams that it affects.

mod cell;
mod commit;
mod halo;
mod label;
mod rule;
mod search;
mod snap;
mod strokes;
mod tidy;

use std::ops::Range;

use crate::grid::{CellKey, Wall};
use crate::index::{Cell, Index};
use crate::segment::{Segment, Span};
use crate::{Error, MaterialId};
use cell::{Border, CellClip, Splices};
pub(crate) use commit::Diff;
pub(crate) use rule::Rule;
pub(crate) use search::Search;
use snap::Budget;
use strokes::{Run, Strokes};

/// What is to happen to one cell.
struct Planned {
    key: CellKey,
    corner: MaterialId,
    removed: Range<usize>,
    added: Range<usize>,
    /// Whether it has to be stored first.
    absent: bool,
}

/// The buffers that one edit after another reuses.
#[derive(Default)]
pub(crate) struct Clipper {
    pub strokes: Strokes,
    /// The edges that the last edit removed and added.
    pub diff: Diff,
    cell_clip: CellClip,
    inner_strokes: Vec<Segment>,
    plan: Vec<Planned>,
    splices: Splices,
    /// The seams to rebuild, each as the left or bottom wall of a cell.
    seams: Vec<(CellKey, Wall)>,
    /// Each cell with strokes, and the brush's winding number just left of it.
    windings: Vec<(CellKey, i32)>,
    commit: commit::Buffers,
}

impl Clipper {
    /// Works out what `rule` does with the current strokes.
    pub fn plan(&mut self, index: &Index, rule: &Rule) -> Result<(), Error> {
        self.plan.clear();
        self.seams.clear();
        self.windings.clear();
        self.splices.removed.clear();
        self.splices.added.clear();
        let runs = std::mem::take(&mut self.strokes.runs);
        let result = self.plan_cells(index, rule, &runs);
        self.strokes.runs = runs;
        result?;
        if !self.seams.is_empty() {
            self.plan_seam_neighbours(index, rule);
        }
        Ok(())
    }

    /// Whether the buffers have grown past what everyday edits need.
    pub fn is_bloated(&self) -> bool {
        let Splices { removed, added } = &self.splices;
        self.strokes.segments.capacity()
            + removed.capacity()
            + added.capacity()
            + self.cell_clip.capacity()
            > 1 << 14
    }

    fn plan_cells(&mut self, index: &Index, rule: &Rule, runs: &[Run]) -> Result<(), Error> {
        let budget = &mut Budget::new(rule.limited);
        for row in runs.chunk_by(|a, b| a.key.row == b.key.row) {
            let first =
                if rule.outside { CellKey { col: i32::MIN, ..row[0].key } } else { row[0].key };
            let mut stored = index.row_from(first).peekable();
            // The winding number just above the bottom of the row.
            let mut winding = 0;
            for runs in row.chunk_by(|a, b| a.key == b.key) {
                let key = runs[0].key;
                while let Some(cell) = stored.next_if(|cell| cell.key < key) {
                    self.plan_cell(cell, &[], &mut winding, rule, budget)?;
                }
                let cell = Index::cell_before(key, stored.peek().copied());
                stored.next_if(|cell| cell.key == key);
                self.windings.push((key, winding));
                self.plan_cell(cell, runs, &mut winding, rule, budget)?;
            }
            if rule.outside {
                stored.try_for_each(|cell| self.plan_cell(cell, &[], &mut 0, rule, budget))?;
            }
        }
        if rule.outside {
            let untouched =
                |cell: &Cell| runs.binary_search_by_key(&cell.key.row, |run| run.key.row).is_err();
            index
                .cells()
                .filter(untouched)
                .try_for_each(|cell| self.plan_cell(cell, &[], &mut 0, rule, budget))?;
            self.plan.sort_unstable_by_key(|planned| planned.key);
        }
        Ok(())
    }

    /// Plans one cell, and carries `winding` from its left to its right.
    fn plan_cell(
        &mut self,
        cell: Cell,
        runs: &[Run],
        winding: &mut i32,
        rule: &Rule,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        if runs.is_empty() && !rule.acts(*winding) {
            return Ok(());
        }
        let mut border = Border { material: cell.corner, winding: *winding, walls: 0 };
        self.inner_strokes.clear();
        runs.iter().for_each(|run| {
            self.inner_strokes.extend_from_slice(&self.strokes.segments[run.range()])
        });
        let mut on_wall = false;
        for &Segment { a, b } in &self.inner_strokes {
            *winding += i32::from(b.y() == 0) - i32::from(a.y() == 0);
            on_wall |= a.is_on_wall() & b.is_on_wall();
        }
        if on_wall {
            self.inner_strokes.retain(|&stroke| !border.absorb(stroke, 0, 1));
        }
        let (key, removed, added) =
            (cell.key, self.splices.removed.len(), self.splices.added.len());
        if !cell.inner().is_empty() || rule.convert(cell.corner) != cell.corner {
            let extent = self.strokes.extent;
            let span = Span { min: key.local(extent.min), max: key.local(extent.max) };
            self.cell_clip.run(
                cell,
                &self.inner_strokes,
                (span, self.strokes.halo.within(key)),
                rule,
                &mut border,
                budget,
                &mut self.splices,
            )?;
        }
        self.splices.removed[removed..].sort_unstable();
        let (removed, added) =
            (removed..self.splices.removed.len(), added..self.splices.added.len());
        let corner = rule.apply(border.material, border.winding);
        if corner != cell.corner || !removed.is_empty() || !added.is_empty() {
            self.plan.push(Planned { key, corner, removed, added, absent: cell.edges.is_empty() });
            for wall in
                cell.seams().iter().filter_map(|seam| Wall::under(seam.segment.a, seam.segment.b))
            {
                border.walls |= 1 << wall as u8;
            }
        }
        // Where a wall has no seam and nothing comes to lie on it, both sides change alike.
        if border.walls != 0 {
            for wall in Wall::ALL.into_iter().filter(|&wall| border.walls >> wall as u8 & 1 == 1) {
                self.seams.push(if wall.is_owned() {
                    (key, wall)
                } else {
                    (key.across(wall), wall.opposite())
                });
            }
        }
        Ok(())
    }

    /// Adds the cells on both sides of each seam to the plan, so that they are stored.
    fn plan_seam_neighbours(&mut self, index: &Index, rule: &Rule) {
        self.seams.sort_unstable();
        self.seams.dedup();
        let planned = self.plan.len();
        for key in self.seams.iter().flat_map(|&(key, wall)| [key, key.across(wall)]) {
            if self.plan[..planned].binary_search_by_key(&key, |planned| planned.key).is_ok() {
                continue;
            }
            let cell = index.cell(key);
            let absent = cell.edges.is_empty();
            // A cell that is stored or has strokes was looked at, and did not change.
            let corner = match self
                .windings
                .get(self.windings.partition_point(|&(other, _)| other < key))
            {
                _ if !absent => cell.corner,
                Some(&(next, _)) if next == key => cell.corner,
                Some(&(next, winding)) if next.row == key.row => rule.apply(cell.corner, winding),
                _ => rule.apply(cell.corner, 0),
            };
            self.plan.push(Planned { key, corner, removed: 0..0, added: 0..0, absent });
        }
        self.plan.sort_unstable_by_key(|planned| planned.key);
        self.plan.dedup_by_key(|planned| planned.key);
    }

    /// The cells that committing will write, in order.
    pub fn planned_cells(&self) -> impl Iterator<Item = CellKey> {
        self.plan.iter().map(|planned| planned.key)
    }
}
