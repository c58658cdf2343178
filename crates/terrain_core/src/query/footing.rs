//! What a character can stand on.
//!
//! A steep contact is a step if there is walkable ground on top of it and support not far below.
//! That depends on the point touched and not on where the character is, so a character rolls over
//! a step as over any slope, at its own speed, and may stop halfway. Lifting the character, moving
//! it and dropping it, the usual way, makes it jump, and fails when it moves little in a frame.

use smallvec::SmallVec;

use super::circle_cast::is_circle;
use super::face::{FAR, point_order};
use super::hit::unit;
use super::{Character, Hit, TerrainGroup};
use crate::values::Point;

/// The least upward part of the normal of anything that bears weight.
const BEARING: f64 = 0.02;

/// A character in a group, with its settings checked.
pub(super) struct Body<'a> {
    pub(super) group: &'a TerrainGroup<'a>,
    pub(super) radius: f64,
    pub(super) skin: f64,
    pub(super) up: Point,
    pub(super) step_height: f64,
    /// The cosine and sine of the steepest walkable slope.
    pub(super) limit: Point,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        group: &'a TerrainGroup<'a>,
        character: &Character,
        position: Point,
    ) -> Option<Self> {
        let Character { radius, max_slope, step_height, up } = *character;
        if !(is_circle(position, radius) && radius <= FAR && max_slope >= 0.0 && step_height >= 0.0)
        {
            return None;
        }
        // The margin keeps a slope drawn at the limit walkable after rounding to the grid.
        let cosine = libm::cos((max_slope + 1e-3).min(std::f64::consts::FRAC_PI_2)).max(BEARING);
        Some(Self {
            group,
            radius,
            skin: group.skin(position, radius),
            up: unit(up)?,
            step_height: step_height.min(radius * 0.95),
            limit: Point::new(cosine, (1.0 - cosine * cosine).sqrt()),
        })
    }

    /// Moves along a unit direction until blocked. The hit's distance is how far it got.
    ///
    /// Only faces within half a skin block, but the body stops a whole skin away, so that it then
    /// slides along the face without meeting it again.
    pub(super) fn advance(&self, from: Point, direction: Point, distance: f64) -> Option<Hit> {
        let (hit, face) =
            self.group.sweep(from, self.radius + self.skin * 0.5, direction, distance)?;
        let (arrival, _) = face.span(from, direction, self.radius + self.skin);
        Some(Hit { distance: arrival.max(0.0).min(hit.distance), ..hit })
    }

    pub(super) fn is_walkable(&self, normal: Point) -> bool {
        normal.dot(self.up) >= self.limit.x
    }

    pub(super) fn can_stand_on(&self, contact: &Hit) -> bool {
        self.is_walkable(contact.normal) || self.is_step(contact)
    }

    fn is_step(&self, contact: &Hit) -> bool {
        if contact.normal.dot(self.up) < BEARING || self.step_height == 0.0 {
            return false;
        }
        let back = self.up.perp() * self.up.cross(contact.normal).signum();
        let size = self.radius + self.skin;
        let landing = |offset: f64| {
            let start = contact.point + back * offset + self.up * (size + self.step_height);
            let depth = size + 2.0 * self.step_height;
            self.group.sweep(start, self.radius, -self.up, depth).map(|(hit, _)| hit)
        };
        // The far side of a narrow gap supports as well as a floor does.
        let supports = |hit: &Hit| self.is_walkable(hit.normal) || hit.normal.dot(back) < 0.0;
        let Some(floor) = landing(size).filter(supports) else { return false };
        [self.radius * self.limit.y * 0.95, 0.0].into_iter().filter_map(landing).any(|top| {
            let rise = top.point - floor.point;
            let slope = if self.is_walkable(floor.normal) { floor.normal } else { self.up };
            self.is_walkable(top.normal)
                && rise.dot(self.up).min(rise.dot(slope)) <= self.step_height + self.skin
        })
    }

    /// What the body stands on at `position`.
    pub(super) fn ground(&self, position: Point) -> Option<Hit> {
        let reach = self.radius + 3.0 * self.skin;
        let mut contacts = SmallVec::<[Hit; 4]>::new();
        self.group.faces_near(position, reach, |face| {
            if face.distance(position) <= reach {
                contacts.push(Hit { distance: 0.0, ..face.contact(position) });
            }
            reach
        });
        contacts.sort_unstable_by(|p, q| {
            (q.normal.dot(self.up).total_cmp(&p.normal.dot(self.up)))
                .then(point_order(p.point, q.point))
                .then(point_order(p.normal, q.normal))
                .then((p.terrain, p.material.0).cmp(&(q.terrain, q.material.0)))
        });
        let flattest = *contacts.first()?;
        // Two contacts hold the body up if `up` lies between their normals. One may overhang.
        let opposes = |other: &Hit| {
            let side = self.up.cross(flattest.normal);
            other.normal.cross(flattest.normal) * side > 0.0
                && self.up.cross(other.normal) * side < 0.0
        };
        let standing = contacts.iter().copied().find(|contact| self.can_stand_on(contact));
        standing
            .or_else(|| contacts.iter().any(opposes).then_some(Hit { normal: self.up, ..flattest }))
    }
}
