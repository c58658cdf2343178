//! Explosions: from a request in world space to edits, pieces and outcomes.

mod apply;
mod explosion;
mod outcome;
mod routing;
mod waiting;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use explosion::Explosion;
pub use outcome::{ExplosionError, ExplosionFailed, TerrainEdited};

use crate::schedule::EditStep;

pub(crate) struct EditPlugin(pub InternedScheduleLabel);

impl Plugin for EditPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Explosion>()
            .add_message::<Explosion>()
            .add_message::<TerrainEdited>()
            .add_message::<ExplosionFailed>()
            .init_resource::<waiting::WaitingExplosions>()
            .add_systems(self.0, apply::apply_explosions.in_set(EditStep::Apply));
    }
}
