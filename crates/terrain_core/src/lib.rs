//! Exact, deterministic destructible 2D terrain, with no engine.
//!
//! A [`Terrain`] is ground of up to 255 materials. An [`Edit`] carves, fills or paints it in the
//! shape of a [`Brush`], and returns a [`Change`] that says what it did.
//!
//! ```
//! use terrain_core::{Brush, Edit, Terrain};
//!
//! let mut terrain = Terrain::from_brush(Brush::rectangle([0.0, -50.0], [400.0, 100.0], 0.0))?;
//! terrain.edit(&Edit::carve(Brush::circle([0.0, -50.0], 20.0)))?;
//! assert_eq!(terrain.polygons()[0].holes.len(), 1);
//! # Ok::<(), terrain_core::Error>(())
//! ```
//!
//! Coordinates are `f64`, with y up.

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types)]

mod boolean;
mod clip;
mod contour;
mod edit;
mod fracture;
pub mod geometry;
mod grid;
mod index;
mod level;
pub mod limits;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod net;
mod pieces;
mod query;
mod shield;
mod terrain;
mod tile;
mod values;

pub use boolean::{difference, intersection, union};
pub use edit::{Action, Brush, Edit, LoosePieces, PieceAnchor, PieceRules, Shatter};
pub use level::{
    Generator, Level, LevelError, LevelSettings, LevelWarning, MaterialColor, Pixels, Solid,
};
pub use limits::{Cost, Limits};
pub use query::{Character, Hit, Movement, TerrainGroup};
pub use terrain::{Change, Checkpoint, Terrain};
#[doc(hidden)]
pub use terrain::{Logged, Origin, Step};
#[doc(hidden)]
pub use tile::cells;
pub use tile::{Tile, TileTracker};
pub use values::{
    Affine, Bounds, Edge, Error, FillRule, Hardness, MaterialId, Point, Polygon, Surface,
};
