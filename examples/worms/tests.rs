//! Seeded matches and single rules, with no window.

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use clap::Parser;

use crate::flags::Flags;
use crate::headless;
use crate::maps::{Atlas, BEDROCK, Map};
use crate::rules::*;
use crate::setup::Setup;

const DIFFICULTIES: [Difficulty; 3] = [Difficulty::Hard, Difficulty::Normal, Difficulty::Easy];

/// Plays computer against computer, and fails if a body is ever in solid or anything sticks.
fn checked_match(atlas: &mut Atlas, map: Map, seed: u64) -> serde_json::Value {
    let setup = Setup { map, seed, humans: 0, difficulty: DIFFICULTIES[seed as usize % 3] };
    let (mut phase, mut age, mut watch) = ((0, Phase::Settling), 0, None);
    headless::play(atlas.stage(map, seed).unwrap(), setup, |world| {
        let (bodies, grounds) =
            watch.get_or_insert_with(|| (world.query::<&Body>(), world.query::<Ref<Terrain>>()));
        let (game, ground) = (world.resource::<Match>(), grounds.single(world).unwrap());
        let place = || format!("{map:?}, seed {seed}, turn {}", game.turn);
        for body in bodies.iter(world) {
            let is_buried = ground.overlaps_circle(body.position, f64::from(body.radius) - 0.01);
            assert!(!is_buried, "{}: in solid: {body:?}", place());
        }
        age = if phase == (game.turn, game.phase) { age + 1 } else { 0 };
        phase = (game.turn, game.phase);
        let restless = bodies.iter(world).find(|body| !body.is_resting());
        assert!(age < 40 * RATE, "{}: stuck in {:?} with {restless:?}", place(), game.phase);
        assert!(game.turn <= SUDDEN_DEATH_TURN + 25, "{}: the flood did not end it", place());
    })
}

#[test]
fn matches_end_and_no_body_is_ever_in_solid() {
    for (seed, map) in
        [(3, Map::Islands), (6, Map::Caverns), (9, Map::Lighthouse), (12, Map::Canyon)]
    {
        let result = checked_match(&mut Atlas::default(), map, seed);
        assert!(result["explosions"].as_u64() > Some(3), "{result}");
    }
}

#[test]
fn one_seed_always_gives_the_same_match() {
    let play = |seed| checked_match(&mut Atlas::default(), Map::Islands, seed);
    let first = play(0);
    assert_eq!(first, play(0));
    assert_ne!(first["checksum"], play(15)["checksum"]);
}

/// `WORMS_SEEDS=0..200` chooses the seeds, and `WORMS_LEVEL=FILE` a level to play them all on.
#[test]
#[cfg(not(target_family = "wasm"))]
#[ignore = "plays many matches, and needs WORMS_SEEDS"]
fn many_matches_end_and_no_body_is_ever_in_solid() {
    let seeds = std::env::var("WORMS_SEEDS").expect("WORMS_SEEDS is set");
    let (first, end) = seeds.split_once("..").expect("WORMS_SEEDS is a range, such as 0..200");
    let (mut atlas, maps) = match std::env::var_os("WORMS_LEVEL").map(std::path::PathBuf::from) {
        Some(path) => {
            let mask = Some(path.with_file_name("mask.png")).filter(|mask| mask.exists());
            (Atlas::with_file(&path, mask.as_deref()).unwrap(), vec![Map::File])
        }
        None => (
            Atlas::default(),
            vec![Map::Islands, Map::Caverns, Map::Islands, Map::Lighthouse, Map::Canyon],
        ),
    };
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let map = maps[seed as usize % maps.len()];
        println!("{map:?} {}", checked_match(&mut atlas, map, seed));
    }
}

/// Two people's match on a flat slab whose top is at 0, with one worm a team and no barrels.
struct Field {
    app: App,
    red: Entity,
    blue: Entity,
}

impl Field {
    fn new(red: f32, blue: f32) -> Self {
        let slab =
            Terrain::from_brush(Brush::rectangle((0.0, -250.0), (2400.0, 500.0), 0.0)).unwrap();
        let stage = Stage::new(slab, Rect::new(-1200.0, -500.0, 1200.0, 500.0), false).unwrap();
        let setup = Setup { map: Map::File, seed: 1, humans: 2, difficulty: Difficulty::Hard };
        let mut app = headless::app(stage, setup);
        let world = app.world_mut();
        for body in world.query_filtered::<Entity, With<Body>>().iter(world).collect::<Vec<_>>() {
            world.despawn(body);
        }
        let mut worm = |team, x| world.spawn((Worm::new(team, 0, 1.0), standing(x))).id();
        let mut field = Self { red: worm(Team::Red, red), blue: worm(Team::Blue, blue), app };
        field.run_until(|game| game.turn == 1);
        field
    }

