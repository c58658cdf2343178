//! The sparse index that holds a terrain's edges.
//!
//! No edge crosses a cell's wall. A cell holds the *inner* edges, which pass through it, and the
//! material at its lower left corner; from those two the material anywhere in it follows. An edge
//! that lies along a wall is a *seam*. Seams are derived from the cells on both sides, and stored in
//! both. A cell with no edge of either kind is absent, and is filled with the corner material of
//! the next cell in its row, or with air if there is none.

mod arena;
mod build;
mod diff;
mod journal;
mod totals;
mod wall;

use std::ops::Range;

use crate::grid::{CellBox, CellEdge, CellKey, GridEdge, Probe, Quad, Spot, SpotBox, Wall, ones};
use crate::values::MaterialId;
use arena::{Arena, Block};
pub(crate) use diff::Diff;
pub(crate) use journal::Journal;
pub(crate) use totals::Totals;
pub(crate) use wall::{Mark, stretches};

#[derive(Clone, Copy, Debug)]
struct Slot {
    col: i16,
    corner: MaterialId,
    class: u8,
    start: u32,
    inner: u32,
    len: u32,
}

impl Slot {
    fn block(&self) -> Block {
        Block { start: self.start, class: self.class }
    }

    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// The contents of a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell<'a> {
    pub key: CellKey,
    /// The material beside the left wall, just above the corner.
    pub corner: MaterialId,
    /// The inner edges and then the seams of all four walls, in no other order.
    pub edges: &'a [CellEdge],
    inner: usize,
}

impl<'a> Cell<'a> {
    pub fn inner(self) -> &'a [CellEdge] {
        &self.edges[..self.inner]
    }

    pub fn seams(self) -> &'a [CellEdge] {
        &self.edges[self.inner..]
    }

    pub fn seams_on(self, wall: Wall) -> impl Iterator<Item = CellEdge> + 'a {
        self.seams().iter().copied().filter(move |edge| edge.wall() == Some(wall))
    }

    pub fn owned_seams(self) -> impl Iterator<Item = CellEdge> + 'a {
        self.seams().iter().copied().filter(|edge| edge.wall().is_some_and(Wall::is_owned))
    }

    /// The edges that belong to this cell and to no other.
    pub fn owned(self) -> impl Iterator<Item = GridEdge> + 'a {
        self.inner()
            .iter()
            .copied()
            .chain(self.owned_seams())
            .map(move |edge| edge.global(self.key))
    }

    /// What going from the corner to `probe` adds to the material.
    pub fn jumps_to(self, probe: Probe) -> i32 {
        // Only the edges along the bottom and under the probe can count.
        let foot = Spot::new(probe.x / 2, 0);
        let along = SpotBox { min: Spot::new(0, 0), max: foot };
        let up = SpotBox { min: foot, max: Spot::new(foot.x(), probe.y / 2) };
        let mut sum = 0_i32;
        for edges in self.inner().chunks(64) {
            for at in ones(Quad::bits(edges, |quad| quad.overlapping(along) | quad.overlapping(up)))
            {
                sum = sum
                    .wrapping_add(edges[at].segment.crossings_to(probe) * edges[at].sides.jump());
            }
        }
        sum
    }
}

#[derive(Clone, Default)]
pub(crate) struct Index {
    /// Each row's cells, sorted by column.
    rows: Vec<Vec<Slot>>,
    first_row: i32,
    arena: Arena,
    reach: Option<CellBox>,
}

impl Index {
    /// The smallest box around all stored cells.
    pub fn reach(&self) -> Option<CellBox> {
        self.reach
    }

    /// How many cells are stored.
    pub fn cell_count(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    fn slots(&self, row: i32) -> &[Slot] {
        self.rows.get((row - self.first_row) as usize).map_or(&[], Vec::as_slice)
    }

    /// The position in `slots` of the first cell at or past `col`.
    fn seek(slots: &[Slot], col: i32) -> usize {
        slots.partition_point(|slot| i32::from(slot.col) < col)
    }

    fn view(&self, row: i32, slot: &Slot) -> Cell<'_> {
        let key = CellKey { row, col: slot.col.into() };
        Cell {
            key,
            corner: slot.corner,
            edges: &self.arena.edges[slot.range()],
            inner: slot.inner as usize,
        }
    }

