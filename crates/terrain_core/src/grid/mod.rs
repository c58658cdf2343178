//! The integer grid that every vertex lies on, and its division into square cells.
//!
//! Overflow budget. Grid coordinates are within ±2^28, so differences take 29 bits and twice a
//! cross product 60: `i64` holds all global arithmetic. Coordinates within a cell are at most
//! 2^14, so twice a cross product is at most 2^30: `i32` holds all local arithmetic.

mod cell;
mod edge;
mod hash;
mod quad;
mod search;
mod segment;
pub(crate) mod sweep;

pub(crate) use cell::{CellBox, CellKey, Spot, Wall};
pub(crate) use edge::{CellEdge, GridEdge, Sides};
pub(crate) use hash::mix;
pub(crate) use quad::{Quad, Ruler, ones};
pub(crate) use search::BoxSearch;
pub(crate) use segment::{CellSegment, Probe, SpotBox};

use bytemuck::cast;
use wide::{CmpGt, CmpLe, f64x2, i64x2};

use crate::values::{Affine, Bounds, Error, Point};

/// The largest grid coordinate, either way.
pub(crate) const RANGE: i32 = 1 << 28;
pub(crate) const CELL_SHIFT: u32 = 14;
/// The side of a cell in grid steps. Saved terrains and checksums depend on it.
pub(crate) const CELL: i32 = 1 << CELL_SHIFT;

/// The size of a grid step in the terrain's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub step: f64,
    per_unit: f64,
}

impl Default for Grid {
    fn default() -> Self {
        Self { step: 1.0 / 256.0, per_unit: 256.0 }
    }
}

impl Grid {
    pub fn new(step: f64) -> Result<Self, Error> {
        if (1e-9..=1e9).contains(&step) {
            Ok(Self { step, per_unit: 1.0 / step })
        } else {
            Err(Error::BadStep { step })
        }
    }

    /// The nearest grid point, with halves rounded up.
    pub fn round(self, point: Point) -> Result<GridPoint, Error> {
        match self.round_unchecked(point) {
            (rounded, true) => Ok(rounded),
            _ if point.is_finite() => {
                Err(Error::OutOfRange { point, range: f64::from(RANGE) * self.step })
            }
            _ => Err(Error::NotFinite { what: "a coordinate" }),
        }
    }

    /// Appends each point, after the transform, as [`Self::round`] gives it.
    pub fn round_all(
        self,
        points: &[Point],
        transform: Option<&Affine>,
        out: &mut Vec<GridPoint>,
    ) -> Result<(), Error> {
        let place = |&point: &Point| transform.map_or(point, |transform| transform.apply(point));
        let mut are_in_range = true;
        out.extend(points.iter().map(|point| {
            let (rounded, is_in_range) = self.round_unchecked(place(point));
            are_in_range &= is_in_range;
            rounded
        }));
        if are_in_range {
            return Ok(());
        }
        points.iter().try_for_each(|point| self.round(place(point)).map(drop))
    }

    /// Also says whether the point is in range. If not, the result means nothing.
    #[inline]
    fn round_unchecked(self, point: Point) -> (GridPoint, bool) {
        // Adding 1.5 * 2^52 leaves the nearest integer in the low bits. That is much faster than
        // `floor` on targets with no such instruction.
        let shift = f64x2::splat((3_u64 << 51) as f64);
        let steps = f64x2::new([point.x, point.y]) * self.per_unit;
        let nearest = steps + 0.5 + shift;
        // Where the comparison holds, its bits are those of -1.
        let [nearest, excess] =
            [nearest, (nearest - shift).cmp_gt(steps + 0.5)].map(cast::<_, i64x2>);
        let [x, y] = (nearest + excess).to_array();
        (
            GridPoint { x: x as i32, y: y as i32 },
            steps.abs().cmp_le(f64x2::splat(RANGE.into())).all(),
        )
    }

