//! The scorched rim of craters, as the distance from each node of a lattice to the nearest cut
//! surface. The shader fades it with that distance.
//!
//! Strips of triangles were rejected: they are translucent, so each must be cut out of all that it
//! overlaps, at a cost that grows with the square of the holes in a wall.

use std::collections::BTreeMap;

use bevy::math::{IRect, IVec2, Vec2};
use terrain_core::Surface;
use terrain_core::cells::{Border, Span};

use super::page::Page;
use crate::tiles::{Job, in_units, is_surface, rect};

/// A distance is kept as its square, in 32,767ths of the width's, and then a bit that is set in solid.
type Key = u16;
const FAR: Key = Key::MAX;
/// The byte for a distance of zero. The full width is 255, and the shader knows both.
const ZERO: f32 = 77.0;
/// Nodes in the air are measured up to this many texels from a surface: those that a point of the
/// solid beside it is interpolated from. So nothing is scorched across a gap.
const AIR: f32 = 1.5;

/// The pages of one tile, by their lower left corners.
#[derive(Default)]
pub(super) struct Scorch(BTreeMap<[i32; 2], Field>);

struct Field {
    square: IRect,
    lattice: Lattice,
    keys: Vec<Key>,
    bytes: Vec<u8>,
}

/// In grid steps.
#[derive(Clone, Copy)]
struct Lattice {
    width: f32,
    texel: i32,
    /// The texels along a page's side.
    count: i32,
}

impl Scorch {
    /// Follows the changes near a tile. Returns the pages that changed, with `None` if one is gone.
    pub fn update(&mut self, job: &Job, width: f64) -> Vec<([i32; 2], Option<Page>)> {
        let texel = 1 << ((width / 3.5) as i32).max(16).ilog2();
        let lattice =
            Lattice { width: width as f32, texel, count: (job.square.width() / texel).min(128) };
        let (reach, side) = (width.ceil() as i32, lattice.count * texel);

        // For each page, the cuts that went and those that came.
        let mut work: BTreeMap<[i32; 2], [Vec<Span>; 2]> = BTreeMap::new();
        let mut note = |span: Span, list: usize| {
            let IRect { min, max } = rect(span).inflate(reach);
            let last = IVec2::splat(job.square.width() / side - 1);
            let place = |at: IVec2| (at - job.square.min).div_euclid(IVec2::splat(side));
            let (min, max) = (place(min).max(IVec2::ZERO), place(max).min(last));
            for at in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
                work.entry((job.square.min + at * side).into()).or_default()[list].push(span);
            }
        };
        let mut changed = BTreeMap::new();
        if job.is_new || job.is_emptied() || job.near.iter().any(|change| change.is_unrecorded) {
            changed.extend(std::mem::take(&mut self.0).into_keys().map(|corner| (corner, None)));
            let cuts = cuts_in(job, job.square.inflate(reach)).filter(|_| !job.is_emptied());
            cuts.for_each(|span| note(span, 1));
        } else {
            let is_cut = |border: &&Border| is_surface(border) && border.surface == Surface::Cut;
            for change in &job.near {
                change.removed.iter().filter(is_cut).for_each(|border| note(border.span, 0));
                change.added.iter().filter(is_cut).for_each(|border| note(border.span, 1));
            }
        }

        for (corner, [removed, added]) in work {
            let field = self.0.entry(corner).or_insert_with(|| Field::new(corner.into(), lattice));
            if field.update(job, &removed, &added) {
                changed.insert(corner, field.page(job.square));
            }
            if !field.keys.iter().any(|&key| key < FAR) {
                self.0.remove(&corner);
            }
        }
        changed.into_iter().collect()
    }
}

fn cuts_in<'a>(job: &Job<'a>, area: IRect) -> impl Iterator<Item = Span> + use<'a> {
    let step = job.terrain.step();
    let edges = job.terrain.edges_in(in_units(area, step));
    let cuts = edges.filter(|edge| edge.is_surface() && edge.surface == Surface::Cut);
    cuts.map(move |edge| {
        [edge.a, edge.b].map(|it| [it.x, it.y].map(|at| (at / step).round() as i32))
    })
}

impl Field {
    fn new(min: IVec2, lattice: Lattice) -> Self {
        let nodes = (lattice.count + 1).pow(2) as usize;
        let square = IRect { min, max: min + lattice.count * lattice.texel };
        Self { square, lattice, keys: vec![FAR; nodes], bytes: vec![u8::MAX; nodes] }
    }

