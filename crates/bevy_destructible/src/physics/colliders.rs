//! Keeps each terrain's collider entities in step with it.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::{MaterialId, Tile};

use super::copies::{Genuine, Lost, forget_the_dead};
use super::engine::{BodyKind, Engine, mirror};
use super::settings::MaterialPhysics;
use super::shapes::{Build, Frame, TileShapes};
use super::tracked::{Carrier, Colliders, Surveyed, TerrainCollider, Tracked, lineage};
use super::{NoColliders, TerrainPhysics, marks, motion, release};
use crate::broad_phase::BroadPhase;
use crate::budget::BuildBudget;
use crate::entities::{change, put};
use crate::piece::TerrainPiece;
use crate::terrain::Terrain;
use crate::tiles::in_parallel;

/// The terrains that should have colliders, in order.
pub(super) fn survey(
    terrains: Query<(Entity, Ref<Terrain>), Without<NoColliders>>,
    phase: Res<BroadPhase>,
) -> Vec<Surveyed> {
    let surveyed = |(entity, terrain): (Entity, Ref<Terrain>)| {
        let (placed, changed) = (phase.get(entity)?, terrain.is_changed());
        Some(Surveyed { entity, order: placed.order(), placement: placed.placement, changed })
    };
    let mut terrains: Vec<_> = terrains.iter().filter_map(surveyed).collect();
    terrains.sort_unstable_by_key(|terrain| terrain.order);
    terrains
}

pub(super) fn follow_terrains<E: Engine>(In(terrains): In<Vec<Surveyed>>, world: &mut World) {
    let unit = E::length_unit(world);
    let lost = std::mem::take(&mut world.resource_mut::<Lost>().0);
    world.resource_scope(|world, mut tracked: Mut<Tracked<E>>| {
        let Tracked { terrains: all, disturbed, ground } = &mut *tracked;
        let mut before = std::mem::take(all);
        all.reserve(terrains.len());
        for terrain in terrains {
            let old = before.remove(&terrain.entity);
            if let Some(colliders) = follow(world, &terrain, old, unit, disturbed) {
                if let Some(new) = colliders.world_bounds().filter(|_| !colliders.is_dynamic()) {
                    *ground = ground.union(new);
                }
                all.insert(terrain.entity, colliders);
            }
        }
        for Genuine { terrain, key } in lost {
            if let Some(colliders) = all.get_mut(&terrain) {
                colliders.restore(world, terrain, key);
            }
        }
        // Observers of all these changes can despawn any terrain, and so can those of what follows.
        let mut gone: Vec<_> = before.into_iter().map(|(_, colliders)| colliders).collect();
        loop {
            let dead = all.extract_if(|&entity, _| world.get::<Terrain>(entity).is_none());
            gone.extend(dead.map(|(_, colliders)| colliders));
            if gone.is_empty() {
                break;
            }
            gone.sort_unstable_by_key(|colliders| colliders.order);
            gone.drain(..).for_each(|colliders| colliders.despawn(world, disturbed));
        }
    });
}

/// Frames may pass before the next physics step, and no collider should outlive its terrain.
pub(super) fn despawn_with_terrain<E: Engine>(
    remove: On<Remove, Terrain>,
    tracked: Option<ResMut<Tracked<E>>>,
    mut commands: Commands,
) {
    let Some(mut tracked) = tracked else { return };
    let Some(colliders) = tracked.terrains.remove(&remove.entity) else { return };
    tracked.disturbed.extend(colliders.world_bounds());
    for (entity, _) in colliders.entities.into_values() {
        commands.entity(entity).try_despawn();
    }
}

