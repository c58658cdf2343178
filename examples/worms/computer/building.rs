//! What to do with the ground when there is no good shot: dig, bridge a gap, or take cover.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::forecast::{Forecast, Plan};
use crate::rules::{Girder, Missile, STEEL, Torch, Weapon, Worm, heading};

const NEAR: f32 = 700.0;

impl Forecast<'_, '_, '_> {
    /// Whether there is dry ground not far below `point`.
    fn has_floor(&self, point: Vec2) -> bool {
        let floor = self.world.terrain.ground_below(point, 120.0);
        floor.is_some_and(|floor| floor.point.y > self.arena.flood + 30.0)
    }

    /// A tunnel towards the nearest enemy, if soft ground is in the way and there is a floor.
    pub fn tunnel(&self) -> Option<Plan> {
        let mut plan = Plan::new(Weapon::Blowtorch, self.to_enemy(self.origin), 0);
        plan.elevation = plan.elevation.clamp(-Torch::STEEPEST, Torch::STEEPEST);
        let direction = heading(plan.facing, plan.elevation);
        let wall = self.world.terrain.ray_cast(self.origin, direction, 45.0)?;

        let mut way =
            (1..=9).map(|part| self.origin + direction * Torch::LENGTH * part as f32 / 8.0);
        let is_blocked = self.bystanders().any(|body| {
            body.distance(self.origin, 20.0, direction).is_some_and(|far| far < Torch::LENGTH)
        });
        let is_soft = wall.material != STEEL
            && self.ground.hardness(wall.material) != Hardness::Indestructible;
        (is_soft && !is_blocked && way.all(|point| self.has_floor(point - Vec2::Y * 22.0)))
            .then_some(plan)
    }

    /// A girder at its feet, if it stands before a gap that has land beyond it.
    pub fn bridge(&self) -> Option<Plan> {
        let ahead = |distance: f32| self.origin + Vec2::X * self.side_of_enemy() * distance;
        let is_gap = !self.has_floor(ahead(50.0)) && !self.has_floor(ahead(90.0));
        let has_far_side =
            (6..16).any(|step| self.has_floor(ahead(step as f32 * 25.0) + Vec2::Y * 40.0));
        let level = Vec2::NEG_Y * (Worm::RADIUS + Girder::SIZE.y / 2.0);
        let mut places =
            (1..12).map(|step| ahead(Girder::SIZE.x / 2.0 + step as f32 * 4.0) + level);
        places.find_map(|center| self.girder(center)).filter(|_| is_gap && has_far_side)
    }

    /// Cover, the better first. A near enemy shoots flat, and a far one lobs.
    pub fn cover(&self) -> [Option<Plan>; 2] {
        let (rampart, roof) = (self.rampart(), self.roof());
        if self.to_enemy(self.origin).length() < NEAR { [rampart, roof] } else { [roof, rampart] }
    }

    /// A girder over its head, if the sky is open there.
    fn roof(&self) -> Option<Plan> {
        let is_open = self.world.terrain.ray_cast(self.origin, Vec2::Y, 200.0).is_none();
        let mut places =
            [55.0, 75.0, 95.0].into_iter().map(|height| self.origin + Vec2::Y * height);
        places.find_map(|center| self.girder(center)).filter(|_| is_open)
    }

    fn girder(&self, center: Vec2) -> Option<Plan> {
        let fits = Girder { center, tilt: 0.0 }.fits(
            self.origin,
            self.world.terrain,
            self.world.obstacles,
        );
        let plan = Plan::new(Weapon::Girder, Vec2::X * self.side_of_enemy(), 0);
        fits.then_some(Plan { impact: center, ..plan })
    }

    /// A heap of dirt on the line to the nearest enemy.
    fn rampart(&self) -> Option<Plan> {
        let way = self.to_enemy(self.origin);
        let radius = Missile::Dirt.payload().radius;
        (15..45).step_by(3).find_map(|power| {
            let mut plan = Plan::new(Weapon::DirtBall, heading(way.x.signum(), 50.0), power);
            self.assess(&mut plan);
            let heap = plan.impact - self.origin;
            let blocks = heap.perp_dot(way.normalize_or_zero()).abs() < 0.7 * radius
                && (0.0..way.length_squared()).contains(&heap.dot(way));
            (plan.score > Plan::LOST && plan.harm == 0.0 && blocks).then_some(plan)
        })
    }
}
