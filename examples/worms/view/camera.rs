//! A camera that keeps the action in view, shakes, and can be panned and zoomed.

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;

use super::Frame;
use super::keyboard::axis;
use super::screen::{MatchBegan, Screen};
use crate::rules::{Arena, Body, Controls, Cue, Hand, Match, Phase, Projectile, Weapon, Worm};

/// The height of the view at a zoom of 1, in world units.
const HEIGHT: f32 = 600.0;
/// How far from the active worm the view reaches for an enemy.
const FARTHEST: Vec2 = Vec2::new(1000.0, 400.0);
/// The size that the interface is laid out for.
const LAYOUT: Vec2 = Vec2::new(960.0, 540.0);

#[derive(Resource, Default)]
pub struct Rig {
    /// The middle of the view, without the shake.
    pub center: Vec2,
    /// How many times further out than usual the view is.
    pub zoom: f32,
    /// The size of the window, in logical pixels.
    pub window: Vec2,
    /// What the view is moving to.
    goal: Rect,
    /// The part of the goal that stays in view when the player has zoomed in too far to see it all.
    subject: Option<Vec2>,
    /// The player's own zoom, in doublings.
    chosen_zoom: f32,
    /// Whether the player has moved the view, which then stays put until something happens.
    panned: bool,
    shake: f32,
}

impl Rig {
    /// World units to a logical pixel.
    fn scale(&self) -> f32 {
        self.zoom * HEIGHT / self.window.y
    }

    /// The size of the view, in world units.
    pub fn size(&self) -> Vec2 {
        self.window * self.scale()
    }

    pub fn view(&self) -> Rect {
        Rect::from_center_size(self.center, self.size())
    }

    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        self.center + (pixel - self.window / 2.0) * vec2(1.0, -1.0) * self.scale()
    }

    pub fn to_window(&self, point: Vec2) -> Vec2 {
        (point - self.center) / self.scale() * vec2(1.0, -1.0) + self.window / 2.0
    }
}

pub(super) fn plugin(app: &mut App) {
    app.world_mut().spawn(Camera2d);
    app.insert_resource(Rig { zoom: 1.0, window: LAYOUT, ..default() })
        .add_observer(survey)
        .add_systems(Update, (fit_window, steer, follow, place).chain().in_set(Frame::Camera));
}

/// A match opens on the whole level.
fn survey(_: On<MatchBegan>, arena: Res<Arena>, mut rig: ResMut<Rig>) {
    (rig.goal, rig.center, rig.zoom, rig.panned) =
        (arena.bounds, arena.bounds.center(), 1.9, false);
    rig.subject = None;
}

fn fit_window(window: Single<&Window>, mut rig: ResMut<Rig>, mut ui: ResMut<UiScale>) {
    rig.window = window.size().max(Vec2::ONE);
    // In a large window the interface grows less than the picture does.
    let fit = (rig.window / LAYOUT).min_element();
    ui.reborrow().map_unchanged(|ui| &mut ui.0).set_if_neq(fit.min(fit.powf(0.7)).max(0.1));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    scroll: Res<AccumulatedMouseScroll>,
    mut moves: MessageReader<CursorMoved>,
    time: Res<Time<Real>>,
    mut rig: ResMut<Rig>,
) {
    let notches = scroll.delta.y / if scroll.unit == MouseScrollUnit::Line { 1.0 } else { 100.0 };
    let zoom = axis(&keys, KeyCode::KeyE, KeyCode::KeyQ) * 1.5 * time.delta_secs() - notches * 0.15;
    rig.chosen_zoom = (rig.chosen_zoom + zoom).clamp(-1.0, 1.5);

    let way =
        vec2(axis(&keys, KeyCode::KeyA, KeyCode::KeyD), axis(&keys, KeyCode::KeyS, KeyCode::KeyW));
    let drag: Vec2 = moves.read().filter_map(|moved| moved.delta).sum();
    let drag = if mouse.pressed(MouseButton::Right) { drag * vec2(-1.0, 1.0) } else { Vec2::ZERO };
    let pan = way * 900.0 * rig.zoom * time.delta_secs() + drag * rig.scale();
    rig.center += pan;
    rig.panned |= pan != Vec2::ZERO;
}

