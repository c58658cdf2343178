//! The integer grid that every vertex lies on, and its division into square cells.
//!
//! Overflow budget. Grid coordinates are within ±2^28, so differences take 29 bits and twice a
//! cross product 60: `i64` holds all global arithmetic. Coordinates within a cell are at most
//! 2^14, so twice a cross product is at most 2^30: `i32` holds all local arithmetic.

use crate::{Bounds, Error, Point};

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
        let Point { x, y } = self.steps(point);
        let range = f64::from(RANGE);
        if x.abs() <= range && y.abs() <= range {
            // Adding 1.5 * 2^52 leaves the nearest integer in the low bits. That is much faster than
            // `floor` on targets with no such instruction.
            const SHIFT: f64 = (3_u64 << 51) as f64;
            let floor = |value: f64| {
                (value + SHIFT).to_bits() as i32 - i32::from(value + SHIFT - SHIFT > value)
            };
            Ok(GridPoint { x: floor(x + 0.5), y: floor(y + 0.5) })
        } else if point.is_finite() {
            Err(Error::OutOfRange { point, range: range * self.step })
        } else {
            Err(Error::NotFinite { what: "a coordinate" })
        }
    }

    /// The point in grid steps, not rounded.
    pub fn steps(self, point: Point) -> Point {
        point * self.per_unit
    }

    pub fn point(self, point: GridPoint) -> Point {
        Point::new(point.x.into(), point.y.into()) * self.step
    }

    pub fn bounds(self, extent: Extent) -> Bounds {
        Bounds { min: self.point(extent.min), max: self.point(extent.max) }
    }

    /// The area in square units, from twice the area in square steps.
    pub fn area(self, doubled: i64) -> f64 {
        doubled as f64 * 0.5 * self.step * self.step
    }

    /// The cells that own an edge which may touch `bounds`.
    pub fn window(self, bounds: Bounds) -> Window {
        let cell = |point: Point, margin: f64| {
            let limit = f64::from(RANGE + CELL);
            let clamp = |value: f64| (value + margin).clamp(-limit, limit) as i32;
            let Point { x, y } = self.steps(point);
            GridPoint { x: clamp(x), y: clamp(y) }.cell()
        };
        Window { min: cell(bounds.min, -2.0), max: cell(bounds.max, 2.0) }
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
    pub fn cells(self) -> Window {
        Window { min: Self { x: self.x - 1, y: self.y - 1 }.cell(), max: self.cell() }
    }

    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    /// Positive when `point` is left of the line from `self` to `end`.
    pub fn orient(self, end: Self, point: Self) -> i64 {
        let from_here = |other: Self| Self { x: other.x - self.x, y: other.y - self.y };
        from_here(end).cross(from_here(point))
    }

    /// The point as one number, in the same order.
    pub fn bits(self) -> u64 {
        let unsigned = |value: i32| u64::from(value.cast_unsigned() ^ (1 << 31));
        unsigned(self.x) << 32 | unsigned(self.y)
    }
}

/// A box of grid points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub min: GridPoint,
    pub max: GridPoint,
}

impl Extent {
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
    pub fn cells(self) -> Window {
        Window { min: self.min.cells().min, max: self.max.cell() }
    }
}

/// The place of a cell, ordered by row and then column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellKey {
    pub row: i32,
    pub col: i32,
}

impl CellKey {
    pub fn origin(self) -> GridPoint {
        GridPoint { x: self.col << CELL_SHIFT, y: self.row << CELL_SHIFT }
    }

    pub fn global(self, spot: Spot) -> GridPoint {
        let origin = self.origin();
        GridPoint { x: origin.x + spot.x(), y: origin.y + spot.y() }
    }

    /// The point within this cell, moved to the nearest wall if it is outside.
    pub fn local(self, point: GridPoint) -> Spot {
        let origin = self.origin();
        Spot::new((point.x - origin.x).clamp(0, CELL), (point.y - origin.y).clamp(0, CELL))
    }

