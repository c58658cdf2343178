//! Checkpoints and rolling back.

use super::history::Undo;
use super::log::Step;
use super::{Checkpoint, Terrain};
use crate::edit::Settings;
use crate::index::Totals;
use crate::values::Error;

impl Terrain {
    /// Marks the present state. History is recorded from the first call on; until then it costs nothing.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, Terrain};
    ///
    /// let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 100.0))?;
    /// let (checkpoint, area) = (terrain.checkpoint(), terrain.area());
    /// terrain.edit(&Edit::carve(Brush::circle([100.0, 0.0], 30.0)))?;
    /// terrain.roll_back(checkpoint)?;
    /// assert_eq!(terrain.area(), area);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.history.recording = true;
        Checkpoint(self.checksum())
    }

    /// Sets how many edits can be undone; the default is 1,024. Edits that change nothing do not
    /// count, and each change of hardness, wear or piece rules does.
    pub fn set_history_limit(&mut self, edits: usize) {
        self.history.set_limit(edits);
    }

    /// Undoes everything since `checkpoint`, at the cost of the edits undone. Pieces that they took
    /// out come back.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`] if the history does not reach that state.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        let before = self.checksum();
        if checkpoint.0 == before {
            return Ok(());
        }
        let entries = self.history.take_since(checkpoint.0).ok_or(Error::UnknownCheckpoint)?;
        let mut gains = Totals::default();
        for undo in entries.iter().flat_map(|entry| entry.iter().rev()) {
            match undo {
                Undo::Edges(corners, diff) => {
                    self.index.apply(corners, diff);
                    self.record(diff, &mut gains);
                }
                Undo::Settings(settings) => _ = self.swap_settings(Settings::clone(settings)),
                Undo::Terrain(terrain) => _ = self.swap_state(Self::clone(terrain)),
            }
        }
        self.note(before, |_| Step::RollBack(checkpoint));
        Ok(())
    }

    /// Becomes `new`, as one step that can be rolled back. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub fn replace_keeping_history(&mut self, new: Self) {
        let old = self.swap_state(new);
        self.history.save_whole(old.checksum(), Undo::Terrain(Box::new(old)));
    }

    fn swap_state(&mut self, new: Self) -> Self {
        let history = std::mem::take(&mut self.history);
        std::mem::replace(self, Self { history, ..new })
    }
}
