//! What is drawn around the active worm: its crosshair, its charge and the girder's preview.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::art::Art;
use super::style::{GOLD, hex, team_color};
use super::{Frame, between_steps, depth, shown};
use crate::rules::{Body, Girder, Hand, MAX_POWER, Match, Obstacles, Weapon, Worm};

const BEADS: u32 = 14;

#[derive(Component, Clone, Copy)]
enum Guide {
    Crosshair,
    /// One of the row that grows with the charge, by its share of full power.
    Bead(f32),
    Preview,
    Reach,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, place.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, art: Res<Art>) {
    commands.spawn((Guide::Crosshair, art.crosshair.sprite()));
    commands.spawn((Guide::Preview, Sprite::from_color(Color::WHITE, Girder::SIZE)));
    let reach = art.ring.tinted(Color::WHITE.with_alpha(0.2));
    commands.spawn((
        Guide::Reach,
        Sprite { custom_size: Some(Vec2::splat(2.08 * Girder::REACH)), ..reach },
    ));
    for share in (0..BEADS).map(|bead| bead as f32 / BEADS as f32) {
        let bead = art.dot.tinted(GOLD.mix(&hex(0xf03020), share));
        commands.spawn((
            Guide::Bead(share),
            Sprite { custom_size: Some(Vec2::splat(4.0 + 13.0 * share)), ..bead },
        ));
    }
}

fn place(
    mut guides: Query<(&Guide, &mut Sprite, &mut Transform, &mut Visibility)>,
    worms: Query<(&Worm, &Body)>,
    (game, hand, steps): (Res<Match>, Res<Hand>, Res<Time<Fixed>>),
    terrain: TerrainQuery,
    obstacles: Obstacles,
) {
    let armed = game.armed().and_then(|worm| worms.get(worm).ok()).filter(|_| hand.torch.is_none());
    for (&guide, mut sprite, mut transform, mut visibility) in &mut guides {
        let Some((worm, body)) = armed else {
            *visibility = Visibility::Hidden;
            continue;
        };
        let origin = between_steps(body.previous, body.position, &steps);
        let is_building = hand.weapon == Weapon::Girder;
        let (is_shown, position, lift) = match guide {
            Guide::Crosshair => {
                let is_strike = hand.weapon == Weapon::AirStrike;
                sprite.color = team_color(worm.team).lighter(0.1);
                transform.scale = Vec3::splat(if is_strike { 2.5 } else { 1.0 });
                (
                    !is_building,
                    if is_strike { hand.cursor } else { origin + worm.aim() * 90.0 },
                    1.0,
                )
            }
            Guide::Bead(share) => {
                let is_lit =
                    hand.charge.is_some_and(|charge| charge as f32 > share * MAX_POWER as f32);
                (is_lit, origin + worm.aim() * (22.0 + 60.0 * share), share)
            }
            Guide::Preview => {
                let fits =
                    is_building && hand.girder().fits(body.position, &terrain, &obstacles.list());
                sprite.color = hex(if fits { 0x50f070 } else { 0xff3030 }).with_alpha(0.7);
                transform.rotation = Quat::from_rotation_z(hand.tilt.to_radians());
                (is_building, hand.cursor, 0.0)
            }
            Guide::Reach => (is_building, origin, 0.0),
        };
        *visibility = shown(is_shown);
        transform.translation = position.extend(depth::AIM + lift);
    }
}
