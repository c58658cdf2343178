//! The last step, for each engine.

#[cfg(feature = "avian2d")]
pub(super) mod avian;
#[cfg(feature = "rapier2d")]
pub(super) mod rapier;

use bevy::prelude::*;

use super::engine::Engine;
use super::tracked::Tracked;

/// Warns of an engine that lacks our plugin, or the reverse. Either way things would just not move.
pub(crate) fn check_plugins(world: &World) {
    fn check<E: Engine>(world: &World) {
        let [theirs, ours] = E::PLUGINS;
        match (world.contains_resource::<E::Clock>(), world.contains_resource::<Tracked<E>>()) {
            (true, false) => warn!("terrains have no colliders: add `{ours}` beside `{theirs}`"),
            (false, true) => warn!("no physics will run: add `{theirs}` beside `{ours}`"),
            _ => {}
        }
    }
    #[cfg(feature = "avian2d")]
    check::<avian::Avian>(world);
    #[cfg(feature = "rapier2d")]
    check::<rapier::Rapier>(world);
}