/// Chooses what to look at.
fn follow(
    mut rig: ResMut<Rig>,
    mut cues: MessageReader<Cue>,
    (game, hand, arena, controls): (Res<Match>, Res<Hand>, Res<Arena>, Res<Controls>),
    projectiles: Query<&Projectile>,
    worms: Query<(&Worm, &Body)>,
    screen: Res<State<Screen>>,
) {
    let mut points = Vec::new();
    for cue in cues.read() {
        match *cue {
            Cue::Blast { at, radius } => {
                rig.shake = (rig.shake + radius * 0.16).min(14.0);
                points.push(at);
            }
            Cue::Fired { .. } | Cue::TurnBegan => rig.panned = false,
            _ => {}
        }
    }
    rig.panned &= controls.walk == 0.0 || game.in_control().is_none();

    for shot in &projectiles {
        // Looking ahead, and keeping the ground in view under a high shot.
        let ahead = shot.position + shot.velocity * 0.35;
        points.extend([
            shot.position,
            ahead,
            ahead.with_y(ahead.y.min(arena.bounds.center().y + 80.0)),
        ]);
    }
    let in_trouble = worms.iter().filter(|(_, body)| body.tumbling);
    points.extend(
        in_trouble.flat_map(|(_, body)| [body.position, body.position + body.velocity * 0.5]),
    );
    if let Some((worm, body)) = game.armed().and_then(|worm| worms.get(worm).ok()) {
        // The nearest enemy is shown too, or as much of the way there as fits.
        let enemies = worms.iter().filter(|(other, _)| other.team != worm.team);
        let ways = enemies.map(|(_, enemy)| enemy.position - body.position);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let offsets = [Vec2::ZERO, Vec2::X * worm.facing * 200.0, way.clamp(-FARTHEST, FARTHEST)];
        points.extend(offsets.map(|offset| body.position + offset));
    } else if points.is_empty() && matches!(game.phase, Phase::Over { .. }) {
        points.extend(worms.iter().next().map(|(_, body)| body.position));
    } else if points.is_empty() && game.phase == Phase::Retreat {
        let retreating = game.active.and_then(|worm| worms.get(worm).ok());
        points
            .extend(retreating.filter(|(_, body)| body.walk != 0.0).map(|(_, body)| body.position));
    }
    if game.armed().is_some() && hand.weapon == Weapon::AirStrike {
        // A wide view that moves only to keep the cursor in it. One that centred on the mouse
        // would run away.
        let slack = rig.size() * 0.4;
        let middle = arena.bounds.center().clamp(hand.cursor - slack, hand.cursor + slack);
        points = vec![middle, middle - vec2(850.0, 300.0), middle + vec2(850.0, 300.0)];
    }

    let around =
        points.iter().map(|&point| Rect::from_corners(point, point)).reduce(|a, b| a.union(b));
    if *screen.get() == Screen::Menu {
        (rig.goal, rig.subject) = (arena.bounds.inflate(-170.0), None);
    } else if let Some(around) = around {
        (rig.goal, rig.subject) = (around, Some(points[0]));
    }
}

fn place(
    mut rig: ResMut<Rig>,
    arena: Res<Arena>,
    time: Res<Time>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera2d>>,
) {
    let delta = time.delta_secs();
    let needed = ((rig.goal.size() + vec2(260.0, 300.0)) * rig.zoom / rig.size()).max_element();
    let zoom = (rig.chosen_zoom.exp2() * needed.clamp(1.0, 2.1)).min(3.2);
    rig.zoom.smooth_nudge(&zoom, 2.5, delta);

    let half = rig.size() / 2.0;
    let keep_near_level = |point: Vec2| {
        let margin = if arena.roofed { 0.0 } else { 750.0 };
        let slack = (arena.bounds.half_size().x + margin - half.x).max(0.0);
        let x = point.x.clamp(arena.bounds.center().x - slack, arena.bounds.center().x + slack);
        let top = arena.bounds.max.y + if arena.roofed { 60.0 - half.y } else { 700.0 };
        vec2(x, point.y.min(top).max(arena.water + half.y * 0.52))
    };
    if rig.panned {
        rig.center = keep_near_level(rig.center);
    } else {
        let (goal, slack) = (rig.goal.center() - Vec2::Y * 12.0 * rig.zoom, half * vec2(0.8, 0.62));
        let goal = rig.subject.map_or(goal, |subject| goal.clamp(subject - slack, subject + slack));
        let goal = keep_near_level(goal);
        rig.center.smooth_nudge(&goal, 3.5, delta);
    }

    rig.shake.smooth_nudge(&0.0, 6.0, delta);
    let clock = time.elapsed_secs();
    let shake = vec2((clock * 71.0).sin(), (clock * 89.0).cos()) * rig.shake;
    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = (rig.center + shake).extend(0.0);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = rig.scale();
    }
}
