//! Grass or snow.
//!
//! The band hangs straight down from the surface. So it needs no joins, thins as the slope
//! steepens, and ends by itself where the surface turns vertical.
//!
//! It is a convex strip under each surface, clipped exactly to the solid, so it never hangs in the
//! air under a thin roof or over a pinhole. A strip belongs to the cell of its surface and may reach
//! into the one below, so walls do not show.

mod bins;
mod convex;
mod surfaces;

use bevy::math::{IRect, IVec2};
use terrain_core::cells::Border;
use terrain_core::{Point, Surface, Terrain};

use super::batches::{RimShape, Run};
use super::buffers::Buffers;
use crate::tiles::{around, in_units, point};
use convex::HalfPlane;
use surfaces::Surfaces;

pub(super) struct Band<'a> {
    pub terrain: &'a Terrain,
    /// In grid steps.
    pub width: f64,
    pub materials: &'a [u8],
}

impl Band<'_> {
    fn drop(&self) -> IVec2 {
        IVec2::new(0, self.width.ceil() as i32)
    }
}

impl RimShape for Band<'_> {
    fn lies_on(&self, &Border { left, span: [a, b], surface, .. }: &Border) -> bool {
        // The solid is on the left, so it is underneath a surface that runs leftwards.
        self.width > 0.0
            && a[0] > b[0]
            && surface == Surface::Original
            && self.materials.contains(&left.0)
    }

    fn affected_by(&self, area: IRect) -> IRect {
        IRect { max: area.max + self.drop(), ..area }
    }

    /// U runs from 0 at the surface to 1 at the band's full width.
    fn draw(&self, runs: &[Run], triangles: &mut Buffers) {
        let spans = runs.iter().flat_map(|run| run.spans).copied();
        let Some(area) = around(spans.clone()) else { return };
        let (step, mut parts) = (self.terrain.step(), Vec::new());
        let (area, width) = (IRect { min: area.min - self.drop(), ..area }, self.width * step);
        let surfaces = Surfaces::new(self.terrain.edges_in(in_units(area, step)), width, step);
        let down = Point::new(0.0, -width);
        for [a, b] in spans.map(|span| span.map(|end| point(end, step))) {
            let depth = HalfPlane::through(a, (b - a).perp() / (a.x - b.x));
            surfaces.clip(&[a, b, b + down, a + down], &mut parts);
            for part in parts.drain(..) {
                triangles.push_shaded_fan(&part, |corner| depth.height(corner) / width);
            }
        }
    }
}
