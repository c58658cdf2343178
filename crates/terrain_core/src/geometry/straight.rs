//! Segments, rays and lines. They are checked when made, so questions about them cannot fail.

use super::determinant::{self, Difference};
use super::{GeometryError, finite};
use crate::values::{Bounds, Point};

/// The points between two ends, the ends included. Its parameter is 0 at the start and 1 at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub(super) start: Point,
    pub(super) end: Point,
}

impl Segment {
    /// The segment from `start` to `end`, which may be the same point.
    pub fn new(start: impl Into<Point>, end: impl Into<Point>) -> Result<Self, GeometryError> {
        Ok(Self { start: finite(start)?, end: finite(end)? })
    }

    /// The first end.
    pub fn start(self) -> Point {
        self.start
    }

    /// The second end.
    pub fn end(self) -> Point {
        self.end
    }

    /// Whether the point lies on the segment. A point that is not finite lies on nothing.
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let point = point.into();
        Bounds::new(self.start, self.end).contains(point)
            && determinant::sign([self.start, self.end], [self.start, point]) == 0
    }
}

/// A line without ends. Its parameter is 0 at the origin and grows by 1 with each direction vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub(super) origin: Point,
    /// Kept as two points, since their difference may not be an `f64`.
    pub(super) direction: Difference,
}

impl Line {
    /// The line through `origin` along `direction`.
    pub fn new(
        origin: impl Into<Point>,
        direction: impl Into<Point>,
    ) -> Result<Self, GeometryError> {
        Ok(Self { origin: finite(origin)?, ..Self::through(Point::ZERO, direction)? })
    }

    /// The line with parameter 0 at `a` and 1 at `b`.
    pub fn through(a: impl Into<Point>, b: impl Into<Point>) -> Result<Self, GeometryError> {
        let (a, b) = (finite(a)?, finite(b)?);
        if a == b {
            return Err(GeometryError::NoDirection);
        }
        Ok(Self { origin: a, direction: [a, b] })
    }

    /// The point with parameter 0.
    pub fn origin(self) -> Point {
        self.origin
    }

    /// The vector from parameter 0 to parameter 1, rounded.
    pub fn direction(self) -> Point {
        self.direction[1] - self.direction[0]
    }

    /// Whether the point lies on the line. A point that is not finite lies on nothing.
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let point = point.into();
        point.is_finite() && self.side(point) == 0
    }

    /// 1 for a point to the left, -1 to the right, 0 on the line.
    pub(super) fn side(self, point: Point) -> i32 {
        determinant::sign(self.direction, [self.origin, point])
    }

    /// A coordinate that orders the line's points exactly, growing along its direction.
    pub(super) fn rank(self, point: Point) -> f64 {
        let [from, to] = self.direction;
        if from.x == to.x {
            point.y * (to.y - from.y).signum()
        } else {
            point.x * (to.x - from.x).signum()
        }
    }
}

/// The half of a line from its origin onwards, the origin included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray(pub(super) Line);

impl Ray {
    /// The ray from `origin` along `direction`. Its parameter counts direction vectors.
    pub fn new(
        origin: impl Into<Point>,
        direction: impl Into<Point>,
    ) -> Result<Self, GeometryError> {
        Line::new(origin, direction).map(Self)
    }

    /// The ray with parameter 0 at `origin` and 1 at `point`.
    pub fn through(
        origin: impl Into<Point>,
        point: impl Into<Point>,
    ) -> Result<Self, GeometryError> {
        Line::through(origin, point).map(Self)
    }

    /// Where the ray starts.
    pub fn origin(self) -> Point {
        self.0.origin
    }

    /// The vector from parameter 0 to parameter 1, rounded.
    pub fn direction(self) -> Point {
        self.0.direction()
    }

    /// Whether the point lies on the ray. A point that is not finite lies on nothing.
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let point = point.into();
        self.0.contains(point) && self.0.rank(point) >= self.0.rank(self.0.origin)
    }
}

/// A segment, a ray or a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Straight {
    /// Two ends.
    Segment(Segment),
    /// One end.
    Ray(Ray),
    /// No end.
    Line(Line),
}

impl Straight {
    /// The line that carries it. That of a zero-length segment has no direction.
    pub(super) fn line(self) -> Line {
        match self {
            Self::Segment(Segment { start, end }) => {
                Line { origin: start, direction: [start, end] }
            }
            Self::Ray(Ray(line)) | Self::Line(line) => line,
        }
    }

    /// Where it starts and ends, if it does.
    pub(super) fn ends(self) -> [Option<Point>; 2] {
        match self {
            Self::Segment(segment) => [Some(segment.start), Some(segment.end)],
            Self::Ray(ray) => [Some(ray.origin()), None],
            Self::Line(_) => [None, None],
        }
    }
}

impl From<Segment> for Straight {
    fn from(segment: Segment) -> Self {
        Self::Segment(segment)
    }
}

impl From<Ray> for Straight {
    fn from(ray: Ray) -> Self {
        Self::Ray(ray)
    }
}

impl From<Line> for Straight {
    fn from(line: Line) -> Self {
        Self::Line(line)
    }
}
