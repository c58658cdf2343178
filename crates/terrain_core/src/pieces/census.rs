//! Counts the pieces that an edit made or joined, without looking at the rest of the map.
//!
//! Each piece has one outer ring. Outer rings less holes is the sum of the rings' turning numbers,
//! whose change shows at the vertices that the edit touched. Outer rings plus holes changes only
//! if the edit connects the untouched *paths* between those vertices differently. Only then are the
//! paths walked, all in step, and where the longest leads follows from the others.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::outline::{CLOSED, next_edge};
use crate::contour::is_sharper_left;
use crate::grid::{CellKey, GridBox, GridEdge, GridPoint, SpotBox};
use crate::index::{Diff, Index};

const NONE: u32 = u32::MAX;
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
    /// The first link that leaves `b`.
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

#[derive(Default)]
pub(crate) struct Census {
    /// For each touched vertex, the first link that leaves it.
    vertices: FxHashMap<GridPoint, u32>,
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
        if self.bridges[OLD].iter().zip(&self.bridges[NEW]).any(|(old, new)| old.to != new.to) {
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

    /// Whether the paths of some ring in `state` are on several rings in the `other` state.
    fn is_any_ring_shared(&self, state: usize, other: usize) -> bool {
        let mut heirs: SmallVec<[u32; 8]> = smallvec![NONE; self.rings[state].len()];
        self.ring_of[state].iter().zip(&self.ring_of[other]).any(|(&ring, &heir)| {
            ![NONE, heir].contains(&std::mem::replace(&mut heirs[ring as usize], heir))
        })
    }

    /// Collects the exposed edges, old and new, at every vertex of one that changed.
    fn gather(&mut self, index: &Index, diff: &Diff, extent: GridBox) {
        self.vertices.clear();
        self.links.clear();
        self.cells.clear();
        self.arrivals.clear();
        for (edges, exists) in [(&diff.removed, [true, false]), (&diff.added, [false, true])] {
            for edge in
                edges.iter().filter(|edge| edge.sides.is_exposed()).map(|edge| edge.solid_left())
            {
                let sibling = self.vertices.insert(edge.a, self.links.len() as u32).unwrap_or(NONE);
                self.vertices.entry(edge.b).or_insert(NONE);
                self.links.push(Link {
                    a: edge.a,
                    b: edge.b,
                    exists,
                    sibling,
                    onward: NONE,
                    followed: false,
                });
                let window = edge.extent().cells();
                if window.min != window.max || self.cells.last() != Some(&window.min) {
                    self.cells.extend(window.keys());
                }
            }
        }
        self.cells.sort_unstable();
        self.cells.dedup();
        for i in 0..self.cells.len() {
            let cell = index.cell(self.cells[i]);
            let span = SpotBox { min: cell.key.local(extent.min), max: cell.key.local(extent.max) };
            let near = cell
                .inner()
                .iter()
                .copied()
                .filter(|edge| span.contains(edge.segment.a) | span.contains(edge.segment.b));
            near.chain(cell.owned_seams())
                .for_each(|edge| self.gather_unchanged(edge.global(cell.key)));
        }
        self.arrivals.sort_unstable_by_key(|&number| {
            (self.links[number as usize].b, self.links[number as usize].a)
        });
        for link in &mut self.links {
            link.onward = self.vertices.get(&link.b).copied().unwrap_or(NONE);
        }
    }

    fn gather_unchanged(&mut self, edge: GridEdge) {
        let GridEdge { a, b, sides } = edge.solid_left();
        let (first, arrives) = (self.vertices.get(&a).copied(), self.vertices.contains_key(&b));
        let is_added =
            || self.leaving(first.unwrap_or(NONE)).any(|(_, link)| link.b == b && link.exists[NEW]);
        if !sides.is_exposed() || (first.is_none() && !arrives) || is_added() {
            return;
        }
        let number = self.links.len() as u32;
        self.links.push(Link {
            a,
            b,
            exists: [true; 2],
            sibling: first.unwrap_or(NONE),
            onward: NONE,
            followed: true,
        });
        if first.is_some() {
            self.vertices.insert(a, number);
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
            let candidates = self.leaving(link.onward).filter(|(_, next)| next.exists[state]);
            let sharpest = candidates.reduce(|best, next| {
                if is_sharper_left(link.a, link.b, next.1.b, best.1.b) { next } else { best }
            });
            let (number, &next) = sharpest.expect(CLOSED);
            // A ring's turning number is how often it turns through straight down: counter-clockwise
            // at a leftmost point, less clockwise at a rightmost one.
            let turn = link.a.orient(link.b, next.b);
            *turning += i32::from(turn > 0 && link.b < link.a.min(next.b));
            *turning -= i32::from(turn < 0 && link.b > link.a.max(next.b));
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
            }
        }
        tally
    }

    /// Walks all paths in step until one is left. That one leads to the arrival that no other
    /// reached, and its box is left empty to mark it.
    fn walk(&mut self, index: &Index, edited: GridBox) {
        let Self { links, arrivals, bridges, paths, walkers, seen, vertices, .. } = self;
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
        let mut stride = 4;
        while walkers.len() > 1 {
            let mut left = walkers.len();
            walkers.retain_mut(|(first, a, b)| {
                let path = &mut paths[*first as usize];
                let mut cell = index.cell(b.cell());
                for _ in 0..if left > 1 { stride } else { 0 } {
                    path.push(*a, *b);
                    if edited.contains(*b) && vertices.contains_key(b) {
                        let edge =
                            |&number: &u32| (links[number as usize].b, links[number as usize].a);
                        let arrival = arrivals.partition_point(|number| edge(number) < (*b, *a));
                        (path.to, seen[arrival]) = (arrival as u32, true);
                        left -= 1;
                        return false;
                    }
                    (*a, *b) = (*b, next_edge(index, &mut cell, *a, *b).b);
                }
                true
            });
            stride += stride / 4;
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
