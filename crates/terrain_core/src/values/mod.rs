//! The plain values that cross the public API.

mod affine;
mod bounds;
mod edge;
mod error;
mod fill_rule;
mod material;
mod point;
mod polygon;

pub use affine::Affine;
pub use bounds::Bounds;
pub use edge::Edge;
pub use error::Error;
pub(crate) use error::non_negative;
pub use fill_rule::FillRule;
pub(crate) use material::MaterialSet;
pub use material::{Hardness, MaterialId, Surface};
pub use point::Point;
pub use polygon::Polygon;
