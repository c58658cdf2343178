//! The hashes that checksums are made of. Saved terrains depend on them, so they cannot change.

use super::edge::GridEdge;

/// A bijection that spreads every bit over all the others.
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits ^ bits >> 32
}

impl GridEdge {
    /// A checksum holds the sum of these.
    pub fn fingerprint(self) -> u64 {
        let sides = u64::from(self.sides.left.0) << 16
            | u64::from(self.sides.right.0) << 8
            | self.sides.surface as u64;
        mix(mix(self.a.bits() ^ sides.wrapping_mul(0x9e37_79b9_7f4a_7c15))
            .wrapping_add(self.b.bits()))
    }
}
