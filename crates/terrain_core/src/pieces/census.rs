//! Counts the pieces that an edit made or joined, without looking at the rest of the map.
//!
//! Each piece has one outer ring. Outer rings less holes is the sum of the rings' turning numbers,
//! whose change shows at the vertices that the edit touched. Outer rings plus holes changes only
//! if the edit connects the untouched *paths* between those vertices differently. Only then are the
//! paths walked, all in step, and where the longest leads follows from the others.

use smallvec::{SmallVec, smallvec};

use super::outline::{CLOSED, Starts};
use super::vertices::{NONE, Vertices};
use crate::contour::is_sharper_left;
use crate::grid::{CellBox, CellKey, GridBox, GridEdge, GridPoint, Quad, SpotBox, ones};
use crate::index::{Cell, Diff, Index};

const OLD: usize = 0;
const NEW: usize = 1;

/// An exposed edge at a touched vertex, with solid on its left.
#[derive(Clone, Copy)]
struct Link {
    a: GridPoint,
    b: GridPoint,
    /// Whether it exists before and after the edit.
    exists: [bool; 2],
    /// The next link that leaves `a`.
    sibling: u32,
    /// The slot of `b`, which has the first link that leaves it.
    onward: u32,
    /// Set from the start on unchanged links, where following stops.
    followed: bool,
}

/// A trail of edges: where it leads, twice the area that it sweeps, and its box.
#[derive(Clone, Copy)]
struct Trail {
    to: u32,
    area: i64,
    extent: GridBox,
}

impl Trail {
    const EMPTY: Self = Self { to: NONE, area: 0, extent: GridBox::EMPTY };

    fn push(&mut self, a: GridPoint, b: GridPoint) {
        self.area = self.area.wrapping_add(a.cross(b));
        self.extent.include(b);
    }
}

/// What the census found.
pub(crate) struct Count {
    /// The change in the number of pieces.
    pub delta: i32,
    /// If a piece may have been split: a box around all of its parts but one. It can be empty.
    pub split: Option<GridBox>,
    /// Whether it is plain that all solid with a new surface was one piece.
    pub has_one_parent: bool,
    /// Whether the edit changed at most one stretch of one ring, and otherwise only made holes.
    pub is_dent: bool,
}

/// A ring whose whole length is known: one of its edges, and twice its area.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub edge: [GridPoint; 2],
    pub area: i64,
}

/// The new rings after a split, of which all but one are outer rings of known size.
pub(super) struct Severed {
    pub rings: SmallVec<[Loop; 8]>,
    /// An edge of the other ring. Its part comes from a piece that each of theirs comes from, if they
    /// come from any.
    pub stem: [GridPoint; 2],
}

#[derive(Default)]
pub(crate) struct Census {
    /// For each touched vertex, the first link that leaves it.
    vertices: Vertices,
    links: Vec<Link>,
    cells: Vec<CellKey>,
    /// The last link of each path, sorted by its end and then its start.
    arrivals: Vec<u32>,
    /// For each arrival, the old and the new way on to the first link of a path.
    bridges: [Vec<Trail>; 2],
    /// For the first link of each path, the path, leading to the position of its arrival.
    paths: Vec<Trail>,
    walkers: Vec<(u32, GridPoint, GridPoint)>,
    seen: Vec<bool>,
    /// The old and the new rings that have paths, each if its whole length is known.
    rings: [Vec<Option<Trail>>; 2],
    /// For each arrival, its old and its new ring.
    ring_of: [Vec<u32>; 2],
    /// The old and the new rings that are made of changed links alone.
    loops: [Vec<Loop>; 2],
    has_walked: bool,
    starts: Starts,
}

/// The rings through touched vertices, in one state.
struct Tally {
    rings: i32,
    turning: i32,
    /// How many of the rings are outer ones made of changed edges alone.
    islands: i32,
    /// Boxes around the holes and the outer rings that may border on a part of a split piece.
    extents: [GridBox; 2],
}

impl Tally {
    fn note(&mut self, ring: Trail) {
        self.extents[usize::from(ring.area > 0)].merge(ring.extent);
    }
}

