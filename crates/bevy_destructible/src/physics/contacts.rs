//! Reports contacts to a terrain's own entity, as if it were one collider.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::engine::Engine;
use super::tracked::{Carrier, whole};
use crate::key::TerrainKey;
use crate::terrain::Terrain;

/// A terrain, and a collider or another terrain that it touches.
type Touch = [Entity; 2];

pub(super) fn report<E: Engine>(
    world: &mut World,
    listening: &mut QueryState<&TerrainKey, (With<Terrain>, E::Listening)>,
    mut before: Local<Vec<Touch>>,
) {
    if before.is_empty() && listening.iter(world).next().is_none() {
        return;
    }
    let pairs = E::touching(world);
    let (mut now, mut is_now) = (Vec::new(), HashSet::new());
    for [one, other] in pairs.into_iter().map(|pair| pair.map(|it| whole(world, it))) {
        for touch in [[one, other], [other, one]] {
            if listening.get(world, touch[0]).is_ok() && is_now.insert(touch) {
                now.push(touch);
            }
        }
    }
    now.sort_by_cached_key(|touch| world.get::<TerrainKey>(touch[0]).copied());

    let was: HashSet<Touch> = before.iter().copied().collect();
    let ended = before.iter().filter(|touch| !is_now.contains(*touch)).map(|touch| (touch, false));
    let begun = now.iter().filter(|touch| !was.contains(*touch)).map(|touch| (touch, true));
    for (touch, has_begun) in ended.chain(begun) {
        let pair = touch.map(|entity| (entity, Carrier::of::<E>(world, entity).map(|it| it.body)));
        if world.get_entity(touch[0]).is_ok() {
            E::report(world, pair, has_begun);
        }
    }
    *before = now;
}
