//! Entities and joints that stay with the solid that they are fixed to.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::broad_phase::BroadPhase;
use crate::key::TerrainKey;
use crate::schedule::EditStep;
use crate::terrain::{Loading, Terrain};

/// Fixes this entity at a point of a terrain, so that it goes with whichever piece holds that point.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn mount_turret(mut commands: Commands, tower: Single<Entity, With<Terrain>>) {
///     let foot = Attachment::new(*tower, Vec2::new(0.0, 200.0));
///     commands.spawn((foot, ChildOf(*tower), Transform::from_xyz(0.0, 210.0, 1.0)));
/// }
/// ```
///
/// When the point is split off, the piece takes the terrain's place: in this component, as the
/// entity's parent, and in a joint of Avian's or Rapier's on the entity.
///
/// When no solid is left at the point, [`AttachmentLost`] is written. This component and the joint are
/// removed, and a child of the terrain becomes its sibling, where it is.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_destructible"]
pub struct Attachment {
    #[entities]
    terrains: Vec<Entity>,
    points: Vec<Vec2>,
}

impl Attachment {
    /// `point` is in the terrain's own space, and must be in solid or on its surface.
    pub fn new(terrain: Entity, point: Vec2) -> Self {
        Self { terrains: vec![terrain], points: vec![point] }
    }

    /// Adds the other end of a joint between two terrains. Losing either loses both.
    #[must_use]
    pub fn and(mut self, terrain: Entity, point: Vec2) -> Self {
        self.terrains.push(terrain);
        self.points.push(point);
        self
    }

    /// The terrain or piece that now holds each point.
    pub fn terrains(&self) -> &[Entity] {
        &self.terrains
    }
}

/// The point of an [`Attachment`] was blown away, or its terrain was despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttachmentLost {
    /// The entity that was fixed there.
    pub entity: Entity,
    /// The terrain that last held the point. It may no longer exist.
    pub terrain: Entity,
    /// Where the point was in world space, unless the terrain was gone already.
    pub point: Option<Vec2>,
}

/// Tells a physics engine to move the joint on an entity to another body, or to remove it.
#[derive(Event, Clone, Copy)]
#[cfg_attr(
    not(any(feature = "avian2d", feature = "rapier2d")),
    expect(dead_code, reason = "only physics listens")
)]
pub(crate) struct Reattached {
    pub entity: Entity,
    pub from: Entity,
    pub to: Option<Entity>,
}

/// One point of an attachment.
#[derive(Clone, Copy)]
struct End {
    entity: Entity,
    number: usize,
    terrain: Entity,
    point: Vec2,
}

/// The ends on the `chosen` terrains, in an order that follows from content.
fn ends(world: &mut World, chosen: impl Fn(Entity) -> bool) -> Vec<End> {
    let all = |all: Query<(Entity, &Attachment), Allow<Disabled>>| {
        let mut ends = Vec::new();
        for (entity, Attachment { terrains, points }) in &all {
            let numbered = terrains.iter().zip(points).enumerate();
            ends.extend(numbered.map(|(number, (&terrain, &point))| End {
                entity,
                number,
                terrain,
                point,
            }));
        }
        ends
    };
    let mut ends: Vec<End> = world.run_system_cached(all).unwrap_or_default();
    ends.retain(|end| chosen(end.terrain));
    ends.sort_by_cached_key(|end| {
        (world.get::<TerrainKey>(end.terrain).copied(), end.point.to_array().map(f32::to_bits))
    });
    ends
}

/// The terrains that hold any attachment.
pub(crate) fn holders(world: &mut World) -> EntityHashSet {
    ends(world, |_| true).into_iter().map(|end| end.terrain).collect()
}

/// Hands on or drops the attachments of each of these terrains, which comes with its new pieces.
pub(crate) fn follow(world: &mut World, heirs: &EntityHashMap<Vec<Entity>>) {
    for end in ends(world, |terrain| heirs.contains_key(&terrain)) {
        let candidates = || [&end.terrain].into_iter().chain(&heirs[&end.terrain]).copied();
        let holds = |entity: Entity, steps: f64| {
            world.get::<Terrain>(entity).is_some_and(|terrain| {
                terrain.material_at(end.point).is_solid()
                    || (steps > 0.0 && terrain.overlaps_circle(end.point, steps * terrain.step()))
            })
        };
        // Rounding moves a surface by about a step, and so does an `f32`.
        match [0.0, 4.0].into_iter().find_map(|steps| candidates().find(|&it| holds(it, steps))) {
            Some(holder) if holder == end.terrain => {}
            Some(piece) => hand_on(world, end, piece),
            None => lose(world, end),
        }
    }
}

/// Drops the attachments of terrains that are about to be despawned.
pub(crate) fn drop_all(world: &mut World, terrains: &EntityHashSet) {
    ends(world, |terrain| terrains.contains(&terrain)).into_iter().for_each(|end| lose(world, end));
}

fn hand_on(world: &mut World, End { entity, number, terrain, .. }: End, piece: Entity) {
    let Some(mut attachment) = world.get_mut::<Attachment>(entity) else { return };
    let Some(holder) = attachment.terrains.get_mut(number) else { return };
    *holder = piece;
    if world.get(entity) == Some(&ChildOf(terrain)) {
        world.entity_mut(entity).insert(ChildOf(piece));
    }
    world.trigger(Reattached { entity, from: terrain, to: Some(piece) });
    world.flush();
}

fn lose(world: &mut World, End { entity, terrain, point, .. }: End) {
    let placed = world.resource::<BroadPhase>().get(terrain);
    let point = placed.map(|it| it.placement.point_to_world(point).into());
    if world.get_entity_mut(entity).ok().and_then(|mut it| it.take::<Attachment>()).is_none() {
        return;
    }
    world.write_message(AttachmentLost { entity, terrain, point });
    world.trigger(Reattached { entity, from: terrain, to: None });
    world.flush();
    if world.get(entity) == Some(&ChildOf(terrain)) {
        let (above, parent) = (world.get(terrain).copied(), world.get::<ChildOf>(terrain).cloned());
        let mut entity = world.entity_mut(entity);
        if let Some(mut transform) = entity.get_mut::<Transform>() {
            *transform = above.unwrap_or(Transform::IDENTITY) * *transform;
        }
        _ = match parent {
            Some(parent) => entity.insert(parent),
            None => entity.remove::<ChildOf>(),
        };
    }
}

pub(crate) struct AttachmentPlugin(pub InternedScheduleLabel);

impl Plugin for AttachmentPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Attachment>()
            .add_message::<AttachmentLost>()
            .add_systems(self.0, check.in_set(EditStep::After));
    }
}

/// Catches all that happens to a terrain other than being split.
fn check(
    attachments: Query<Ref<Attachment>, Allow<Disabled>>,
    terrains: Query<(Ref<Terrain>, Has<Loading>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let mut changed = EntityHashMap::new();
    for attachment in &attachments {
        let is_changed = |&&entity: &&Entity| {
            terrains.get(entity).map_or(true, |(terrain, is_awaiting)| {
                !is_awaiting && (terrain.is_changed() || attachment.is_changed())
            })
        };
        changed.extend(attachment.terrains.iter().filter(is_changed).map(|&it| (it, Vec::new())));
    }
    if !changed.is_empty() {
        commands.queue(move |world: &mut World| follow(world, &changed));
    }
}
