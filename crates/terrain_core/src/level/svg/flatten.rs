//! Turns the curves of a path into rings, cut to the page.

use crate::level::Level;
use crate::level::LevelError;
use crate::values::{Bounds, Point};
use usvg::tiny_skia_path::{self, PathSegment};

/// The most lines for one curve. Only a curve far larger than the page would need more.
const MAX_LINES: f64 = 4096.0;

/// How far a flattened curve may be from the true one, in pixels.
const TOLERANCE: f64 = 0.05;
/// The terrain adds a vertex about this often along a long edge, in pixels.
const EDGE_LENGTH: f64 = 64.0;
/// What an edit costs however small it is, in vertices.
const SHAPE_COST: usize = 8;

/// Flattens paths and counts their vertices against the limit.
pub(super) struct Flattener {
    page: Bounds,
    /// The size of a pixel in terrain units.
    pixel: f64,
    vertices: usize,
}

impl Flattener {
    pub fn new(page: Bounds, pixel: f64) -> Self {
        Self { page, pixel, vertices: 0 }
    }

    /// The rings of a path whose points `place` moves to terrain units, and whether it has some
    /// and all are outside the page.
    pub fn rings(
        &mut self,
        path: &tiny_skia_path::Path,
        place: impl Fn(Point) -> Point,
    ) -> Result<(Vec<Vec<Point>>, bool), LevelError> {
        let place =
            |point: tiny_skia_path::Point| place(Point::new(point.x.into(), point.y.into()));
        let mut rings = Vec::new();
        let mut ring = Vec::new();
        for segment in path.segments() {
            let (from, before) = (ring.last().copied().unwrap_or_default(), ring.len());
            match segment {
                PathSegment::MoveTo(to) => {
                    rings.push(std::mem::replace(&mut ring, vec![place(to)]))
                }
                PathSegment::LineTo(to) => ring.push(place(to)),
                PathSegment::QuadTo(control, to) => {
                    let (control, to) = (place(control) * (2.0 / 3.0), place(to));
                    self.add_curve([from, from / 3.0 + control, to / 3.0 + control, to], &mut ring);
                }
                PathSegment::CubicTo(a, b, to) => {
                    self.add_curve([from, place(a), place(b), place(to)], &mut ring);
                }
                // A move always follows, and filling closes every ring.
                PathSegment::Close => {}
            }
            self.count(ring.len().saturating_sub(before).max(1))?;
        }
        rings.push(ring);
        let is_flat = |ring: &Vec<Point>| {
            ring.windows(2).all(|edge| (edge[0] - ring[0]).cross(edge[1] - ring[0]) == 0.0)
        };
        let has_area = !rings.iter().all(is_flat);
        let rings: Vec<_> =
            rings.into_iter().map(|ring| self.cut(ring)).filter(|ring| ring.len() >= 3).collect();
        // A small file can repeat a page-sized shape a million times through `use` or clip paths.
        let edges = rings.iter().flat_map(|ring| ring.windows(2));
        let length: f64 = edges.map(|edge| (edge[1] - edge[0]).length()).sum();
        self.count(SHAPE_COST.saturating_add((length / (EDGE_LENGTH * self.pixel)) as usize))?;
        let is_outside = has_area && rings.is_empty();
        Ok((rings, is_outside))
    }

    fn count(&mut self, vertices: usize) -> Result<(), LevelError> {
        self.vertices = self.vertices.saturating_add(vertices);
        if self.vertices > Level::MAX_VERTICES { Err(LevelError::TooDetailed) } else { Ok(()) }
    }

    /// Wang's formula gives the number of lines. A small curve gets a finer tolerance, so that a
    /// small circle keeps its area.
    fn add_curve(&self, [a, b, c, d]: [Point; 4], ring: &mut Vec<Point>) {
        let bend = (a - b * 2.0 + c).length().max((b - c * 2.0 + d).length());
        let length = (b - a).length() + (c - b).length() + (d - c).length();
        let tolerance =
            (length / 400.0 / self.pixel).clamp(TOLERANCE / 8.0, TOLERANCE) * self.pixel;
        let lines = (0.75 * bend / tolerance).sqrt().ceil().min(MAX_LINES);
        ring.extend((1..lines as u32).map(|index| {
            let t = f64::from(index) / lines;
            let s = 1.0 - t;
            a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
        }));
        ring.push(d);
    }

    /// Sutherland-Hodgman, which keeps the winding number of every point on the page. It comes
    /// before the terrain's own clipping because a shape may reach beyond the terrain's range.
    fn cut(&self, ring: Vec<Point>) -> Vec<Point> {
        let Bounds { min, max } = self.page;
        if ring.iter().all(|&point| self.page.contains(point)) {
            return ring;
        }
        let ring = keep(&ring, |p| p.x - min.x, |p| Point::new(min.x, p.y));
        let ring = keep(&ring, |p| max.x - p.x, |p| Point::new(max.x, p.y));
        let ring = keep(&ring, |p| p.y - min.y, |p| Point::new(p.x, min.y));
        keep(&ring, |p| max.y - p.y, |p| Point::new(p.x, max.y))
    }
}

/// The part of a ring where `depth` is not negative. `onto_border` removes a crossing's rounding.
fn keep(
    ring: &[Point],
    depth: impl Fn(Point) -> f64,
    onto_border: impl Fn(Point) -> Point,
) -> Vec<Point> {
    let mut kept = Vec::with_capacity(ring.len());
    for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        if depth(a) >= 0.0 {
            kept.push(a);
        }
        if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
            // From the inner end, so that an edge shared by two shapes is cut at one point.
            let (inner, outer) = if depth(a) >= 0.0 { (a, b) } else { (b, a) };
            let share = depth(inner) / (depth(inner) - depth(outer));
            kept.push(onto_border(inner + (outer - inner) * share));
        }
    }
    kept
}
