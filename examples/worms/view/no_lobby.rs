//! The lobby of a browser, which plays alone: it adds nothing to the menu.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Item {}

pub const ITEMS: [Item; 0] = [];

#[derive(SystemParam)]
pub struct Lobby;

impl Lobby {
    pub fn select(&mut self, _: Option<Item>) {}

    pub fn label(&self, item: Item) -> String {
        match item {}
    }
}

pub(super) fn plugin(_: &mut App) {}

pub fn is_online(_: &World) -> bool {
    false
}

pub fn is_guest(_: &World) -> bool {
    false
}

pub fn disconnect(_: &mut World) {}

pub fn choose(item: Item, _: &mut World) -> Result {
    match item {}
}