    /// The stored cells from `key` to the end of its row.
    pub fn row_from(&self, key: CellKey) -> impl Iterator<Item = Cell<'_>> {
        let slots = self.slots(key.row);
        slots[Self::seek(slots, key.col)..].iter().map(move |slot| self.view(key.row, slot))
    }

    /// Any cell. One that is absent has no edges.
    pub fn cell(&self, key: CellKey) -> Cell<'_> {
        Self::cell_before(key, self.row_from(key).next())
    }

    /// The cell at `key`, given the first stored cell at or past it in its row.
    pub fn cell_before(key: CellKey, next: Option<Cell<'_>>) -> Cell<'_> {
        match next {
            Some(cell) if cell.key == key => cell,
            _ => Cell {
                key,
                corner: next.map_or(MaterialId::AIR, |cell| cell.corner),
                edges: &[],
                inner: 0,
            },
        }
    }

    /// The stored cells in `window`, in order.
    pub fn cells_in(&self, window: CellBox) -> impl Iterator<Item = Cell<'_>> {
        let rows = window.min.row.max(self.first_row)
            ..(window.max.row + 1).min(self.first_row + self.rows.len() as i32);
        rows.flat_map(move |row| {
            self.row_from(CellKey { row, col: window.min.col })
                .take_while(move |cell| cell.key.col <= window.max.col)
        })
    }

    /// Starts to load the cells of a small `window` into the processor's cache. On a large map, the
    /// waits for memory then overlap instead of adding up.
    pub fn prefetch(&self, CellBox { min, max }: CellBox) {
        const SMALL: usize = 4;
        const CACHED_ANYWAY: usize = 1 << 17;
        const EDGES_IN_A_LINE: usize = 64 / size_of::<CellEdge>();
        let (rows, columns) = ((max.row - min.row + 1) as usize, (max.col - min.col + 1) as usize);
        if self.arena.edges.len() < CACHED_ANYWAY || rows.max(columns) > SMALL {
            return;
        }
        let starts: [&[Slot]; SMALL] = std::array::from_fn(|i| {
            let slots = self.slots(max.row.min(min.row + i as i32));
            &slots[Self::seek(slots, min.col)..]
        });
        for slot in starts[..rows].iter().flat_map(|slots| slots.iter().take(columns)) {
            let lines = self.arena.edges[slot.start as usize..].iter().step_by(EDGES_IN_A_LINE);
            lines.take(6).for_each(|edge| _ = std::hint::black_box(edge.segment.a));
        }
    }

    /// All stored cells, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.reach.into_iter().flat_map(|reach| self.cells_in(reach))
    }

    /// Every edge once, with `a < b`.
    pub fn edges(&self) -> impl Iterator<Item = GridEdge> {
        self.cells().flat_map(Cell::owned)
    }

    fn row_mut(&mut self, row: i32) -> &mut Vec<Slot> {
        if self.rows.is_empty() {
            self.first_row = row;
        }
        if row < self.first_row {
            let missing = (self.first_row - row) as usize;
            self.rows.splice(..0, std::iter::repeat_n(Vec::new(), missing));
            self.first_row = row;
        }
        let at = (row - self.first_row) as usize;
        if at >= self.rows.len() {
            self.rows.resize(at + 1, Vec::new());
        }
        &mut self.rows[at]
    }

    /// Stores empty cells at `keys`, which are sorted and absent. Each must then be written, and
    /// [pruned](Self::prune) if it stays empty.
    pub fn insert(&mut self, keys: &[CellKey]) {
        for keys in keys.chunk_by(|a, b| a.row == b.row) {
            let (first, last) = (keys[0], keys[keys.len() - 1]);
            let window = CellBox { min: first, max: last };
            self.reach = Some(self.reach.map_or(window, |reach| reach.union(window)));
            let mut slots = std::mem::take(self.row_mut(first.row));
            // Merging from the back moves each old cell once, however many are new.
            let mut unmoved = slots.len();
            let blank =
                Slot { col: 0, corner: MaterialId::AIR, class: 0, start: 0, inner: 0, len: 0 };
            slots.resize(unmoved + keys.len(), blank);
            for (before, key) in keys.iter().enumerate().rev() {
                let at = Self::seek(&slots[..unmoved], key.col);
                slots.copy_within(at..unmoved, at + before + 1);
                let Block { start, class } = self.arena.allocate(0);
                slots[at + before] = Slot { col: key.col as i16, class, start, ..blank };
                unmoved = at;
            }
            *self.row_mut(first.row) = slots;
        }
    }

    /// Removes those of the sorted `keys` that have no edges.
    pub fn prune(&mut self, keys: &[CellKey]) {
        let Some(CellBox { min, max }) = self.reach else { return };
        let mut may_shrink = false;
        for keys in keys.chunk_by(|a, b| a.row == b.row) {
            let (row, last) = (keys[0].row, keys[keys.len() - 1]);
            let slots = &mut self.rows[(row - self.first_row) as usize];
            let range = Self::seek(slots, keys[0].col)..Self::seek(slots, last.col + 1);
            for slot in slots.extract_if(range, |slot| slot.len == 0) {
                self.arena.release(slot.block());
                may_shrink |= [min.col, max.col].contains(&slot.col.into());
            }
            may_shrink |= slots.is_empty();
        }
        if may_shrink {
            let ends = (min.row..=max.row).filter_map(|row| {
                let key = |slot: &Slot| CellKey { row, col: slot.col.into() };
                let slots = self.slots(row);
                Some(CellBox { min: key(slots.first()?), max: key(slots.last()?) })
            });
            self.reach = ends.reduce(CellBox::union);
        }
    }

    /// Opens a stored cell for writing.
    pub fn cell_mut(&mut self, key: CellKey) -> CellMut<'_> {
        let slots = &mut self.rows[(key.row - self.first_row) as usize];
        let at = Self::seek(slots, key.col);
        debug_assert_eq!(i32::from(slots[at].col), key.col);
        CellMut { slot: &mut slots[at], arena: &mut self.arena }
    }

    /// Whether the cell is stored, even if it is empty for now.
    pub fn contains(&self, key: CellKey) -> bool {
        self.row_from(key).next().is_some_and(|cell| cell.key == key)
    }
}

