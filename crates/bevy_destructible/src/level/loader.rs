//! Loads levels through the asset server.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use terrain_core::LevelSettings;

use super::{Level, LevelLoadError};

/// Loads a [`Level`] from a PNG file or, with the `svg` feature, an SVG file.
///
/// It claims no extension. It is chosen by asking for a `Handle<Level>`, so PNG files still load as
/// images everywhere else.
#[derive(Clone, Copy, Debug, Default, TypePath)]
#[type_path = "bevy_destructible"]
#[non_exhaustive]
pub struct LevelLoader;

/// How a level's file is read. Give them to the asset server's `load_builder`, or in a `.meta` file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelLoaderSettings {
    /// What is solid, the scale, the anchor and the materials.
    pub level: LevelSettings,
    /// A PNG file of the level's size whose colours give the materials, by its path from the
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

    /// Starts to load a level with these settings.
    ///
    /// Bevy keeps one asset for a path: while it is loaded, other settings for it have no effect.
    pub fn load<'a>(self, assets: &AssetServer, path: impl Into<AssetPath<'a>>) -> Handle<Level> {
        assets.load_builder().with_settings(move |all: &mut Self| all.clone_from(&self)).load(path)
    }
}

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = LevelLoaderSettings;
    type Error = LevelLoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelLoaderSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Level, LevelLoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(LevelLoadError::unreadable)?;
        let named = |error: LevelLoadError| error.naming_mask(settings.mask.as_ref());
        let mask = match &settings.mask {
            Some(mask) => Some(read_mask(mask, context).await.map_err(|e| named(e.in_mask()))?),
            None => None,
        };
        let level =
            Level::read(&bytes, mask.as_deref(), &settings.level, settings.look).map_err(named)?;
        for warning in &level.warnings {
            warn!("{}: {warning}", context.path());
        }
        Ok(level)
    }
}

/// Reading through the context reloads the level when the mask changes.
async fn read_mask(mask: &str, context: &mut LoadContext<'_>) -> Result<Vec<u8>, LevelLoadError> {
    let path = context.path().resolve_embed(&AssetPath::from_path(mask.as_ref()));
    context.read_asset_bytes(path).await.map_err(LevelLoadError::unreadable)
}
