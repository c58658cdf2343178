//! Slow and plain answers to compare with.

use i_overlay::core::fill_rule::FillRule as TheirFill;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use terrain_core::{Bounds, Brush, FillRule, PieceRules, Point, Polygon, Terrain};

pub type Rings = Vec<Vec<[f64; 2]>>;

pub fn slab(left: f64, bottom: f64, right: f64, top: f64) -> Brush {
    Bounds::new([left, bottom], [right, top]).into()
}

pub fn ground(left: f64, bottom: f64, right: f64, top: f64) -> Terrain {
    Terrain::from_brush(slab(left, bottom, right, top)).unwrap()
}

pub fn with_rules(mut terrain: Terrain, rules: PieceRules) -> Terrain {
    terrain.set_piece_rules(rules).unwrap();
    terrain
}

pub fn areas(terrains: &[Terrain]) -> Vec<f64> {
    terrains.iter().map(Terrain::area).collect()
}

pub fn plain<'a>(rings: impl IntoIterator<Item = &'a [Point]>) -> Rings {
    rings.into_iter().map(|ring| ring.iter().map(|&point| point.into()).collect()).collect()
}

pub fn rings_of(polygons: &[Polygon]) -> Rings {
    plain(polygons.iter().flat_map(Polygon::rings))
}

/// i_overlay's answer, on a grid far finer than ours.
pub fn overlay(subject: &Rings, clip: &Rings, operation: OverlayRule, fill: FillRule) -> Rings {
    let fill = if fill == FillRule::EvenOdd { TheirFill::EvenOdd } else { TheirFill::NonZero };
    subject.overlay(clip, operation, fill).into_iter().flatten().collect()
}

pub fn sides(rings: &Rings) -> impl Iterator<Item = (Point, Point)> + '_ {
    rings.iter().flat_map(|ring| {
        ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| (a.into(), b.into()))
    })
}

pub fn area(rings: &Rings) -> f64 {
    let origin = sides(rings).next().map_or(Point::ZERO, |side| side.0);
    sides(rings).map(|(a, b)| (a - origin).cross(b - origin)).sum::<f64>() / 2.0
}

pub fn length(rings: &Rings) -> f64 {
    sides(rings).map(|(a, b)| (b - a).length()).sum()
}

pub fn is_inside(rings: &Rings, fill: FillRule, point: Point) -> bool {
    let crossing =
        |(a, b): (Point, Point)| match (a.y <= point.y, b.y <= point.y, (b - a).cross(point - a)) {
            (true, false, side) if side > 0.0 => 1,
            (false, true, side) if side < 0.0 => -1,
            _ => 0,
        };
    let winding: i32 = sides(rings).map(crossing).sum();
    if fill == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
}

pub fn distance((a, b): (Point, Point), point: Point) -> f64 {
    let along =
        if a == b { 0.0 } else { ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0) };
    (a + (b - a) * along - point).length()
}

/// How many seeds a property test runs: `usual`, times `SEED_FACTOR` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}
