//! Turns pieces into dynamic bodies.
//!
//! A piece is a body from the moment that it is spawned, so that a game can join it, push it or save
//! it. It leaves the hierarchy only at the next step, as the game may yet make it another kind.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::NoColliders;
use super::engine::{BodyKind, Engine, Velocity};
use super::marks::FrozenPiece;
use super::motion::{Pivot, center_of_mass};
use super::shapes::Frame;
use super::tracked::{Carrier, Tracked, lineage};
use super::waiting::WaitingBody;
use crate::entities::{change, put};
use crate::piece::{DetachedFrom, TerrainPiece};
use crate::placement::Placement;
use crate::terrain::{Replica, Terrain};

/// A terrain's own entity. Pieces inherit it, and nothing else copies it, so a new terrain that has
/// one already was just split off that entity.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(super) struct Source(Entity);

/// On a piece that has not been stepped yet: the velocity that it was given.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
struct Launch(Velocity);

pub(super) fn release_new_piece<E: Engine>(add: On<Add, Terrain>, mut commands: Commands) {
    let entity = add.entity;
    commands.queue(move |world: &mut World| {
        if let Some(&Source(source)) = world.get(entity).filter(|it: &&Source| it.0 != entity) {
            release::<E>(world, entity, source);
        }
        change(world, entity, |terrain| put(terrain, Source(entity)));
    });
}

fn release<E: Engine>(world: &mut World, piece: Entity, source: Entity) -> Option<()> {
    if world.get::<NoColliders>(piece).is_some() || world.get::<Replica>(piece).is_some() {
        return None;
    }
    let carrier = Carrier::of::<E>(world, source).map(|carrier| carrier.body);
    let drawn = Placement::of(world, piece)?;
    let density = density::<E>(world, source, &drawn);
    let has_body = world.get::<E::Body>(piece).is_some();
    let donor = carrier.unwrap_or(source);
    E::bequeath(world, donor, density, piece);
    if world.get::<WaitingBody>(donor).is_none() && world.get::<E::BodyDisabled>(donor).is_some() {
        change(world, piece, |piece| put(piece, E::BodyDisabled::default()));
    }
    if has_body {
        return None;
    }

    let center = center_of_mass::<E>(world.get_entity(piece).ok()?, &drawn)?;
    let mut velocity = Velocity::default();
    if let Some(body) = carrier {
        let frame = Frame::new(&Placement::of(world, body)?);
        let is_stepped = world.get::<Launch>(body).is_none();
        let pivot = match world.get::<Pivot>(body).filter(|_| !is_stepped) {
            Some(pivot) => frame.stretched(pivot.0.into()).as_vec2(),
            None => E::center_of_mass(world, body),
        };
        let lever = DVec2::from(drawn.point_to_world(center)) - (frame.pose * pivot).as_dvec2();
        velocity = E::velocity(world, body).at(lever);
        if let Some(pose) = E::true_pose(world, body).filter(|_| body == source && is_stepped) {
            let turn = pose.rotation * frame.pose.rotation.inverse();
            velocity = E::velocity(world, body).at((turn * lever.as_vec2()).as_dvec2());
            shift(world, piece, pose.translation - frame.pose.translation, turn);
        }
    }
    let pose = Frame::new(&Placement::of(world, piece)?).pose;
    change(world, piece, |piece| {
        E::make_dynamic(piece);
        E::place(piece, pose);
        E::set_velocity(piece, velocity);
        put(piece, (Launch(velocity), Pivot(center.into())));
    });
    Some(())
}

/// The density that a terrain had before it was cut, which differs from today's if it has a set mass.
fn density<E: Engine>(world: &World, terrain: Entity, placement: &Placement) -> Option<f32> {
    let tracked = world.get_resource::<Tracked<E>>().and_then(|it| it.terrains.get(&terrain));
    tracked.and_then(|colliders| colliders.density).or_else(|| {
        let area = world.get::<Terrain>(terrain)?.area() * placement.area_scale();
        E::density(world.entity(terrain), area as f32)
    })
}

/// Moves an entity by an offset in world space, and turns it about its origin.
fn shift(world: &mut World, entity: Entity, offset: Vec2, turn: Rot2) {
    let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
    let offset = match parent.and_then(|parent| Placement::of(world, parent)) {
        Some(above) => above.local_from_world.transform_vector2(offset.as_dvec2()).as_vec2(),
        None => offset,
    };
    if let Some(mut transform) = world.get::<Transform>(entity).copied() {
        transform.translation += offset.extend(0.0);
        transform.rotate_z(turn.as_radians());
        change(world, entity, |entity| put(entity, transform));
    }
}

/// Readies a terrain for its first step with colliders.
pub(super) fn prepare<E: Engine>(
    world: &mut World,
    entity: Entity,
    placement: &mut Placement,
) -> Option<()> {
    // It may have been spawned before the plugin was added.
    change(world, entity, |terrain| _ = terrain.insert_if_new(Source(entity)));
    let launch = world.get_entity_mut(entity).ok()?.take::<Launch>();
    let is_free = |it: &EntityRef| it.contains::<TerrainPiece>() && !it.contains::<Replica>();
    let node = world.get_entity(entity).ok().filter(is_free)?;
    let kind = E::kind(node);
    if kind.map_or(node.contains::<FrozenPiece>(), |kind| kind != BodyKind::Dynamic) {
        if kind.is_some() && launch.is_some_and(|it| it.0 == E::velocity(world, entity)) {
            change(world, entity, |piece| E::set_velocity(piece, default()));
        }
        return None;
    }
    let has_moved = stand_upright::<E>(world, entity, placement);
    change(world, entity, |piece| {
        if kind.is_none() {
            E::make_dynamic(piece);
        }
        if has_moved || launch.is_none() {
            E::place(piece, Frame::new(placement).pose);
        }
    });
    Some(())
}

/// An engine writes a body's rotation back to its `Transform`. That is right only if any mirror is
/// along x and, for Rapier, if no parent is turned. Returns whether the piece needed a new one.
fn stand_upright<E: Engine>(world: &mut World, entity: Entity, placement: &mut Placement) -> bool {
    let transform = world.get::<Transform>(entity).copied().unwrap_or_default();
    let ancestors = || lineage(world, entity).skip(1);
    let transforms = || ancestors().filter_map(|node| node.get::<Transform>());
    let only_moves =
        |above: &Transform| above.scale == Vec3::ONE && above.rotation == Quat::IDENTITY;
    let stays = transforms().all(only_moves) && ancestors().all(|node| E::kind(node).is_none());
    let global = transforms().fold(GlobalTransform::from(transform), |below, above| *above * below);
    let is_flat = transform.rotation.x == 0.0 && transform.rotation.y == 0.0;
    if stays && is_flat && transform.scale.y > 0.0 && transform.scale.z > 0.0 {
        change(world, entity, |piece| put(piece, global));
        return false;
    }

    let frame = Frame::new(placement);
    let scale = DVec2::new(frame.stretch.x_axis.x, frame.stretch.y_axis.y);
    let mut upright = frame.transform().with_scale(scale.as_vec2().extend(1.0));
    upright.translation.z = global.translation().z;
    change(world, entity, |piece| {
        if let Some(ChildOf(parent)) = piece.take() {
            put(piece, DetachedFrom(parent));
        }
        put(piece, (upright, GlobalTransform::from(upright)));
    });
    let matrix = &mut placement.world_from_local.matrix2;
    matrix.y_axis = matrix.y_axis.reject_from(matrix.x_axis);
    placement.local_from_world = placement.world_from_local.inverse();
    true
}
