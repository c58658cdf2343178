//! Exact arithmetic on segments within one cell.

use super::cell::{CellKey, Spot};
use super::{CELL, GridBox, GridPoint};

/// A straight line between two different spots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellSegment {
    pub a: Spot,
    pub b: Spot,
}

impl CellSegment {
    pub fn dx(self) -> i32 {
        self.b.x() - self.a.x()
    }

    pub fn dy(self) -> i32 {
        self.b.y() - self.a.y()
    }

    pub fn span(self) -> SpotBox {
        let (a, b) = (self.a, self.b);
        SpotBox {
            min: Spot::new(a.x().min(b.x()), a.y().min(b.y())),
            max: Spot::new(a.x().max(b.x()), a.y().max(b.y())),
        }
    }

    pub fn ends_at(self, spot: Spot) -> bool {
        (self.a == spot) | (self.b == spot)
    }

    pub fn ends(self) -> [GridPoint; 2] {
        [self.a, self.b].map(|spot| GridPoint { x: spot.x(), y: spot.y() })
    }

    /// Positive when `spot` is on the left.
    pub fn orient(self, spot: Spot) -> i32 {
        self.dx() * (spot.y() - self.a.y()) - self.dy() * (spot.x() - self.a.x())
    }

    /// The largest [`Self::orient`] of a spot whose pixel the segment's line can touch.
    pub fn band(self) -> i32 {
        (self.dx().abs() + self.dy().abs()) / 2
    }

    /// The same for any link between pixels that the segment meets, which stays within half a step.
    pub fn reach(self) -> i32 {
        2 * self.band() + 1
    }

    /// Whether rerouting the segment could take it through the pixel of `spot`.
    pub fn is_close(self, spot: Spot) -> bool {
        (self.orient(spot).abs() <= self.reach()) & SpotBox::at(spot).overlaps_box_of(self)
    }

    /// Whether an end of either [is close](Self::is_close) to the other.
    pub fn nearly_touches(self, other: Self) -> bool {
        self.is_close(other.a)
            | self.is_close(other.b)
            | other.is_close(self.a)
            | other.is_close(self.b)
    }

    /// Whether all of `other` is over two steps from the segment's line.
    pub fn has_far_to_one_side(self, other: Self) -> bool {
        let (a, b, far) = (self.orient(other.a), self.orient(other.b), 2 * self.reach());
        (a.min(b) > far) | (a.max(b) < -far)
    }

    /// Whether the segment passes through the pixel of `spot`, which is not one of its ends. A
    /// pixel is all that rounds to its spot: of its border it has the left and bottom sides and the
    /// corner between them.
    pub fn meets(self, spot: Spot) -> bool {
        let (dx, dy, offset) = (self.dx(), self.dy(), 2 * self.orient(spot));
        let is_on_line =
            (offset.abs() < dx.abs() + dy.abs()) | ((dx * dy < 0) & (offset == dx - dy));
        // Without short cuts there is one branch for the caller to mispredict, not five.
        is_on_line & SpotBox::at(spot).overlaps_box_of(self) & !self.ends_at(spot)
    }

    /// The pixel in which the segments cross, if each has an end strictly on either side of the other.
    pub fn crossing(self, other: Self) -> Option<Spot> {
        let sides =
            |line: Self, of: Self| (i64::from(line.orient(of.a)), i64::from(line.orient(of.b)));
        let ((near, far), (first, second)) = (sides(other, self), sides(self, other));
        if near * far >= 0 || first * second >= 0 {
            return None;
        }
        let (near, far) = (near.abs(), far.abs());
        let round = |a: i32, b: i32| {
            ((2 * (i64::from(a) * far + i64::from(b) * near) + near + far) / (2 * (near + far)))
                as i32
        };
        Some(Spot::new(round(self.a.x(), self.b.x()), round(self.a.y(), self.b.y())))
    }

    /// The middle, in half steps.
    pub fn middle(self) -> Probe {
        Probe { x: self.a.x() + self.b.x(), y: self.a.y() + self.b.y() }
    }

