//! Takes the stains off what is repaired, and off what is no longer solid.

use std::sync::Arc;

use bevy::prelude::*;
use terrain_core::cells::{CELLS, Touched};
use terrain_core::{Brush, Edit, MaterialId};

use super::depths::{DEEP, depths};
use super::pages::Stains;
use crate::edit::Repaired;
use crate::news::{Happening, News};
use crate::terrain::{Loading, Terrain};
use crate::tiles::{cell_of, in_units, rect};

pub(in crate::render) fn wash_repairs(
    mut repairs: MessageReader<Repaired>,
    mut stains: Query<(&Terrain, &mut Stains)>,
    mut news: Option<ResMut<News>>,
) {
    for Repaired { terrain, brush } in repairs.read() {
        let Ok((shape, mut stains)) = stains.get_mut(*terrain) else { continue };
        if let Some(news) = stains.wash(brush).and(news.as_mut()) {
            news.0.push((*terrain, Happening::Washed(shape.checksum(), Some(brush.clone()))));
        }
    }
}

/// So that ground which is added later is clean, and a piece keeps only its own pages.
pub(in crate::render) fn wipe_air(
    mut terrains: Query<
        (Entity, &Terrain, &mut Stains),
        (Or<(Changed<Terrain>, Changed<Stains>)>, Without<Loading>),
    >,
    mut news: Option<ResMut<News>>,
) {
    for (entity, terrain, mut stains) in &mut terrains {
        if stains.bypass_change_detection().wipe_air(terrain) {
            stains.set_changed();
            // A client may not see the air, if ground is added there before its next frame.
            news.iter_mut().for_each(|news| {
                news.0.push((entity, Happening::Washed(terrain.checksum(), None)))
            });
        }
    }
}

impl Stains {
    /// The brush is in the terrain's space. `None` if it is near no stain.
    pub(crate) fn wash(&mut self, brush: &Brush) -> Option<()> {
        let bounds = brush.bounds().ok()??.grown(f64::from(self.texel) * self.step);
        let mut squares: Vec<_> = self.pages.keys().map(|&corner| self.square(corner)).collect();
        squares.retain(|&square| bounds.overlaps(in_units(square, self.step)));
        squares.first()?;
        let mut shape = terrain_core::Terrain::with_step(self.step).ok()?;
        shape.edit(&Edit::add(brush.clone(), MaterialId::GROUND)).ok()?;
        for square in squares {
            self.erase(square, &shape, |depth| depth >= 0.0);
        }
        Some(())
    }

    /// Returns whether anything changed.
    pub(crate) fn wipe_air(&mut self, terrain: &terrain_core::Terrain) -> bool {
        let before = self.pages.len();
        let solid = terrain.rough_bounds().filter(|_| terrain.step() == self.step);
        let mut squares: Vec<IRect> = match self.tracker.update(terrain, 1) {
            Touched::Cells(touched) if solid.is_some() => {
                let cells = touched.into_iter().flat_map(|(tile, cells)| {
                    let tile = rect(self.tracker.square(tile));
                    (0..CELLS)
                        .filter(move |at| cells >> at & 1 == 1)
                        .map(move |at| cell_of(tile, at))
                });
                cells.flat_map(|cell| self.squares_in(cell)).collect()
            }
            _ => self.pages.keys().map(|&corner| self.square(corner)).collect(),
        };
        squares.sort_unstable_by_key(|square| square.min.to_array());
        squares.dedup();

        let mut is_changed = false;
        for square in squares {
            let is_near = solid.is_some_and(|solid| solid.overlaps(in_units(square, self.step)));
            match is_near {
                true => is_changed |= self.erase(square, terrain, |depth| depth <= -DEEP),
                false => _ = self.pages.remove(&square.min.to_array()),
            }
        }
        is_changed || self.pages.len() != before
    }

    /// Clears the nodes of a page whose depth in `shape` is one to go. Returns whether any had colour.
    fn erase(
        &mut self,
        square: IRect,
        shape: &terrain_core::Terrain,
        goes: impl Fn(f32) -> bool,
    ) -> bool {
        let corner = square.min.to_array();
        let Some(page) = self.pages.get_mut(&corner) else { return false };
        let nodes = IRect { min: square.min / self.texel, max: square.max / self.texel };
        let mut is_changed = false;
        for (at, depth) in depths(shape, nodes, self.texel).into_iter().enumerate() {
            if goes(depth) && page.bytes[4 * at + 3] != 0 {
                Arc::make_mut(&mut page.bytes)[4 * at..][..4].fill(0);
                is_changed = true;
            }
        }
        if page.bytes.iter().all(|&byte| byte == 0) {
            self.pages.remove(&corner);
        }
        is_changed
    }
}
