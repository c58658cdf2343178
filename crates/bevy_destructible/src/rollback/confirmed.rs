//! Edits that no rollback can undo any more.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, RollbackFrameCount};

use crate::edit::TerrainEdited;

/// A [`TerrainEdited`] of a tick that is now confirmed. It is written once, in `PreUpdate`, however often
/// the tick was simulated, and never for a prediction that was wrong. Play sounds and debris from it.
///
/// Its entities may have been despawned since.
#[derive(Message, Clone, Debug, PartialEq, Deref)]
pub struct EditConfirmed(TerrainEdited);

/// Oldest first, each with its tick.
#[derive(Resource, Default)]
pub(super) struct Unconfirmed(VecDeque<(i32, TerrainEdited)>);

pub(super) fn collect(
    mut edits: MessageReader<TerrainEdited>,
    frame: Res<RollbackFrameCount>,
    mut unconfirmed: ResMut<Unconfirmed>,
) {
    // A new session counts from the start again.
    unconfirmed.0.retain(|(tick, _)| *tick < frame.0);
    unconfirmed.0.extend(edits.read().map(|edit| (frame.0, edit.clone())));
}

pub(super) fn forget(frame: Res<RollbackFrameCount>, mut unconfirmed: ResMut<Unconfirmed>) {
    unconfirmed.0.retain(|(tick, _)| *tick <= frame.0);
}

pub(super) fn announce(
    confirmed: Res<ConfirmedFrameCount>,
    mut unconfirmed: ResMut<Unconfirmed>,
    mut out: MessageWriter<EditConfirmed>,
) {
    while let Some((_, edit)) = unconfirmed.0.pop_front_if(|(tick, _)| *tick <= confirmed.0) {
        out.write(EditConfirmed(edit));
    }
}
