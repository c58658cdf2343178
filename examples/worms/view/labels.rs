//! Writing that follows things: names and health, fuses and damage. It is part of the interface,
//! so it stays sharp and the same size at any zoom.

use bevy::prelude::*;

use super::art::Art;
use super::camera::Rig;
use super::screen::Screen;
use super::style::{GOLD, PANEL, TopPanel, absolute, shadow, team_color, text, write};
use super::{Frame, between_steps, shown};
use crate::rules::{Body, Cue, Hand, InMatch, Match, Missile, Projectile, RATE, Worm};

/// From the middle of a worm to just over its helmet.
const HEADROOM: Vec2 = Vec2::new(0.0, 27.0);

/// Puts the middle of a node's lower edge at a point of the world.
#[derive(Component, Default)]
#[require(InMatch, UiTransform::from_translation(Val2::percent(-50.0, -100.0)))]
struct Pin {
    at: Vec2,
    /// Upwards, in the interface's units.
    lift: f32,
    /// Whether it waits at the edge of the window when its point is outside.
    stays_in_view: bool,
    is_hidden: bool,
}

/// The name and health of a worm, or the fuse of a projectile.
#[derive(Component)]
struct Tag(Entity);

/// The arrow over the worm whose turn it is.
#[derive(Component)]
struct Pointer;

#[derive(Component)]
struct Damage {
    worm: Entity,
    total: u32,
    age: f32,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (follow, count_damage, pin);
    app.add_observer(tag_worm)
        .add_observer(tag_projectile)
        .add_systems(Update, systems.chain().in_set(Frame::Draw));
}

fn tag(owner: Entity, color: Color, stays_in_view: bool) -> impl Bundle {
    let (padding, border_radius) = (UiRect::axes(px(4), px(1)), BorderRadius::all(px(5)));
    (
        Tag(owner),
        Pin { stays_in_view, ..default() },
        Node { padding, border_radius, ..absolute() },
        BackgroundColor(PANEL),
        GlobalZIndex(-1),
        children![text("", 12.0, color)],
    )
}

fn tag_worm(
    added: On<Add, Worm>,
    mut commands: Commands,
    worms: Query<&Worm>,
    art: Res<Art>,
) -> Result {
    let color = team_color(worms.get(added.entity)?.team).lighter(0.08);
    let pointer = ImageNode::new(art.pointer.image.clone()).with_color(GOLD);
    let node = Node { width: px(24), height: px(24), ..absolute() };
    commands.spawn(tag(added.entity, color, true)).with_child((Pointer, pointer, node));
    Ok(())
}

fn tag_projectile(
    added: On<Add, Projectile>,
    mut commands: Commands,
    shots: Query<&Projectile>,
) -> Result {
    if matches!(shots.get(added.entity)?.missile, Missile::Grenade | Missile::Cluster) {
        commands.spawn(tag(added.entity, Color::WHITE, false));
    }
    Ok(())
}

fn follow(
    mut commands: Commands,
    mut tags: Query<(Entity, &Tag, &Children, &mut Pin)>,
    mut texts: Query<&mut Text>,
    mut pointers: Query<(&mut Node, &mut Visibility), With<Pointer>>,
    worms: Query<(&Worm, &Body)>,
    shots: Query<&Projectile>,
    (game, hand, rig, time, steps): (Res<Match>, Res<Hand>, Res<Rig>, Res<Time>, Res<Time<Fixed>>),
) -> Result {
    for (entity, &Tag(owner), children, mut pin) in &mut tags {
        let mut label = texts.get_mut(children[0])?;
        if let Ok((worm, body)) = worms.get(owner) {
            write(&mut label, caption(worm, body.position, rig.view()));
            pin.at = between_steps(body.previous, body.position, &steps) + HEADROOM;
            // Out of the way of the charge, which grows along the aim.
            pin.is_hidden = game.armed() == Some(owner) && hand.charge.is_some();
            let (mut node, mut visibility) = pointers.get_mut(children[1])?;
            *visibility = shown(game.armed() == Some(owner));
            node.top = px(-22.0 - 7.0 * (time.elapsed_secs() * 4.0).sin().abs());
        } else if let Ok(shot) = shots.get(owner) {
            write(&mut label, shot.fuse.div_ceil(RATE).to_string());
            pin.at = between_steps(shot.previous, shot.position, &steps) + Vec2::Y * 14.0;
        } else {
            commands.entity(entity).despawn();
        }
    }
    Ok(())
}

