//! Levels from a seed.
//!
//! A landscape is sketched from blocks and limbs on a distance field, bent by noise and traced.
//! Noise alone was rejected: it gives neither flat ground to stand on nor caves that connect.
//! Only arithmetic that IEEE 754 defines exactly is used.

mod caverns;
mod field;
mod islands;
mod noise;
mod strata;

use super::LevelError;
use super::placement::terrain_for;
use super::settings::check_scale;
use crate::edit::{Brush, Edit};
use crate::terrain::Terrain;
use crate::values::{Bounds, FillRule, Hardness, MaterialId, Point, Surface};
use noise::Random;

/// Makes a level from a seed. The same settings give the same terrain on every platform.
///
/// Features are sized for characters about 30 units tall. A larger level has more of them.
///
/// ```
/// use terrain_core::Generator;
///
/// let terrain = Generator::islands(7).with_size((1600.0, 900.0)).generate()?;
/// assert!(terrain.area_of(Generator::ORE) > 0.0);
/// # Ok::<(), terrain_core::LevelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Generator {
    kind: Kind,
    seed: u64,
    size: Point,
    center: Point,
    scale: f64,
    bedrock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    Islands,
    Caverns,
}

impl Generator {
    /// The top layer. It is [`MaterialId::GROUND`].
    pub const SOIL: MaterialId = MaterialId::GROUND;
    /// The layer under the soil.
    pub const CLAY: MaterialId = MaterialId(2);
    /// The layer under the clay.
    pub const ROCK: MaterialId = MaterialId(3);
    /// Nuggets in the deep layers.
    pub const ORE: MaterialId = MaterialId(4);
    /// The floor, and the outer walls of caverns. It alone has its hardness set: indestructible.
    pub const BEDROCK: MaterialId = MaterialId(5);

    /// Islands with cliffs, arches and caves that rise from the bottom of the level, and floating
    /// ones above them. Water looks right about 80 units above the bottom.
    pub fn islands(seed: u64) -> Self {
        let size = Point::new(2400.0, 1000.0);
        Self { kind: Kind::Islands, seed, size, center: Point::ZERO, scale: 1.0, bedrock: true }
    }

    /// Chambers joined by tunnels, closed in on all sides.
    pub fn caverns(seed: u64) -> Self {
        Self { kind: Kind::Caverns, ..Self::islands(seed) }
    }

    /// Sets the width and height, each from 400 to 32768 times the scale. The default is
    /// 2400 x 1000, centred on the origin.
    #[must_use]
    pub fn with_size(self, size: impl Into<Point>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Sets the size and the position together.
    #[must_use]
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { size: bounds.size(), center: bounds.center(), ..self }
    }

    /// Scales the features and the grid step, but not the level's size. For characters 1.5 metres
    /// tall, use 0.05 and a size such as 120 x 50.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Leaves out the bedrock, so that everything can be destroyed.
    #[must_use]
    pub fn without_bedrock(self) -> Self {
        Self { bedrock: false, ..self }
    }

    /// The box that the level fills.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.center - self.size * 0.5, self.center + self.size * 0.5)
    }

    /// Makes the terrain. Fails if the size, position or scale is out of range.
    pub fn generate(&self) -> Result<Terrain, LevelError> {
        let mut terrain = terrain_for(check_scale(self.scale).map(|()| self.scale)?)?;
        let corner = self.bounds().min;
        for (material, mut rings) in self.layers()? {
            rings.iter_mut().flatten().for_each(|point| *point = corner + *point * self.scale);
            let brush = Brush::rings(rings, FillRule::NonZero);
            let edit = match material {
                Self::SOIL => Edit::replace(brush, material),
                _ => Edit::paint(brush, material),
            };
            terrain.edit(&edit.with_surface(Surface::Original))?;
        }
        if self.bedrock {
            terrain.set_hardness(Self::BEDROCK, Hardness::Indestructible)?;
        }
        Ok(terrain)
    }

    fn layers(&self) -> Result<strata::Layers, LevelError> {
        let size = self.size / self.scale;
        if ![size.x, size.y].iter().all(|side| (399.5..=32_768.5).contains(side)) {
            let expected = "from 400 to 32768 times the scale each way";
            return Err(LevelError::Setting { name: "size", expected });
        }
        let random = &mut Random::new(self.seed);
        let landscape = match self.kind {
            Kind::Islands => islands::sketch(size, random),
            Kind::Caverns => caverns::sketch(size, random),
        };
        let mut layers = landscape.layers(random)?;
        if self.bedrock {
            layers
                .push((Self::BEDROCK, strata::bedrock(size, self.kind == Kind::Caverns, random)?));
        }
        Ok(layers)
    }
}
