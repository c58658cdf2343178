//! How one material is drawn, and the default palette.

use bevy::prelude::*;
use bevy::sprite_render::Material2d;
use terrain_core::MaterialId;

/// How one material is drawn: a colour, a [`Pattern`], a tiling texture or a `Material2d` of your
/// own. All are fixed to the terrain, and move and turn with it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_destructible::render::material_look"]
pub struct MaterialLook {
    /// The colour. It tints the texture, if there is one.
    pub color: Color,
    /// The shading laid over the colour.
    pub pattern: Pattern,
    /// An image that repeats over the terrain. Until it has loaded, the colour alone is drawn.
    /// Where it is clear, what is behind the terrain shows.
    pub texture: Option<Handle<Image>>,
    /// The size of one repeat of the texture, in the terrain's own units.
    pub texture_size: Vec2,
    #[reflect(ignore, clone)]
    pub(super) custom: Option<CustomMaterial>,
}

impl MaterialLook {
    /// One flat colour.
    pub fn color(color: impl Into<Color>) -> Self {
        Self {
            color: color.into(),
            pattern: Pattern::Flat,
            texture: None,
            texture_size: Vec2::ONE,
            custom: None,
        }
    }

    /// `image`, repeated every `size` units from the terrain's origin.
    pub fn texture(image: Handle<Image>, size: Vec2) -> Self {
        Self { texture: Some(image), texture_size: size, ..Self::color(Color::WHITE) }
    }

    /// A `Material2d` of your own. The meshes' UVs are their positions in the terrain's own space.
    ///
    /// World serialization does not keep it: a look that is loaded shows its colour instead.
    pub fn custom<M: Material2d>(material: Handle<M>) -> Self {
        let custom = CustomMaterial {
            handle: material.untyped(),
            insert: |entity, handle| {
                entity.try_insert(MeshMaterial2d(handle.typed::<M>()));
            },
        };
        Self { custom: Some(custom), ..Self::color(Color::WHITE) }
    }

    /// Sets the [`color`](field@Self::color).
    #[must_use]
    pub fn with_color(mut self, color: impl Into<Color>) -> Self {
        self.color = color.into();
        self
    }

    /// Sets the [`pattern`](Self::pattern).
    #[must_use]
    pub fn with_pattern(mut self, pattern: Pattern) -> Self {
        self.pattern = pattern;
        self
    }

    pub(super) fn from_palette(material: MaterialId) -> Self {
        /// Steps of this many degrees keep any run of hues far apart.
        const GOLDEN_ANGLE: f32 = 137.507_77;

        let (color, pattern) = match material.0 {
            1 => (Color::srgb(0.55, 0.38, 0.24), Pattern::Soil),
            2 => (Color::srgb(0.70, 0.43, 0.28), Pattern::Layers),
            3 => (Color::srgb(0.49, 0.48, 0.50), Pattern::Stone),
            4 => (Color::srgb(0.93, 0.72, 0.22), Pattern::Crystals),
            5 => (Color::srgb(0.22, 0.22, 0.28), Pattern::Stone),
            id => {
                let hue = (f32::from(id) * GOLDEN_ANGLE + 135.0) % 360.0;
                (Color::oklch(0.58 + 0.06 * f32::from(id % 3), 0.1, hue), Pattern::Grain)
            }
        };
        Self::color(color).with_pattern(pattern)
    }

    pub(super) fn color_at(&self, point: Vec2, images: &Assets<Image>) -> Color {
        let uv = (Vec2::new(point.x, -point.y) / self.texture_size).fract_gl();
        let texel = self.texture.as_ref().and_then(|image| texel(images.get(image)?, uv));
        texel.map_or(self.color, |texel| {
            let tinted = texel.to_linear().to_vec4() * self.color.to_linear().to_vec4();
            LinearRgba::from_vec4(tinted).into()
        })
    }
}

impl From<Color> for MaterialLook {
    fn from(color: Color) -> Self {
        Self::color(color)
    }
}

impl From<Srgba> for MaterialLook {
    fn from(color: Srgba) -> Self {
        Self::color(color)
    }
}

/// Shading that is computed as the terrain is drawn, and so needs no assets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_destructible::render::material_look"]
pub enum Pattern {
    /// None.
    #[default]
    Flat,
    /// A faint mottling.
    Grain,
    /// Mottling and pebbles.
    Soil,
    /// Wavy layers of sediment.
    Layers,
    /// Boulders with dark joints.
    Stone,
    /// Small bright facets.
    Crystals,
}

/// A user's `Material2d` with its type erased, so that no plugin has to be added for it.
#[derive(Clone, Debug)]
pub(super) struct CustomMaterial {
    handle: UntypedHandle,
    insert: fn(&mut EntityCommands, UntypedHandle),
}

impl PartialEq for CustomMaterial {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl CustomMaterial {
    pub(super) fn insert_into(&self, entity: &mut EntityCommands) {
        (self.insert)(entity, self.handle.clone());
    }
}

/// The pixel of `image` at `uv`, which runs from 0 to 1 rightwards and downwards.
pub(super) fn texel(image: &Image, uv: Vec2) -> Option<Color> {
    let pixel = (uv * image.size_f32()).as_uvec2().min(image.size().saturating_sub(UVec2::ONE));
    image.get_color_at(pixel.x, pixel.y).ok()
}
