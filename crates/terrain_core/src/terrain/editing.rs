//! Carrying out an edit: clipping, and then the piece rules.

use super::Terrain;
use super::change::Change;
use super::log::Step;
use super::overlaying::Overlay;
use crate::clip::{Clipper, Rule};
use crate::edit::{Edit, LoosePieces, Settings};
use crate::fracture::Fracture;
use crate::grid::{GridBox, GridEdge};
use crate::index::{Diff, Index, Totals};
use crate::limits::Limits;
use crate::pieces::{Census, Effect, Erasure, Fates, Part, Scope};
use crate::values::{Error, MaterialId, Polygon};

/// The buffers of an edit.
#[derive(Default)]
pub(super) struct Workbench {
    pub clipper: Clipper,
    pub census: Census,
    /// What the last commit added to the totals.
    gains: Totals,
}

/// Buffers kept for the next edit. A clone starts without them.
#[derive(Default)]
pub(super) struct Spare(Option<Box<Workbench>>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Terrain {
    /// Carries out an edit and says what it did.
    ///
    /// # Errors
    /// If a number is not finite, a size or the power is negative, a point is out of range, air is
    /// given as the material, a shatter has no sites, or the edit is past the [`limits`](crate::limits).
    /// The terrain is then unchanged.
    pub fn edit(&mut self, edit: &Edit) -> Result<Change, Error> {
        self.edit_within(edit, Limits::default())
    }

    /// As [`Self::edit`], with other limits. They decide only whether the edit is refused.
    ///
    /// # Errors
    /// As for [`Self::edit`].
    pub fn edit_within(&mut self, edit: &Edit, limits: Limits) -> Result<Change, Error> {
        let mut bench = self.workbench.0.take().unwrap_or_default();
        let before = self.checksum();
        let result = self.edit_on(edit, limits, &mut bench);
        if result.as_ref().is_ok_and(|change| !change.is_miss()) {
            self.note(before, |_| Step::Edit(Box::new(edit.clone())));
        }
        if result.is_ok() && !bench.clipper.is_bloated() {
            self.workbench.0 = Some(bench);
        }
        result
    }

    fn edit_on(
        &mut self,
        edit: &Edit,
        limits: Limits,
        bench: &mut Workbench,
    ) -> Result<Change, Error> {
        let rule = Rule::new(edit, &self.settings)?;
        let before = self.checksum();
        let mut extent = match self.plan_overlay(edit, &rule, limits)? {
            None => {
                bench.clipper.strokes.set_brush(edit.brush(), self.grid, limits)?;
                bench.clipper.plan(&self.index, &rule)?;
                self.commit(bench, &rule)
            }
            Some(Overlay::Paste(diff, _)) => {
                bench.clipper.diff = diff;
                self.commit_diff(&bench.clipper.diff, &mut bench.gains)
            }
            Some(Overlay::Fracture(fracture)) => {
                let change = self.commit_fracture(fracture, bench);
                self.history.close_edit(before, !change.is_miss());
                return Ok(change);
            }
        };
        let mut change = Change::default();
        if !extent.is_empty() {
            change.areas.extend(
                bench.gains.areas().map(|(material, gain)| (material, self.grid.area(gain))),
            );
            if edit.removed_shapes {
                change.removed_shapes = self.removed_shapes(&bench.clipper, &change);
            }
            let taken = self.settle_pieces(bench, &rule, extent, &mut change);
            extent.merge(taken);
            change.bounds = Some(self.grid.bounds(extent));
        }
        self.history.close_edit(before, !change.is_miss());
        Ok(change)
    }

    /// Carries out the clipper's plan, and returns a box around the edges that changed.
    pub(super) fn commit(&mut self, bench: &mut Workbench, rule: &Rule) -> GridBox {
        let Workbench { clipper, gains, .. } = bench;
        self.history.save_corners(&self.index, clipper.planned_cells());
        clipper.commit(&mut self.index, rule);
        self.record(&clipper.diff, gains)
    }

    /// As [`Self::commit`], for differences that are known already.
    fn commit_diff(&mut self, diff: &Diff, gains: &mut Totals) -> GridBox {
        let corners = self.index.corners_after(diff);
        self.history.save_corners(&self.index, corners.iter().map(|corner| corner.0));
        self.index.apply(&corners, diff);
        self.record(diff, gains)
    }

    fn commit_fracture(&mut self, fracture: Fracture, bench: &mut Workbench) -> Change {
        let Fracture { diff, loose, crumbs, .. } = fracture;
        let mut settings = self.settings.for_piece();
        if settings.pieces.loose == LoosePieces::Float {
            settings.pieces.loose = LoosePieces::Split;
        }
        let hash = settings.fingerprint(self.grid.step);
        let [pieces, crumbs] = [loose, crumbs].map(|all| {
            let terrain = |index| Self::assemble_hashed(self.grid, hash, settings.clone(), index);
            all.into_iter().map(terrain).collect()
        });
        let mut change = Change { pieces, crumbs, ..Change::default() };
        if self.settings.pieces.loose != LoosePieces::Report
            && !(diff.removed.is_empty() && diff.added.is_empty())
        {
            let extent = self.commit_diff(&diff, &mut bench.gains);
            let taken = (change.pieces.len() + change.crumbs.len()) as i32;
            change.piece_delta = bench.census.take(&self.index, &diff, extent).delta + taken;
            change.bounds = Some(self.grid.bounds(extent));
        }
        change
    }

    /// Brings the totals, the journal and the history up to date with the index, and returns a box
    /// around `diff`.
    pub(super) fn record(&mut self, diff: &Diff, gains: &mut Totals) -> GridBox {
        let mut extent = GridBox::EMPTY;
        gains.clear();
        for (edges, sign) in [(&diff.removed, -1), (&diff.added, 1)] {
            gains.count(
                edges.iter().copied().inspect(|edge| extent.merge(edge.ascending_extent())),
                sign,
            );
        }
        if !extent.is_empty() {
            self.journal.record(self.totals.hash, diff, extent.cells());
            self.history.save_diff(diff);
            self.totals.add(gains);
        }
        extent
    }

    /// Fills or clears the region that closed loops of existing edges wind around.
    fn overwrite(
        &mut self,
        bench: &mut Workbench,
        edges: impl Iterator<Item = GridEdge>,
        material: MaterialId,
    ) -> GridBox {
        let rule = Rule::overwrite(material);
        bench.clipper.strokes.set_edges(edges.map(|edge| (edge.a, edge.b)));
        match bench.clipper.plan(&self.index, &rule) {
            Ok(_) => self.commit(bench, &rule),
            Err(_) => unreachable!("a terrain's own edges have no limits"),
        }
    }

    /// What a material lost is what its removed edges wind around and its added ones do not.
    fn removed_shapes(&self, clipper: &Clipper, change: &Change) -> Vec<(MaterialId, Polygon)> {
        let (mut bench, mut shapes) = (Workbench::default(), Vec::new());
        for (material, _) in change.areas().filter(|&(_, gain)| gain < 0.0) {
            let old = clipper.diff.removed.iter().filter_map(|edge| edge.around(material));
            let new = clipper
                .diff
                .added
                .iter()
                .filter_map(|edge| edge.around(material))
                .map(GridEdge::reversed);
            let mut lost = Self::assemble(self.grid, Settings::default(), Index::default());
            lost.overwrite(&mut bench, old.chain(new), material);
            shapes.extend(lost.polygons().into_iter().map(|polygon| (material, polygon)));
        }
        shapes
    }

    /// Applies the piece rules after an edit within `edited`, whose differences the bench holds.
    /// Returns a box around what it took out.
    fn settle_pieces(
        &mut self,
        bench: &mut Workbench,
        rule: &Rule,
        edited: GridBox,
        change: &mut Change,
    ) -> GridBox {
        let rules = &self.settings.pieces;
        let effect = match (rule.target.is_solid(), rule.convert(MaterialId::AIR).is_solid()) {
            (false, _) => Effect::Removes,
            (true, true) => Effect::Fills,
            (true, false) => Effect::Paints,
        };
        let scope = Scope {
            grid: self.grid,
            index: &self.index,
            edge_count: self.totals.edges,
            rules,
            effect,
            diff: &bench.clipper.diff,
            edited,
        };
        let Fates { delta, loose, crumbs } = scope.settle(&mut bench.census, &bench.gains);
        change.piece_delta = delta;
        if loose.is_empty() && crumbs.is_empty() {
            return GridBox::EMPTY;
        }
        change.pieces = loose.iter().map(|part| self.terrain_of(part)).collect();
        change.crumbs = crumbs.iter().map(|part| self.terrain_of(part)).collect();
        let taken = if rules.loose == LoosePieces::Report { 0 } else { loose.len() };
        let pieces = change.pieces[..taken].iter().chain(&change.crumbs);
        if let Some(erasure) = Erasure::plan(&self.index, pieces.map(|piece| &piece.index)) {
            self.history.save_corners(&self.index, erasure.cells());
            let diff = erasure.commit(&mut self.index);
            return self.record(&diff, &mut bench.gains);
        }
        let border = loose[..taken].iter().chain(&crumbs).flat_map(|part| &part.border);
        self.overwrite(bench, border.copied(), MaterialId::AIR)
    }

    fn terrain_of(&self, part: &Part) -> Self {
        Self::assemble(self.grid, self.settings.for_piece(), Index::from_edges(part.edges()))
    }
}
