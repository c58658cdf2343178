//! What a host and its guests send each other.

use serde::{Deserialize, Serialize};

use super::parcel::Parcel;
use crate::rules::Controls;

/// Both ends must have the same. Raise its last part with any change to the rules or to these messages.
pub(super) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-1");

/// The first variant of each enum is read by every version, and never changes.
#[derive(Serialize, Deserialize)]
pub(super) enum ToHost {
    /// With the guest's version.
    Hello(String),
    /// What the guest has played in this round, from this step on.
    Steps(u32, usize, Runs),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToGuest {
    /// With the host's version.
    Refused(String),
    /// A match begins: its round, its seed and its level.
    Welcome(u32, u64, Box<Parcel>),
    /// More of the script, and of the checks.
    Steps(Runs, Vec<(usize, u64)>),
    /// The guest plays Blue, from the end of the script on.
    Seated,
    /// Whether anyone plays Blue.
    Opponent(bool),
}

/// Controls, each with the number of steps in a row that had them.
#[derive(Serialize, Deserialize)]
pub(super) struct Runs(Vec<(u8, Controls)>);

impl Runs {
    pub fn of(steps: &[Controls]) -> Self {
        let runs = steps.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(u8::MAX.into()));
        Self(runs.map(|run| (run.len() as u8, run[0])).collect())
    }

    /// No match is this long, so more are dropped.
    pub const MOST: usize = 1 << 20;

    pub fn steps(self) -> impl Iterator<Item = Controls> {
        self.0
            .into_iter()
            .flat_map(|(count, controls)| std::iter::repeat_n(controls.sane(), count.into()))
    }
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).unwrap_or_default()
}
