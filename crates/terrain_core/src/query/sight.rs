//! What can be seen from a point.
//!
//! The view is taken in four quarters, each as by a camera with a flat screen. There a face is a
//! straight line in (place on the screen, 1 / depth), and what is seen is the upper envelope of those
//! lines, found by merging halves. A sweep around the eye would need faces that never cross, and those
//! of overlapping terrains do.

use super::TerrainGroup;
use super::face::{Face, point_order};
use super::hit::length;
use crate::values::{Bounds, Point};

/// Beyond any terrain of a usual step, and still an `f32` when squared.
const MAX_RANGE: f64 = 1e15;
/// The middle of each quarter, counter-clockwise.
const AXES: [Point; 4] =
    [Point::new(1.0, 0.0), Point::new(0.0, 1.0), Point::new(-1.0, 0.0), Point::new(0.0, -1.0)];

/// A point of a face, as seen in one quarter.
#[derive(Clone, Copy)]
struct Seen {
    /// From -1 to 1, counter-clockwise.
    place: f64,
    /// One over the depth.
    nearness: f64,
    point: Point,
}

/// The part of a face that lies in one quarter.
#[derive(Clone, Copy)]
struct Blind {
    from: Seen,
    to: Seen,
}

impl Blind {
    fn most_near(&self) -> f64 {
        self.from.nearness.max(self.to.nearness)
    }

    fn nearness(&self, place: f64) -> f64 {
        let share = (place - self.from.place) / (self.to.place - self.from.place);
        self.from.nearness * (1.0 - share) + self.to.nearness * share
    }
}

/// From the end of the last stretch to this place, the blind with this number is the nearest.
type Stretch = (f64, usize);

impl TerrainGroup<'_> {
    /// As [`Terrain::visible_from`](crate::Terrain::visible_from).
    pub fn visible_from(&self, eye: impl Into<Point>, range: f64) -> Vec<Point> {
        let Some(eye) = self.in_the_open(eye.into()).filter(|_| range >= 1.0 / MAX_RANGE) else {
            return Vec::new();
        };
        let range = range.min(MAX_RANGE);
        let faces = self.faces_in(Bounds::new(eye, eye).grown(range));
        let faces: Vec<_> = faces.filter(|it| (it.a - eye).cross(it.b - eye) < 0.0).collect();

        let mut ring = Vec::new();
        for axis in AXES {
            let ray = |place: f64| axis + axis.perp() * place;
            let corner =
                |place| Seen { place, nearness: 1.0 / range, point: eye + ray(place) * range };
            let mut blinds = vec![Blind { from: corner(-1.0), to: corner(1.0) }];
            blinds.extend(faces.iter().filter_map(|face| blind(face, eye, axis)));
            // The order of storage must not decide ties.
            blinds[1..].sort_unstable_by(|p, q| {
                let ends = || {
                    point_order(p.from.point, q.from.point)
                        .then(point_order(p.to.point, q.to.point))
                };
                q.most_near().total_cmp(&p.most_near()).then_with(ends)
            });
            let mut start = -1.0;
            for (end, index) in nearest(&blinds) {
                let blind = &blinds[index];
                ring.extend([start, end].map(|place| {
                    let own = [blind.from, blind.to].into_iter().find(|it| it.place == place);
                    own.map_or_else(|| eye + ray(place) / blind.nearness(place), |it| it.point)
                }));
                start = end;
            }
        }
        // Where two faces cross, each has given the point in its own rounding.
        let is_same = |a: Point, b: Point| length(a - b) <= 1e-12 * length(a - eye);
        ring.dedup_by(|a, b| is_same(*a, *b));
        if ring.len() > 1 && is_same(ring[0], ring[ring.len() - 1]) {
            ring.pop();
        }
        ring
    }

    /// The point if it is in air, or one just off the surface that it is on.
    fn in_the_open(&self, point: Point) -> Option<Point> {
        let skin = point.is_finite().then(|| self.skin(point, 0.0))?;
        if self.nearest_contact(point, skin).is_none() {
            return self.solid_at(point).is_none().then_some(point);
        }
        self.nearest_fit(point, 0.0).filter(|&free| length(free - point) <= 64.0 * skin)
    }
}