impl Census {
    /// The index is in its state after the edit, and `extent` is around all that changed.
    ///
    /// A ring through the edit alternates between untouched *paths* and *bridges* of changed edges.
    /// Here a cut through a bar swaps the ends of two bridges, and one ring becomes two:
    ///
    /// ```text
    ///            .<---- p <=== q <----.              .<---- p      q <----.
    ///    path A  |      old bridges   |  path B      |      ^ new  |      |
    ///            '----> r ===> s ---->'              '----> r      v s -->'
    /// ```
    ///
    /// Invariant: pieces = (rings + turning) / 2, as an outer ring turns by +1 and a hole by -1. Paths
    /// are the same in both states, so their turning cancels, and if every bridge leads where it did,
    /// so does the number of rings that have paths.
    pub fn take(&mut self, index: &Index, diff: &Diff, extent: GridBox) -> Count {
        self.gather(index, diff, extent);
        let [mut old, mut new] = [OLD, NEW].map(|state| self.follow(state));
        // A piece is split where one of its rings is divided, or where a new ring goes around part of it.
        let (mut is_divided, mut is_joined) = (false, false);
        let (mut known_gain, mut has_one_parent) = (0, false);
        self.has_walked =
            self.bridges[OLD].iter().zip(&self.bridges[NEW]).any(|(old, new)| old.to != new.to);
        if self.has_walked {
            self.walk(index, extent);
            old.rings += self.close_rings(OLD);
            has_one_parent = old.rings == 1 && new.rings == 0;
            new.rings += self.close_rings(NEW);
            let outer = |state: usize| {
                self.rings[state].iter().flatten().filter(|ring| ring.area > 0).count() as i32
            };
            known_gain = outer(NEW) - outer(OLD);
            is_divided = self.is_any_ring_shared(OLD, NEW);
            is_joined = self.is_any_ring_shared(NEW, OLD);
            self.rings[NEW].iter().flatten().for_each(|&ring| new.note(ring));
        }
        let delta = (new.rings + new.turning - old.rings - old.turning) / 2;
        let [holes, mut parts] = new.extents;
        // If the ring that was not walked has become an outer one, it is an island in one of the holes.
        // It can be one too if it was an outer ring already, and a part of its piece has been welded
        // to the solid around.
        let unwalked_gain = delta + old.islands - new.islands - known_gain;
        if unwalked_gain > 0 || (unwalked_gain == 0 && is_joined) {
            parts.merge(holes);
        }
        let is_split = is_divided || new.islands > 0 || delta + old.islands > 0;
        let is_dent = self.arrivals.len() <= 1 && old.rings == 0 && !is_split;
        Count { delta, split: is_split.then_some(parts), has_one_parent, is_dent }
    }

    /// After [`Self::take`], if the split was as plain as that.
    pub(super) fn severed(&self) -> Option<Severed> {
        let edge_of = |arrival: usize| {
            let Link { a, b, .. } = self.links[self.arrivals[arrival] as usize];
            [a, b]
        };
        let mut rings: SmallVec<[Loop; 8]> = SmallVec::from_slice(&self.loops[NEW]);
        // A part with no old edge may come from any piece that was touched.
        let is_any_bare = !rings.is_empty();
        let stem = if self.has_walked {
            let unwalked = self.rings[NEW].iter().position(Option::is_none)? as u32;
            let pairs = || self.ring_of[OLD].iter().zip(&self.ring_of[NEW]);
            let mut feeds_stem: SmallVec<[bool; 16]> = smallvec![false; self.rings[OLD].len()];
            pairs().for_each(|(&old, &new)| feeds_stem[old as usize] |= new == unwalked);
            let mut kin: SmallVec<[_; 16]> = smallvec![None; self.rings[NEW].len()];
            for (arrival, (&old, &new)) in pairs().enumerate() {
                if feeds_stem[old as usize] {
                    kin[new as usize] = Some(edge_of(arrival));
                } else if is_any_bare {
                    return None;
                }
            }
            for (ring, edge) in self.rings[NEW].iter().zip(kin) {
                let edge = edge?;
                rings.extend(ring.map(|ring| Loop { edge, area: ring.area }));
            }
            self.walkers.first().map(|&(_, a, b)| [a, b])?
        } else {
            (self.arrivals.len() == 1).then(|| edge_of(0))?
        };
        let has_lost_an_island = self.loops[OLD].iter().any(|ring| ring.area > 0);
        let is_plain =
            rings.iter().all(|ring| ring.area > 0) && !(is_any_bare && has_lost_an_island);
        is_plain.then_some(Severed { rings, stem })
    }

