//! Edges on the grid, and as a cell stores them.

use super::cell::{CellKey, Wall};
use super::segment::CellSegment;
use super::{Grid, GridBox, GridPoint};
use crate::values::{Edge, MaterialId, Surface};

/// What lies on either side of an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sides {
    pub left: MaterialId,
    pub right: MaterialId,
    pub surface: Surface,
}

impl Sides {
    /// What crossing from right to left [adds](MaterialId::plus) to the material.
    pub fn jump(self) -> i32 {
        i32::from(self.left.0) - i32::from(self.right.0)
    }

    pub fn flipped(self) -> Self {
        Self { left: self.right, right: self.left, ..self }
    }

    /// Whether solid meets air here.
    pub fn is_exposed(self) -> bool {
        self.left.is_solid() != self.right.is_solid()
    }

    /// With these materials, or `None` if the edge is then gone. It gets `surface` if that exposes it.
    #[inline]
    pub fn changed(self, left: MaterialId, right: MaterialId, surface: Surface) -> Option<Self> {
        let surface = if left.is_solid() && right.is_solid() {
            Surface::Original
        } else if self.is_exposed() && self.left.is_solid() == left.is_solid() {
            self.surface
        } else {
            surface
        };
        (left != right).then_some(Self { left, right, surface })
    }
}

/// An edge as a cell stores it, with `a < b`. Unless it is vertical, its left is above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellEdge {
    pub segment: CellSegment,
    pub sides: Sides,
}

impl CellEdge {
    /// From a segment that runs either way.
    pub fn along(CellSegment { a, b }: CellSegment, sides: Sides) -> Self {
        let sides = if a < b { sides } else { sides.flipped() };
        Self { segment: CellSegment { a: a.min(b), b: a.max(b) }, sides }
    }

    /// The wall that it lies on.
    pub fn wall(self) -> Option<Wall> {
        Wall::under(self.segment.a, self.segment.b)
    }

    pub fn global(self, cell: CellKey) -> GridEdge {
        GridEdge {
            a: cell.global(self.segment.a),
            b: cell.global(self.segment.b),
            sides: self.sides,
        }
    }
}

/// An edge in grid coordinates, running either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GridEdge {
    pub a: GridPoint,
    pub b: GridPoint,
    pub sides: Sides,
}

impl GridEdge {
    pub fn extent(self) -> GridBox {
        GridBox::around(self.a, self.b)
    }

    /// [`Self::extent`], for an edge with `a < b`.
    pub fn ascending_extent(self) -> GridBox {
        let Self { a, b, .. } = self;
        GridBox { min: GridPoint { y: a.y.min(b.y), ..a }, max: GridPoint { y: a.y.max(b.y), ..b } }
    }

    pub fn reversed(self) -> Self {
        Self { a: self.b, b: self.a, sides: self.sides.flipped() }
    }

    /// Turned so that `a < b`.
    pub fn ascending(self) -> Self {
        if self.a < self.b { self } else { self.reversed() }
    }

    /// Turned so that the higher material, and so never air, is on the left.
    pub fn solid_left(self) -> Self {
        if self.sides.left >= self.sides.right { self } else { self.reversed() }
    }

    /// Turned so that `material` is on the left, if it is on either side.
    pub fn around(self, material: MaterialId) -> Option<Self> {
        [self, self.reversed()].into_iter().find(|edge| edge.sides.left == material)
    }

    pub fn local(self, cell: CellKey) -> CellEdge {
        let Self { a, b, sides } = self.ascending();
        CellEdge { segment: CellSegment { a: cell.local(a), b: cell.local(b) }, sides }
    }

    /// Needs solid on the left.
    pub fn public(self, grid: Grid) -> Edge {
        let Sides { left, right, surface } = self.sides;
        Edge { a: grid.point(self.a), b: grid.point(self.b), left, right, surface }
    }
}
