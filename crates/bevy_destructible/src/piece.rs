//! Pieces that become entities of their own.

use std::any::TypeId;

use bevy::prelude::*;

use crate::terrain::Terrain;

/// Marks a [`Terrain`] that an explosion split off another, under
/// [`LoosePieces::Split`](terrain_core::LoosePieces::Split).
///
/// A piece starts as a sibling of the terrain that it came from, with the same `Transform` and the
/// same coordinates, so nothing moves and textures stay in place. Its origin is therefore that of
/// the old terrain, not its own middle. It has copies of the look, visibility and render layers,
/// and of whatever was named to [`InheritOnPieces`]. When explosions have left nothing of a
/// piece, it is despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::piece"]
pub struct TerrainPiece {
    /// The terrain that it came from, which may be a piece too and may have been despawned since.
    #[entities]
    pub parent: Entity,
}

/// Chooses the components that a [`TerrainPiece`] gets from the terrain that it came from.
pub trait InheritOnPieces {
    /// Gives each new piece a clone of its parent's `C`, if the parent has one.
    fn inherit_on_pieces<C: Component + Clone>(&mut self) -> &mut Self;
}

impl InheritOnPieces for App {
    fn inherit_on_pieces<C: Component + Clone>(&mut self) -> &mut Self {
        let mut inherited = self.world_mut().get_resource_or_init::<InheritedComponents>();
        if !inherited.0.contains(&TypeId::of::<C>()) {
            inherited.0.push(TypeId::of::<C>());
        }
        self
    }
}

#[derive(Resource)]
struct InheritedComponents(Vec<TypeId>);

impl Default for InheritedComponents {
    fn default() -> Self {
        Self(vec![
            TypeId::of::<Transform>(),
            TypeId::of::<GlobalTransform>(),
            TypeId::of::<ChildOf>(),
        ])
    }
}

/// Makes the empty `entity` a piece of `parent`. [`TerrainPiece`] comes last, so that its observers
/// see the whole entity.
pub(crate) fn fill_piece(entity: Entity, parent: Entity, terrain: Terrain) -> impl Command {
    move |world: &mut World| {
        let inherited = world.resource::<InheritedComponents>().0.iter();
        let mut absent: Vec<_> =
            inherited.filter_map(|id| world.components().get_id(*id)).collect();
        if let Ok(mut parent) = world.get_entity_mut(parent) {
            let present: Vec<_> = absent.extract_if(.., |id| parent.contains_id(*id)).collect();
            parent.clone_with_opt_in(entity, move |cloner| {
                cloner.allow_by_ids(present);
            });
        } else {
            absent.clear();
        }
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            // `Terrain` requires a look, but a piece of undrawn terrain must not be drawn.
            entity.insert(terrain).remove_by_ids(&absent).insert(TerrainPiece { parent });
        }
    }
}

pub(crate) struct PiecePlugin;

impl Plugin for PiecePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TerrainPiece>().init_resource::<InheritedComponents>();
    }
}
