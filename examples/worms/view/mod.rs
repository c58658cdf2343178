//! Everything that needs a window. During a match it reads the rules' state and cues, and changes only
//! the controls.

mod aiming;
mod art;
mod camera;
mod effects;
mod hud;
mod keyboard;
mod labels;
#[cfg_attr(target_family = "wasm", path = "no_lobby.rs")]
pub mod lobby;
mod menu;
mod particles;
mod props;
mod scenery;
mod screen;
mod sketch;
#[cfg(feature = "audio")]
mod sound;
mod style;
#[cfg(any(feature = "audio", test))]
mod synth;
mod worms;

use bevy::prelude::*;

use screen::Screen;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Menu,
    Camera,
    Draw,
}

/// What is drawn over what. The terrain is at 0.
mod depth {
    pub const SKY: f32 = -50.0;
    pub const HILLS: f32 = -40.0;
    pub const FAR_WATER: f32 = -10.0;
    pub const PROPS: f32 = 1.0;
    pub const WORMS: f32 = 2.0;
    pub const PARTICLES: f32 = 5.0;
    pub const NEAR_WATER: f32 = 7.0;
    pub const AIM: f32 = 9.0;
}

pub fn plugin(skip_menu: bool) -> impl Plugin {
    move |app: &mut App| {
        app.configure_sets(Update, (Frame::Menu, Frame::Camera, Frame::Draw).chain())
            .init_resource::<art::Art>()
            .insert_state(if skip_menu { Screen::Playing } else { Screen::Menu })
            .add_plugins((
                aiming::plugin,
                camera::plugin,
                effects::plugin,
                hud::plugin,
                keyboard::plugin,
                labels::plugin,
                lobby::plugin,
                menu::plugin,
                particles::plugin,
                props::plugin,
                scenery::plugin,
                screen::plugin,
                worms::plugin,
                #[cfg(feature = "audio")]
                sound::plugin,
            ));
    }
}

/// Where something that went from `previous` to `position` in the last step is drawn now.
fn between_steps(previous: Vec2, position: Vec2, time: &Time<Fixed>) -> Vec2 {
    previous.lerp(position, time.overstep_fraction())
}

fn shown(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
