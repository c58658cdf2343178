//! The materials at a whole grid of points.
//!
//! Only the top row is asked point by point. Each edge then adds the difference between its materials
//! to the point below it in every column that it passes, and the rows are summed downwards, many
//! bytes at a time. Edges that share a vertex place it alike, so no column can slip between them.

use std::ops::Range;

use super::TerrainGroup;
use super::face::noise;
use super::member::Member;
use crate::grid::{CELL, GridEdge, GridPoint, Spot};
use crate::values::{Bounds, MaterialId, Point};

/// Moves each point off any edge that it lies on, to the side that `material_at` gives. In steps.
const BIAS: Point = Point::new(1.0 / (1 << 20) as f64, -1.0 / (1 << 10) as f64);
/// More than `material_at` can misplace a point by, in steps.
const BLUR: f64 = 1.0 / (1 << 22) as f64;
const BATCH: usize = 64;
const SHIFT: f64 = (3_u64 << 51) as f64;

impl TerrainGroup<'_> {
    /// As [`Terrain::materials_in`](crate::Terrain::materials_in). Where terrains overlap, the first
    /// one shows.
    pub fn materials_in(&self, region: Bounds, columns: usize, picture: &mut [MaterialId]) {
        picture.fill(MaterialId::AIR);
        let Some(rows) = picture.len().checked_div(columns) else { return };
        let size = region.size();
        if rows == 0 || !(size.is_finite() && size.x > 0.0 && size.y > 0.0) {
            return;
        }
        let pitch = Point::new(size.x / columns as f64, -size.y / rows as f64);
        let first = Point::new(region.min.x, region.max.y) + pitch * 0.5;
        let mut sums = Vec::new();
        for member in self.members() {
            let Some(lattice) = Lattice::new(member, first, pitch, [columns, rows]) else {
                continue;
            };
            lattice.sample(member, &mut sums);
            let ([left, top], [width, _]) = (lattice.start, lattice.size);
            for (row, found) in picture.chunks_exact_mut(columns).skip(top).zip(sums.chunks(width))
            {
                for (shown, &material) in row[left..].iter_mut().zip(found) {
                    *shown = if shown.is_solid() { *shown } else { material };
                }
            }
        }
    }
}

/// The part of a picture that one terrain may cover, in that terrain's grid steps.
struct Lattice {
    /// Its first column and row in the picture, and how many of each it has.
    start: [usize; 2],
    size: [usize; 2],
    /// Its first point, and the ways to the next column and row.
    origin: Point,
    across: Point,
    down: Point,
    /// The rows of the inverse of `across` and `down`.
    inverse: [Point; 2],
}

impl Lattice {
    fn new(member: &Member<'_>, first: Point, pitch: Point, size: [usize; 2]) -> Option<Self> {
        let grid = member.terrain.grid;
        let [across, down] = [Point::new(pitch.x, 0.0), Point::new(0.0, pitch.y)]
            .map(|way| grid.steps(member.local_vector(way)));
        let area = Some(across.cross(down)).filter(|area| area.is_normal())?;
        let origin = grid.steps(member.local_point(first)) + BIAS;
        let inverse = [down.perp() / -area, across.perp() / area];
        let whole = Self { start: [0, 0], size, origin, across, down, inverse };

        let corners = member.terrain.rough_bounds()?.corners();
        let covered = Bounds::around(corners.map(|corner| whole.place(grid.steps(corner))))?;
        let Bounds { min, max } = covered.grown(1.0);
        let start = [next(min.x, size[0]), next(min.y, size[1])];
        let end = [next(max.x, size[0]), next(max.y, size[1])];
        (start[0] < end[0] && start[1] < end[1]).then(|| Self {
            start,
            size: [end[0] - start[0], end[1] - start[1]],
            origin: whole.point(start[0], start[1]),
            ..whole
        })
    }

    fn point(&self, column: usize, row: usize) -> Point {
        self.origin + self.across * column as f64 + self.down * row as f64
    }

    /// A point's column and row, not rounded.
    fn place(&self, point: Point) -> Point {
        let offset = point - self.origin;
        Point::new(self.inverse[0].dot(offset), self.inverse[1].dot(offset))
    }

