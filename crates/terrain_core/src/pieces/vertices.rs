//! The vertices that an edit touched, each with a number.
//!
//! Half of all look-ups miss, at random. This table is so sparse that the first slot nearly always
//! answers, and a hit and a miss take the same branches.

use crate::grid::GridPoint;

/// The number of a vertex that has been given none.
pub(super) const NONE: u32 = u32::MAX;
/// No point in range has these bits.
const VACANT: u64 = 0;

#[derive(Default)]
pub(super) struct Vertices {
    keys: Vec<u64>,
    /// By slot.
    pub numbers: Vec<u32>,
    /// The slots to empty, some of them twice.
    taken: Vec<u32>,
    shift: u32,
}

impl Vertices {
    /// Empties the table, and makes room for the ends of so many edges.
    pub fn reset(&mut self, edges: usize) {
        for slot in self.taken.drain(..) {
            (self.keys[slot as usize], self.numbers[slot as usize]) = (VACANT, NONE);
        }
        let slots = (3 * edges).max((16 * edges).clamp(2, 4096)).next_power_of_two();
        if self.keys.len() < slots {
            self.keys.resize(slots, VACANT);
            self.numbers.resize(slots, NONE);
        }
        self.shift = 64 - slots.ilog2();
    }

    /// The slot that has the point, or the vacant one in which it belongs.
    #[inline]
    pub fn slot(&self, point: GridPoint) -> usize {
        let key = point.bits();
        let mut slot = point.bucket(self.shift);
        while self.keys[slot].min(self.keys[slot] ^ key) != VACANT {
            slot = if slot + 1 == self.keys.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline]
    pub fn is_taken(&self, slot: usize) -> bool {
        self.keys[slot] != VACANT
    }

    /// Returns the point's slot.
    #[inline]
    pub fn insert(&mut self, point: GridPoint) -> usize {
        let slot = self.slot(point);
        self.keys[slot] = point.bits();
        self.taken.push(slot as u32);
        slot
    }
}
