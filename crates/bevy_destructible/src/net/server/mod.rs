//! The server's end: [`gather`] turns what happened into records, once, and [`send`] gives each peer
//! those that are for it.

mod gather;
mod peer;
mod send;
mod shares;

pub(super) use gather::gather;
pub use peer::TerrainPeer;
pub(super) use send::send;
pub use shares::SharedTerrain;
pub(super) use shares::Shares;
