//! The documented piece rules, applied to whole-map polygons in exact arithmetic.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use terrain_core::{Bounds, LoosePieces, PieceAnchor, PieceRules, Point, Polygon, Terrain};

/// A point in grid steps.
type Spot = [i64; 2];
/// With solid on its left.
type Side = [Spot; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Stays,
    CutOff,
    Crumb,
}

/// What an edit can do to the solid.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Removes,
    Fills,
    Paints,
}

/// How a part's parents are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Descent {
    Documented,
    /// By overlap alone, which is the same unless pieces come within a step of each other.
    Overlap,
}

pub struct Shape {
    sides: Vec<Side>,
    min: Spot,
    max: Spot,
    /// Twice the area in square steps.
    area: i64,
}

fn spot(point: Point, step: f64) -> Spot {
    [point.x, point.y].map(|value| (value / step).round() as i64)
}

fn cross([a, b]: Side, c: Spot) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// How far `c` is along the side, times the side's length.
fn along([a, b]: Side, c: Spot) -> i64 {
    (b[0] - a[0]) * (c[0] - a[0]) + (b[1] - a[1]) * (c[1] - a[1])
}

/// How much of `side` the `other` runs along in the same direction, times the length of `side`.
fn shared(side: Side, other: Side) -> i64 {
    if cross(side, other[0]) != 0 || cross(side, other[1]) != 0 {
        return 0;
    }
    (along(side, other[1]).min(along(side, side[1])) - along(side, other[0]).max(0)).max(0)
}

/// Compares the heights at `x` of two sides that run to the right.
fn compare(first: Side, second: Side, x: i64) -> Ordering {
    let height = |[a, b]: Side| {
        (i128::from(a[1] * (b[0] - a[0]) + (b[1] - a[1]) * (x - a[0])), i128::from(b[0] - a[0]))
    };
    let (first, second) = (height(first), height(second));
    (first.0 * second.1).cmp(&(second.0 * first.1))
}

impl Shape {
    pub fn all(polygons: &[Polygon], step: f64) -> Vec<Self> {
        let shape = |polygon: &Polygon| {
            let ring = |ring: &[Point]| -> Vec<Side> {
                let ends = |i: usize| [ring[i], ring[(i + 1) % ring.len()]];
                (0..ring.len()).map(|i| ends(i).map(|point| spot(point, step))).collect()
            };
            let sides: Vec<_> = polygon.rings().flat_map(ring).collect();
            let values = |axis: usize| sides.iter().map(move |side| side[0][axis]);
            let min = [0, 1].map(|axis| values(axis).min().unwrap());
            let max = [0, 1].map(|axis| values(axis).max().unwrap());
            Self { area: sides.iter().map(|&side| cross(side, min)).sum(), min, max, sides }
        };
        polygons.iter().map(shape).collect()
    }

    /// Enough to tell it from the other pieces of its terrain.
    pub fn name(&self) -> (Spot, Spot, i64) {
        (self.min, self.max, self.area)
    }

    fn is_near(&self, min: Spot, max: Spot) -> bool {
        (0..2).all(|axis| self.min[axis] <= max[axis] && min[axis] <= self.max[axis])
    }

    /// The floors and roofs of the solid between two x with no vertex between them, from the bottom up.
    fn column(&self, left: i64, right: i64) -> Vec<Side> {
        let sides = self.sides.iter().map(|&[a, b]| [a.min(b), a.max(b)]);
        let mut sides: Vec<_> = sides.filter(|[a, b]| a[0] <= left && right <= b[0]).collect();
        sides.sort_by(|&a, &b| compare(a, b, left).then(compare(a, b, right)));
        sides
    }

    /// Two trapezoids in one column overlap if each one's roof is somewhere above the other's floor.
    fn overlaps(&self, other: &Self) -> bool {
        if !self.is_near(other.min, other.max) {
            return false;
        }
        let span = self.min[0].max(other.min[0])..=self.max[0].min(other.max[0]);
        let stops = self.sides.iter().chain(&other.sides).map(|side| side[0][0]);
        let mut stops: Vec<_> = stops.filter(|x| span.contains(x)).collect();
        stops.sort_unstable();
        stops.dedup();
        stops.windows(2).any(|ends| {
            let (ours, theirs) = (self.column(ends[0], ends[1]), other.column(ends[0], ends[1]));
            let is_above = |roof, floor| ends.iter().any(|&x| compare(roof, floor, x).is_gt());
            ours.chunks(2)
                .any(|a| theirs.chunks(2).any(|b| is_above(a[1], b[0]) && is_above(b[1], a[0])))
        })
    }