    fn game(&mut self) -> Mut<'_, Match> {
        self.app.world_mut().resource_mut()
    }

    fn controls(&mut self) -> Mut<'_, Controls> {
        self.app.world_mut().resource_mut()
    }

    fn ground(&mut self) -> Mut<'_, Terrain> {
        let world = self.app.world_mut();
        world.query::<&mut Terrain>().single_mut(world).unwrap()
    }

    fn body(&self, worm: Entity) -> Body {
        *self.app.world().get(worm).unwrap()
    }

    fn health(&self, worm: Entity) -> u32 {
        self.app.world().get::<Worm>(worm).map_or(0, |worm| worm.health)
    }

    fn build(&mut self, edit: Edit) {
        self.app.world_mut().write_message(Explosion::from(edit));
        self.run(1);
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.app.update());
    }

    /// Returns the number of steps that it took.
    fn run_until(&mut self, is_done: impl Fn(&Match) -> bool) -> u32 {
        let mut step = |_: &u32| {
            self.app.update();
            is_done(&self.game())
        };
        (1..600 * RATE).find(&mut step).expect("it never happened")
    }

    fn finish_turn(&mut self) {
        let turn = self.game().turn;
        self.run_until(|game| game.turn > turn || matches!(game.phase, Phase::Over { .. }));
    }

    fn let_computer_play(&mut self) {
        self.game().players[0] = Player::Computer(Difficulty::Hard);
        self.finish_turn();
    }

    fn fire(&mut self, weapon: Weapon, elevation: f32, power: u32) {
        self.game().wind = 0.0;
        self.app.world_mut().get_mut::<Worm>(self.red).unwrap().elevation = elevation;
        let mut controls = self.controls();
        (controls.presses.weapon, controls.presses.fire, controls.hold) =
            (Some(weapon), true, true);
        self.run(power);
        self.controls().hold = false;
        self.run(1);
    }

    fn point(&mut self, weapon: Weapon, cursor: Vec2) {
        self.controls().presses.cursor = Some(cursor);
        self.fire(weapon, 0.0, 1);
    }
}

fn standing(x: f32) -> Body {
    Body::new(vec2(x, Worm::RADIUS + 0.1), Worm::RADIUS)
}

#[test]
fn a_shell_leaves_a_crater_and_hurts_less_with_distance() {
    // At 45 degrees and a speed of 525, it comes down about 460 units away.
    let hurt = |blue: f32| {
        let mut field = Field::new(0.0, blue);
        field.fire(Weapon::Bazooka, 45.0, 50);
        field.finish_turn();
        assert_eq!(field.ground().material_at((460.0, -30.0)), MaterialId::AIR);
        assert_eq!(field.body(field.blue).position.x > blue + 1.0, field.health(field.blue) < 100);
        100 - field.health(field.blue)
    };
    let (near, further, far) = (hurt(480.0), hurt(530.0), hurt(600.0));
    assert!(near > further && further > far && far == 0, "{near} {further} {far}");
}

#[test]
fn wind_carries_a_shell_but_not_a_grenade() {
    let drift = |weapon| {
        let mut field = Field::new(0.0, 900.0);
        field.fire(weapon, 90.0, 60);
        field.game().wind = -1.0;
        field.run(RATE);
        let world = field.app.world_mut();
        world.query::<&Projectile>().single(world).unwrap().position.x
    };
    assert!(drift(Weapon::Bazooka) < -70.0);
    assert!(drift(Weapon::Grenade).abs() < 0.1);
}

#[test]
fn a_grenade_bounces_back_from_a_wall_and_waits_for_its_fuse() {
    let mut field = Field::new(0.0, 900.0);
    field.build(Edit::add(Brush::rectangle((100.0, 200.0), (2.0, 400.0), 0.0), BEDROCK));
    field.fire(Weapon::Grenade, 20.0, 100);
    field.run(RATE);
    let world = field.app.world_mut();
    assert!(world.query::<&Projectile>().single(world).unwrap().position.x < 0.0);
    assert_eq!(field.run_until(|game| game.explosions == 1), 2 * RATE - 1);
}

