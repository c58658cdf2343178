//! The same calls, for a build that draws nothing.

use bevy::prelude::*;
use terrain_core::Brush;
use terrain_core::net::{NetError, Snapshot, Stain};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::net) struct Extras;

impl Extras {
    pub fn of(_: EntityRef) -> Self {
        Self
    }

    pub fn for_piece(self) -> Self {
        self
    }
}

pub(in crate::net) fn write(_: EntityRef, _: &mut Snapshot) {}

pub(in crate::net) fn read(
    _: &Snapshot,
    _: &terrain_core::Terrain,
) -> Result<impl FnOnce(&mut EntityWorldMut) + use<>, NetError> {
    Ok(|_: &mut EntityWorldMut| {})
}

pub(in crate::net) fn stain(_: EntityWorldMut, _: Stain) {}

pub(in crate::net) fn wash(_: EntityWorldMut, _: Option<&Brush>) {}

pub(in crate::net) fn dress_pieces(_: &mut World, _: impl Iterator<Item = Entity>) {}
