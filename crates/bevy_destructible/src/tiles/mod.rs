//! What has to be built again, cell by cell, for meshes and for colliders.
//!
//! Each cell's borders are kept as they were last built. Cells that an edit touched are read anew
//! and compared, so what is built from them learns exactly which borders came and went. Tiles that
//! were never built, or whose terrain was replaced, wait in a backlog until they are asked for.

mod change;
mod square;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::IRect;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use terrain_core::cells::{Border, CELLS, CellTracker, Touched};
use terrain_core::{Terrain, Tile};

pub(crate) use change::{Change, is_surface};
pub(crate) use square::{cell_of, in_units, point, rect, touch};
#[cfg(feature = "render")]
pub(crate) use {change::of_material, square::around};

/// Fewer tiles than this are built sooner than other threads can be woken.
const LEAST_PARALLEL: usize = 6;

/// Follows a terrain, and keeps a `T` for each of its tiles that holds solid.
#[derive(Default)]
pub(crate) struct Tiles<T> {
    tracker: CellTracker,
    kept: BTreeMap<Tile, Box<Kept<T>>>,
    due: BTreeMap<Tile, Due>,
    backlog: BTreeSet<Tile>,
    history: History,
}

#[derive(Default)]
struct Kept<T> {
    cells: [Vec<Border>; CELLS],
    built: T,
}

/// Cells of a tile, a bit for each.
#[derive(Clone, Copy, Default)]
struct Due {
    to_read: u16,
    /// Those that a neighbour may have seen in a state of which there is no record.
    unrecorded: u16,
    /// Whether its neighbours have seen it as it is.
    is_old_news: bool,
    /// Whether it is to be visited even if nothing changed.
    is_wanted: bool,
}

/// What the tiles that are built have seen of those in the backlog.
#[derive(Clone, Copy, Default, PartialEq)]
enum History {
    /// Their present state.
    #[default]
    Present,
    /// The state that is on record.
    Recorded,
    Unknown,
}

/// One tile to bring up to date.
pub(crate) struct Job<'a> {
    pub terrain: &'a Terrain,
    /// What it covers, in grid steps.
    pub square: IRect,
    pub cells: &'a [Vec<Border>; CELLS],
    /// Whether nothing was built for it before.
    pub is_new: bool,
    /// The changes in its cells.
    pub own: &'a [Change],
    /// Those, and the changes within reach of it.
    pub near: Vec<&'a Change>,
}

impl Job<'_> {
    /// Whether no solid is left in the tile, which is forgotten after this.
    #[cfg(feature = "render")]
    pub fn is_emptied(&self) -> bool {
        self.cells.iter().all(Vec::is_empty)
    }
}

