//! The terrain: its state and settings.

mod change;
mod checkpoint;
mod copying;
mod cost;
mod editing;
mod history;
mod log;
mod overlaying;
mod reading;
mod rollback;
#[cfg(feature = "serde")]
mod serde_form;
#[cfg(test)]
mod shortcut_tests;
mod snapshot;
mod validate;

use std::fmt;

pub use change::Change;
pub use checkpoint::Checkpoint;
pub use log::{Logged, Step};

use crate::edit::{Brush, Edit, PieceRules, Settings};
use crate::grid::{Grid, mix};
use crate::index::{Index, Journal, Totals};
use crate::values::{Error, Hardness, MaterialId, Surface, non_negative};
use editing::Spare;
use history::History;
use log::Log;

/// Ground that can be carved, added to and painted, exactly and at the cost of what is touched.
///
/// Every vertex lies on a grid. An edit rounds the vertices that it makes, which moves the edges
/// through them by under a step; all other edges stay as they are. The same edits give the same
/// bits on every platform.
///
/// ```
/// use terrain_core::{Brush, Edit, MaterialId, Terrain};
///
/// let mut terrain = Terrain::from_brush(Brush::rectangle([0.0, -50.0], [400.0, 100.0], 0.0))?;
/// let change = terrain.edit(&Edit::carve(Brush::circle([0.0, 0.0], 30.0)))?;
/// assert!(change.total_removed() > 1400.0);
/// assert_eq!(terrain.material_at([0.0, -10.0]), MaterialId::AIR);
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Terrain {
    pub(crate) grid: Grid,
    pub(crate) index: Index,
    pub(crate) totals: Totals,
    pub(crate) settings: Settings,
    settings_hash: u64,
    history: History,
    log: Log,
    pub(crate) journal: Journal,
    workbench: Spare,
    /// For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub origin: Origin,
}

/// Where a terrain's state came from. Edits and clones keep it. By it the Bevy plugin tells a terrain
/// that is yet to be filled from one that was saved or destroyed.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// From edits of an empty terrain.
    Built,
    /// From a snapshot that the plugin has not seen yet.
    Snapshot,
    /// From a level, or from a snapshot that it has seen.
    Adopted,
    /// Whatever it was, a level is to replace it.
    Awaiting,
}

impl Terrain {
    /// An empty terrain with a grid step of 1/256, which reaches 1,048,576 units each way.
    pub fn new() -> Self {
        Self::assemble(Grid::default(), Settings::default(), Index::default())
    }

    /// An empty terrain whose vertices are multiples of `step`. It reaches 2^28 steps each way.
    ///
    /// About 1/256 of a pixel is right, as [`Self::with_scale`] gives. A power of two keeps whole
    /// numbers exact.
    ///
    /// # Errors
    /// If the step is not between 1e-9 and 1e9.
    pub fn with_step(step: f64) -> Result<Self, Error> {
        Ok(Self::assemble(Grid::new(step)?, Settings::default(), Index::default()))
    }

    /// An empty terrain for a game in which a pixel is `scale` units wide: `1.0 / 32.0` for one in
    /// metres at 32 pixels a metre. Its step is 1/256 of that.
    ///
    /// # Errors
    /// As for [`Self::with_step`].
    pub fn with_scale(scale: f64) -> Result<Self, Error> {
        Self::with_step(scale * Grid::default().step)
    }

    /// A terrain of [`MaterialId::GROUND`] in the shape of `brush`, with the default step.
    ///
    /// # Errors
    /// As for [`Self::edit`].
    pub fn from_brush(brush: impl Into<Brush>) -> Result<Self, Error> {
        Self::from_brush_with_scale(brush, 1.0)
    }

    /// As [`Self::from_brush`], with the step of [`Self::with_scale`]. The brush keeps its size.
    ///
    /// # Errors
    /// As for [`Self::with_step`] and [`Self::edit`].
    pub fn from_brush_with_scale(brush: impl Into<Brush>, scale: f64) -> Result<Self, Error> {
        let mut terrain = Self::with_scale(scale)?;
        terrain
            .edit(&Edit::add(brush.into(), MaterialId::GROUND).with_surface(Surface::Original))?;
        Ok(terrain)
    }

    fn assemble(grid: Grid, settings: Settings, index: Index) -> Self {
        Self::assemble_hashed(grid, settings.fingerprint(grid.step), settings, index)
    }

    fn assemble_hashed(grid: Grid, settings_hash: u64, settings: Settings, index: Index) -> Self {
        let mut totals = Totals::default();
        totals.count(index.edges(), 1);
        let (history, log, journal, workbench) = Default::default();
        Self {
            grid,
            index,
            totals,
            settings,
            settings_hash,
            history,
            log,
            journal,
            workbench,
            origin: Origin::Built,
        }
    }

