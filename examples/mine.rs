//! A top-down mine in pixel art, from a Tiled map, with a lamp and a minimap.
//!
//! Save `assets/levels/mine.tmx` in Tiled while this runs, and the mine is reloaded.

mod common;

use bevy::asset::RenderAssetUsages;
use bevy::camera::ScalingMode;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_destructible::prelude::*;

// The tiles' property `material` has these numbers.
const ROCK: MaterialId = MaterialId(3);
const GOLD: MaterialId = MaterialId(4);
const BEDROCK: MaterialId = MaterialId(5);
const CRYSTAL: MaterialId = MaterialId(6);

/// One unit is one pixel of the art.
const MAP: Vec2 = Vec2::new(640.0, 352.0);
const VIEW: Vec2 = Vec2::new(320.0, 180.0);
const MINIMAP: UVec2 = UVec2::new(160, 88);
const FLOOR_TEXTURE: f32 = 64.0;
const MINER: Character = Character::top_down(5.0);
const SPEED: f32 = 70.0;
const REACH: f32 = 16.0;
const LAMP_RANGE: f32 = 150.0;

#[derive(Component, Default)]
struct Miner {
    position: Vec2,
    /// Seconds until the pickaxe can strike again.
    swing: f32,
}

/// The floor that the lamp reaches.
#[derive(Component)]
struct Light;

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()))
        .add_plugins(DestructiblePlugin::default())
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, (spawn_mine, spawn_miner, spawn_hud))
        .add_systems(Update, (walk, dig, shine, draw_minimap, count_gold).chain())
        .run()
}

fn spawn_mine(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    // Hardness that the terrain has is kept when its level arrives.
    let mut terrain = Terrain::default();
    terrain.set_hardness(BEDROCK, Hardness::Indestructible)?;
    let settings = LevelSettings::default().with_material_property("material");
    let level = LevelLoaderSettings::from(settings).load(&assets, "levels/mine.tmx");
    let edge = Rim::new(Color::srgb_u8(30, 20, 24), 2.0);
    commands.spawn((
        terrain,
        TerrainLevel(level),
        TerrainLook::bare().with_outline(edge),
        PixelArt::new(1.0),
    ));

    let repeating = |settings: &mut ImageLoaderSettings| {
        let mut sampler = ImageSamplerDescriptor::nearest();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        settings.sampler = ImageSampler::Descriptor(sampler);
    };
    let texture = assets.load_builder().with_settings(repeating).load("levels/mine_floor.png");
    let mut floor = |color, z| {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from);
        let material = ColorMaterial { color, texture: Some(texture.clone()), ..default() };
        (
            Mesh2d(meshes.add(floor_fan(Vec2::ZERO, &corners.map(|it| it * MAP / 2.0)))),
            MeshMaterial2d(materials.add(material)),
            Transform::from_xyz(0.0, 0.0, z),
        )
    };
    commands.spawn(floor(Color::srgb(0.16, 0.16, 0.26), -2.0));
    commands.spawn((Light, NoFrustumCulling, floor(Color::srgb(1.0, 0.93, 0.78), -1.0)));
    Ok(())
}

fn spawn_miner(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    const FIGURE: [&str; 11] = [
        "   ####   ",
        "  #hhhh#  ",
        " #hhllhh# ",
        " #hhhhhh# ",
        " #s#ss#s# ",
        " #ssssss# ",
        "#sbbbbbbs#",
        "#sbbbbbbs#",
        " #bbbbbb# ",
        " #bb##bb# ",
        "  ##  ##  ",
    ];
    let figure = paint(UVec2::new(10, 12), |at| {
        match FIGURE.get(at.y as usize).map(|row| row.as_bytes()[at.x as usize]) {
            Some(b'#') => [30, 20, 24, 255],
            Some(b'h') => [236, 92, 44, 255],
            Some(b'l') => [255, 250, 210, 255],
            Some(b's') => [244, 196, 150, 255],
            Some(b'b') => [56, 96, 180, 255],
            _ => [0; 4],
        }
    });
    // Darkness that closes in with distance, in steps.
    let dusk = paint(UVec2::splat(VIEW.x as u32 + 4), |at| {
        let distance = (at.as_vec2() + 0.5).distance(Vec2::splat(VIEW.x / 2.0 + 2.0));
        let step = (distance / LAMP_RANGE * 10.0).floor().min(10.0) / 10.0;
        [4, 2, 12, (250.0 * step * step.sqrt()) as u8]
    });
    let scaling_mode = ScalingMode::AutoMax { max_width: VIEW.x, max_height: VIEW.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((
        Miner { position: Vec2::new(-56.0, -24.0), ..default() },
        Sprite::from_image(images.add(figure)),
        children![
            (Camera2d, Projection::from(projection), Msaa::Off),
            (Sprite::from_image(images.add(dusk)), Transform::from_xyz(0.0, 0.0, 1.0)),
        ],
    ));
}

fn spawn_hud(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let corner = Node { margin: UiRect::all(px(12)), ..default() };
    commands.spawn((Text::default(), TextFont::from_font_size(16.0), corner.clone()));
    commands.spawn((
        ImageNode::new(images.add(paint(MINIMAP, |_| [0; 4]))),
        Node {
            position_type: PositionType::Absolute,
            right: px(0),
            width: px(2 * MINIMAP.x),
            ..corner
        },
    ));
}

fn walk(
    terrain: TerrainQuery,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    miner: Single<(&mut Miner, &mut Transform)>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};

    let (mut miner, mut transform) = miner.into_inner();
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let way = Vec2::new(
        held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
        held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
    );
    let motion = way.normalize_or_zero() * SPEED * time.delta_secs();
    miner.position = terrain.move_and_slide(&MINER, miner.position, motion).position;
    transform.translation = miner.position.round().extend(5.0);
}