/// What there is of a face, which looks at the eye, in the quarter around `axis`.
fn blind(face: &Face, eye: Point, axis: Point) -> Option<Blind> {
    let turned = |point: Point| Point::new(axis.dot(point - eye), axis.cross(point - eye));
    let (from, to) = (turned(face.b), turned(face.a));
    // Each end is cut at the quarter's side, which runs along y = -x or y = x.
    let end = |side: f64, near: Point, far: Point, point: Point| {
        let [outside, beyond] = [near, far].map(|at| at.y * side - at.x);
        if outside <= 0.0 {
            let seen = Seen { place: near.y / near.x, nearness: 1.0 / near.x, point };
            return (near.x > 0.0).then_some(seen);
        }
        let depth = near.x + (far.x - near.x) * (outside / (outside - beyond));
        let point = eye + (axis + axis.perp() * side) * depth;
        (beyond < 0.0 && depth > 0.0).then(|| Seen { place: side, nearness: 1.0 / depth, point })
    };
    let (from, to) = (end(-1.0, from, to, face.b)?, end(1.0, to, from, face.a)?);
    (-1.0 <= from.place && from.place < to.place && to.place <= 1.0).then_some(Blind { from, to })
}

/// The nearest blind at each place. The first spans the quarter, and the others come nearest first.
///
/// They are taken in batches that double, and most of each is hidden by those before it.
fn nearest(blinds: &[Blind]) -> Vec<Stretch> {
    let (mut seen, mut done) = (vec![(1.0, 0)], 1);
    while done < blinds.len() {
        let batch = done..blinds.len().min(2 * done + 8);
        done = batch.end;
        let open: Vec<_> = batch.filter(|&it| !is_hidden(&blinds[it], blinds, &seen)).collect();
        seen = merge(blinds, &seen, &envelope(blinds, &open));
    }
    seen
}

fn is_hidden(blind: &Blind, blinds: &[Blind], seen: &[Stretch]) -> bool {
    let mut start = blind.from.place;
    for &(end, cover) in &seen[seen.partition_point(|stretch| stretch.0 <= start)..] {
        let end = end.min(blind.to.place);
        if [start, end].iter().any(|&place| blinds[cover].nearness(place) < blind.most_near()) {
            return false;
        }
        if end == blind.to.place {
            break;
        }
        start = end;
    }
    true
}

/// The nearest of `some` blinds and the first at each place.
fn envelope(blinds: &[Blind], some: &[usize]) -> Vec<Stretch> {
    match *some {
        [] => vec![(1.0, 0)],
        [one] => {
            let Blind { from, to } = blinds[one];
            merge(blinds, &[(1.0, 0)], &[(from.place, 0), (to.place, one), (1.0, 0)])
        }
        _ => {
            let (first, second) = some.split_at(some.len() / 2);
            merge(blinds, &envelope(blinds, first), &envelope(blinds, second))
        }
    }
}

fn merge(blinds: &[Blind], first: &[Stretch], second: &[Stretch]) -> Vec<Stretch> {
    let mut merged = Vec::<Stretch>::with_capacity(first.len() + second.len());
    let mut extend = |from: f64, to: f64, blind| match merged.last_mut() {
        _ if to <= from => {}
        Some(last) if last.1 == blind => last.0 = to,
        _ => merged.push((to, blind)),
    };
    let (mut i, mut j, mut start) = (0, 0, -1.0);
    while let (Some(&(one_end, one)), Some(&(other_end, other))) = (first.get(i), second.get(j)) {
        let end = one_end.min(other_end);
        let lead = |place| blinds[one].nearness(place) - blinds[other].nearness(place);
        let (early, late) = (lead(start), lead(end));
        let nearer = |lead: f64| if lead >= 0.0 { one } else { other };
        if (early < 0.0 && late > 0.0) || (early > 0.0 && late < 0.0) {
            let crossing = (start + (end - start) * (early / (early - late))).min(end);
            extend(start, crossing, nearer(early));
            extend(crossing, end, nearer(late));
        } else {
            extend(start, end, nearer(early + late));
        }
        (i, j, start) = (i + usize::from(one_end == end), j + usize::from(other_end == end), end);
    }
    merged
}
