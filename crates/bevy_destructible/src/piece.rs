//! Pieces that become entities of their own.

use std::any::TypeId;

use bevy::prelude::*;

use crate::broad_phase::BroadPhase;
use crate::key::TerrainKey;
use crate::terrain::Terrain;

/// Marks a [`Terrain`] that an explosion split off another, under
/// [`LoosePieces::Split`](terrain_core::LoosePieces::Split) or by slicing or shattering it. A
/// [`Prop`](crate::Prop) is one too.
///
/// A piece starts as a sibling of the terrain that it came from, with the same `Transform` and the
/// same coordinates, so nothing moves and textures stay in place. Its origin is therefore that of
/// the old terrain, not its own middle. It has copies of the look, visibility and render layers,
/// and of whatever was named to [`InheritOnPieces`]. When explosions have left nothing of a
/// piece, it is despawned, and [`PieceRemoved`](crate::PieceRemoved) is written.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::piece"]
pub struct TerrainPiece {
    /// The terrain that it came from, which may be a piece too and may have been despawned since.
    #[entities]
    pub parent: Entity,
}

impl TerrainPiece {
    /// Marks a terrain as a piece of `parent`, as for one that you have saved or sent by your own means.
    pub fn new(parent: Entity) -> Self {
        Self { parent }
    }
}

/// Names the parent of a piece that physics had to take out of the hierarchy. The piece is still
/// despawned with it.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, Clone)]
#[relationship(relationship_target = DetachedPieces)]
#[type_path = "bevy_destructible"]
pub(crate) struct DetachedFrom(pub Entity);

#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[relationship_target(relationship = DetachedFrom, linked_spawn)]
#[type_path = "bevy_destructible"]
pub(crate) struct DetachedPieces(Vec<Entity>);

/// Chooses the components that a [`TerrainPiece`] gets from the terrain that it came from.
pub trait InheritOnPieces {
    /// Gives each new piece a clone of its parent's `C`, if the parent has one.
    fn inherit_on_pieces<C: Component + Clone>(&mut self) -> &mut Self;
}

impl InheritOnPieces for App {
    fn inherit_on_pieces<C: Component + Clone>(&mut self) -> &mut Self {
        let mut inherited = self.world_mut().get_resource_or_init::<InheritedComponents>();
        if inherited.0.iter().all(|(id, _)| *id != TypeId::of::<C>()) {
            inherited.0.push((TypeId::of::<C>(), |parent| match parent.get::<C>().cloned() {
                Some(component) => Ok(Box::new(|mut piece| _ = piece.insert(component))),
                None => Err(|mut piece| _ = piece.remove::<C>()),
            }));
        }
        self
    }
}

/// What inserts a copy of a parent's component or, if it has none, removes the piece's.
type Heirloom = Result<Box<dyn FnOnce(EntityWorldMut)>, fn(EntityWorldMut)>;

#[derive(Resource, Default)]
struct InheritedComponents(Vec<(TypeId, fn(EntityRef) -> Heirloom)>);

/// A piece whose entity is still empty.
pub(crate) struct NewPiece {
    pub entity: Entity,
    pub key: TerrainKey,
    pub terrain: Terrain,
    pub parent: Entity,
    /// The parent or, if that is new too, its nearest ancestor that is not.
    pub ancestor: Entity,
}

/// Fills the entities of new pieces.
///
/// Each insertion runs observers, which may despawn anything. So all that is inherited is read first,
/// and an entity is looked up anew for each step. [`TerrainPiece`] comes last, so that its observers
/// see the whole entity.
pub(crate) fn spawn_pieces(world: &mut World, pieces: Vec<NewPiece>) {
    let inherited = &world.resource::<InheritedComponents>().0;
    let read = |piece: &NewPiece| {
        let ancestor = world.get_entity(piece.ancestor).ok()?;
        let above =
            ancestor.get().map(ChildOf::parent).or(ancestor.get().map(|it: &DetachedFrom| it.0));
        let above = above.filter(|above| world.get_entity(*above).is_ok());
        Some((above, inherited.iter().map(|(_, read)| read(ancestor)).collect::<Vec<_>>()))
    };
    let estates: Vec<_> = pieces.iter().map(read).collect();
    for (NewPiece { entity, key, terrain, parent, .. }, estate) in pieces.into_iter().zip(estates) {
        world.resource_mut::<BroadPhase>().remove(entity);
        let is_homeless = |world: &World, above: Option<Entity>| {
            above.is_some_and(|above| world.get_entity(above).is_err())
        };
        let Some((above, heirlooms)) = estate.filter(|(above, _)| !is_homeless(world, *above))
        else {
            _ = world.try_despawn(entity);
            continue;
        };
        let mut step =
            |step: Box<dyn FnOnce(EntityWorldMut)>| _ = world.get_entity_mut(entity).map(step);
        let mut removals = Vec::new();
        for heirloom in heirlooms {
            match heirloom {
                Ok(insert) => step(insert),
                Err(remove) => removals.push(remove),
            }
        }
        step(Box::new(move |mut piece| _ = piece.insert((key, terrain))));
        // `Terrain` requires a look, but a piece of undrawn terrain must not be drawn.
        removals.into_iter().for_each(|remove| step(Box::new(remove)));
        step(Box::new(move |mut piece| _ = piece.insert(TerrainPiece { parent })));
        if is_homeless(world, above) {
            _ = world.try_despawn(entity);
        }
    }
}

pub(crate) struct PiecePlugin;

impl Plugin for PiecePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TerrainPiece>()
            .register_type::<DetachedFrom>()
            .register_type::<DetachedPieces>()
            .inherit_on_pieces::<Transform>()
            .inherit_on_pieces::<GlobalTransform>()
            .inherit_on_pieces::<ChildOf>()
            .inherit_on_pieces::<DetachedFrom>();
    }
}
