//! The integration tests of terrain_core, one module a topic.

mod geometry;
#[cfg(feature = "svg")]
mod level_exports;
mod level_generator;
mod level_image;
#[cfg(feature = "svg")]
mod level_svg;
mod pixel_art;
mod query;
mod query_bodies;
mod query_burial;
mod query_character;
mod query_sight;
mod query_walks;

mod clipping;
mod copying;
mod fracture;
mod limits;
mod materials;
mod oracle;
mod pieces;
mod pieces_fates;
mod pieces_oracle;
mod pinned;
mod refusals;
mod saving;
mod scale;
#[path = "../scenes/mod.rs"]
mod scenes;
mod tiles;
mod wear;
