//! The integration tests of the plugin, in one binary because each link of Bevy is slow.

mod breaking;
#[cfg(feature = "render")]
mod budget;
mod explosions;
mod fixture;
#[cfg(feature = "levels")]
mod level;
#[cfg(feature = "levels")]
mod level_collections;
#[cfg(feature = "tiled")]
mod level_maps;
#[cfg(all(feature = "render", feature = "levels"))]
mod level_state;
#[cfg(feature = "render")]
mod lifetimes;
mod log;
#[cfg(feature = "render")]
mod meshes;
#[cfg(all(feature = "render", feature = "serde"))]
mod net;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
mod physics;
#[cfg(feature = "picking")]
mod picking;
mod pieces;
#[cfg(feature = "render")]
mod pixels;
mod queries;
#[cfg(all(feature = "render", feature = "levels", feature = "serde", feature = "gizmos"))]
mod released;
#[cfg(feature = "render")]
mod rims;
#[cfg(all(feature = "render", feature = "ggrs"))]
mod rollback;
#[cfg(all(feature = "render", feature = "levels", feature = "serde"))]
mod saved_games;
#[cfg(all(feature = "render", feature = "serde"))]
mod saves;
mod saving;
mod scheduling;
#[cfg(feature = "render")]
mod sprites;
#[cfg(feature = "render")]
mod stains;
#[cfg(feature = "render")]
mod twins;
mod units_and_limits;
