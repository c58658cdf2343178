//! Loads levels through the asset server.

use bevy::asset::io::Reader;
use bevy::asset::meta::{AssetAction, AssetMeta};
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use bevy::tasks::ConditionalSendFuture;

use super::asset::Level;
use super::error::LevelLoadError;
use super::files::Files;
use super::settings::{LevelLoaderSettings, SavedSettings};

/// Loads a [`Level`] from an image file or, with their features, an SVG file or a Tiled map.
///
/// It is chosen by asking for a `Handle<Level>`, so PNG files still load as images everywhere else.
/// It claims only the extensions of drawings and maps, for loading folders and for the asset processor.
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
        let path = context.path().clone();
        from_asset(&path, &bytes, context, settings).await
    }

    fn extensions(&self) -> &[&str] {
        &[
            #[cfg(feature = "svg")]
            "svg",
            #[cfg(feature = "svg")]
            "SVG",
            #[cfg(feature = "svg")]
            "svgz",
            #[cfg(feature = "tiled")]
            "tmx",
        ]
    }
}

/// Reads the other files of a level.
pub(super) trait Fetch {
    /// Whether the settings can be trusted with a mask outside the asset folder.
    const TRUSTS_SETTINGS: bool;

    fn fetch(
        &mut self,
        path: AssetPath<'static>,
    ) -> impl ConditionalSendFuture<Output = Result<Vec<u8>, LevelLoadError>>;
}

/// Reading through the context reloads the level when any of its files changes.
impl Fetch for LoadContext<'_> {
    const TRUSTS_SETTINGS: bool = true;

    async fn fetch(&mut self, path: AssetPath<'static>) -> Result<Vec<u8>, LevelLoadError> {
        self.read_asset_bytes(path).await.map_err(LevelLoadError::unreadable)
    }
}

/// The level in the bytes of an asset, and in its mask or its tilesets.
pub(super) async fn from_asset<F: Fetch>(
    path: &AssetPath<'static>,
    bytes: &[u8],
    source: &mut F,
    settings: &LevelLoaderSettings,
) -> Result<Level, LevelLoadError> {
    let named = |error: LevelLoadError| error.naming_mask(settings.mask.as_ref());
    let mut mask = None;
    if let Some(name) = &settings.mask {
        let bytes = beside(path, name, F::TRUSTS_SETTINGS, source).await;
        mask = Some(bytes.map_err(|error| named(error.in_mask()))?);
    }
    let mut files = Files::default();
    let level = loop {
        let level = Level::read(bytes, mask.as_deref(), &mut files, &settings.level, settings.look);
        let wanted = files.take_wanted();
        if wanted.is_empty() {
            break level.map_err(named)?;
        }
        for name in wanted {
            let bytes = beside(path, &name, false, source).await;
            files.insert(name, bytes);
        }
    };
    for warning in &level.warnings {
        warn!("{path}: {warning}");
    }
    Ok(Level { file: Some((path.clone(), SavedSettings::new(settings))), ..level })
}

/// The file with this path from the level's folder.
async fn beside(
    level: &AssetPath<'static>,
    name: &str,
    may_leave: bool,
    source: &mut impl Fetch,
) -> Result<Vec<u8>, LevelLoadError> {
    let path = level.resolve_embed(&AssetPath::from_path(name.as_ref()));
    if path.is_unapproved() && !level.is_unapproved() && !may_leave {
        return Err(LevelLoadError::unreadable("it is outside the asset folder"));
    }
    source.fetch(path).await
}
