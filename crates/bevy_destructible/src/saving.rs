//! How the plugin's components are loaded from a saved world.

use std::any::TypeId;

use bevy::ecs::reflect::{ReflectComponentFns, from_reflect_with_fallback};
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

/// Registers a component that a saved one replaces as a whole.
///
/// Bevy would apply the saved one to any that the entity has, if only as another's requirement. That
/// keeps the old fields that are not saved, and the end of any list that has become shorter.
pub(crate) fn register_whole<C: Component + FromReflect + TypePath + GetTypeRegistration>(
    app: &mut App,
) {
    let whole = ReflectComponentFns {
        apply_or_insert_mapped: |entity, saved, registry, mut mapper, mode| {
            let mut component: C =
                entity.world_scope(|world| from_reflect_with_fallback(saved, world, registry));
            C::map_entities(&mut component, &mut mapper);
            entity.insert_with_relationship_hook_mode(component, mode);
        },
        ..ReflectComponentFns::new::<C>()
    };
    let mut registry = app.register_type::<C>().world().resource::<AppTypeRegistry>().write();
    if let Some(registration) = registry.get_mut(TypeId::of::<C>()) {
        registration.insert(ReflectComponent::new(whole));
    }
}
