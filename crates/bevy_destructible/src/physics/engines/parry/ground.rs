//! One tile of ground as a shape: solid to queries, and a seamless surface to bodies.

use std::sync::{Arc, OnceLock};

use bevy::prelude::Vec2;

use super::parry::bounding_volume::{Aabb, BoundingSphere};
use super::parry::mass_properties::MassProperties;
use super::parry::math::Pose;
use super::parry::partitioning::Bvh;
use super::parry::query::details::NormalConstraints;
use super::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use super::parry::shape::{CompositeShape, FeatureId, Polyline, Shape, ShapeType, TypedShape};
use super::patch::{NOWHERE, Patch};
use super::solid::Solid;
use crate::physics::shapes::{Part, Side};

#[derive(Clone)]
pub(super) struct Ground {
    solid: Arc<Solid>,
    patches: Vec<Patch>,
    /// What it is to code that knows only Parry's own shapes: debug drawing, and Rapier's sweeps.
    polyline: OnceLock<Polyline>,
}

impl Ground {
    pub(super) fn new(sides: Arc<[Side]>, parts: Arc<[Part]>) -> Self {
        let solid = Arc::new(Solid::new(sides, parts));
        Self { patches: Patch::all(&solid), solid, polyline: OnceLock::new() }
    }

    fn polyline(&self) -> &Polyline {
        self.polyline.get_or_init(|| {
            let sides = &self.solid.sides;
            let vertices = sides.iter().flat_map(|side| [side.a, side.b]).collect();
            let indices = (0..sides.len() as u32).map(|side| [2 * side, 2 * side + 1]).collect();
            super::polyline(vertices, indices)
        })
    }
}

impl NormalConstraints for Side {
    fn project_local_normal_mut(&self, normal: &mut Vec2) -> bool {
        self.allowed_normal(*normal).map(|allowed| *normal = allowed).is_some()
    }
}

impl CompositeShape for Ground {
    fn map_part_at(
        &self,
        index: u32,
        visit: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        if let Some(patch) = self.patches.get(index as usize) {
            let limits = patch.side().map(|side| side as _);
            visit(Some(&Pose::from_translation(patch.middle)), patch, limits);
        }
    }

    fn bvh(&self) -> &Bvh {
        &self.solid.bvh
    }
}

impl Shape for Ground {
    fn as_composite_shape(&self) -> Option<&dyn CompositeShape> {
        Some(self)
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Polyline
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Polyline(self.polyline())
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.solid.bvh.root_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn scale_dyn(&self, scale: Vec2, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.polyline().scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    fn ccd_thickness(&self) -> f32 {
        0.0
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_4
    }
}

impl RayCast for Ground {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        if solid && self.solid.contains(ray.origin) {
            return Some(RayIntersection::new(0.0, Vec2::ZERO, FeatureId::Unknown));
        }
        self.solid.cast_ray(ray, max_time)
    }
}

impl PointQuery for Ground {
    fn project_local_point(&self, point: Vec2, solid: bool) -> PointProjection {
        let is_inside = self.solid.contains(point);
        if solid {
            let nearest = if is_inside { Some(point) } else { self.solid.nearest_solid(point) };
            return PointProjection::new(is_inside, nearest.unwrap_or(NOWHERE));
        }
        // The engine takes the nearest answer of all tiles, and the point may be inside another one.
        let (is_behind, nearest) = match self.solid.nearest_side(point) {
            Some((side, nearest)) => (side.is_behind(nearest, point), nearest),
            None => (false, NOWHERE),
        };
        PointProjection::new(is_inside || is_behind, nearest)
    }

    fn project_local_point_and_get_feature(&self, point: Vec2) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }

    fn contains_local_point(&self, point: Vec2) -> bool {
        self.solid.contains(point)
    }
}