    /// The point in grid steps, not rounded.
    pub fn steps(self, point: Point) -> Point {
        point * self.per_unit
    }

    pub fn point(self, point: GridPoint) -> Point {
        Point::new(point.x.into(), point.y.into()) * self.step
    }

    pub fn bounds(self, extent: GridBox) -> Bounds {
        Bounds { min: self.point(extent.min), max: self.point(extent.max) }
    }

    /// The area in square units, from twice the area in square steps.
    pub fn area(self, doubled: i64) -> f64 {
        doubled as f64 * 0.5 * self.step * self.step
    }

    /// The cells that own an edge which may touch `bounds`.
    pub fn window(self, bounds: Bounds) -> CellBox {
        let cell = |point: Point, margin: f64| {
            let limit = f64::from(RANGE + CELL);
            let clamp = |value: f64| (value + margin).clamp(-limit, limit) as i32;
            let Point { x, y } = self.steps(point);
            GridPoint { x: clamp(x), y: clamp(y) }.cell()
        };
        CellBox { min: cell(bounds.min, -2.0), max: cell(bounds.max, 2.0) }
    }
}

/// A point of the grid, ordered by x and then y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GridPoint {
    pub x: i32,
    pub y: i32,
}

impl GridPoint {
    /// The cell that holds this point; on a wall, the one to the right or above.
    pub fn cell(self) -> CellKey {
        CellKey { row: self.y >> CELL_SHIFT, col: self.x >> CELL_SHIFT }
    }

    /// The point within [`Self::cell`].
    pub fn spot(self) -> Spot {
        Spot::new(self.x & (CELL - 1), self.y & (CELL - 1))
    }

    /// Every cell that has this point inside it or on a wall.
    pub fn cells(self) -> CellBox {
        CellBox { min: Self { x: self.x - 1, y: self.y - 1 }.cell(), max: self.cell() }
    }

    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    /// Positive when `point` is left of the line from `self` to `end`.
    pub fn orient(self, end: Self, point: Self) -> i64 {
        let from_here = |other: Self| Self { x: other.x - self.x, y: other.y - self.y };
        from_here(end).cross(from_here(point))
    }

    /// A quick hash of `64 - shift` bits, for tables.
    pub fn bucket(self, shift: u32) -> usize {
        let bits = u64::from(self.y.cast_unsigned()) << 32 | u64::from(self.x.cast_unsigned());
        ((bits ^ bits >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93) >> shift) as usize
    }

    /// The point as one number, in the same order.
    pub fn bits(self) -> u64 {
        let unsigned = |value: i32| u64::from(value.cast_unsigned() ^ (1 << 31));
        unsigned(self.x) << 32 | unsigned(self.y)
    }
}

/// A box of grid points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridBox {
    pub min: GridPoint,
    pub max: GridPoint,
}

impl GridBox {
    pub const EMPTY: Self = Self {
        min: GridPoint { x: i32::MAX, y: i32::MAX },
        max: GridPoint { x: i32::MIN, y: i32::MIN },
    };

    pub fn around(a: GridPoint, b: GridPoint) -> Self {
        Self {
            min: GridPoint { x: a.x.min(b.x), y: a.y.min(b.y) },
            max: GridPoint { x: a.x.max(b.x), y: a.y.max(b.y) },
        }
    }

    pub fn contains(self, point: GridPoint) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn include(&mut self, point: GridPoint) {
        self.merge(Self { min: point, max: point });
    }

    pub fn merge(&mut self, other: Self) {
        self.min = GridPoint { x: self.min.x.min(other.min.x), y: self.min.y.min(other.min.y) };
        self.max = GridPoint { x: self.max.x.max(other.max.x), y: self.max.y.max(other.max.y) };
    }

    /// Every cell that touches this box, which must not be empty.
    pub fn cells(self) -> CellBox {
        CellBox { min: self.min.cells().min, max: self.max.cell() }
    }
}
