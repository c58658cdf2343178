//! Shapes for Parry. Each engine has its own version of Parry and compiles this folder against it.

mod ground;
mod patch;
mod solid;

use bevy::prelude::{Rect, Vec2};
use ground::Ground;
use parry::bounding_volume::Aabb;
use parry::math::Pose;
use parry::shape::{ConvexPolygon, Shape, SharedShape};

use super::{parry, polyline};
use crate::physics::shapes::{ColliderShape, Part};

pub(super) fn shape(geometry: &ColliderShape) -> Option<SharedShape> {
    if let Some(sides) = &geometry.sides {
        return Some(SharedShape::new(Ground::new(sides.clone(), geometry.parts.clone())));
    }
    if let [part] = &*geometry.parts
        && let Some(shape) = plain(part)
    {
        return Some(shape);
    }
    let part = |part: &Part| {
        // The plain constructor drops corners that turn by less than a degree and a half.
        let polygon = ConvexPolygon::from_convex_polyline_unmodified(part.corners.to_vec())?;
        Some((Pose::from_translation(part.centroid), SharedShape::new(polygon)))
    };
    let parts: Vec<_> = geometry.parts.iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}

/// A part that lies about the origin, as one of the shapes that engines are fastest with.
fn plain(Part { centroid, corners, .. }: &Part) -> Option<SharedShape> {
    let half = corners[0].abs();
    if *centroid == Vec2::ZERO && corners.len() == 4 && corners.iter().all(|it| it.abs() == half) {
        return Some(SharedShape::cuboid(half.x, half.y));
    }
    // Further out, `f32` would bend its sides.
    let is_near = corners.iter().any(|corner| corner.length() >= centroid.length());
    let corners = is_near.then(|| corners.iter().map(|&corner| *centroid + corner).collect())?;
    ConvexPolygon::from_convex_polyline_unmodified(corners).map(SharedShape::new)
}

/// How far a shape reaches from its origin.
pub(super) fn radius(shape: &dyn Shape) -> f32 {
    let Aabb { mins, maxs } = shape.compute_local_aabb();
    mins.abs().max(maxs.abs()).length()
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
