//! Hosting and joining from the menu, and the notice that says what a match online waits for.

use std::net::SocketAddr;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::screen::{Screen, begin};
use super::style::{GOLD, absolute, panel, row, text, write};
use super::{Frame, shown};
use crate::flags::Setup;
use crate::online::{Failure, Online};
use crate::rules::Player;

/// What has been typed into the menu.
#[derive(Resource)]
pub struct Address(pub String);

#[derive(Component)]
struct Notice;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Address("127.0.0.1:7777".into())).add_systems(Startup, spawn).add_systems(
        Update,
        (leave.run_if(resource_added::<Failure>), show).chain().in_set(Frame::Menu),
    );
}

impl Address {
    pub fn edit(&mut self, key: &KeyboardInput) {
        let fits = |it: &char| it.is_ascii_hexdigit() || ".:[]".contains(*it);
        match &key.logical_key {
            _ if !key.state.is_pressed() => {}
            Key::Backspace => _ = self.0.pop(),
            Key::Character(typed) if self.0.len() < 47 => self.0.extend(typed.chars().filter(fits)),
            _ => {}
        }
    }
}

/// Who plays this machine's team.
pub fn own_player(setup: &Setup) -> Player {
    setup.players()[0]
}

pub fn begin_hosts_match(world: &mut World) -> Result {
    begin(Screen::Playing)(world)
}

pub fn connect(is_host: bool) -> impl FnOnce(&mut World) -> Result {
    move |world| {
        world.remove_resource::<Online>();
        world.remove_resource::<Failure>();
        let (typed, own) = (&world.resource::<Address>().0, own_player(world.resource()));
        let online = match typed.parse::<SocketAddr>() {
            Ok(address) if is_host => Online::host(address, own),
            Ok(address) => Online::join(address, own, begin_hosts_match),
            Err(_) => {
                Err(format!("{typed} is not an address and port, such as 127.0.0.1:7777").into())
            }
        };
        match online {
            Ok(online) => world.insert_resource(online),
            Err(error) => world.insert_resource(Failure(error.to_string())),
        }
        let is_hosting = is_host && world.contains_resource::<Online>();
        if is_hosting { begin(Screen::Playing)(world) } else { Ok(()) }
    }
}

fn spawn(mut commands: Commands) {
    let top = Node { top: px(84), width: percent(100), ..absolute() };
    let words = (panel(row(0.0)), children![(Notice, text("", 18.0, GOLD))]);
    commands.spawn((top, GlobalZIndex(3), children![words]));
}

fn leave(screen: Res<State<Screen>>, mut commands: Commands) {
    if matches!(screen.get(), Screen::Playing | Screen::Paused) {
        commands.queue(begin(Screen::Menu));
    }
}

fn show(
    notice: Single<(&mut Text, &ChildOf), With<Notice>>,
    mut panels: Query<&mut Visibility>,
    (online, failure): (Option<Res<Online>>, Option<Res<Failure>>),
) -> Result {
    let words = online.and_then(|it| it.notice()).or(failure.map(|it| format!("Error: {}", it.0)));
    let (mut label, panel) = notice.into_inner();
    panels.get_mut(panel.parent())?.set_if_neq(shown(words.is_some()));
    write(&mut label, words.unwrap_or_default());
    Ok(())
}