/// Returns the terrain's colliders, which the caller must despawn if the terrain is gone.
fn follow<E: Engine>(
    world: &mut World,
    terrain: &Surveyed,
    old: Option<Colliders<E>>,
    unit: f32,
    disturbed: &mut Vec<Rect>,
) -> Option<Colliders<E>> {
    let Surveyed { entity, order, mut placement, mut changed } = *terrain;

    if old.is_none() {
        forget_the_dead::<Children>(world, entity);
        forget_the_dead::<E::Attached>(world, entity);
        release::prepare::<E>(world, entity, &mut placement);
    }
    let (frame, carrier) = (Frame::new(&placement), Carrier::of::<E>(world, entity));
    if old.as_ref().is_none_or(|old| old.carrier != carrier) {
        marks::mark::<E>(world, entity);
    }
    let Some(area) = world.get::<Terrain>(entity).map(|terrain| terrain.area()) else { return old };
    let node = world.entity(entity);
    let options = E::options(node, carrier.and_then(|it| world.get_entity(it.body).ok()));
    let density = E::density(node, (area * placement.area_scale()) as f32);
    let physics = node.get::<TerrainPhysics>().cloned().unwrap_or_default();
    // Nothing slides on a sensor, and Avian's senses only what it has contacts with.
    let is_parts = carrier.is_some_and(Carrier::is_dynamic) || node.contains::<E::Sensor>();
    let build = if is_parts { Build::Parts } else { Build::Ground(unit) };

    let fits = |old: &Colliders<E>| {
        old.carrier == carrier
            && old.build == build
            && frame.has_stretch(old.frame.stretch)
            && (carrier.is_none() || E::can_change(&old.options, &options))
    };
    let mut colliders = match old {
        Some(old) if fits(&old) => old,
        old => {
            if let Some(old) = old {
                old.despawn(world, disturbed);
            }
            changed = true;
            Colliders {
                order,
                carrier,
                build,
                options: options.clone(),
                density,
                frame,
                bounds: None,
                physics: physics.clone(),
                shapes: TileShapes::default(),
                entities: BTreeMap::new(),
            }
        }
    };
    colliders.order = order;
    colliders.move_to(world, frame.pose, disturbed);
    if (&colliders.options, &colliders.physics, colliders.density) != (&options, &physics, density)
    {
        (colliders.options, colliders.physics, colliders.density) = (options, physics, density);
        changed = true;
        disturbed.extend(colliders.world_bounds());
        for (&(_, material), &(collider, _)) in &colliders.entities {
            let material = colliders.material(material);
            change(world, collider, |it| E::set_options(it, &colliders.options, material));
        }
    }
    if changed {
        colliders.rebuild(world, entity, disturbed);
        if carrier == Some(Carrier { body: entity, kind: BodyKind::Dynamic }) {
            motion::recenter::<E>(world, entity, &placement);
        } else {
            change(world, entity, |terrain| mirror::<motion::Pivot>(terrain, None));
        }
    }
    Some(colliders)
}

impl<E: Engine> Colliders<E> {
    fn material(&self, material: MaterialId) -> MaterialPhysics {
        let own = self.physics.of(material);
        MaterialPhysics { density: own.density.or(self.density), ..own }
    }

    fn despawn(self, world: &mut World, disturbed: &mut Vec<Rect>) {
        disturbed.extend(self.world_bounds());
        for (entity, _) in self.entities.into_values() {
            _ = world.try_despawn(entity);
        }
    }

    fn move_to(&mut self, world: &mut World, pose: Isometry2d, disturbed: &mut Vec<Rect>) {
        if self.frame.pose != pose && self.carrier.is_none() {
            disturbed.extend(self.world_bounds());
            self.frame.pose = pose;
            disturbed.extend(self.world_bounds());
            for &(entity, _) in self.entities.values() {
                change(world, entity, |collider| self.fix(collider));
            }
        }
        self.frame.pose = pose;
    }

    fn fix(&self, collider: &mut EntityWorldMut) {
        put(collider, (self.frame.transform(), GlobalTransform::from(self.frame.transform())));
        E::fix(collider, self.frame.pose);
    }

