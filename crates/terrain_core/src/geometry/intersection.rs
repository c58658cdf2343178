//! How two segments, rays or lines relate.

use super::determinant::{self, Wide};
use super::{Line, Ray, Segment, Straight};
use crate::values::{Bounds, Point};

/// The one point where two segments, rays or lines meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    /// The point. It is exact when it is an end of either, and rounded otherwise.
    pub point: Point,
    /// Its parameter on the first. On a zero-length segment it is 0.
    pub first: f64,
    /// Its parameter on the second.
    pub second: f64,
}

/// How two segments, rays or lines relate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intersection {
    /// They share one point, which is an end of neither.
    Crossing(Meeting),
    /// They share one point, which is an end of at least one.
    Touching(Meeting),
    /// They share this stretch, which runs the way of the first unless it is a ray of the second.
    /// It is a segment whenever either of them is.
    Overlapping(Straight),
    /// They lie on one line and share no point.
    CollinearApart,
    /// They lie on different parallel lines.
    Parallel,
    /// Their lines meet here, beyond an end of at least one. Nearly parallel lines can meet
    /// further away than an `f64` reaches, which gives infinite values.
    LinesMeetOutside(Meeting),
    /// One is a zero-length segment off the other's line, or both are, at different points.
    Apart,
}

impl Intersection {
    /// Whether they share a point.
    pub fn is_hit(&self) -> bool {
        matches!(self, Self::Crossing(_) | Self::Touching(_) | Self::Overlapping(_))
    }
}

/// How two [`Segment`]s, [`Ray`]s or [`Line`]s relate, in any combination.
pub fn intersect(first: impl Into<Straight>, second: impl Into<Straight>) -> Intersection {
    let (first, second) = (first.into(), second.into());
    let (a, b) = (first.line(), second.line());
    let turn = determinant::sign(a.direction, b.direction);
    if turn != 0 {
        return transversal(first, second, turn);
    }
    match (is_point(a), is_point(b)) {
        (true, true) if a.origin == b.origin => touching(a, b, a.origin),
        (true, false) if b.side(a.origin) == 0 => collinear(first, second, b),
        (false, _) if a.side(b.origin) == 0 => collinear(first, second, a),
        (false, false) => Intersection::Parallel,
        _ => Intersection::Apart,
    }
}

fn is_point(line: Line) -> bool {
    line.direction[0] == line.direction[1]
}

/// Where on a straight another line meets it.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Within,
    End(Point, f64),
    Beyond,
}

/// `turn` is the side of `other` on which `straight` would start in order to cross it.
fn place(straight: Straight, other: Line, turn: i32) -> Place {
    let [start, end] = straight.ends();
    for (point, side, parameter) in [(start, turn, 0.0), (end, -turn, 1.0)] {
        let Some(point) = point else { continue };
        match other.side(point) * side {
            0 => return Place::End(point, parameter),
            -1 => return Place::Beyond,
            _ => {}
        }
    }
    Place::Within
}

fn transversal(first: Straight, second: Straight, turn: i32) -> Intersection {
    let (a, b) = (first.line(), second.line());
    let places = [place(first, b, turn), place(second, a, -turn)];
    let denominator = determinant::value(a.direction, b.direction);
    let parameter =
        |other: Line| determinant::value([a.origin, b.origin], other.direction).over(denominator);
    let wide = [parameter(b), parameter(a)];
    let mut parameters = wide.map(Wide::rounded);

    // The rounding error grows with the distance from the origin that the point is measured from.
    let (from_a, from_b) = (point_at(a, wide[0]), point_at(b, wide[1]));
    let nearer = |on_a: f64, a: f64, on_b: f64, b: f64| {
        if (on_a - a).abs() <= (on_b - b).abs() { on_a } else { on_b }
    };
    let mut point = Point::new(
        nearer(from_a.x, a.origin.x, from_b.x, b.origin.x),
        nearer(from_a.y, a.origin.y, from_b.y, b.origin.y),
    );
    for (index, straight) in [first, second].into_iter().enumerate() {
        if let (Place::Within, Straight::Segment(segment)) = (places[index], straight) {
            let Bounds { min, max } = Bounds::new(segment.start, segment.end);
            point = Point::new(point.x.clamp(min.x, max.x), point.y.clamp(min.y, max.y));
            parameters[index] = parameters[index].min(1.0);
        }
    }
    for (index, place) in places.into_iter().enumerate() {
        if let Place::End(end, parameter) = place {
            (point, parameters[index]) = (end, parameter);
        }
    }

    let meeting = Meeting { point, first: parameters[0], second: parameters[1] };
    match places {
        [Place::Beyond, _] | [_, Place::Beyond] => Intersection::LinesMeetOutside(meeting),
        [Place::Within, Place::Within] => Intersection::Crossing(meeting),
        _ => Intersection::Touching(meeting),
    }
}

fn point_at(line: Line, parameter: Wide) -> Point {
    let [from, to] = line.direction;
    Point::new(
        Wide::difference(from.x, to.x).times(parameter).added_to(line.origin.x),
        Wide::difference(from.y, to.y).times(parameter).added_to(line.origin.y),
    )
}

/// Both lie on `axis`, so each is an interval of its ranks.
fn collinear(first: Straight, second: Straight, axis: Line) -> Intersection {
    let interval = |straight: Straight| {
        let ([start, end], [from, to]) = (straight.ends(), straight.line().direction);
        if axis.rank(from) <= axis.rank(to) { [start, end] } else { [end, start] }
    };
    let ([a_low, a_high], [b_low, b_high]) = (interval(first), interval(second));
    let later = |p: Point, q: Point| axis.rank(p) > axis.rank(q);
    let low = a_low.into_iter().chain(b_low).reduce(|p, q| if later(p, q) { p } else { q });
    let high = a_high.into_iter().chain(b_high).reduce(|p, q| if later(p, q) { q } else { p });
    let ray = |origin, direction| Straight::Ray(Ray(Line { origin, direction }));
    Intersection::Overlapping(match (low, high) {
        (Some(low), Some(high)) if later(low, high) => return Intersection::CollinearApart,
        (Some(low), Some(high)) if low == high => {
            return touching(first.line(), second.line(), low);
        }
        (Some(start), Some(end)) => Straight::Segment(Segment { start, end }),
        (Some(origin), None) => ray(origin, axis.direction),
        (None, Some(origin)) => ray(origin, second.line().direction),
        (None, None) => first,
    })
}

fn touching(a: Line, b: Line, point: Point) -> Intersection {
    let parameter = |line: Line| {
        let [from, to] = line.direction.map(|point| line.rank(point));
        if from == to {
            return 0.0;
        }
        let offset = Wide::difference(line.rank(line.origin), line.rank(point));
        offset.over(Wide::difference(from, to)).rounded()
    };
    Intersection::Touching(Meeting { point, first: parameter(a), second: parameter(b) })
}
