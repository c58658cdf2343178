//! Moving a character: when it walks and when it flies, and flying with slides.

use super::body::Body;
use super::character::{deflected, sideways};
use super::face::{FAR, GRAZING};
use super::hit::{length, unit};
use super::walk::MAX_SLIDES;
use super::{Character, Movement, TerrainGroup};
use crate::values::Point;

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
        let group = self.met_by(character);
        let movement = group.move_circle(character, position.into(), motion.into());
        Movement {
            ground: movement.ground.map(|hit| group.on_surface(hit)),
            obstacle: movement.obstacle.map(|hit| group.on_surface(hit)),
            ..movement
        }
    }

    fn move_circle(&self, character: &Character, start: Point, mut motion: Point) -> Movement {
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
            if !self.fits(start, body.radius) {
                let Some(free) = body.way_out(start) else { return movement };
                (movement.position, movement.push) = (free, free - start);
            } else if let Some(free) = self.nearest_fit(start, body.radius)
                && length(free - start) <= 16.0 * body.skin
            {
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
        if body.top_down {
            let (position, obstacle) = body.glide(movement.position, motion);
            return Movement { position, obstacle, up: Point::ZERO, ..movement };
        }
        if !body.rises(motion) {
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
        let falling = !self.rises(motion);
        let mut previous: Option<Point> = None;
        for _ in 0..MAX_SLIDES {
            let Some(direction) = unit(motion) else { break };
            let Some(hit) = self.advance(movement.position, direction, length(motion)) else {
                movement.position = movement.position + motion;
                break;
            };
            movement.position = movement.position + direction * hit.distance;
            motion = direction * (length(motion) - hit.distance);
            if self.rises(motion) && self.can_stand_on(&hit) {
                // Landing would end the jump, and sliding would turn the run into a higher one. So
                // the ground carries the sideways part, as in a walk, and the rise comes on top.
                let before = movement.position;
                let across = self.walk(movement, hit, sideways(motion, self.up));
                (movement.ground, previous) = (None, None);
                // A walk follows the ground down past a crest. A jump does not.
                let sunk = (before - movement.position).dot(self.up).max(0.0);
                motion = across + self.up * (motion.dot(self.up) + sunk);
                continue;
            }
            if falling || self.is_walkable(hit.normal) {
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

    /// Whether a motion is a jump. A sideways one worked out in `f32` from a tilted `up` is not.
    fn rises(&self, motion: Point) -> bool {
        motion.dot(self.up) > length(motion) * 1e-6
    }
}