#[test]
fn the_bomblets_of_a_cluster_bomb_go_off_in_one_step() {
    let mut field = Field::new(0.0, -900.0);
    field.fire(Weapon::Cluster, 45.0, 40);
    field.run_until(|game| game.explosions > 1);
    assert_eq!(field.game().explosions, 8);
}

#[test]
fn the_shotgun_fires_twice_for_one_round_and_ground_shields_from_it() {
    let mut field = Field::new(0.0, 300.0);
    field.build(Edit::add(Brush::rectangle((100.0, 50.0), (6.0, 100.0), 0.0), MaterialId::GROUND));
    field.fire(Weapon::Shotgun, 0.0, 1);
    assert_eq!((field.health(field.blue), field.game().phase), (100, Phase::Acting));
    field.fire(Weapon::Shotgun, 0.0, 1);
    assert_eq!((field.health(field.blue), field.game().phase), (78, Phase::Retreat));
    assert_eq!(field.game().stock(Weapon::Shotgun), Some(3));
}

#[test]
fn the_blowtorch_cuts_a_straight_tunnel_at_any_slope() {
    for elevation in [-30.0, 0.0, 30.0] {
        let mut field = Field::new(0.0, -900.0);
        field.build(Edit::add(
            Brush::rectangle((220.0, 150.0), (400.0, 300.0), 0.0),
            MaterialId::GROUND,
        ));
        field.fire(Weapon::Blowtorch, elevation, 1);
        field.finish_turn();
        let gone = field.body(field.red).position - standing(0.0).position;
        assert!(
            gone.distance(heading(1.0, elevation) * Torch::LENGTH) < 15.0,
            "{elevation}: {gone}"
        );
    }
}

#[test]
fn a_girder_is_built_only_where_it_fits_and_outlasts_a_blast_that_soil_does_not() {
    let mut field = Field::new(0.0, 900.0);
    for in_the_way in [vec2(100.0, 3.0), vec2(30.0, 20.0), vec2(400.0, 100.0)] {
        field.point(Weapon::Girder, in_the_way);
        assert_eq!(
            (field.ground().area_of(STEEL), field.game().stock(Weapon::Girder)),
            (0.0, Some(3))
        );
    }
    field.point(Weapon::Girder, vec2(150.0, 12.0));
    assert_eq!(field.ground().area_of(STEEL), f64::from(Girder::SIZE.element_product()));

    let barrel = Barrel { fuse: Some(1) };
    field.app.world_mut().spawn((barrel, Body::new(vec2(150.0, 32.0), Barrel::RADIUS)));
    field.run(2);
    assert_eq!(field.ground().material_at((180.0, 12.0)), STEEL);
    assert_eq!(field.ground().material_at((180.0, -5.0)), MaterialId::AIR);
}

#[test]
fn a_dirt_ball_buries_a_worm_where_it_stands() {
    let mut field = Field::new(0.0, 455.0);
    field.fire(Weapon::DirtBall, 45.0, 50);
    field.finish_turn();
    assert_eq!(field.ground().material_at((455.0, 55.0)), MaterialId::GROUND);
    assert!(field.body(field.blue).position.distance(standing(455.0).position) < 3.0);
    assert_eq!(field.health(field.blue), 100);
}

#[test]
fn an_air_strike_lands_around_the_cursor_and_there_is_only_one() {
    let mut field = Field::new(0.0, 700.0);
    field.point(Weapon::AirStrike, vec2(700.0, 0.0));
    assert!(!field.game().has(Weapon::AirStrike));
    field.finish_turn();
    assert_eq!(field.game().explosions, 5);
    assert!(field.health(field.blue) < 80);
}

#[test]
fn barrels_explode_in_a_chain_and_bedrock_resists() {
    let mut field = Field::new(0.0, -900.0);
    field.build(Edit::paint(Brush::rectangle((600.0, 0.0), (100.0, 100.0), 0.0), BEDROCK));
    field.ground().set_hardness(BEDROCK, Hardness::Indestructible).unwrap();
    for x in [480.0, 550.0, 620.0] {
        field.app.world_mut().spawn((Barrel::default(), standing(x)));
    }
    field.fire(Weapon::Bazooka, 45.0, 50);
    field.finish_turn();
    assert_eq!((field.game().explosions, field.ground().area_of(BEDROCK)), (4, 5000.0));
}

