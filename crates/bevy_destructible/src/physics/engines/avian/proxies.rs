//! Mends Avian's broad phase when a terrain loses its body.
//!
//! Avian moves each collider of that body to another tree, but leaves it the key of its old place. When
//! the collider is despawned, it would take with it whichever other has been put there since.

use avian2d::collider_tree::{ColliderTreeProxyKey, ColliderTreeType, ColliderTrees, ProxyId};
use avian2d::prelude::*;
use bevy::prelude::*;

use crate::physics::tracked::TerrainCollider;

pub(super) fn build(app: &mut App) {
    app.add_observer(
        |remove: On<Remove, ColliderOf>,
         ours: Query<(), With<TerrainCollider>>,
         mut commands: Commands| {
            if ours.contains(remove.entity) {
                commands.entity(remove.entity).queue_silenced(mend);
            }
        },
    );
}

fn mend(mut collider: EntityWorldMut) {
    let Some(trees) = collider.get_resource::<ColliderTrees>() else { return };
    let place =
        trees.standalone_tree.proxies.iter().find(|(_, proxy)| proxy.collider == collider.id());
    if let Some((id, mut key)) =
        place.map(|it| it.0).zip(collider.get_mut::<ColliderTreeProxyKey>())
    {
        *key = ColliderTreeProxyKey::new(ProxyId::new(id as u32), ColliderTreeType::Standalone);
    }
}
