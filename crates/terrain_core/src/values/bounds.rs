//! Boxes in a terrain's own units.

use super::point::Point;

/// An axis-aligned box, its border included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The lower left corner.
    pub min: Point,
    /// The upper right corner.
    pub max: Point,
}

impl Bounds {
    /// The box with these opposite corners.
    pub fn new(a: impl Into<Point>, b: impl Into<Point>) -> Self {
        let (a, b) = (a.into(), b.into());
        let (left, right) = if a.x <= b.x { (a.x, b.x) } else { (b.x, a.x) };
        let (bottom, top) = if a.y <= b.y { (a.y, b.y) } else { (b.y, a.y) };
        Self { min: Point::new(left, bottom), max: Point::new(right, top) }
    }

    /// The smallest box around the points, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// This box with every side moved outwards by `margin`.
    pub fn grown(self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the boxes share a point.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    /// Whether the point is in the box or on its border.
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let point = point.into();
        self.overlaps(Self { min: point, max: point })
    }

    /// The four corners, counter-clockwise from the lower left.
    pub fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }

    /// The middle of the box.
    pub fn center(self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// Width and height.
    pub fn size(self) -> Point {
        self.max - self.min
    }
}
