//! Four segments of a cell side by side, so that one instruction tests them all.
//!
//! A [`Spot`] is two 16-bit numbers, and [`CellSegment::orient`] is the dot product of two such pairs,
//! which every vector unit has an instruction for. Each test gives a bit for each segment.

use bytemuck::cast;
use wide::{CmpEq, CmpGt, i16x8, i32x4, u32x4};

use super::CELL;
use super::cell::Spot;
use super::edge::CellEdge;
use super::segment::{CellSegment, SpotBox};

fn splat(spot: Spot) -> i16x8 {
    cast(i32x4::splat(spot.0.cast_signed()))
}

fn x_of(spots: i16x8) -> i32x4 {
    cast::<_, i32x4>(spots) >> 16_i32
}

fn bits(lanes: i32x4) -> u64 {
    u64::from(lanes.move_mask().cast_unsigned())
}

/// Where both coordinates, or all 32 bits, are zero.
fn is_zero(lanes: i16x8) -> i32x4 {
    cast::<_, i32x4>(lanes).cmp_eq(i32x4::ZERO)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Quad {
    a: i16x8,
    b: i16x8,
}

impl Quad {
    /// The `items` in fours, each with a bit for those that are there. The last is repeated to fill up.
    #[inline]
    pub fn each<T: Copy>(
        items: &[T],
        segment: impl Fn(T) -> CellSegment,
        mut visit: impl FnMut(Self, u64),
    ) {
        let pack = |four: [T; 4]| {
            let [p, q, r, s] =
                [segment(four[0]), segment(four[1]), segment(four[2]), segment(four[3])];
            Self { a: cast([p.a.0, q.a.0, r.a.0, s.a.0]), b: cast([p.b.0, q.b.0, r.b.0, s.b.0]) }
        };
        let (whole, rest) = items.as_chunks();
        whole.iter().for_each(|&four| visit(pack(four), 0b1111));
        if let Some(&last) = rest.last() {
            visit(pack([rest[0], rest[rest.len() / 2], last, last]), (1 << rest.len()) - 1);
        }
    }

    /// A bit for each of at most 64 edges that passes the test.
    #[inline]
    pub fn bits(edges: &[CellEdge], mut test: impl FnMut(Self) -> u64) -> u64 {
        let (mut bits, mut shift) = (0, 0);
        let gather = |quad, present: u64| {
            (bits, shift) = (bits | (test(quad) & present) << shift, shift + 4);
        };
        Self::each(edges, |edge| edge.segment, gather);
        bits
    }

    /// Those whose boxes overlap `span`.
    #[inline]
    pub fn overlapping(self, span: SpotBox) -> u64 {
        bits(is_zero(self.beyond(splat(span.min), splat(span.max))))
    }

    /// Set in each coordinate in which a segment is wholly outside a box.
    #[inline]
    fn beyond(self, min: i16x8, max: i16x8) -> i16x8 {
        self.a.min(self.b).cmp_gt(max) | min.cmp_gt(self.a.max(self.b))
    }

    /// Those with an end at `spot`.
    #[inline]
    pub fn ending_at(self, spot: Spot) -> u64 {
        let spot: i32x4 = cast(splat(spot));
        bits(spot.cmp_eq(cast::<_, i32x4>(self.a)) | spot.cmp_eq(cast::<_, i32x4>(self.b)))
    }

    /// Those that lie along a wall.
    #[inline]
    pub fn on_walls(self) -> u64 {
        let off_wall = (self.a ^ self.b) | (self.a & i16x8::splat(CELL as i16 - 1));
        bits(!is_zero(off_wall.cmp_eq(i16x8::ZERO)))
    }

    /// Those that run less than so many steps both in x and in y.
    #[inline]
    pub fn shorter_than(self, steps: i16) -> u64 {
        bits(is_zero((self.b - self.a).abs().cmp_gt(i16x8::splat(steps - 1))))
    }

    /// Those with both ends nearer to `center` than `inner`, and those that are too short to come
    /// within `outer` of it. The two radii are squared, and the centre's coordinates may be negative.
    #[inline]
    pub fn within_and_beyond(self, center: Spot, inner: i32, outer: i32) -> (u64, u64) {
        let square = |offsets: i16x8| offsets.dot(offsets);
        let (a, b) = (square(self.a - splat(center)), square(self.b - splat(center)));
        let (inner, dip) = (i32x4::splat(inner), (square(self.b - self.a) >> 2_i32) + 1);
        let is_beyond = |end: i32x4| (end - dip).cmp_gt(i32x4::splat(outer));
        (bits(inner.cmp_gt(a) & inner.cmp_gt(b)), bits(is_beyond(a) & is_beyond(b)))
    }

    /// Those whose middles are level with or right of `x`.
    #[inline]
    pub fn past(self, x: i32) -> u64 {
        bits(self.middles().cmp_gt(i32x4::splat(2 * x - 1)))
    }

    /// The x of each middle, in half steps.
    #[inline]
    fn middles(self) -> i32x4 {
        x_of(self.a) + x_of(self.b)
    }
}

/// One segment, laid out to be tested against quads.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    a: i16x8,
    b: i16x8,
    min: i16x8,
    max: i16x8,
    normal: i16x8,
    reach: i32x4,
}

impl Ruler {
    #[inline]
    pub fn new(segment: CellSegment) -> Self {
        let (a, b) = (splat(segment.a), splat(segment.b));
        let (min, max, course) = (a.min(b), a.max(b), cast::<_, u32x4>(b - a));
        let swapped: i16x8 = cast(course << 16_u32 | course >> 16_u32);
        let reach = (max - min).dot(i16x8::splat(1)) | i32x4::splat(1);
        Self { a, b, min, max, normal: swapped * splat(Spot::new(-1, 1)), reach }
    }

    #[inline]
    fn orient(self, spots: i16x8) -> i32x4 {
        (spots - self.a).dot(self.normal)
    }

    /// Those that overlap its box, and are not all over two steps to one side of its line.
    #[inline]
    pub fn near(self, quad: Quad) -> u64 {
        let (a, b, far) = (self.orient(quad.a), self.orient(quad.b), self.reach + self.reach);
        let aside = a.cmp_gt(far) & b.cmp_gt(far) | (-far).cmp_gt(a) & (-far).cmp_gt(b);
        bits(is_zero(quad.beyond(self.min, self.max) | cast::<_, i16x8>(aside)))
    }

    /// Those whose middles it lies under, as [`CellSegment::crossings_to`] counts that.
    /// A middle that is on it may count either way.
    #[inline]
    pub fn under(self, quad: Quad) -> u64 {
        let is_before = |end: i16x8| (x_of(end) << 1_i32).cmp_gt(quad.middles());
        let is_on_left = (self.orient(quad.a) + self.orient(quad.b)).cmp_gt(i32x4::ZERO);
        bits((is_before(self.a) ^ is_before(self.b)) & (is_before(self.a) ^ is_on_left))
    }

    /// Those with an end that [is close](CellSegment::is_close) to it, and is not one of its own.
    #[inline]
    pub fn grazed(self, quad: Quad) -> u64 {
        let is_grazed = |ends: i16x8| {
            let offset = self.orient(ends);
            let is_clear = offset.cmp_gt(self.reach)
                | (-self.reach).cmp_gt(offset)
                | is_zero(ends ^ self.a)
                | is_zero(ends ^ self.b);
            is_zero(ends.cmp_gt(self.max) | self.min.cmp_gt(ends) | cast::<_, i16x8>(is_clear))
        };
        bits(is_grazed(quad.a) | is_grazed(quad.b))
    }
}

/// The position of each set bit, from the lowest.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
