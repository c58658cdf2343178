//! Gives a look back its level's picture after a world is loaded.
//!
//! The picture is made from the level's pixels, so its handle has no path and is saved as the default
//! one. Beside each look that shows one, a component therefore names the level's file.

use bevy::asset::AssetPath;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::asset::Level;
use super::component::TerrainLevel;
use super::loader::settings_of;
use super::look::Dressed;
use super::settings::SavedSettings;
use super::sources::Sources;
use crate::piece::TerrainPiece;
use crate::placement::lineage;
use crate::render::{Picture, TerrainLook};

/// Where the picture of this entity's look came from. Pieces inherit it.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, Clone)]
#[type_path = "bevy_destructible"]
pub(super) struct PictureSource {
    path: String,
    settings: SavedSettings,
    #[reflect(ignore, clone)]
    image: Option<AssetId<Image>>,
}

impl PictureSource {
    fn of(level: &Level) -> Option<Self> {
        let (path, settings) = level.file.clone()?;
        Some(Self {
            path: path.to_string(),
            settings,
            image: level.appearance.image.as_ref().map(Handle::id),
        })
    }
}

/// The look's picture is lost, and this level has it.
#[derive(Component, Clone)]
pub(super) struct AwaitingPicture(Handle<Level>, Option<SavedSettings>);

/// Notes the source of each picture that is new, and starts to load that of each that is lost.
pub(super) fn follow_pictures(
    changed: Query<
        (Entity, &TerrainLook, Option<&PictureSource>),
        (Changed<TerrainLook>, Allow<Disabled>),
    >,
    with_levels: Query<(&TerrainLevel, &TerrainLook)>,
    pieces: Query<&TerrainPiece>,
    levels: Res<Assets<Level>>,
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, look, source) in &changed {
        let Some(picture) = &look.picture else { continue };
        let image = Some(picture.image.id());
        let mut terrain = commands.entity(entity);
        if picture.is_lost() {
            let saved = source.and_then(|source| {
                Some(AwaitingPicture(
                    server.load(AssetPath::try_parse(&source.path).ok()?.into_owned()),
                    Some(source.settings.clone()),
                ))
            });
            // Without a source, it is the level of the terrain, or of the one that the piece came from.
            let guess = || {
                let fits = |(_, look): &(_, &TerrainLook)| {
                    look.picture.as_ref().is_some_and(|it| it.rect == picture.rect)
                };
                let parent = |piece| Some(pieces.get(piece).ok()?.parent);
                let relatives = lineage(entity, parent).filter_map(|it| with_levels.get(it).ok());
                let mut others = with_levels.iter().filter(fits);
                let only_other =
                    others.next().filter(|_| others.next().is_none() && pieces.contains(entity));
                let (level, _) = relatives.filter(fits).chain(only_other).next()?;
                Some(AwaitingPicture(level.0.clone(), settings_of(level)))
            };
            if let Some(awaiting) = saved.or_else(guess) {
                terrain.try_insert(awaiting);
            }
        } else if source.is_none_or(|source| source.image != image) {
            let shown = levels
                .iter()
                .find(|(_, level)| level.appearance.image.as_ref().map(Handle::id) == image);
            match shown.and_then(|(_, level)| PictureSource::of(level)) {
                Some(source) => terrain.try_insert(source),
                None => terrain.try_remove::<PictureSource>(),
            };
        }
    }
}

pub(super) fn restore_pictures(
    mut looks: Query<(
        Entity,
        &AwaitingPicture,
        &mut TerrainLook,
        Option<&mut Dressed>,
        Has<TerrainLevel>,
    )>,
    mut sources: Sources,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    for (entity, AwaitingPicture(source, settings), mut look, dressed, has_level) in &mut looks {
        let Some(status) = sources.status(source, settings.as_ref()) else { continue };
        let mut terrain = commands.entity(entity);
        terrain.try_remove::<AwaitingPicture>();
        let level = status.inspect_err(|error| warn!("the picture of {entity} is lost: {error}"));
        let Some(level) = level.ok().and_then(|level| sources.levels.get_mut_untracked(level))
        else {
            continue;
        };
        let Some(image) = level.appearance.picture(&mut images) else { continue };
        let restore = |look: &mut TerrainLook| {
            look.picture
                .iter_mut()
                .filter(|it| it.is_lost())
                .for_each(|it| it.image = image.clone());
        };
        if !look.picture.as_ref().is_some_and(Picture::is_lost) {
            continue;
        }
        restore(&mut look);
        if let Some(source) = PictureSource::of(level) {
            terrain.try_insert(source);
        }
        match dressed {
            Some(mut dressed) => restore(&mut dressed.result),
            None if has_level => _ = terrain.try_insert(Dressed::by_picture(look.clone())),
            None => {}
        }
    }
}
