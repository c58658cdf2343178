//! Why a level did not load.

use std::path::PathBuf;

use terrain_core::LevelError;

/// Why a level could not be read. Its message gives the whole cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelLoadError {
    /// The file could not be opened or read.
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
    /// The handle names no level. The asset server gives such a one for a path that it refuses.
    #[error(
        "the handle is the default one, as for a path outside the asset folder; \
         `Level::from_file` reads any path"
    )]
    DefaultHandle,
    /// The file has no bytes.
    #[error("the file is empty")]
    EmptyFile,
    /// The file is of another format, or of one whose feature is off.
    #[error("the file is {0}")]
    Format(&'static str),
    /// The PNG file is damaged.
    #[error("the PNG file is corrupt or cut short: {0}")]
    Png(String),
    /// The pixels of an `Image` cannot be read.
    #[error("the image's pixels cannot be read: {0}")]
    Image(String),
    /// There is not enough memory for the pixels.
    #[error("there is no memory for the image's {0} bytes")]
    OutOfMemory(usize),
    /// A mask was given for a drawing.
    #[error("an SVG level cannot have a mask; its fill colours give its materials")]
    MaskOnDrawing,
    /// The fault is in the mask.
    #[error("in its mask: {0}")]
    Mask(Box<Self>),
    /// The fault is in this file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The fault.
        cause: Box<Self>,
    },
    /// The file was read, but cannot be made into terrain.
    #[error(transparent)]
    Level(#[from] LevelError),
    /// The settings in a saved world are damaged, or are those of a later release.
    #[error("the settings that were saved with it cannot be read: {0}")]
    SavedSettings(String),
    /// The JPEG, BMP or WebP file is damaged, or is of a kind that Bevy does not read.
    #[error("the {format} file cannot be decoded: {cause}")]
    Decoding {
        /// The file's format.
        format: &'static str,
        /// What the decoder said.
        cause: String,
    },
    /// The file is not a usable map of the Tiled editor.
    #[error("not a usable Tiled file: {0}")]
    Tiled(String),
    /// The fault is in a tileset or its image.
    #[error("in its tileset: {0}")]
    Tileset(Box<Self>),
}

impl LevelLoadError {
    pub(super) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(cause.to_string())
    }

    pub(super) fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::File { path: path.into(), cause: Box::new(self) }
    }

    pub(super) fn in_mask(self) -> Self {
        Self::Mask(Box::new(self))
    }

    /// Adds the mask's path, if the fault is the mask's.
    pub(super) fn naming_mask(self, path: Option<impl Into<PathBuf>>) -> Self {
        match (self, path) {
            (Self::Mask(cause), Some(path)) => cause.in_file(path).in_mask(),
            (error @ Self::Level(LevelError::MaskSize { .. }), Some(path)) => {
                error.in_file(path).in_mask()
            }
            (error, _) => error,
        }
    }
}
