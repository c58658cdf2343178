//! A character in a group: its checked settings, and how it moves in a straight line.

use std::borrow::Cow;

use super::circle_cast::is_circle;
use super::face::FAR;
use super::hit::unit;
use super::{Character, Hit, TerrainGroup};
use crate::values::Point;

/// The least upward part of the normal of anything that bears weight.
pub(super) const BEARING: f64 = 0.02;

/// A character in a group, with its settings checked. For a capsule the group has its spine.
pub(super) struct Body<'a> {
    pub(super) group: &'a TerrainGroup<'a>,
    pub(super) radius: f64,
    pub(super) skin: f64,
    pub(super) up: Point,
    pub(super) step_height: f64,
    pub(super) top_down: bool,
    /// The cosine and sine of the steepest walkable slope.
    pub(super) limit: Point,
}

impl TerrainGroup<'_> {
    /// The group as this character meets it.
    pub(super) fn met_by(&self, character: &Character) -> Cow<'_, Self> {
        match character.spine() {
            Point::ZERO => Cow::Borrowed(self),
            spine => Cow::Owned(self.drawn_along(spine)),
        }
    }
}

impl<'a> Body<'a> {
    pub(super) fn new(
        group: &'a TerrainGroup<'a>,
        character: &Character,
        position: Point,
    ) -> Option<Self> {
        let Character { radius, max_slope, step_height, up, height, top_down } = *character;
        if !(0.0..=FAR).contains(&height) {
            return None;
        }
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
            top_down,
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

    /// How far from its centre the body touches a surface.
    pub(super) fn reach(&self) -> f64 {
        self.radius + 3.0 * self.skin
    }

    pub(super) fn is_walkable(&self, normal: Point) -> bool {
        normal.dot(self.up) >= self.limit.x
    }
}
