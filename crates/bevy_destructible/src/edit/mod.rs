//! Explosions: from a request in world space to edits, pieces and outcomes.

mod apply;
mod crowding;
mod explosion;
mod limits;
mod outcome;
mod repair;
mod routing;
mod support;
mod targets;
mod waiting;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use explosion::Explosion;
pub use limits::ExplosionLimits;
pub(crate) use outcome::Detonated;
pub use outcome::{ExplosionError, ExplosionFailed, TerrainEdited};
#[cfg(feature = "levels")]
pub(crate) use repair::LevelShape;
pub use repair::Repairable;
pub(crate) use repair::Repaired;
pub use support::RestsOn;
use waiting::WaitingExplosions;

use crate::schedule::{EditStep, Unread};
use crate::terrain::Terrain;

pub(crate) struct EditPlugin(pub InternedScheduleLabel);

impl Plugin for EditPlugin {
    fn build(&self, app: &mut App) {
        let apply = (apply::apply_explosions, support::drop_the_unsupported);
        app.register_type::<Explosion>()
            .init_resource::<ExplosionLimits>()
            .init_resource::<Unread<Explosion>>()
            .register_type::<Repairable>()
            .register_type::<RestsOn>()
            .add_message::<Explosion>()
            .add_message::<TerrainEdited>()
            .add_message::<ExplosionFailed>()
            .add_message::<Detonated>()
            .add_message::<Repaired>()
            .register_type::<WaitingExplosions>()
            .add_observer(|remove: On<Remove, Terrain>, mut commands: Commands| {
                commands.entity(remove.entity).try_remove::<WaitingExplosions>();
            })
            .add_systems(self.0, repair::take_copies.in_set(EditStep::Before))
            .add_systems(self.0, apply.chain().in_set(EditStep::Apply))
            .add_systems(self.0, crowding::warn_of_crowding.in_set(EditStep::After));
    }
}
