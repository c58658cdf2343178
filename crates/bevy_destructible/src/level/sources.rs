//! Finds the level that a handle stands for.
//!
//! Nearly always that is the handle's own asset. The file is read again here, past the asset server,
//! in two cases:
//! - A saved world keeps a handle's path but not its settings, and Bevy keeps one asset for a path.
//! - If a `.meta` file names another loader, as the asset processor's does for every PNG file, Bevy
//!   neither loads the level nor says that it failed.

use std::sync::{Arc, Weak};

use bevy::asset::io::ErasedAssetReader;
use bevy::asset::meta::{AssetActionMinimal, AssetMetaMinimal};
use bevy::asset::{AssetLoadError, AssetPath, AssetServerMode, LoadState, StrongHandle};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::asset::Level;
use super::component::TerrainLevel;
use super::error::LevelLoadError;
use super::loader::{Fetch, LevelLoader, from_asset, settings_of, settings_over};
use super::progress::Progress;
use super::settings::SavedSettings;

/// `None` while it is loading.
pub(super) type Status = Option<Result<AssetId<Level>, LevelLoadError>>;

#[derive(SystemParam)]
pub(super) struct Sources<'w> {
    pub levels: ResMut<'w, Assets<Level>>,
    pub server: Res<'w, AssetServer>,
    rereads: ResMut<'w, Rereads>,
}

#[derive(Resource, Default)]
pub(super) struct Rereads {
    files: HashMap<(AssetId<Level>, Option<SavedSettings>), Reread>,
    /// The settings that a saved world had for a handle, for as long as that lives.
    saved: HashMap<AssetId<Level>, (Weak<StrongHandle>, SavedSettings)>,
}

struct Reread {
    /// This is forgotten when the handle is.
    source: Weak<StrongHandle>,
    reason: Reason,
    task: Option<Task<Option<Result<Level, LevelLoadError>>>>,
    result: Option<Result<Handle<Level>, LevelLoadError>>,
}

/// The state of the handle's own asset. When that changes, the file may have too.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// The file is read only if its `.meta` file is in the way.
    StillLoading,
    /// With this serial, or not at all.
    LoadedOtherwise(Option<u64>),
}

impl Sources<'_> {
    /// The level of `source`, read with the `wanted` settings if there are any.
    pub fn status(&mut self, source: &Handle<Level>, wanted: Option<&SavedSettings>) -> Status {
        let asked_alike = || wanted.is_none() || wanted == settings_of(source).as_ref();
        // A handle that is dropped and asked for anew in one frame gets the old asset.
        let suits = |used: &SavedSettings| {
            wanted.is_none_or(|wanted| wanted == used)
                || (asked_alike()
                    && used.read().is_ok_and(|it| settings_over(source, it).as_ref() == Some(used)))
        };
        let reason = match self.levels.get(source) {
            Some(Level { file: Some((_, used)), serial, .. }) if !suits(used) => {
                Reason::LoadedOtherwise(Some(*serial))
            }
            Some(_) => return Some(Ok(source.id())),
            None => match failure(source, &self.server) {
                Some(error) if asked_alike() || source.path().is_none() => return Some(Err(error)),
                Some(_) => Reason::LoadedOtherwise(None),
                None => Reason::StillLoading,
            },
        };
        let (Handle::Strong(strong), Some(path)) = (source, source.path()) else { return None };
        let start = || {
            let (server, path, wanted) = (self.server.clone(), path.clone(), wanted.cloned());
            Some(IoTaskPool::get().spawn(async move {
                let level = match reason {
                    Reason::StillLoading => match foreign_loader(&server, &path).await? {
                        loader if loader.starts_with("bevy_image::") => {
                            read(&server, &path, wanted).await
                        }
                        loader => Err(LevelLoadError::unreadable(format_args!(
                            "its .meta file names the loader {loader}"
                        ))),
                    },
                    Reason::LoadedOtherwise(_) => read(&server, &path, wanted).await,
                };
                Some(level.map_err(|error| error.in_file(path.path())))
            }))
        };
        let reread =
            self.rereads.files.entry((source.id(), wanted.cloned())).or_insert_with(|| Reread {
                source: Arc::downgrade(strong),
                reason,
                task: start(),
                result: None,
            });
        if reread.reason != reason {
            (reread.reason, reread.task) = (reason, start());
        }
        if let Some(result) = reread.task.as_mut().and_then(check_ready) {
            reread.task = None;
            reread.result = result.map(|result| result.map(|level| self.levels.add(level)));
        }
        Some(reread.result.as_ref()?.as_ref().map(Handle::id).map_err(Clone::clone))
    }

    /// The settings that a saved world had for this handle. While the handle lives, Bevy gives it to
    /// anyone who loads its path, and drops the settings that they ask for.
    pub fn saved_settings(&self, source: &Handle<Level>) -> Option<SavedSettings> {
        self.rereads.saved.get(&source.id()).map(|(_, settings)| settings.clone())
    }

    pub fn forget_unused(&mut self) {
        self.rereads.saved.retain(|_, (source, _)| source.strong_count() > 0);
        self.rereads.files.retain(|_, reread| reread.source.strong_count() > 0);
    }
}

