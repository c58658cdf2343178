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
    /// The cells of a grid do not fill whole rows.
    #[error("the grid's {cells} cells do not fill rows of {columns}")]
    Ragged {
        /// The cells in a row.
        columns: usize,
        /// The cells given.
        cells: usize,
    },
    /// The settings choose a layer that the file does not have.
    #[error("there is no layer {name:?}; the file has {}", listed(present))]
    NoSuchLayer {
        /// The name or id that was asked for.
        name: String,
        /// Some of the layers that there are.
        present: Vec<String>,
    },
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
    /// At least 97% of the level is solid, as when a picture has a background.
    AllSolid,
    /// These colours of [`materials`](crate::LevelSettings::materials) match nothing.
    UnusedColors(Vec<[u8; 3]>),
    /// Values and style rules of a drawing that were not understood, as the file spells them. The
    /// ground may differ from what other programs show.
    NotUnderstood(Vec<String>),
    /// No tile of a map has this [`material_property`](crate::LevelSettings::material_property).
    UnusedProperty(String),
    /// These settings mean nothing for this kind of file.
    UnusedSettings(Vec<&'static str>),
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
            Self::AllSolid => f.write_str(
                "the level is solid all over. For the background of a picture, set `solid` to `Background` \
                 or `ColorKey`; for that of a drawing or a tile map, name the ground in `layers`",
            ),
            Self::UnusedColors(colors) => {
                let hex = |[r, g, b]: &[u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
                let colors: Vec<_> = colors.iter().map(hex).collect();
                write!(f, "no fill or mask has these colours of `materials`: {}", colors.join(", "))
            }
            Self::UnusedProperty(name) => write!(f, "no tile in the map has the property {name:?}"),
            Self::UnusedSettings(names) => write!(f, "these settings do nothing for this kind of file: {}", names.join(", ")),
            Self::NotUnderstood(parts) => {
                write!(f, "not understood, so the ground may be wrong: {}", parts.join("; "))
            }
        }
    }
}

fn listed(names: &[String]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("{name:?}")).collect();
    if names.is_empty() { "none".into() } else { quoted.join(", ") }
}
