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
//! Changing the level, or rolling back to before it filled, leads to `Restarted` from any stage.

use bevy::prelude::*;
use terrain_core::{Hardness, MaterialId, Origin};

use super::asset::Level;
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
    pub fn restart(&mut self, settings: Option<SavedSettings>) {
        if self.stage != Stage::New {
            self.stage = Stage::Restarted;
        }
        (self.settings, self.arrived, self.has_failed) = (settings, None, false);
    }

    /// Whether the terrain was saved or received, and so wins over a level that has not filled it.
    /// An empty one cannot be told from one that was saved while it waited.
    pub fn yields_to(&self, terrain: &Terrain, is_just_spawned: bool) -> bool {
        !terrain.is_empty()
            && match (self.stage, terrain.origin) {
                (Stage::Kept | Stage::Done, _) | (_, Origin::Built) => false,
                (Stage::New, origin) => origin == Origin::Snapshot || is_just_spawned,
                // A loaded world in which the terrain of the last level was waiting to be replaced.
                _ if self.source.is_none() => false,
                (Stage::Restarted, origin) => origin == Origin::Snapshot,
                (Stage::Waiting, _) => true,
            }
    }

    /// Replaces the terrain by the level's, with the rules and the hardness that the user gave it.
    pub fn fill(&self, terrain: &mut Terrain, level: &Level) {
        let mut new = level.terrain.0.clone();
        let mut result = new.set_piece_rules(terrain.piece_rules().clone());
        for material in materials() {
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
