//! Explosions and stains that were written too late for their own tick.
//!
//! They are part of the state until the next tick, so they are taken out of Bevy's queue, which neither
//! rolls back nor waits for a tick.

use bevy::prelude::*;
use bevy_ggrs::{AdvanceWorld, AdvanceWorldSystems, RollbackApp};

use crate::schedule::Unread;

#[derive(Resource, Clone)]
struct Pending<M>(Vec<M>);

pub(super) fn build<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Pending::<M>(Vec::new()))
        .rollback_resource_with_clone::<Pending<M>>()
        .add_systems(AdvanceWorld, put_back::<M>.in_set(AdvanceWorldSystems::First))
        .add_systems(AdvanceWorld, take_out::<M>.in_set(AdvanceWorldSystems::Last));
}

fn take_out<M: Message + Clone>(
    messages: Res<Messages<M>>,
    mut unread: ResMut<Unread<M>>,
    mut pending: ResMut<Pending<M>>,
) {
    pending.0.extend(unread.0.read(&messages).cloned());
}

fn put_back<M: Message>(
    mut messages: ResMut<Messages<M>>,
    mut unread: ResMut<Unread<M>>,
    mut pending: ResMut<Pending<M>>,
) {
    if let count @ 1.. = unread.0.len(&messages) + unread.0.missed_messages(&messages) {
        let name = ShortName::of::<M>();
        warn!(
            "{count} `{name}` messages were skipped, as they were written outside `GgrsSchedule`"
        );
    }
    unread.0.clear(&messages);
    messages.write_batch(pending.0.drain(..));
}
