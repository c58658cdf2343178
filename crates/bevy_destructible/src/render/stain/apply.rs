//! Lays stains on the solid.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrain_core::{Bounds, Edit, MaterialId, Point};

use super::depths::{DEEP, depths};
use super::pages::{CELL, MAX_PAGES, Stains};
use super::request::Stain;
use crate::broad_phase::BroadPhase;
#[cfg(feature = "serde")]
use crate::news::{Happening, News};
use crate::placement::Placement;
use crate::render::look::TerrainLook;
use crate::render::pixel_art::PixelArt;
use crate::schedule::Unread;
use crate::terrain::Terrain;
use crate::tiles::point;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Brush(#[from] terrain_core::Error),
    #[error("its colour is not finite")]
    Color,
    #[error("its target does not exist or has no `Terrain`")]
    Target,
    #[error("it would cover more than {MAX_PAGES} pages of 64 by 64 texels")]
    Size,
}

pub(in crate::render) fn apply_stains(
    (requests, mut unread): (Res<Messages<Stain>>, ResMut<Unread<Stain>>),
    mut terrains: Query<(&Terrain, Option<&TerrainLook>, Option<&PixelArt>, Option<&mut Stains>)>,
    phase: Res<BroadPhase>,
    #[cfg(feature = "serde")] mut news: Option<ResMut<News>>,
    mut commands: Commands,
) {
    let mut first = EntityHashMap::<Stains>::new();
    let mut apply = |stain: &Stain| {
        let Some(bounds) = stain.brush.bounds()? else { return Ok(()) };
        if !stain.color.to_srgba().to_vec4().is_finite() {
            return Err(Refusal::Color);
        }
        let reached = match stain.target {
            Some(target) => [phase.get(target).ok_or(Refusal::Target)?].into_iter().collect(),
            None => phase.find(|near| near.overlaps(bounds)),
        };
        let mut result = Ok(());
        for placed in reached {
            let Ok((terrain, look, art, old)) = terrains.get_mut(placed.entity) else { continue };
            let stains =
                old.map_or_else(|| first.entry(placed.entity).or_default(), Mut::into_inner);
            if stains.pages.is_empty() {
                let fitted = look.and_then(|look| look.fitted(terrain.step()));
                let pattern = fitted.as_ref().or(look).map(|look| look.pattern_scale);
                let size = art.and_then(PixelArt::valid_size).or(pattern);
                let steps = f64::from(size.unwrap_or(1.0)) / terrain.step();
                stains.set_spacing((steps * 1.01) as i32, terrain.step());
            }
            let laid = stains.lay(stain, bounds, terrain, &placed.placement);
            #[cfg(feature = "serde")]
            if let (Ok(true), Some(news)) = (&laid, &mut news) {
                let sent = stains.as_sent(stain, &placed.placement);
                news.0.push((placed.entity, Happening::Stained(terrain.checksum(), sent)));
            }
            result = result.and(laid.map(drop));
        }
        result
    };
    for error in unread.0.read(&requests).filter_map(|stain| apply(stain).err()) {
        warn!("a stain was skipped: {error}");
    }
    for (entity, stains) in first.into_iter().filter(|(_, stains)| !stains.pages.is_empty()) {
        commands.entity(entity).try_insert(stains);
    }
}

impl Stains {
    /// Makes a texel the power of two that is at most this many steps, within what a cell allows.
    pub(super) fn set_spacing(&mut self, steps: i32, step: f64) {
        (self.texel, self.step) = (1 << steps.clamp(1, CELL / 4).ilog2(), step);
    }

    /// `world` is the box around the stain's brush. Returns whether it marked anything.
    pub(super) fn lay(
        &mut self,
        stain: &Stain,
        world: Bounds,
        terrain: &terrain_core::Terrain,
        placement: &Placement,
    ) -> Result<bool, Refusal> {
        let Some(solid) = terrain.rough_bounds() else { return Ok(false) };
        let (spacing, count) = (f64::from(self.texel) * self.step, self.count());
        let in_nodes = |Bounds { min, max }| {
            let node = |at: Point| bevy::math::DVec2::from(at / spacing).clamp_length_max(1e9);
            IRect { min: node(min).as_ivec2(), max: node(max).as_ivec2() }.inflate(2)
        };
        let nodes = in_nodes(placement.bounds_to_local(world)).intersect(in_nodes(solid));
        if nodes.is_empty() {
            return Ok(false);
        }
        // A node on a page's side is in its neighbour too.
        let [first, last] = [nodes.min - 1, nodes.max].map(|it| it.div_euclid(IVec2::splat(count)));
        if (last - first + 1).as_i64vec2().element_product() > MAX_PAGES as i64 {
            return Err(Refusal::Size);
        }
        let mut shape = terrain_core::Terrain::with_step(self.step)?;
        let brush = stain.brush.clone().transformed(placement.affine_to_local());
        shape.edit(&Edit::add(brush, MaterialId::GROUND))?;

        let color = stain.color.to_srgba().to_vec4().clamp(Vec4::ZERO, Vec4::ONE);
        let strength = |node: IVec2| {
            let offset = placement.point_to_world(point(node, spacing)) - world.center();
            let out = (Vec2::from(offset) * 2.0 / Vec2::from(world.size())).length().min(1.0);
            1.0 - out * out * (3.0 - 2.0 * out)
        };
        let before = self.clock;
        for page in
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
        {
            let own =
                IRect { min: nodes.min.max(page * count), max: nodes.max.min((page + 1) * count) };
            let [covered, solid] = [&shape, terrain].map(|it| depths(it, own, self.texel));
            let marks = covered.into_iter().zip(solid).zip(0..);
            let mut marks =
                marks.filter(|((covered, solid), _)| *covered > -0.5 && *solid > -DEEP).peekable();
            if marks.peek().is_none() {
                continue;
            }
            self.clock = before + 1;
            let bytes = self.open((page * count * self.texel).into());
            for ((covered, _), at) in marks {
                let node = own.min + IVec2::new(at % (own.width() + 1), at / (own.width() + 1));
                let alpha = color.w
                    * (covered + 0.5).min(1.0)
                    * if stain.soft { strength(node) } else { 1.0 };
                let old = &mut bytes[(node - page * count).dot(IVec2::new(1, count + 1)) as usize];
                let new = Vec4::from(old.map(f32::from)).lerp(color.with_w(1.0) * 255.0, alpha);
                *old = new.to_array().map(|channel| (channel + 0.5) as u8);
            }
        }
        Ok(self.clock != before)
    }
}
