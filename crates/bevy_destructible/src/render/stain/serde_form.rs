//! Stains serialize with each page deflated, as Base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::pages::{CELL, MAX_PAGES, StainPage, Stains};

/// A later form is a further variant.
#[derive(Serialize, Deserialize)]
enum Saved {
    /// Pages go from the oldest to the newest.
    Version1 { step: f64, texel: i32, pages: Vec<([i32; 2], String)> },
}

impl Serialize for Stains {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pages: Vec<_> = self.pages.iter().collect();
        pages.sort_by_key(|(_, page)| page.time);
        let pack = |page: &StainPage| BASE64_STANDARD.encode(compress_to_vec_zlib(&page.bytes, 3));
        let pages = pages.into_iter().map(|(&corner, page)| (corner, pack(page))).collect();
        Saved::Version1 { step: self.step, texel: self.texel, pages }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Stains {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::Version1 { step, texel, pages } = Saved::deserialize(deserializer)?;
        let refuse =
            |cause: &str| D::Error::custom(format_args!("the stains are corrupt: {cause}"));
        let mut stains = Self { step, texel, ..Self::default() };
        let is_spaced = (1..=CELL).contains(&texel) && texel.count_ones() == 1;
        if !(pages.is_empty() || (is_spaced && step.is_normal() && step > 0.0)) {
            return Err(refuse("their spacing is not valid"));
        }
        if pages.len() > MAX_PAGES {
            return Err(refuse("there are too many pages"));
        }
        let (side, length) = (stains.count().saturating_mul(texel), stains.bytes_in_page());
        for (corner, text) in pages {
            if corner.iter().any(|at| at % side != 0 || at.unsigned_abs() > 1 << 29) {
                return Err(refuse("a page is out of place"));
            }
            let packed = BASE64_STANDARD.decode(text).ok();
            let bytes = packed.and_then(|it| decompress_to_vec_zlib_with_limit(&it, length).ok());
            let bytes = bytes.filter(|bytes| bytes.len() == length);
            let bytes = bytes.ok_or_else(|| refuse("a page cannot be unpacked"))?.into();
            stains.clock += 1;
            stains.pages.insert(corner, StainPage { time: stains.clock, bytes });
        }
        Ok(stains)
    }
}
