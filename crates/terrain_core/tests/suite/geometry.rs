//! The exact predicates, against listed answers and integer arithmetic.

use fastrand::Rng;
use terrain_core::geometry::*;
use terrain_core::{FillRule, Point, Polygon};

fn segment(ax: f64, ay: f64, bx: f64, by: f64) -> Segment {
    Segment::new((ax, ay), (bx, by)).unwrap()
}

fn meeting(x: f64, y: f64, first: f64, second: f64) -> Meeting {
    Meeting { point: Point::new(x, y), first, second }
}

fn ring(points: &[(i32, i32)]) -> Vec<Point> {
    points.iter().map(|&(x, y)| Point::new(x.into(), y.into())).collect()
}

fn polygon(outer: &[(i32, i32)], holes: &[&[(i32, i32)]]) -> Polygon {
    Polygon { outer: ring(outer), holes: holes.iter().map(|hole| ring(hole)).collect() }
}

#[test]
fn crossing_gives_the_point_and_both_parameters() {
    let found = intersect(segment(1., 1., 4., 3.), segment(2., 1., 4., 5.));
    assert_eq!(found, Intersection::Crossing(meeting(2.5, 2., 0.5, 0.25)));
}

#[test]
fn collinear_segments_overlap_touch_or_are_apart() {
    let shared = Intersection::Overlapping(segment(2., 0., 4., 0.).into());
    assert_eq!(intersect(segment(0., 0., 4., 0.), segment(2., 0., 6., 0.)), shared);
    assert_eq!(intersect(segment(0., 0., 4., 0.), segment(6., 0., 2., 0.)), shared);
    let touching = intersect(segment(0., 0., 2., 0.), segment(2., 0., 4., 0.));
    assert_eq!(touching, Intersection::Touching(meeting(2., 0., 1., 0.)));
    let apart = intersect(segment(0., 0., 1., 0.), segment(2., 0., 4., 0.));
    assert_eq!(apart, Intersection::CollinearApart);
}

#[test]
fn zero_length_segment_is_a_point() {
    let base = segment(0., 0., 4., 0.);
    let touching = Intersection::Touching(meeting(2., 0., 0., 0.5));
    assert_eq!(intersect(segment(2., 0., 2., 0.), base), touching);
    assert_eq!(intersect(segment(5., 0., 5., 0.), base), Intersection::CollinearApart);
    assert_eq!(intersect(base, segment(2., 1., 2., 1.)), Intersection::Apart);
}

#[test]
fn near_miss_is_a_miss() {
    let found = intersect(segment(0., 0., 1., 0.), segment(1.05, -1., 1.05, 1.));
    assert_eq!(found, Intersection::LinesMeetOutside(meeting(1.05, 0., 1.05, 0.5)));
    assert!(!found.is_hit());
}

#[test]
fn nearly_parallel_segments_are_not_parallel() {
    let found = intersect(segment(0., 0., 8193., 8192.), segment(0., 0., 8192., 8191.));
    assert_eq!(found, Intersection::Touching(meeting(0., 0., 0., 0.)));
    // Both differences round to (1, 1), but the first is 1e-30 shorter in x.
    let found = intersect(segment(1e-30, 0., 1., 1.), segment(0., 2., 1., 3.));
    assert!(matches!(found, Intersection::LinesMeetOutside(_)), "{found:?}");
}

#[test]
fn short_line_has_no_tolerance() {
    let line = Line::through((0., 0.), (0.05, 0.)).unwrap();
    assert!(line.contains((10., 0.)));
    assert!(!line.contains((0., 50.)));
    assert!(!line.contains((10., f64::from_bits(1))));
}

#[test]
fn bad_input_is_refused() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let error = Some(GeometryError::NotFinite);
        assert_eq!(Segment::new((0., bad), (1., 1.)).err(), error);
        assert_eq!(Ray::new((bad, 0.), (1., 1.)).err(), error);
        assert_eq!(Line::new((0., 0.), (1., bad)).err(), error);
        assert_eq!(orientation((0., 0.), (1., 1.), (bad, 0.)).err(), error);
        assert_eq!(cross((0., 0.), (bad, 1.), (1., 0.)).err(), error);
        assert_eq!(point_in_ring((0., 0.), &[Point::new(bad, 0.)], FillRule::NonZero).err(), error);
        assert!(!segment(0., 0., 1., 0.).contains((bad, 0.)));
        assert!(!Ray::new((0., 0.), (1., 0.)).unwrap().contains((bad, 0.)));
    }
    assert_eq!(Ray::new((1., 1.), (0., 0.)), Err(GeometryError::NoDirection));
    assert_eq!(Line::through((1., 1.), (1., 1.)), Err(GeometryError::NoDirection));
}

