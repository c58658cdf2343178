//! What can be wrong with a level.

use super::Level;
use std::fmt;

/// Why a level could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// The image is past [`Level::MAX_SIDE`] or [`Level::MAX_PIXELS`].
    #[error(
        "the image is {width} x {height} pixels; the limit is {} on a side and {} in all",
        Level::MAX_SIDE,
        Level::MAX_PIXELS
    )]
    TooLarge {
        /// The image's width in pixels.
        width: u32,
        /// The image's height in pixels.
        height: u32,
    },
    /// The bytes are not four for each pixel.
    #[error("the image needs {expected} bytes of RGBA but has {found}")]
    WrongLength {
        /// Four times the number of pixels.
        expected: usize,
        /// The number of bytes given.
        found: usize,
    },
    /// The mask and the image differ in size.
    #[error(
        "the mask is {} x {} pixels but the image is {} x {}",
        mask[0], mask[1], image[0], image[1]
    )]
    MaskSize {
        /// The image's width and height.
        image: [u32; 2],
        /// The mask's width and height.
        mask: [u32; 2],
    },
    /// The outline is past [`Level::MAX_OUTLINE`] or [`Level::MAX_VERTICES`].
    #[error(
        "the outline is too detailed: the limit is {} vertices, and {} pixels of length in an \
         image (noise or dithering can cause this)",
        Level::MAX_VERTICES,
        Level::MAX_OUTLINE
    )]
    TooDetailed,
    /// A setting is out of its range.
    #[error("the setting `{name}` must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its range.
        expected: &'static str,
    },
    /// The file is not a usable SVG drawing.
    #[error("not a valid SVG file: {0}")]
    Svg(String),
    /// The terrain refused the level's shapes or settings.
    #[error(transparent)]
    Terrain(#[from] crate::values::Error),
}

/// Something about a level that loaded, which its author may not have meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelWarning {
    /// Nothing in the level is solid.
    Empty,
    /// There is a mask, but the settings give no colour a material.
    UnusedMask,
    /// Parts of a drawing that were left out, each kind by name, such as `"text"`.
    Ignored(Vec<&'static str>),
    /// A drawing has more than 255 fill colours.
    TooManyColors,
}

impl fmt::Display for LevelWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the level is empty: there is no solid in it"),
            Self::UnusedMask => f.write_str("the mask is unused: `materials` lists no colour"),
            Self::Ignored(kinds) => write!(f, "ignored: {}", kinds.join(", ")),
            Self::TooManyColors => {
                f.write_str("there are more fill colours than materials; the rest use the nearest")
            }
        }
    }
}
