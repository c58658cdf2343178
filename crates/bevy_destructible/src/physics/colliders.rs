//! Keeps each terrain's collider entities in step with it.

use std::collections::BTreeMap;

use bevy::math::DVec2;
use bevy::prelude::*;
use terrain_core::{MaterialId, Point, Tile};

use super::engine::Engine;
use super::motion::Motion;
use super::pieces;
use super::shapes::{ColliderShape, Frame, TileShapes};
use super::tracked::{Carrier, Colliders, Surveyed, Tracked, lineage};
use super::{NoColliders, TerrainPhysics};
use crate::placement::Placements;
use crate::terrain::Terrain;

/// Marks a collider of a terrain. Look up either entity of a contact to trace it.
///
/// The colliders of a terrain that is a rigid body, or is part of one, are its children. Those of
/// any other terrain are fixed entities of their own, which follow it and are despawned with it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics::colliders"]
pub struct TerrainCollider {
    /// The terrain or piece that it belongs to.
    #[entities]
    pub terrain: Entity,
    /// The one material that it covers.
    #[reflect(ignore, clone, default = "ground")]
    pub material: MaterialId,
}

fn ground() -> MaterialId {
    MaterialId::GROUND
}

pub(super) fn survey(
    terrains: Query<(Entity, Ref<Terrain>), Without<NoColliders>>,
    placements: Placements,
) -> Vec<Surveyed> {
    let surveyed = |(entity, terrain): (Entity, Ref<Terrain>)| {
        Some(Surveyed { entity, placement: placements.get(entity)?, changed: terrain.is_changed() })
    };
    let mut terrains: Vec<_> = terrains.iter().filter_map(surveyed).collect();
    terrains.sort_unstable_by_key(|terrain| terrain.entity);
    terrains
}

