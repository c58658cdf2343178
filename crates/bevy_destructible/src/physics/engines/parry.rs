//! Shapes for Parry. Each engine has its own version of Parry and compiles this file against it.

use bevy::prelude::{Rect, Vec2};

use super::parry::bounding_volume::{Aabb, BoundingSphere};
use super::parry::mass_properties::MassProperties;
use super::parry::math::Pose;
use super::parry::partitioning::Bvh;
use super::parry::query::details::NormalConstraints;
use super::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use super::parry::shape::{
    CompositeShape, ConvexPolygon, FeatureId, Polyline, Shape, ShapeType, SharedShape, TypedShape,
};
use crate::physics::shapes::ColliderShape;
use crate::physics::shapes::Part;
use crate::physics::shapes::Side;

pub(super) fn shape(geometry: &ColliderShape) -> Option<SharedShape> {
    match geometry {
        ColliderShape::Outline(sides) => Some(SharedShape::new(Outline::new(sides))),
        ColliderShape::Parts(parts) => {
            let part = |part: &Part| {
                // The plain constructor drops corners that turn by less than a degree and a half.
                let polygon = ConvexPolygon::from_convex_polyline_unmodified(part.corners.clone())?;
                Some((Pose::from_translation(part.centroid), SharedShape::new(polygon)))
            };
            let parts: Vec<_> = parts.iter().filter_map(part).collect();
            (!parts.is_empty()).then(|| SharedShape::compound(parts))
        }
    }
}

pub(super) fn bounds(shape: &dyn Shape, pose: &Pose) -> Rect {
    let Aabb { mins, maxs } = shape.compute_aabb(pose);
    Rect { min: mins, max: maxs }
}

/// A large circle inside a shape: around the middle of its largest convex part.
pub(super) fn core(shape: &dyn Shape, pose: &Pose) -> Option<(Vec2, f32)> {
    if let Some(compound) = shape.as_compound() {
        let masses =
            compound.shapes().iter().map(|part| (part.1.mass_properties(1.0).mass(), part));
        let (_, (offset, largest)) = masses.max_by(|p, q| p.0.total_cmp(&q.0))?;
        return core(&**largest, &(*pose * *offset));
    }
    if let Some(ball) = shape.as_ball() {
        return Some((pose.translation, ball.radius));
    }
    shape.as_support_map()?;
    let center = shape.mass_properties(1.0).local_com;
    let radius = shape.project_local_point(center, false).point.distance(center);
    radius.is_finite().then(|| (pose.transform_point(center), radius))
}

/// A polyline in all but its contacts, whose normals each [`Side`] constrains.
#[derive(Clone)]
struct Outline {
    polyline: Polyline,
    sides: Vec<Side>,
}

impl Outline {
    fn new(sides: &[Side]) -> Self {
        let vertices = sides.iter().flat_map(|side| [side.a, side.b]).collect();
        let indices = (0..sides.len() as u32).map(|side| [2 * side, 2 * side + 1]).collect();
        Self { polyline: super::polyline(vertices, indices), sides: sides.to_vec() }
    }
}

impl NormalConstraints for Side {
    fn project_local_normal_mut(&self, normal: &mut Vec2) -> bool {
        self.allowed_normal(*normal).map(|allowed| *normal = allowed).is_some()
    }
}

impl CompositeShape for Outline {
    fn map_part_at(
        &self,
        index: u32,
        visit: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        if let Some(side) = self.sides.get(index as usize) {
            visit(None, &self.polyline.segment(index), Some(side));
        }
    }

    fn bvh(&self) -> &Bvh {
        self.polyline.bvh()
    }
}

impl Shape for Outline {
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
        TypedShape::Polyline(&self.polyline)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.polyline.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.polyline.compute_local_bounding_sphere()
    }

    fn scale_dyn(&self, scale: Vec2, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.polyline.scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.polyline.mass_properties(density)
    }

    fn ccd_thickness(&self) -> f32 {
        self.polyline.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.polyline.ccd_angular_thickness()
    }
}

impl RayCast for Outline {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.polyline.cast_local_ray_and_get_normal(ray, max_time, solid)
    }
}

impl PointQuery for Outline {
    fn project_local_point(&self, point: Vec2, _solid: bool) -> PointProjection {
        // One tile of an outline is not closed, so it has no inside.
        PointProjection::new(false, self.polyline.project_local_point(point, false).point)
    }

    fn project_local_point_and_get_feature(&self, point: Vec2) -> (PointProjection, FeatureId) {
        let (projection, feature) = self.polyline.project_local_point_and_get_feature(point);
        (PointProjection::new(false, projection.point), feature)
    }
}
