//! Terrains that stand on others.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::DAffine2;
use bevy::prelude::*;
use terrain_core::{Brush, Edit, FillRule, Polygon, TerrainGroup};

use super::apply::Editor;
use crate::broad_phase::Placed;

/// Makes this terrain stand on another. Each part of it that does not touch that one, and has no
/// anchor, is cut off as a piece: when it is undermined, when it is cut through, or when the other is
/// moved away or despawned.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn build(mut commands: Commands) -> Result {
///     let ground = Terrain::from_brush(Bounds::new([-500.0, -100.0], [500.0, 0.0]))?;
///     let ground = commands.spawn(ground).id();
///     commands.spawn((Terrain::from_brush(Bounds::new([0.0, 0.0], [40.0, 300.0]))?, RestsOn(ground)));
///     Ok(())
/// }
/// ```
///
/// A gap of 128 grid steps (half a pixel) still counts as touching, or of 1/1000 of the larger terrain's
/// size if that is less. Pieces are reported by [`TerrainEdited`](crate::TerrainEdited), with an
/// [`Edit::loosen`], straight after the explosions that caused them.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_destructible"]
pub struct RestsOn(#[entities] pub Entity);

/// A terrain's checksum, and its ground's with the map from that.
type State = (u64, Option<(u64, DAffine2)>);

pub(super) fn drop_the_unsupported(
    buildings: Query<(Entity, &RestsOn)>,
    mut checked: Local<EntityHashMap<State>>,
    mut editor: Editor,
) {
    checked.retain(|&entity, _| buildings.contains(entity));
    let placed = |(entity, on): (Entity, &RestsOn)| Some((editor.targets.phase.get(entity)?, on.0));
    let mut buildings: Vec<_> = buildings.iter().filter_map(placed).collect();
    buildings.sort_unstable_by_key(|(placed, _)| placed.order());
    // What falls may have held another.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(placed, ground) in &buildings {
            if let Some(edit) = check(&editor, placed, ground, &mut checked) {
                has_changed |= editor.apply_unsent(placed, edit);
            }
        }
    }
    editor.targets.finish();
}

/// The edit that cuts off what has no support, if there is any.
fn check(
    Editor { targets, .. }: &Editor,
    placed: Placed,
    below: Entity,
    checked: &mut EntityHashMap<State>,
) -> Option<Edit> {
    let present =
        |entity| Some(targets.get(entity).filter(|_| !targets.loading.contains(entity))?.0);
    let terrain = present(placed.entity)?;
    let ground = match targets.phase.get(below) {
        Some(it) => Some((
            present(below)?,
            placed.placement.local_from_world * it.placement.world_from_local,
        )),
        None => None,
    };
    let state = (terrain.checksum(), ground.map(|(ground, map)| (ground.checksum(), map)));
    if checked.insert(placed.entity, state) == Some(state) {
        return None;
    }
    let size = |entity| targets.phase.get(entity).map_or(0.0, |it| it.bounds.size().length());
    let size = size(placed.entity).max(size(below)) / placed.placement.area_scale().sqrt();
    let gap = (size / 1000.0).clamp(2.0 * terrain.step(), 128.0 * terrain.step());
    let ground = TerrainGroup::new(ground.map(|(ground, map)| (&ground.0, map.into())));
    let mut loose = terrain.polygons();
    loose.retain(|part| !touches(part, &ground, gap));
    let rings = loose.iter().flat_map(Polygon::rings).map(|ring| ring.iter().copied());
    (!loose.is_empty()).then(|| Edit::loosen(Brush::rings(rings, FillRule::NonZero)))
}

fn touches(part: &Polygon, ground: &TerrainGroup, gap: f64) -> bool {
    let mut sides = part.rings().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    sides.any(|(&a, &b)| ground.circle_cast(a, gap, b - a, (b - a).length()).is_some())
}
