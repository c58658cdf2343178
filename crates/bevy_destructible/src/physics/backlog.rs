//! Gives large terrains their colliders over several steps, when the game has set a budget.

use bevy::prelude::*;
use terrain_core::cells::TILE_STEPS;
use terrain_core::{Bounds, Point};

use super::engine::{BodyKind, Engine};
use super::tracked::{Carrier, TerrainCollider, Tracked};
use crate::broad_phase::BroadPhase;
use crate::budget::{BuildBudget, Stage};
use crate::placement::Placements;
use crate::terrain::{Loading, Terrain};
use crate::tiles::point;

/// Builds the ground that anything could reach in this step, and then what there is time for.
pub(super) fn work_off<E: Engine>(world: &mut World, loading: &mut QueryState<(), With<Loading>>) {
    let is_loading = loading.iter(world).next().is_some();
    world.resource_scope(|world, mut tracked: Mut<Tracked<E>>| {
        let behind =
            tracked.terrains.iter().filter(|(_, it)| !it.shapes.tiles.backlog().is_empty());
        let mut behind: Vec<_> = behind.map(|(&entity, it)| (it.order, entity)).collect();
        behind.sort_unstable();
        let movers = if behind.is_empty() { Vec::new() } else { movers(world, &tracked) };

        let (Tracked { terrains, disturbed, .. }, mut backlog) = (&mut *tracked, Vec::new());
        for (_, entity) in behind {
            let Some(colliders) = terrains.get_mut(&entity) else { continue };
            let Some(placed) = world.resource::<BroadPhase>().get(entity) else { continue };
            let Some(step) = world.get::<Terrain>(entity).map(|it| it.step()) else { continue };
            let (tiles, placement) = (&mut colliders.shapes.tiles, placed.placement);
            if !world.contains_resource::<BuildBudget>() {
                tiles.hasten_all();
            }
            for &mover in movers.iter().filter(|mover| mover.overlaps(placed.bounds)) {
                let Bounds { min, max } = placement.bounds_to_local(mover);
                let steps = |at: Point| IVec2::new((at.x / step) as i32, (at.y / step) as i32);
                let [min, max] = [min, max].map(|at| steps(at).clamp(-FAR, FAR));
                // The margin is for what is made in this step, or is not seen in the collider.
                tiles.hasten_in(IRect { min, max }.inflate(TILE_STEPS as i32 / 4));
            }
            backlog.extend(tiles.backlog().iter().map(|&tile| {
                let middle = placement.point_to_world(point(tiles.square(tile).center(), step));
                ((entity, tile), Vec2::from(middle))
            }));
            colliders.build(world, entity, disturbed);
        }

        let places = movers.iter().map(|mover| mover.center().into()).collect();
        world.try_resource_scope(|world, mut budget: Mut<BuildBudget>| {
            budget.spend(Stage::Colliders, places, is_loading, backlog, |batch| {
                for tiles in batch.chunk_by(|p, q| p.0 == q.0) {
                    if let Some(colliders) = terrains.get_mut(&tiles[0].0) {
                        tiles.iter().for_each(|&(_, tile)| colliders.shapes.tiles.hasten(tile));
                        colliders.build(world, tiles[0].0, disturbed);
                    }
                }
            });
        });
    });
}

/// The end of the grid.
const FAR: IVec2 = IVec2::splat(1 << 28);

/// For each collider that can move, a box in the world around where it can get to in two steps.
fn movers<E: Engine>(world: &mut World, tracked: &Tracked<E>) -> Vec<Bounds> {
    let place = |all: Query<Entity, (E::Solid, Without<TerrainCollider>)>, places: Placements| {
        all.iter().filter_map(|entity| Some((entity, places.get(entity)?))).collect::<Vec<_>>()
    };
    let shapes = world.run_system_cached(place).unwrap_or_default().into_iter();
    let mut movers: Vec<_> = shapes
        .filter_map(|(entity, placement)| {
            let (radius, is_character) = E::extent(world.entity(entity));
            let bounds = placement.bounds_to_world(Bounds::default().grown(radius.into()));
            let carrier = Carrier::of::<E>(world, entity).filter(|it| it.kind != BodyKind::Fixed);
            (is_character || carrier.is_some()).then_some((bounds, carrier))
        })
        .collect();
    movers.extend(tracked.terrains.values().filter(|it| it.is_dynamic()).filter_map(|it| {
        it.world_bounds().map(|bounds| (Bounds::new(bounds.min, bounds.max), it.carrier))
    }));

    let delta = world.get_resource::<Time>().map_or(0.0, Time::delta_secs).max(1.0 / 30.0);
    let swept = |(bounds, carrier): (Bounds, Option<Carrier>)| {
        let speed = carrier.map_or(0.0, |it| E::velocity(world, it.body).linear.length());
        bounds.grown(f64::from(2.0 * delta * speed))
    };
    movers.into_iter().map(swept).collect()
}
