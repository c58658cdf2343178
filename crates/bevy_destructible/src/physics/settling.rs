//! Rubble that becomes ground where it has come to rest, and falls again when that is disturbed.
//!
//! A piece is not pasted into the ground, whose picture, patterns and grass would replace its own. It
//! only loses its body.

use std::hash::BuildHasher;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use terrain_core::Bounds;

use super::NoColliders;
use super::engine::{BodyKind, Engine, mirror};
use super::shapes::Frame;
use super::tracked::Carrier;
use crate::broad_phase::{BroadPhase, Placed};
use crate::entities::{change, put};
use crate::piece::TerrainPiece;
use crate::placement::Placement;
use crate::terrain::{Mobile, Terrain};

/// Lets the pieces of this terrain, which inherit it, become ground where they come to rest.
///
/// A piece that has lain still on something fixed for [`seconds`](Self::seconds) is [`Settled`]. One
/// with a joint is not, nor one that touches a body which is not about to settle too.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics"]
pub struct Settling {
    /// How long it must stay within a centimetre of one place. It counts as at least a tenth of a second,
    /// in which a piece that is falling leaves that.
    pub seconds: f32,
}

impl Settling {
    /// Pieces settle after lying still for `seconds`.
    pub fn after(seconds: f32) -> Self {
        Self { seconds }
    }
}

/// Marks a piece that has become ground under [`Settling`]. It looks as it did, has no rigid body, and
/// does not count towards [`max_pieces`](super::TerrainPhysicsSettings::max_pieces).
///
/// It is a dynamic body again when it is edited, or when terrain around it is edited, moves or goes.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_destructible::physics"]
pub struct Settled {
    /// The fixed terrains around it, and itself. Empty after loading.
    #[reflect(ignore, clone)]
    around: Vec<Neighbour>,
}

#[derive(Clone, Copy, Debug)]
struct Neighbour {
    entity: Entity,
    placement: Placement,
    checksum: u64,
    /// The box around the piece, in the neighbour's space, and a hash of what that has there.
    near: (Bounds, u64),
}

fn hash_within(terrain: &Terrain, bounds: Bounds) -> u64 {
    terrain.edges_in(bounds).fold(0, |sum, edge| {
        sum.wrapping_add(
            FixedHasher.hash_one([edge.a.x, edge.a.y, edge.b.x, edge.b.y].map(f64::to_bits)),
        )
    })
}

fn is_ground(world: &World, terrain: Entity) -> bool {
    world.get_entity(terrain).is_ok_and(|it| {
        !(it.contains::<Mobile>() || it.contains::<NoColliders>() || it.contains::<Disabled>())
    })
}

fn neighbours<E: Engine>(world: &mut World, piece: Entity) -> Vec<Neighbour> {
    let margin = 0.05 * E::length_unit(world);
    let phase = world.resource::<BroadPhase>();
    let Some(bounds) = phase.get(piece).map(|it| it.bounds.grown(margin.into())) else {
        return Vec::new();
    };
    let neighbour = |Placed { entity, placement, .. }| {
        let terrain = world.get::<Terrain>(entity).filter(|_| is_ground(world, entity))?;
        let near = placement.bounds_to_local(bounds);
        let near = (near, hash_within(terrain, near));
        Some(Neighbour { entity, placement, checksum: terrain.checksum(), near })
    };
    phase.find(|other| other.overlaps(bounds)).into_iter().filter_map(neighbour).collect()
}

/// Where two corners of a piece were when it last moved, and for how long it has not.
type Stillness = EntityHashMap<([Vec2; 2], f32)>;