#[test]
fn extreme_magnitudes_keep_exact_answers() {
    let (huge, tiny) = (f64::MAX, f64::from_bits(1));
    let found = intersect(segment(-huge, -huge, huge, huge), segment(-huge, huge, huge, -huge));
    assert_eq!(found, Intersection::Crossing(meeting(0., 0., 0.5, 0.5)));
    assert_eq!(
        orientation((-huge, -huge), (huge, huge), (0., tiny)),
        Ok(Orientation::CounterClockwise)
    );
    assert_eq!(orientation((-huge, -huge), (huge, huge), (tiny, tiny)), Ok(Orientation::Collinear));
    assert_eq!(cross((0., 0.), (0., tiny), (tiny, 0.)), Ok(-tiny));
    assert_eq!(cross((1., 1.), (4., 1.), (1., 3.)), Ok(6.));
    assert_eq!(cross((1., 1.), (2., 2.), (3., 3.)), Ok(0.));
}

#[test]
fn orientation_agrees_with_shewchuk_on_nearly_collinear_points() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let size = f64::from(1 << rng.u32(..30));
        let a = Point::new(rng.f64() - 0.5, rng.f64() - 0.5);
        let b = Point::new(rng.f64() - 0.5, rng.f64() - 0.5) * size;
        let c = a + (b - a) * rng.f64();
        let [p, q, r] = [a, b, c].map(|Point { x, y }| robust::Coord { x, y });
        let expected = robust::orient2d(p, q, r).partial_cmp(&0.);
        assert_eq!(cross(a, b, c).unwrap().partial_cmp(&0.), expected, "{a:?} {b:?} {c:?}");
    }
}

type Whole = [i64; 2];

/// A straight as integers: the range of its parameter is `low..=high`, with `FAR` for no end.
#[derive(Clone, Copy, Debug)]
struct Model {
    origin: Whole,
    along: Whole,
    low: i64,
    high: i64,
}

const FAR: i64 = 1000;

impl Model {
    fn random(rng: &mut Rng) -> Self {
        let mut point = || [rng.i64(-2..=2), rng.i64(-2..=2)];
        let (origin, along) = (point(), point());
        let kinds = if along == [0, 0] { 1 } else { 3 };
        let (low, high) = [(0, 1), (0, FAR), (-FAR, FAR)][rng.usize(..kinds)];
        Self { origin, along, low, high }
    }

    fn at(self, t: i64) -> Whole {
        [self.origin[0] + self.along[0] * t, self.origin[1] + self.along[1] * t]
    }

    fn scaled(self, scale: f64) -> Straight {
        let point = |[x, y]: Whole| Point::new(x as f64, y as f64) * scale;
        match (self.low, self.high) {
            (0, 1) => Segment::new(point(self.origin), point(self.at(1))).unwrap().into(),
            (0, _) => Ray::new(point(self.origin), point(self.along)).unwrap().into(),
            _ => Line::through(point(self.origin), point(self.at(1))).unwrap().into(),
        }
    }
}

/// The relation's name, and the ends of what is shared.
fn oracle(a: Model, b: Model) -> (&'static str, Vec<Point>) {
    let det = |p: Whole, q: Whole| p[0] * q[1] - p[1] * q[0];
    let point = |[x, y]: Whole| Point::new(x as f64, y as f64);
    let gap = [b.origin[0] - a.origin[0], b.origin[1] - a.origin[1]];
    let whole = det(a.along, b.along);
    if whole != 0 {
        let parts = [(a, det(gap, b.along)), (b, det(gap, a.along))];
        let slack = parts.map(|(model, part)| {
            let (part, whole) = (part * whole.signum(), whole.abs());
            (part - model.low * whole).min(model.high * whole - part)
        });
        let name =
            ["outside", "touching", "crossing"][(slack[0].min(slack[1]).signum() + 1) as usize];
        return (name, vec![point(a.origin) + point(a.along) * (parts[0].1 as f64 / whole as f64)]);
    }
    let points = [a, b].iter().filter(|model| model.along == [0, 0]).count();
    if det(gap, a.along) != 0 || det(gap, b.along) != 0 || (points == 2 && gap != [0, 0]) {
        return (if points == 0 { "parallel" } else { "apart" }, vec![]);
    }
    let [a, b] = [a, b].map(|model| {
        let (p, q) = (model.at(model.low), model.at(model.high));
        (p.min(q), p.max(q))
    });
    let (low, high) = (a.0.max(b.0), a.1.min(b.1));
    match low.cmp(&high) {
        std::cmp::Ordering::Greater => ("collinear", vec![]),
        std::cmp::Ordering::Equal => ("touching", vec![point(low)]),
        std::cmp::Ordering::Less => (
            "overlapping",
            [low, high].map(point).into_iter().filter(|p| p.length() < 100.).collect(),
        ),
    }
}

