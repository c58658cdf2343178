//! A round character that walks without a physics engine, and a few queries drawn around it.

mod common;

use bevy::color::palettes::css::{GOLD, ORANGE_RED, WHITE};
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use common::Mouse;

const RADIUS: f32 = 14.0;
const WALKER: Character = Character::new(RADIUS as f64);

#[derive(Component, Default)]
struct Velocity(Vec2);

fn main() {
    let stage = common::stage(
        "Arrows walk, space jumps. Left click carves where the shot lands, right click adds.",
    );
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), stage))
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, aim).chain())
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    commands.spawn(Terrain::from_brush(common::hills(-150.0, 50.0, 1.0))?);
    // Queries are in world space, so a stretched and turned terrain needs no special care.
    let stretched = Transform::from_xyz(260.0, 40.0, 0.0)
        .with_rotation(Quat::from_rotation_z(0.3))
        .with_scale(Vec3::new(2.5, 0.8, 1.0));
    commands.spawn((Terrain::from_brush(Brush::circle(Vec2::ZERO, 60.0))?, stretched));
    commands.spawn((
        Velocity::default(),
        Mesh2d(meshes.add(Circle::new(RADIUS))),
        MeshMaterial2d(materials.add(Color::from(ORANGE_RED))),
        Transform::from_xyz(-200.0, 100.0, 1.0),
    ));
    Ok(())
}

fn walk(
    terrain: TerrainQuery,
    walker: Single<(&mut Velocity, &mut Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut velocity, mut transform) = walker.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    velocity.0.x = 160.0 * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft));
    velocity.0.y -= 900.0 * time.delta_secs();

    let moved =
        terrain.move_and_slide(&WALKER, transform.translation.xy(), velocity.0 * time.delta_secs());
    transform.translation = moved.position.extend(1.0);
    velocity.0 = moved.slide_velocity(velocity.0);
    if moved.ground.is_some() && keys.pressed(KeyCode::Space) {
        velocity.0.y = 520.0;
    }

    let stage = Rect::new(-600.0, -360.0, 600.0, 360.0);
    if moved.position.y < -500.0
        && let Some(place) = terrain.standing_places(&WALKER, stage, 50.0).first()
    {
        (transform.translation, velocity.0) = (place.extend(1.0), Vec2::ZERO);
    }
}

fn aim(
    terrain: TerrainQuery,
    walker: Single<&Transform, With<Velocity>>,
    mouse: Mouse,
    mut gizmos: Gizmos,
    mut explosions: MessageWriter<Explosion>,
) {
    let (from, Some(cursor)) = (walker.translation.xy(), mouse.position()) else { return };
    let direction = (cursor - from).normalize_or_zero();
    let shot = terrain.circle_cast(from, 6.0, direction, 2000.0);
    let end = from + direction * shot.map_or(2000.0, |hit| hit.distance);
    gizmos.line_2d(from, end, WHITE);
    if let Some(hit) = shot {
        gizmos.circle_2d(end, 6.0, WHITE);
        gizmos.arrow_2d(hit.point, hit.point + hit.normal * 40.0, GOLD);
        if mouse.buttons.just_pressed(MouseButton::Left) {
            explosions.write(Explosion::new(hit.point, 40.0).on(hit.terrain));
        }
    }
    if let Some(nearest) = terrain.closest_point(cursor, 200.0) {
        gizmos.line_2d(cursor, nearest.point, GOLD);
    }
    if let Some(at) = mouse.click(MouseButton::Right) {
        explosions.write(Edit::add(Brush::circle(at, 50.0), MaterialId::GROUND).into());
    }
}
