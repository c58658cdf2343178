//! The shapes that edits are made with.

use std::f64::consts::PI;
use std::sync::Arc;

use super::shatter::Shatter;
use super::stamp::StampRing;
use crate::grid::Grid;
use crate::values::{Affine, Bounds, Error, FillRule, Point, Polygon, non_negative};

/// The most sides in a quarter of a circle.
const MAX_QUARTER_SIDES: f64 = 1024.0;

/// The shape of an [`Edit`](crate::Edit).
///
/// Making a brush cannot fail: it is checked when it is used. Clones share their points. Radii and
/// angles may be `f32` or `f64`. A `&Terrain` converts into one.
///
/// ```
/// use terrain_core::Brush;
///
/// let crater = Brush::circle([10.0, 0.0], 40.0);
/// let tunnel = Brush::capsule([0.0, 0.0], [100.0, -20.0], 8.0);
/// let wedge = Brush::polygon([[0.0, 0.0], [30.0, 0.0], [0.0, 20.0]]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Brush {
    shape: Shape,
    #[cfg_attr(feature = "serde", serde(default))]
    tolerance: Option<f64>,
    #[cfg_attr(feature = "serde", serde(default))]
    transform: Option<Affine>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Shape {
    Capsule {
        a: Point,
        b: Point,
        radius: f64,
    },
    Rectangle {
        center: Point,
        size: Point,
        angle: f64,
    },
    Rings {
        #[cfg_attr(feature = "serde", serde(with = "shared"))]
        rings: Arc<[Vec<Point>]>,
        fill: FillRule,
    },
    Stamp(#[cfg_attr(feature = "serde", serde(with = "shared"))] Arc<[StampRing]>),
    Shatter(Box<Shatter>),
}

#[cfg(feature = "serde")]
mod shared {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Arc;

    pub fn serialize<T: Serialize, S: Serializer>(
        all: &[T],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        all.serialize(serializer)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Arc<[T]>, D::Error> {
        Vec::deserialize(deserializer).map(Arc::from)
    }
}

impl Brush {
    /// A circle, as a polygon within the [tolerance](Self::with_tolerance).
    pub fn circle(center: impl Into<Point>, radius: impl Into<f64>) -> Self {
        let center = center.into();
        Self::capsule(center, center, radius)
    }

    /// Everything within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<Point>, b: impl Into<Point>, radius: impl Into<f64>) -> Self {
        Self::of(Shape::Capsule { a: a.into(), b: b.into(), radius: radius.into() })
    }

    /// A rectangle of the full width and height `size`, turned counter-clockwise by `angle` radians.
    pub fn rectangle(
        center: impl Into<Point>,
        size: impl Into<Point>,
        angle: impl Into<f64>,
    ) -> Self {
        Self::of(Shape::Rectangle { center: center.into(), size: size.into(), angle: angle.into() })
    }

    /// One ring, filled by the non-zero rule. It may be concave, cross itself and run either way.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::rings([points], FillRule::NonZero)
    }

    /// Any number of rings, which may cross, touch, repeat points or be empty.
    pub fn rings(
        rings: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Point>>>,
        fill: FillRule,
    ) -> Self {
        let rings =
            rings.into_iter().map(|ring| ring.into_iter().map(Into::into).collect()).collect();
        Self::of(Shape::Rings { rings, fill })
    }

    pub(crate) fn of_stamp(rings: Vec<StampRing>) -> Self {
        Self::of(Shape::Stamp(rings.into()))
    }

    pub(super) fn of_shatter(shatter: Shatter) -> Self {
        Self::of(Shape::Shatter(Box::new(shatter)))
    }

    fn of(shape: Shape) -> Self {
        Self { shape, tolerance: None, transform: None }
    }

    /// Sets how far the sides of a circle or capsule may fall inside the true curve, before any
    /// transform. The default is 32 grid steps or 1% of the radius, whichever is less. A circle has
    /// from 4 to 4,096 sides.
    #[must_use]
    pub fn with_tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// The brush moved by `transform`, after any that it already has.
    #[must_use]
    pub fn transformed(mut self, transform: Affine) -> Self {
        self.transform = Some(self.transform.map_or(transform, |first| first.then(transform)));
        self
    }

    /// Whether it is a [circle](Self::circle), before any transform.
    pub fn is_circle(&self) -> bool {
        self.as_circle().is_some()
    }

    pub(crate) fn as_circle(&self) -> Option<(Point, f64)> {
        match self.shape {
            Shape::Capsule { a, b, radius } if a == b => Some((a, radius)),
            _ => None,
        }
    }

    /// The pattern, if it is the brush of a shatter. As a shape, that is its circle, or else the box
    /// around its sites.
    pub(crate) fn shatter(&self) -> Option<&Shatter> {
        if let Shape::Shatter(shatter) = &self.shape { Some(shatter) } else { None }
    }

    pub(crate) fn stamp(&self) -> Option<&[StampRing]> {
        if let Shape::Stamp(rings) = &self.shape { Some(rings) } else { None }
    }

    /// A box around the brush, or `None` if it has no points.
    ///
    /// # Errors
    /// If a number in it is not finite, or a size is negative.
    pub fn bounds(&self) -> Result<Option<Bounds>, Error> {
        let mut bounds: Option<Bounds> = None;
        let mut margin = Point::ZERO;
        let mut include = |ring: &[Point]| {
            for &point in ring {
                let point = self.place(point);
                if !point.is_finite() {
                    return Err(Error::NotFinite { what: "a coordinate" });
                }
                let at = Bounds { min: point, max: point };
                bounds = Some(bounds.map_or(at, |bounds| bounds.union(at)));
            }
            Ok(())
        };
        // Round shapes are measured as they truly are, since a finer grid traces them further out.
        let round = match self.shape {
            Shape::Capsule { a, b, radius } => Some((a, b, radius)),
            Shape::Shatter(ref shatter) => {
                shatter.sites()?;
                shatter.circle.map(|(center, radius)| (center, center, radius))
            }
            _ => None,
        };
        if let Some((a, b, radius)) = round {
            self.quarter_sides(radius, Grid::default())?;
            include(&[a, b])?;
            let Affine { x_axis, y_axis, .. } = self.transform.unwrap_or_default();
            margin = Point::new(
                Point::new(x_axis.x, y_axis.x).length(),
                Point::new(x_axis.y, y_axis.y).length(),
            ) * radius;
        } else {
            self.trace(Grid::default(), &mut Vec::new(), include)?;
        }
        Ok(bounds.map(|bounds| Bounds { min: bounds.min - margin, max: bounds.max + margin }))
    }

    pub(crate) fn fill(&self) -> FillRule {
        match self.shape {
            Shape::Rings { fill, .. } => fill,
            _ => FillRule::NonZero,
        }
    }

    pub(crate) fn transform(&self) -> Option<&Affine> {
        self.transform.as_ref()
    }

    /// Applies the brush's transform.
    pub(crate) fn place(&self, point: Point) -> Point {
        self.transform.as_ref().map_or(point, |transform| transform.apply(point))
    }

    /// Passes each ring to `visit`, whose points have yet to go through [`Self::place`].
    pub(crate) fn trace(
        &self,
        grid: Grid,
        buffer: &mut Vec<Point>,
        mut visit: impl FnMut(&[Point]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.shape {
            Shape::Rings { ref rings, .. } => rings.iter().try_for_each(|ring| visit(ring)),
            Shape::Stamp(ref rings) => rings.iter().try_for_each(|ring| {
                ring.check()?;
                buffer.clear();
                buffer.extend(ring.points.iter().map(|point| point.0));
                visit(buffer)
            }),
            Shape::Shatter(ref shatter) => match (shatter.sites()?, shatter.circle) {
                (_, Some((center, radius))) => {
                    Self { shape: Shape::Capsule { a: center, b: center, radius }, ..*self }
                        .trace(grid, buffer, visit)
                }
                (sites, None) => visit(&Bounds::around(sites).unwrap_or_default().corners()),
            },
            Shape::Rectangle { center, size, angle } => {
                if !angle.is_finite() {
                    return Err(Error::NotFinite { what: "the angle" });
                }
                let (sin, cos) = libm::sincos(angle);
                let along = Point::new(cos, sin) * (non_negative("the width", size.x)? / 2.0);
                let across = Point::new(-sin, cos) * (non_negative("the height", size.y)? / 2.0);
                visit(&[
                    center - along - across,
                    center + along - across,
                    center + along + across,
                    center - along + across,
                ])
            }
            Shape::Capsule { a, b, radius } => {
                let sides = self.quarter_sides(radius, grid)?;
                let length = (b - a).length();
                let axis = if length > 0.0 && length.is_finite() {
                    (b - a) / length
                } else {
                    Point::new(0.0, 1.0)
                };
                let (sin, cos) = libm::sincos(PI / 2.0 / sides as f64);
                let mut spoke = -axis.perp() * radius;
                buffer.clear();
                for _ in 0..sides {
                    buffer.push(spoke);
                    spoke = spoke * cos + spoke.perp() * sin;
                }
                // The other quarters are exact turns of the first, which keeps the shape symmetric.
                for i in 0..=sides {
                    buffer.push(buffer[i].perp());
                }
                let half = buffer.len();
                for i in 0..half {
                    let spoke = buffer[i];
                    buffer[i] = b + spoke;
                    buffer.push(a - spoke);
                }
                visit(buffer)
            }
        }
    }

    fn quarter_sides(&self, radius: f64, grid: Grid) -> Result<usize, Error> {
        let radius = non_negative("the radius", radius)?;
        let relative = match self.tolerance {
            Some(tolerance) => non_negative("the tolerance", tolerance)? / radius,
            None => {
                let scale =
                    self.transform.map_or(1.0, |map| map.x_axis.length().max(map.y_axis.length()));
                (32.0 * grid.step / (radius * scale)).min(0.01)
            }
        };
        // A side that spans the angle t falls 1 - cos(t / 2) <= t² / 8 of the radius inside.
        let sides = PI / 2.0 / (8.0 * relative).sqrt();
        Ok((sides.min(MAX_QUARTER_SIDES - 1.0) as usize) + 1)
    }
}

impl From<Bounds> for Brush {
    fn from(bounds: Bounds) -> Self {
        Self::polygon(bounds.corners())
    }
}

impl From<Polygon> for Brush {
    fn from(polygon: Polygon) -> Self {
        Self::rings([polygon.outer].into_iter().chain(polygon.holes), FillRule::EvenOdd)
    }
}
