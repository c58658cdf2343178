//! From an index's edges to closed shapes: sections, rings and polygons.

mod polygons;
mod rings;
mod section;

pub(crate) use rings::{Rings, is_sharper_left};
pub(crate) use section::Section;