#[test]
fn a_long_fall_hurts_and_a_short_one_does_not() {
    for (depth, hurts) in [(150.0, false), (350.0, true)] {
        let mut field = Field::new(0.0, 500.0);
        field.build(Edit::carve(Brush::rectangle((500.0, 0.0), (60.0, 2.0 * depth), 0.0)));
        field.run(2 * RATE);
        assert_eq!(field.health(field.blue) < 100, hurts);
    }
}

#[test]
fn digging_out_the_floor_under_the_last_enemy_wins_and_under_both_draws() {
    for (width, winner) in [(60.0, Some(Team::Red)), (1200.0, None)] {
        let mut field = Field::new(0.0, 500.0);
        field.build(Edit::carve(Brush::rectangle((500.0, 0.0), (width, 1200.0), 0.0)));
        field.finish_turn();
        assert_eq!(field.game().phase, Phase::Over { winner });
    }
}

#[test]
fn a_turn_lasts_45_seconds_and_the_flood_ends_a_match_in_which_nobody_fires() {
    let mut field = Field::new(0.0, 500.0);
    assert_eq!(field.run_until(|game| game.phase == Phase::Settling), 45 * RATE);
    while !matches!(field.game().phase, Phase::Over { .. }) {
        let is_rising = field.app.world().resource::<Arena>().water > -460.0;
        assert_eq!(is_rising, field.game().turn > SUDDEN_DEATH_TURN);
        field.controls().presses.skip = true;
        field.finish_turn();
    }
    assert_eq!(field.game().phase, Phase::Over { winner: None });
}

#[test]
fn walking_over_craters_never_stops_or_goes_backwards() {
    let mut field = Field::new(0.0, -900.0);
    let mut random = fastrand::Rng::with_seed(5);
    for crater in 0..14 {
        let center = vec2(100.0 + 45.0 * crater as f32, 28.0 + scatter(&mut random, 4.0));
        field.build(Edit::carve(Brush::circle(center, 54.0)));
    }
    field.controls().walk = 1.0;
    while field.body(field.red).position.x < 780.0 {
        field.run(1);
        let Body { position, previous, ground, .. } = field.body(field.red);
        let stride = position - previous;
        assert!(
            ground.is_some() && stride.x > 0.3 && stride.length() < 3.0,
            "{stride} at {position}"
        );
    }
}

#[test]
fn a_worm_walks_through_the_crater_of_a_shell_without_a_key_to_jump() {
    let mut field = Field::new(0.0, -900.0);
    field.build(Edit::carve(Brush::circle((100.0, 4.0), Missile::Shell.payload().radius)));
    field.controls().walk = 1.0;
    for _ in 0..4 * RATE {
        field.run(1);
        let Body { position, previous, .. } = field.body(field.red);
        assert!(position.x >= previous.x, "slid back at {position}");
    }
    assert!(field.body(field.red).position.x > 170.0);
}

#[test]
fn the_computer_lobs_over_a_wall_in_any_wind() {
    for wind in [-1.0, 0.0, 1.0] {
        let mut field = Field::new(0.0, 700.0);
        field.game().wind = wind;
        field.build(Edit::add(Brush::rectangle((350.0, 100.0), (40.0, 200.0), 0.0), BEDROCK));
        field.let_computer_play();
        assert!(field.health(field.blue) < 70 && field.health(field.red) == 100, "wind {wind}");
    }
}

#[test]
fn the_computer_spares_a_friend_who_stands_by_the_enemy() {
    let mut field = Field::new(0.0, 400.0);
    let friend = field.app.world_mut().spawn((Worm::new(Team::Red, 1, 1.0), standing(430.0))).id();
    field.let_computer_play();
    assert!(field.health(field.blue) < 100 && field.health(friend) > 90);
}

#[test]
fn the_computer_digs_when_it_is_walled_in() {
    let mut field = Field::new(0.0, 700.0);
    let (mound, cell) = (Brush::circle((0.0, 0.0), 150.0), Brush::circle((0.0, 20.0), 22.0));
    // Here nothing has made that material hard.
    field.ground().edit(&Edit::add(mound, BEDROCK)).unwrap();
    field.build(Edit::carve(cell));
    field.game().spend(Weapon::AirStrike);
    field.let_computer_play();
    assert!(field.body(field.red).position.x > 150.0 && field.health(field.red) == 100);
}

