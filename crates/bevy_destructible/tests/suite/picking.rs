//! Pointer events.

use bevy::camera::visibility::RenderLayers;
use bevy::picking::backend::PointerHits;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::fixture::*;

#[test]
fn pointer_hits_a_terrain_where_it_is_solid_and_seen_and_never_its_meshes() {
    let mut app = drawing_app();
    app.add_message::<PointerHits>().init_resource::<RayMap>();
    let camera = app.spawn(Camera::default());
    let place = Transform::from_xyz(500.0, 0.0, 3.0).with_scale(Vec3::new(-2.0, 1.0, 0.0));
    let ground = app.spawn((block(0.0, 0.0, 100.0, 100.0), Backdrop::default(), place));
    app.explode(Explosion::new(Vec2::new(400.0, 50.0), 20.0));
    let under = |app: &mut App, x: f32| {
        let ray = Ray3d::new(Vec3::new(x, 50.0, 10.0), Dir3::NEG_Z);
        app.world_mut()
            .resource_mut::<RayMap>()
            .map
            .insert(RayId::new(camera, PointerId::Mouse), ray);
        app.update();
        let picks = app.take::<PointerHits>().into_iter().flat_map(|hits| hits.picks);
        picks.map(|(entity, hit)| (entity, hit.depth)).collect::<Vec<_>>()
    };
    assert_eq!(
        [350.0, 400.0, 550.0].map(|x| under(&mut app, x)),
        [vec![(ground, 7.0)], vec![], vec![]]
    );
    assert!(drawn(&mut app).iter().all(|it| app.world().get(it.entity) == Some(&Pickable::IGNORE)));

    app.world_mut().entity_mut(ground).insert(RenderLayers::layer(2));
    assert_eq!(under(&mut app, 350.0), []);
}
