//! Where a match is played: the ground, the water and the places to stand.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Body, Worm};
use crate::maps::Error;

/// What girders are made of. Levels number their own materials from 1.
pub const STEEL: MaterialId = MaterialId(200);

/// Specks of less than this area crumble, so that nobody is stopped by a crumb too small to see.
const CRUMB: f64 = 30.0;

#[derive(Resource, Clone, Copy, Debug)]
pub struct Arena {
    /// The box around the untouched ground.
    pub bounds: Rect,
    /// The box in which worms start.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only a host reads it"))]
    pub page: Rect,
    /// The height of the water.
    pub water: f32,
    /// The height that the water is rising to.
    pub flood: f32,
    /// Whether a roof shuts out air strikes.
    pub roofed: bool,
}

/// A level that is ready to be played.
pub struct Stage {
    pub terrain: Terrain,
    pub arena: Arena,
    /// Where a worm can stand. Never empty.
    pub(super) places: Vec<Vec2>,
}

impl Stage {
    /// Floods the bottom of `terrain` and looks for dry places to stand within `page`.
    pub fn new(mut terrain: Terrain, page: Rect, roofed: bool) -> Result<Self, Error> {
        let solid = terrain.bounds().ok_or("there is nowhere to stand: nothing is solid")?;
        let bounds = Rect::from_corners(solid.min.into(), solid.max.into());
        let water = bounds.min.y + (bounds.height() * 0.08).min(60.0);

        let dry = Bounds {
            min: page.min.with_y(water + Worm::RADIUS + 1.0).into(),
            max: page.max.into(),
        };
        let spacing = f64::from(bounds.width() / 400.0).max(8.0);
        let character = Body::new(Vec2::ZERO, Worm::RADIUS).character().with_max_slope(0.6);
        let places = terrain.standing_places(&character, dry, spacing);
        if places.is_empty() {
            return Err("there is nowhere to stand: a worm needs level ground above the water, \
                        with 24 units of air over it inside the picture"
                .into());
        }

        terrain.set_hardness(STEEL, Hardness::Breakable(2.0))?;
        terrain.set_piece_rules(PieceRules::new(LoosePieces::Float).with_min_area(CRUMB))?;
        let arena = Arena { bounds, page, water, flood: water, roofed };
        Ok(Self { terrain, arena, places: places.into_iter().map(Vec2::from).collect() })
    }
}
