//! Tells a game that its terrain needs a scale.

use bevy::prelude::*;

use crate::terrain::Terrain;

/// Once for the app, as the pieces and later levels of such a game would all say the same.
pub(super) fn warn_of_crowding(
    terrains: Query<(Entity, &Terrain), Changed<Terrain>>,
    mut has_warned: Local<bool>,
) {
    if !*has_warned && let Some((entity, terrain)) = terrains.iter().find(|it| it.1.is_crowded()) {
        *has_warned = true;
        warn!(
            "the terrain {entity} has far too many edges for its grid step of {}, which makes it \
             slow. If your unit is not a pixel, make it with \
             `Terrain::from_brush_with_scale(brush, 1.0 / pixels_per_unit)`, or pass the same to \
             `with_scale` of `Terrain`, `Generator` or `LevelSettings`",
            terrain.step()
        );
    }
}
