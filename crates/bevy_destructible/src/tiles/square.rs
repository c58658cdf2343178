//! Boxes in grid steps. Their borders are part of them.

use bevy::math::{IRect, IVec2};
use terrain_core::cells::{SIDE, Span};
use terrain_core::{Bounds, Point};

pub(crate) fn rect([a, b]: Span) -> IRect {
    IRect::from_corners(a.into(), b.into())
}

pub(crate) fn around(spans: impl IntoIterator<Item = Span>) -> Option<IRect> {
    spans.into_iter().map(rect).reduce(|all, next| all.union(next))
}

pub(crate) fn touch(a: IRect, b: IRect) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}

/// One cell of a tile.
pub(crate) fn cell_of(tile: IRect, cell: usize) -> IRect {
    let side = tile.width() / SIDE as i32;
    let min = tile.min + IVec2::new((cell % SIDE) as i32, (cell / SIDE) as i32) * side;
    IRect { min, max: min + side }
}

/// The same bits as the terrain gives for that vertex.
pub(crate) fn point(steps: impl Into<IVec2>, step: f64) -> Point {
    Point::from(steps.into().as_dvec2()) * step
}

pub(crate) fn in_units(area: IRect, step: f64) -> Bounds {
    Bounds { min: point(area.min, step), max: point(area.max, step) }
}