    /// The `region` has its corners on the grid.
    fn touches(&self, region: Bounds, step: f64) -> bool {
        let (min, max) = (spot(region.min, step), spot(region.max, step));
        let corners = [min, max, [min[0], max[1]], [max[0], min[1]]];
        let meets = |&side @ [a, b]: &Side| {
            (0..2).all(|i| a[i].min(b[i]) <= max[i] && min[i] <= a[i].max(b[i]))
                && corners.iter().any(|&corner| cross(side, corner) >= 0)
                && corners.iter().any(|&corner| cross(side, corner) <= 0)
        };
        let is_right = |&&side @ [a, b]: &&Side| {
            (a[1] <= min[1]) != (b[1] <= min[1]) && (cross(side, min) > 0) == (a[1] < b[1])
        };
        self.sides.iter().any(meets) || self.sides.iter().filter(is_right).count() % 2 == 1
    }
}

/// A terrain as the oracle sees it.
pub struct Map {
    pub shapes: Vec<Shape>,
    is_anchored: Vec<bool>,
    /// The exposed edges, each with all that it says.
    surface: BTreeSet<(Side, u8, u8)>,
    step: f64,
}

impl Map {
    pub fn of(terrain: &Terrain, rules: &PieceRules) -> Self {
        let step = terrain.step();
        let shapes = Shape::all(&terrain.polygons(), step);
        let mut is_anchored = vec![false; shapes.len()];
        for anchor in &rules.anchors {
            let patches = match *anchor {
                PieceAnchor::Material(material) => Shape::all(&terrain.polygons_of(material), step),
                _ => Vec::new(),
            };
            for (shape, is_anchored) in shapes.iter().zip(&mut is_anchored) {
                *is_anchored = *is_anchored
                    || matches!(*anchor, PieceAnchor::Region(it) if shape.touches(it, step))
                    || patches.iter().any(|patch| patch.overlaps(shape));
            }
        }
        let surface = terrain.edges().filter(|edge| edge.is_surface()).map(|edge| {
            ([spot(edge.a, step), spot(edge.b, step)], edge.left.0, edge.surface as u8)
        });
        Self { shapes, is_anchored, surface: surface.collect(), step }
    }

    fn owner(&self, edge: Side) -> usize {
        let has = |shape: &Shape| {
            shape.is_near(edge[0], edge[0]) && shape.sides.iter().any(|&it| shared(edge, it) > 0)
        };
        self.shapes.iter().position(has).unwrap()
    }

    /// Each piece of `self` with each piece of `after` that comes from it.
    fn kin(&self, after: &Self, descent: Descent) -> BTreeSet<(usize, usize)> {
        let kept = self.surface.intersection(&after.surface);
        let by_edge: BTreeSet<_> = kept
            .filter(|_| descent == Descent::Documented)
            .map(|edge| (self.owner(edge.0), after.owner(edge.0)))
            .collect();
        let mut kin = by_edge.clone();
        for (parent, old) in self.shapes.iter().enumerate() {
            let is_lost = self.is_anchored[parent] && by_edge.iter().all(|it| it.0 != parent);
            for (part, new) in after.shapes.iter().enumerate() {
                if (is_lost || by_edge.iter().all(|it| it.1 != part)) && old.overlaps(new) {
                    kin.insert((parent, part));
                }
            }
        }
        kin
    }

    /// The fate of each piece of `after`, which is this map edited with no piece rules.
    pub fn fates(&self, after: &Self, rules: &PieceRules, kind: Kind, by: Descent) -> Vec<Fate> {
        let kin = self.kin(after, by);
        let largest = |parent: usize| {
            let parts = kin.range((parent, 0)..(parent + 1, 0)).map(|it| it.1);
            parts.min_by_key(|&part| (Reverse(after.shapes[part].area), part))
        };
        let is_new = |&side: &Side| {
            let old = self.shapes.iter().flat_map(|shape| &shape.sides);
            old.map(|&old| shared(side, old)).sum::<i64>() < along(side, side[1])
        };
        let fate = |(part, shape): (usize, &Shape)| {
            let mut parents = kin.iter().filter(|it| it.1 == part).map(|it| it.0).peekable();
            let is_let_go = match parents.peek() {
                None => kind != Kind::Fills,
                _ => parents.any(|it| self.is_anchored[it] || largest(it) != Some(part)),
            };
            let is_small = shape.area as f64 * 0.5 * self.step * self.step < rules.min_area;
            if is_small && kind != Kind::Paints && shape.sides.iter().any(is_new) {
                Fate::Crumb
            } else if is_let_go && !after.is_anchored[part] && rules.loose != LoosePieces::Float {
                Fate::CutOff
            } else {
                Fate::Stays
            }
        };
        after.shapes.iter().enumerate().map(fate).collect()
    }
}
