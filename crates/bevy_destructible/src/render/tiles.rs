//! Keeps the meshes of one terrain's tiles up to date.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::{Terrain, Tile};

use super::meshing::{Page, Plan, Redrawn, Sheet, Slot, TileCells};
use super::painter::Painter;
use super::stain::Stains;
use crate::tiles::{Tiles, touch};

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
    pub fn clear(&mut self, painter: &mut Painter) {
        self.erase(painter);
        self.tiles = Tiles::default();
    }

    fn erase(&mut self, painter: &mut Painter) {
        for DrawnTile { meshes, pages } in std::mem::take(&mut self.drawn).into_values() {
            meshes.into_iter().for_each(|(_, entity)| painter.remove(entity));
            pages.into_iter().for_each(|sheet| painter.set_page(sheet, None, 0.0));
        }
    }

    /// Notes what differs from what is drawn. Returns whether that is the plan.
    pub fn follow(
        &mut self,
        terrain: &Terrain,
        plan: Plan,
        stains: Option<&Stains>,
        painter: &mut Painter,
    ) -> bool {
        let none = Stains::default();
        let stains = stains.unwrap_or(&none);
        let is_replanned =
            self.plan.as_ref().is_some_and(|old| *old != plan) || !self.stains.is_like(stains);
        self.plan = Some(plan);
        if is_replanned {
            self.clear(painter);
        }
        if self.tiles.follow(terrain) {
            self.erase(painter);
        }
        self.restained = self.stains.differences(stains);
        if !self.restained.is_empty() {
            self.restained.iter().for_each(|&square| self.tiles.revisit(square.inflate(-1)));
            self.stains = stains.clone();
        }
        is_replanned
    }

    /// Builds the tiles that are due.
    pub fn build(&mut self, terrain: &Terrain, painter: &mut Painter) {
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
            drawn.apply(redrawn, terrain.step(), painter);
            if drawn.meshes.is_empty() && drawn.pages.is_empty() {
                self.drawn.remove(&tile);
            }
        }
    }
}

impl DrawnTile {
    fn apply(&mut self, redrawn: Redrawn, step: f64, painter: &mut Painter) {
        if redrawn.is_regrouped {
            self.meshes.drain(..).for_each(|(_, entity)| painter.remove(entity));
        }
        for (sheet, page) in redrawn.pages {
            self.pages.retain(|known| *known != sheet);
            if page.is_some() {
                self.pages.push(sheet);
            } else {
                let gone = self.meshes.extract_if(.., |((known, _), _)| *known == sheet);
                gone.for_each(|(_, entity)| painter.remove(entity));
            }
            painter.set_page(sheet, page, step);
        }
        for (slot, mesh) in redrawn.meshes {
            let at = self.meshes.iter().position(|(known, _)| *known == slot);
            let old = at.map(|at| self.meshes.swap_remove(at).1);
            match mesh {
                Some(mesh) => self.meshes.push((slot, painter.show(old, slot.0, mesh))),
                None => old.into_iter().for_each(|old| painter.remove(old)),
            }
        }
    }
}
