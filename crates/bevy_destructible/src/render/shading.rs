//! The built-in `Material2d`, which draws every layer. Its shader is `terrain.wgsl`.

use bevy::asset::{AssetPath, embedded_asset, embedded_path};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin};
use terrain_core::MaterialId;

use super::layer::MeshLayer;
use super::look::{Rim, TerrainLook};
use super::material_look::Pattern;
use super::page_texture::PageTexture;

pub(super) fn add_material_plugin(app: &mut App) {
    embedded_asset!(app, "terrain.wgsl");
    app.add_plugins(Material2dPlugin::<Shading>::default());
}

/// All that decides a terrain's materials.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub look: &'a TerrainLook,
    pub backdrop_tint: Color,
    /// The side of a square of pixel art.
    pub pixel: Option<f32>,
}

/// Which version of the shader to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// The shader definition that chooses the pattern or the rim.
    style: Option<&'static str>,
    has_texture: bool,
    has_picture: bool,
    is_translucent: bool,
    is_pixel_art: bool,
}

impl From<&Shading> for Variant {
    fn from(shading: &Shading) -> Self {
        Self {
            style: shading.style,
            has_texture: shading.texture.is_some(),
            has_picture: shading.picture.is_some(),
            is_translucent: shading.is_translucent,
            is_pixel_art: shading.pixel.x > 0.0,
        }
    }
}

fn style_of(pattern: Pattern) -> Option<&'static str> {
    match pattern {
        Pattern::Flat => None,
        Pattern::Grain => Some("GRAIN"),
        Pattern::Soil => Some("SOIL"),
        Pattern::Layers => Some("LAYERS"),
        Pattern::Stone => Some("STONE"),
        Pattern::Crystals => Some("CRYSTALS"),
    }
}

/// The uniforms are all four wide, as WebGL2 wants their size to be a multiple of 16 bytes.
#[derive(Asset, AsBindGroup, TypePath, Clone, Debug, Default, PartialEq)]
#[bind_group_data(Variant)]
#[type_path = "bevy_destructible::render::shading"]
pub(super) struct Shading {
    #[uniform(0)]
    color: Vec4,
    #[uniform(0)]
    tint: Vec4,
    /// The picture's top left corner, and the change of UV with position. Or a page's.
    #[uniform(0)]
    picture_map: Vec4,
    /// The change of the texture's UV with position, pattern units to a terrain unit, and how far
    /// the layer is lifted along the world's z.
    #[uniform(0)]
    scales: Vec4,
    /// The least and the greatest position at which a page is drawn.
    #[uniform(0)]
    crop: Vec4,
    /// The side of a square of pixel art, or zero.
    #[uniform(0)]
    pixel: Vec4,
    #[texture(1)]
    #[sampler(2)]
    texture: Option<Handle<Image>>,
    #[texture(3)]
    #[sampler(4)]
    picture: Option<Handle<Image>>,
    style: Option<&'static str>,
    is_blended: bool,
    /// Whether the picture's alpha is the terrain's own.
    is_translucent: bool,
}

impl Shading {
    /// Images that have not loaded are left out, for Bevy would draw nothing at all.
    pub(super) fn new(
        Style { look, backdrop_tint, pixel }: Style,
        layer: MeshLayer,
        page: Option<&PageTexture>,
        images: &Assets<Image>,
    ) -> Self {
        let (mut shading, lift) = match layer {
            MeshLayer::Backdrop(material) => {
                (Self::fill(look, material, backdrop_tint, images), -0.01)
            }
            MeshLayer::Fill(material) => (Self::fill(look, material, Color::WHITE, images), 0.0),
            MeshLayer::Band => (Self::rim(look.band, Some("BAND")), 0.002),
            MeshLayer::Stain => (Self::rim(None, Some("STAIN")), 0.003),
            MeshLayer::Scorch => (Self::rim(look.scorch, Some("SCORCH")), 0.004),
            MeshLayer::Outline => (Self::rim(look.outline, None), 0.006),
        };
        shading.scales.z = reciprocal(look.pattern_scale);
        shading.scales.w = lift;
        shading.pixel.x = pixel.unwrap_or(0.0);
        if let Some(PageTexture { image, map, crop }) = page {
            (shading.picture, shading.picture_map, shading.crop) =
                (Some(image.clone()), *map, *crop);
        }
        shading
    }

    pub(super) fn shows(&self, image: AssetId<Image>) -> bool {
        self.texture.iter().chain(&self.picture).any(|handle| handle.id() == image)
    }

    fn fill(look: &TerrainLook, material: MaterialId, tint: Color, images: &Assets<Image>) -> Self {
        let own = look.material(material);
        let texture = own.texture.filter(|image| images.contains(image));
        let picture =
            look.picture_over(material).filter(|it| !it.is_lost() && images.contains(&it.image));
        let rect = picture.map_or(Rect::default(), |picture| picture.rect);
        let is_translucent = picture.is_some_and(|picture| picture.is_translucent(images));
        let uv_scale = |size: Vec2| Vec2::new(reciprocal(size.x), -reciprocal(size.y));
        Self {
            color: own.color.to_linear().to_vec4(),
            tint: tint.to_linear().to_vec4(),
            picture_map: (Vec2::new(rect.min.x, rect.max.y), uv_scale(rect.size())).into(),
            scales: (uv_scale(own.texture_size), Vec2::ZERO).into(),
            style: style_of(own.pattern),
            picture: picture.map(|picture| picture.image.clone()),
            // Any texture may have clear texels.
            is_blended: own.color.alpha() * tint.alpha() < 1.0
                || texture.is_some()
                || is_translucent,
            is_translucent,
            texture,
            ..default()
        }
    }

    fn rim(rim: Option<Rim>, style: Option<&'static str>) -> Self {
        Self {
            color: rim.map_or(Vec4::ZERO, |rim| rim.color.to_linear().to_vec4()),
            tint: Vec4::ONE,
            style,
            is_blended: true,
            ..default()
        }
    }
}

/// Zero for a size that has no reciprocal, which keeps NaN out of the shader.
fn reciprocal(size: f32) -> f32 {
    if size.is_normal() { size.recip() } else { 0.0 }
}

impl Material2d for Shading {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("terrain.wgsl")).with_source("embedded").into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { style, has_texture, has_picture, is_translucent, is_pixel_art } =
            key.bind_group_data;
        let names = [
            style,
            has_texture.then_some("TEXTURE"),
            has_picture.then_some("PICTURE"),
            is_translucent.then_some("TRANSLUCENT"),
            is_pixel_art.then_some("PIXEL_ART"),
        ];
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(names.into_iter().flatten().map(Into::into));
        }
        Ok(())
    }

    fn depth_bias(&self) -> f32 {
        self.scales.w
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        if self.is_blended { AlphaMode2d::Blend } else { AlphaMode2d::Opaque }
    }
}
