//! A sampled distance field, positive inside, on which a landscape is sketched.

use super::noise::Random;
use crate::level::LevelError;
use crate::level::raster::{Around, Corner, Raster};
use crate::values::{Bounds, Point};

/// The distance between samples.
const SPACING: f64 = 8.0;
/// How far the samples go past the level, so that solid reaches its border squarely.
const MARGIN: f64 = 3.0 * SPACING;
/// How far from its outline a shape is felt. Distances are clamped to this.
pub(super) const REACH: f64 = 160.0;

/// A shape to sketch with.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A box with round corners of this radius.
    Block(Bounds, f64),
    /// A thick line, with a radius at each end.
    Limb((Point, f64), (Point, f64)),
}

impl Shape {
    fn bounds(self) -> Bounds {
        match self {
            Self::Block(bounds, _) => bounds,
            Self::Limb(a, b) => Bounds::new(a.0, b.0).grown(a.1.max(b.1)),
        }
    }

    fn depth(self, point: Point) -> f64 {
        match self {
            Self::Block(bounds, radius) => {
                let (offset, half) = (point - bounds.center(), bounds.size() * 0.5);
                let radius = radius.min(half.x).min(half.y);
                let (x, y) = (offset.x.abs() - half.x + radius, offset.y.abs() - half.y + radius);
                radius - Point::new(x.max(0.0), y.max(0.0)).length() - x.max(y).min(0.0)
            }
            Self::Limb((a, start), (b, end)) => {
                let line = b - a;
                let t = ((point - a).dot(line) / line.dot(line).max(1.0)).clamp(0.0, 1.0);
                start + (end - start) * t - (point - a - line * t).length()
            }
        }
    }
}

/// Covers the level from the origin to `size`.
#[derive(Clone)]
pub(super) struct Field {
    pub size: Point,
    columns: usize,
    rows: usize,
    values: Vec<f64>,
}

