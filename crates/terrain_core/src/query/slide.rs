//! Moving a character: walking along the ground, and flying with slides.

use super::character::{deflected, sideways};
use super::face::{FAR, GRAZING};
use super::footing::Body;
use super::hit::{length, unit};
use super::{Character, Hit, Movement, TerrainGroup};
use crate::values::Point;

/// How many surfaces one flight or one stride may slide along.
const MAX_SLIDES: usize = 32;
/// Strides are half a radius long, or longer if a walk would take more than this many.
const MAX_STRIDES: f64 = 1024.0;
/// How often one move may change between walking and flying.
const MAX_PHASES: usize = 16;

impl TerrainGroup<'_> {
    /// As [`Terrain::move_and_slide`](crate::Terrain::move_and_slide).
    pub fn move_and_slide(
        &self,
        character: &Character,
        position: impl Into<Point>,
        motion: impl Into<Point>,
    ) -> Movement {
        let (start, mut motion) = (position.into(), motion.into());
        let mut movement = Movement {
            position: start,
            ground: None,
            obstacle: None,
            push: Point::ZERO,
            up: character.up,
        };
        let Some(body) = Body::new(self, character, start) else { return movement };
        movement.up = body.up;
        if !self.fits(start, body.radius + body.skin * 0.25) {
            let Some(free) = self.nearest_fit(start, body.radius) else { return movement };
            if !self.fits(start, body.radius) {
                (movement.position, movement.push) = (free, free - start);
            } else if length(free - start) <= 16.0 * body.skin {
                // Rounding between frames has only worn the skin thin.
                movement.position = free;
            }
        }
        let body = Body { skin: self.skin(movement.position, body.radius), ..body };

        match unit(motion) {
            Some(direction) if length(motion) > FAR => motion = direction * FAR,
            Some(_) => {}
            None => motion = Point::ZERO,
        }
        // A sideways motion worked out in `f32` from a tilted `up` is not a jump.
        if motion.dot(body.up) <= length(motion) * 1e-6 {
            movement.ground = body.ground(movement.position);
        }
        for _ in 0..MAX_PHASES {
            if motion == Point::ZERO {
                break;
            }
            motion = match movement.ground {
                Some(ground) => body.walk(&mut movement, ground, motion),
                None => body.fly(&mut movement, motion),
            };
        }
        movement
    }
}

impl Body<'_> {
    /// Flies until the motion is spent or the body lands. Returns the motion that is left.
    fn fly(&self, movement: &mut Movement, mut motion: Point) -> Point {
        let falling = motion.dot(self.up) <= 0.0;
        let mut previous: Option<Point> = None;
        for _ in 0..MAX_SLIDES {
            let Some(direction) = unit(motion) else { break };
            let Some(hit) = self.advance(movement.position, direction, length(motion)) else {
                movement.position = movement.position + motion;
                break;
            };
            movement.position = movement.position + direction * hit.distance;
            motion = direction * (length(motion) - hit.distance);
            let walkable = self.is_walkable(hit.normal);
            if falling || walkable {
                movement.ground = self.ground(movement.position);
                if movement.ground.is_some() {
                    return motion;
                }
            }
            movement.obstacle = Some(hit);
            motion = deflected(motion, hit.normal, self.up);
            let in_a_corner = |normal: Point| motion.dot(normal) < -GRAZING * length(motion);
            if hit.distance <= self.skin && previous.is_some_and(in_a_corner) {
                // Pushing into the corner must not hold the body up.
                let fall = self.up * motion.dot(self.up).min(0.0);
                if fall == motion {
                    break;
                }
                motion = fall;
            }
            previous = Some(hit.normal);
        }
        if falling {
            movement.ground = self.ground(movement.position);
        }
        Point::ZERO
    }

    /// Walks until the motion is spent or blocked or the ground ends. Returns the motion that is left.
    fn walk(&self, movement: &mut Movement, mut ground: Hit, motion: Point) -> Point {
        let Some(forward) = unit(sideways(motion, self.up)) else { return Point::ZERO };
        let distance = motion.dot(forward);
        if distance <= length(motion) * 1e-6 {
            return Point::ZERO;
        }
        let strides = (distance / ((self.radius + self.skin) * 0.5)).ceil().clamp(1.0, MAX_STRIDES);
        let stride = distance / strides;
        // A stride up one slope can end above a slope that falls as steeply as the limit allows.
        let drop = self.step_height
            + 2.0 * self.skin
            + stride.min(self.radius) * (1.0 + (self.limit.y / self.limit.x).min(4.0));
        for done in 1..=strides as u32 {
            let start = movement.position;
            let mut obstacle = self.stride(&mut movement.position, ground.normal, forward, stride);
            match self.settle(&mut movement.position, drop) {
                Ok(next) => ground = next,
                // It would slide back from here and walk up again, over and over.
                Err(below)
                    if below.or(obstacle).is_some_and(|hit| hit.normal.dot(forward) < 0.0) =>
                {
                    (movement.position, obstacle) = (start, obstacle.or(below));
                }
                Err(_) => {
                    movement.ground = None;
                    return motion * (1.0 - f64::from(done) / strides);
                }
            }
            movement.ground = Some(ground);
            if obstacle.is_some() {
                movement.obstacle = obstacle;
                break;
            }
        }
        Point::ZERO
    }

    /// Goes `left` along the ground, turning up whatever can be stood on. Returns what blocked it.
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
            if !self.can_stand_on(&hit) {
                return Some(hit);
            }
            normal = hit.normal;
        }
        None
    }

    /// Lowers the body by at most `drop` if that puts it on the ground. Otherwise returns the steep
    /// surface below it, if there is one.
    fn settle(&self, position: &mut Point, drop: f64) -> Result<Hit, Option<Hit>> {
        let below = self.advance(*position, -self.up, drop);
        let lowered = below.map(|hit| *position - self.up * hit.distance);
        let mut places = [lowered, Some(*position)].into_iter().flatten();
        let (place, ground) =
            places.find_map(|place| Some((place, self.ground(place)?))).ok_or(below)?;
        *position = place;
        Ok(ground)
    }
}