#[test]
fn the_computer_bridges_a_gap_and_crosses_it() {
    let mut field = Field::new(-300.0, 1100.0);
    field.build(Edit::carve(Brush::rectangle((0.0, 0.0), (170.0, 1200.0), 0.0)));
    field.build(Edit::add(Brush::rectangle((1000.0, 700.0), (40.0, 1400.0), 0.0), BEDROCK));
    field.game().spend(Weapon::AirStrike);
    field.let_computer_play();
    assert_eq!(field.ground().material_at((0.0, -5.0)), STEEL);
    assert!(field.body(field.red).position.x > 0.0 && field.health(field.red) == 100);
}

/// The turn of a wounded worm whose enemy is safe in a bunker, with no time left to walk.
fn wounded(distance: f32) -> Field {
    let mut field = Field::new(0.0, distance);
    field.app.world_mut().get_mut::<Worm>(field.red).unwrap().health = 20;
    field.ground().edit(&Edit::add(Brush::circle([distance, 0.0], 200.0), BEDROCK)).unwrap();
    field.build(Edit::carve(Brush::circle([distance, 20.0], 22.0)));
    field.run(RATE);
    field.game().clock = 19 * RATE;
    field.let_computer_play();
    field
}

#[test]
fn a_wounded_computer_heaps_dirt_between_itself_and_a_near_enemy() {
    let mut field = wounded(600.0);
    let red = field.body(field.red).position;
    assert!(field.ground().ray_cast(red, Vec2::X, 300.0).is_some());
    assert!(field.ground().ray_cast(red, Vec2::Y, 300.0).is_none(), "it buried itself");
}

#[test]
fn a_wounded_computer_builds_a_roof_against_a_far_enemy() {
    let mut field = wounded(900.0);
    let red = field.body(field.red).position;
    assert_eq!(field.ground().ray_cast(red, Vec2::Y, 100.0).map(|hit| hit.material), Some(STEEL));
}

#[test]
fn a_wounded_computer_takes_a_kill_before_cover() {
    let mut field = Field::new(0.0, 900.0);
    for (worm, health) in [(field.red, 20), (field.blue, 1)] {
        field.app.world_mut().get_mut::<Worm>(worm).unwrap().health = health;
    }
    field.let_computer_play();
    assert_eq!(field.game().phase, Phase::Over { winner: Some(Team::Red) });
}

#[test]
fn the_computer_buries_an_enemy_whom_a_blast_would_not_hurt_alone() {
    let mut field = Field::new(0.0, 800.0);
    for x in [722.0, 878.0] {
        for number in 1..3 {
            let friend = Worm { health: 1, ..Worm::new(Team::Red, number, 1.0) };
            field.app.world_mut().spawn((friend, standing(x)));
        }
    }
    field.let_computer_play();
    assert_eq!(field.ground().material_at((800.0, 45.0)), MaterialId::GROUND);
}

#[test]
fn a_level_with_nowhere_to_stand_is_refused() {
    let page = Rect::new(-100.0, -100.0, 100.0, 100.0);
    let filled = Terrain::from_brush(Brush::rectangle((0.0, 0.0), (200.0, 200.0), 0.0)).unwrap();
    let spike = Terrain::from_brush(Brush::polygon([(-20.0, -100.0), (20.0, -100.0), (0.0, 50.0)]));
    for terrain in [Terrain::default(), filled, spike.unwrap()] {
        let error = Stage::new(terrain, page, false).err().expect("it was accepted");
        assert!(error.to_string().contains("nowhere to stand"));
    }
    let pixel = Terrain::from_brush(Brush::rectangle((0.0, 0.0), (1.0, 1.0), 0.0)).unwrap();
    assert!(Stage::new(pixel, Rect::new(-0.5, -0.5, 0.5, 0.5), false).is_err());
}

#[test]
fn bad_flags_are_refused_and_good_ones_skip_the_menu() {
    let parse = |line: &str| Flags::try_parse_from(line.split(' '));
    for bad in ["--players 3", "--seed x", "--frames 5", "--headless --screenshot a.png", "--nope"]
    {
        assert!(parse(&format!("worms {bad}")).is_err(), "{bad}");
    }
    for good in ["--players 2", "--seed 7", "--level a.svg"] {
        assert!(parse(&format!("worms {good}")).unwrap().skips_menu(), "{good}");
    }
    assert!(!parse("worms").unwrap().skips_menu());
}
