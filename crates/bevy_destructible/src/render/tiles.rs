//! Keeps the meshes of one terrain's tiles up to date.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::{Terrain, Tile};

use super::meshing::{Page, Plan, Redrawn, Sheet, Slot, TileCells};
use super::stain::Stains;
use crate::tiles::{Tiles, touch};

/// Where [`TileMeshes`] puts its meshes.
pub(super) trait MeshStore {
    /// Shows `mesh` on the `old` entity or on a new one, and returns that entity.
    fn show(&mut self, old: Option<Entity>, sheet: Sheet, mesh: Mesh) -> Entity;
    /// Despawns `entity`.
    fn remove(&mut self, entity: Entity);
    /// Sets or drops the texture of a sheet that is a page.
    fn set_page(&mut self, sheet: Sheet, page: Option<Page>, step: f64);
}

/// The meshes of one terrain or one backdrop.
#[derive(Default)]
pub(super) struct TileMeshes {
    pub tiles: Tiles<TileCells>,
    plan: Option<Plan>,
    drawn: BTreeMap<Tile, DrawnTile>,
    /// The stains that are drawn, and the pages of them that have changed since the last build.
    stains: Stains,
    restained: Vec<IRect>,
}

#[derive(Default)]
struct DrawnTile {
    meshes: Vec<(Slot, Entity)>,
    pages: Vec<Sheet>,
}

impl TileMeshes {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.drawn.values().flat_map(|tile| &tile.meshes).map(|&(_, entity)| entity)
    }

    /// Removes every mesh. What is followed next is drawn anew.
    pub fn clear(&mut self, store: &mut impl MeshStore) {
        self.erase(store);
        self.tiles = Tiles::default();
    }

    fn erase(&mut self, store: &mut impl MeshStore) {
        for DrawnTile { meshes, pages } in std::mem::take(&mut self.drawn).into_values() {
            meshes.into_iter().for_each(|(_, entity)| store.remove(entity));
            pages.into_iter().for_each(|sheet| store.set_page(sheet, None, 0.0));
        }
    }

    /// Notes what differs from what is drawn. Returns whether that is the plan.
    pub fn follow(
        &mut self,
        terrain: &Terrain,
        plan: Plan,
        stains: Option<&Stains>,
        store: &mut impl MeshStore,
    ) -> bool {
        let none = Stains::default();
        let stains = stains.unwrap_or(&none);
        let is_replanned =
            self.plan.as_ref().is_some_and(|old| *old != plan) || !self.stains.is_like(stains);
        self.plan = Some(plan);
        if is_replanned {
            self.clear(store);
        }
        if self.tiles.follow(terrain) {
            self.erase(store);
        }
        self.restained = self.stains.differences(stains);
        if !self.restained.is_empty() {
            self.restained.iter().for_each(|&square| self.tiles.revisit(square.inflate(-1)));
            self.stains = stains.clone();
        }
        is_replanned
    }

    /// Builds the tiles that are due.
    pub fn build(&mut self, terrain: &Terrain, store: &mut impl MeshStore) {
        let Some(plan) = &self.plan else { return };
        let (stains, restained) = (&self.stains, std::mem::take(&mut self.restained));
        let built = self.tiles.build(terrain, plan.reach(), |cells, job| {
            let squares = if job.is_new { &stains.squares_in(job.square) } else { &restained };
            let own = squares.iter().filter(|square| touch(square.inflate(-1), job.square));
            let page = |&square: &IRect| {
                let (texel, bytes) = stains.page(square)?;
                Page::new(job.square, square, texel, bytes, |_| true)
            };
            cells.update(&job, plan, own.map(|square| (square.min.into(), page(square))).collect())
        });
        for (tile, redrawn) in built {
            let drawn = self.drawn.entry(tile).or_default();
            drawn.apply(redrawn, terrain.step(), store);
            if drawn.meshes.is_empty() && drawn.pages.is_empty() {
                self.drawn.remove(&tile);
            }
        }
    }
}

impl DrawnTile {
    fn apply(&mut self, redrawn: Redrawn, step: f64, store: &mut impl MeshStore) {
        if redrawn.is_regrouped {
            self.meshes.drain(..).for_each(|(_, entity)| store.remove(entity));
        }
        for (sheet, page) in redrawn.pages {
            self.pages.retain(|known| *known != sheet);
            if page.is_some() {
                self.pages.push(sheet);
            } else {
                let gone = self.meshes.extract_if(.., |((known, _), _)| *known == sheet);
                gone.for_each(|(_, entity)| store.remove(entity));
            }
            store.set_page(sheet, page, step);
        }
        for (slot, mesh) in redrawn.meshes {
            let at = self.meshes.iter().position(|(known, _)| *known == slot);
            let old = at.map(|at| self.meshes.swap_remove(at).1);
            match mesh {
                Some(mesh) => self.meshes.push((slot, store.show(old, slot.0, mesh))),
                None => old.into_iter().for_each(|old| store.remove(old)),
            }
        }
    }
}
