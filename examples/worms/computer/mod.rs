//! The computer player. It works the same [`Controls`] as a person.
//!
//! It [searches](search) for a shot by flying trial projectiles through the real terrain, a few
//! each step. With no good shot it [walks](walking) towards an enemy and searches again, and in
//! the end [digs or builds](building).

mod building;
mod forecast;
mod search;
mod walking;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::rules::{
    AIM_RATE, Arena, Body, Controls, Hand, Match, Obstacles, Phase, Player, RATE, Step,
    Surroundings, Weapon, Worm,
};
use forecast::{Forecast, Plan, Target};
use search::Search;
use walking::Walk;

/// A plan that scores less than this, about as many points of damage, is no shot.
const WORTHWHILE: f32 = 12.0;
/// With no more health than this one hit can kill a worm, so it takes cover rather than a fair shot.
const WOUNDED: u32 = 30;
/// Less than any kill scores.
const FAIR: f32 = 22.0;
const MAX_WALKS: u32 = 2;

/// The computer's progress through one turn.
#[derive(Resource, Default)]
pub struct Mind {
    task: Task,
    walks: u32,
}

#[derive(Default)]
enum Task {
    #[default]
    Begin,
    Search(Search),
    Walk(Walk),
    /// With the steps for which the aim has been held, so that onlookers can follow.
    Shoot(Plan, u32),
    Retreat(Walk),
    Wait,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Mind>().add_systems(FixedUpdate, play.in_set(Step::Think));
}

fn play(
    mut mind: ResMut<Mind>,
    mut controls: ResMut<Controls>,
    (mut game, hand, arena): (ResMut<Match>, Res<Hand>, Res<Arena>),
    (terrain, ground): (TerrainQuery, Single<&Terrain>),
    obstacles: Obstacles,
    worms: Query<(&Worm, &Body)>,
) {
    let playing = game.in_control().and_then(|me| Some((me, worms.get(me).ok()?)));
    let (Player::Computer(difficulty), Some((me, (worm, body)))) = (game.player(), playing) else {
        *mind = Mind::default();
        return;
    };
    *controls = Controls::default();

    let obstacles = &obstacles.list();
    let world = Surroundings { terrain: &terrain, obstacles, water: arena.water, wind: game.wind };
    let targets = obstacles.iter().map(|&body| {
        Target::new(body, worms.get(body.entity).ok().map(|(other, _)| other), worm.team)
    });
    let targets = targets.collect();
    let forecast =
        Forecast { world, ground: &ground, arena: &arena, targets, me, origin: body.position };

    let Mind { task, walks } = &mut *mind;
    match task {
        Task::Begin if body.is_resting() => {
            *task = Task::Search(Search::new(&forecast, &game, &hand))
        }
        Task::Search(search) => {
            let Some(best) = search.advance(&forecast, game.whims()) else { return };
            let can_move = *walks < MAX_WALKS && game.clock > 20 * RATE && !hand.half_spent;
            if best.score < WORTHWHILE && can_move {
                *walks += 1;
                *task = Task::Walk(Walk::new(forecast.side_of_enemy(), 3 * RATE));
                return;
            }
            let has = |plan: &Plan| game.has(plan.weapon) && !hand.half_spent;
            let mut works = Vec::new();
            if best.score < WORTHWHILE {
                works.extend([forecast.tunnel(), forecast.bridge()]);
            }
            if best.score < FAIR && worm.health <= WOUNDED {
                works.extend(forecast.cover());
            }
            match works.into_iter().flatten().find(has) {
                Some(work) => *task = Task::Shoot(work, 0),
                None if best.harm > 0.0 && best.score < 0.0 => controls.presses.skip = true,
                None => *task = Task::Shoot(forecast.fumble(best, difficulty, game.whims()), 0),
            }
        }
        Task::Walk(walk) => {
            if !walk.steer(worm, body, &forecast.world, &mut controls) {
                *task = Task::Begin;
            }
        }
        Task::Shoot(plan, _) if game.phase == Phase::Retreat => {
            let away = body.position - plan.impact;
            *task = match plan.weapon {
                // Across its bridge.
                Weapon::Girder if away.y > 0.0 => Task::Retreat(Walk::new(plan.facing, 3 * RATE)),
                Weapon::Blowtorch | Weapon::Girder | Weapon::DirtBall => Task::Wait,
                _ if away.length() < 170.0 => Task::Retreat(Walk::new(away.x.signum(), RATE)),
                _ => Task::Wait,
            };
        }
        Task::Shoot(plan, held) => {
            shoot(plan, held, worm, &hand, &mut controls);
            if controls.presses.fire && plan.weapon == Weapon::Shotgun {
                // The first shot moves the target, so the second is aimed afresh.
                *task = Task::Walk(Walk::pause(RATE));
            }
        }
        Task::Retreat(walk) => {
            if !walk.steer(worm, body, &forecast.world, &mut controls) {
                *task = Task::Wait;
            }
        }
        Task::Begin if game.phase == Phase::Retreat => controls.presses.skip = true,
        Task::Wait => controls.presses.skip = true,
        Task::Begin => {}
    }
    if game.phase == Phase::Retreat && matches!(task, Task::Walk(_) | Task::Search(_)) {
        *task = Task::Wait;
    }
}

/// Works the controls towards `plan`, one thing at a time.
fn shoot(plan: &Plan, held: &mut u32, worm: &Worm, hand: &Hand, controls: &mut Controls) {
    let turn = plan.elevation - worm.elevation;
    if let Some(charge) = hand.charge {
        controls.hold = charge < plan.power;
    } else if hand.torch.is_some() {
        // It burns until it runs out.
    } else if hand.weapon != plan.weapon {
        controls.presses.weapon = Some(plan.weapon);
    } else if worm.facing != plan.facing {
        controls.walk = plan.facing;
    } else if plan.weapon.has_fuse() && hand.fuse != plan.fuse {
        controls.presses.adjust = true;
    } else if plan.weapon.has_cursor() && hand.cursor != plan.impact {
        controls.presses.cursor = Some(hand.cursor.move_towards(plan.impact, 16.0));
    } else if !plan.weapon.has_cursor() && turn.abs() > 0.001 {
        controls.aim = (turn / AIM_RATE).clamp(-1.0, 1.0);
    } else {
        *held += 1;
        controls.presses.fire = *held > 20;
    }
}
