//! Makes props fall.

use bevy::prelude::*;

use super::NoColliders;
use super::engine::{Engine, mirror};
use crate::entities::{change, put};
use crate::prop::PropNeedsBody;

/// Marks a prop whose body is the plugin's, and so is taken back if its sprite fails.
#[derive(Component, Clone)]
struct LentBody;

pub(super) fn embody_prop<E: Engine>(event: On<PropNeedsBody>, mut commands: Commands) {
    let PropNeedsBody(entity, is_needed) = *event;
    commands.queue(move |world: &mut World| {
        let node = world.get_entity(entity).ok().filter(|_| is_needed);
        if node.is_some_and(|prop| prop.contains::<E::Shape>() && !prop.contains::<NoColliders>()) {
            warn!(
                "the prop {entity} has a `Collider` of its own, which will stay whole and unseen when it \
                 breaks; remove it, as a prop's colliders are made from its shape"
            );
        }
        change(world, entity, |prop| match is_needed {
            true if prop.contains::<E::Body>() || prop.contains::<NoColliders>() => {}
            true => {
                E::make_dynamic(prop);
                put(prop, LentBody);
            }
            false if prop.take::<LentBody>().is_some() => mirror::<E::Body>(prop, None),
            false => {}
        });
    });
}
