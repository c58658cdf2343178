//! One allocation for the edges of all cells, so that an edit seldom needs the heap.

use crate::grid::{CellEdge, Spot};

/// Room for `4 << class` edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub start: u32,
    pub class: u8,
}

impl Block {
    pub fn capacity(self) -> usize {
        4 << self.class
    }
}

#[derive(Clone, Default)]
pub(super) struct Arena {
    pub edges: Vec<CellEdge>,
    /// For each class, one past the start of a free block, or 0. The first edge of a free block
    /// points to the next in the same way.
    free: [u32; 30],
}

impl Arena {
    pub fn allocate(&mut self, len: usize) -> Block {
        let class = len.max(4).next_power_of_two().trailing_zeros() as u8 - 2;
        let head = &mut self.free[usize::from(class)];
        if let Some(start) = head.checked_sub(1) {
            *head = self.edges[start as usize].segment.a.0;
            return Block { start, class };
        }
        let block = Block { start: self.edges.len() as u32, class };
        self.edges.resize(self.edges.len() + block.capacity(), CellEdge::default());
        block
    }

    pub fn release(&mut self, block: Block) {
        let head = &mut self.free[usize::from(block.class)];
        self.edges[block.start as usize].segment.a = Spot(*head);
        *head = block.start + 1;
    }
}
