//! How far an entity has got with its level.
//!
//! The terrain is the state, and the level is a source that fills it once:
//!
//! ```text
//!   New, Restarted ──> Waiting ──the level arrives, and fills it──> Done
//!         │               │                                          ^
//!         └───────────────┴─a saved terrain arrives─> Kept ──────────┘
//! ```
//!
//! Changing the level leads to `Restarted`. Rolling back to before it filled leads to `Waiting`, as the
//! terrain of that time is marked as awaiting it.

use bevy::prelude::*;
use terrain_core::{Hardness, MaterialId, Origin};

use super::asset::Level;
use super::loader::settings_of;
use super::settings::SavedSettings;
use crate::terrain::Terrain;

/// It is saved, and a clone of the entity carries on from here.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_destructible"]
#[type_name = "LevelProgress"]
pub(super) struct Progress {
    pub stage: Stage,
    /// Those that the level was asked for with, which its handle does not save.
    pub settings: Option<SavedSettings>,
    /// The level's path when it was last looked at.
    pub path: Option<String>,
    /// The checksum of the terrain that last waited to be replaced.
    replacing: u64,
    /// The materials that the last level made hard, to tell the user's own hardness from it.
    /// `None` stands for indestructible.
    hardness: Vec<(u8, Option<f32>)>,
    /// The handle when it was last looked at. `None` after spawning and after loading a world.
    #[reflect(ignore, clone)]
    pub source: Option<AssetId<Level>>,
    /// The serial and checksum of the level that has arrived in this app.
    #[reflect(ignore, clone)]
    pub arrived: Option<(u64, u64)>,
    #[reflect(ignore, clone)]
    pub has_failed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Reflect)]
#[type_path = "bevy_destructible"]
#[type_name = "LevelStage"]
pub(super) enum Stage {
    #[default]
    New,
    Restarted,
    Waiting,
    Kept,
    Done,
}

impl Progress {
    /// Whether the terrain is as it should be, from the level or in its place.
    pub fn is_filled(&self) -> bool {
        matches!(self.stage, Stage::Kept | Stage::Done)
    }

    /// The level is to replace a terrain with this checksum.
    pub fn restart(&mut self, checksum: u64) {
        if self.stage != Stage::New {
            self.stage = Stage::Restarted;
        }
        (self.replacing, self.arrived, self.has_failed) = (checksum, None, false);
    }

    /// Takes note of the handle, and restarts if the game has changed it.
    pub fn follow(&mut self, level: &Handle<Level>, is_changed: bool, terrain: &Terrain) {
        let is_other = match self.source {
            Some(last) => last != level.id(),
            // The world was saved just after the change.
            None => {
                self.path.is_some()
                    && level.path().is_some_and(|it| Some(it.to_string()) != self.path)
            }
        };
        if is_other || (is_changed && self.source.is_some()) {
            self.restart(terrain.checksum());
        }
        if is_other {
            self.settings = settings_of(level);
        }
        if is_other || self.source.is_none() {
            self.path = level.path().map(ToString::to_string);
        }
    }

    /// Leaves the stage at `Waiting`, `Kept` or `Done`, and marks the terrain to match.
    pub fn advance(&mut self, level: AssetId<Level>, terrain: &mut Terrain, is_just_spawned: bool) {
        let is_loaded = self.source.replace(level).is_none();
        self.stage = match self.stage {
            // It was rolled back.
            Stage::Kept | Stage::Done if terrain.origin == Origin::Awaiting => Stage::Waiting,
            stage @ (Stage::Kept | Stage::Done) => stage,
            _ if self.yields_to(terrain, is_loaded, is_just_spawned) => Stage::Kept,
            _ => Stage::Waiting,
        };
        if self.stage == Stage::Waiting {
            (terrain.origin, self.replacing) = (Origin::Awaiting, terrain.checksum());
        }
    }

    /// Whether the terrain was saved or received, and so wins over a level that has not filled it.
    /// An empty one cannot be told from one that was saved while it waited.
    fn yields_to(&self, terrain: &Terrain, is_loaded: bool, is_just_spawned: bool) -> bool {
        !terrain.is_empty()
            && match (self.stage, terrain.origin) {
                (_, Origin::Built | Origin::Awaiting) => false,
                (Stage::New, origin) => origin == Origin::Snapshot || is_just_spawned,
                _ if is_loaded => terrain.checksum() != self.replacing,
                (Stage::Restarted, origin) => origin == Origin::Snapshot,
                _ => true,
            }
    }

    /// Replaces the terrain by the level's, with the rules and the hardness that the user gave it.
    pub fn fill(&self, terrain: &mut Terrain, level: &Level) {
        let mut new = level.terrain.0.clone();
        let mut result = new.set_piece_rules(terrain.piece_rules().clone());
        for material in materials() {
            result = result.and(new.set_wear(material, terrain.wear(material)));
            let last = self.hardness.iter().find(|entry| entry.0 == material.0);
            if power(terrain.hardness(material)) != last.map_or(Some(0.0), |entry| entry.1) {
                result = result.and(new.set_hardness(material, terrain.hardness(material)));
            }
        }
        if let Err(error) = result {
            warn!("a terrain's rules do not suit its new level: {error}");
        }
        new.origin = Origin::Adopted;
        terrain.replace_keeping_history(new);
    }

    pub fn finish(&mut self, level: &Level) {
        let all = materials().map(|material| (material.0, power(level.terrain.hardness(material))));
        self.hardness = all.filter(|entry| entry.1 != Some(0.0)).collect();
        // Settings that were given on top of a `.meta` file are only now known in full.
        if let (Some(settings), Some((_, used))) = (&mut self.settings, &level.file) {
            settings.clone_from(used);
        }
        self.stage = Stage::Done;
    }
}

fn materials() -> impl Iterator<Item = MaterialId> {
    (1..=u8::MAX).map(MaterialId)
}

fn power(hardness: Hardness) -> Option<f32> {
    match hardness {
        Hardness::Breakable(power) => Some(power),
        _ => None,
    }
}
