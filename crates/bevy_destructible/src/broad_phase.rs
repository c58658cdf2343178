//! Where every terrain is in the world, and a tree that finds those near a place.
//!
//! It serves explosions, queries and physics. Queries cannot read `Transform`, which would clash with
//! every system that moves a character, and `GlobalTransform` is wrong for a terrain that was just
//! spawned, and on a server without `TransformPlugin`.
//!
//! The tree holds boxes with room to move, which depend on history. Each answer is therefore checked
//! against the terrain's own box and sorted by key, and depends on content alone.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, SelectionFunction};
use smallvec::SmallVec;
use terrain_core::{Bounds, Point};

use crate::key::TerrainKey;
use crate::placement::{Placement, Placements};
use crate::schedule::EditStep;
use crate::terrain::Terrain;

/// Up to this many vertices, a terrain's exact box costs about as little as its rough one.
const SMALL: usize = 512;
/// The tree multiplies coordinates, which must not overflow.
const FAR: f64 = 1e60;

/// One terrain in the world.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub entity: Entity,
    pub key: TerrainKey,
    /// Counts terrains as they are spawned.
    arrival: u64,
    pub placement: Placement,
    /// Around its solid, or around its origin if it has none.
    pub bounds: Bounds,
}

impl Placed {
    pub fn order(&self) -> (TerrainKey, u64) {
        (self.key, self.arrival)
    }

    /// As it was at `placement`. The box is not moved.
    pub fn at(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    /// With the box that it has when it holds `terrain`.
    pub fn measured(self, terrain: &Terrain) -> Self {
        let local =
            if terrain.vertex_count() <= SMALL { terrain.bounds() } else { terrain.rough_bounds() };
        let Bounds { min, max } = self.placement.bounds_to_world(local.unwrap_or_default());
        // Games place things in `f32`, and what rounding has moved off a surface still touches it.
        let size =
            [min.x, min.y, max.x, max.y].into_iter().fold(0.0, |most, it| it.abs().max(most));
        let Bounds { min, max } = Bounds { min, max }.grown(size * 1e-6);
        let near = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(-FAR, FAR) };
        let [min, max] = [min, max].map(|at| Point::new(near(at.x), near(at.y)));
        Self { bounds: Bounds::new(min, max), ..self }
    }
}

type Leaf = GeomWithData<Rectangle<[f64; 2]>, Entity>;

struct Entry {
    arrival: u64,
    /// `None` if its transform is flat or not finite.
    placed: Option<(Placed, Leaf)>,
}

/// Every terrain, disabled ones too.
#[derive(Resource, Default)]
pub(crate) struct BroadPhase {
    entries: EntityHashMap<Entry>,
    tree: RTree<Leaf>,
    arrivals: u64,
    /// Terrains that changed after this may have outgrown their boxes.
    pub refreshed: Tick,
    /// Terrains that lost their parent since then.
    orphans: Vec<Entity>,
}

impl BroadPhase {
    /// `None` if it is no terrain, or its transform is flat or not finite.
    pub fn get(&self, entity: Entity) -> Option<Placed> {
        Some(self.entries.get(&entity)?.placed?.0)
    }

    /// The terrains, in order, whose boxes pass `meets`. It must pass any box around one that it does.
    pub fn find(&self, meets: impl Fn(Bounds) -> bool) -> SmallVec<[Placed; 4]> {
        let leaves = self.tree.locate_with_selection_function(Meeting(&meets));
        let placed = leaves.filter_map(|leaf| self.get(leaf.data));
        let mut found: SmallVec<[Placed; 4]> = placed.filter(|it| meets(it.bounds)).collect();
        found.sort_unstable_by_key(Placed::order);
        found
    }

    /// Whether no terrain is outside `bounds`. It may say no when none is.
    pub fn is_within(&self, bounds: Bounds) -> bool {
        let all = self.tree.root().envelope();
        self.tree.size() == 0 || (bounds.contains(all.lower()) && bounds.contains(all.upper()))
    }

