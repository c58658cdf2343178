//! The integration tests of the plugin, in one binary because each link of Bevy is slow.

mod explosions;
mod fixture;
#[cfg(feature = "levels")]
mod level;
#[cfg(feature = "levels")]
mod level_collections;
#[cfg(feature = "render")]
mod meshes;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
mod physics;
mod pieces;
#[cfg(feature = "render")]
mod pixels;
mod queries;
#[cfg(all(feature = "render", feature = "levels", feature = "serde", feature = "gizmos"))]
mod released;
#[cfg(feature = "render")]
mod rims;
#[cfg(all(feature = "render", feature = "serde"))]
mod saves;
mod saving;
mod scheduling;
