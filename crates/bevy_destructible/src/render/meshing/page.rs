//! Small textures that are drawn over the fill's own triangles, and so lie exactly on the solid.

use bevy::math::{IRect, IVec2};
use terrain_core::cells::CELLS;

use crate::tiles::{cell_of, touch};

/// A square within one tile, with a value at each node of a lattice. There are nodes on all four
/// sides, which neighbours share, so no seam shows.
pub(in crate::render) struct Page {
    /// In grid steps.
    pub square: IRect,
    /// Outside this, the triangles are left to other pages. It is open where `square` ends on a cell's
    /// wall: the middle of a pixel can be outside the triangle that is drawn in it.
    pub crop: IRect,
    /// The spacing of the nodes, in grid steps.
    pub texel: i32,
    /// One byte or four for each node, in rows from the bottom.
    pub bytes: Vec<u8>,
    /// The cells of the tile that it is drawn on, a bit for each.
    pub(super) cells: u16,
}

impl Page {
    /// `None` unless it `shows` something on one of the tile's cells.
    pub fn new(
        tile: IRect,
        square: IRect,
        texel: i32,
        bytes: &[u8],
        shows: impl Fn(IRect) -> bool,
    ) -> Option<Self> {
        let is_drawn = |cell: IRect| touch(cell.inflate(-1), square) && shows(cell);
        let cells = (0..CELLS).filter(|&at| is_drawn(cell_of(tile, at))).map(|at| 1 << at).sum();
        let open = |corner: IVec2, far: i32| {
            let is_on_wall = ((corner - tile.min) % cell_of(tile, 0).size()).cmpeq(IVec2::ZERO);
            IVec2::select(is_on_wall, IVec2::splat(far), corner)
        };
        let crop = IRect { min: open(square.min, i32::MIN), max: open(square.max, i32::MAX) };
        (cells != 0).then(|| Self { square, crop, texel, bytes: bytes.to_vec(), cells })
    }
}
