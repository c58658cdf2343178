//! A backend for Bevy's picking: a pointer hits a terrain where it is solid and drawn.

use bevy::camera::visibility::RenderLayers;
use bevy::picking::PickingSystems;
use bevy::picking::backend::ray::RayMap;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::prelude::*;

use crate::render::TerrainLook;
use crate::terrain::Terrain;

pub(crate) struct PickingPlugin;

impl Plugin for PickingPlugin {
    fn build(&self, app: &mut App) {
        let pick = pick.run_if(resource_exists::<RayMap>).in_set(PickingSystems::Backend);
        // Backends write their hits in any order.
        app.add_systems(PreUpdate, pick.ambiguous_with(PickingSystems::Backend));
    }
}

fn pick(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    terrains: Query<
        (Entity, &Terrain, &GlobalTransform, &InheritedVisibility, Option<&RenderLayers>),
        With<TerrainLook>,
    >,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, seen)) = cameras.get(id.camera) else { continue };
        let picks =
            terrains.iter().filter_map(|(entity, terrain, transform, visibility, layers)| {
                let is_seen = visibility.get()
                    && seen.unwrap_or_default().intersects(layers.unwrap_or_default());
                // A terrain may have a scale of zero along z, so its plane is taken from x and y alone.
                let mut frame = transform.affine();
                frame.matrix3.z_axis = frame.matrix3.x_axis.cross(frame.matrix3.y_axis);
                let to_local = is_seen.then(|| frame.inverse())?;
                let (from, along) = (
                    to_local.transform_point3(ray.origin),
                    to_local.transform_vector3(*ray.direction),
                );
                let depth = -from.z / along.z;
                (depth >= 0.0 && terrain.material_at((from + along * depth).xy()).is_solid()).then(
                    || (entity, HitData::new(id.camera, depth, Some(ray.get_point(depth)), None)),
                )
            });
        let picks: Vec<_> = picks.collect();
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}
