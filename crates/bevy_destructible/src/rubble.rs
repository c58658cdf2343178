//! Despawning pieces: those of which nothing is left, and those that there is no room for.

use std::cmp::Reverse;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::attachment;
use crate::broad_phase::{BroadPhase, Placed};
use crate::piece::TerrainPiece;
use crate::placement::rect_of;
use crate::prop::Prop;
use crate::schedule::EditStep;
use crate::terrain::{Loading, Replica, Terrain};

/// Limits on all [`TerrainPiece`]s, with or without physics. There are none until this is inserted.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// App::new().insert_resource(PieceBudget::new(500));
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible"]
pub struct PieceBudget {
    /// How many pieces there may be. The oldest go first, and of those the smallest. Props of which over half
    /// is left, and pieces that hold an [`Attachment`](crate::Attachment), go last.
    pub max_pieces: usize,
    /// Pieces with a smaller area in the world are removed. 0 by default.
    pub min_piece_area: f32,
    /// Pieces wholly outside this box are removed. There is none by default.
    pub world_bounds: Option<Rect>,
}

impl PieceBudget {
    /// A limit on the number alone.
    pub fn new(max_pieces: usize) -> Self {
        Self { max_pieces, min_piece_area: 0.0, world_bounds: None }
    }

    /// Despawns those of the `pieces` that there is no room for. Of equals, the last goes first.
    pub(crate) fn enforce(&self, world: &mut World, mut pieces: Vec<PieceRemoved>) {
        pieces.sort_by(|p, q| q.area.total_cmp(&p.area));
        if pieces.len() > self.max_pieces {
            let holders = attachment::holders(world);
            pieces.sort_by_cached_key(|&PieceRemoved { piece, .. }| {
                let prop = world.get::<Prop>(piece).zip(world.get(piece));
                let is_precious = prop.is_some_and(|(it, terrain)| it.is_intact(terrain))
                    || holders.contains(&piece);
                Reverse((is_precious, world.get::<Generation>(piece).map(|it| it.0)))
            });
        }
        let is_outside = |Rect { min, max }| {
            self.world_bounds.is_some_and(|it| !(min.cmple(it.max) & it.min.cmple(max)).all())
        };
        let mut room = self.max_pieces;
        pieces.retain_mut(|piece| {
            piece.cause = if piece.area == 0.0 {
                RemovalCause::Destroyed
            } else if piece.area < self.min_piece_area {
                RemovalCause::TooSmall
            } else if is_outside(piece.bounds) {
                RemovalCause::LeftTheWorld
            } else if room == 0 {
                RemovalCause::TooMany
            } else {
                room -= 1;
                return false;
            };
            true
        });
        remove(world, pieces);
    }
}

/// A piece was despawned, as nothing was left of it or to keep within the limits on pieces.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceRemoved {
    /// The piece, which no longer exists.
    pub piece: Entity,
    /// Where it was, in world space.
    pub bounds: Rect,
    /// Its area in the world.
    pub area: f32,
    /// Why it was removed.
    pub cause: RemovalCause,
}

impl PieceRemoved {
    /// For a piece that is at `placed`, and holds `terrain`. A budget sets another cause.
    pub(crate) fn new(placed: Placed, terrain: &Terrain) -> Self {
        Self {
            piece: placed.entity,
            bounds: rect_of(placed.bounds),
            area: (terrain.area() * placed.placement.area_scale()) as f32,
            cause: RemovalCause::Destroyed,
        }
    }
}

/// Why a piece was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemovalCause {
    /// It was smaller than [`min_piece_area`](PieceBudget::min_piece_area).
    TooSmall,
    /// It was the first to go of more than [`max_pieces`](PieceBudget::max_pieces).
    TooMany,
    /// It left the [`world_bounds`](PieceBudget::world_bounds).
    LeftTheWorld,
    /// Nothing was left of it.
    Destroyed,
}

/// Despawns the pieces and says so. What is attached to them is let go first.
pub(crate) fn remove(world: &mut World, pieces: Vec<PieceRemoved>) {
    if !pieces.is_empty() {
        attachment::drop_all(world, &pieces.iter().map(|it| it.piece).collect());
    }
    for removed in pieces {
        if world.get::<Terrain>(removed.piece).is_some() {
            match world.get_resource::<Despawner>() {
                Some(&Despawner(despawn)) => despawn(world, removed.piece),
                None => _ = world.try_despawn(removed.piece),
            }
            world.write_message(removed);
        }
    }
}

/// Another way to despawn a piece, for rollback.
#[derive(Resource)]
pub(crate) struct Despawner(pub fn(&mut World, Entity));

/// Higher on later pieces, and equal on those that were split off together.
#[derive(Component, Clone, Copy, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone)]
#[type_path = "bevy_destructible"]
#[type_name = "PieceGeneration"]
struct Generation(u64);

/// The highest that any piece has had.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct LatestGeneration(u64);

impl LatestGeneration {
    pub fn advance(&mut self) {
        self.0 = self.0.saturating_add(1);
    }
}

pub(crate) struct RubblePlugin(pub InternedScheduleLabel);

impl Plugin for RubblePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<PieceBudget>()
            .register_type::<Generation>()
            .add_message::<PieceRemoved>()
            .init_resource::<LatestGeneration>()
            .add_observer(
                |add: On<Add, TerrainPiece>,
                 latest: Res<LatestGeneration>,
                 mut commands: Commands| {
                    commands.entity(add.entity).try_insert_if_new(Generation(latest.0));
                },
            )
            .add_observer(note_generation)
            .add_systems(self.0, keep_to_budget.in_set(EditStep::After));
    }
}

fn note_generation(
    insert: On<Insert, Generation>,
    all: Query<&Generation, Allow<Disabled>>,
    mut latest: ResMut<LatestGeneration>,
) {
    latest.0 = all.get(insert.entity).map_or(0, |it| it.0).max(latest.0);
}

/// Without a budget, it only removes the props that direct edits have left nothing of.
fn keep_to_budget(
    budget: Option<Res<PieceBudget>>,
    pieces: Query<(Entity, &Terrain), (With<TerrainPiece>, Without<Loading>, Without<Replica>)>,
    props: Query<(), With<Prop>>,
    phase: Res<BroadPhase>,
    mut commands: Commands,
) {
    let is_judged = |(entity, terrain): &(Entity, &Terrain)| {
        budget.is_some() || (terrain.is_empty() && props.contains(*entity))
    };
    let placed = |(entity, terrain): (Entity, &Terrain)| {
        phase.get(entity).map(|it| (it.order(), PieceRemoved::new(it, terrain)))
    };
    let mut placed: Vec<_> = pieces.iter().filter(is_judged).filter_map(placed).collect();
    if !placed.is_empty() {
        placed.sort_unstable_by_key(|it| it.0);
        let pieces = placed.into_iter().map(|it| it.1).collect();
        let budget = budget.map_or(PieceBudget::new(usize::MAX), |budget| *budget);
        commands.queue(move |world: &mut World| budget.enforce(world, pieces));
    }
}
