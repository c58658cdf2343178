//! The parts and sides of one tile, kept cell by cell.

use bevy::math::IRect;
use smallvec::SmallVec;
use terrain_core::MaterialId;
use terrain_core::cells::{Border, CELLS, Span};

use super::convex::{self, Part};
use super::frame::Frame;
use super::outline::{self, Side};
use super::surface::Surface;
use crate::tiles::{Job, cell_of, in_units, is_surface, rect, touch};
use crate::triangles::joined;

#[derive(Default)]
pub(in crate::physics) struct TileCells {
    /// By cell. A body's parts are not divided at walls, and are all in the first.
    pub(super) parts: [Vec<(MaterialId, Part)>; CELLS],
    /// Sorted by material and run.
    pub(super) sides: Vec<((MaterialId, Span), Side)>,
    /// Whether it was solid throughout, so that nothing is kept.
    pub(super) is_plain: bool,
}

/// The hidden layer under the surface of ground.
#[derive(Clone, Copy)]
pub(super) struct Skin {
    /// In the body's frame.
    pub depth: f64,
    /// How far from a side its ramps can go, in grid steps.
    pub reach: i32,
}

impl TileCells {
    /// Returns whether anything was made anew.
    pub(super) fn update_body(&mut self, job: &Job, frame: &Frame) -> bool {
        if job.own.is_empty() {
            return false;
        }
        let mut borders = job.cells.concat();
        borders.sort_unstable_by_key(|border| border.left);
        self.parts[0].clear();
        for (material, spans) in by_material(&borders) {
            let spans = joined(spans);
            let parts = convex::parts(&spans, job.terrain.step(), frame, None);
            self.parts[0].extend(parts.map(|part| (material, part)));
        }
        true
    }

    /// Returns whether anything was made anew.
    pub(super) fn update_ground(&mut self, job: &Job, frame: &Frame, skin: Skin) -> bool {
        let areas: SmallVec<[IRect; 8]> =
            job.near.iter().filter_map(|change| change.bounds_of(is_surface)).collect();
        let is_near = |place: IRect| areas.iter().any(|&area| touch(area, place));
        // A part's core depends on the surfaces that meet at its corners, also from the next cell.
        let is_stale = |&at: &usize| {
            let is_changed = job.is_new || job.own.iter().any(|change| change.cell == at);
            is_changed || (!job.cells[at].is_empty() && is_near(cell_of(job.square, at)))
        };
        let cells: SmallVec<[usize; CELLS]> = (0..CELLS).filter(is_stale).collect();
        let is_reached = |run: Span| is_near(rect(run).inflate(skin.reach));
        if cells.is_empty() && !self.sides.iter().any(|&((_, run), _)| is_reached(run)) {
            return false;
        }

        let old = std::mem::take(&mut self.sides);
        let runs = if job.own.is_empty() { old.iter().map(|it| it.0).collect() } else { runs(job) };
        let kept = |key: (MaterialId, Span)| {
            let at = old.binary_search_by_key(&key, |it| it.0).ok();
            (key, at.filter(|_| !is_reached(key.1)).map(|at| old[at].1))
        };
        let runs: Vec<_> = runs.into_iter().map(kept).collect();
        let lacking = runs.iter().filter(|(_, side)| side.is_none());
        let lacking = lacking.map(|&((_, run), _)| rect(run).inflate(skin.reach));
        let squares = cells.iter().map(|&at| cell_of(job.square, at));
        let area = lacking.chain(squares).reduce(|all, next| all.union(next)).unwrap_or_default();

        let step = job.terrain.step();
        let surface = Surface::new(job.terrain, in_units(area, step), frame);
        for at in cells {
            self.parts[at].clear();
            for (material, spans) in by_material(&job.cells[at]) {
                let new = convex::parts(&spans, step, frame, Some((&surface, skin.depth)));
                self.parts[at].extend(new.map(|part| (material, part)));
            }
        }
        let side = |(key, kept): ((MaterialId, Span), Option<Side>)| {
            Some((key, kept.or_else(|| outline::side(key.1, step, frame, &surface, skin.depth))?))
        };
        self.sides = runs.into_iter().filter_map(side).collect();
        true
    }
}

/// The straight runs of a tile's surface, sorted.
fn runs(job: &Job) -> Vec<(MaterialId, Span)> {
    let mut surfaces: Vec<Border> =
        job.cells.iter().flatten().copied().filter(is_surface).collect();
    // Each cell's are sorted already, which this sort makes use of.
    surfaces.sort();
    let of = |(material, spans): (_, Vec<Span>)| {
        outline::runs(&spans).into_iter().map(move |run| (material, run))
    };
    let mut runs: Vec<_> = by_material(&surfaces).flat_map(of).collect();
    runs.sort_unstable();
    runs
}

fn by_material(borders: &[Border]) -> impl Iterator<Item = (MaterialId, Vec<Span>)> {
    let runs = borders.chunk_by(|p, q| p.left == q.left);
    runs.map(|run| (run[0].left, run.iter().map(|border| border.span).collect()))
}

/// The material of a tile that is solid throughout and has no edges.
pub(super) fn plain_material(job: &Job) -> Option<MaterialId> {
    let is_plain = job.cells.iter().flatten().all(|border| border.left == border.right);
    job.cells[0].first().filter(|_| is_plain).map(|border| border.left)
}
