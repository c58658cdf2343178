//! Explosions that wait for a level. They are kept on the terrain's entity, and so are cloned, saved
//! and disabled with it.

use std::sync::Arc;

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::outcome::{ExplosionError, ExplosionFailed, Request};
use crate::placement::Placement;

/// Oldest first. An explosion is shared by all the terrains that it waits for, and is stored with
/// where this one was when it was sent.
#[derive(Component, Clone, Default, Reflect)]
#[component(on_remove = fail_the_rest, map_entities)]
#[reflect(opaque)]
#[reflect(Component, Clone, Default)]
#[cfg_attr(any(feature = "levels", feature = "serde"), reflect(Serialize, Deserialize))]
#[type_path = "bevy_destructible"]
pub(super) struct WaitingExplosions(Vec<(Placement, Vec<Arc<Request>>)>);

impl WaitingExplosions {
    pub fn push(&mut self, placement: Placement, request: Arc<Request>) {
        match self.0.last_mut() {
            Some((last, requests)) if *last == placement => requests.push(request),
            _ => self.0.push((placement, vec![request])),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Placement, &Arc<Request>)> {
        self.0.iter().flat_map(|(placement, all)| all.iter().map(move |it| (placement, it)))
    }

    /// Puts these after any that the terrain has.
    pub fn hand_to(mut self, world: &mut World, terrain: Entity) {
        match world.get_entity_mut(terrain) {
            Ok(mut entity) => match entity.get_mut::<Self>() {
                Some(mut earlier) => earlier.0.append(&mut self.0),
                None => _ = entity.insert(self),
            },
            Err(_) => self.fail(&mut world.into(), terrain),
        }
    }

    fn fail(&self, world: &mut DeferredWorld, terrain: Entity) {
        for (_, request) in self.iter() {
            world.write_message(ExplosionFailed::new(
                request,
                Some(terrain),
                ExplosionError::NoSuchTerrain,
            ));
        }
    }
}

fn fail_the_rest(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut waiting) = world.get_mut::<WaitingExplosions>(entity) {
        std::mem::take(&mut *waiting).fail(&mut world, entity);
    }
}

impl MapEntities for WaitingExplosions {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for request in self.0.iter_mut().flat_map(|(_, requests)| requests) {
            let explosion = &mut Arc::make_mut(request).explosion;
            explosion.target.map_entities(mapper);
            explosion.source.map_entities(mapper);
        }
    }
}

#[cfg(any(feature = "levels", feature = "serde"))]
mod saved_form {
    use bevy::math::DAffine2;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::*;
    use crate::edit::explosion::{Explosion, Mode};

    #[derive(Serialize, Deserialize)]
    struct Saved {
        edit: terrain_core::Edit,
        target: Option<u64>,
        source: Option<u64>,
        world_from_local: [f64; 6],
        mode: Mode,
    }

    impl Serialize for WaitingExplosions {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let saved = self.iter().map(|(placement, request)| Saved {
                edit: request.explosion.edit.clone(),
                target: request.explosion.target.map(Entity::to_bits),
                source: request.explosion.source.map(Entity::to_bits),
                world_from_local: placement.world_from_local.to_cols_array(),
                mode: request.explosion.mode,
            });
            saved.collect::<Vec<_>>().serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for WaitingExplosions {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let mut waiting = Self::default();
            for saved in Vec::<Saved>::deserialize(deserializer)? {
                let placement = Placement::new(DAffine2::from_cols_array(&saved.world_from_local))
                    .ok_or_else(|| D::Error::custom(ExplosionError::FlatTransform))?;
                let mut explosion = Explosion::from(saved.edit);
                explosion.target = saved.target.and_then(Entity::try_from_bits);
                explosion.source = saved.source.and_then(Entity::try_from_bits);
                explosion.mode = saved.mode;
                waiting.push(placement, Arc::new(Request::unsent(explosion)));
            }
            Ok(waiting)
        }
    }
}
