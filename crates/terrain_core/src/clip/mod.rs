//! The clipper: applies one edit to the index.
//!
//! It first *plans*, clipping each cell under the brush on its own and changing nothing, so that a
//! refused edit leaves no trace. It then *commits* the plan and rebuilds the seams that it affects.

mod budget;
mod cell;
mod clean;
mod commit;
mod fragment;
mod halo;
mod label;
mod overlay;
mod rule;
mod shortcut;
mod snap;
mod splices;
mod strokes;
mod tidy;

use std::ops::Range;

use crate::grid::{CellKey, CellSegment, SpotBox, Wall};
use crate::index::{Cell, Diff, Index};
use crate::limits::Cost;
use crate::values::{Error, MaterialId};
pub(crate) use budget::Budget;
use cell::CellClip;
use clean::CleanCut;
use fragment::Border;
use halo::Zones;
pub(crate) use overlay::{Arrangement, Drawing, Ink, Kept, Label, Link, NONE, extract, paste};
pub(crate) use rule::Rule;
use shortcut::{Scene, Shortcut};
use splices::Splices;
use strokes::{StrokeRun, Strokes};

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
    clean: CleanCut,
    zones: Zones,
    shortcut: Shortcut,
    cell_clip: CellClip,
    inner_strokes: Vec<CellSegment>,
    plan: Vec<Planned>,
    splices: Splices,
    /// The seams to rebuild, each as the left or bottom wall of a cell.
    seams: Vec<(CellKey, Wall)>,
    /// Each cell with strokes, and the brush's winding number just left of it.
    windings: Vec<(CellKey, i32)>,
    commit: commit::Buffers,
}

impl Clipper {
    /// Works out what `rule` does with the current strokes, within their limits.
    pub fn plan(&mut self, index: &Index, rule: &Rule) -> Result<Cost, Error> {
        self.plan.clear();
        self.seams.clear();
        self.windings.clear();
        self.splices.removed.clear();
        self.splices.added.clear();
        if !self.strokes.extent.is_empty() {
            index.prefetch(self.strokes.extent.cells());
        }
        let runs = std::mem::take(&mut self.strokes.runs);
        let mut budget = self.strokes.budget;
        let result = self.plan_cells(index, rule, &runs, &mut budget);
        self.strokes.runs = runs;
        result?;
        if !self.seams.is_empty() {
            self.plan_seam_neighbours(index, rule);
        }
        Ok(budget.spent)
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

    fn plan_cells(
        &mut self,
        index: &Index,
        rule: &Rule,
        runs: &[StrokeRun],
        budget: &mut Budget,
    ) -> Result<(), Error> {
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
        runs: &[StrokeRun],
        winding: &mut i32,
        rule: &Rule,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        if runs.is_empty() && !rule.acts(*winding) {
            return Ok(());
        }
        budget.spend_cell()?;
        let mut border = Border { material: cell.corner, winding: *winding, walls: 0 };
        for run in runs {
            let rise = |&CellSegment { a, b }| i32::from(b.y() == 0) - i32::from(a.y() == 0);
            *winding += self.strokes.segments[run.range()].iter().map(rise).sum::<i32>();
        }
        let (key, removed, added) =
            (cell.key, self.splices.removed.len(), self.splices.added.len());
        self.clip_cell(cell, runs, rule, &mut border, budget)?;
        self.splices.removed[removed..].sort_unstable();
        let (removed, added) =
            (removed..self.splices.removed.len(), added..self.splices.added.len());
        let corner = rule.apply(border.material, border.winding);
        if corner != cell.corner || !removed.is_empty() || !added.is_empty() {
            self.plan.push(Planned { key, corner, removed, added, absent: cell.edges.is_empty() });
            for wall in cell.seams().iter().filter_map(|seam| seam.wall()) {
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

    /// Appends the cell's differences to the splices, and brings `border` up to date.
    fn clip_cell(
        &mut self,
        cell: Cell,
        runs: &[StrokeRun],
        rule: &Rule,
        border: &mut Border,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let Self { strokes, clean, zones, shortcut, inner_strokes, splices, .. } = self;
        let runs = runs.iter().map(|run| &strokes.segments[run.range()]);
        if cell.inner().is_empty() && rule.convert(cell.corner) == cell.corner {
            runs.flatten().for_each(|&stroke| _ = border.absorb(stroke, 0, 1));
            return Ok(());
        }
        if runs.len() == 0 {
            splices.convert_all(0..cell.inner().len() as u32, cell.inner(), rule);
            return Ok(());
        }
        // A brush that acts outside itself may be empty, and so have no extent.
        let span = match rule.outside {
            true => SpotBox::CELL,
            false => SpotBox::clamped(strokes.extent, cell.key),
        };
        let halo = strokes.halo.within(cell.key);
        if let Some(inside) = halo.round.filter(|_| !rule.outside) {
            zones.divide(cell.inner(), (span, halo), false);
            let scene = Scene { cell, runs: runs.clone(), zones, halo, inside, rule };
            if shortcut.run(&scene, splices) {
                return budget.spend(shortcut.crossing_count(), 0);
            }
        }
        if !rule.outside
            && let Some(crossings) = clean.run((cell, border), (runs.clone(), span), rule, splices)
        {
            return budget.spend(crossings, 0);
        }
        zones.divide(cell.inner(), (span, halo), rule.outside);
        inner_strokes.clear();
        inner_strokes.extend(runs.flatten().filter(|&&stroke| !border.absorb(stroke, 0, 1)));
        self.cell_clip.run(cell, inner_strokes, zones, rule, border, budget, splices)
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

#[cfg(test)]
impl Clipper {
    /// Leaves every cell to the shortcut or to snapping.
    pub fn forgo_clean_cuts(&mut self) {
        self.clean.is_off = true;
    }

    /// Sends the current strokes through snapping in every cell.
    pub fn forgo_shortcut(&mut self) {
        self.forgo_clean_cuts();
        self.strokes.halo.round = None;
    }

    /// In how many cells each has changed edges.
    pub fn clean_cuts_and_shortcuts(&self) -> (u64, u64) {
        (self.clean.uses, self.shortcut.uses)
    }
}
