//! What a character can stand on.
//!
//! A steep contact is a step if there is walkable ground on top of it and support not far below.
//! That depends on the point touched and not on where the character came from, so a character rolls
//! over a step as over any slope, at its own speed, and may stop halfway. Lifting the character,
//! moving it and dropping it, the usual way, makes it jump, and fails when it moves little in a frame.

use smallvec::SmallVec;

use super::Hit;
use super::body::{BEARING, Body};
use super::face::point_order;
use super::hit::length;
use crate::values::Point;

impl Body<'_> {
    /// What the body stands on at `position`.
    pub(super) fn ground(&self, position: Point) -> Option<Hit> {
        let reach = self.reach();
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

    pub(super) fn can_stand_on(&self, contact: &Hit) -> bool {
        self.is_walkable(contact.normal) || self.is_step(contact)
    }

    fn is_step(&self, contact: &Hit) -> bool {
        if contact.normal.dot(self.up) < BEARING || self.step_height == 0.0 {
            return false;
        }
        let back = self.up.perp() * self.up.cross(contact.normal).signum();
        let (size, highest) = (self.radius + self.skin, self.step_height + self.skin);
        let height = |point: Point| (point - contact.point).dot(self.up);

        // A climb turns from too steep to walkable only as the body rolls over a corner, and it is
        // then perched there with this normal.
        let steepest = self.up * self.limit.x + back * self.limit.y;
        let perch = |corner: Point| corner + steepest * size;
        let is_foothold = |corner| self.group.fits(perch(corner), self.radius + self.skin * 0.5);
        let center = contact.point + contact.normal * size;
        let is_behind = |corner| (perch(corner) - center).dot(back) > 0.0;
        let corners = self.corners(contact.point, steepest);
        let mut tops = corners.clone();
        tops.retain(|&mut top| {
            !is_behind(top) && (-self.skin..=highest).contains(&height(top)) && is_foothold(top)
        });
        if tops.is_empty() {
            return false;
        }
        let is_low = |floor: Point, slope: Point| {
            let mut rises = tops.iter().map(|&top| top - floor);
            rises.any(|rise| rise.dot(self.up).min(rise.dot(slope)) <= highest)
        };

        let landing = |offset: f64| {
            let start = contact.point + back * offset + self.up * (size + self.step_height);
            let depth = size + 2.0 * self.step_height;
            self.group.sweep(start, self.radius, -self.up, depth).map(|(hit, _)| hit)
        };
        let is_floor = |hit: Hit| self.is_walkable(hit.normal) && is_low(hit.point, hit.normal);
        // The far side of a narrow gap supports as well as a floor does.
        let is_far_side = |hit: Hit| hit.normal.dot(back) < 0.0 && is_low(hit.point, self.up);
        // So does a brink, but only under the last step, or every notched wall would be a ladder.
        let is_brink = |corner: Point| {
            let over = contact.point + self.up * (height(corner) + highest + size);
            is_behind(corner)
                && height(corner) < -self.skin
                && is_low(corner, self.up)
                && self.group.fits(over, self.radius)
                && is_foothold(corner)
        };
        // Where the body leaves the floor for the longest step, one only just too steep to walk.
        let climb = self.step_height - size * (1.0 - self.limit.x);
        let run = (size * self.limit.y + climb * self.limit.x / self.limit.y).min(2.0 * size);
        landing(size).is_some_and(|hit| is_floor(hit) || is_far_side(hit))
            || (climb > 0.0 && landing(run).is_some_and(is_floor))
            || corners.into_iter().any(is_brink)
    }

    /// The vertices within two radii of a point past which the ground rises no more steeply than a
    /// slope with this normal.
    fn corners(&self, near: Point, normal: Point) -> SmallVec<[Point; 8]> {
        let reach = 2.0 * (self.radius + self.skin);
        // Faces run counter-clockwise around solid, so leftwards on top of it.
        let leftwards = self.up.cross(normal) < 0.0;
        let mut corners = SmallVec::new();
        // A capsule meets the corners that its lower circle does.
        let spine = self.group.spine;
        let near = near - spine;
        self.group.true_faces_near(near, reach, |face| {
            let (corner, next) = if leftwards { (face.a, face.b) } else { (face.b, face.a) };
            if (next - corner).dot(normal) <= 0.0 && length(corner - near) <= reach {
                corners.push(corner + spine);
            }
            reach
        });
        corners
    }
}
