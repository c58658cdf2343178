//! Keeps a copy of each terrain's placement for queries.
//!
//! Reading `Transform` would clash with every system that moves a character. `GlobalTransform` is
//! wrong for a terrain that was just spawned, and on a server without `TransformPlugin`.

use bevy::prelude::*;
use terrain_core::Affine;

use crate::placement::Placements;
use crate::terrain::Terrain;

/// The map from a terrain to the world, unless its transform is flat or not finite.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Placed(pub(super) Option<Affine>);

impl Placed {
    fn of(entity: Entity, placements: &Placements) -> Self {
        Self(placements.get(entity).map(|placement| placement.affine_to_world()))
    }
}

pub(crate) struct QueryPlugin;

impl Plugin for QueryPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(place_new_terrain).add_systems(FixedFirst, place_terrains).add_systems(
            RunFixedMainLoop,
            place_terrains.after(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
    }
}

/// A terrain may get its transform or its parent just after it is spawned.
fn place_new_terrain(
    insert: On<Insert, (Terrain, Transform, ChildOf)>,
    terrains: Query<(), With<Terrain>>,
    placements: Placements,
    mut commands: Commands,
) {
    if terrains.contains(insert.entity) {
        commands.entity(insert.entity).try_insert(Placed::of(insert.entity, &placements));
    }
}

fn place_terrains(
    mut terrains: Query<(Entity, Option<&mut Placed>), With<Terrain>>,
    placements: Placements,
    mut commands: Commands,
) {
    for (entity, placed) in &mut terrains {
        let now = Placed::of(entity, &placements);
        match placed {
            Some(mut placed) => *placed = now,
            // It was spawned before the plugin was added.
            None => _ = commands.entity(entity).try_insert(now),
        }
    }
}
