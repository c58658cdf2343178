//! A character, and the outcome of moving it.

use super::Hit;
use super::hit::unit;
use crate::values::Point;

/// The shape and abilities of a character. It holds no state from one move to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The radius of its circle, or of its capsule.
    pub radius: f64,
    /// The steepest ground that it walks and stands on, in radians. 50 degrees by default.
    pub max_slope: f64,
    /// The highest ledge or speck that it rolls over, and the deepest drop that it follows without
    /// leaving the ground. Three quarters of the radius by default, and at most 95% of it.
    pub step_height: f64,
    /// The direction against gravity. Positive y by default.
    pub up: Point,
    /// Its whole height along `up`. Above twice the radius it is a capsule. By default it is 0, and
    /// the character is a circle.
    pub height: f64,
    /// Whether it is seen from above. It then has no ground, slopes or steps, and slides along
    /// walls alike in every direction.
    pub top_down: bool,
}

impl Character {
    /// A character of this radius, with the default abilities.
    pub const fn new(radius: f64) -> Self {
        let max_slope = 50.0_f64.to_radians();
        let (step_height, up) = (radius * 0.75, Point::new(0.0, 1.0));
        Self { radius, max_slope, step_height, up, height: 0.0, top_down: false }
    }

    /// A [top-down](field@Self::top_down) character of this radius.
    pub const fn top_down(radius: f64) -> Self {
        Self { top_down: true, ..Self::new(radius) }
    }

    /// Sets [`height`](Self::height), which makes it an upright capsule.
    #[must_use]
    pub const fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// From its centre to that of its upper circle.
    pub(super) fn spine(&self) -> Point {
        let half = self.height * 0.5 - self.radius;
        (half > 0.0).then(|| unit(self.up)).flatten().map_or(Point::ZERO, |up| up * half)
    }

    /// Sets [`max_slope`](Self::max_slope), in radians.
    #[must_use]
    pub const fn with_max_slope(self, max_slope: f64) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`step_height`](Self::step_height).
    #[must_use]
    pub const fn with_step_height(self, step_height: f64) -> Self {
        Self { step_height, ..self }
    }

    /// Sets [`up`](Self::up), for example away from the middle of a planet.
    #[must_use]
    pub fn with_up(self, up: impl Into<Point>) -> Self {
        Self { up: up.into(), ..self }
    }
}

/// The outcome of [`Terrain::move_and_slide`](crate::Terrain::move_and_slide).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// Where the character's centre is now.
    pub position: Point,
    /// What it stands on, or `None` if it is in the air or sliding down a steep slope. A character
    /// wedged between two steep slopes stands, so that it can jump out.
    pub ground: Option<Hit>,
    /// The last wall, ceiling or steep slope that it ran into.
    pub obstacle: Option<Hit>,
    /// How far it was pushed out of solid before it moved. Usually zero.
    pub push: Point,
    /// Zero for a top-down character.
    pub(super) up: Point,
}

impl Movement {
    /// What is left of a velocity after this move: nothing into the obstacle, and on the ground
    /// nothing up or down.
    pub fn slide_velocity(&self, velocity: impl Into<Point>) -> Point {
        let mut velocity = velocity.into();
        if let Some(obstacle) = self.obstacle {
            velocity = deflected(velocity, obstacle.normal, self.up);
        }
        if self.ground.is_some() {
            velocity = sideways(velocity, self.up);
        }
        velocity
    }
}

/// The part of a motion across `up`.
pub(super) fn sideways(motion: Point, up: Point) -> Point {
    up.perp() * up.cross(motion)
}

/// What is left of a motion after meeting a surface that cannot be walked on.
pub(super) fn deflected(mut motion: Point, normal: Point, up: Point) -> Point {
    if motion.dot(normal) >= 0.0 {
        return motion;
    }
    // Projecting a push against a steep slope would carry the character up it.
    if normal.dot(up) > 0.0 && sideways(motion, up).dot(normal) < 0.0 {
        motion = up * motion.dot(up);
    }
    motion - normal * motion.dot(normal).min(0.0)
}