    /// The size of a grid step.
    pub fn step(&self) -> f64 {
        self.grid.step
    }

    /// How `material` resists edits.
    pub fn hardness(&self, material: MaterialId) -> Hardness {
        self.settings
            .hardness
            .iter()
            .find(|entry| entry.0 == material)
            .map(|entry| entry.1)
            .unwrap_or_default()
    }

    /// Sets how `material` resists edits.
    ///
    /// # Errors
    /// If the material is air, or the hardness is negative or not finite.
    pub fn set_hardness(&mut self, material: MaterialId, hardness: Hardness) -> Result<(), Error> {
        if !material.is_solid() {
            return Err(Error::Air { what: "a material with a hardness" });
        }
        if let Hardness::Breakable(power) = hardness {
            non_negative("the hardness", power.into())?;
        }
        let mut settings = self.settings.clone();
        settings.hardness.retain(|entry| entry.0 != material);
        settings.hardness.extend((hardness != Hardness::default()).then_some((material, hardness)));
        settings.hardness.sort_unstable_by_key(|entry| entry.0);
        self.change_settings(settings);
        Ok(())
    }

    /// What a carve leaves of `material`: air, unless it was given [wear](Self::set_wear).
    pub fn wear(&self, material: MaterialId) -> MaterialId {
        let entry = self.settings.wear.iter().find(|entry| entry.0 == material);
        entry.map_or(MaterialId::AIR, |entry| entry.1)
    }

    /// Makes a carve turn `material` into `worn` instead of air. Each link of such a chain is one more
    /// hit that it takes, and has a hardness and a look of its own. Air undoes it.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, MaterialId, Terrain};
    ///
    /// const CRACKED: MaterialId = MaterialId(2);
    /// let mut wall = Terrain::from_brush(Brush::circle([0.0, 0.0], 100.0))?;
    /// wall.set_wear(MaterialId::GROUND, CRACKED)?;
    /// for left in [CRACKED, MaterialId::AIR] {
    ///     wall.edit(&Edit::carve(Brush::circle([0.0, 0.0], 10.0)))?;
    ///     assert_eq!(wall.material_at([0.0, 0.0]), left);
    /// }
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `material` is air.
    pub fn set_wear(&mut self, material: MaterialId, worn: MaterialId) -> Result<(), Error> {
        if !material.is_solid() {
            return Err(Error::Air { what: "a material that wears" });
        }
        let mut settings = self.settings.clone();
        settings.wear.retain(|entry| entry.0 != material);
        settings.wear.extend(worn.is_solid().then_some((material, worn)));
        settings.wear.sort_unstable();
        self.change_settings(settings);
        Ok(())
    }

    /// What happens to pieces that an edit cuts off.
    pub fn piece_rules(&self) -> &PieceRules {
        &self.settings.pieces
    }

    /// Sets what happens to pieces that later edits cut off.
    ///
    /// # Errors
    /// If a number is not finite, the minimum area is negative, or an anchor is air.
    pub fn set_piece_rules(&mut self, rules: PieceRules) -> Result<(), Error> {
        rules.check()?;
        self.change_settings(Settings { pieces: rules, ..self.settings.clone() });
        Ok(())
    }

    pub(crate) fn change_settings(&mut self, settings: Settings) {
        if settings != self.settings {
            let before = self.checksum();
            let old = self.swap_settings(settings);
            self.history.save_whole(before, history::Undo::Settings(Box::new(old)));
            self.note(before, Self::settings_step);
        }
    }

    fn swap_settings(&mut self, settings: Settings) -> Settings {
        self.settings_hash = settings.fingerprint(self.grid.step);
        std::mem::replace(&mut self.settings, settings)
    }

    /// A hash of everything that later edits depend on: the edges, the step, hardness, wear and the
    /// piece rules. It is kept up to date, so asking is free. It finds accidents, not cheats.
    pub fn checksum(&self) -> u64 {
        mix(self.totals.hash ^ self.settings_hash)
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new()
    }
}

/// Compares all that [`Terrain::checksum`] covers, and not the history.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.checksum() == other.checksum()
            && (self.grid, &self.settings) == (other.grid, &other.settings)
            && self.sorted_edges() == other.sorted_edges()
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("step", &self.step())
            .field("area", &self.area())
            .field("vertices", &self.vertex_count())
            .field("checksum", &format_args!("{:016x}", self.checksum()))
            .finish_non_exhaustive()
    }
}
