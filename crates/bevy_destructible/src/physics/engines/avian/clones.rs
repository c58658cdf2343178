//! Keeps a clone of a collider from taking its original's place in Avian's tree.

use avian2d::collider_tree::{ColliderTreeProxyKey, ColliderTrees, MovedProxies};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use crate::physics::copies::Genuine;

/// On every collider. It has hooks because they run before Avian's observers.
#[derive(Component, Clone)]
#[component(on_insert = forget_place, on_discard = leave_place)]
pub(super) struct Unshared;

fn take_key(world: &mut DeferredWorld, copy: Entity) -> Option<ColliderTreeProxyKey> {
    if world.get::<Genuine>(copy).is_some() {
        return None;
    }
    let key = std::mem::replace(&mut *world.get_mut(copy)?, ColliderTreeProxyKey::PLACEHOLDER);
    (key != ColliderTreeProxyKey::PLACEHOLDER).then_some(key)
}

fn forget_place(mut world: DeferredWorld, context: HookContext) {
    take_key(&mut world, context.entity);
}

/// A collider is linked to its body twice, so it is cloned twice, onto one entity.
fn leave_place(mut world: DeferredWorld, context: HookContext) {
    if let Some(key) = take_key(&mut world, context.entity) {
        world
            .resource_mut::<ColliderTrees>()
            .tree_for_type_mut(key.tree_type())
            .remove_proxy(key.id());
        world.resource_mut::<MovedProxies>().remove(&key);
    }
}
