//! How a terrain is drawn.

use bevy::prelude::*;
use terrain_core::MaterialId;

use super::material_look::{MaterialLook, texel};

/// How a [`Terrain`](crate::Terrain) is drawn. Every terrain has one, and it can be changed at any
/// time.
///
/// The default needs no assets: patterned soil, clay, rock, ore and bedrock for materials 1 to 5,
/// a colour of its own for each of the others, grass on the soil, scorched craters and an outline.
///
/// Lengths are in the terrain's own units. On a terrain whose [scale](crate::Terrain::with_scale) is
/// an eighth or less, those that are left at their defaults count in its pixels instead.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// let winter = TerrainLook::default()
///     .with_material(MaterialId::GROUND, Color::srgb(0.35, 0.4, 0.5))
///     .with_band(Rim::SNOW)
///     .with_outline(None);
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::render::look"]
pub struct TerrainLook {
    /// One picture over the whole terrain. It hides every material that has not been given a look
    /// with [`with_material`](Self::with_material).
    pub picture: Option<Picture>,
    /// Grass or snow under the original surfaces that face the terrain's own +y.
    pub band: Option<Rim>,
    /// A rim that fades inwards from cut surfaces.
    pub scorch: Option<Rim>,
    /// A line centred on every surface.
    pub outline: Option<Rim>,
    /// The size of one unit of the [`Pattern`](crate::Pattern)s, which are drawn to be about a
    /// pixel on screen.
    pub pattern_scale: f32,
    /// Sorted by material.
    materials: Vec<(u8, MaterialLook)>,
    other_materials: Option<MaterialLook>,
    pub(super) band_materials: Vec<u8>,
}

impl Default for TerrainLook {
    fn default() -> Self {
        Self {
            band: Some(Rim::GRASS),
            scorch: Some(Rim::SCORCH),
            outline: Some(Rim::OUTLINE),
            ..Self::bare()
        }
    }
}

impl TerrainLook {
    /// The default materials with no band, scorch or outline.
    pub fn bare() -> Self {
        Self {
            picture: None,
            band: None,
            scorch: None,
            outline: None,
            pattern_scale: 1.0,
            materials: Vec::new(),
            other_materials: None,
            band_materials: vec![MaterialId::GROUND.0],
        }
    }

    /// `image` stretched over `rect` of the terrain, with scorched craters and no band or outline.
    pub fn from_picture(image: Handle<Image>, rect: Rect) -> Self {
        Self { picture: Some(Picture::new(image, rect)), ..Self::bare() }.with_scorch(Rim::SCORCH)
    }

    /// Draws `material` with a colour or any other [`MaterialLook`].
    #[must_use]
    pub fn with_material(mut self, material: MaterialId, look: impl Into<MaterialLook>) -> Self {
        self.set_material(material, look);
        self
    }

    /// Draws all materials that have no look of their own like this, instead of from the palette.
    #[must_use]
    pub fn with_other_materials(mut self, look: impl Into<MaterialLook>) -> Self {
        self.other_materials = Some(look.into());
        self
    }

    /// Sets or removes the [`band`](Self::band).
    #[must_use]
    pub fn with_band(mut self, band: impl Into<Option<Rim>>) -> Self {
        self.band = band.into();
        self
    }

    /// Chooses the materials that the band lies on. By default that is `GROUND` alone.
    #[must_use]
    pub fn with_band_on(mut self, materials: impl IntoIterator<Item = MaterialId>) -> Self {
        self.band_materials = materials.into_iter().map(|material| material.0).collect();
        self
    }

    /// Sets or removes the [`scorch`](Self::scorch).
    #[must_use]
    pub fn with_scorch(mut self, scorch: impl Into<Option<Rim>>) -> Self {
        self.scorch = scorch.into();
        self
    }

    /// Sets or removes the [`outline`](Self::outline).
    #[must_use]
    pub fn with_outline(mut self, outline: impl Into<Option<Rim>>) -> Self {
        self.outline = outline.into();
        self
    }