impl<T: Default + Send + 'static> Tiles<T> {
    /// Notes what has changed. Returns true if tiles have other places now, and all is forgotten.
    pub fn follow(&mut self, terrain: &Terrain) -> bool {
        match self.tracker.update(terrain, self.kept.len() + self.backlog.len()) {
            Touched::Cells(touched) => {
                let late: BTreeSet<_> =
                    touched.iter().map(|it| it.0).filter(|it| self.backlog.contains(it)).collect();
                late.iter().for_each(|&tile| self.hasten(tile));
                for (tile, cells) in touched {
                    let due = self.due.entry(tile).or_default();
                    due.to_read |= cells;
                    due.unrecorded |= if late.contains(&tile) { cells } else { 0 };
                }
                false
            }
            Touched::All { tiles, is_retiled } => {
                if is_retiled {
                    self.kept.clear();
                }
                self.history = match (self.kept.is_empty(), self.backlog.is_empty()) {
                    (true, _) => History::Present,
                    (false, true) => History::Recorded,
                    (false, false) => History::Unknown,
                };
                self.due.clear();
                self.backlog.retain(|_| !is_retiled);
                self.backlog.extend(tiles.iter().chain(self.kept.keys()));
                is_retiled
            }
        }
    }

    /// The tiles that wait to be built.
    pub fn backlog(&self) -> &BTreeSet<Tile> {
        &self.backlog
    }

    /// Has a tile built next, if it is in the backlog.
    pub fn hasten(&mut self, tile: Tile) {
        if self.backlog.remove(&tile) {
            let unrecorded = if self.history == History::Unknown { u16::MAX } else { 0 };
            let (is_old_news, due) =
                (self.history == History::Present, self.due.entry(tile).or_default());
            *due = Due { to_read: u16::MAX, unrecorded, is_old_news, ..*due };
        }
    }

    /// Has the part of the backlog that touches `area` built next.
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    pub fn hasten_in(&mut self, area: IRect) {
        let few: Vec<_> = self.over(area).take(self.backlog.len() + 1).collect();
        let tiles = match few.len() > self.backlog.len() {
            true => {
                self.backlog.iter().copied().filter(|&it| touch(self.square(it), area)).collect()
            }
            false => few,
        };
        tiles.into_iter().for_each(|tile| self.hasten(tile));
    }

    /// Has the whole backlog built next.
    pub fn hasten_all(&mut self) {
        while let Some(&tile) = self.backlog.first() {
            self.hasten(tile);
        }
    }

    /// Has the tiles that are built and touch `area` visited next, whether or not they changed.
    #[cfg(feature = "render")]
    pub fn revisit(&mut self, area: IRect) {
        for tile in self.over(area).filter(|tile| self.kept.contains_key(tile)) {
            self.due.entry(tile).or_default().is_wanted = true;
        }
    }

    /// The places of the tiles that touch a box, whether or not they hold anything.
    fn over(&self, area: IRect) -> impl Iterator<Item = Tile> + use<T> {
        self.tracker.tiles_over([area.min.into(), area.max.into()])
    }

    /// What a tile covers, in grid steps.
    pub fn square(&self, tile: Tile) -> IRect {
        rect(self.tracker.square(tile))
    }

    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    pub fn get(&self, tile: Tile) -> Option<&T> {
        self.kept.get(&tile).map(|kept| &kept.built)
    }

    /// Does `work` on each tile that is due and changed, or is within `reach` grid steps of a change,
    /// and returns the results in order. A tile that is left empty is then forgotten.
    pub fn build<R: Send + 'static>(
        &mut self,
        terrain: &Terrain,
        reach: i32,
        work: impl Fn(&mut T, Job) -> R + Sync,
    ) -> Vec<(Tile, R)> {
        let (mut open, mut own, mut idle) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for Reading { tile, due, is_new, kept, changes } in self.read(terrain) {
            if !is_new || !changes.is_empty() {
                idle.extend((changes.is_empty() && !due.is_wanted).then_some(tile));
                open.insert(tile, (is_new, kept));
                own.insert(tile, (due.is_old_news, changes));
            }
        }

        let mut near: BTreeMap<Tile, Vec<&Change>> = BTreeMap::new();
        for (&home, (is_old_news, changes)) in &own {
            for change in changes {
                let is_news = !is_old_news || change.is_unrecorded;
                let reached = self.over(change.bounds.inflate(if is_news { reach } else { 0 }));
                for tile in reached.filter(|&tile| is_news || tile == home) {
                    near.entry(tile).or_default().push(change);
                }
            }
        }
        for tile in near.keys() {
            open.extend(self.kept.remove(tile).map(|kept| (*tile, (false, kept))));
        }
        for tile in idle.into_iter().filter(|tile| !near.contains_key(tile)) {
            self.kept.extend(open.remove(&tile).map(|(_, kept)| (tile, kept)));
        }

        let jobs = open.into_iter().map(|(tile, it)| (tile, it, near.remove(&tile)));
        let done = in_parallel(jobs.collect(), |(tile, (is_new, mut kept), near)| {
            let Kept { cells, built } = &mut *kept;
            let own = own.get(&tile).map_or(&[][..], |(_, changes)| changes);
            let (square, near) = (rect(self.tracker.square(tile)), near.unwrap_or_default());
            let result = work(built, Job { terrain, square, cells, is_new, own, near });
            (tile, kept, result)
        });
        let keep = |(tile, kept, result): (Tile, Box<Kept<T>>, R)| {
            if kept.cells.iter().any(|borders| !borders.is_empty()) {
                self.kept.insert(tile, kept);
            }
            (tile, result)
        };
        done.into_iter().map(keep).collect()
    }

    /// Takes out the tiles that are due, and reads their cells.
    fn read(&mut self, terrain: &Terrain) -> Vec<Reading<T>> {
        let due = std::mem::take(&mut self.due).into_iter();
        let taken = due.map(|(tile, due)| (tile, due, self.kept.remove(&tile))).collect();
        let tracker = &self.tracker;
        in_parallel(taken, |(tile, due, kept)| {
            let (is_new, mut kept) = (kept.is_none(), kept.unwrap_or_default());
            let compare = |cell: usize| {
                let new = tracker.read(terrain, tile, cell);
                let old = std::mem::replace(&mut kept.cells[cell], new);
                let whole = || cell_of(rect(tracker.square(tile)), cell);
                let unrecorded = (due.unrecorded >> cell & 1 == 1).then(whole);
                Change::between(cell, &old, &kept.cells[cell], unrecorded)
            };
            let cells = (0..CELLS).filter(|cell| due.to_read >> cell & 1 == 1);
            let changes = cells.filter_map(compare).collect();
            Reading { tile, due, is_new, kept, changes }
        })
    }
}

struct Reading<T> {
    tile: Tile,
    due: Due,
    is_new: bool,
    kept: Box<Kept<T>>,
    changes: Vec<Change>,
}

pub(crate) fn in_parallel<A: Send, R: Send + 'static>(
    items: Vec<A>,
    work: impl Fn(A) -> R + Sync,
) -> Vec<R> {
    if items.len() < LEAST_PARALLEL {
        return items.into_iter().map(work).collect();
    }
    let work = &work;
    ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
        for item in items {
            scope.spawn(async move { work(item) });
        }
    })
}
