//! One side or one part of a tile of ground, as a convex shape around its own middle.
//!
//! Parry asks a shape for different things in different queries, and a patch answers each with what
//! that query needs:
//!
//! | Query | Asks for | A side is | A part is |
//! | --- | --- | --- | --- |
//! | Casts, overlaps, distances | A support map | The segment and its ramps | Its core |
//! | Contacts | A feature | The segment | Nothing |
//! | Contacts with a ball | A projection | The segment | The way out, if it holds the centre |

use std::sync::Arc;

use bevy::prelude::Vec2;

use super::parry::bounding_volume::{Aabb, BoundingSphere};
use super::parry::mass_properties::MassProperties;
use super::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use super::parry::shape::{
    FeatureId, PolygonalFeature, PolygonalFeatureMap, Segment, Shape, ShapeType, SupportMap,
    TypedShape,
};
use super::solid::{Solid, cast_ray, holds, nearest_on};
use crate::physics::shapes::Side;

#[derive(Clone)]
pub(super) struct Patch {
    solid: Arc<Solid>,
    leaf: usize,
    pub(super) middle: Vec2,
    /// For a side, what casts meet and what contacts do.
    faces: Option<[Face; 2]>,
}

/// The two ends of a side, and then the feet of its ramps.
#[derive(Clone, Copy)]
struct Face([Vec2; 4]);

impl Patch {
    /// One for each leaf of the tree.
    pub(super) fn all(solid: &Arc<Solid>) -> Vec<Self> {
        let sides = solid.sides.iter().map(|side| {
            let middle = side.a.midpoint(side.b);
            let (a, b) = (side.a - middle, side.b - middle);
            let corners = |b: Vec2| [a, b, a + side.ramps[0], b + side.ramps[1]];
            // Where a cast's normal is exactly upright, rounding often makes Rapier's character
            // controller stand still for a frame.
            let sag = if a.y == b.y { side.normal * a.distance(b) * 1e-5 } else { Vec2::ZERO };
            (middle, Some([b - sag, b].map(|b| Face(corners(b)))))
        });
        let parts = solid.parts.iter().map(|part| (part.centroid, None));
        let patch = |(leaf, (middle, faces))| Self { solid: solid.clone(), leaf, middle, faces };
        sides.chain(parts).enumerate().map(patch).collect()
    }

    pub(super) fn side(&self) -> Option<&Side> {
        self.solid.sides.get(self.leaf)
    }

    fn ends(&self) -> Option<[Vec2; 2]> {
        self.faces.map(|[_, Face([a, b, ..])]| [a, b])
    }

    fn hull(&self) -> &[Vec2] {
        match &self.faces {
            Some([Face(corners), _]) => corners,
            None => &self.solid.parts[self.leaf - self.solid.sides.len()].core,
        }
    }

    fn way_out(&self, point: Vec2) -> Option<Vec2> {
        let (solid, point) = (&*self.solid, self.middle + point);
        let part = solid.parts.get(self.leaf - solid.sides.len())?;
        // The way must have a length, or it would have no direction.
        let least = 16.0 * solid.blur;
        // Of two parts that share the point, only one may push.
        holds(part, point + Vec2::new(0.2, 0.13) * least, 0.0).then(|| {
            match solid.nearest_side(point) {
                Some((_, nearest)) if nearest.distance(point) > least => nearest - point,
                Some((side, _)) => side.normal * least,
                None => Vec2::Y * least,
            }
        })
    }
}

fn furthest(points: &[Vec2], direction: Vec2) -> Vec2 {
    let further = |best: Vec2, next: Vec2| match next.dot(direction) > best.dot(direction) {
        true => next,
        false => best,
    };
    points.iter().copied().reduce(further).unwrap_or_default()
}

impl SupportMap for Patch {
    fn local_support_point(&self, direction: Vec2) -> Vec2 {
        furthest(self.hull(), direction)
    }
}

impl SupportMap for Face {
    fn local_support_point(&self, direction: Vec2) -> Vec2 {
        furthest(&self.0, direction)
    }
}

impl PolygonalFeatureMap for Face {
    fn local_support_feature(&self, _: Vec2, feature: &mut PolygonalFeature) {
        *feature = Segment::new(self.0[0], self.0[1]).into();
    }
}

impl PointQuery for Patch {
    fn project_local_point(&self, point: Vec2, _solid: bool) -> PointProjection {
        if let Some([a, b]) = self.ends() {
            return PointProjection::new(false, nearest_on(a, b, point));
        }
        let way_out = self.way_out(point);
        PointProjection::new(way_out.is_some(), point + way_out.unwrap_or(NOWHERE))
    }

    fn project_local_point_and_get_feature(&self, point: Vec2) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Face(0))
    }
}

/// Further than anything that could be nearer, but with a length that `f32` can hold.
pub(super) const NOWHERE: Vec2 = Vec2::splat(1e18);

impl RayCast for Patch {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        _solid: bool,
    ) -> Option<RayIntersection> {
        cast_ray(self.ends()?, self.side()?.normal, self.solid.blur, ray, max_time)
    }
}

impl Shape for Patch {
    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        self.faces.as_ref().map(|[_, face]| (face as _, 0.0))
    }

    fn compute_local_aabb(&self) -> Aabb {
        Aabb::from_points(self.hull().iter().copied())
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vec2, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    fn ccd_thickness(&self) -> f32 {
        0.0
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_2
    }
}