pub(super) fn note_saved_settings(
    insert: On<Insert, (TerrainLevel, Progress)>,
    levels: Query<(&TerrainLevel, &Progress), Allow<Disabled>>,
    mut rereads: ResMut<Rereads>,
) {
    if let Ok((TerrainLevel(source @ Handle::Strong(strong)), progress)) = levels.get(insert.entity)
        && let Some(settings) = progress.settings.clone()
        && settings_of(source).is_none()
    {
        rereads.saved.insert(source.id(), (Arc::downgrade(strong), settings));
    }
}

fn failure(level: &Handle<Level>, server: &AssetServer) -> Option<LevelLoadError> {
    let LoadState::Failed(error) = server.load_state(level) else {
        return (*level == Handle::default()).then_some(LevelLoadError::DefaultHandle);
    };
    // Bevy's own text for a loader's error may hold a backtrace, which is no use to a player.
    let ours = match &*error {
        // A server has no loader for images, which is the same case as one that is in the way.
        AssetLoadError::MissingAssetLoaderForTypeName(_) => return None,
        AssetLoadError::AssetLoaderError(failure) => failure.error().downcast_ref().cloned(),
        _ => None,
    };
    let cause = ours.unwrap_or_else(|| LevelLoadError::unreadable(error));
    Some(match server.get_path(level) {
        Some(path) => cause.in_file(path.path()),
        None => cause,
    })
}

fn reader<'a>(
    server: &'a AssetServer,
    path: &AssetPath,
) -> Result<&'a dyn ErasedAssetReader, LevelLoadError> {
    let source = server.get_source(path.source()).map_err(LevelLoadError::unreadable)?;
    match server.mode() {
        AssetServerMode::Unprocessed => Ok(source.reader()),
        AssetServerMode::Processed => source.processed_reader().map_err(LevelLoadError::unreadable),
    }
}

/// The loader that the file's `.meta` file names, unless it is ours.
async fn foreign_loader(server: &AssetServer, path: &AssetPath<'_>) -> Option<String> {
    let meta = reader(server, path).ok()?.read_meta_bytes(path.path()).await.ok()?;
    match ron::de::from_bytes::<AssetMetaMinimal>(&meta).ok()?.asset {
        AssetActionMinimal::Load { loader } if loader != LevelLoader::type_path() => Some(loader),
        _ => None,
    }
}

async fn read_bytes(server: &AssetServer, path: &AssetPath<'_>) -> Result<Vec<u8>, LevelLoadError> {
    let mut file =
        reader(server, path)?.read(path.path()).await.map_err(LevelLoadError::unreadable)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).await.map_err(LevelLoadError::unreadable)?;
    Ok(bytes)
}

async fn read(
    server: &AssetServer,
    path: &AssetPath<'static>,
    settings: Option<SavedSettings>,
) -> Result<Level, LevelLoadError> {
    let settings = settings.map(|saved| saved.read()).transpose();
    let settings = settings
        .map_err(|error| LevelLoadError::SavedSettings(error.to_string()))?
        .unwrap_or_default();
    let bytes = read_bytes(server, path).await?;
    from_asset(path, &bytes, &mut server.clone(), &settings).await
}

impl Fetch for AssetServer {
    // The settings may come from anyone's saved game.
    const TRUSTS_SETTINGS: bool = false;

    async fn fetch(&mut self, path: AssetPath<'static>) -> Result<Vec<u8>, LevelLoadError> {
        read_bytes(self, &path).await
    }
}
