//! Exact tests on points, segments, rays, lines and polygons. None of them needs a terrain.
//!
//! Every decision is the one that infinite precision would give for the `f64` values passed in,
//! however large or small they are. There is no epsilon. Only the points and parameters in a
//! result are rounded.
//!
//! ```
//! use terrain_core::Point;
//! use terrain_core::geometry::{Intersection, Segment, intersect};
//!
//! let first = Segment::new((1.0, 1.0), (4.0, 3.0))?;
//! let second = Segment::new((2.0, 1.0), (4.0, 5.0))?;
//! let Intersection::Crossing(meeting) = intersect(first, second) else { unreachable!() };
//! assert_eq!(meeting.point, Point::new(2.5, 2.0));
//! assert_eq!((meeting.first, meeting.second), (0.5, 0.25));
//! # Ok::<(), terrain_core::geometry::GeometryError>(())
//! ```

mod containment;
pub(crate) mod determinant;
mod intersection;
mod orientation;
mod straight;

pub(crate) use containment::locate;
pub use containment::{Location, point_in_polygon, point_in_ring, polygon_within_polygon};
pub use intersection::{Intersection, Meeting, intersect};
pub use orientation::{Orientation, cross, orientation};
pub use straight::{Line, Ray, Segment, Straight};

use crate::values::Point;

/// Why a geometric question has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A coordinate is NaN or infinite.
    #[error("a coordinate is NaN or infinite")]
    NotFinite,
    /// A ray or a line was given a zero direction, or the same point twice.
    #[error("a ray or a line needs a direction that is not zero")]
    NoDirection,
}

fn finite(point: impl Into<Point>) -> Result<Point, GeometryError> {
    let point = point.into();
    if point.is_finite() { Ok(point) } else { Err(GeometryError::NotFinite) }
}
