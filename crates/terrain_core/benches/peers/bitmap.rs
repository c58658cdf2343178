//! The floor: clearing a disc in a map of one bit a unit, which has no edges to draw or collide with.

use terrain_core::{Bounds, Point};

use crate::workload::Ring;

#[derive(Clone)]
pub struct Bitmap {
    rows: Vec<Vec<u64>>,
}

impl Bitmap {
    /// All solid, and large enough for the cuts, whose coordinates are positive.
    pub fn under(cuts: &[Ring]) -> Self {
        let far = bounds(&cuts.concat()).max;
        Self { rows: vec![vec![u64::MAX; far.x as usize / 64 + 2]; far.y as usize + 2] }
    }

    /// Clears the disc that fills the box around a cut.
    pub fn clear(&mut self, disc: &Bounds) {
        let (center, radius) = (disc.center(), disc.size().x / 2.0);
        for y in disc.min.y as usize..disc.max.y as usize {
            let half = (radius * radius - (y as f64 - center.y).powi(2)).max(0.0).sqrt();
            let (from, to) = ((center.x - half) as usize, (center.x + half) as usize);
            for (word, bits) in (from / 64..).zip(&mut self.rows[y][from / 64..=to / 64]) {
                let below = |x: usize| ((1_u128 << x.saturating_sub(64 * word).min(64)) - 1) as u64;
                *bits &= below(from) | !below(to);
            }
        }
    }
}

pub fn bounds(ring: &Ring) -> Bounds {
    Bounds::around(ring.iter().copied().map(Point::from)).expect("a ring with points")
}
