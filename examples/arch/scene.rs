//! The arch, its demolition and the crates. Nothing here knows which engine runs it.

#[path = "../common/mod.rs"]
mod common;

use std::f32::consts::PI;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::FillRule;

pub const CRATE_SIZE: f32 = 34.0;
const FLOOR: f32 = -250.0;
const STONE: MaterialId = MaterialId(3);
/// Where the pillars stand, either side of the middle.
const SPAN: f32 = 250.0;

/// Each engine's example makes this a body.
#[derive(Component)]
pub struct Crate;

/// Burns down to the demolition.
#[derive(Component)]
struct Fuse(Timer);

/// Where a piece's middle was at the last step, and how fast it was falling.
#[derive(Component)]
struct Falling {
    height: f32,
    speed: f32,
}

pub fn plugin(app: &mut App) {
    let mut settings = TerrainPhysicsSettings::default();
    settings.blast.all_bodies = true;
    app.add_plugins(common::stage("Click to blast. R builds the arch again."))
        .insert_resource(settings)
        .add_systems(Startup, build)
        .add_systems(
            Update,
            (demolish, common::blast(45.0), build.run_if(input_just_pressed(KeyCode::KeyR))),
        )
        .add_systems(FixedUpdate, crack_on_impact);
}

fn build(old: Query<Entity, Or<(With<Terrain>, With<Crate>)>>, mut commands: Commands) -> Result {
    old.iter().for_each(|entity| commands.entity(entity).despawn());

    let mut ground = Terrain::default();
    let soil = Brush::rectangle(Vec2::new(0.0, FLOOR - 150.0), Vec2::new(2400.0, 300.0), 0.0);
    ground.edit(&Edit::add(soil, MaterialId::GROUND).with_surface(Surface::Original))?;
    let curve = |radius: f32| {
        let top = (0..=32).map(move |step| {
            Vec2::from_angle(PI * step as f32 / 32.0) * radius * Vec2::new(1.0, 0.9)
        });
        [Vec2::new(radius, FLOOR)].into_iter().chain(top).chain([Vec2::new(-radius, FLOOR)])
    };
    ground.edit(&Edit::add(
        Brush::polygon(curve(SPAN + 30.0).chain(curve(SPAN - 30.0).rev())),
        STONE,
    ))?;
    let deep = Bounds::new([-1200.0, -600.0], [1200.0, -500.0]);
    ground.set_piece_rules(
        PieceRules::new(LoosePieces::Split).with_anchor(PieceAnchor::Region(deep)),
    )?;
    let physics = TerrainPhysics::default().with_density(STONE, 2.0).with_friction(STONE, 0.8);
    commands.spawn((ground, physics, Fuse(Timer::from_seconds(2.0, TimerMode::Once))));

    for row in 0..7 {
        for column in 0..7 - row {
            let x = (column as f32 - (6 - row) as f32 / 2.0) * (CRATE_SIZE + 3.0);
            let at = Transform::from_xyz(x, FLOOR + (row as f32 + 0.5) * CRATE_SIZE, 1.0);
            commands.spawn((Crate, at, wooden_box()));
        }
    }
    Ok(())
}

fn wooden_box() -> impl Bundle {
    let (dark, light) = (Color::srgb(0.52, 0.34, 0.16), Color::srgb(0.82, 0.62, 0.34));
    let panel = Sprite::from_color(light, Vec2::splat(CRATE_SIZE - 7.0));
    let brace = Sprite::from_color(dark, Vec2::new(CRATE_SIZE * 1.15, 4.0));
    let slanted = Transform::from_xyz(0.0, 0.0, 0.2).with_rotation(Quat::from_rotation_z(PI / 4.0));
    (
        Sprite::from_color(dark, Vec2::splat(CRATE_SIZE)),
        children![(panel, Transform::from_xyz(0.0, 0.0, 0.1)), (brace, slanted)],
    )
}

fn demolish(
    mut fuse: Single<&mut Fuse>,
    time: Res<Time>,
    mut explosions: MessageWriter<Explosion>,
) {
    if fuse.0.tick(time.delta()).just_finished() {
        for (x, height) in [
            (-SPAN, 50.0),
            (-SPAN, 125.0),
            (-SPAN, 200.0),
            (SPAN, 40.0),
            (SPAN, 110.0),
            (SPAN, 180.0),
            (SPAN, 250.0),
        ] {
            explosions.write(Explosion::new(Vec2::new(x, FLOOR + height), 52.0));
        }
    }
}

/// A large piece whose fall is suddenly stopped gets cracks across it, which split it again.
fn crack_on_impact(
    mut pieces: Query<(Entity, &Terrain, &Transform, Option<&mut Falling>), With<TerrainPiece>>,
    time: Res<Time>,
    mut explosions: MessageWriter<Explosion>,
    mut commands: Commands,
) {
    for (entity, piece, transform, falling) in &mut pieces {
        let Some(bounds) = piece.bounds().filter(|_| piece.area() > 15_000.0) else { continue };
        let to_world = |point: Vec2| transform.transform_point(point.extend(0.0)).xy();
        let height = to_world(bounds.center().into()).y;
        let Some(mut falling) = falling else {
            commands.entity(entity).insert(Falling { height, speed: 0.0 });
            continue;
        };
        let speed = (falling.height - height) / time.delta_secs();
        if falling.speed - speed > 120.0 {
            // Pieces keep the coordinates of the arch, so cracks can follow its joints.
            let cracks = (1..9).map(|joint| {
                let out =
                    Vec2::from_angle(PI * (joint as f32 + 0.2 * (joint as f32 * 2.4).sin()) / 9.0);
                let zigzag = |side: f32| {
                    (0..9).map(move |step| {
                        let jag = 5.0 * (step as f32 * 2.1 + joint as f32).sin();
                        to_world(out * (170.0 + 16.0 * step as f32) + out.perp() * (jag + side))
                    })
                };
                zigzag(-1.0).chain(zigzag(1.0).rev()).collect::<Vec<_>>()
            });
            let cracks = Edit::carve(Brush::rings(cracks, FillRule::NonZero));
            explosions.write(Explosion::from(cracks).on(entity));
        }
        *falling = Falling { height, speed };
    }
}
