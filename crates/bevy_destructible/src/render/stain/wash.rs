//! Takes the stains off what is repaired.

use std::sync::Arc;

use bevy::prelude::*;
use terrain_core::{Brush, Edit, MaterialId, Terrain};

use super::depths::depths;
use super::pages::Stains;
use crate::edit::Repaired;
use crate::news::{Happening, News};
use crate::tiles::in_units;

pub(in crate::render) fn wash_repairs(
    mut repairs: MessageReader<Repaired>,
    mut stains: Query<(&crate::terrain::Terrain, &mut Stains)>,
    mut news: Option<ResMut<News>>,
) {
    for Repaired { terrain, brush } in repairs.read() {
        let Ok((shape, mut stains)) = stains.get_mut(*terrain) else { continue };
        if let Some(news) = stains.wash(brush).and(news.as_mut()) {
            news.0.push((*terrain, Happening::Washed(shape.checksum(), Some(brush.clone()))));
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
        let mut shape = Terrain::with_step(self.step).ok()?;
        shape.edit(&Edit::add(brush.clone(), MaterialId::GROUND)).ok()?;
        for square in squares {
            let corner = square.min.to_array();
            let page = self.pages.get_mut(&corner)?;
            let nodes = IRect { min: square.min / self.texel, max: square.max / self.texel };
            for (at, depth) in depths(&shape, nodes, self.texel).into_iter().enumerate() {
                if depth >= 0.0 && page.bytes[4 * at + 3] != 0 {
                    Arc::make_mut(&mut page.bytes)[4 * at..][..4].fill(0);
                }
            }
            if page.bytes.iter().all(|&byte| byte == 0) {
                self.pages.remove(&corner);
            }
        }
        Some(())
    }
}
