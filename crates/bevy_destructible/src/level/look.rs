//! Draws a level's terrain with its picture or its fill colours.

use bevy::prelude::*;

use super::asset::Level;
use super::picture::Appearance;
use super::progress::Stage;
use super::spawn::Arrival;
use crate::render::{Backdrop, Picture, Stains, TerrainLook};

impl Level {
    /// The look that shows this level's picture or fill colours, for spawning its
    /// [`terrain`](Self::terrain) yourself. The first call moves the picture into `images`.
    pub fn look(&mut self, images: &mut Assets<Image>) -> TerrainLook {
        self.appearance.picture(images);
        self.dress(&TerrainLook::default())
    }

    /// Adds the level's picture and colours to what the user has chosen.
    fn dress(&self, chosen: &TerrainLook) -> TerrainLook {
        let Appearance { image, enabled, scale, .. } = &self.appearance;
        let mut look = match image {
            _ if *chosen != TerrainLook::default() => chosen.clone(),
            Some(image) => TerrainLook::from_picture(image.clone(), self.bounds).scaled(*scale),
            // The artist's colours say where the grass is.
            None if *enabled => TerrainLook::default().with_band(None).scaled(*scale),
            None => TerrainLook::default().scaled(*scale),
        };
        if let Some(image) = image {
            look.picture.get_or_insert_with(|| Picture::new(image.clone(), self.bounds));
        }
        for &(material, color) in self.colors.iter().filter(|_| *enabled) {
            if !look.has_material(material) {
                look.set_material(material, color);
            }
        }
        look
    }
}

/// A terrain's look before and after its last level was added to it.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, Clone)]
#[type_path = "bevy_destructible"]
pub(super) struct Dressed {
    chosen: TerrainLook,
    pub result: TerrainLook,
}

impl Dressed {
    /// For a look of which only the picture is known to be the level's.
    pub fn by_picture(result: TerrainLook) -> Self {
        let mut chosen = result.clone();
        chosen.picture = None;
        Self { chosen, result }
    }

    /// What the user has chosen, given the look as it is now.
    fn undo(&self, now: &TerrainLook) -> TerrainLook {
        if *now == self.result {
            return self.chosen.clone();
        }
        let mut chosen = now.clone();
        if now.picture == self.result.picture {
            chosen.picture.clone_from(&self.chosen.picture);
        }
        for material in (1..=u8::MAX).map(terrain_core::MaterialId) {
            let untouched = now.material(material) == self.result.material(material);
            if untouched && !self.chosen.has_material(material) {
                chosen.clear_material(material);
            }
        }
        chosen
    }
}

pub(super) fn dress_levels(
    mut commands: Commands,
    mut arrivals: MessageReader<Arrival>,
    mut looks: Query<(&mut TerrainLook, Option<&Dressed>)>,
    mut backdrops: Query<&mut Backdrop>,
    mut levels: ResMut<Assets<Level>>,
    mut images: Option<ResMut<Assets<Image>>>,
) {
    for &Arrival { terrain, level, stage } in arrivals.read() {
        let Some(level) = levels.get_mut_untracked(level) else { continue };
        if let Ok(mut backdrop) = backdrops.get_mut(terrain)
            && (stage == Stage::Waiting || backdrop.shape.is_none())
        {
            backdrop.shape = Some(level.terrain.clone()).filter(|shape| !shape.is_empty());
        }
        // The level has replaced the solid that they were on.
        if stage == Stage::Waiting {
            commands.entity(terrain).try_remove::<Stains>();
        }
        let Ok((mut look, dressed)) = looks.get_mut(terrain) else { continue };
        // A saved look has all that the level gave it, unless it was saved where nothing is drawn.
        let is_complete = match (stage, dressed) {
            (Stage::Waiting, _) => false,
            (Stage::Done, Some(it)) => it.result.picture.is_some() || it.result != *look,
            _ => look.picture.as_ref().is_some_and(Picture::is_lost),
        };
        if is_complete {
            continue;
        }
        if let Some(images) = &mut images {
            level.appearance.picture(images);
        }
        let mut chosen = dressed.map_or_else(|| look.clone(), |dressed| dressed.undo(&look));
        chosen.picture.take_if(|picture| picture.is_lost());
        *look = level.dress(&chosen);
        commands.entity(terrain).try_insert(Dressed { chosen, result: look.clone() });
    }
}