    /// Whether the paths of some ring in `state` are on several rings in the `other` state.
    fn is_any_ring_shared(&self, state: usize, other: usize) -> bool {
        let mut heirs: SmallVec<[u32; 8]> = smallvec![NONE; self.rings[state].len()];
        self.ring_of[state].iter().zip(&self.ring_of[other]).any(|(&ring, &heir)| {
            ![NONE, heir].contains(&std::mem::replace(&mut heirs[ring as usize], heir))
        })
    }

    /// Collects the exposed edges, old and new, at every vertex of one that changed.
    fn gather(&mut self, index: &Index, diff: &Diff, extent: GridBox) {
        let Self { vertices, links, cells, .. } = self;
        vertices.reset(diff.removed.len() + diff.added.len());
        links.clear();
        cells.clear();
        self.arrivals.clear();
        // Around an everyday edit, reading every cell costs less than finding out which to read.
        let CellBox { min, max } = extent.cells();
        let is_small = (max.row - min.row).max(max.col - min.col) < 4;
        for (edges, exists) in [(&diff.removed, [true, false]), (&diff.added, [false, true])] {
            for edge in edges.iter().filter(|edge| edge.sides.is_exposed()) {
                let GridEdge { a, b, .. } = edge.solid_left();
                let (start, onward) = (vertices.insert(a), vertices.insert(b) as u32);
                let sibling = std::mem::replace(&mut vertices.numbers[start], links.len() as u32);
                links.push(Link { a, b, exists, sibling, onward, followed: false });
                if !is_small {
                    let window = edge.extent().cells();
                    if window.min != window.max || cells.last() != Some(&window.min) {
                        cells.extend(window.keys());
                    }
                }
            }
        }
        if is_small {
            index.cells_in(extent.cells()).for_each(|cell| self.gather_in(cell, extent));
        } else {
            self.cells.sort_unstable();
            self.cells.dedup();
            (0..self.cells.len()).for_each(|i| self.gather_in(index.cell(self.cells[i]), extent));
        }
        self.arrivals.sort_unstable_by_key(|&number| {
            let Link { a, b, .. } = self.links[number as usize];
            (b.bits(), a.bits())
        });
    }

    fn gather_in(&mut self, cell: Cell, extent: GridBox) {
        let span = SpotBox::clamped(extent, cell.key);
        for edges in cell.inner().chunks(64) {
            let near = Quad::bits(edges, |quad| quad.overlapping(span));
            ones(near).for_each(|at| self.gather_unchanged(edges[at].global(cell.key)));
        }
        cell.owned_seams().for_each(|edge| self.gather_unchanged(edge.global(cell.key)));
    }

    #[inline]
    fn gather_unchanged(&mut self, edge: GridEdge) {
        let GridEdge { a, b, sides } = edge.solid_left();
        let (start, end) = (self.vertices.slot(a), self.vertices.slot(b));
        let (leaves, arrives) = (self.vertices.is_taken(start), self.vertices.is_taken(end));
        let (sibling, onward) = (self.vertices.numbers[start], end as u32);
        let is_added = || self.leaving(sibling).any(|(_, link)| link.b == b && link.exists[NEW]);
        if !(sides.is_exposed() & (leaves | arrives)) || is_added() {
            return;
        }
        let number = self.links.len() as u32;
        self.links.push(Link { a, b, exists: [true; 2], sibling, onward, followed: true });
        if leaves {
            self.vertices.numbers[start] = number;
        }
        if arrives {
            self.arrivals.push(number);
        }
    }

    fn leaving(&self, first: u32) -> impl Iterator<Item = (u32, &Link)> {
        let link = move |number: u32| self.links.get(number as usize).map(|link| (number, link));
        std::iter::successors(link(first), move |(_, previous)| link(previous.sibling))
    }

    /// Goes on from `start` through changed links, until an unchanged one or `start` again.
    fn bridge(&mut self, start: u32, state: usize, turning: &mut i32) -> Trail {
        let (mut trail, mut link) = (Trail::EMPTY, self.links[start as usize]);
        loop {
            let candidates = self
                .leaving(self.vertices.numbers[link.onward as usize])
                .filter(|(_, next)| next.exists[state]);
            let sharpest = candidates.reduce(|best, next| {
                if is_sharper_left(link.a, link.b, next.1.b, best.1.b) { next } else { best }
            });
            let (number, &next) = sharpest.expect(CLOSED);
            // A ring's turning number is how often it turns through straight down: counter-clockwise
            // at a leftmost point, less clockwise at a rightmost one.
            let turn = link.a.orient(link.b, next.b);
            let [before, at, after] = [link.a, link.b, next.b].map(GridPoint::bits);
            *turning += i32::from((turn > 0) & (at < before.min(after)));
            *turning -= i32::from((turn < 0) & (at > before.max(after)));
            trail.to = number;
            if next.followed {
                return trail;
            }
            self.links[number as usize].followed = true;
            trail.push(next.a, next.b);
            link = next;
        }
    }