/// A stored cell that is being written.
pub(crate) struct CellMut<'a> {
    slot: &'a mut Slot,
    arena: &'a mut Arena,
}

impl CellMut<'_> {
    pub fn edges(&self) -> &[CellEdge] {
        &self.arena.edges[self.slot.range()]
    }

    pub fn set_corner(&mut self, corner: MaterialId) {
        self.slot.corner = corner;
    }

    /// Changes the number of edges, keeping those that fit, and returns them all.
    fn resize(&mut self, len: usize) -> &mut [CellEdge] {
        if len > self.slot.block().capacity() {
            let block = self.arena.allocate(len);
            self.arena.edges.copy_within(self.slot.range(), block.start as usize);
            self.arena.release(self.slot.block());
            (self.slot.start, self.slot.class) = (block.start, block.class);
        }
        self.slot.len = len as u32;
        &mut self.arena.edges[self.slot.range()]
    }

    /// Replaces all edges. The seams must come last.
    pub fn set_edges(&mut self, edges: &[CellEdge]) {
        self.resize(edges.len()).copy_from_slice(edges);
        self.slot.inner = edges.partition_point(|edge| edge.wall().is_none()) as u32;
    }

    /// Removes the inner edges at the ascending positions `removed`, and adds the inner edges `added`.
    pub fn splice(&mut self, removed: &[u32], added: &[CellEdge]) {
        let (mut inner, seams) =
            (self.slot.inner as usize, self.slot.inner as usize..self.slot.len as usize);
        let edges = self.resize(seams.end + added.len().saturating_sub(removed.len()));
        for &at in removed.iter().rev() {
            inner -= 1;
            edges[at as usize] = edges[inner];
        }
        let end = inner + added.len();
        if !seams.is_empty() {
            edges.copy_within(seams.clone(), end);
        }
        edges[inner..end].copy_from_slice(added);
        (self.slot.inner, self.slot.len) = (end as u32, (end + seams.len()) as u32);
    }
}