    /// Returns whether any node changed.
    fn update(&mut self, job: &Job, removed: &[Span], added: &[Span]) -> bool {
        let (all, before) = (self.nodes_in(self.square), self.keys.clone());
        // Nodes to which a removed cut was nearest start over. The slack is for the side's bit.
        for &span in removed {
            self.measure(
                span,
                all,
                |key, own| if key.saturating_add(3) >= own { FAR } else { key },
            );
        }
        let mut orphans = Vec::new();
        if !removed.is_empty() {
            self.for_each_change(&before, |_, at| orphans.push(at));
        }
        added.iter().for_each(|&span| self.measure(span, all, Key::min));

        // Only cuts nearer than what those nodes have by now can matter.
        let row = self.lattice.count + 1;
        let node = |&at: &usize| IVec2::new(at as i32 % row, at as i32 / row);
        if let Some(furthest) = orphans.iter().map(|&at| self.keys[at]).max() {
            let nodes = orphans.iter().map(node).fold(IRect::EMPTY, |all, it| all.union_point(it));
            let reach = (depth(furthest.saturating_add(4)) * self.lattice.width).ceil() as i32;
            let [min, max] =
                [nodes.min, nodes.max].map(|it| self.square.min + it * self.lattice.texel);
            let mut known = added.to_vec();
            known.sort_unstable();
            for span in cuts_in(job, IRect { min, max }.inflate(reach)) {
                if known.binary_search(&span).is_err() {
                    self.measure(span, nodes, Key::min);
                }
            }
        }

        let mut is_changed = false;
        self.for_each_change(&before, |field, at| {
            let key = field.keys[at];
            let signed = if key & 1 == 1 { depth(key) } else { -depth(key) };
            field.bytes[at] = (ZERO + signed * (255.0 - ZERO) + 0.5) as u8;
            is_changed = true;
        });
        is_changed
    }

    fn for_each_change(&mut self, before: &[Key], mut visit: impl FnMut(&mut Self, usize)) {
        const STRIDE: usize = 16;
        for (first, old) in (0..).step_by(STRIDE).zip(before.chunks(STRIDE)) {
            if self.keys[first..first + old.len()] != *old {
                for (at, &old) in (first..).zip(old) {
                    if self.keys[at] != old {
                        visit(self, at);
                    }
                }
            }
        }
    }

    /// The nodes within a box of grid steps, as a box that may be empty.
    fn nodes_in(&self, area: IRect) -> IRect {
        let shift = self.lattice.texel.ilog2() as i32;
        let min = (area.min - self.square.min + (self.lattice.texel - 1)) >> shift;
        let max = (area.max - self.square.min) >> shift;
        IRect { min: min.max(IVec2::ZERO), max: max.min(IVec2::splat(self.lattice.count)) }
    }

    /// Combines the key of each node that is `within` a box, and near `span`, with the span's own.
    fn measure(&mut self, span: Span, within: IRect, combine: impl Fn(Key, Key) -> Key) {
        let Lattice { width, texel, count } = self.lattice;
        let near = self.nodes_in(rect(span).inflate(width as i32));
        let (min, max) = (near.min.max(within.min), near.max.min(within.max));
        if min.cmpgt(max).any() {
            return;
        }
        // Lengths are in texels from here on.
        let [a, b] = span.map(IVec2::from);
        let (start, along) = ((a - self.square.min).as_vec2(), (b - a).as_vec2());
        let (start, length) = (start / texel as f32, along.length() / texel as f32);
        let Vec2 { x: cos, y: sin } = along.normalize();
        let scale = f32::from(FAR / 2) * (texel as f32 / width).powi(2);
        for y in min.y..=max.y {
            let (first, dy) = ((y * (count + 1) + min.x) as usize, y as f32 - start.y);
            let keys = &mut self.keys[first..=first + (max.x - min.x) as usize];
            for (x, key) in (min.x..).zip(keys) {
                let dx = x as f32 - start.x;
                let (ahead, inwards) = (dx * cos + dy * sin, dy * cos - dx * sin);
                let past = (-ahead).max(ahead - length).max(0.0);
                let squared = past * past + inwards * inwards;
                let is_solid = inwards >= 0.0 || past > 0.0;
                let own = ((squared * scale) as Key).min(FAR / 2) << 1 | Key::from(is_solid);
                let counts = inwards >= 0.0 || squared < AIR * AIR;
                *key = combine(*key, if counts { own } else { FAR });
            }
        }
    }

    fn page(&self, tile: IRect) -> Option<Page> {
        let row = (self.lattice.count + 1) as usize;
        Page::new(tile, self.square, self.lattice.texel, &self.bytes, |cell| {
            let IRect { min, max } = self.nodes_in(cell);
            let line = |y: i32| &self.bytes[y as usize * row..][min.x as usize..=max.x as usize];
            (min.y..=max.y).any(|y| line(y).iter().fold(u8::MAX, |all, it| all & it) < u8::MAX)
        })
    }
}

/// The distance, over the width.
fn depth(key: Key) -> f32 {
    (f32::from(key >> 1) / f32::from(FAR / 2)).sqrt()
}
