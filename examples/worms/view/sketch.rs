//! Paints sprites from signed distances, so that the game needs no image files.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::style::INK;

/// The sizes at which a sketch is painted, in pixels a unit: one for each mipmap.
const DETAIL: [f32; 4] = [3.0, 1.5, 0.75, 0.375];

/// The distance from a point to a shape, negative inside it.
pub trait Shape: Fn(Vec2) -> f32 + 'static {}
impl<F: Fn(Vec2) -> f32 + 'static> Shape for F {}

pub fn disc(x: f32, y: f32, radius: f32) -> impl Shape {
    move |point: Vec2| point.distance(vec2(x, y)) - radius
}

pub fn oval(x: f32, y: f32, rx: f32, ry: f32) -> impl Shape {
    move |point: Vec2| (((point - vec2(x, y)) / vec2(rx, ry)).length() - 1.0) * rx.min(ry)
}

/// A box by its centre and its size, with round corners.
pub fn slab(x: f32, y: f32, width: f32, height: f32, round: f32) -> impl Shape {
    move |point: Vec2| {
        let out = (point - vec2(x, y)).abs() - vec2(width, height) / 2.0 + round;
        out.max(Vec2::ZERO).length() + out.max_element().min(0.0) - round
    }
}

/// A line through points, each given with the line's radius there.
pub fn stroke(points: &[(f32, f32, f32)]) -> impl Shape + use<> {
    let points = points.to_vec();
    move |point: Vec2| {
        let distance = |pair: &[(f32, f32, f32)]| {
            let (from, to) = (vec2(pair[0].0, pair[0].1), vec2(pair[1].0, pair[1].1));
            let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, along)) - pair[0].2.lerp(pair[1].2, along)
        };
        points.windows(2).map(distance).fold(f32::MAX, f32::min)
    }
}

pub fn line(from: (f32, f32), to: (f32, f32), radius: f32) -> impl Shape {
    stroke(&[(from.0, from.1, radius), (to.0, to.1, radius)])
}

pub fn either(a: impl Shape, b: impl Shape) -> impl Shape {
    move |point| a(point).min(b(point))
}

pub fn without(shape: impl Shape, hole: impl Shape) -> impl Shape {
    move |point| shape(point).max(-hole(point))
}

enum Style {
    /// With an edge that fades over this width.
    Flat(f32),
    /// Outlined, lit from above and shaded below.
    Solid,
    /// Only over the last solid shape.
    Marking,
}

/// A painted sketch, and its size in world units.
#[derive(Clone)]
pub struct Drawing {
    pub image: Handle<Image>,
    pub size: Vec2,
}

impl Drawing {
    pub fn sprite(&self) -> Sprite {
        self.tinted(Color::WHITE)
    }

    pub fn tinted(&self, color: Color) -> Sprite {
        Sprite { image: self.image.clone(), custom_size: Some(self.size), color, ..default() }
    }

    pub fn node(&self, scale: f32) -> impl Bundle + use<> {
        let (width, height) = (px(self.size.x * scale), px(self.size.y * scale));
        (ImageNode::new(self.image.clone()), Node { width, height, flex_shrink: 0.0, ..default() })
    }
}

/// Shapes from back to front, around the origin.
pub struct Sketch {
    size: Vec2,
    layers: Vec<(Box<dyn Shape>, Color, Style)>,
}

impl Sketch {
    /// The sides must be multiples of 8, for the mipmaps.
    pub fn new(width: f32, height: f32) -> Self {
        Self { size: vec2(width, height), layers: Vec::new() }
    }

    pub fn solid(self, shape: impl Shape, color: Color) -> Self {
        self.with(shape, color, Style::Solid)
    }

    pub fn marking(self, shape: impl Shape, color: Color) -> Self {
        self.with(shape, color, Style::Marking)
    }

    pub fn flat(self, shape: impl Shape, color: Color) -> Self {
        self.soft(shape, color, 0.0)
    }

    pub fn soft(self, shape: impl Shape, color: Color, blur: f32) -> Self {
        self.with(shape, color, Style::Flat(blur))
    }

    fn with(mut self, shape: impl Shape, color: Color, style: Style) -> Self {
        self.layers.push((Box::new(shape), color, style));
        self
    }

    pub fn paint(self, images: &mut Assets<Image>) -> Drawing {
        let mut data = Vec::new();
        for detail in DETAIL {
            let pixels = (self.size * detail).as_uvec2();
            for (x, y) in (0..pixels.y).flat_map(|y| (0..pixels.x).map(move |x| (x, y))) {
                let point = (uvec2(x, y).as_vec2() + 0.5) / detail - self.size / 2.0;
                data.extend(self.color_at(point * vec2(1.0, -1.0), 1.0 / detail).to_u8_array());
            }
        }
        let UVec2 { x: width, y: height } = (self.size * DETAIL[0]).as_uvec2();
        let mut image = Image::new_uninit(
            Extent3d { width, height, depth_or_array_layers: 1 },
            TextureDimension::D2,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.mip_level_count = DETAIL.len() as u32;
        image.data = Some(data);
        Drawing { image: images.add(image), size: self.size }
    }

    fn color_at(&self, point: Vec2, pixel: f32) -> Srgba {
        const OUTLINE: f32 = 1.1;
        let cover = |distance: f32, blur: f32| (0.5 - distance / blur.max(pixel)).clamp(0.0, 1.0);
        // Clear pixels take the colour of the edge, or filtering would give it a fringe.
        let mut sum = match self.layers.first() {
            Some((_, color, Style::Flat(_))) => color.to_srgba().with_alpha(0.0),
            _ => INK.to_srgba().with_alpha(0.0),
        };
        let mut lay = |color: Color, cover: f32| {
            let alpha = color.alpha() * cover;
            if alpha > 0.0 {
                let total = alpha + sum.alpha * (1.0 - alpha);
                sum = sum.mix(&color.to_srgba(), alpha / total).with_alpha(total);
            }
        };
        let mut inside = 0.0;
        for (shape, color, style) in &self.layers {
            match *style {
                Style::Flat(blur) => lay(*color, cover(shape(point), blur)),
                Style::Marking if inside > 0.0 => lay(*color, inside * cover(shape(point), 0.0)),
                Style::Marking => {}
                Style::Solid => {
                    let distance = shape(point);
                    inside = cover(distance, 0.0);
                    lay(INK, cover(distance - OUTLINE, 0.0));
                    if inside > 0.0 {
                        let edge = |x, y| inside * cover(-shape(point + vec2(x, y)), 0.8);
                        lay(*color, inside);
                        lay(INK, 0.2 * edge(-1.4, -1.7));
                        lay(Color::WHITE, 0.3 * edge(0.5, 1.1));
                    }
                }
            }
        }
        sum
    }
}
