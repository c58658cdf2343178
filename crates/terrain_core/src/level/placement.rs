//! Where a level lies in its terrain, and on how fine a grid.

use super::{LevelError, LevelSettings};
use crate::terrain::Terrain;
use crate::values::{Bounds, Point};

/// Maps a page, with y up and the origin at its lower left corner, to terrain units.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    size: Point,
    origin: Point,
    scale: f64,
}

impl Placement {
    pub fn new(size: Point, settings: &LevelSettings) -> Self {
        let anchor = settings.anchor + Point::new(0.5, 0.5);
        let origin = Point::new(size.x * anchor.x, size.y * anchor.y);
        Self { size, origin, scale: settings.scale }
    }

    pub fn place(self, point: Point) -> Point {
        (point - self.origin) * self.scale
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(self.place(Point::ZERO), self.place(self.size))
    }
}

/// An empty terrain whose grid step is a power of two, with 256 to 511 steps in a `pixel`.
pub(super) fn terrain_for(pixel: f64) -> Result<Terrain, LevelError> {
    const MANTISSA: u64 = (1 << 52) - 1;
    Ok(Terrain::with_step(f64::from_bits(pixel.to_bits() & !MANTISSA) / 256.0)?)
}
