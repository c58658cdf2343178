//! The sky, hills that slide past at their distances, and the water.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;

use super::art::Art;
use super::camera::Rig;
use super::screen::MatchBegan;
use super::style::hex;
use super::{Frame, depth};
use crate::maps::Map;
use crate::rules::{Arena, InMatch, Match};

/// Hills and clouds repeat after this distance.
const PERIOD: f32 = 2400.0;
const WAVE: f32 = 120.0;
/// Far enough down that no view sees the bottom of a hill or of the water.
const DEEP: f32 = 4000.0;

/// The colours of a place.
#[derive(Resource, Clone, Copy)]
pub struct Climate {
    zenith: Color,
    horizon: Color,
    hills: Color,
    pub water: Color,
    /// What the wind carries.
    pub drift: Color,
    sun: Option<Color>,
}

impl Climate {
    fn of(map: Map) -> Self {
        let (colors, sun) = match map {
            Map::Islands | Map::File => {
                ([0x3f8fe0, 0xcdeef7, 0x4f9a8e, 0x1f78b8, 0xb5e061], Some(0xfff8d8))
            }
            Map::Lighthouse => ([0x3a4f9c, 0xffd2b0, 0x5d6aa3, 0x2a5c9c, 0xffe6ee], Some(0xfff0c8)),
            Map::Canyon => ([0x4a9cc4, 0xffe9bd, 0xc08a78, 0x1e8c9c, 0xf5d58a], Some(0xffffff)),
            Map::Caverns => ([0x0c1226, 0x27566b, 0x121f36, 0x146c7c, 0x9ff5d8], None),
        };
        let [zenith, horizon, hills, water, drift] = colors.map(hex);
        Self { zenith, horizon, hills, water, drift, sun: sun.map(hex) }
    }
}

#[derive(Component)]
#[require(InMatch)]
enum Layer {
    /// Fills the view.
    Sky,
    /// Moves `nearness` times as fast as the ground does, and is blown by the wind at `drift`.
    Far {
        nearness: f32,
        at: Vec2,
        drift: f32,
    },
    Water {
        rise: f32,
        speed: f32,
    },
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, place.in_set(Frame::Draw));
}

fn build(
    began: On<MatchBegan>,
    mut commands: Commands,
    art: Res<Art>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let climate = Climate::of(began.0);
    commands.insert_resource(climate);
    let Climate { zenith, horizon, hills, water, sun, .. } = climate;
    let opaque = materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Opaque, ..default() });
    let clear = materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() });
    let mut spawn = |layer: Layer, z: f32, mesh: Mesh, material: &Handle<ColorMaterial>| {
        let look = (Mesh2d(meshes.add(mesh)), MeshMaterial2d(material.clone()));
        commands.spawn((layer, look, Transform::from_xyz(0.0, 0.0, z)));
    };

    let middle = zenith.mix(&horizon, 0.55);
    let sky =
        bands(0.55, 1, |_| [(0.55, zenith), (0.15, middle), (-0.2, horizon), (-0.55, horizon)]);
    spawn(Layer::Sky, depth::SKY, sky, &opaque);

    let mut random = fastrand::Rng::with_seed(began.0 as u64);
    for (rank, (nearness, height, swing)) in
        [(0.1, 40.0, 150.0), (0.22, 10.0, 105.0), (0.4, 20.0, 80.0)].into_iter().enumerate()
    {
        let phases = [(); 4].map(|()| random.f32() * TAU);
        let is_craggy = rank == 0 || sun.is_none();
        let crest = horizon.mix(&hills, 0.3 + 0.28 * rank as f32);
        let foot = crest.mix(&horizon, 0.45);
        let profile = |x: f32| {
            let wave = |(count, phase): (f32, f32)| {
                let sin = (x / PERIOD * TAU * count + phase).sin();
                (if is_craggy { 0.8 - 1.2 * sin.asin().abs() } else { sin }) * 1.4 / count.max(2.5)
            };
            let counts = if sun.is_none() { [3.0, 5.0, 8.0, 13.0] } else { [2.0, 3.0, 7.0, 17.0] };
            let top = height + swing * counts.into_iter().zip(phases).map(wave).sum::<f32>();
            [(top, crest), (height - swing * 1.7, foot), (-DEEP, foot)]
        };
        let layer = Layer::Far { nearness, at: Vec2::ZERO, drift: 0.0 };
        spawn(layer, depth::HILLS + rank as f32, bands(2.0 * PERIOD, 960, profile), &opaque);
    }

    let waves = [
        (depth::FAR_WATER, 16.0, 14.0, 1.0),
        (depth::NEAR_WATER, 3.0, -20.0, 0.72),
        (depth::NEAR_WATER + 0.5, -16.0, 28.0, 0.8),
    ];
    for (z, rise, speed, alpha) in waves {
        let (foam, deep) = (water.mix(&Color::WHITE, 0.7), water.darker(0.09));
        let shallow = water.lighter(0.05).with_alpha(alpha);
        let profile = |x: f32| {
            let top = 4.5 * (x / WAVE * TAU).sin() + 1.2 * (x / WAVE * 2.0 * TAU).cos();
            [(top, foam), (top - 2.0, foam), (top - 3.0, shallow), (-70.0, deep), (-DEEP, deep)]
        };
        let material = if alpha < 1.0 { &clear } else { &opaque };
        spawn(Layer::Water { rise, speed }, z, bands(32.0 * WAVE, 768, profile), material);
    }

    let Some(sun) = sun else { return };
    let mut hang = |sprite: Sprite, size: Vec2, z: f32, layer: Layer| {
        let sprite = Sprite { custom_size: Some(size), ..sprite };
        commands.spawn((layer, sprite, Transform::from_xyz(0.0, 0.0, depth::SKY + z)));
    };
    for (sprite, size, z) in
        [(art.glow.tinted(sun.with_alpha(0.5)), 300.0, 1.0), (art.dot.tinted(sun), 70.0, 2.0)]
    {
        hang(
            sprite,
            Vec2::splat(size),
            z,
            Layer::Far { nearness: 0.02, at: vec2(290.0, 180.0), drift: 0.0 },
        );
    }
    for index in 0..11 {
        let near = random.f32();
        let at = vec2(index as f32 * PERIOD / 11.0, 130.0 + 230.0 * random.f32());
        let color = horizon.mix(&Color::WHITE, 0.5 + 0.5 * near).with_alpha(0.85);
        let sprite = Sprite { flip_x: random.bool(), ..art.cloud.tinted(color) };
        let layer = Layer::Far { nearness: 0.05 + 0.12 * near, at, drift: 14.0 + 24.0 * near };
        hang(sprite, art.cloud.size * (0.8 + 1.1 * near), 3.0 + near, layer);
    }
}