    /// Fills `sums` with the material at each point.
    fn sample(&self, member: &Member<'_>, sums: &mut Vec<MaterialId>) {
        let (terrain, [columns, rows]) = (member.terrain, self.size);
        let ask = |column, row| terrain.material_at(self.point(column, row) * terrain.step());
        sums.clear();
        sums.extend((0..columns).map(|column| ask(column, 0)));
        sums.resize(columns * rows, MaterialId::AIR);

        let corners = [(0, 0), (columns - 1, 0), (0, rows - 1), (columns - 1, rows - 1)];
        let corners = corners.map(|(column, row)| self.point(column, row) * terrain.step());
        let window = terrain.grid.window(Bounds::around(corners).unwrap_or_default());
        let blur = self.inverse.map(|row| row.length() * (BLUR + noise(self.origin)) + 1e-9);
        let turn = if self.across.cross(self.down) > 0.0 { 1 } else { -1 };
        // Columns whose first point is so near an edge that it may have been put on the other side.
        let mut doubtful = Vec::new();
        let place = |end: GridPoint| self.place(Point::new(end.x.into(), end.y.into()));
        for cell in terrain.index.cells_in(window) {
            let mut add = |edge: GridEdge| {
                let (a, b, jump) = (place(edge.a), place(edge.b), edge.sides.jump() * turn);
                let jump = if a.x <= b.x { jump } else { -jump };
                let slope = (b.y - a.y) / (b.x - a.x);
                for column in next(a.x.min(b.x), columns)..next(a.x.max(b.x), columns) {
                    let row = next(a.y + (column as i64 as f64 - a.x) * slope, rows);
                    if 0 < row && row < rows {
                        let sum = &mut sums[row * columns + column];
                        *sum = sum.plus(jump);
                    }
                }
            };
            // In a small picture most edges pass no column. They are sifted out without a branch.
            for edges in cell.inner().chunks(BATCH) {
                let (mut passing, mut count) = ([0; BATCH], 0);
                for (index, edge) in (0_u8..).zip(edges) {
                    let GridEdge { a, b, .. } = edge.global(cell.key);
                    passing[count % BATCH] = index;
                    count += usize::from(gap(place(a).x) != gap(place(b).x));
                }
                passing[..count]
                    .iter()
                    .for_each(|&it| add(edges[usize::from(it)].global(cell.key)));
            }
            cell.owned_seams().for_each(|edge| add(edge.global(cell.key)));

            let (low, high) = (cell.key.origin(), cell.key.global(Spot::new(CELL, CELL)));
            let corners =
                [low, high, GridPoint { x: low.x, ..high }, GridPoint { y: low.y, ..high }];
            if corners.iter().any(|&corner| place(corner).y <= 2.0 * blur[1]) {
                let near =
                    |edge: GridEdge| beside_top_row(place(edge.a), place(edge.b), blur, columns);
                doubtful.extend(cell.owned().flat_map(near));
            }
        }
        for row in 1..rows {
            let (above, below) = sums[(row - 1) * columns..].split_at_mut(columns);
            below.iter_mut().zip(above).for_each(|(sum, above)| *sum = sum.plus(above.0.into()));
        }
        doubtful.sort_unstable();
        doubtful.dedup();
        for column in doubtful {
            (0..rows).for_each(|row| sums[row * columns + column] = ask(column, row));
        }
        if member.skips_any() {
            sums.iter_mut()
                .filter(|it| !member.is_solid(**it))
                .for_each(|it| *it = MaterialId::AIR);
        }
    }
}

/// The columns whose first point may be within `blur`, across and down, of the edge from `a` to `b`.
fn beside_top_row(a: Point, b: Point, blur: [f64; 2], columns: usize) -> Range<usize> {
    if a.y.min(b.y) > blur[1] || a.y.max(b.y) < -blur[1] {
        return 0..0;
    }
    let x = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
    let [p, q] = if a.y == b.y { [a.x, b.x] } else { [x(-blur[1]), x(blur[1])] };
    next(p.min(q) - blur[0], columns)..next(p.max(q) + blur[0], columns)
}

/// Names the gap between two whole numbers that holds `value`. One that is whole goes to either side.
///
/// Adding 1.5 * 2^52 rounds to a whole number, much faster than `floor` on targets with no such
/// instruction.
#[inline]
fn gap(value: f64) -> u64 {
    (value + 0.5 + SHIFT).to_bits()
}

/// The number of the column or row that follows `value`'s [`gap`], from 0 to `count`.
#[inline]
fn next(value: f64, count: usize) -> usize {
    (gap(value.max(-1.0).min(count as i64 as f64 - 0.5)).saturating_sub(SHIFT.to_bits())) as usize
}
