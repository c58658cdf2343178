//! From an index's edges to longer shapes: sections, chains, rings and polygons.

mod chains;
mod polygons;
mod rings;
mod section;

pub(crate) use chains::chains;
pub(crate) use rings::{Rings, is_sharper_left};
pub(crate) use section::Section;
