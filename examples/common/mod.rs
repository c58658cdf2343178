//! What the small examples share: a sky, a caption, the mouse and a hill.

#![allow(dead_code, reason = "each example uses a part of this")]

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

/// The text in the top left corner.
#[derive(Component)]
pub struct Caption;

/// A camera that always shows 1280 by 720 units, a sky and a [`Caption`].
pub fn stage(caption: &'static str) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(ClearColor(Color::srgb(0.6, 0.8, 0.93)));
        app.add_systems(Startup, move |mut commands: Commands| {
            let scaling_mode =
                bevy::camera::ScalingMode::AutoMin { min_width: 1280.0, min_height: 720.0 };
            let projection =
                OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
            commands.spawn((Camera2d, Projection::from(projection)));
            commands.spawn((
                Caption,
                Text::new(caption),
                TextFont::from_font_size(16.0),
                TextColor(Color::srgb(0.08, 0.14, 0.22)),
                Node { margin: UiRect::all(px(12)), ..default() },
            ));
        });
    }
}

/// The mouse, in world space.
#[derive(SystemParam)]
pub struct Mouse<'w, 's> {
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Mouse<'_, '_> {
    pub fn position(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }

    /// Where `button` was pressed in this frame.
    pub fn click(&self, button: MouseButton) -> Option<Vec2> {
        self.position().filter(|_| self.buttons.just_pressed(button))
    }
}

/// A system that makes a crater at each left click.
pub fn blast(radius: f32) -> impl Fn(Mouse, MessageWriter<Explosion>) {
    move |mouse, mut explosions| {
        explosions.write_batch(mouse.click(MouseButton::Left).map(|at| Explosion::new(at, radius)));
    }
}

/// Everything under a wavy line at about `height`, across the whole stage.
pub fn hills(height: f32, swing: f32, phase: f32) -> Brush {
    let line = (-175..=175).map(|index| {
        let x = index as f32 * 4.0;
        let waves = (x / 170.0 + phase).sin() + 0.35 * (x / 61.0 + 2.0 * phase).sin();
        Vec2::new(x, height + swing * waves)
    });
    Brush::polygon(line.chain([Vec2::new(700.0, -420.0), Vec2::new(-700.0, -420.0)]))
}