#[test]
fn intersections_agree_with_integers_at_every_scale() {
    let mut rng = Rng::with_seed(2);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..30_000 {
        let (a, b) = (Model::random(&mut rng), Model::random(&mut rng));
        let (expected, expected_points) = oracle(a, b);
        seen.insert(expected);
        for scale in [1., libm::scalbn(1., 1000), libm::scalbn(1., -1020)] {
            let found = intersect(a.scaled(scale), b.scaled(scale));
            let met = |meeting: Meeting| {
                for (model, t) in [(a, meeting.first), (b, meeting.second)] {
                    let [origin, along] =
                        [model.origin, model.along].map(|[x, y]| Point::new(x as f64, y as f64));
                    assert!(
                        (origin + along * t - meeting.point / scale).length() < 1e-12,
                        "{a:?} {b:?}"
                    );
                }
                vec![meeting.point]
            };
            let (name, points) = match found {
                Intersection::Crossing(meeting) => ("crossing", met(meeting)),
                Intersection::Touching(meeting) => ("touching", met(meeting)),
                Intersection::LinesMeetOutside(meeting) => ("outside", met(meeting)),
                Intersection::Overlapping(Straight::Segment(s)) => {
                    ("overlapping", vec![s.start(), s.end()])
                }
                Intersection::Overlapping(Straight::Ray(ray)) => {
                    let ahead = ray.origin() + ray.direction() * 20.;
                    for model in [a, b] {
                        assert!(
                            intersect(model.scaled(scale), Segment::new(ahead, ahead).unwrap())
                                .is_hit()
                        );
                    }
                    ("overlapping", vec![ray.origin()])
                }
                Intersection::Overlapping(Straight::Line(_)) => ("overlapping", vec![]),
                Intersection::CollinearApart => ("collinear", vec![]),
                Intersection::Parallel => ("parallel", vec![]),
                Intersection::Apart => ("apart", vec![]),
            };
            assert_eq!(
                (name, points.len()),
                (expected, expected_points.len()),
                "{a:?} {b:?} {scale}"
            );
            for wanted in &expected_points {
                assert!(
                    points.iter().any(|&p| (p / scale - *wanted).length() < 1e-12),
                    "{a:?} {b:?}"
                );
            }
        }
    }
    assert_eq!(seen.len(), 7);
}

const SQUARE: &[(i32, i32)] = &[(0, 0), (10, 0), (10, 10), (0, 10)];
const HOLE: &[(i32, i32)] = &[(4, 4), (6, 4), (6, 6), (4, 6)];

#[test]
fn point_is_inside_outside_or_on_the_boundary() {
    let frame = polygon(SQUARE, &[HOLE]);
    let at = |x: f64, y: f64| point_in_polygon((x, y), &frame).unwrap();
    assert_eq!([at(1., 4.), at(7., 6.)], [Location::Inside; 2]);
    assert_eq!([at(5., 5.), at(-1., 0.), at(-1., 10.), at(5., -1e-300)], [Location::Outside; 4]);
    assert_eq!([at(0., 0.), at(10., 3.), at(5., 6.)], [Location::Boundary; 3]);

    let twice = ring(&[SQUARE, SQUARE].concat());
    assert_eq!(point_in_ring((5., 5.), &twice, FillRule::NonZero), Ok(Location::Inside));
    assert_eq!(point_in_ring((5., 5.), &twice, FillRule::EvenOdd), Ok(Location::Outside));
    assert_eq!(point_in_ring((5., 5.), &[], FillRule::EvenOdd), Ok(Location::Outside));
}

#[test]
fn polygon_within_polygon_is_more_than_its_vertices() {
    let within = |inner: &Polygon, outer: &Polygon| polygon_within_polygon(inner, outer).unwrap();
    let (square, frame, hole) =
        (polygon(SQUARE, &[]), polygon(SQUARE, &[HOLE]), polygon(HOLE, &[]));
    assert!(within(&square, &square) && within(&frame, &frame) && within(&frame, &square));
    assert!(!within(&square, &frame) && !within(&hole, &frame) && !within(&square, &hole));
    let notched = polygon(&[(0, 0), (10, 0), (10, 10), (5, 5), (0, 10)], &[]);
    assert!(within(&notched, &square) && !within(&square, &notched));
    assert!(!within(&polygon(&[(0, 10), (5, 5), (10, 10)], &[]), &notched));
    assert!(!within(&polygon(&[(0, 10), (10, 10)], &[]), &notched));
}

#[test]
fn polygon_within_polygon_agrees_with_dense_sampling() {
    let mut rng = Rng::with_seed(3);
    // Star-shaped rings on a tiny grid, which share vertices and edges all the time.
    let star = |rng: &mut Rng, reach: i32| {
        let spokes = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        let mut points = Vec::new();
        for (index, (x, y)) in spokes.into_iter().enumerate() {
            let size = rng.i32(1..=reach);
            if index % 2 == 0 || rng.bool() {
                points.push((x * size, y * size));
            }
        }
        if rng.bool() {
            points.reverse();
        }
        polygon(&points, &[])
    };
    let mut counts = [0; 2];
    for _ in 0..300 {
        let (inner, outer) = (star(&mut rng, 2), star(&mut rng, 3));
        let mut samples =
            (0..81 * 81).map(|i| Point::new(f64::from(i % 81 - 40), f64::from(i / 81 - 40)) / 16.);
        let expected = samples.all(|point| {
            point_in_polygon(point, &inner) == Ok(Location::Outside)
                || point_in_polygon(point, &outer) != Ok(Location::Outside)
        });
        assert_eq!(polygon_within_polygon(&inner, &outer), Ok(expected), "{inner:?} {outer:?}");
        counts[usize::from(expected)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}