    fn rebuild(&mut self, world: &mut World, entity: Entity, disturbed: &mut Vec<Rect>) {
        let Some(terrain) = world.get::<Terrain>(entity) else { return };
        let before = self.world_bounds();
        // Exact bounds cost as much as the whole terrain.
        self.bounds = if self.is_dynamic() { terrain.bounds() } else { terrain.rough_bounds() };
        if self.shapes.follow(terrain) {
            disturbed.extend(before);
            for (collider, _) in std::mem::take(&mut self.entities).into_values() {
                _ = world.try_despawn(collider);
            }
        }
        let is_ground = self.build != Build::Parts && world.get::<TerrainPiece>(entity).is_none();
        let can_wait = is_ground && world.contains_resource::<BuildBudget>();
        if !can_wait || self.shapes.tiles.backlog().len() == 1 {
            self.shapes.tiles.hasten_all();
        }
        self.build(world, entity, disturbed);
    }

    /// Builds the tiles that are due.
    pub(super) fn build(&mut self, world: &mut World, entity: Entity, disturbed: &mut Vec<Rect>) {
        let Some(terrain) = world.get::<Terrain>(entity) else { return };
        let rebuild = self.shapes.build(terrain, &self.frame, self.build);
        disturbed
            .extend(rebuild.disturbed.into_iter().map(|bounds| self.frame.world_bounds(bounds)));
        let mut changed = Vec::new();
        for (tile, shapes) in rebuild.tiles {
            let in_tile = (tile, MaterialId(0))..=(tile, MaterialId(u8::MAX));
            let is_gone = |key: &(Tile, MaterialId), _: &mut _| !shapes.contains_key(&key.1);
            for (_, (collider, _)) in self.entities.extract_if(in_tile, is_gone) {
                _ = world.try_despawn(collider);
            }
            let is_new = |(key, new): &(_, _)| self.entities.get(key).is_none_or(|it| it.1 != *new);
            let keyed = shapes.into_iter().map(|(material, geometry)| ((tile, material), geometry));
            changed.extend(keyed.filter(is_new));
        }
        let shaped = in_parallel(changed, |(key, geometry)| (key, E::shape(&geometry), geometry));
        for (key, shape, geometry) in shaped {
            let collider = match self.entities.get(&key) {
                Some(&(collider, _)) => collider,
                None => self.spawn(world, entity, key),
            };
            change(world, collider, |collider| E::set_shape(collider, shape));
            self.entities.insert(key, (collider, geometry));
        }
    }

    /// Spawns a collider again if it should exist and does not.
    fn restore(&mut self, world: &mut World, terrain: Entity, key: (Tile, MaterialId)) {
        if self.entities.get(&key).is_some_and(|&(old, _)| world.get_entity(old).is_err()) {
            let new = self.spawn(world, terrain, key);
            self.entities.entry(key).and_modify(|(collider, geometry)| {
                *collider = new;
                change(world, new, |collider| E::set_shape(collider, E::shape(geometry)));
            });
        }
    }

    fn spawn(&self, world: &mut World, terrain: Entity, key: (Tile, MaterialId)) -> Entity {
        if world.get_entity(terrain).is_err() {
            return Entity::PLACEHOLDER;
        }
        let transform = Transform::from_scale(inverse_scale(world, terrain).extend(1.0));
        let mut collider = world.spawn((Name::new("Terrain collider"), Genuine { terrain, key }));
        if self.carrier.is_some() {
            let global = GlobalTransform::from(self.frame.transform());
            put(&mut collider, (transform, global, ChildOf(terrain)));
        } else {
            self.fix(&mut collider);
        }
        E::set_options(&mut collider, &self.options, self.material(key.1));
        put(&mut collider, TerrainCollider { terrain, material: key.1 });
        collider.id()
    }
}

/// The scale that gives a child of `entity` a scale of 1, exactly if there is one: an engine
/// rebuilds a shape at any other scale, and ground then becomes a hollow polyline.
fn inverse_scale(world: &World, entity: Entity) -> Vec2 {
    let scales: Vec<Vec2> = lineage(world, entity)
        .filter_map(|node| Some(node.get::<Transform>()?.scale.xy()))
        .collect();
    scales.into_iter().rev().fold(Vec2::ONE, |product, scale| product * scale).map(|scale| {
        let near = scale.recip();
        [near, near.next_up(), near.next_down()]
            .into_iter()
            .find(|inverse| inverse * scale == 1.0)
            .unwrap_or(near)
    })
}
