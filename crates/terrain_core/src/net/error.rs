//! Why a message was refused.

use crate::values::Error;

/// What was wrong with a packet, or with the terrain that it was for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// The other end runs a release that speaks another protocol.
    #[error("the other end speaks version {theirs} of the terrain protocol, and this one {ours}")]
    Version {
        /// The version in the packet.
        theirs: u8,
        /// This release's.
        ours: u8,
    },
    /// The packet is truncated, too long or damaged.
    #[error("the packet is truncated, too long or damaged")]
    Malformed,
    /// The packet has come before, or has been overtaken.
    #[error("the packet has come before, or has been overtaken")]
    Repeated,
    /// An earlier packet has not come.
    #[error("an earlier packet is missing: the channel must be reliable and ordered")]
    Missing,
    /// A snapshot is past the limit of 64 MiB.
    #[error("a snapshot is larger than 64 MiB")]
    TooLarge,
    /// A snapshot or an edit in it is not valid.
    #[error(transparent)]
    Terrain(#[from] Error),
    /// The client's terrain differs from the server's.
    #[error("the terrain's checksum differs from the server's")]
    Mismatch,
}
