//! Brushes made of whole pixels.
//!
//! Each row of pixels is cut into spans by the brush's edges. The outline has a corner wherever the
//! end of a span is in one of two neighbouring rows and not in the other. Along a line between rows,
//! those corners are joined in pairs; and each is joined to the next one above or below it.

use super::Brush;
use crate::grid::{Grid, RANGE};
use crate::limits::MAX_EDGES;
use crate::values::{Error, FillRule, Point, non_negative};

/// Where an edge passes the centres of a row: left of the centre of this column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Passage {
    row: i32,
    column: i32,
    winding: i32,
}

struct Corner {
    at: Point,
    /// The corner at the other end of its upright side.
    partner: usize,
}

impl Brush {
    /// The pixels whose centres are in this brush, for pixel art. Pixels are squares of the side
    /// `size`, and one has a corner at `origin`: give a corner of the level's bounds.
    ///
    /// ```
    /// use terrain_core::{Brush, Terrain};
    ///
    /// let crater = Brush::circle([0.0, 0.0], 4.0).snapped(2.0, [0.0, 0.0])?;
    /// assert_eq!(Terrain::from_brush(crater)?.area(), 12.0 * 4.0);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`bounds`](Self::bounds); if `size` is not between 1e-9 and 1e9; or if the brush is more than
    /// 2^28 pixels from `origin`, or passes more rows than an edit may have edges.
    pub fn snapped(&self, size: impl Into<f64>, origin: impl Into<Point>) -> Result<Self, Error> {
        let (size, origin) = (non_negative("the pixel's size", size.into())?, origin.into());
        Grid::new(size)?;
        let mut passages = self.passages(size, origin)?;
        passages.sort_unstable();
        let mut corners = corners(&passages, self.fill());
        let mut rings = Vec::new();
        for first in (0..corners.len()).step_by(2) {
            let (mut ring, mut at) = (Vec::new(), first);
            while corners[at].partner != usize::MAX {
                ring.reserve(if rings.is_empty() && at == first { corners.len() } else { 0 });
                ring.extend([at, at ^ 1].map(|corner| origin + corners[corner].at * size));
                corners[at].partner = usize::MAX;
                at = std::mem::replace(&mut corners[at ^ 1].partner, usize::MAX);
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
        Ok(Self::rings(rings, FillRule::EvenOdd))
    }

    fn passages(&self, size: f64, origin: Point) -> Result<Vec<Passage>, Error> {
        // In pixels, with their centres at whole numbers.
        let in_pixels = |point: Point| {
            let point = self.place(point);
            let at = (point - origin) / size - Point::new(0.5, 0.5);
            match at.x.abs().max(at.y.abs()) {
                _ if !(point.is_finite() && origin.is_finite()) => {
                    Err(Error::NotFinite { what: "a coordinate" })
                }
                far if far <= f64::from(RANGE) => Ok(at),
                _ => Err(Error::OutOfRange { point, range: f64::from(RANGE) * size }),
            }
        };
        let ceil = |value: f64| value as i32 + i32::from(f64::from(value as i32) < value);
        let mut passages = Vec::with_capacity(128);
        if let Some((center, radius)) = self.as_circle().filter(|_| self.transform().is_none()) {
            let corner = Point::new(1.0, 1.0) * non_negative("the radius", radius)?;
            let (_, _, at) =
                (in_pixels(center - corner)?, in_pixels(center + corner)?, in_pixels(center)?);
            return circle_passages(at, radius / size);
        }
        // Curves are traced as for a level with pixels of this size.
        let grid = Grid::new((size / 256.0).max(1e-9))?;
        self.trace(grid, &mut Vec::with_capacity(64), |ring| {
            let Some(&last) = ring.last() else { return Ok(()) };
            let mut from = in_pixels(last)?;
            for &to in ring {
                let to = in_pixels(to)?;
                let (low, high, winding) =
                    if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
                let rows = ceil(low.y)..ceil(high.y);
                if (passages.len() + rows.len()) as u64 > MAX_EDGES {
                    return Err(Error::TooComplex { what: "edges", limit: MAX_EDGES });
                }
                passages.extend(rows.map(|row| {
                    let x = low.x + (high.x - low.x) * (f64::from(row) - low.y) / (high.y - low.y);
                    Passage { row, column: ceil(x), winding }
                }));
                from = to;
            }
            Ok(())
        })?;
        Ok(passages)
    }
}

/// Exact, and without the centres that are on the circle, so that a crater is symmetric.
fn circle_passages(center: Point, radius: f64) -> Result<Vec<Passage>, Error> {
    let within =
        |middle: f64, half: f64| (middle - half).floor() as i32 + 1..(middle + half).ceil() as i32;
    let rows = within(center.y, radius);
    if 2 * rows.len() as u64 > MAX_EDGES {
        return Err(Error::TooComplex { what: "edges", limit: MAX_EDGES });
    }
    let span = |row: i32| {
        let rise = f64::from(row) - center.y;
        let columns = within(center.x, (radius * radius - rise * rise).max(0.0).sqrt());
        let ends = [(columns.start, 1), (columns.end.max(columns.start), -1)];
        ends.map(|(column, winding)| Passage { row, column, winding })
    };
    Ok(rows.flat_map(span).collect())
}

/// The corners of the outline, from sorted passages. Corners `2n` and `2n + 1` share a level side.
fn corners(passages: &[Passage], fill: FillRule) -> Vec<Corner> {
    let mut corners = Vec::<Corner>::with_capacity(2 * passages.len());
    // The ends of the spans of a row, each with the corner at which its upright side began.
    let (mut below, mut above) = (Vec::<(i32, usize)>::new(), Vec::new());
    let mut join = |y: i32, below: &[(i32, usize)], above: &mut [(i32, usize)]| {
        let (mut low, mut high) = (0, 0);
        while low < below.len() || high < above.len() {
            let [old, new] =
                [below.get(low), above.get(high)].map(|it| it.map_or(i32::MAX, |it| it.0));
            let (index, at) = (corners.len(), Point::new(old.min(new).into(), y.into()));
            if old == new {
                above[high].1 = below[low].1;
            } else if old < new {
                corners[below[low].1].partner = index;
                corners.push(Corner { at, partner: below[low].1 });
            } else {
                above[high].1 = index;
                corners.push(Corner { at, partner: index });
            }
            (low, high) = (low + usize::from(old <= new), high + usize::from(new <= old));
        }
    };
    let mut top = i32::MIN;
    for row in passages.chunk_by(|a, b| a.row == b.row) {
        if row[0].row != top {
            join(top, &below, &mut []);
            below.clear();
        }
        above.clear();
        let mut winding = 0;
        for column in row.chunk_by(|a, b| a.column == b.column) {
            winding += column.iter().map(|passage| passage.winding).sum::<i32>();
            if fill.contains(winding) != (above.len() % 2 == 1) {
                above.push((column[0].column, 0));
            }
        }
        join(row[0].row, &below, &mut above);
        std::mem::swap(&mut below, &mut above);
        top = row[0].row + 1;
    }
    join(top, &below, &mut []);
    corners
}
