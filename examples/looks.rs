//! One island in six looks.

mod common;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};
use bevy_destructible::prelude::*;

const SOIL: MaterialId = MaterialId::GROUND;
const ROCK: MaterialId = MaterialId(3);

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            DestructiblePlugin::default(),
            common::stage("Click to blast"),
        ))
        .add_plugins(Material2dPlugin::<Lava>::default())
        .add_systems(Startup, spawn_islands)
        .add_systems(Update, common::blast(28.0))
        .run();
}

/// A material of the game's own.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Lava {
    #[uniform(0)]
    glow: LinearRgba,
}

impl Material2d for Lava {
    fn fragment_shader() -> ShaderRef {
        "shaders/lava.wgsl".into()
    }
}

fn looks(assets: &AssetServer, lava: Handle<Lava>) -> [(&'static str, TerrainLook); 6] {
    let texture = |path: &'static str| MaterialLook::texture(assets.load(path), Vec2::splat(128.0));
    let stone = |color| MaterialLook::color(color).with_pattern(Pattern::Stone);
    let snow = TerrainLook::default()
        .with_material(SOIL, stone(Color::srgb(0.36, 0.56, 0.76)).with_pattern(Pattern::Layers))
        .with_material(ROCK, stone(Color::srgb(0.25, 0.3, 0.45)))
        .with_band(Rim::SNOW)
        .with_scorch(Rim::new(Color::srgba(0.9, 0.97, 1.0, 0.7), 9.0));
    let flat = TerrainLook::bare()
        .with_material(SOIL, Color::srgb(0.96, 0.5, 0.42))
        .with_material(ROCK, Color::srgb(0.42, 0.24, 0.42));
    let textured = TerrainLook::default()
        .with_material(SOIL, texture("textures/sand.png"))
        .with_material(ROCK, texture("textures/bricks.png"))
        .with_band(None);
    let picture = Rect::from_center_size(Vec2::ZERO, Vec2::new(384.0, 256.0));
    let custom = TerrainLook::default()
        .with_material(SOIL, stone(Color::srgb(0.33, 0.29, 0.3)))
        .with_material(ROCK, MaterialLook::custom(lava))
        .with_band(None);
    [
        ("The default, with a backdrop", TerrainLook::default()),
        ("Patterns and snow", snow),
        ("Flat colours", flat),
        ("Tiling textures", textured),
        ("One picture", TerrainLook::from_picture(assets.load("textures/sunset.png"), picture)),
        ("A Material2d of your own", custom),
    ]
}

fn spawn_islands(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut lavas: ResMut<Assets<Lava>>,
    mut explosions: MessageWriter<Explosion>,
) -> Result {
    let outline = (0..160).map(|index| {
        let Vec2 { x: cos, y: sin } = Vec2::from_angle(index as f32 * TAU / 160.0);
        let height = if sin > 0.0 { 75.0 * sin } else { -140.0 * sin * sin };
        Vec2::new(180.0 * cos, 30.0 + height + 9.0 * (8.0 * cos).sin())
    });
    let mut island = Terrain::from_brush(Brush::polygon(outline))?;
    island.edit(&Edit::paint(common::hills(0.0, 22.0, 2.0), ROCK))?;

    let lava = lavas.add(Lava { glow: LinearRgba::rgb(1.0, 0.35, 0.02) });
    for (index, (name, look)) in looks(&assets, lava).into_iter().enumerate() {
        let center =
            Vec2::new((index % 3) as f32 * 415.0 - 415.0, 185.0 - (index / 3) as f32 * 335.0);
        let label = (
            Text2d::new(name),
            TextFont::from_font_size(18.0),
            TextColor(Color::srgb(0.08, 0.14, 0.22)),
            Transform::from_xyz(0.0, -142.0, 1.0),
        );
        let mut entity =
            commands.spawn((island.clone(), look, Transform::from_translation(center.extend(0.0))));
        entity.with_child(label).insert_if(Backdrop::default(), || index == 0);
        for (x, y, radius) in [(70.0, 85.0, 42.0), (40.0, 45.0, 28.0), (-75.0, 5.0, 26.0)] {
            explosions.write(Explosion::new(center + Vec2::new(x, y), radius));
        }
    }
    Ok(())
}
