//! Terrains that shatter when they are struck.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrain_core::{Edit, Shatter};

use super::engine::{Engine, Impulse};
use super::motion::densities;
use super::tracked::whole;
use crate::broad_phase::{BroadPhase, Placed};
use crate::edit::Explosion;
use crate::entities::change;
use crate::terrain::Terrain;

/// Shatters this terrain, around the point of impact, when it is struck hard enough.
///
/// An impact is measured by the speed that it gives the terrain or takes from it in one step, or would
/// if the terrain were free: the impulse over the mass. So a crate breaks when it lands at
/// [`speed`](Self::speed), and not when a pebble hits it. A load that it already bears does not count.
///
/// The shatter is an [`Explosion`] whose source is what struck it. This component is then removed,
/// and shards do not inherit it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics"]
pub struct Fragile {
    /// The change of speed above which it breaks.
    pub speed: f32,
    /// Into about how many shards.
    pub shards: u32,
}

impl Fragile {
    /// It breaks above `speed` into about this many `shards`.
    pub fn new(speed: f32, shards: u32) -> Self {
        Self { speed, shards }
    }
}

pub(super) fn break_on_impact<E: Engine>(
    world: &mut World,
    fragile: &mut QueryState<(Entity, &Fragile, &Terrain)>,
    mut loads: Local<EntityHashMap<f32>>,
) {
    let before = std::mem::take(&mut *loads);
    // A load is remembered for some steps, as contacts start anew when the ground is rebuilt.
    let fading = |(entity, ..): (Entity, _, _)| (entity, 0.8 * before.get(&entity).unwrap_or(&0.0));
    loads.extend(fragile.iter(world).map(fading));
    if loads.is_empty() {
        return;
    }
    // For each terrain, the sum of its impulses, and the largest with what gave it.
    let mut struck = EntityHashMap::<(f32, Impulse, Entity)>::new();
    for impulse in E::impulses(world) {
        let [one, other] = impulse.colliders.map(|it| whole(world, it));
        for (terrain, by) in [(one, other), (other, one)] {
            if world.get::<Fragile>(terrain).is_some() {
                let (sum, largest, source) = struck.entry(terrain).or_insert((0.0, impulse, by));
                *sum += impulse.size;
                if impulse.size > largest.size {
                    (*largest, *source) = (impulse, by);
                }
            }
        }
    }
    let mut shatters = Vec::new();
    for (entity, (sum, Impulse { point, .. }, source)) in struck {
        let Ok((_, &Fragile { speed, shards }, terrain)) = fragile.get(world, entity) else {
            continue;
        };
        let Some(placed) = world.resource::<BroadPhase>().get(entity) else { continue };
        loads.entry(entity).and_modify(|load| *load = sum.max(*load));
        if sum - before.get(&entity).unwrap_or(&sum)
            > speed * mass::<E>(world.entity(entity), terrain, placed)
        {
            let explosion = Explosion::from(Edit::shatter(cracks(terrain, placed, point, shards)));
            let aim = Some(Box::new((entity, placed.placement)));
            shatters.push((placed, Explosion { aim, ..explosion.on(entity).by(source) }));
        }
    }
    shatters.sort_unstable_by_key(|(placed, _)| placed.order());
    for (placed, explosion) in shatters {
        world.write_message(explosion);
        change(world, placed.entity, |terrain| _ = terrain.remove::<Fragile>());
    }
}

fn mass<E: Engine>(node: EntityRef, terrain: &Terrain, placed: Placed) -> f32 {
    let in_world = |area: f64| (area * placed.placement.area_scale()) as f32;
    let density = densities::<E>(node, terrain, &placed.placement);
    terrain.areas().map(|(material, area)| in_world(area) * density(material)).sum()
}

/// Sites that are spread over the terrain's box, and drawn towards `point`.
fn cracks(terrain: &Terrain, placed: Placed, point: Vec2, shards: u32) -> Shatter {
    /// Steps of these fractions of a box's sides cover it evenly.
    const STRIDE: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let bounds = terrain.bounds().unwrap_or_default();
    let start =
        Vec2::splat((terrain.checksum() ^ u64::from(point.x.to_bits())) as u16 as f32 / 65536.0);
    let count = shards.clamp(1, terrain_core::limits::MAX_SITES as u32);
    Shatter::at((0..count).map(|i| {
        let local = Vec2::from(bounds.min)
            + Vec2::from(bounds.size()) * (start + STRIDE * i as f32).fract();
        point.lerp(
            placed.placement.point_to_world(local).into(),
            0.4 + 0.6 * i as f32 / count as f32,
        )
    }))
}
