//! Exact, deterministic destructible 2D terrain, with no engine.

mod point;

pub use point::{Bounds, Point};
