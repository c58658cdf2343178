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

mod affine;
mod boolean;
mod brush;
mod change;
mod clip;
mod edge;
mod edit;
mod error;
pub mod geometry;
mod grid;
mod history;
mod index;
mod level;
pub mod limits;
mod material;
mod outline;
mod pieces;
mod point;
mod polygon;
mod query;
mod rings;
mod segment;
mod settings;
mod snapshot;
mod sweep;
mod terrain;
mod tile;
mod totals;
mod validate;

pub use affine::Affine;
pub use boolean::{difference, intersection, union};
pub use brush::{Brush, FillRule};
pub use change::Change;
pub use edge::Edge;
pub use edit::{Action, Edit};
pub use error::Error;
pub use history::Checkpoint;
pub use level::{
    Generator, Level, LevelError, LevelSettings, LevelWarning, MaterialColor, Pixels, Solid,
};
pub use material::{Hardness, MaterialId, Surface};
pub use pieces::{LoosePieces, PieceAnchor, PieceRules};
pub use point::{Bounds, Point};
pub use polygon::Polygon;
pub use query::{Character, Hit, Movement, TerrainGroup};
pub use terrain::Terrain;
pub use tile::{Tile, TileTracker};
