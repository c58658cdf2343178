//! Walking along the ground.
//!
//! A stride runs along the tangent of the ground and turns at what it meets, and then the body is
//! lowered onto the ground again. Only something that it cannot climb holds it: a surface that it
//! runs into, or one that it would be lifted onto and slide back from. Where the ground falls away
//! it follows or falls, whatever lies below.

use super::body::Body;
use super::character::sideways;
use super::hit::{length, unit};
use super::{Hit, Movement};
use crate::values::Point;

/// How many surfaces one flight or one stride may slide along.
pub(super) const MAX_SLIDES: usize = 32;
/// Strides are half a radius long, or longer if a walk would take more than this many.
const MAX_STRIDES: f64 = 1024.0;
/// Strides are halved down to this part of a full one, so a body that is held stops within 1/512 of
/// a radius of what holds it.
const SHORTEST: f64 = 1.0 / 256.0;

/// How a stride ends.
enum Footfall {
    /// On this ground, at this place.
    Stands(Point, Hit),
    /// Over this steep surface, which rises ahead.
    Slips(Hit),
    /// Over nothing, or over a steep surface that falls away.
    Falls,
}

impl Body<'_> {
    /// Walks until the motion is spent or blocked or the ground ends. Returns the motion that is left.
    pub(super) fn walk(&self, movement: &mut Movement, mut ground: Hit, motion: Point) -> Point {
        let Some(forward) = unit(sideways(motion, self.up)) else { return Point::ZERO };
        let distance = motion.dot(forward);
        if distance <= length(motion) * 1e-6 {
            return Point::ZERO;
        }
        let full = ((self.radius + self.skin) * 0.5).max(distance / MAX_STRIDES);
        let (mut left, mut longest) = (distance, full);
        while left > 0.0 {
            let stride = left / (left / longest).ceil().max(1.0);
            let mut end = movement.position;
            let obstacle = self.stride(&mut end, ground.normal, forward, stride);
            let rise = (end - movement.position).dot(self.up);
            match self.footfall(end, forward, stride) {
                Footfall::Stands(place, next) => {
                    (movement.position, movement.ground, ground) = (place, Some(next), next);
                    // The tangent can meet what the body passes under once it is lowered.
                    if obstacle.is_some_and(|hit| length(hit.point - place) <= self.reach()) {
                        movement.obstacle = obstacle;
                        break;
                    }
                    (left, longest) = (left - stride, full.min(longest * 2.0));
                }
                // There may be ground to stand on, or a pit, short of that surface.
                Footfall::Slips(_) if stride > full * SHORTEST => longest = stride * 0.5,
                // It would slide back from there and walk up again, over and over.
                Footfall::Slips(slope) if slope.distance <= rise + self.skin => {
                    movement.obstacle = obstacle.or(Some(slope));
                    break;
                }
                Footfall::Slips(_) | Footfall::Falls => {
                    (movement.position, movement.ground) = (end, None);
                    return motion * ((left - stride) / distance);
                }
            }
        }
        Point::ZERO
    }

    /// Goes `left` along the ground, turning up whatever can be stood on and down whatever falls
    /// away. Returns what blocked it.
    fn stride(
        &self,
        position: &mut Point,
        mut normal: Point,
        forward: Point,
        mut left: f64,
    ) -> Option<Hit> {
        for _ in 0..MAX_SLIDES {
            let direction = normal.perp() * self.up.cross(forward).signum();
            let Some(hit) = self.advance(*position, direction, left) else {
                *position = *position + direction * left;
                break;
            };
            *position = *position + direction * hit.distance;
            left -= hit.distance;
            let falls_away = hit.normal.dot(forward) > 0.0 && hit.normal.dot(self.up) > 0.0;
            if !(falls_away || self.can_stand_on(&hit)) {
                return Some(hit);
            }
            normal = hit.normal;
        }
        None
    }

    /// Looks for the ground under the end of a stride.
    fn footfall(&self, end: Point, forward: Point, stride: f64) -> Footfall {
        // A stride up one slope can end above a slope that falls as steeply as the limit allows.
        let drop = self.step_height
            + 2.0 * self.skin
            + stride.min(self.radius) * (1.0 + (self.limit.y / self.limit.x).min(4.0));
        let below = self.advance(end, -self.up, drop);
        let lowered = below.map(|hit| end - self.up * hit.distance);
        let mut places = lowered.into_iter().chain([end]);
        if let Some((place, ground)) = places.find_map(|place| Some((place, self.ground(place)?))) {
            return Footfall::Stands(place, ground);
        }
        below.filter(|hit| hit.normal.dot(forward) < 0.0).map_or(Footfall::Falls, Footfall::Slips)
    }
}
