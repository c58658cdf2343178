//! Stains as a server sends them, with all that a client needs to lay the same.

use bevy::math::DAffine2;
use bevy::prelude::*;
use terrain_core::{Terrain, net};

use super::pages::Stains;
use super::request::Stain;
use crate::placement::Placement;

impl Stains {
    pub(super) fn as_sent(&self, stain: &Stain, placement: &Placement) -> net::Stain {
        net::Stain {
            brush: stain.brush.clone(),
            color: stain.color.to_srgba().to_f32_array(),
            soft: stain.soft,
            placement: placement.world_from_local.to_cols_array(),
            texel: self.texel,
        }
    }

    /// One that is not valid is skipped.
    pub(crate) fn lay_received(&mut self, sent: net::Stain, terrain: &Terrain) {
        let net::Stain { brush, color, soft, placement, texel } = sent;
        self.wipe_air(terrain);
        if self.pages.is_empty() {
            self.set_spacing(texel, terrain.step());
        }
        let placement = Placement::new(DAffine2::from_cols_array(&placement));
        if let (Ok(Some(bounds)), Some(placement)) = (brush.bounds(), placement) {
            let color = Srgba::from_f32_array(color).into();
            _ = self.lay(&Stain { brush, color, target: None, soft }, bounds, terrain, &placement);
        }
    }
}