/// Blows in quick succession add up to one number.
fn count_damage(
    mut commands: Commands,
    mut cues: MessageReader<Cue>,
    mut numbers: Query<(Entity, &mut Damage, &mut Pin, &mut Text)>,
    bodies: Query<&Body>,
    time: Res<Time>,
) {
    let mut blows = std::collections::BTreeMap::<Entity, u32>::new();
    for cue in cues.read() {
        if let Cue::Hurt { worm, damage } = *cue {
            *blows.entry(worm).or_default() += damage;
        }
    }
    for (entity, mut number, mut pin, mut label) in &mut numbers {
        if let Some(more) = blows.remove(&number.worm) {
            (number.total, number.age) = (number.total + more, 0.0);
            label.0 = format!("-{}", number.total);
        }
        number.age += time.delta_secs();
        pin.lift = 18.0 + 26.0 * number.age.sqrt();
        pin.at = bodies.get(number.worm).map_or(pin.at, |body| body.position + HEADROOM);
        if number.age > 1.8 {
            commands.entity(entity).despawn();
        }
    }
    for (worm, total) in blows {
        let Ok(body) = bodies.get(worm) else { continue };
        let pin = Pin { at: body.position + HEADROOM, lift: 18.0, ..default() };
        let label = (text(format!("-{total}"), 24.0, GOLD), shadow(), absolute());
        commands.spawn((Damage { worm, total, age: 0.0 }, pin, label));
    }
}

fn pin(
    mut pins: Query<(&Pin, &mut Node, &mut Visibility, &mut UiTransform)>,
    panels: Query<(&ComputedNode, &UiGlobalTransform, &InheritedVisibility), With<TopPanel>>,
    (rig, ui, screen): (Res<Rig>, Res<UiScale>, Res<State<Screen>>),
) {
    const TAG: Vec2 = Vec2::new(90.0, 16.0);
    // Above the weapons, and far enough in for a whole tag.
    let free = Rect::from_corners(vec2(56.0, TAG.y + 4.0), rig.window / ui.0 - vec2(56.0, 116.0));
    let mut taken: Vec<Vec2> = Vec::new();
    for (pin, mut node, mut visibility, mut transform) in &mut pins {
        let mut place = rig.to_window(pin.at) / ui.0 - Vec2::Y * pin.lift;
        let is_waiting = pin.stays_in_view && !rig.view().contains(pin.at - HEADROOM);
        if pin.stays_in_view {
            place = place.min(free.max).max(free.min);
            let top = panels
                .iter()
                .filter(|(.., visibility)| visibility.get())
                .map(|(node, at, _)| {
                    [at.translation, node.size].map(|it| it * node.inverse_scale_factor)
                })
                .filter(|[center, size]| (place.x - center.x).abs() < (size.x + TAG.x) / 2.0 + 10.0)
                .map(|[center, size]| center.y + size.y / 2.0 + TAG.y + 4.0)
                .fold(free.min.y, f32::max);
            place.y = place.y.max(top);
            // Tags that would cover each other are stacked.
            let step = if place.y < top + 3.0 * TAG.y || (is_waiting && place.y < free.center().y) {
                TAG.y
            } else {
                -TAG.y
            };
            while taken.iter().any(|&other| (other - place).abs().cmplt(TAG - 0.5).all()) {
                place.y += step;
            }
            taken.push(place);
        }
        (node.left, node.top) = (px(place.x), px(place.y));
        transform.scale = Vec2::splat(if is_waiting { 0.85 } else { 1.0 });
        *visibility = shown(*screen.get() != Screen::Menu && !pin.is_hidden);
    }
}

/// A worm's name and health, with an arrow towards it if it is out of view.
fn caption(worm: &Worm, position: Vec2, view: Rect) -> String {
    let words = format!("{} {}", worm.name(), worm.health);
    match position {
        Vec2 { x, .. } if x < view.min.x => format!("< {words}"),
        Vec2 { x, .. } if x > view.max.x => format!("{words} >"),
        Vec2 { y, .. } if y > view.max.y => format!("^ {words}"),
        Vec2 { y, .. } if y < view.min.y => format!("v {words}"),
        _ => words,
    }
}
