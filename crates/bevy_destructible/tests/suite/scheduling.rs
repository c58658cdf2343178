//! Schedules, system sets and other plugins.

use std::time::Duration;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;

use crate::fixture::*;

#[test]
fn fixed_update_applies_each_explosion_once_however_few_frames_have_a_step() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DestructiblePlugin::new(FixedUpdate)))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(50)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    let ground = app.spawn(block(0.0, 0.0, 100.0, 10.0));

    app.explode(carve(rectangle(0.0, 0.0, 1.0, 1.0)));
    assert_eq!(app.terrain(ground).area(), 1000.0, "no fixed step has run yet");
    let mut results = 0;
    for frame in 1..30 {
        if frame < 20 {
            let x = frame as f32 * 2.0;
            app.world_mut().write_message(carve(rectangle(x, 0.0, x + 1.0, 1.0)));
        }
        app.update();
        results += app.take::<TerrainEdited>().len();
    }
    assert_eq!((results, app.terrain(ground).area()), (20, 980.0));
}

#[test]
fn systems_after_the_edit_set_see_the_result_and_the_pieces() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f64>);

    let mut app = App::new();
    let look =
        |mut edits: MessageReader<TerrainEdited>, all: Query<&Terrain>, mut seen: ResMut<Seen>| {
            let pieces = edits.read().flat_map(|edited| &edited.pieces);
            seen.0.extend(pieces.map(|piece| all.get(*piece).unwrap().area()));
        };
    app.add_plugins((MinimalPlugins, DestructiblePlugin::new(Update)))
        .init_resource::<Seen>()
        .add_systems(Update, look.after(DestructibleSystems::Edit));
    app.spawn(splitting(block(0.0, 0.0, 100.0, 10.0)));
    app.explode(carve(rectangle(80.0, -1.0, 90.0, 11.0)));
    assert_eq!(app.world().resource::<Seen>().0, [100.0]);
}

/// The pairs of systems in `schedule` whose order is open although they share data, and of which
/// at least one is ours.
pub fn our_ambiguities(app: &mut App, schedule: impl ScheduleLabel) -> Vec<(String, String)> {
    app.world_mut().schedule_scope(schedule, |world, schedule| {
        let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Warn, ..default() };
        schedule.set_build_settings(settings).initialize(world).unwrap();
        let name = |key| {
            let (_, system) = schedule.systems().unwrap().find(|(other, _)| *other == key).unwrap();
            system.name().to_string()
        };
        let pairs = schedule.graph().conflicting_systems().iter();
        let named = pairs.map(|(a, b, _)| (name(*a), name(*b)));
        // Without Bevy's `debug` feature systems have no names, and nothing would be found.
        assert!(
            schedule.systems().unwrap().any(|(key, _)| name(key).contains("bevy_destructible"))
        );
        named.filter(|(a, b)| format!("{a}{b}").contains("bevy_destructible")).collect()
    })
}

#[test]
fn no_system_order_is_ambiguous() {
    for schedule in [PostUpdate.intern(), Update.intern(), FixedUpdate.intern()] {
        #[cfg(feature = "render")]
        let mut app = app_with_meshes();
        #[cfg(not(feature = "render"))]
        let mut app = App::new();
        app.add_plugins(DestructiblePlugin::new(schedule));
        let mut app = ready(app);
        assert_eq!(our_ambiguities(&mut app, schedule), []);
        #[cfg(feature = "render")]
        assert_eq!(our_ambiguities(&mut app, PostUpdate), []);
    }
}

#[test]
fn ambiguity_check_finds_a_system_that_is_not_ordered() {
    let mut app = server_app();
    app.add_systems(PostUpdate, |_: Query<&mut Terrain>| {});
    assert_ne!(our_ambiguities(&mut app, PostUpdate), []);
}

#[cfg(feature = "render")]
#[test]
fn shape_plugin_may_be_added_before_or_after() {
    use bevy_prototype_lyon::plugin::ShapePlugin;

    for is_first in [true, false] {
        let mut app = app_with_meshes();
        match is_first {
            true => app.add_plugins((ShapePlugin, DestructiblePlugin::default())),
            false => app.add_plugins((DestructiblePlugin::default(), ShapePlugin)),
        };
        let mut app = ready(app);
        let ground = app.spawn(block(0.0, 0.0, 100.0, 10.0));
        app.update();
        assert_eq!(fill_area(&mut app, ground), 1000.0);
    }
}
