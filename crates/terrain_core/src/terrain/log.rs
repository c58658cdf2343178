//! What was done to a terrain lately, for sending to copies of it. This is for `bevy_destructible`, and
//! is no part of the stable API.

use super::{Checkpoint, Terrain};
use crate::edit::Edit;
use crate::index::Index;

/// A log that nobody takes stops at this length.
const LONGEST: usize = 1 << 16;

/// One thing that changed a terrain.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// An edit that did not miss.
    Edit(Box<Edit>),
    /// A roll-back.
    RollBack(Checkpoint),
    /// New hardness, wear or piece rules, as an empty terrain that has them.
    Settings(Box<Terrain>),
}

/// A step, with the checksums before and after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Logged(pub u64, pub Step, pub u64);

/// `None` while it is off, as a clone's is.
#[derive(Default)]
pub(super) struct Log(Option<Vec<Logged>>);

impl Clone for Log {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Terrain {
    /// Logs each step from now on, until the terrain is replaced.
    #[doc(hidden)]
    pub fn start_log(&mut self) {
        self.log.0.get_or_insert_default();
    }

    /// The steps since the last call, or `None` if they are not logged.
    #[doc(hidden)]
    pub fn take_log(&mut self) -> Option<Vec<Logged>> {
        self.log.0.as_mut().map(std::mem::take)
    }

    /// Notes a step that has just been made.
    #[inline]
    pub(super) fn note(&mut self, before: u64, step: impl FnOnce(&Self) -> Step) {
        if let Some(mut log) = self.log.0.take().filter(|log| log.len() < LONGEST) {
            log.push(Logged(before, step(self), self.checksum()));
            self.log.0 = Some(log);
        }
    }

    pub(super) fn settings_step(&self) -> Step {
        Step::Settings(Box::new(Self::assemble(self.grid, self.settings.clone(), Index::default())))
    }
}
