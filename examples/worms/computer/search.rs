//! The search for a good shot, spread over many steps.

use bevy::prelude::*;

use super::forecast::{Forecast, Plan};
use crate::rules::{Hand, MAX_FUSE, MAX_POWER, Match, Projectile, STEP, Weapon, heading};

/// Steps of trial flight in one step of the game. Counting work instead of time keeps the match
/// the same on every machine.
const BUDGET: u32 = 400;
/// Shots at random, to find rebounds and gaps.
const GUESSES: u32 = 36;
/// Small changes to the best shot so far.
const REFINEMENTS: u32 = 44;

pub struct Search {
    untried: Vec<Plan>,
    guesses: u32,
    refinements: u32,
    best: Plan,
}

impl Search {
    pub fn new(forecast: &Forecast, game: &Match, hand: &Hand) -> Self {
        let mut untried = Vec::new();
        for enemy in forecast.enemies() {
            let offset = enemy - forecast.origin;
            untried.push(Plan::new(Weapon::Shotgun, offset, 0));
            untried.push(Plan { impact: enemy, ..Plan::new(Weapon::AirStrike, offset, 0) });
            for weapon in [Weapon::Bazooka, Weapon::Grenade, Weapon::Cluster, Weapon::DirtBall] {
                // A fuse runs out in whole seconds, so those are the flights that burst on target.
                let times: &[f32] = match weapon {
                    Weapon::Bazooka => &[0.3, 0.6, 0.9, 1.3, 1.7, 2.1, 2.6, 3.1],
                    Weapon::Grenade => &[1.0, 2.0, 3.0],
                    Weapon::DirtBall => &[0.9, 1.7, 2.6],
                    _ => &[1.0, 2.0],
                };
                untried
                    .extend(times.iter().filter_map(|&time| arc(weapon, offset, time, game.wind)));
            }
        }
        if hand.half_spent {
            untried.retain(|plan| plan.weapon == Weapon::Shotgun);
            let best = Plan::new(Weapon::Shotgun, Vec2::Y, 0);
            return Self { untried, guesses: 0, refinements: 10, best };
        }
        untried.retain(|plan| game.has(plan.weapon));
        let best = Plan::new(Weapon::Bazooka, Vec2::ONE, MAX_POWER);
        Self { untried, guesses: GUESSES, refinements: REFINEMENTS, best }
    }

    /// Does one step's share of the work. Returns the best plan when there is no more to do.
    pub fn advance(&mut self, forecast: &Forecast, random: &mut fastrand::Rng) -> Option<Plan> {
        let mut spent = 0;
        while spent < BUDGET {
            let Some(mut plan) = self.next(random) else { return Some(self.best) };
            spent += forecast.assess(&mut plan) + 10;
            if plan.score > self.best.score {
                self.best = plan;
            }
        }
        None
    }

    fn next(&mut self, random: &mut fastrand::Rng) -> Option<Plan> {
        if let Some(plan) = self.untried.pop() {
            return Some(plan);
        }
        if self.guesses > 0 {
            self.guesses -= 1;
            let weapon = if random.bool() { Weapon::Bazooka } else { Weapon::Grenade };
            let facing = if random.bool() { 1.0 } else { -1.0 };
            let direction = heading(facing, random.i32(-30..88) as f32);
            let plan = Plan::new(weapon, direction, random.u32(15..=MAX_POWER));
            return Some(Plan { fuse: random.u32(2..MAX_FUSE), ..plan });
        }
        self.refinements = self.refinements.checked_sub(1)?;
        Some(self.best.nudged(1.0 + self.refinements as f32 * 0.2, random))
    }
}

/// The shot that would be at `offset` after `time` if nothing were in the way.
fn arc(weapon: Weapon, offset: Vec2, time: f32, wind: f32) -> Option<Plan> {
    let velocity = offset / time - weapon.missile()?.acceleration(wind) * (time + STEP) / 2.0;
    let power = (velocity.length() / Projectile::TOP_SPEED * MAX_POWER as f32).round() as u32;
    let plan = Plan { fuse: (time as u32).max(1), ..Plan::new(weapon, velocity, power) };
    (1..=MAX_POWER).contains(&power).then_some(plan)
}
