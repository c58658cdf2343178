//! Makes a level's image fit to be its texture.

use super::Solid;
use crate::values::MaterialId;

/// How many pixels the colours spread: one for the smoothing of the outline, one for filtering.
const SPREAD: u8 = 2;

impl Solid {
    /// Prepares the RGBA image of a level, `width` pixels wide, to be drawn on its terrain.
    ///
    /// A smooth outline covers the corners of some air pixels, whose colour would show as a fringe.
    /// This makes solid pixels opaque, spreads them two pixels into the air, and clears the rest.
    pub fn pad_picture(self, width: u32, rgba: &mut [u8]) {
        let width = width as usize;
        let pixels = rgba.as_chunks_mut::<4>().0;
        if width == 0 {
            return;
        }
        let rule = self.resolved(width, pixels);
        let mut solid = vec![0; width];
        for row in pixels.chunks_exact_mut(width) {
            rule.classify(row, &mut solid);
            for (pixel, &material) in row.iter_mut().zip(&solid) {
                let opaque = u32::from_le_bytes(*pixel) | 0xff00_0000;
                *pixel = if material == MaterialId::AIR.0 { 0 } else { opaque }.to_le_bytes();
            }
            for x in (1..width).filter(|&x| solid[x - 1] != solid[x]) {
                let spread = usize::from(SPREAD);
                let (source, air) = match MaterialId(solid[x]) {
                    MaterialId::AIR => (x - 1, x..(x + spread).min(width)),
                    _ => (x, x.saturating_sub(spread)..x),
                };
                for target in air {
                    if row[target][3] == 0 || target.abs_diff(source) == 1 {
                        row[target] = row[source];
                    }
                }
            }
        }
        // Each sweep reads a row before it changes it, so colours move by one row a sweep.
        let height = pixels.len() / width;
        for _ in 0..SPREAD {
            for y in 1..height {
                let (above, below) = pixels[(y - 1) * width..][..2 * width].split_at_mut(width);
                fill_air(above, below);
            }
            for y in (1..height).rev() {
                let (above, below) = pixels[(y - 1) * width..][..2 * width].split_at_mut(width);
                fill_air(below, above);
            }
        }
    }
}

fn fill_air(row: &mut [[u8; 4]], from: &[[u8; 4]]) {
    for (pixel, &neighbour) in row.iter_mut().zip(from) {
        *pixel = if u32::from_le_bytes(*pixel) == 0 { neighbour } else { *pixel };
    }
}
