//! The peers: closed polygons in square tiles, of which only those under a cut's box are clipped.

use clipper2_rust::{ClipType, Clipper64, Paths64, Point64};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::i_shape::flat::buffer::FlatContoursBuffer;
use rustc_hash::FxHashMap;

use crate::workload::Ring;

pub type Contours = FlatContoursBuffer<i32>;

/// The peers work on the same grid as we do.
pub fn on_grid(ring: &Ring) -> impl Iterator<Item = IntPoint<i32>> + '_ {
    ring.iter().map(|&[x, y]| IntPoint::new((x * 256.0 + 0.5) as i32, (y * 256.0 + 0.5) as i32))
}

/// One pass of i_overlay over a whole map.
pub fn whole(map: &[Ring]) -> Contours {
    let (mut overlay, mut out) = (Overlay::new(0), Contours::with_capacity(0));
    map.iter().for_each(|ring| overlay.add_path_iter(on_grid(ring), ShapeType::Subject));
    overlay.overlay_into(OverlayRule::Subject, FillRule::NonZero, &mut out);
    out
}

#[derive(Clone)]
pub struct Tiles<T> {
    /// The side of a tile is 2 to this power, in grid steps.
    shift: u32,
    pub tiles: FxHashMap<(i32, i32), T>,
}

impl<T> Tiles<T> {
    pub fn side(&self) -> u32 {
        1 << (self.shift - 8)
    }

    fn under(&mut self, cut: &[IntPoint<i32>], mut visit: impl FnMut(&mut T)) {
        let range = |of: fn(&IntPoint<i32>) -> i32| {
            let (low, high) = cut
                .iter()
                .map(of)
                .fold((i32::MAX, i32::MIN), |(low, high), at| (low.min(at), high.max(at)));
            low >> self.shift..=high >> self.shift
        };
        let (columns, rows) = (range(|point| point.x), range(|point| point.y));
        for key in columns.flat_map(|x| rows.clone().map(move |y| (x, y))) {
            self.tiles.get_mut(&key).map(&mut visit);
        }
    }
}

impl Tiles<Contours> {
    /// The map, whose coordinates are positive, in tiles of 256 units.
    pub fn new(map: &[Ring]) -> Self {
        let far = map.iter().flat_map(on_grid).map(|point| point.x.max(point.y)).max().unwrap_or(0);
        let mut tiles = Self {
            shift: far.max(1 << 15).ilog2() + 1,
            tiles: [((0, 0), whole(map))].into_iter().collect(),
        };
        while tiles.side() > 256 {
            tiles = tiles.halved();
        }
        tiles
    }

    pub fn halved(&self) -> Self {
        let (shift, mut overlay, mut tiles) =
            (self.shift - 1, Overlay::new(0), FxHashMap::default());
        for (&(x, y), contours) in &self.tiles {
            for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| (2 * x + dx, 2 * y + dy))
            {
                let square = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
                    .map(|(x, y)| IntPoint::new(x << shift, y << shift));
                let mut out = Contours::with_capacity(0);
                clip(&mut overlay, contours, &square, OverlayRule::Intersect, &mut out);
                tiles.extend((!out.is_empty()).then_some(((x, y), out)));
            }
        }
        Self { shift, tiles }
    }

    pub fn vertices(&self) -> usize {
        self.tiles.values().map(|tile| tile.points.len()).sum()
    }

    /// A function that carves with i_overlay, and passes each tile that it clipped to `after`.
    pub fn carver(mut after: impl FnMut(&Contours)) -> impl FnMut(&mut Self, &Ring) {
        let (mut overlay, mut cut, mut out) =
            (Overlay::new(256), Vec::new(), Contours::with_capacity(256));
        move |tiles, ring| {
            cut.clear();
            cut.extend(on_grid(ring));
            tiles.under(&cut, |tile| {
                if !tile.is_empty() {
                    out.clear_and_reserve(0, 0);
                    clip(&mut overlay, tile, &cut, OverlayRule::Difference, &mut out);
                    std::mem::swap(tile, &mut out);
                    after(tile);
                }
            });
        }
    }

    pub fn for_clipper2(&self) -> Tiles<Paths64> {
        let paths = |tile: &Contours| {
            tile.ranges
                .iter()
                .map(|range| tile.points[range.clone()].iter().map(widened).collect())
                .collect()
        };
        Tiles {
            shift: self.shift,
            tiles: self.tiles.iter().map(|(&key, tile)| (key, paths(tile))).collect(),
        }
    }
}

impl Tiles<Paths64> {
    pub fn carver() -> impl FnMut(&mut Self, &Ring) {
        let (mut clipper, mut cut, mut paths) = (Clipper64::new(), Vec::new(), vec![Vec::new()]);
        move |tiles, ring| {
            cut.clear();
            cut.extend(on_grid(ring));
            paths[0].clear();
            paths[0].extend(cut.iter().map(widened));
            tiles.under(&cut, |tile| {
                if !tile.is_empty() {
                    clipper.clear();
                    clipper.add_subject(tile);
                    clipper.add_clip(&paths);
                    clipper.execute(
                        ClipType::Difference,
                        clipper2_rust::FillRule::NonZero,
                        tile,
                        None,
                    );
                }
            });
        }
    }
}

fn widened(point: &IntPoint<i32>) -> Point64 {
    Point64::new(point.x.into(), point.y.into())
}

fn clip(
    overlay: &mut Overlay<i32>,
    subject: &Contours,
    ring: &[IntPoint<i32>],
    rule: OverlayRule,
    out: &mut Contours,
) {
    overlay.clear();
    overlay.add_source(subject, ShapeType::Subject);
    overlay.add_contour(ring, ShapeType::Clip);
    overlay.overlay_into(rule, FillRule::NonZero, out);
}