    /// The cell that owns an edge which crosses no wall. It owns its left and bottom walls.
    pub fn owning(a: GridPoint, b: GridPoint) -> Self {
        Extent::around(a, b).min.cell()
    }

    pub fn across(self, wall: Wall) -> Self {
        match wall {
            Wall::Left => Self { col: self.col - 1, ..self },
            Wall::Right => Self { col: self.col + 1, ..self },
            Wall::Bottom => Self { row: self.row - 1, ..self },
            Wall::Top => Self { row: self.row + 1, ..self },
        }
    }
}

/// A box of cells, `max` included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub min: CellKey,
    pub max: CellKey,
}

impl Window {
    pub fn grown(self, cells: i32) -> Self {
        Self {
            min: CellKey { row: self.min.row - cells, col: self.min.col - cells },
            max: CellKey { row: self.max.row + cells, col: self.max.col + cells },
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: CellKey {
                row: self.min.row.min(other.min.row),
                col: self.min.col.min(other.min.col),
            },
            max: CellKey {
                row: self.max.row.max(other.max.row),
                col: self.max.col.max(other.max.col),
            },
        }
    }

    pub fn keys(self) -> impl Iterator<Item = CellKey> {
        (self.min.row..=self.max.row)
            .flat_map(move |row| (self.min.col..=self.max.col).map(move |col| CellKey { row, col }))
    }

    pub fn extent(self) -> Extent {
        Extent { min: self.min.origin(), max: self.max.global(Spot::new(CELL, CELL)) }
    }
}

/// One of a cell's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wall {
    Left,
    Bottom,
    Right,
    Top,
}

impl Wall {
    pub const ALL: [Self; 4] = [Self::Left, Self::Bottom, Self::Right, Self::Top];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// Whether edges on this wall belong to this cell rather than to its neighbour.
    pub fn is_owned(self) -> bool {
        matches!(self, Self::Left | Self::Bottom)
    }

    /// Whether the cell is on the left when going up or right along this wall.
    pub fn has_cell_on_left(self) -> bool {
        matches!(self, Self::Right | Self::Bottom)
    }

    /// The spot `distance` steps up or right along this wall.
    pub fn spot(self, distance: i32) -> Spot {
        match self {
            Self::Left => Spot::new(0, distance),
            Self::Bottom => Spot::new(distance, 0),
            Self::Right => Spot::new(CELL, distance),
            Self::Top => Spot::new(distance, CELL),
        }
    }

    /// The inverse of [`Self::spot`].
    pub fn distance(self, spot: Spot) -> i32 {
        if matches!(self, Self::Left | Self::Right) { spot.y() } else { spot.x() }
    }

    /// The wall that the segment lies on.
    pub fn under(a: Spot, b: Spot) -> Option<Self> {
        let off_wall = (a.0 ^ b.0) | (a.0 & Spot::new(CELL - 1, CELL - 1).0);
        if off_wall >> 16 == 0 {
            Some(if a.x() == 0 { Self::Left } else { Self::Right })
        } else if off_wall & 0xffff == 0 {
            Some(if a.y() == 0 { Self::Bottom } else { Self::Top })
        } else {
            None
        }
    }
}

/// A grid point relative to a cell's lower left corner: x and y in `0..=CELL`, packed so that one
/// comparison orders spots by x and then y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot(pub u32);

impl Spot {
    pub const fn new(x: i32, y: i32) -> Self {
        Self((x << 16 | y).cast_unsigned())
    }

    pub fn x(self) -> i32 {
        (self.0 >> 16).cast_signed()
    }

    pub fn y(self) -> i32 {
        (self.0 & 0xffff).cast_signed()
    }

    /// Across and then up or down. It orders the pixels that a segment from here meets.
    pub fn steps_to(self, other: Self) -> i32 {
        (other.x() - self.x()).abs() + (other.y() - self.y()).abs()
    }

    pub fn is_on_wall(self) -> bool {
        (self.x() & (CELL - 1) == 0) | (self.y() & (CELL - 1) == 0)
    }
}