    /// Adds a terrain, or brings it up to date.
    pub fn set(
        &mut self,
        entity: Entity,
        key: TerrainKey,
        placement: Option<Placement>,
        terrain: &Terrain,
    ) {
        let entry = self.entries.entry(entity).or_insert_with(|| {
            self.arrivals += 1;
            Entry { arrival: self.arrivals, placed: None }
        });
        let (arrival, old) = (entry.arrival, entry.placed.map(|(_, leaf)| leaf));
        entry.placed = placement.map(|placement| {
            let placed =
                Placed { entity, key, arrival, placement, bounds: default() }.measured(terrain);
            let Bounds { min, max } = placed.bounds;
            let fits = |leaf: &Leaf| {
                let room = Bounds::new(leaf.geom().lower(), leaf.geom().upper());
                room.contains(min) && room.contains(max)
            };
            let roomy = || {
                let Bounds { min, max } = placed.bounds.grown((max - min).length() / 8.0);
                Leaf::new(Rectangle::from_corners(min.into(), max.into()), entity)
            };
            (placed, old.filter(fits).unwrap_or_else(roomy))
        });
        let new = entry.placed.map(|(_, leaf)| leaf);
        if new != old {
            old.inspect(|old| _ = self.tree.remove(old));
            new.inspect(|&new| self.tree.insert(new));
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some((_, leaf)) = self.entries.remove(&entity).and_then(|entry| entry.placed) {
            self.tree.remove(&leaf);
        }
    }
}

struct Meeting<F>(F);

impl<F: Fn(Bounds) -> bool> SelectionFunction<Leaf> for Meeting<F> {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        self.0(Bounds { min: envelope.lower().into(), max: envelope.upper().into() })
    }

    fn should_unpack_leaf(&self, leaf: &Leaf) -> bool {
        self.0(Bounds { min: leaf.geom().lower().into(), max: leaf.geom().upper().into() })
    }
}

pub(crate) struct BroadPhasePlugin(pub InternedScheduleLabel);

impl Plugin for BroadPhasePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<BroadPhase>()
            .add_observer(place)
            .add_observer(note_orphan)
            .add_observer(|remove: On<Remove, Terrain>, mut phase: ResMut<BroadPhase>| {
                phase.remove(remove.entity);
            })
            .add_systems(self.0, refresh.in_set(EditStep::Before))
            .add_systems(
                RunFixedMainLoop,
                refresh.after(RunFixedMainLoopSystems::AfterFixedMainLoop),
            );
        if self.0 != FixedFirst.intern() {
            app.add_systems(FixedFirst, refresh);
        }
    }
}

/// A terrain may get its key, its transform or its parent just after it is spawned.
fn place(
    insert: On<Insert, (Terrain, TerrainKey, Transform, ChildOf)>,
    terrains: Query<(&Terrain, &TerrainKey), Allow<Disabled>>,
    placements: Placements,
    mut phase: ResMut<BroadPhase>,
) {
    if let Ok((terrain, &key)) = terrains.get(insert.entity) {
        phase.set(insert.entity, key, placements.get(insert.entity), terrain);
    }
}

fn note_orphan(remove: On<Remove, ChildOf>, mut phase: ResMut<BroadPhase>) {
    if phase.entries.contains_key(&remove.entity) {
        phase.orphans.push(remove.entity);
    }
}

pub(crate) fn refresh(
    terrains: Query<
        (Entity, Ref<Terrain>, &TerrainKey, Option<Ref<Transform>>, Has<ChildOf>),
        Allow<Disabled>,
    >,
    placements: Placements,
    tick: SystemChangeTick,
    mut phase: ResMut<BroadPhase>,
) {
    let since = std::mem::replace(&mut phase.refreshed, tick.this_run());
    let is_new = |changed: Tick| changed.is_newer_than(since, tick.this_run());
    for (entity, terrain, &key, transform, has_parent) in &terrains {
        let is_edited = is_new(terrain.last_changed());
        if is_edited || has_parent || transform.is_some_and(|it| is_new(it.last_changed())) {
            let placement = placements.get(entity);
            if is_edited || placement != phase.get(entity).map(|old| old.placement) {
                phase.set(entity, key, placement, &terrain);
            }
        }
    }
    for (entity, terrain, &key, ..) in terrains.iter_many(std::mem::take(&mut phase.orphans)) {
        phase.set(entity, key, placements.get(entity), &terrain);
    }
}
