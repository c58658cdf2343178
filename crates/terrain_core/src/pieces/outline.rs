//! Follows a ring through the index, edge by edge.

use std::hint::select_unpredictable;

use bytemuck::cast;
use wide::{CmpEq, i32x8};

use crate::contour::is_sharper_left;
use crate::grid::{CellEdge, CellKey, GridEdge, GridPoint, Quad, Spot, ones};
use crate::index::{Cell, Index};

pub(super) const CLOSED: &str = "every ring of a terrain is closed";

/// The edge from `b` on the ring that comes from `a`. `cell` is the last one looked in.
#[inline]
pub(super) fn next_edge<'a>(
    index: &'a Index,
    cell: &mut Cell<'a>,
    a: GridPoint,
    b: GridPoint,
) -> GridEdge {
    // Nearly every vertex is within a cell and has just the two edges.
    if !b.spot().is_on_wall() && cell.key == b.cell() && cell.edges.len() <= 64 {
        let meeting = Quad::bits(cell.edges, |quad| quad.ending_at(b.spot()));
        let rest = meeting & meeting.wrapping_sub(1);
        if rest != 0 && rest & (rest - 1) == 0 {
            let [first, second] = [meeting, rest].map(|bits| bits.trailing_zeros() as usize);
            let is_arriving = cell.edges[first].segment.ends_at(cell.key.spot(a));
            let CellEdge { segment, sides } =
                cell.edges[select_unpredictable(is_arriving, second, first)];
            let end = Spot(segment.a.0 ^ segment.b.0 ^ b.spot().0);
            let sides = select_unpredictable(segment.b == end, sides, sides.flipped());
            return GridEdge { a: b, b: cell.key.global(end), sides };
        }
    }
    sharpest(index, cell, a, b)
}

/// Where each of one cell's inner edges starts, with solid on its left. Laid out like this, they are
/// searched several times as fast, which pays after a few steps in the cell.
#[derive(Default)]
pub(super) struct Starts {
    key: Option<CellKey>,
    spots: Vec<[u32; 8]>,
}

impl Starts {
    /// Has to be called when the index has changed.
    pub fn forget(&mut self) {
        self.key = None;
    }

    /// The end of the [`next_edge`].
    #[inline]
    pub fn next_point<'a>(
        &mut self,
        index: &'a Index,
        cell: &mut Cell<'a>,
        a: GridPoint,
        b: GridPoint,
    ) -> GridPoint {
        /// Each match adds this and its position, so the sum tells one match from several.
        const MATCH: i32 = 1 << 12;
        if !b.spot().is_on_wall() && cell.key == b.cell() && cell.edges.len() < MATCH as usize {
            if self.key != Some(cell.key) {
                self.read(*cell);
            }
            let wanted = i32x8::splat(b.spot().0.cast_signed());
            let (mut sum, mut marks) = (i32x8::ZERO, i32x8::new([0, 1, 2, 3, 4, 5, 6, 7]) + MATCH);
            for &spots in &self.spots {
                (sum, marks) = (sum + (wanted.cmp_eq(cast::<_, i32x8>(spots)) & marks), marks + 8);
            }
            if let Some(edge) = cell.inner().get((sum.reduce_add() - MATCH) as usize) {
                return cell.key.global(Spot(edge.segment.a.0 ^ edge.segment.b.0 ^ b.spot().0));
            }
        }
        sharpest(index, cell, a, b).b
    }

    fn read(&mut self, cell: Cell) {
        const NOWHERE: u32 = u32::MAX;
        self.key = Some(cell.key);
        self.spots.clear();
        self.spots.resize(cell.inner().len().div_ceil(8), [NOWHERE; 8]);
        for (start, CellEdge { segment, sides }) in
            self.spots.as_flattened_mut().iter_mut().zip(cell.inner())
        {
            let backwards = select_unpredictable(sides.left.is_solid(), NOWHERE, segment.b.0);
            *start = select_unpredictable(sides.right.is_solid(), backwards, segment.a.0);
        }
    }
}

fn sharpest<'a>(index: &'a Index, cell: &mut Cell<'a>, a: GridPoint, b: GridPoint) -> GridEdge {
    let (mut best, last): (Option<GridEdge>, _) = (None, *cell);
    for key in b.cells().keys() {
        let here = if last.key == key { last } else { index.cell(key) };
        for edges in here.edges.chunks(64) {
            for at in ones(Quad::bits(edges, |quad| quad.ending_at(key.spot(b)))) {
                let edge = edges[at].global(key).solid_left();
                if edge.a == b
                    && edge.sides.is_exposed()
                    && best.is_none_or(|best| is_sharper_left(a, b, edge.b, best.b))
                {
                    (best, *cell) = (Some(edge), here);
                }
            }
        }
    }
    best.expect(CLOSED)
}
