//! Rays and points against one tile of ground.

use std::sync::Arc;

use bevy::prelude::Vec2;

use super::parry::bounding_volume::{Aabb, BoundingVolume};
use super::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::parry::query::{PointQuery, Ray, RayIntersection};
use super::parry::shape::FeatureId;
use crate::physics::shapes::{Part, Side};

/// The sides and the parts of a tile. They are the leaves of one tree, sides first.
pub(super) struct Solid {
    pub(super) sides: Arc<[Side]>,
    pub(super) parts: Arc<[Part]>,
    pub(super) bvh: Bvh,
    /// The rounding of `f32` out here. Neighbours overlap by as much, so nothing slips between them.
    pub(super) blur: f32,
}

impl Solid {
    pub(super) fn new(sides: Arc<[Side]>, parts: Arc<[Part]>) -> Self {
        let around_part = |part: &Part| {
            Aabb::from_points(part.corners.iter().map(|&corner| part.centroid + corner))
        };
        let mut leaves: Vec<_> =
            sides.iter().map(|side| Aabb::from_points([side.a, side.b])).collect();
        leaves.extend(parts.iter().map(around_part));
        let far = leaves.iter().map(|leaf| leaf.mins.abs().max(leaf.maxs.abs()).max_element());
        let blur = far.fold(0.0, f32::max) * 2.0 * f32::EPSILON;
        leaves.iter_mut().for_each(|leaf| leaf.loosen(blur));
        let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        Self { sides, parts, bvh, blur }
    }

    fn part(&self, leaf: u32) -> Option<&Part> {
        self.parts.get((leaf as usize).checked_sub(self.sides.len())?)
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        let mut leaves = self.bvh.leaves(|node| node.aabb().contains_local_point(point));
        leaves.any(|leaf| self.part(leaf).is_some_and(|part| holds(part, point, self.blur)))
    }

    /// The nearest side, and the nearest point on it.
    pub(super) fn nearest_side(&self, point: Vec2) -> Option<(&Side, Vec2)> {
        let (leaf, nearest) = self.nearest(point, |leaf| {
            self.sides.get(leaf as usize).map(|side| nearest_on(side.a, side.b, point))
        })?;
        Some((&self.sides[leaf as usize], nearest))
    }

    /// The nearest point of the solid to one that is outside it.
    pub(super) fn nearest_solid(&self, point: Vec2) -> Option<Vec2> {
        let on_leaf = |leaf: u32| match self.part(leaf) {
            None => self.sides.get(leaf as usize).map(|side| nearest_on(side.a, side.b, point)),
            Some(part) => edges(part)
                .map(|(a, b)| part.centroid + nearest_on(a, b, point - part.centroid))
                .min_by(|p, q| p.distance_squared(point).total_cmp(&q.distance_squared(point))),
        };
        Some(self.nearest(point, on_leaf)?.1)
    }

    fn nearest(&self, point: Vec2, on: impl Fn(u32) -> Option<Vec2>) -> Option<(u32, Vec2)> {
        let (leaf, _) = self.bvh.find_best(
            f32::MAX,
            |node, _| node.aabb().distance_to_local_point(point, true),
            |leaf, _| Some(on(leaf)?.distance(point)),
        )?;
        Some((leaf, on(leaf)?))
    }

    /// The first side on a ray, met from the front or from behind.
    pub(super) fn cast_ray(&self, ray: &Ray, max_time: f32) -> Option<RayIntersection> {
        let hit = |leaf: u32| {
            let side = self.sides.get(leaf as usize)?;
            let hit = cast_ray([side.a, side.b], side.normal, self.blur, ray, max_time)?;
            Some(RayIntersection { feature: FeatureId::Face(leaf), ..hit })
        };
        let (leaf, _) = self.bvh.find_best(
            max_time.next_up().min(f32::MAX),
            |node, best| node.cast_ray(ray, best),
            |leaf, _| Some(hit(leaf)?.time_of_impact),
        )?;
        hit(leaf)
    }
}

pub(super) fn holds(part: &Part, point: Vec2, margin: f32) -> bool {
    let point = point - part.centroid;
    edges(part).all(|(a, b)| (b - a).perp_dot(point - a) >= -margin * a.distance(b))
}

fn edges(part: &Part) -> impl Iterator<Item = (Vec2, Vec2)> {
    part.corners.iter().copied().zip(part.corners.iter().copied().cycle().skip(1))
}

pub(super) fn nearest_on(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let (a, along) = (a.as_dvec2(), b.as_dvec2() - a.as_dvec2());
    let share = (point.as_dvec2() - a).dot(along) / along.length_squared();
    (a + along * share.clamp(0.0, 1.0)).as_vec2()
}

/// Where a ray meets a segment that is longer by `blur` at each end.
pub(super) fn cast_ray(
    ends: [Vec2; 2],
    normal: Vec2,
    blur: f32,
    ray: &Ray,
    max_time: f32,
) -> Option<RayIntersection> {
    let [a, b] = ends.map(|end| end.as_dvec2() - ray.origin.as_dvec2());
    let (along, heading) = (b - a, ray.dir.as_dvec2());
    let time = (a.perp_dot(along) / heading.perp_dot(along)) as f32;
    let share = a.perp_dot(heading) / heading.perp_dot(along);
    let is_on = ((share - 0.5).abs() - 0.5) * along.length() <= f64::from(blur);
    let facing = if normal.dot(ray.dir) > 0.0 { -normal } else { normal };
    (is_on && (0.0..=max_time).contains(&time))
        .then(|| RayIntersection::new(time, facing, FeatureId::Face(0)))
}
