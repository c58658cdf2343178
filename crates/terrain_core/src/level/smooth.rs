//! Turns a staircase outline into a smooth one with few vertices.
//!
//! Each pixel side of the staircase is a *gate*: the segment between the centres of the two pixels
//! that it parts. The smooth outline passes the same gates in the same order. So every pixel's
//! centre keeps its material, the outline moves by less than a pixel, and outlines cannot cross,
//! because the square between four centres holds one outline, or two that cut off opposite corners.
//! A tolerance alone, as in Douglas-Peucker, promises none of this.
//!
//! First the corners of steps are cut off, each by as much as its neighbour adds. Then the longest
//! chords are taken that pass their gates and keep the area.

use super::raster::Corner;
use crate::values::Point;

/// How far from a gate's middle a chord may pass. What is left of half a pixel absorbs rounding.
const GATE_REACH: f64 = 0.5 - 1.0 / 64.0;
/// The longest ramp that replaces a step; a longer one would pass beyond [`GATE_REACH`].
const MAX_RAMP: i32 = 32;
/// Two sides of this length or more meet in a real corner and not in a step.
const MIN_WALL: i32 = 3;
/// What is cut off two real corners that touch, to join the pixels on either side of them.
const NECK: f64 = 1.0 / 16.0;
/// The most that a chord may lie to one side of the outline on average, in pixels.
const MAX_DRIFT: f64 = 0.08;
/// The share of its area that a small ring may lose to chords.
const MAX_LOSS: f64 = 0.004;

/// A straight part of the staircase.
#[derive(Clone, Copy)]
struct Side {
    from: Corner,
    heading: Point,
    length: i32,
}

/// A place on the staircase that may become a vertex.
#[derive(Clone, Copy)]
struct Stop {
    point: Point,
    /// The distance along the staircase.
    along: f64,
    /// Whether it must become a vertex.
    sharp: bool,
}

/// Smooths outlines, and keeps its buffers between them.
#[derive(Default)]
pub(super) struct Smoother {
    chain: Vec<Corner>,
    sides: Vec<Side>,
    stops: Vec<Stop>,
    /// The middle and the heading of each pixel side.
    gates: Vec<(Point, Point)>,
}

impl Smoother {
    /// The smooth ring for a closed outline. A border that two materials share gets the same
    /// vertices from either side.
    pub fn ring(&mut self, corners: &[Corner]) -> Vec<Point> {
        let mut ring = Vec::new();
        let Some(first) = corners.iter().position(|corner| corner.junction) else {
            let lowest = (0..corners.len()).min_by_key(|&i| corners[i]).unwrap_or(0);
            self.chain.clear();
            self.chain.extend(corners[lowest..].iter().chain(&corners[..=lowest]));
            self.add_chain(true, &mut ring);
            return ring;
        };
        self.chain.clear();
        for &corner in corners[first..].iter().chain(&corners[..=first]) {
            self.chain.push(corner);
            if corner.junction && self.chain.len() > 1 {
                self.add_chain(false, &mut ring);
                self.chain.clear();
                self.chain.push(corner);
            }
        }
        ring
    }

    /// Adds the vertices of `self.chain` to `ring`, all but the last.
    fn add_chain(&mut self, closed: bool, ring: &mut Vec<Point>) {
        let backwards = !self.chain[0].left_is_higher;
        if backwards {
            self.chain.reverse();
        }
        self.find_sides();
        self.find_stops(closed);
        let start = ring.len();
        self.take_chords(self.allowed_drift(closed), ring);
        if backwards {
            ring[start..].reverse();
        }
        ring.pop();
    }

    fn find_sides(&mut self) {
        self.sides.clear();
        self.gates.clear();
        for pair in self.chain.windows(2) {
            let (dx, dy) = (pair[1].x - pair[0].x, pair[1].y - pair[0].y);
            let heading = Point::new(dx.signum().into(), dy.signum().into());
            let length = dx.abs() + dy.abs();
            self.sides.push(Side { from: pair[0], heading, length });
            let middle = |i| position(pair[0]) + heading * (f64::from(i) + 0.5);
            self.gates.extend((0..length).map(|i| (middle(i), heading)));
        }
    }

    fn find_stops(&mut self, closed: bool) {
        let sides = Sides { sides: &self.sides, closed };
        self.stops.clear();
        let mut along = 0.0;
        for (index, side) in (0..).zip(&self.sides) {
            let length = f64::from(side.length);
            let (start, end) = sides.cuts(index);
            let stop = |distance: f64| Stop {
                point: position(side.from) + side.heading * distance,
                along: along + distance,
                sharp: distance == 0.0,
            };
            self.stops.push(stop(start));
            if end > 0.0 && length - end > start {
                self.stops.push(stop(length - end));
            }
            along += length;
        }
        let first = self.stops[0];
        self.stops.push(if closed {
            Stop { along: along + first.along, ..first }
        } else {
            Stop { point: position(self.chain[self.chain.len() - 1]), along, sharp: true }
        });
    }

