//! The square cells that divide the grid, their walls, and the spots within one.

use super::{CELL, CELL_SHIFT, GridBox, GridPoint};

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

    /// A point that is within this cell or on its walls.
    pub fn spot(self, point: GridPoint) -> Spot {
        let origin = self.origin();
        Spot::new(point.x - origin.x, point.y - origin.y)
    }

    /// The point within this cell, moved to the nearest wall if it is outside.
    pub fn local(self, point: GridPoint) -> Spot {
        let origin = self.origin();
        Spot::new((point.x - origin.x).clamp(0, CELL), (point.y - origin.y).clamp(0, CELL))
    }

    /// The cell that owns an edge which crosses no wall. It owns its left and bottom walls.
    pub fn owning(a: GridPoint, b: GridPoint) -> Self {
        GridBox::around(a, b).min.cell()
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
pub(crate) struct CellBox {
    pub min: CellKey,
    pub max: CellKey,
}

impl CellBox {
    pub fn square(min: CellKey, side: i32) -> Self {
        Self { min, max: CellKey { row: min.row + side - 1, col: min.col + side - 1 } }
    }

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

    pub fn intersection(self, other: Self) -> Option<Self> {
        let min =
            CellKey { row: self.min.row.max(other.min.row), col: self.min.col.max(other.min.col) };
        let max =
            CellKey { row: self.max.row.min(other.max.row), col: self.max.col.min(other.max.col) };
        (min.row <= max.row && min.col <= max.col).then_some(Self { min, max })
    }

    /// Its row or column along one side.
    pub fn side(self, wall: Wall) -> Self {
        let Self { min, max } = self;
        match wall {
            Wall::Left => Self { min, max: CellKey { col: min.col, ..max } },
            Wall::Bottom => Self { min, max: CellKey { row: min.row, ..max } },
            Wall::Right => Self { min: CellKey { col: max.col, ..min }, max },
            Wall::Top => Self { min: CellKey { row: max.row, ..min }, max },
        }
    }

    pub fn keys(self) -> impl Iterator<Item = CellKey> {
        (self.min.row..=self.max.row)
            .flat_map(move |row| (self.min.col..=self.max.col).map(move |col| CellKey { row, col }))
    }

    pub fn extent(self) -> GridBox {
        GridBox { min: self.min.origin(), max: self.max.global(Spot::new(CELL, CELL)) }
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
