//! The colours on a terrain, in small square pages.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use terrain_core::Point;
use terrain_core::cells::{CellTracker, SIDE, TILE_STEPS};

use crate::tiles::touch;

/// The most pages on one terrain. The one that was stained longest ago makes room.
pub(super) const MAX_PAGES: usize = 1024;
/// No page is larger than a cell, so each is in one tile.
pub(super) const CELL: i32 = TILE_STEPS as i32 / SIDE as i32;

/// The colour that [`Stain`](crate::Stain)s have left on a terrain. The plugin inserts it; remove it
/// to wash the terrain.
///
/// It is a picture of about one texel to a [pattern unit](crate::TerrainLook::pattern_scale), kept
/// in pages of 64 by 64 texels, and never takes more than 1,024 of them, or 17 MB. Pieces inherit
/// their part of it, clones share its memory, and with the `serde` feature it is saved. What is carved
/// away loses its stains for good: to roll them back with the terrain, keep a clone.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[type_path = "bevy_destructible"]
pub struct Stains {
    /// The terrain's grid step.
    pub(super) step: f64,
    /// The spacing of the nodes in grid steps, a power of two. It has no meaning without pages.
    pub(super) texel: i32,
    /// By their lower left corners, in grid steps.
    pub(super) pages: BTreeMap<[i32; 2], StainPage>,
    /// Counts the stains.
    pub(super) clock: u64,
    /// Knows the terrain as it was when stains were last wiped off the air.
    pub(super) tracker: CellTracker,
}

#[derive(Clone)]
pub(super) struct StainPage {
    /// When it was last stained.
    pub time: u64,
    /// sRGB times alpha, and alpha, for each node, in rows from the bottom.
    pub bytes: Arc<[u8]>,
}

impl Stains {
    /// The colour at a point of the terrain's own space, which is clear where there is no stain.
    pub fn color_at(&self, point: Vec2) -> Color {
        let node = || {
            let Point { x, y } = Point::from(point) / (self.step * f64::from(self.texel));
            let node = IVec2::new(x.round() as i32, y.round() as i32);
            self.pages.first_key_value().filter(|_| x.is_finite() && y.is_finite())?;
            let (count, first) = (self.count(), node & !(self.count() - 1));
            let page =
                self.pages.get(&first.saturating_mul(IVec2::splat(self.texel)).to_array())?;
            let at = (node - first).dot(IVec2::new(1, count + 1));
            page.bytes.as_chunks::<4>().0.get(at as usize).filter(|node| node[3] > 0)
        };
        node().map_or(Color::NONE, |node| {
            let [red, green, blue, alpha] = node.map(f32::from);
            Color::srgba(red / alpha, green / alpha, blue / alpha, alpha / 255.0)
        })
    }

    /// How many stains have been laid.
    #[cfg(feature = "serde")]
    pub(crate) fn clock(&self) -> u64 {
        self.clock
    }

    /// The texels along a page's side.
    pub(super) fn count(&self) -> i32 {
        (CELL / self.texel.max(1)).min(64)
    }

    pub(super) fn bytes_in_page(&self) -> usize {
        4 * (self.count() as usize + 1).pow(2)
    }

    pub(super) fn square(&self, corner: [i32; 2]) -> IRect {
        IRect { min: corner.into(), max: IVec2::from(corner) + self.count() * self.texel }
    }

    /// The squares of the pages that touch a box of grid steps.
    pub(in crate::render) fn squares_in(&self, area: IRect) -> Vec<IRect> {
        let columns = self.pages.range([area.min.x - CELL, i32::MIN]..=[area.max.x, i32::MAX]);
        columns.map(|(&corner, _)| self.square(corner)).filter(|&it| touch(it, area)).collect()
    }

    /// The spacing and the bytes of the page that has this square.
    pub(in crate::render) fn page(&self, square: IRect) -> Option<(i32, &[u8])> {
        let corner = square.min.to_array();
        let page = self.pages.get(&corner).filter(|_| self.square(corner) == square)?;
        Some((self.texel, &page.bytes))
    }

    /// Whether the pages of both have the same spacing.
    pub(in crate::render) fn is_like(&self, other: &Self) -> bool {
        self.pages.is_empty() || other.pages.is_empty() || self.texel == other.texel
    }

    /// The squares of the pages that only `self` has, and then of those that are new in `other`.
    pub(in crate::render) fn differences(&self, other: &Self) -> Vec<IRect> {
        let gone = self.pages.keys().filter(|key| !other.pages.contains_key(*key));
        let is_known = |key, new: &StainPage| {
            self.pages.get(key).is_some_and(|old| Arc::ptr_eq(&old.bytes, &new.bytes))
        };
        let new = other.pages.iter().filter(|(key, page)| !is_known(*key, page));
        gone.map(|&key| self.square(key)).chain(new.map(|(&key, _)| other.square(key))).collect()
    }

    /// The nodes of a page that is about to be stained.
    pub(super) fn open(&mut self, corner: [i32; 2]) -> &mut [[u8; 4]] {
        if self.pages.len() >= MAX_PAGES
            && !self.pages.contains_key(&corner)
            && let Some((&oldest, _)) = self.pages.iter().min_by_key(|(_, page)| page.time)
        {
            self.pages.remove(&oldest);
        }
        let length = self.bytes_in_page();
        let blank = || StainPage { time: 0, bytes: vec![0; length].into() };
        let page = self.pages.entry(corner).or_insert_with(blank);
        page.time = self.clock;
        Arc::make_mut(&mut page.bytes).as_chunks_mut().0
    }
}

/// Equal if they look the same.
impl PartialEq for Stains {
    fn eq(&self, other: &Self) -> bool {
        let is_alike =
            self.pages.is_empty() || (self.step, self.texel) == (other.step, other.texel);
        let mut pairs = self.pages.values().zip(other.pages.values());
        is_alike
            && self.pages.keys().eq(other.pages.keys())
            && pairs.all(|(a, b)| Arc::ptr_eq(&a.bytes, &b.bytes) || a.bytes == b.bytes)
    }
}

impl fmt::Debug for Stains {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stains").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}
