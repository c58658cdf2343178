//! What a shot would do, found by flying it.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::rules::{
    Arena, Barrel, Body, Difficulty, Flight, GRAVITY, Hand, MAX_POWER, Missile, Obstacle, Payload,
    Projectile, RATE, Surroundings, Team, Weapon, Worm, heading, scatter, trace_pellet,
};

/// The longest flight that is followed, in steps.
const HORIZON: u32 = 6 * RATE;
/// What a death is worth, beyond the health lost.
const KILL: f32 = 25.0;
/// How much worse harm to its own team is than the same harm to the enemy is good.
const LOYALTY: f32 = 2.0;
/// What burying a worm is worth: it spends a turn getting out.
const BURIAL: f32 = 16.0;
/// A cluster bomb and its bomblets, taken as one blast.
const SHOWER: Payload = Payload { radius: 85.0, damage: 48.0 };

/// A way to use a weapon, and what is expected of it.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub weapon: Weapon,
    pub facing: f32,
    pub elevation: f32,
    pub power: u32,
    pub fuse: u32,
    /// Where it goes off, or where an air strike is called.
    pub impact: Vec2,
    pub score: f32,
    /// The part of the score that is lost to harming its own team.
    pub harm: f32,
}

impl Plan {
    /// The score of a shot that never goes off.
    pub const LOST: f32 = -100.0;

    pub fn new(weapon: Weapon, direction: Vec2, power: u32) -> Self {
        Self {
            weapon,
            facing: direction.x.signum(),
            elevation: libm::atan2f(direction.y, direction.x.abs()).to_degrees(),
            power,
            fuse: 3,
            impact: Vec2::ZERO,
            score: f32::MIN,
            harm: 0.0,
        }
    }

    /// The plan, off by up to `amount` degrees and points of power.
    pub fn nudged(mut self, amount: f32, random: &mut fastrand::Rng) -> Self {
        self.elevation = (self.elevation + scatter(random, amount)).clamp(-90.0, 90.0);
        let power = self.power as f32 + scatter(random, amount);
        self.power = (power.round() as u32).clamp(1, MAX_POWER);
        self.impact.x += scatter(random, amount * 8.0);
        self
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Friend,
    Enemy,
    Barrel,
}

pub struct Target {
    body: Obstacle,
    side: Side,
    health: f32,
}

impl Target {
    pub fn new(body: Obstacle, worm: Option<&Worm>, own: Team) -> Self {
        let side = match worm {
            Some(worm) if worm.team == own => Side::Friend,
            Some(_) => Side::Enemy,
            None => Side::Barrel,
        };
        Self { body, side, health: worm.map_or(0.0, |worm| worm.health as f32) }
    }
}

pub struct Forecast<'a, 'w, 's> {
    pub world: Surroundings<'a, 'w, 's>,
    pub ground: &'a Terrain,
    pub arena: &'a Arena,
    pub targets: Vec<Target>,
    pub me: Entity,
    pub origin: Vec2,
}