    /// Multiplies the widths of the rims and the size of the patterns by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        for rim in [&mut self.band, &mut self.scorch, &mut self.outline].into_iter().flatten() {
            rim.width *= factor;
        }
        self.pattern_scale *= factor;
        self
    }

    /// The look with its default lengths in pixels of 256 grid steps, if the step is so fine that
    /// a unit cannot be meant as a pixel.
    pub(super) fn fitted(&self, step: f64) -> Option<Self> {
        let pixel = Some(256.0 * step as f32).filter(|&pixel| pixel <= 0.125)?;
        let mut look = self.clone();
        for (rim, defaults) in [
            (&mut look.band, &[Rim::GRASS, Rim::SNOW][..]),
            (&mut look.scorch, &[Rim::SCORCH]),
            (&mut look.outline, &[Rim::OUTLINE]),
        ] {
            if let Some(rim) =
                rim.as_mut().filter(|it| defaults.iter().any(|d| d.width == it.width))
            {
                rim.width *= pixel;
            }
        }
        if look.pattern_scale == 1.0 {
            look.pattern_scale = pixel;
        }
        Some(look)
    }

    /// Draws `material` with `look` from now on.
    pub fn set_material(&mut self, material: MaterialId, look: impl Into<MaterialLook>) {
        self.materials.retain(|(id, _)| *id != material.0);
        self.materials.push((material.0, look.into()));
        self.materials.sort_by_key(|(id, _)| *id);
    }

    /// Takes away the look that `material` was given.
    #[cfg(feature = "levels")]
    pub(crate) fn clear_material(&mut self, material: MaterialId) {
        self.materials.retain(|(id, _)| *id != material.0);
    }

    /// Whether `material` has been given a look of its own.
    pub fn has_material(&self, material: MaterialId) -> bool {
        self.own_look(material).is_some()
    }

    /// The look of `material` where no picture hides it.
    pub fn material(&self, material: MaterialId) -> MaterialLook {
        let look = self.own_look(material).or(self.other_materials.as_ref());
        look.cloned().unwrap_or_else(|| MaterialLook::from_palette(material))
    }

    /// The colour of `material`, without its texture or the picture. Air is transparent.
    pub fn color(&self, material: MaterialId) -> Color {
        if material == MaterialId::AIR { Color::NONE } else { self.material(material).color }
    }

    /// The colour that `material` has at `point` of the terrain's own space, for debris: that of
    /// the picture or the texture if there is one and its pixels are in memory, or else
    /// [`color`](Self::color). The point need not be solid any longer.
    pub fn color_at(&self, material: MaterialId, point: Vec2, images: &Assets<Image>) -> Color {
        if material == MaterialId::AIR {
            return Color::NONE;
        }
        self.picture_over(material)
            .and_then(|picture| picture.color_at(point, images))
            .unwrap_or_else(|| self.material(material).color_at(point, images))
    }

    pub(super) fn picture_over(&self, material: MaterialId) -> Option<&Picture> {
        self.picture.as_ref().filter(|_| !self.has_material(material))
    }

    fn own_look(&self, material: MaterialId) -> Option<&MaterialLook> {
        self.materials.iter().find(|(id, _)| *id == material.0).map(|(_, look)| look)
    }
}

/// One image stretched over a rectangle of a terrain, with its top row at the top.
///
/// Solid outside the rectangle, or where the image is transparent, shows its material.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::render::look"]
pub struct Picture {
    /// The image.
    pub image: Handle<Image>,
    /// Where it lies, in the terrain's own space.
    pub rect: Rect,
}

impl Picture {
    /// The label of an image whose alpha is the terrain's own, as a tile map's is. Only where it has
    /// none at all does the material show.
    pub(crate) const TRANSLUCENT: &str = "translucent picture";

    /// `image` over `rect`.
    pub fn new(image: Handle<Image>, rect: Rect) -> Self {
        Self { image, rect }
    }

    /// Whether its image had no path, and so was left out of a saved world.
    pub(crate) fn is_lost(&self) -> bool {
        self.image == Handle::default()
    }

    fn color_at(&self, point: Vec2, images: &Assets<Image>) -> Option<Color> {
        let uv = Vec2::new(point.x - self.rect.min.x, self.rect.max.y - point.y) / self.rect.size();
        let color = texel(images.get(&self.image)?, uv)
            .filter(|_| self.rect.contains(point) && !self.is_lost())?;
        let alpha = if self.is_translucent(images) { color.alpha() } else { 1.0 };
        (color.alpha() > 0.0).then(|| color.with_alpha(alpha))
    }

    pub(super) fn is_translucent(&self, images: &Assets<Image>) -> bool {
        let label = images.get(&self.image).and_then(|image| image.texture_descriptor.label);
        label == Some(Self::TRANSLUCENT)
    }
}

/// The colour and width of something drawn along surfaces: the band, the scorch or the outline.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::render::look"]
pub struct Rim {
    /// The colour. Its alpha is how much it hides.
    pub color: Color,
    /// The width in the terrain's own units. At most a quarter of a tile is drawn, which is 64
    /// units at the default grid step, and nothing if it is not a positive number.
    pub width: f32,
}

impl Rim {
    /// The default band.
    pub const GRASS: Self = Self::new(Color::srgb(0.42, 0.70, 0.22), 17.0);
    /// A white band.
    pub const SNOW: Self = Self::new(Color::srgb(0.93, 0.96, 1.0), 20.0);
    /// The default scorch.
    pub const SCORCH: Self = Self::new(Color::srgba(0.09, 0.055, 0.04, 0.88), 15.0);
    /// The default outline.
    pub const OUTLINE: Self = Self::new(Color::srgb(0.15, 0.11, 0.09), 2.0);

    /// A rim of this colour and width.
    pub const fn new(color: Color, width: f32) -> Self {
        Self { color, width }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_look_in_metres_is_the_one_scaled_by_hand() {
        let (look, step) = (TerrainLook::default(), 1.0 / 8192.0);
        let scaled = look.clone().scaled(1.0 / 32.0);
        assert_eq!(look.fitted(step).as_ref(), Some(&scaled));
        assert_eq!(scaled.fitted(step).as_ref(), Some(&scaled));
        assert_eq!(look.fitted(1.0 / 1024.0), None);
    }
}
