//! The integration tests of the plugin, in one binary because each link of Bevy is slow.

mod explosions;
mod fixture;
#[cfg(feature = "render")]
mod meshes;
mod pieces;
#[cfg(feature = "render")]
mod pixels;
#[cfg(feature = "render")]
mod rims;
mod saving;
mod scheduling;
