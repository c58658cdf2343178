//! A person's keys and mouse, turned into the [`Controls`].

use bevy::prelude::*;

use super::camera::Rig;
use super::hud::Slot;
use super::menu::cycle;
use super::screen::Screen;
use crate::rules::{Controls, Hand, Jump, Match, Phase, Player, Weapon};

const DIGITS: [KeyCode; 8] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8]
};

pub(super) fn plugin(app: &mut App) {
    let humans_turn = |game: Res<Match>| game.player() == Player::Human;
    app.add_systems(
        RunFixedMainLoop,
        read.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .run_if(in_state(Screen::Playing))
            .run_if(humans_turn),
    );
    // A match online goes on behind the pause menu, where no key is seen to be let go.
    app.add_systems(OnEnter(Screen::Paused), |mut controls: ResMut<Controls>| {
        *controls = default()
    });
}

/// -1, 0 or 1 for a pair of keys. A tap that is shorter than a frame counts too.
pub fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    let down = |key| f32::from(keys.pressed(key) || keys.just_pressed(key));
    down(more) - down(less)
}

fn read(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut moves: MessageReader<CursorMoved>,
    slots: Query<(&Slot, &Interaction)>,
    (game, hand, rig, time): (Res<Match>, Res<Hand>, Res<Rig>, Res<Time>),
    mut controls: ResMut<Controls>,
    mut held: Local<Vec2>,
) {
    let arrows = vec2(
        axis(&keys, KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(&keys, KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    // Aiming starts slowly, so that a tap is about a degree.
    let pace = arrows * (0.15 + *held * 1.5).min(Vec2::ONE);
    *held = (*held + time.delta_secs()) * arrows.abs();

    let moved_to = moves.read().last().map(|moved| rig.to_world(moved.position));
    let pointed = slots.iter().find(|(_, interaction)| **interaction != Interaction::None);
    let clicked = mouse.just_pressed(MouseButton::Left);
    let Controls { walk, aim, hold, presses } = &mut *controls;
    if hand.weapon.has_cursor() && game.phase == Phase::Acting {
        let cursor = moved_to.or(presses.cursor).unwrap_or(hand.cursor);
        presses.cursor = Some(cursor + pace * 600.0 * time.delta_secs());
        presses.fire |= clicked && pointed.is_none();
        (*walk, *aim) = (0.0, 0.0);
    } else {
        (*walk, *aim) = (arrows.x, pace.y);
    }

    *hold = keys.pressed(KeyCode::Space);
    presses.fire |= keys.just_pressed(KeyCode::Space);
    presses.adjust |= keys.just_pressed(KeyCode::KeyF);
    presses.skip |= keys.just_pressed(KeyCode::KeyN);
    for (key, jump) in [(KeyCode::Enter, Jump::Long), (KeyCode::Backspace, Jump::High)] {
        if keys.just_pressed(key) {
            presses.jump = Some(jump);
        }
    }

    let by_digit = DIGITS.into_iter().zip(Weapon::ALL).find(|&(key, _)| keys.just_pressed(key));
    let by_tab = keys.just_pressed(KeyCode::Tab).then(|| {
        let in_stock: Vec<_> = Weapon::ALL.into_iter().filter(|&weapon| game.has(weapon)).collect();
        cycle(&in_stock, hand.weapon, 1)
    });
    let by_click = pointed.filter(|_| clicked).map(|(slot, _)| slot.0);
    presses.weapon = by_digit.map(|(_, weapon)| weapon).or(by_tab).or(by_click).or(presses.weapon);
}
