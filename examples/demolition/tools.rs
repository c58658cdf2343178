//! What the mouse does.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::common::Mouse;
use crate::effects::Flash;
use crate::scene::{BRICK, CRACKED_BRICK, GLASS};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Bomb,
    Laser,
    Hammer,
    Paint,
    Repair,
}

const KEYS: [(KeyCode, Tool); 5] = [
    (KeyCode::Digit1, Tool::Bomb),
    (KeyCode::Digit2, Tool::Laser),
    (KeyCode::Digit3, Tool::Hammer),
    (KeyCode::Digit4, Tool::Paint),
    (KeyCode::Digit5, Tool::Repair),
];

/// A tool is used, with the mouse moving from `from` to `to`.
#[derive(Message, Clone, Copy)]
pub struct Stroke {
    pub tool: Tool,
    pub from: Vec2,
    pub to: Vec2,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .add_message::<Stroke>()
        .add_systems(Startup, spawn_caption)
        .add_systems(Update, (choose, aim, use_tools, label).chain());
}

fn spawn_caption(mut commands: Commands) {
    commands.spawn((
        Text::default(),
        TextFont::from_font_size(20.0),
        TextColor(Color::srgb(0.08, 0.14, 0.22)),
        Node { margin: UiRect::all(px(12)), ..default() },
    ));
}

fn choose(keys: Res<ButtonInput<KeyCode>>, mut tool: ResMut<Tool>) {
    if let Some((_, chosen)) = KEYS.into_iter().find(|&(key, _)| keys.just_pressed(key)) {
        *tool = chosen;
    }
}

fn label(tool: Res<Tool>, mut caption: Single<&mut Text>) {
    if tool.is_changed() {
        let names = KEYS.iter().zip(1..).map(|(&(_, it), key)| match it == *tool {
            true => format!("[{key} {it:?}]"),
            false => format!(" {key} {it:?} "),
        });
        let how = if matches!(*tool, Tool::Laser | Tool::Paint) { "Drag" } else { "Click" };
        caption.0 = format!("{}  R Rebuild\n {how} to use it.", names.collect::<String>());
    }
}

fn aim(
    tool: Res<Tool>,
    mouse: Mouse,
    mut start: Local<Vec2>,
    mut strokes: MessageWriter<Stroke>,
    mut gizmos: Gizmos,
) {
    let Some(to) = mouse.position() else { return };
    *start = mouse.click(MouseButton::Left).unwrap_or(*start);
    let is_used = match *tool {
        Tool::Laser => mouse.buttons.just_released(MouseButton::Left),
        Tool::Paint if mouse.buttons.pressed(MouseButton::Left) && *start != to => true,
        _ => mouse.buttons.just_pressed(MouseButton::Left),
    };
    if is_used {
        strokes.write(Stroke { tool: *tool, from: std::mem::replace(&mut start, to), to });
    } else if *tool == Tool::Laser && mouse.buttons.pressed(MouseButton::Left) {
        gizmos.line_2d(*start, to, Color::srgb(1.0, 0.1, 0.2));
    }
}

fn use_tools(
    mut strokes: MessageReader<Stroke>,
    mut explosions: MessageWriter<Explosion>,
    mut shockwaves: MessageWriter<Shockwave>,
    mut stains: MessageWriter<Stain>,
    mut flashes: MessageWriter<Flash>,
    time: Res<Time>,
    mut seed: Local<u64>,
) {
    for &Stroke { tool, from, to } in strokes.read() {
        *seed += 1;
        // Only the laser has the power to cut steel.
        let shatter = |radius: f32, count| {
            let cracks = Shatter::around(to, radius, count, *seed).within(to, radius);
            Explosion::from(Edit::shatter(cracks)).with_power(1.0)
        };
        let carve = |radius| Explosion::new(to, radius).with_power(1.0).shielded();
        match tool {
            Tool::Bomb => {
                explosions.write_batch([
                    shatter(3.0, 50).only([GLASS]),
                    // Brick takes two hits, so this only cracks it.
                    carve(1.8).only([BRICK]),
                    shatter(1.4, 14).only([BRICK, CRACKED_BRICK]),
                    carve(1.0),
                ]);
                shockwaves.write(Shockwave::new(to, 4.5, 13.0));
                stains.write(Stain::new(to, 2.4, Color::BLACK.with_alpha(0.9)).soft());
                flashes.write(Flash::Fireball(to));
            }
            Tool::Laser => {
                explosions.write(Edit::slice(from, to).into());
                flashes.write(Flash::Beam(from, to));
            }
            Tool::Hammer => {
                explosions.write(shatter(0.9, 14));
                shockwaves.write(Shockwave::new(to, 1.5, 5.0).through_ground());
                flashes.write(Flash::Knock(to));
            }
            Tool::Paint => {
                let color = Color::hsl((170.0 + 60.0 * time.elapsed_secs()) % 360.0, 0.9, 0.55);
                stains.write(Stain::from_brush(Brush::capsule(from, to, 0.18), color));
            }
            Tool::Repair => {
                explosions.write(Explosion::repair(Brush::circle(to, 2.5)));
                flashes.write(Flash::Knock(to));
            }
        }
    }
}
