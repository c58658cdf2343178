//! Finds the colour of a picture's background.

use std::collections::BTreeMap;

use super::Solid;
use super::settings::color_distance;

/// The whole picture is sampled at about this many points each way.
const SAMPLES: usize = 128;

impl Solid {
    /// This rule, with [`Background`](Self::Background) turned into the colour key that it means for
    /// these pixels, the top row first.
    pub(super) fn resolved(self, width: usize, pixels: &[[u8; 4]]) -> Self {
        let Self::Background { tolerance } = self else { return self };
        if pixels.len() < width.max(1) || width == 0 {
            return Self::Alpha(0.5);
        }
        let rows = pixels.chunks_exact(width).step_by((pixels.len() / width).div_ceil(SAMPLES));
        let all = rows.flat_map(|row| row.iter().step_by(width.div_ceil(SAMPLES)));
        let in_row = |row: usize| commonest(pixels[row * width..][..width].iter(), tolerance);
        let (top, lower) = (in_row(0), in_row((pixels.len() / width - 1).div_ceil(32)));
        // A sky that is drawn by hand may miss the edge, or have a frame.
        let side = commonest(pixels.iter().step_by(width), tolerance).0;
        let is_margin = (top.0.is_none() || top.0 == side) && 2 * lower.1 >= width;
        let is_thin = all.clone().filter(|&&pixel| color_of(pixel) == top.0).count() * 8
            < all.clone().count();
        let (sky, count) = if is_margin && is_thin { lower } else { top };
        match if 2 * count >= width { sky } else { commonest(all, tolerance).0 } {
            Some(color) => Self::ColorKey { color, tolerance },
            None => Self::Alpha(0.5),
        }
    }
}

fn color_of([r, g, b, alpha]: [u8; 4]) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([r, g, b])
}

/// The commonest colour, or `None` for clear, and how many of the pixels are near it.
fn commonest<'a>(
    pixels: impl Iterator<Item = &'a [u8; 4]>,
    tolerance: u8,
) -> (Option<[u8; 3]>, usize) {
    let mut counts = BTreeMap::<_, usize>::new();
    for &pixel in pixels {
        *counts.entry(color_of(pixel)).or_default() += 1;
    }
    let best = counts.iter().max_by_key(|entry| entry.1).and_then(|entry| *entry.0);
    let is_near = |color: Option<[u8; 3]>| match (color, best) {
        (Some(color), Some(best)) => color_distance(color, best) <= tolerance,
        _ => color == best,
    };
    (best, counts.iter().filter(|entry| is_near(*entry.0)).map(|entry| entry.1).sum())
}
