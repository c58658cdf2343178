//! Loads levels through the asset server.

use bevy::asset::io::Reader;
use bevy::asset::meta::{AssetAction, AssetMeta};
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

use super::asset::Level;
use super::error::LevelLoadError;
use super::settings::{LevelLoaderSettings, SavedSettings};

/// Loads a [`Level`] from a PNG file or, with the `svg` feature, an SVG file.
///
/// It is chosen by asking for a `Handle<Level>`, so PNG files still load as images everywhere else.
/// It claims only the extension of SVG files, for loading folders and for the asset processor.
#[derive(Clone, Copy, Debug, Default, TypePath)]
#[type_path = "bevy_destructible"]
#[non_exhaustive]
pub struct LevelLoader;

impl LevelLoaderSettings {
    /// Starts to load a level with these settings.
    ///
    /// Bevy keeps one asset for a path: while it is loaded, other settings for it have no effect.
    pub fn load<'a>(self, assets: &AssetServer, path: impl Into<AssetPath<'a>>) -> Handle<Level> {
        assets.load_builder().with_settings(move |all: &mut Self| all.clone_from(&self)).load(path)
    }
}

/// The settings that `level` was asked for with, unless it is left to the defaults or a `.meta` file.
pub(super) fn settings_of(level: &Handle<Level>) -> Option<SavedSettings> {
    settings_over(level, default())
}

/// What the settings that `level` was asked for with make of `base`, as of those in a `.meta` file.
pub(super) fn settings_over(
    level: &Handle<Level>,
    base: LevelLoaderSettings,
) -> Option<SavedSettings> {
    let action = AssetAction::Load { loader: String::new(), settings: base };
    let mut meta = AssetMeta::<LevelLoader, ()>::new(action);
    level.clone().untyped().meta_transform()?(&mut meta);
    let AssetAction::Load { settings, .. } = meta.asset else { return None };
    Some(SavedSettings::new(&settings))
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
        let mask = match mask_path(context.path(), settings) {
            // Reading through the context reloads the level when the mask changes.
            Some(path) => {
                Some(context.read_asset_bytes(path).await.map_err(LevelLoadError::unreadable))
            }
            None => None,
        };
        from_asset(context.path(), &bytes, mask, settings)
    }

    fn extensions(&self) -> &[&str] {
        if cfg!(feature = "svg") { &["svg", "SVG"] } else { &[] }
    }
}

pub(super) fn mask_path(
    level: &AssetPath,
    settings: &LevelLoaderSettings,
) -> Option<AssetPath<'static>> {
    Some(level.resolve_embed(&AssetPath::from_path(settings.mask.as_ref()?.as_ref())))
}

/// The level in the bytes of an asset and of its mask.
pub(super) fn from_asset(
    path: &AssetPath<'static>,
    bytes: &[u8],
    mask: Option<Result<Vec<u8>, LevelLoadError>>,
    settings: &LevelLoaderSettings,
) -> Result<Level, LevelLoadError> {
    let level = (mask.transpose().map_err(LevelLoadError::in_mask))
        .and_then(|mask| Level::read(bytes, mask.as_deref(), &settings.level, settings.look))
        .map_err(|error| error.naming_mask(settings.mask.as_ref()))?;
    for warning in &level.warnings {
        warn!("{path}: {warning}");
    }
    Ok(Level { file: Some((path.clone(), SavedSettings::new(settings))), ..level })
}