pub(super) fn settle<E: Engine>(
    world: &mut World,
    falling: &mut QueryState<(Entity, &Settling, &Terrain), (With<TerrainPiece>, With<Mobile>)>,
    mut stillness: Local<Stillness>,
) {
    let before = std::mem::take(&mut *stillness);
    if falling.iter(world).next().is_none() {
        return;
    }
    let centimetre = E::length_unit(world) / 100.0;
    let elapsed = world.get_resource::<Time>().map_or(0.0, Time::delta_secs);
    let (phase, mut rested) = (world.resource::<BroadPhase>(), Vec::new());
    for (entity, settling, terrain) in falling.iter(world) {
        let Some((placed, bounds)) = phase.get(entity).zip(terrain.rough_bounds()) else {
            continue;
        };
        let now =
            [bounds.min, bounds.max].map(|it| Vec2::from(placed.placement.point_to_world(it)));
        let is_still = |then: [Vec2; 2]| (0..2).all(|i| then[i].distance(now[i]) <= centimetre);
        let (place, seconds) = match before.get(&entity) {
            Some(&(then, seconds)) if is_still(then) => (then, seconds + elapsed),
            _ => (now, 0.0),
        };
        stillness.insert(entity, (place, seconds));
        if seconds > settling.seconds.max(0.1)
            && E::kind(world.entity(entity)) == Some(BodyKind::Dynamic)
            && E::jointed(world, entity).is_empty()
        {
            rested.push(placed);
        }
    }
    if rested.is_empty() {
        return;
    }

    let ready: EntityHashSet = rested.iter().map(|it| it.entity).collect();
    let (mut borne, mut burdened) = (EntityHashSet::new(), EntityHashSet::new());
    for pair in E::touching(world) {
        if pair.iter().all(|&collider| world.get::<E::Sensor>(collider).is_none()) {
            let [one, other] = pair.map(|collider| Carrier::of::<E>(world, collider));
            for (piece, other) in [(one, other), (other, one)] {
                match other.filter(|other| other.kind != BodyKind::Fixed) {
                    None => borne.extend(piece.map(|it| it.body)),
                    Some(other) if ready.contains(&other.body) => {}
                    Some(_) => burdened.extend(piece.map(|it| it.body)),
                }
            }
        }
    }
    rested.retain(|it| borne.contains(&it.entity) && !burdened.contains(&it.entity));
    rested.sort_unstable_by_key(Placed::order);
    for placed in &rested {
        change(world, placed.entity, |piece| {
            E::set_velocity(piece, default());
            mirror::<E::Body>(piece, None);
        });
    }
    for Placed { entity, .. } in rested {
        let around = neighbours::<E>(world, entity);
        change(world, entity, |piece| put(piece, Settled { around }));
    }
}

pub(super) fn unsettle<E: Engine>(world: &mut World, settled: &mut QueryState<(Entity, &Settled)>) {
    let (mut disturbed, mut outdated) = (Vec::new(), Vec::new());
    let phase = world.resource::<BroadPhase>();
    for (entity, Settled { around }) in settled.iter(world) {
        // A clone has those of its original.
        let mut is_outdated = around.iter().all(|it| it.entity != entity);
        let is_disturbed = world.get::<Mobile>(entity).is_some()
            || (!is_outdated
                && around.iter().any(|&Neighbour { entity, placement, checksum, near }| {
                    let Some(terrain) = world.get::<Terrain>(entity) else { return true };
                    is_outdated |= terrain.checksum() != checksum;
                    !is_ground(world, entity)
                        || phase.get(entity).is_none_or(|now| now.placement != placement)
                        || (terrain.checksum() != checksum
                            && hash_within(terrain, near.0) != near.1)
                }));
        if is_disturbed {
            disturbed.extend(phase.get(entity));
        } else if is_outdated {
            outdated.push(entity);
        }
    }
    for entity in outdated {
        let around = neighbours::<E>(world, entity);
        change(world, entity, |piece| put(piece, Settled { around }));
    }
    disturbed.sort_unstable_by_key(Placed::order);
    for Placed { entity, placement, .. } in disturbed {
        change(world, entity, |piece| {
            if !piece.remove::<Settled>().is_despawned() && !piece.contains::<E::Body>() {
                E::make_dynamic(piece);
                E::place(piece, Frame::new(&placement).pose);
            }
        });
    }
}
