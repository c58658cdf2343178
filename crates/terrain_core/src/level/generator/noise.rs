//! Random numbers and smooth noise, from integer arithmetic that is the same everywhere.

use crate::values::Point;

/// SplitMix64. It is written out because a level must not change with a dependency's version.
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.next() >> 11) as f64 / (1_u64 << 53) as f64)
    }

    /// A number up to `reach` either side of zero.
    pub fn around(&mut self, reach: f64) -> f64 {
        self.between(-reach, reach)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn sign(&mut self) -> f64 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    /// Noise whose bumps are about `width` wide and `height` high.
    pub fn noise(&mut self, width: f64, height: f64) -> Noise {
        let offset = Point::new(self.between(8.0, 9.0), self.between(8.0, 9.0));
        Noise { seed: self.next(), frequency: Point::new(1.0 / width, 1.0 / height), offset }
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Gradient noise, mostly between -1 and 1.
pub(super) struct Noise {
    seed: u64,
    frequency: Point,
    offset: Point,
}

impl Noise {
    pub fn at(&self, point: Point) -> f64 {
        let x = point.x * self.frequency.x + self.offset.x;
        let y = point.y * self.frequency.y + self.offset.y;
        let floor = |value: f64| value as i64 - i64::from(value < 0.0);
        let (column, row) = (floor(x), floor(y));
        let (x, y) = (x - column as f64, y - row as f64);
        let slope = |right: i64, up: i64| {
            let bits = mix(self.seed ^ ((column + right) + ((row + up) << 32)) as u64);
            let gradient = Point::new((bits as i16).into(), ((bits >> 16) as i16).into());
            gradient.dot(Point::new(x - right as f64, y - up as f64))
        };
        let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
        let (below, above) =
            (blend(slope(0, 0), slope(1, 0), x), blend(slope(0, 1), slope(1, 1), x));
        blend(below, above, y) / 16_384.0
    }
}
