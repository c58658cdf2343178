//! Keeps the triangles of a tile's cells, and joins those that changed into meshes.

use std::cell::RefCell;

use bevy::math::IRect;
use bevy::mesh::Mesh;
use smallvec::SmallVec;
use terrain_core::cells::CELLS;

use super::band::Band;
use super::batches::Batches;
use super::buffers::Buffers;
use super::fill::Fill;
use super::outline::Outline;
use super::page::Page;
use super::plan::Plan;
use super::scorch::Scorch;
use crate::render::layer::MeshLayer;
use crate::tiles::{Job, cell_of, is_surface};

/// An edited tile with more borders than this gets meshes for each cell, as joining them would cost
/// more than the edit. It is joined again at half as many.
const CROWDED: usize = 1024;

/// All that one material draws: a layer, or one page of it, by its lower left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::render) struct Sheet {
    pub layer: MeshLayer,
    pub page: Option<[i32; 2]>,
}

/// One mesh of a tile: a sheet in one cell, or in all.
pub(in crate::render) type Slot = (Sheet, Option<usize>);

/// What changed in a tile, in the order in which it is to be applied. `None` removes.
#[derive(Default)]
pub(in crate::render) struct Redrawn {
    /// Whether all its old meshes go.
    pub is_regrouped: bool,
    pub pages: Vec<(Sheet, Option<Page>)>,
    pub meshes: Vec<(Slot, Option<Mesh>)>,
}

#[derive(Default)]
pub(in crate::render) struct TileCells {
    cells: [Cell; CELLS],
    scorch: Scorch,
    overlays: Vec<Overlay>,
    is_split: bool,
}

#[derive(Default)]
struct Cell {
    fills: Vec<Fill>,
    band: Batches,
    outline: Batches,
}

/// Where a page is drawn.
struct Overlay {
    sheet: Sheet,
    cells: u16,
    /// Its square, if that is smaller than a cell.
    crop: Option<IRect>,
}

/// The cells in which each sheet has changed.
#[derive(Default)]
struct Stale(SmallVec<[(Sheet, u16); 8]>);

impl Stale {
    fn add(&mut self, sheet: Sheet, cells: u16) {
        match self.0.iter_mut().find(|(known, _)| *known == sheet) {
            Some((_, known)) => *known |= cells,
            None => self.0.extend((cells != 0).then_some((sheet, cells))),
        }
    }

    fn add_layer(&mut self, layer: MeshLayer, cells: u16) {
        self.add(Sheet { layer, page: None }, cells);
    }
}

impl TileCells {
    /// `stains` are the pages of stains that changed.
    pub fn update(
        &mut self,
        job: &Job,
        plan: &Plan,
        mut stains: Vec<([i32; 2], Option<Page>)>,
    ) -> Redrawn {
        let fill_layer = if plan.is_backdrop { MeshLayer::Backdrop } else { MeshLayer::Fill };
        let (mut stale, mut refilled) = (Stale::default(), 0);
        for change in job.own {
            let fills = &mut self.cells[change.cell].fills;
            for material in change.materials() {
                let at =
                    fills.iter().position(|fill| fill.material == material).unwrap_or_else(|| {
                        fills.reserve_exact(1);
                        fills.push(Fill::new(material));
                        fills.len() - 1
                    });
                fills[at].update(&job.cells[change.cell], change);
                stale.add_layer(fill_layer(material), 1 << change.cell);
            }
            fills.retain(|fill| !fill.is_empty());
            refilled |= 1 << change.cell;
        }
        self.trim(job, plan, &mut stale);

        let scorched =
            if plan.scorch > 0.0 { self.scorch.update(job, plan.scorch) } else { Vec::new() };
        if job.is_emptied() {
            let own = self.overlays.iter().filter(|it| it.sheet.layer == MeshLayer::Stain);
            stains = own.filter_map(|it| Some((it.sheet.page?, None))).collect();
        }
        let mut redrawn = Redrawn::default();
        for (layer, pages) in [(MeshLayer::Scorch, scorched), (MeshLayer::Stain, stains)] {
            for (corner, page) in pages {
                let sheet = Sheet { layer, page: Some(corner) };
                let old = self.overlays.extract_if(.., |it| it.sheet == sheet).next();
                if let Some(Page { cells, square, .. }) = page {
                    stale.add(sheet, cells ^ old.map_or(0, |old| old.cells));
                    let crop = (square.width() < cell_of(job.square, 0).width()).then_some(square);
                    self.overlays.push(Overlay { sheet, cells, crop });
                }
                redrawn.pages.push((sheet, page));
            }
        }

        let borders: usize = job.cells.iter().map(Vec::len).sum();
        let limit = if self.is_split { CROWDED / 2 } else { CROWDED };
        if !job.is_new && refilled != 0 && self.is_split != (borders > limit) {
            (self.is_split, redrawn.is_regrouped, refilled) = (!self.is_split, true, u16::MAX);
            let fills = self.cells.iter().flat_map(|cell| &cell.fills);
            let layers = fills.map(|fill| fill_layer(fill.material));
            for layer in layers.chain([MeshLayer::Band, MeshLayer::Outline]) {
                stale.add_layer(layer, u16::MAX);
            }
        }
        self.overlays.iter().for_each(|overlay| stale.add(overlay.sheet, overlay.cells & refilled));
        redrawn.meshes = self.join(stale, job.terrain.step());
        redrawn
    }

