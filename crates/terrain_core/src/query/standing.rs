//! Places where a character can be put down.

use super::body::Body;
use super::face::{Face, point_order};
use super::{Character, TerrainGroup};
use crate::values::{Bounds, Point};

/// The most columns and rows of places for a top-down character.
const MAX_LINES: u32 = 1024;

impl TerrainGroup<'_> {
    /// As [`Terrain::standing_places`](crate::Terrain::standing_places).
    pub fn standing_places(
        &self,
        character: &Character,
        region: Bounds,
        spacing: f64,
    ) -> Vec<Point> {
        let mut places = Vec::new();
        let group = self.met_by(character);
        let Some(body) = Body::new(&group, character, Point::ZERO) else { return places };
        if !(region.overlaps(region) && spacing >= 0.0 && spacing.is_finite()) {
            return places;
        }
        if body.top_down {
            return body.open_places(region, spacing.max(self.step() * 64.0));
        }
        let across = -body.up.perp();
        for face in self.faces_in(region.grown(body.radius * 2.0 + group.half_spine())) {
            if !body.is_walkable(face.normal()) {
                continue;
            }
            // Walkable faces run against `across`. Each owns the column at its lower end only.
            let (low, high) = (across.dot(face.b), across.dot(face.a));
            let spacing = spacing.max(self.step() * 64.0).max((high - low) / 512.0);
            let first = (low / spacing).ceil();
            for column in 0..((high / spacing).ceil() - first).min(513.0) as u32 {
                let along = ((first + f64::from(column)) * spacing - low) / (high - low);
                let foot = face.b + (face.a - face.b) * along + group.spine;
                let body = Body { skin: self.skin(foot, body.radius), ..body };
                places.extend(body.stood_over(&face, foot).filter(|&place| region.contains(place)));
            }
        }
        places.sort_unstable_by(|&a, &b| point_order(a, b));
        places.dedup();
        places
    }
}

impl Body<'_> {
    /// The points of a square grid at which the body fits.
    fn open_places(&self, region: Bounds, spacing: f64) -> Vec<Point> {
        let spacing = spacing.max(region.size().x.max(region.size().y) / f64::from(MAX_LINES));
        let lines = |low: f64, high: f64| {
            let all = (0..=MAX_LINES).map(move |line| (low / spacing).ceil() + f64::from(line));
            all.map(|line| line * spacing).take_while(move |&at| at <= high)
        };
        let Bounds { min, max } = region;
        let all =
            lines(min.x, max.x).flat_map(|x| lines(min.y, max.y).map(move |y| Point::new(x, y)));
        all.filter(|&at| self.group.fits(at, self.radius + self.group.skin(at, self.radius)))
            .collect()
    }

    /// Where the body stands straight above a point of a face, if it fits.
    fn stood_over(&self, face: &Face, foot: Point) -> Option<Point> {
        let clear = self.radius + self.skin * 0.5;
        let mut place = foot + self.up * ((self.radius + self.skin) / face.normal().dot(self.up));
        // On uneven ground it rests on the bumps around the point, and past a crest it rests lower.
        let start = [place, place + self.up * (self.radius * 0.5)]
            .into_iter()
            .find(|&start| self.group.fits(start, clear))?;
        place = start - self.up * self.advance(start, -self.up, f64::INFINITY)?.distance;
        self.ground(place).is_some_and(|ground| self.is_walkable(ground.normal)).then_some(place)
    }
}