    /// How often the path to `probe` crosses this segment from its right to its left: 1, 0 or -1.
    /// Needs `a < b`, and that the segment is not on a wall.
    ///
    /// The path starts beside the left wall just above the corner, runs along the inside of the
    /// bottom wall and then goes straight up. It ends a hair right of and below the probe, so the
    /// middle of a segment counts as lying on that segment's right.
    pub fn crossings_to(self, probe: Probe) -> i32 {
        let above = self.dx() * (probe.y - 2 * self.a.y()) > self.dy() * (probe.x - 2 * self.a.x());
        self.crossings(2 * self.a.x() <= probe.x, 2 * self.b.x() <= probe.x, above)
    }

    /// [`Self::crossings_to`] a point that is level with or right of each end or not, and strictly
    /// above the line or not.
    pub fn crossings(self, past_a: bool, past_b: bool, above: bool) -> i32 {
        let Self { a, b } = self;
        i32::from(past_a & !past_b & above) + i32::from(past_b & (b.y() == 0))
            - i32::from(past_a & (a.y() == 0))
    }
}

/// A point within a cell, in half steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub x: i32,
    pub y: i32,
}

/// A box of spots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpotBox {
    pub min: Spot,
    pub max: Spot,
}

impl SpotBox {
    /// Overlaps nothing, and leaves any span as it is in a union.
    pub const EMPTY: Self = Self { min: Spot::new(CELL + 1, CELL + 1), max: Spot::new(0, 0) };

    /// The part of `extent` that is in `cell`, or on its nearest walls.
    pub fn clamped(extent: GridBox, cell: CellKey) -> Self {
        Self { min: cell.local(extent.min), max: cell.local(extent.max) }
    }

    pub const CELL: Self = Self { min: Spot::new(0, 0), max: Spot::new(CELL, CELL) };
    /// Each coordinate has a spare top bit, which survives a subtraction if there is no borrow.
    const GUARDS: u32 = 0x8000_8000;

    pub fn at(spot: Spot) -> Self {
        Self { min: spot, max: spot }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.up_to(other.min) & self.down_to(other.max) & Self::GUARDS == Self::GUARDS
    }

    /// As [`Self::overlaps`], without working out the segment's span.
    pub fn overlaps_box_of(self, CellSegment { a, b }: CellSegment) -> bool {
        (self.up_to(a) | self.up_to(b)) & (self.down_to(a) | self.down_to(b)) & Self::GUARDS
            == Self::GUARDS
    }

    /// Has the guard of each coordinate that is not above the box.
    fn up_to(self, spot: Spot) -> u32 {
        (self.max.0 | Self::GUARDS) - spot.0
    }

    /// Has the guard of each coordinate that is not below the box.
    fn down_to(self, spot: Spot) -> u32 {
        spot.0 + (Self::GUARDS - self.min.0)
    }

    pub fn contains(self, spot: Spot) -> bool {
        self.overlaps(Self::at(spot))
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Spot::new(self.min.x().min(other.min.x()), self.min.y().min(other.min.y())),
            max: Spot::new(self.max.x().max(other.max.x()), self.max.y().max(other.max.y())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_meets_exactly_the_pixels_that_its_points_round_to() {
        let spots: Vec<_> = (0..25).map(|i| Spot::new(i / 5, i % 5)).collect();
        // Every crossing of a pixel's border falls on an even sample, and odd samples lie between.
        const SAMPLES: i32 = 48;
        for (&a, &b) in
            spots.iter().flat_map(|a| spots.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let segment = CellSegment { a, b };
            let round = |start: i32, length: i32, i: i32| {
                (start * SAMPLES + length * i + SAMPLES / 2) / SAMPLES
            };
            let met: Vec<_> = (0..=SAMPLES)
                .map(|i| Spot::new(round(a.x(), segment.dx(), i), round(a.y(), segment.dy(), i)))
                .collect();
            for &spot in &spots {
                assert_eq!(
                    segment.meets(spot),
                    met.contains(&spot) && !segment.ends_at(spot),
                    "{segment:x?} {spot:x?}"
                );
            }
        }
    }
}