    fn trim(&mut self, job: &Job, plan: &Plan, stale: &mut Stale) {
        let areas: SmallVec<[IRect; 8]> =
            job.near.iter().filter_map(|change| change.bounds_of(is_surface)).collect();
        if areas.is_empty() {
            return;
        }
        let terrain = job.terrain;
        let band = Band { terrain, width: plan.band, materials: &plan.band_materials };
        let outline = Outline { terrain, width: plan.outline, is_mitred: plan.is_mitred };
        for (at, cell) in self.cells.iter_mut().enumerate() {
            let own = job.own.iter().find(|change| change.cell == at);
            let is_banded = cell.band.update(&band, own, &areas);
            let is_outlined = cell.outline.update(&outline, own, &areas);
            stale.add_layer(MeshLayer::Band, u16::from(is_banded) << at);
            stale.add_layer(MeshLayer::Outline, u16::from(is_outlined) << at);
        }
    }

    fn join(&self, stale: Stale, step: f64) -> Vec<(Slot, Option<Mesh>)> {
        thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());

        let mut meshes = Vec::with_capacity(stale.0.len());
        BUFFERS.with_borrow_mut(|buffers| {
            for (sheet, cells) in stale.0 {
                for cell in (0..CELLS).filter(|cell| !self.is_split || cells >> cell & 1 == 1) {
                    self.append(sheet, cell, buffers, step);
                    meshes
                        .extend(self.is_split.then(|| ((sheet, Some(cell)), buffers.take_mesh())));
                }
                meshes.extend((!self.is_split).then(|| ((sheet, None), buffers.take_mesh())));
            }
        });
        meshes
    }

    fn append(&self, sheet: Sheet, at: usize, buffers: &mut Buffers, step: f64) {
        let Cell { fills, band, outline } = &self.cells[at];
        match sheet.layer {
            MeshLayer::Band => band.append_to(buffers),
            MeshLayer::Outline => outline.append_to(buffers),
            MeshLayer::Backdrop(material) | MeshLayer::Fill(material) => {
                let own = fills.iter().filter(|fill| fill.material == material);
                own.for_each(|fill| fill.append_to(buffers, None, step));
            }
            MeshLayer::Scorch | MeshLayer::Stain => {
                let overlay = self.overlays.iter().find(|it| it.sheet == sheet);
                if let Some(overlay) = overlay.filter(|it| it.cells >> at & 1 == 1) {
                    fills.iter().for_each(|fill| fill.append_to(buffers, overlay.crop, step));
                }
            }
        }
    }
}