pub(super) fn follow_terrains<E: Engine>(In(terrains): In<Vec<Surveyed>>, world: &mut World) {
    world.resource_scope(|world, mut tracked: Mut<Tracked<E>>| {
        let mut before = std::mem::take(&mut tracked.terrains);
        for terrain in terrains {
            // An observer of an earlier collider may have despawned it.
            if world.get::<Terrain>(terrain.entity).is_some() {
                let old = before.remove(&terrain.entity);
                let colliders = follow(world, &terrain, old, &mut tracked.disturbed);
                if !colliders.is_dynamic() {
                    tracked.ground = colliders
                        .world_bounds()
                        .map_or(tracked.ground, |new| new.union(tracked.ground));
                }
                tracked.terrains.insert(terrain.entity, colliders);
            }
        }
        for gone in before.into_values() {
            gone.despawn(world, &mut tracked.disturbed);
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

fn follow<E: Engine>(
    world: &mut World,
    terrain: &Surveyed,
    old: Option<Colliders<E>>,
    disturbed: &mut Vec<Rect>,
) -> Colliders<E> {
    let Surveyed { entity, mut placement, mut changed } = *terrain;
    let released = pieces::release::<E>(world, entity, &mut placement);
    let (frame, carrier) = (Frame::new(&placement), Carrier::of::<E>(world, entity));
    let options = E::options(world.entity(entity));
    let physics = world.get::<TerrainPhysics>(entity).cloned().unwrap_or_default();

    let mut colliders = match old {
        Some(old) if old.carrier == carrier && frame.has_stretch(old.frame.stretch) => old,
        old => {
            if let Some(old) = old {
                old.despawn(world, disturbed);
            }
            changed = true;
            Colliders {
                placement,
                carrier,
                options: options.clone(),
                center_of_mass: None,
                frame,
                bounds: None,
                physics: physics.clone(),
                tiles: TileShapes::default(),
                entities: BTreeMap::new(),
            }
        }
    };
    colliders.placement = placement;
    colliders.move_to(world, frame.pose, disturbed);
    if colliders.options != options || colliders.physics != physics {
        (colliders.options, colliders.physics, changed) = (options, physics, true);
        disturbed.extend(colliders.world_bounds());
        for (&(_, material), &(collider, _)) in &colliders.entities {
            if let Ok(mut collider) = world.get_entity_mut(collider) {
                E::set_options(&mut collider, &colliders.options, colliders.physics.of(material));
            }
        }
    }
    if changed {
        colliders.rebuild(world, entity, disturbed);
        if carrier == Some(Carrier { body: entity, dynamic: true }) {
            colliders.move_center_of_mass(world, entity, released);
        }
    }
    colliders
}

impl<E: Engine> Colliders<E> {
    fn despawn(self, world: &mut World, disturbed: &mut Vec<Rect>) {
        disturbed.extend(self.world_bounds());
        for (entity, _) in self.entities.into_values() {
            despawn(world, entity);
        }
    }

    fn move_to(&mut self, world: &mut World, pose: Isometry2d, disturbed: &mut Vec<Rect>) {
        let (moved, before) = (self.frame.pose != pose, self.world_bounds());
        self.frame.pose = pose;
        if moved && self.carrier.is_none() {
            disturbed.extend(before.into_iter().chain(self.world_bounds()));
            for &(entity, _) in self.entities.values() {
                if let Ok(mut collider) = world.get_entity_mut(entity) {
                    self.fix(&mut collider);
                }
            }
        }
    }

    fn fix(&self, collider: &mut EntityWorldMut) {
        collider.insert((self.frame.transform(), GlobalTransform::from(self.frame.transform())));
        E::fix(collider, self.frame.pose);
    }

    fn rebuild(&mut self, world: &mut World, entity: Entity, disturbed: &mut Vec<Rect>) {
        let Some(terrain) = world.get::<Terrain>(entity) else { return };
        let dynamic = self.is_dynamic();
        // Exact bounds cost as much as the whole terrain.
        self.bounds = if dynamic { terrain.bounds() } else { terrain.rough_bounds() };
        let rebuild = self.tiles.update(terrain, &self.frame, dynamic);
        disturbed
            .extend(rebuild.disturbed.into_iter().map(|bounds| self.frame.world_bounds(bounds)));
        for (tile, shapes) in rebuild.tiles {
            let in_tile = (tile, MaterialId(0))..=(tile, MaterialId(u8::MAX));
            let is_gone =
                |key: &(Tile, MaterialId), _: &mut _| shapes.iter().all(|(kept, _)| *kept != key.1);
            for (_, (collider, _)) in self.entities.extract_if(in_tile, is_gone) {
                despawn(world, collider);
            }
            for (material, geometry) in shapes {
                let old = self.entities.get(&(tile, material));
                let collider = match old.filter(|(collider, _)| world.get_entity(*collider).is_ok())
                {
                    Some((_, old)) if *old == geometry => continue,
                    Some(&(collider, _)) => collider,
                    None => self.spawn(world, entity, material),
                };
                if let Ok(mut collider) = world.get_entity_mut(collider) {
                    E::set_shape(&mut collider, &geometry);
                }
                self.entities.insert((tile, material), (collider, geometry));
            }
        }
    }

    fn spawn(&self, world: &mut World, terrain: Entity, material: MaterialId) -> Entity {
        let transform = Transform::from_scale(inverse_scale(world, terrain).extend(1.0));
        let mut collider = world.spawn(Name::new("Terrain collider"));
        if self.carrier.is_some() {
            collider.insert((
                transform,
                GlobalTransform::from(self.frame.transform()),
                ChildOf(terrain),
            ));
        } else {
            self.fix(&mut collider);
        }
        E::set_options(&mut collider, &self.options, self.physics.of(material));
        collider.insert(TerrainCollider { terrain, material }).id()
    }

    /// Engines store the velocity of the centre of mass. When that moves within a spinning body,
    /// the velocity must change for the rest of the body to carry on as it was.
    fn move_center_of_mass(&mut self, world: &mut World, body: Entity, released: Option<Motion>) {
        let (mut mass, mut moment) = (0.0, DVec2::ZERO);
        for (&(_, material), (_, geometry)) in &self.entities {
            let ColliderShape::Parts(parts) = geometry else { continue };
            for part in parts {
                let weight = f64::from(part.area * self.physics.of(material).density());
                (mass, moment) = (mass + weight, moment + part.centroid.as_dvec2() * weight);
            }
        }
        let Ok(mut body) = world.get_entity_mut(body) else { return };
        if mass > 0.0 {
            let center = Point::from(self.frame.stretch.inverse() * (moment / mass));
            let velocity = E::velocity(body.as_readonly());
            let motion =
                released.unwrap_or(Motion { velocity, at: self.center_of_mass.unwrap_or(center) });
            E::set_velocity(&mut body, motion.velocity_at(center, &self.placement));
            self.center_of_mass = Some(center);
        }
    }
}

fn despawn(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn();
    }
}

/// The scale that gives a child of `entity` a scale of 1, exactly if there is one: an engine
/// rebuilds a shape at any other scale, and an outline then forgets its neighbours.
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
