//! Hosting and joining from the menu, and the notice that says what a match online waits for.

use std::net::SocketAddr;

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::screen::{Screen, begin};
use super::style::{GOLD, TopPanel, absolute, panel, row, text, write};
use super::{Frame, shown};
use crate::online::{Failure, Online};
use crate::rules::Player;
use crate::setup::Setup;

/// A line of the start menu.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Host,
    Join,
    Address,
}

pub const ITEMS: [Item; 3] = [Item::Host, Item::Join, Item::Address];

/// What has been typed into the menu.
#[derive(Resource)]
struct Address {
    text: String,
    is_selected: bool,
}

#[derive(SystemParam)]
pub struct Lobby<'w, 's> {
    address: ResMut<'w, Address>,
    keys: MessageReader<'w, 's, KeyboardInput>,
}

#[derive(Component)]
struct Notice;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Address { text: "127.0.0.1:7777".into(), is_selected: false });
    app.add_systems(Startup, spawn).add_systems(
        Update,
        (leave.run_if(resource_added::<Failure>), show).chain().in_set(Frame::Menu),
    );
}

impl Lobby<'_, '_> {
    /// Keys go into the address while that is the selected item.
    pub fn select(&mut self, item: Option<Item>) {
        let Address { text, is_selected } = &mut *self.address;
        *is_selected = item == Some(Item::Address);
        let fits = |it: &char| it.is_ascii_hexdigit() || ".:[]".contains(*it);
        for key in self.keys.read().filter(|key| *is_selected && key.state.is_pressed()) {
            match &key.logical_key {
                Key::Backspace => _ = text.pop(),
                Key::Character(typed) if text.len() < 47 => text.extend(typed.chars().filter(fits)),
                _ => {}
            }
        }
    }

    pub fn label(&self, item: Item) -> String {
        let Address { text, is_selected } = &*self.address;
        match item {
            Item::Host => "Host a match".into(),
            Item::Join => "Join a match".into(),
            Item::Address => format!("Address  {text}{}", if *is_selected { "_" } else { " " }),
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

pub fn is_online(world: &World) -> bool {
    world.contains_resource::<Online>()
}

pub fn is_guest(world: &World) -> bool {
    world.get_resource::<Online>().is_some_and(|online| !online.is_host())
}

pub fn disconnect(world: &mut World) {
    world.remove_resource::<Online>();
    world.remove_resource::<Failure>();
}

pub fn choose(item: Item, world: &mut World) -> Result {
    if item == Item::Address {
        return Ok(());
    }
    disconnect(world);
    let (typed, own) = (&world.resource::<Address>().text, own_player(world.resource()));
    let online = match typed.parse::<SocketAddr>() {
        Ok(address) if item == Item::Host => Online::host(address, own),
        Ok(address) => Online::join(address, own, begin_hosts_match),
        Err(_) => Err(format!("{typed} is not an address and port, such as 127.0.0.1:7777").into()),
    };
    match online {
        Ok(online) => world.insert_resource(online),
        Err(error) => world.insert_resource(Failure(error.to_string())),
    }
    let is_hosting = item == Item::Host && world.contains_resource::<Online>();
    if is_hosting { begin_hosts_match(world) } else { Ok(()) }
}

fn spawn(mut commands: Commands) {
    let top = Node { top: px(118), width: percent(100), ..absolute() };
    let words = (TopPanel, panel(row(0.0)), children![(Notice, text("", 18.0, GOLD))]);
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
