//! Stains as a server sends them, with all that a client needs to lay the same.

use bevy::math::DAffine2;
use bevy::prelude::*;
use terrain_core::{Terrain, net};

use super::pages::{CELL, Stains};
use super::request::Stain;
use crate::placement::Placement;

impl Stains {
    pub(super) fn as_sent(&self, stain: &Stain, placement: &Placement) -> net::Stain {
        net::Stain {
            brush: stain.brush.clone(),
            color: stain.color.to_srgba().to_f32_array(),
            is_soft: stain.is_soft,
            placement: placement.world_from_local.to_cols_array(),
            texel: self.texel,
        }
    }

    /// One that is not valid is skipped.
    pub(crate) fn lay_received(&mut self, sent: net::Stain, terrain: &Terrain) -> Option<bool> {
        let net::Stain { brush, color, is_soft, placement, texel } = sent;
        self.wipe_air(terrain);
        if self.pages.is_empty() {
            self.texel = 1 << texel.clamp(1, CELL / 4).ilog2();
            self.step = terrain.step();
        }
        let bounds = brush.bounds().ok()??;
        let stain =
            Stain { brush, color: Srgba::from_f32_array(color).into(), target: None, is_soft };
        self.lay(&stain, bounds, terrain, &Placement::new(DAffine2::from_cols_array(&placement))?)
            .ok()
    }
}
