//! The pictures, drawn pixel by pixel.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const SIZE: u32 = 64;
const WOOD: Vec3 = Vec3::new(0.8, 0.6, 0.34);
const IRON: Vec3 = Vec3::new(0.2, 0.2, 0.23);

#[derive(Resource)]
pub struct Art {
    pub brick: Handle<Image>,
    pub cracked_brick: Handle<Image>,
    pub tiles: Handle<Image>,
    pub glass: Handle<Image>,
    pub wooden_crate: Handle<Image>,
    pub wheel: Handle<Image>,
    pub disc: Handle<Image>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        Self {
            brick: images.add(draw(|at| brick(at).extend(1.0))),
            cracked_brick: images.add(draw(|at| (brick(at) * cracks(at)).extend(1.0))),
            tiles: images.add(draw(tiles)),
            glass: images.add(draw(glass)),
            wooden_crate: images.add(draw(wooden_crate)),
            wheel: images.add(draw(wheel)),
            disc: images
                .add(draw(|at| Vec3::ONE.extend(cover(at.distance(Vec2::splat(0.5)) - 0.48)))),
        }
    }
}

/// `color` gives sRGB and alpha, for points from 0 to 1 rightwards and downwards.
fn draw(color: impl Fn(Vec2) -> Vec4) -> Image {
    let at = |i: u32| (UVec2::new(i % SIZE, i / SIZE).as_vec2() + 0.5) / SIZE as f32;
    let data =
        (0..SIZE * SIZE).flat_map(|i| Srgba::from_vec4(color(at(i))).to_u8_array()).collect();
    let size = Extent3d { width: SIZE, height: SIZE, ..default() };
    Image::new(
        size,
        TextureDimension::D2,
        data,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// How much of a pixel is inside a shape, from its distance to the outline.
fn cover(distance: f32) -> f32 {
    (0.5 - distance * SIZE as f32).clamp(0.0, 1.0)
}

/// A number from 0 to 1 for each cell of a pattern.
fn random(cell: Vec2) -> f32 {
    fastrand::Rng::with_seed((cell.x * 131.0 + cell.y * 7919.0) as u64).f32()
}

/// The block that a point is in, where every other row is shifted, and the point within that.
fn bond(at: Vec2, count: Vec2) -> (Vec2, Vec2) {
    let at = at * count;
    let at = at + Vec2::X * (at.y.floor() % 2.0) / 2.0;
    (at.floor() % count, at.fract())
}

fn brick(at: Vec2) -> Vec3 {
    let (block, within) = bond(at, Vec2::new(2.0, 4.0));
    if within.x < 0.06 || within.y < 0.12 {
        return Vec3::new(0.82, 0.76, 0.68);
    }
    Vec3::new(0.74, 0.34, 0.25) * (0.88 + 0.22 * random(block) - 0.1 * within.y)
}

/// Darkens everything a little, and the borders between scattered cells a lot.
fn cracks(at: Vec2) -> f32 {
    let mut distances: Vec<f32> = (0..25)
        .map(|i| {
            let cell = Vec2::new((i % 5) as f32, (i / 5) as f32) - 1.0;
            let own = (cell + 3.0) % 3.0;
            (cell + Vec2::new(random(own), random(own + 9.0))).distance(at * 3.0)
        })
        .collect();
    distances.sort_by(f32::total_cmp);
    (0.2 + 7.0 * (distances[1] - distances[0])).min(0.8)
}

fn tiles(at: Vec2) -> Vec4 {
    let (block, within) = bond(at, Vec2::splat(4.0));
    let shade = if within.x < 0.08 { 0.6 } else { 0.7 + 0.35 * within.y + 0.15 * random(block) };
    (Vec3::new(0.3, 0.36, 0.46) * shade).extend(1.0)
}

fn glass(at: Vec2) -> Vec4 {
    let streak = (at.x + at.y).fract();
    let is_glint = (0.1..0.22).contains(&streak) || (0.27..0.3).contains(&streak);
    if is_glint { Vec4::new(0.8, 0.94, 1.0, 1.0) } else { Vec4::new(0.42, 0.72, 0.88, 1.0) }
}

fn wooden_crate(at: Vec2) -> Vec4 {
    let border = 0.5 - (at - 0.5).abs().max_element();
    let brace = (at.x + at.y - 1.0).abs();
    let shade = match () {
        () if border < 0.025 || (0.13..0.155).contains(&border) => 0.5,
        () if border < 0.13 || brace < 0.09 => 0.85,
        () if brace < 0.12 || (at.x * 5.0).fract() < 0.08 => 0.6,
        () => 0.97 + 0.1 * random((at * 5.0).floor().with_y(0.0)),
    };
    (WOOD * shade).extend(1.0)
}

fn wheel(at: Vec2) -> Vec4 {
    let (radius, angle) = ((at - 0.5).length(), (at - 0.5).to_angle());
    let color = match radius {
        ..0.07 | 0.42.. => IRON,
        0.33.. => WOOD,
        _ if (angle * 4.0).sin().abs() * radius < 0.12 => WOOD * 0.9,
        _ => WOOD * 0.35,
    };
    color.extend(cover(radius - 0.49))
}