impl Forecast<'_, '_, '_> {
    pub fn enemies(&self) -> impl Iterator<Item = Vec2> {
        let is_enemy = |target: &&Target| target.side == Side::Enemy && target.health > 0.0;
        self.targets.iter().filter(is_enemy).map(|target| target.body.position)
    }

    /// Its own team, and the barrels.
    pub fn bystanders(&self) -> impl Iterator<Item = Obstacle> {
        self.targets.iter().filter(|target| target.side != Side::Enemy).map(|target| target.body)
    }

    /// The way from `point` to the nearest enemy.
    pub fn to_enemy(&self, point: Vec2) -> Vec2 {
        let offsets = self.enemies().map(|enemy| enemy - point);
        offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec2::X)
    }

    pub fn side_of_enemy(&self) -> f32 {
        self.to_enemy(self.origin).x.signum()
    }

    /// Fills in what `plan` would do. Returns how many steps of flight that took.
    pub fn assess(&self, plan: &mut Plan) -> u32 {
        let direction = heading(plan.facing, plan.elevation);
        let (mut blasts, mut steps) = (Vec::new(), 1);
        if let Some(missile) = plan.weapon.missile() {
            let shot = Projectile::launch(missile, self.origin, direction, plan.power);
            let payload = if missile == Missile::Cluster { SHOWER } else { missile.payload() };
            let burst = self.follow(shot.by(self.me).with_fuse(plan.fuse), &mut steps);
            blasts.extend(burst.map(|at| (at, payload)));
        } else if plan.weapon == Weapon::AirStrike {
            for bomb in Projectile::air_strike(plan.impact, plan.facing, self.arena) {
                blasts.extend(self.follow(bomb, &mut steps).map(|at| (at, bomb.missile.payload())));
            }
        } else {
            let hit =
                trace_pellet(self.world.terrain, self.world.obstacles, self.origin, direction);
            blasts.extend(hit.map(|at| (at, Hand::PELLET)));
        }

        let Some(&(first, _)) = blasts.first() else {
            (plan.score, plan.harm) = (Plan::LOST, 0.0);
            return steps;
        };
        if plan.weapon != Weapon::AirStrike {
            plan.impact = first;
        }
        self.add_barrels(&mut blasts);
        let toll = |side| match plan.weapon {
            Weapon::DirtBall => self.burials(side, first),
            _ => self.toll(side, &blasts),
        };
        let (gain, harm) = (toll(Side::Enemy), LOYALTY * toll(Side::Friend));
        plan.harm = harm;
        // Scarce weapons are kept for when they do clearly better. The shotgun fires twice.
        let gain = match plan.weapon {
            Weapon::AirStrike => gain * 0.8 - 20.0,
            Weapon::Cluster => gain - 6.0,
            Weapon::DirtBall if gain == 0.0 => -20.0,
            Weapon::Shotgun => gain * 1.7,
            Weapon::Grenade => gain * 0.92,
            _ => gain,
        };
        // Of shots that hurt nobody, the best digs nearest to an enemy.
        plan.score = gain - plan.harm - self.to_enemy(first).length() * 0.01;
        steps
    }

    fn follow(&self, mut projectile: Projectile, steps: &mut u32) -> Option<Vec2> {
        for _ in 0..HORIZON {
            *steps += 1;
            match projectile.advance(&self.world) {
                Flight::Burst => return Some(projectile.position),
                Flight::Sunk => break,
                Flight::Flying | Flight::Bounced => {}
            }
        }
        None
    }

    fn add_barrels(&self, blasts: &mut Vec<(Vec2, Payload)>) {
        let barrels = self.targets.iter().filter(|target| target.side == Side::Barrel);
        let mut unlit: Vec<_> = barrels.map(|barrel| barrel.body).collect();
        let mut next = 0;
        while let Some(&(at, payload)) = blasts.get(next) {
            let is_lit = |body: &mut Obstacle| {
                payload
                    .effect(body.position - at, body.radius)
                    .is_some_and(|(hurt, _)| hurt >= Barrel::SPARK)
            };
            blasts
                .extend(unlit.extract_if(.., is_lit).map(|body| (body.position, Barrel::PAYLOAD)));
            next += 1;
        }
    }

    /// What the blasts cost one side, in health and lives.
    fn toll(&self, side: Side, blasts: &[(Vec2, Payload)]) -> f32 {
        let loss = |&Target { body, health, .. }: &Target| {
            let effect =
                |&(at, size): &(Vec2, Payload)| size.effect(body.position - at, body.radius);
            let (damage, push) = (blasts.iter().filter_map(effect))
                .fold((0.0, Vec2::ZERO), |sum, (hurt, push)| (sum.0 + hurt as f32, sum.1 + push));
            if damage >= health {
                health + KILL
            } else if damage > 0.0
                && self.drowns(body.position, push.clamp_length_max(Body::HARDEST_THROW))
            {
                // Less than sure, as a small error in the shot changes the throw a lot.
                damage + (health - damage + KILL) * 0.3
            } else {
                damage
            }
        };
        let is_counted = |target: &&Target| target.side == side && target.health > 0.0;
        self.targets.iter().filter(is_counted).map(loss).sum()
    }

    /// What a ball of dirt that lands at `at` costs one side.
    fn burials(&self, side: Side, at: Vec2) -> f32 {
        let is_buried = |target: &&Target| {
            let Obstacle { position, radius, .. } = target.body;
            // It is enough to shut a friend in, while an enemy has to be well covered.
            let margin = if side == Side::Friend { radius } else { -2.0 * radius };
            target.side == side
                && target.health > 0.0
                && position.distance(at) < Missile::Dirt.payload().radius + margin
        };
        BURIAL * self.targets.iter().filter(is_buried).count() as f32
    }

    /// Whether a worm thrown from `position` would reach the water before any ground.
    fn drowns(&self, mut position: Vec2, mut velocity: Vec2) -> bool {
        const STRIDE: f32 = 0.15;
        for _ in 0..20 {
            let motion = (velocity - Vec2::Y * GRAVITY * STRIDE / 2.0) * STRIDE;
            if self.world.terrain.ray_cast(position, motion, motion.length()).is_some() {
                return false;
            }
            position += motion;
            velocity.y -= GRAVITY * STRIDE;
            if position.y < self.world.water {
                return true;
            }
        }
        false
    }

    /// `plan` as a player of this skill would carry it out, short of hitting its own team.
    pub fn fumble(&self, plan: Plan, difficulty: Difficulty, random: &mut fastrand::Rng) -> Plan {
        let error = match difficulty {
            Difficulty::Easy => 8.0,
            Difficulty::Normal => 3.2,
            Difficulty::Hard => 0.6,
        };
        let mut tries = (0..3).map(|_| {
            let mut fumbled = plan.nudged(error, random);
            self.assess(&mut fumbled);
            fumbled
        });
        tries.find(|fumbled| fumbled.harm <= plan.harm).unwrap_or(plan)
    }
}
