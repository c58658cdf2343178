//! Lays lines over a window of a terrain, for edits that a [`Rule`](super::Rule) cannot express:
//! those that bring many materials, and cuts that have no width.
//!
//! The lines are snapped to the edges cell by cell, as the clipper's are. The result is one
//! [`Arrangement`] of the whole window, in which every link knows what lies on both its sides. The
//! caller says what becomes of each link, and gets the differences to the index.

mod arrangement;
mod drawing;
mod paste;
mod rejoin;

pub(crate) use arrangement::{Arrangement, Label, Link, NONE};
pub(crate) use drawing::{Drawing, Ink};
pub(crate) use paste::{extract, paste};
pub(crate) use rejoin::Kept;