fn dig(
    terrain: TerrainQuery,
    mouse: common::Mouse,
    time: Res<Time>,
    mut miner: Single<&mut Miner>,
    mut explosions: MessageWriter<Explosion>,
) -> Result {
    miner.swing -= time.delta_secs();
    if miner.swing <= 0.0
        && mouse.buttons.pressed(MouseButton::Left)
        && let Some(aim) = mouse.position()
        && let Some(hit) = terrain.circle_cast(miner.position, 4.0, aim - miner.position, REACH)
    {
        miner.swing = 0.15;
        let radius = if hit.material == MaterialId::GROUND { 7.0 } else { 4.5 };
        let bite = Brush::circle(hit.point, radius).snapped(1.0, -MAP / 2.0)?;
        explosions.write(Edit::carve(bite).into());
    }
    Ok(())
}

/// The lamp shines through crystal, which the miner cannot walk through.
fn shine(
    terrain: TerrainQuery,
    miner: Single<&Miner>,
    light: Single<&Mesh2d, With<Light>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let lit = terrain.skipping([CRYSTAL]).visible_from(miner.position, VIEW.x / 2.0);
    if !lit.is_empty() {
        meshes.insert(&light.0, floor_fan(miner.position, &lit))?;
    }
    Ok(())
}

fn draw_minimap(
    terrain: TerrainQuery,
    miner: Single<&Miner>,
    minimap: Single<&ImageNode>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let mut materials = vec![MaterialId::AIR; MINIMAP.element_product() as usize];
    terrain.materials_in(
        Rect::from_center_size(Vec2::ZERO, MAP),
        MINIMAP.x as usize,
        &mut materials,
    );
    let here = (miner.position / MAP * Vec2::new(1.0, -1.0) + 0.5) * MINIMAP.as_vec2();
    let picture = paint(MINIMAP, |at| match materials[(at.y * MINIMAP.x + at.x) as usize] {
        _ if here.distance(at.as_vec2() + 0.5) < 1.8 => [255, 80, 40, 255],
        MaterialId::AIR => [16, 14, 24, 255],
        ROCK => [104, 110, 128, 255],
        GOLD => [250, 204, 64, 255],
        BEDROCK => [56, 54, 78, 255],
        CRYSTAL => [120, 214, 230, 255],
        _ => [102, 66, 46, 255],
    });
    Ok(images.insert(&minimap.image, picture)?)
}

fn count_gold(terrain: TerrainQuery, mut text: Single<&mut Text>) {
    let left = terrain.area_of(GOLD);
    text.0 =
        format!("WASD or arrows: walk\nHold the mouse button: dig\nGold left: {left:.0} pixels");
}

/// The floor within a ring, all of which can be seen from `center`.
fn floor_fan(center: Vec2, ring: &[Vec2]) -> Mesh {
    let points = || ring.iter().chain([&center]);
    let count = ring.len() as u32;
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(points().map(|it| it.extend(0.0))),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            Vec::from_iter(points().map(|it| Vec2::new(it.x, -it.y) / FLOOR_TEXTURE)),
        )
        .with_inserted_indices(Indices::U32(
            (0..count).flat_map(|i| [count, i, (i + 1) % count]).collect(),
        ))
}

fn paint(size: UVec2, color: impl Fn(UVec2) -> [u8; 4]) -> Image {
    let pixels =
        (0..size.element_product()).flat_map(|i| color(UVec2::new(i % size.x, i / size.x)));
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    )
}