impl Field {
    pub fn new(size: Point, value: impl Fn(Point) -> f64) -> Self {
        let count = |length: f64| ((length + 2.0 * MARGIN) / SPACING) as usize + 2;
        let (columns, rows) = (count(size.x), count(size.y));
        let mut values = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(position(column as f64, row as f64))));
        }
        Self { size, columns, rows, values }
    }

    /// The value between samples. Past the last samples it stays as it is there.
    pub fn at(&self, point: Point) -> f64 {
        let split = |at: f64, count: usize| {
            let at = ((at + MARGIN) / SPACING).clamp(0.0, (count - 1) as f64);
            let index = (at as usize).min(count - 2);
            (index, at - index as f64)
        };
        let ((column, x), (row, y)) = (split(point.x, self.columns), split(point.y, self.rows));
        let along = |row: usize| {
            let pair = &self.values[row * self.columns + column..];
            pair[0] + (pair[1] - pair[0]) * x
        };
        along(row) + (along(row + 1) - along(row)) * y
    }

    /// Adds a shape, and fills the creases that it makes over about `blend`.
    pub fn add(&mut self, shape: Shape, blend: f64) {
        self.change(shape, |old, depth| smooth_max(old, depth, blend));
    }

    /// Removes a shape, and rounds the rims that it leaves over about `blend`.
    pub fn carve(&mut self, shape: Shape, blend: f64) {
        self.change(shape, |old, depth| -smooth_max(-old, depth, blend));
    }

    fn change(&mut self, shape: Shape, combine: impl Fn(f64, f64) -> f64) {
        let Bounds { min, max } = shape.bounds().grown(REACH);
        let index = |at: f64, count: usize| (((at + MARGIN) / SPACING) as usize).min(count - 1);
        for row in index(min.y, self.rows)..=index(max.y, self.rows) {
            for column in index(min.x, self.columns)..=index(max.x, self.columns) {
                let value = &mut self.values[row * self.columns + column];
                let depth = shape.depth(position(column as f64, row as f64));
                *value = combine(*value, depth).clamp(-REACH, REACH);
            }
        }
    }

    /// This field bent and roughened, so that its shapes no longer show. It bends more sideways
    /// than upwards, which makes walls overhang and leaves floors fit to walk on.
    pub fn weathered(&self, random: &mut Random) -> Self {
        let (lean, ledges) = (random.noise(340.0, 210.0), random.noise(170.0, 70.0));
        let (swell, bumps) = (random.noise(260.0, 420.0), random.noise(64.0, 64.0));
        Self::new(self.size, |point| {
            let sideways = 52.0 * lean.at(point) + 20.0 * ledges.at(point);
            self.at(point + Point::new(sideways, 36.0 * swell.at(point))) + 5.0 * bumps.at(point)
        })
    }

    /// The outlines of where the field is positive, cut to the level, without those around less
    /// than `min_area`.
    pub fn rings(&self, min_area: f64) -> Result<Vec<Vec<Point>>, LevelError> {
        let raster = Raster::new(self.columns, self.rows, |row, cells| {
            for (cell, &value) in cells.iter_mut().zip(&self.values[row * self.columns..]) {
                *cell = u8::from(value > 0.0);
            }
        });
        let mut rings = Vec::new();
        raster.outlines(&raster.borders()?, Around::Solid, |_, corners| {
            let ring = self.cut_to_level(&round_off(&self.crossings(corners)));
            let twice_area: f64 = pairs(&ring).map(|(a, b)| a.cross(b)).sum();
            if twice_area.abs() >= 2.0 * min_area {
                rings.push(ring);
            }
            Ok(())
        })?;
        Ok(rings)
    }

    /// Where the field is zero between each pair of samples that an outline parts.
    fn crossings(&self, corners: &[Corner]) -> Vec<Point> {
        let mut ring = Vec::new();
        for (from, to) in pairs(corners) {
            let (dx, dy) = (to.x - from.x, to.y - from.y);
            let heading = Point::new(dx.signum().into(), dy.signum().into());
            let start = position(f64::from(from.x) - 0.5, f64::from(from.y) - 0.5);
            let across = heading.perp() * SPACING;
            for step in 0..dx.abs() + dy.abs() {
                let inner = start + heading * ((f64::from(step) + 0.5) * SPACING) + across * 0.5;
                let (inside, outside) = (self.at(inner), self.at(inner - across).min(0.0));
                let share = inside / (inside - outside).max(1e-9);
                ring.push(inner - across * share.clamp(0.02, 0.98));
            }
        }
        ring
    }

    /// Moves what is outside the level onto its border, and drops points that add nothing there.
    fn cut_to_level(&self, ring: &[Point]) -> Vec<Point> {
        let mut kept: Vec<Point> = Vec::with_capacity(ring.len());
        for point in ring {
            let next = Point::new(point.x.clamp(0.0, self.size.x), point.y.clamp(0.0, self.size.y));
            if let [.., a, b] = kept[..]
                && (a.x == b.x && b.x == next.x || a.y == b.y && b.y == next.y)
            {
                kept.pop();
            }
            if kept.last() != Some(&next) {
                kept.push(next);
            }
        }
        kept
    }
}

fn position(column: f64, row: f64) -> Point {
    Point::new(column * SPACING - MARGIN, row * SPACING - MARGIN)
}

fn smooth_max(a: f64, b: f64, blend: f64) -> f64 {
    let overlap = (blend - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * blend)
}

/// Each item with the next, and the last with the first.
fn pairs<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Chaikin's corner cutting. A short edge becomes one point.
fn round_off(ring: &[Point]) -> Vec<Point> {
    let mut round = Vec::with_capacity(2 * ring.len());
    for (a, b) in pairs(ring) {
        if (b - a).length() < 0.6 * SPACING {
            round.push((a + b) * 0.5);
        } else {
            round.extend([a + (b - a) * 0.25, a + (b - a) * 0.75]);
        }
    }
    round
}
