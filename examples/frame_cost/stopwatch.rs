//! Times system sets.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Edit,
    Draw,
    Colliders,
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    Bodies,
    Frame,
}

#[derive(Clone, Default)]
pub struct Costs(pub BTreeMap<Stage, Duration>);

impl Costs {
    /// In microseconds.
    pub fn of(&self, stage: Stage) -> f64 {
        self.0.get(&stage).map_or(0.0, |cost| cost.as_secs_f64() * 1e6)
    }
}

#[derive(Resource, Default)]
pub struct Stopwatch {
    started: BTreeMap<Stage, Instant>,
    /// What each stage took when it last ran.
    pub costs: Costs,
}

/// Two systems that time `set`, between `earlier` and `later`.
///
/// Bevy may run an unrelated system between them, so a cost is an upper bound.
pub fn time(
    stage: Stage,
    earlier: impl SystemSet,
    set: impl SystemSet + Clone,
    later: impl SystemSet,
) -> ScheduleConfigs<ScheduleSystem> {
    let start = move |mut watch: ResMut<Stopwatch>| {
        watch.started.insert(stage, Instant::now());
    };
    let stop = move |mut watch: ResMut<Stopwatch>| {
        let cost = watch.started[&stage].elapsed();
        watch.costs.0.insert(stage, cost);
    };
    (start.after(earlier).before(set.clone()), stop.after(set).before(later))
        .chain_ignore_deferred()
}
