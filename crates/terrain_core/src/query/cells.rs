//! Walks over the cells of a terrain's index, in the terrain's own space.
//!
//! Both walks look a little way first and then twice as far each time, until they are past the best
//! answer so far. So they cost what they pass, and step over empty stretches of a row for free. They
//! visit each cell once, but an edge on a wall is in two cells. Inner borders are left out.

use super::face::noise;
use super::hit::length;
use super::member::Member;
use crate::grid::{CELL, CellBox, CellKey};
use crate::index::Cell;
use crate::values::{Bounds, Edge, Point};

/// Visits the surface edges of every cell that comes within `radius` of `origin + heading * t`, for
/// `t` up to `limit`. `visit` returns the new limit.
pub(super) fn along(
    member: &Member<'_>,
    origin: Point,
    heading: Point,
    radius: f64,
    mut limit: f64,
    mut visit: impl FnMut(Edge) -> f64,
) {
    let Some(cells) = Cells::new(member, origin) else { return };
    let margin = radius + cells.slack;
    let times = |bounds: Bounds| {
        let Bounds { min, max } = bounds.grown(margin);
        let (x, y) =
            (slab(origin.x, heading.x, min.x, max.x), slab(origin.y, heading.y, min.y, max.y));
        (x.0.max(y.0).max(0.0), x.1.min(y.1))
    };
    let (mut start, exit) = times(cells.bounds);
    let (mut span, mut done) = ((cells.size + margin) / length(heading), -1.0);
    while start <= exit.min(limit) && done < exit.min(limit) {
        let end = (start + span).min(exit).min(limit);
        let range = |origin: f64, heading: f64, from: f64, to: f64| {
            let (a, b) = (origin + heading * from, origin + heading * to);
            (a.min(b) - margin - cells.slack, a.max(b) + margin + cells.slack)
        };
        for row in cells.rows(range(origin.y, heading.y, start, end)) {
            let bottom = f64::from(row) * cells.size;
            let (from, to) =
                slab(origin.y, heading.y, bottom - margin, bottom + cells.size + margin);
            let columns =
                range(origin.x, heading.x, from.max(start).min(end), to.min(end).max(start));
            for cell in cells.in_row(row, columns) {
                let (entry, leave) = times(cells.bounds_of(cell.key));
                if done < entry && entry <= end.min(leave).min(limit) {
                    cells.surface(cell).for_each(|edge| limit = visit(edge));
                }
            }
        }
        (start, done, span) = (end, end, span * 2.0);
    }
}

/// Visits the surface edges of every cell within `limit` of `center`. `visit` returns the new limit.
pub(super) fn near(
    member: &Member<'_>,
    center: Point,
    mut limit: f64,
    mut visit: impl FnMut(Edge) -> f64,
) {
    let Some(cells) = Cells::new(member, center) else { return };
    let gap = |value: f64, min: f64, max: f64| (min - value).max(value - max).max(0.0);
    let distance = |Bounds { min, max }: Bounds| {
        let offset = Point::new(gap(center.x, min.x, max.x), gap(center.y, min.y, max.y));
        (length(offset) - cells.slack).max(0.0)
    };
    let nearest = distance(cells.bounds);
    let farthest = nearest + length(cells.bounds.size()) + 2.0 * cells.slack;
    let (mut span, mut done) = (cells.size * 0.25 + cells.slack, -1.0);
    while nearest <= limit && done < limit.min(farthest) {
        let end = (nearest + span).min(limit);
        let radius = end + 2.0 * cells.slack;
        for row in cells.rows((center.y - radius, center.y + radius)) {
            let bottom = f64::from(row) * cells.size;
            let rise = gap(center.y, bottom, bottom + cells.size).min(radius);
            let chord = ((radius - rise) * (radius + rise)).sqrt();
            for cell in cells.in_row(row, (center.x - chord, center.x + chord)) {
                let distance = distance(cells.bounds_of(cell.key));
                if done < distance && distance <= end.min(limit) {
                    cells.surface(cell).for_each(|edge| limit = visit(edge));
                }
            }
        }
        (done, span) = (end, span * 2.0);
    }
}

/// The range of `t` for which `origin + heading * t` is between `min` and `max`.
fn slab(origin: f64, heading: f64, min: f64, max: f64) -> (f64, f64) {
    if heading == 0.0 {
        let always = if (min..=max).contains(&origin) { f64::INFINITY } else { f64::NEG_INFINITY };
        return (-always, always);
    }
    let (a, b) = ((min - origin) / heading, (max - origin) / heading);
    (a.min(b), a.max(b))
}

/// A terrain's index, measured in the terrain's units.
struct Cells<'a> {
    member: &'a Member<'a>,
    reach: CellBox,
    bounds: Bounds,
    /// The side of a cell.
    size: f64,
    /// More than any rounding error of the walk.
    slack: f64,
}

impl<'a> Cells<'a> {
    fn new(member: &'a Member<'a>, origin: Point) -> Option<Self> {
        let terrain = member.terrain;
        let reach = terrain.index.reach().filter(|_| origin.is_finite())?;
        let (grid, step) = (terrain.grid, terrain.step());
        let bounds = grid.bounds(reach.extent());
        Some(Self {
            member,
            reach,
            bounds,
            size: step * f64::from(CELL),
            slack: step + noise(origin),
        })
    }

    fn bounds_of(&self, key: CellKey) -> Bounds {
        self.member.terrain.grid.bounds(CellBox { min: key, max: key }.extent())
    }

    /// The numbers of the rows or columns that a range of coordinates meets, within `min..=max`.
    fn numbers(&self, (low, high): (f64, f64), min: i32, max: i32) -> (i32, i32) {
        // Counting from before `min` makes the cast, which truncates, round down.
        let number = |value: f64| {
            (value / self.size - f64::from(min - 1)).clamp(0.0, f64::from(max - min + 2)) as i32
                + min
                - 1
        };
        (number(low).max(min), number(high).min(max))
    }

    fn rows(&self, range: (f64, f64)) -> std::ops::RangeInclusive<i32> {
        let (first, last) = self.numbers(range, self.reach.min.row, self.reach.max.row);
        first..=last
    }

    fn in_row(&self, row: i32, range: (f64, f64)) -> impl Iterator<Item = Cell<'a>> {
        let (first, last) = self.numbers(range, self.reach.min.col, self.reach.max.col);
        self.member
            .terrain
            .index
            .row_from(CellKey { row, col: first })
            .take_while(move |cell| cell.key.col <= last)
    }

    fn surface(&self, cell: Cell<'a>) -> impl Iterator<Item = Edge> {
        let member = self.member;
        let exposed =
            cell.edges.iter().filter(|it| member.is_surface(it.sides.left, it.sides.right));
        exposed
            .map(move |edge| member.solid_left(edge.global(cell.key).public(member.terrain.grid)))
    }
}
