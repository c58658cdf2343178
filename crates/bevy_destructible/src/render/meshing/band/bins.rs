//! A small grid that finds the boxes near a box.

use terrain_core::{Bounds, Point};

/// An index of boxes that is built once and then only read.
pub(super) struct Bins {
    boxes: Vec<Bounds>,
    origin: Point,
    bins_per_unit: f64,
    side: usize,
    /// Where each bin's run in `entries` starts, and where the last one ends.
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Bins {
    const MAX_SIDE: usize = 128;

    /// Indexes `boxes` in bins no smaller than `least_size`, which must be positive.
    pub(super) fn new(boxes: Vec<Bounds>, least_size: f64) -> Self {
        let all = boxes.iter().copied().reduce(Bounds::union).unwrap_or_default();
        let extent = all.size().x.max(all.size().y).max(least_size);
        let side = ((extent / least_size) as usize).min(boxes.len().isqrt());
        let side = side.clamp(1, Self::MAX_SIDE);
        let mut bins = Self {
            boxes,
            origin: all.min,
            bins_per_unit: side as f64 / extent,
            side,
            starts: Vec::new(),
            entries: Vec::new(),
        };

        // A counting sort: sum the counts into the end of each run, then fill each run backwards.
        let mut starts = vec![0; side * side + 1];
        for bounds in &bins.boxes {
            bins.bins_under(*bounds).for_each(|(x, y)| starts[y * side + x] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut entries = vec![0; total as usize];
        for (index, bounds) in bins.boxes.iter().enumerate() {
            bins.bins_under(*bounds).for_each(|(x, y)| {
                starts[y * side + x] -= 1;
                entries[starts[y * side + x] as usize] = index as u32;
            });
        }
        (bins.starts, bins.entries) = (starts, entries);
        bins
    }

    /// The indices of the boxes that overlap `bounds`, each once.
    pub(super) fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.bins_under(bounds).flat_map(move |(x, y)| {
            let bin = y * self.side + x;
            let run = &self.entries[self.starts[bin] as usize..self.starts[bin + 1] as usize];
            run.iter().map(|index| *index as usize).filter(move |index| {
                // Two boxes may share many bins, but only one holds the corner of their overlap.
                let other = self.boxes[*index];
                let corner =
                    Point::new(other.min.x.max(bounds.min.x), other.min.y.max(bounds.min.y));
                other.overlaps(bounds) && self.bin_at(corner) == (x, y)
            })
        })
    }

    fn bin_at(&self, point: Point) -> (usize, usize) {
        let scaled = (point - self.origin) * self.bins_per_unit;
        ((scaled.x as usize).min(self.side - 1), (scaled.y as usize).min(self.side - 1))
    }

    fn bins_under(&self, bounds: Bounds) -> impl Iterator<Item = (usize, usize)> + use<> {
        let ((left, bottom), (right, top)) = (self.bin_at(bounds.min), self.bin_at(bounds.max));
        (bottom..top + 1).flat_map(move |y| (left..right + 1).map(move |x| (x, y)))
    }
}
