//! How a level's file is read.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use terrain_core::LevelSettings;

/// How a level's file is read. Give them to the asset server's `load_builder`, or in a `.meta` file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelLoaderSettings {
    /// What is solid, the scale, the anchor and the materials.
    pub level: LevelSettings,
    /// An image file of the level's size whose colours give the materials, by its path from the
    /// level's folder.
    pub mask: Option<String>,
    /// Whether the picture, or the fill colours, are drawn on the terrain. The default is `true`.
    /// Turn it off for a plain silhouette, or to save the picture's memory on a server.
    pub look: bool,
}

impl Default for LevelLoaderSettings {
    fn default() -> Self {
        LevelSettings::default().into()
    }
}

impl From<LevelSettings> for LevelLoaderSettings {
    fn from(level: LevelSettings) -> Self {
        Self { level, mask: None, look: true }
    }
}

impl LevelLoaderSettings {
    /// Sets the [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, path: impl Into<String>) -> Self {
        Self { mask: Some(path.into()), ..self }
    }

    /// Turns off [`look`](Self::look).
    #[must_use]
    pub fn without_look(self) -> Self {
        Self { look: false, ..self }
    }
}

/// Settings as RON, as in a `.meta` file. As text they can gain fields, also in a saved world whose
/// format has no field names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Reflect)]
#[type_path = "bevy_destructible"]
pub(super) struct SavedSettings(String);

impl SavedSettings {
    pub fn new(settings: &LevelLoaderSettings) -> Self {
        Self(ron::to_string(settings).unwrap_or_default())
    }

    pub fn read(&self) -> Result<LevelLoaderSettings, ron::de::SpannedError> {
        ron::from_str(&self.0)
    }
}
