//! Pieces that are cut loose become terrains of their own, and drift down. They can be blown apart
//! again. For pieces that collide, see the physics examples.

mod common;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

const ROCK: MaterialId = MaterialId(3);

fn main() {
    let stage = common::stage("Click to cut the islands from the rock");
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), stage))
        .add_systems(Startup, spawn_ground)
        .add_systems(Update, (common::blast(32.0), sink))
        .run();
}

fn spawn_ground(mut commands: Commands) -> Result {
    let mut ground = Terrain::default();
    let mut build =
        |brush, material| ground.edit(&Edit::add(brush, material).with_surface(Surface::Original));
    for (x, y) in [(-430.0, 40.0), (-250.0, 210.0), (260.0, 170.0), (440.0, -10.0)] {
        let outline = (0..48).map(|index| {
            let Vec2 { x: cos, y: sin } =
                Vec2::from_angle(index as f32 * std::f32::consts::TAU / 48.0);
            let height = if sin > 0.0 { 26.0 * sin } else { -95.0 * sin * sin };
            Vec2::new(x + 115.0 * cos, y + height + 5.0 * (9.0 * cos + x).sin())
        });
        build(Brush::polygon(outline), MaterialId::GROUND)?;
        build(Brush::capsule(Vec2::new(0.0, y - 200.0), Vec2::new(x, y - 40.0), 15.0), ROCK)?;
    }
    build(Brush::polygon([[-110.0, -400.0], [110.0, -400.0], [30.0, 70.0], [-25.0, 90.0]]), ROCK)?;

    let mut rules = PieceRules::new(LoosePieces::Split);
    // Whatever reaches the bottom of the screen is held, and crumbs vanish.
    rules.anchors = vec![PieceAnchor::Region(Bounds::new([-640.0, -400.0], [640.0, -350.0]))];
    rules.min_area = 20.0;
    ground.set_piece_rules(rules)?;
    commands.spawn(ground);
    Ok(())
}

fn sink(
    mut pieces: Query<(Entity, &Terrain, &mut Transform), With<TerrainPiece>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, piece, mut transform) in &mut pieces {
        let Some(bounds) = piece.bounds() else { continue };
        // A piece keeps the coordinates of its parent, so it has to be turned about its own middle.
        let middle = transform.transform_point(Vec2::from(bounds.center()).extend(0.0));
        let turn = -0.15 * middle.x.signum() * time.delta_secs();
        transform.rotate_around(middle, Quat::from_rotation_z(turn));
        transform.translation.y -= 45.0 * time.delta_secs();
        if middle.y < -700.0 {
            commands.entity(entity).despawn();
        }
    }
}