    /// Chords of a curve all fall on its inner side, which a small ring cannot afford.
    fn allowed_drift(&self, closed: bool) -> f64 {
        if !closed {
            return MAX_DRIFT;
        }
        let twice_area: f64 =
            self.chain.windows(2).map(|pair| position(pair[0]).cross(position(pair[1]))).sum();
        (MAX_LOSS * twice_area.abs() / 2.0 / self.gates.len() as f64).min(MAX_DRIFT)
    }

    fn take_chords(&self, drift: f64, ring: &mut Vec<Point>) {
        let mut from = 0;
        ring.push(self.stops[0].point);
        while from + 1 < self.stops.len() {
            from = self.farthest_stop(from, drift);
            ring.push(self.stops[from].point);
        }
    }

    /// The last stop that a chord from stop `from` can reach.
    fn farthest_stop(&self, from: usize, drift: f64) -> usize {
        let origin = self.stops[from];
        let mut farthest = from + 1;
        let mut gate = (origin.along + 0.5).floor() as usize;
        // The directions that pass every gate so far lie between these, right and left.
        let mut cone: Option<(Point, Point)> = None;
        let (mut twice_area, mut previous) = (0.0, Point::ZERO);
        for (index, stop) in self.stops.iter().enumerate().skip(from + 1) {
            while gate as f64 + 0.5 < stop.along {
                let (middle, heading) = self.gates[gate % self.gates.len()];
                let (middle, reach) = (middle - origin.point, heading.perp() * GATE_REACH);
                let (right, left) = cone.get_or_insert((middle - reach, middle + reach));
                if right.cross(middle - reach) > 0.0 {
                    *right = middle - reach;
                }
                if left.cross(middle + reach) < 0.0 {
                    *left = middle + reach;
                }
                if right.cross(*left) < 0.0 {
                    return farthest;
                }
                gate += 1;
            }
            let chord = stop.point - origin.point;
            twice_area += previous.cross(chord);
            previous = chord;
            let passes = cone
                .is_none_or(|(right, left)| right.cross(chord) >= 0.0 && left.cross(chord) <= 0.0);
            if passes && twice_area.abs() <= 2.0 * drift * chord.length() {
                farthest = index;
            }
            if stop.sharp {
                break;
            }
        }
        farthest
    }
}

/// The sides of one chain, indexed past its ends.
struct Sides<'a> {
    sides: &'a [Side],
    closed: bool,
}

impl Sides<'_> {
    fn get(&self, index: isize) -> Option<Side> {
        let index = if self.closed { index.rem_euclid(self.sides.len() as isize) } else { index };
        self.sides.get(usize::try_from(index).ok()?).copied()
    }

    /// Whether the outline turns back across this side, as at the tip of a line.
    fn is_tip(&self, index: isize) -> bool {
        let neighbours = self.get(index - 1).zip(self.get(index + 1));
        neighbours.is_some_and(|(before, after)| before.heading != after.heading)
    }

    /// Whether the corner between two neighbouring sides was drawn as one.
    fn is_sharp(&self, a: isize, b: isize) -> bool {
        let (Some(first), Some(second)) = (self.get(a.min(b)), self.get(a.max(b))) else {
            return true;
        };
        let is_wall = |side: Side, index| side.length >= MIN_WALL || self.is_tip(index);
        second.from.on_border || is_wall(first, a.min(b)) && is_wall(second, a.max(b))
    }

    fn length(&self, index: isize) -> i32 {
        self.get(index).map_or(0, |side| side.length)
    }

    /// How much of a side is cut off at its start and at its end.
    fn cuts(&self, index: isize) -> (f64, f64) {
        let (start, end) = (self.cut(index, -1), self.cut(index, 1));
        let length = f64::from(self.length(index));
        let is_tread = start > 0.0
            && end > 0.0
            && !self.is_tip(index)
            && self.length(index) <= MAX_RAMP
            && [index - 1, index + 1].into_iter().all(|step| self.is_step(step));
        // A short level stretch between two ramps would be felt as a bump in the slope.
        if is_tread && length - start - end <= (length / 2.0).max(4.0) {
            (length / 2.0, length / 2.0)
        } else {
            (start, end)
        }
    }

    /// Whether this side is one pixel long and both its corners are cut off.
    fn is_step(&self, index: isize) -> bool {
        self.length(index) == 1
            && !self.is_sharp(index - 1, index)
            && !self.is_sharp(index, index + 1)
    }

    /// The cut at a side's start (`towards` is -1) or its end (1) that keeps the area.
    fn cut(&self, index: isize, towards: isize) -> f64 {
        let (step, beyond) = (index + towards, index + 2 * towards);
        if self.is_sharp(index, step) {
            let corner = self.get(index.max(step)).map(|side| side.from);
            return if corner.is_some_and(|corner| corner.diagonal) { NECK } else { 0.0 };
        }
        if self.is_step(step) && !self.is_tip(step) {
            f64::from(self.length(index).min(self.length(beyond)).min(MAX_RAMP)) / 2.0
        } else {
            0.5
        }
    }
}

fn position(corner: Corner) -> Point {
    Point::new(corner.x.into(), corner.y.into())
}
