//! Shapes that stand in for a game's own during Avian's narrow phase, next to terrain.
//!
//! - Avian finds no contacts between an ellipse and any shape made of parts. Its stand-in has the
//!   features that Parry asks for.
//! - A sensor senses only what it has contacts with, and the inside of ground has them only with
//!   balls. The stand-in for a sensor that reaches into the ground has a tiny ball there.

use avian2d::parry::bounding_volume::{Aabb, BoundingSphere};
use avian2d::parry::mass_properties::MassProperties;
use avian2d::parry::math::Pose;
use avian2d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use avian2d::parry::shape::{
    FeatureId, PolygonalFeature, PolygonalFeatureMap, Segment, Shape, ShapeType, SharedShape,
    SupportMap, TypedShape,
};
use avian2d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::{
    App, DetectChangesMut, Has, IntoScheduleConfigs, Query, Res, ResMut, Resource, Vec2, With,
    Without,
};

use super::shapes;
use crate::physics::tracked::TerrainCollider;

pub(super) fn build(app: &mut App) {
    let systems = (
        swap_in.in_set(NarrowPhaseSystems::First),
        swap_out.in_set(NarrowPhaseSystems::Last).after(swap_in),
    );
    app.init_resource::<Originals>().add_systems(PhysicsSchedule, systems);
}

#[derive(Resource, Default)]
struct Originals(EntityHashMap<Collider>);

fn swap_in(
    graph: Res<ContactGraph>,
    terrain: Query<(&Collider, &Position, &Rotation), With<TerrainCollider>>,
    mut others: Query<(&mut Collider, &Position, &Rotation, Has<Sensor>), Without<TerrainCollider>>,
    bodies: Query<&RigidBody>,
    mut originals: ResMut<Originals>,
) {
    for pair in graph.active_pairs() {
        let (tile, other) = match terrain.get(pair.collider1) {
            Ok(tile) => (Ok(tile), pair.collider2),
            Err(_) => (terrain.get(pair.collider2), pair.collider1),
        };
        let (Ok(tile), Ok(found)) = (tile, others.get_mut(other)) else { continue };
        let (mut collider, position, rotation, is_sensor) = found;
        let own = originals.0.get(&other).unwrap_or(&collider).shape_scaled();
        if own.as_ball().is_some() {
            continue;
        }
        let mut pair_bodies = bodies.iter_many(pair.body1.into_iter().chain(pair.body2));
        let only_senses = is_sensor || !pair_bodies.any(RigidBody::is_dynamic);
        let core = only_senses.then(|| shapes::core(&**own, &Pose::IDENTITY)).flatten();
        let probe = core.and_then(|(middle, radius)| {
            let from = position.0 + rotation * middle;
            let (nearest, _) = tile.0.project_point(*tile.1, *tile.2, from, true);
            let way = rotation.inverse() * (nearest - from);
            let at = middle + way + way.normalize_or_zero() * radius * 0.01;
            (at.is_finite() && own.contains_local_point(at))
                .then(|| (Pose::from_translation(at), SharedShape::ball(radius * 0.001)))
        });

        let mut shape = collider.shape_scaled().clone();
        if shape.as_support_map().is_some() && shape.as_polygonal_feature_map().is_none() {
            shape = SharedShape::new(Faceted(shape));
        } else if probe.is_none() {
            continue;
        }
        if let Some(probe) = probe {
            let whole = || vec![(Pose::IDENTITY, shape.clone())];
            let mut parts = shape.as_compound().map_or_else(whole, |it| it.shapes().to_vec());
            parts.push(probe);
            shape = SharedShape::compound(parts);
        }
        let old = std::mem::replace(collider.bypass_change_detection(), shape.into());
        originals.0.entry(other).or_insert(old);
    }
}

fn swap_out(mut colliders: Query<&mut Collider>, mut originals: ResMut<Originals>) {
    for (entity, original) in originals.0.drain() {
        if let Ok(mut collider) = colliders.get_mut(entity) {
            *collider.bypass_change_detection() = original;
        }
    }
}

/// A smooth convex shape whose feature in each direction is its furthest point.
#[derive(Clone)]
struct Faceted(SharedShape);

impl SupportMap for Faceted {
    fn local_support_point(&self, direction: Vec2) -> Vec2 {
        self.0.as_support_map().map_or(Vec2::ZERO, |map| map.local_support_point(direction))
    }
}

impl PolygonalFeatureMap for Faceted {
    fn local_support_feature(&self, direction: Vec2, feature: &mut PolygonalFeature) {
        // Parry cannot pair two features of one vertex each.
        let point = self.local_support_point(direction);
        *feature = Segment::new(point, point).into();
    }
}

impl Shape for Faceted {
    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec2, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.0.scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.0.as_typed_shape()
    }

    fn ccd_thickness(&self) -> f32 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.0.ccd_angular_thickness()
    }
}

impl RayCast for Faceted {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, max_time, solid)
    }
}

impl PointQuery for Faceted {
    fn project_local_point(&self, point: Vec2, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec2) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}
