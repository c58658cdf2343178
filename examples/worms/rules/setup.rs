//! The start of a match: the ground, and where the worms and barrels stand.

use bevy::prelude::*;

use super::blast::{Blast, Strike};
use super::{Barrel, Body, Controls, Hand, Match, Player, Stage, TEAM_SIZE, Team, Worm};

/// On a wide level everyone starts within this of one place, to be in range of each other.
const SPREAD: f32 = 1300.0;
const BARREL_GROUPS: usize = 3;

/// Marks what is despawned when the next match begins.
#[derive(Component, Default)]
pub struct InMatch;

/// Marks the terrain.
#[derive(Component)]
pub struct Ground;

/// Ends any match that is being played and begins another. Returns the terrain's entity.
pub fn begin(world: &mut World, stage: Stage, players: [Player; 2], seed: u64) -> Entity {
    let old: Vec<_> = world.query_filtered::<Entity, With<InMatch>>().iter(world).collect();
    for entity in old {
        world.despawn(entity);
    }
    world.resource_mut::<Messages<Blast>>().clear();
    world.resource_mut::<Messages<Strike>>().clear();

    let mut random = fastrand::Rng::with_seed(seed);
    let mut picker = Picker::new(&stage, &mut random);
    let mut homes: Vec<_> = (0..2 * TEAM_SIZE).map(|_| picker.pick(&mut random)).collect();
    // Taking every other place gives neither team the high ground or the flank.
    homes.sort_by(|a, b| a.x.total_cmp(&b.x));
    let first = random.u8(..2) as usize;
    for (index, &home) in homes.iter().enumerate() {
        let facing = if index < TEAM_SIZE { 1.0 } else { -1.0 };
        let worm = Worm::new(Team::BOTH[(index + first) % 2], (index / 2 + 1) % TEAM_SIZE, facing);
        world.spawn((InMatch, worm, Body::new(home, Worm::RADIUS)));
    }
    for _ in 0..BARREL_GROUPS {
        for place in picker.pick_pair(&mut random) {
            if homes.iter().all(|home| home.distance(place) > 45.0) {
                world.spawn((InMatch, Barrel::default(), Body::new(place, Barrel::RADIUS)));
            }
        }
    }

    world.insert_resource(Match::new(players, random, &stage.arena));
    world.insert_resource(stage.arena);
    world.insert_resource(Hand::new(Vec2::ZERO));
    world.insert_resource(Controls::default());
    world.spawn((InMatch, Ground, stage.terrain)).id()
}

/// Picks places that are apart, roomy and well above the water.
struct Picker<'a> {
    stage: &'a Stage,
    places: Vec<Vec2>,
    taken: Vec<Vec2>,
}

impl<'a> Picker<'a> {
    fn new(stage: &'a Stage, random: &mut fastrand::Rng) -> Self {
        let (bounds, anchor) = (stage.arena.bounds, any(&stage.places, random));
        let middle = anchor.x.min(bounds.max.x - SPREAD).max(bounds.min.x + SPREAD);
        let is_near = |&place: &Vec2| (place.x - middle).abs() <= SPREAD || place == anchor;
        let places = stage.places.iter().copied().filter(is_near).collect();
        Self { stage, places, taken: Vec::new() }
    }

    fn pick(&mut self, random: &mut fastrand::Rng) -> Vec2 {
        let tries = (0..14).map(|_| any(&self.places, random)).map(|at| (self.merit(at), at));
        let best = tries.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.places[0], |(_, at)| at);
        self.taken.push(best);
        best
    }

    /// One place and, if there is one, another within a barrel's blast of it.
    fn pick_pair(&mut self, random: &mut fastrand::Rng) -> impl Iterator<Item = Vec2> + use<> {
        let first = self.pick(random);
        let second = self.places.iter().find(|place| (28.0..60.0).contains(&place.distance(first)));
        std::iter::once(first).chain(second.copied())
    }

    fn merit(&self, place: Vec2) -> f32 {
        let Stage { terrain, arena, .. } = self.stage;
        let apart = self.taken.iter().map(|other| other.distance(place)).fold(200.0, f32::min);
        let headroom = terrain.ray_cast(place, Vec2::Y, 120.0).map_or(120.0, |hit| hit.distance);
        let has_floor = |x: f32| terrain.ground_below(place + Vec2::X * x, 40.0).is_some();
        let footing = if has_floor(-25.0) && has_floor(25.0) { 80.0 } else { 0.0 };
        apart + headroom as f32 * 0.5 + footing + (place.y - arena.water).min(100.0)
    }
}

fn any(places: &[Vec2], random: &mut fastrand::Rng) -> Vec2 {
    places[random.u32(..places.len() as u32) as usize]
}