/// A mesh from `-reach` to `reach` in x. `profile` gives the heights and colours at each x.
fn bands<const N: usize>(
    reach: f32,
    columns: u32,
    profile: impl Fn(f32) -> [(f32, Color); N],
) -> Mesh {
    let (mut positions, mut colors, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for column in 0..=columns {
        let x = reach * (2.0 * column as f32 / columns as f32 - 1.0);
        for (row, (y, color)) in profile(x).into_iter().enumerate() {
            let (here, rows) = (positions.len() as u32, N as u32);
            if column > 0 && row > 0 {
                indices.extend([
                    here,
                    here - 1,
                    here - rows,
                    here - 1,
                    here - 1 - rows,
                    here - rows,
                ]);
            }
            positions.push([x, y, 0.0]);
            colors.push(color.to_linear().to_f32_array());
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_indices(bevy::mesh::Indices::U32(indices))
}

fn place(
    mut layers: Query<(&mut Layer, &mut Transform)>,
    (rig, arena, game, time): (Res<Rig>, Res<Arena>, Res<Match>, Res<Time>),
) {
    let wrap = |x: f32, period: f32| (x + period / 2.0).rem_euclid(period) - period / 2.0;
    for (mut layer, mut transform) in &mut layers {
        let (position, scale) = match &mut *layer {
            Layer::Sky => (rig.center, rig.size()),
            Layer::Far { nearness, at, drift } => {
                at.x += *drift * game.wind * time.delta_secs();
                // The further away, the less it changes size on screen with the zoom.
                let scale = rig.zoom / (1.0 + (rig.zoom - 1.0) * *nearness);
                let foot = vec2(arena.bounds.center().x, arena.water + 100.0);
                let offset = *at + (foot - rig.center) * *nearness;
                (rig.center + offset.with_x(wrap(offset.x, PERIOD)) * scale, Vec2::splat(scale))
            }
            Layer::Water { rise, speed } => {
                let swell = 2.0 * (time.elapsed_secs() * 1.3 + *rise).sin();
                let x = rig.center.x + wrap(*speed * time.elapsed_secs() - rig.center.x, WAVE);
                (vec2(x, arena.water + *rise + swell), Vec2::ONE)
            }
        };
        transform.translation = position.extend(transform.translation.z);
        transform.scale = scale.extend(1.0);
    }
}