    /// Finds the bridges, and counts the rings that are made of changed links alone.
    fn follow(&mut self, state: usize) -> Tally {
        let mut tally = Tally { rings: 0, turning: 0, islands: 0, extents: [GridBox::EMPTY; 2] };
        self.bridges[state].clear();
        self.loops[state].clear();
        for i in 0..self.arrivals.len() {
            let bridge = self.bridge(self.arrivals[i], state, &mut tally.turning);
            self.bridges[state].push(bridge);
        }
        for number in 0..self.links.len() {
            let link = self.links[number];
            if link.exists[state] && !link.followed {
                self.links[number].followed = true;
                let mut ring = self.bridge(number as u32, state, &mut tally.turning);
                ring.push(link.a, link.b);
                tally.rings += 1;
                tally.islands += i32::from(ring.area > 0);
                tally.note(ring);
                self.loops[state].push(Loop { edge: [link.a, link.b], area: ring.area });
            }
        }
        tally
    }

    /// Walks all paths in step until one is left. That one leads to the arrival that no other
    /// reached, and its box is left empty to mark it.
    fn walk(&mut self, index: &Index, edited: GridBox) {
        let Self { links, arrivals, bridges, paths, walkers, seen, vertices, starts, .. } = self;
        paths.clear();
        paths.resize(links.len(), Trail::EMPTY);
        seen.clear();
        seen.resize(arrivals.len(), false);
        walkers.clear();
        walkers.extend(
            bridges[NEW].iter().map(|bridge| {
                (bridge.to, links[bridge.to as usize].a, links[bridge.to as usize].b)
            }),
        );
        starts.forget();
        let mut stride = 6;
        while walkers.len() > 1 {
            let mut left = walkers.len();
            walkers.retain_mut(|(first, a, b)| {
                let path = &mut paths[*first as usize];
                if left == 1 {
                    return true;
                }
                let mut cell = index.cell(b.cell());
                for _ in 0..stride {
                    path.push(*a, *b);
                    if edited.contains(*b) && vertices.is_taken(vertices.slot(*b)) {
                        let edge =
                            |&number: &u32| (links[number as usize].b, links[number as usize].a);
                        let arrival = arrivals.partition_point(|number| edge(number) < (*b, *a));
                        (path.to, seen[arrival]) = (arrival as u32, true);
                        left -= 1;
                        return false;
                    }
                    (*a, *b) = (*b, starts.next_point(index, &mut cell, *a, *b));
                }
                true
            });
            stride += stride / 3;
        }
        if let (Some(&(first, ..)), Some(arrival)) =
            (walkers.first(), seen.iter().position(|&seen| !seen))
        {
            paths[first as usize] = Trail { to: arrival as u32, ..Trail::EMPTY };
        }
    }

    /// Finds and counts the rings that bridges and paths make together.
    fn close_rings(&mut self, state: usize) -> i32 {
        let (ring_of, rings) = (&mut self.ring_of[state], &mut self.rings[state]);
        ring_of.clear();
        ring_of.resize(self.arrivals.len(), NONE);
        rings.clear();
        for start in 0..self.arrivals.len() {
            if ring_of[start] != NONE {
                continue;
            }
            let (mut ring, mut arrival, mut whole) = (Trail::EMPTY, start, true);
            while ring_of[arrival] == NONE {
                ring_of[arrival] = rings.len() as u32;
                let bridge = self.bridges[state][arrival];
                let path = self.paths[bridge.to as usize];
                whole &= !path.extent.is_empty();
                ring.area = ring.area.wrapping_add(bridge.area).wrapping_add(path.area);
                ring.extent.merge(bridge.extent);
                ring.extent.merge(path.extent);
                arrival = path.to as usize;
            }
            rings.push(whole.then_some(ring));
        }
        rings.len() as i32
    }
}
