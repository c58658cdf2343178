//! Which screen is up, and starting a match with its look.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::art::GIRDER;
use super::{Frame, lobby};
use crate::maps::{Atlas, Map};
use crate::rules::{self, Match, Phase, STEEL};
use crate::setup::Setup;

#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    /// Behind the menu, the computer plays itself on the chosen level.
    Menu,
    Playing,
    Paused,
    Over,
}

/// A match has been set up, on this map.
#[derive(Event)]
pub struct MatchBegan(pub Map);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, begin_first)
        .add_systems(Update, watch_for_end.in_set(Frame::Menu))
        .add_systems(OnEnter(Screen::Paused), pause)
        .add_systems(OnExit(Screen::Paused), |mut time: ResMut<Time<Virtual>>| time.unpause());
}

/// A match online goes on behind the menu.
fn pause(world: &mut World) {
    if !lobby::is_online(world) {
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

fn begin_first(mut commands: Commands, screen: Res<State<Screen>>) {
    commands.queue(begin(*screen.get()));
}

/// Begins a match as the [`Setup`] says, and goes to `screen`.
pub fn begin(screen: Screen) -> impl FnOnce(&mut World) -> Result {
    move |world| {
        let mut setup = *world.resource::<Setup>();
        if screen == Screen::Menu {
            setup.humans = 0;
        }
        let (stage, look) = world.resource_scope(|world, mut atlas: Mut<Atlas>| -> Result<_> {
            let stage = atlas.stage(setup.map, setup.seed).map_err(|error| error.to_string())?;
            let level = atlas.level(setup.map).map_err(|error| error.to_string())?;
            let images = &mut world.resource_mut::<Assets<Image>>();
            Ok((stage, level.map(|level| level.look(images)).unwrap_or_default()))
        })?;
        let mut look =
            look.with_material(STEEL, MaterialLook::color(GIRDER).with_pattern(Pattern::Grain));
        if setup.map == Map::Caverns {
            look.band = Some(Rim::new(Color::srgb(0.25, 0.62, 0.52), 12.0));
        }

        let ground = rules::begin(world, stage, setup.players(), setup.seed);
        world.entity_mut(ground).insert((look, Backdrop::default()));
        world.trigger(MatchBegan(setup.map));
        NextState::set_if_neq(&mut world.resource_mut(), screen);
        Ok(())
    }
}

fn watch_for_end(
    mut commands: Commands,
    game: Res<Match>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    match (game.phase, screen.get()) {
        (Phase::Over { .. }, Screen::Playing) => next.set(Screen::Over),
        (Phase::Over { .. }, Screen::Menu) => commands.queue(begin(Screen::Menu)),
        _ => {}
    }
}
