//! The bytes that keep a client's terrains equal to a server's. This is for `bevy_destructible`, and
//! only [`NetError`], which that exports, is part of the stable API. The manual's page on multiplayer
//! describes the format.
//!
//! Nothing that is read is trusted. Shapes arrive only as snapshots, which are validated, and as edits,
//! so no message can break a terrain's invariant.

mod error;
mod record;
mod stream;
mod update;

pub use error::NetError;
pub use record::{Pose, Record, Request, Snapshot, Stain};
pub use stream::{MAX_FRAME, Reader, WINDOW, Writer};
pub use update::Update;

/// The first byte of every packet. Peers must agree on it, so it rises with any change to the format or
/// to the bits that an edit gives.
const VERSION: u8 = 1;

/// What follows the version.
fn unwrap(packet: &[u8]) -> Result<&[u8], NetError> {
    match *packet {
        [VERSION, ref rest @ ..] => Ok(rest),
        [theirs, ..] => Err(NetError::Version { theirs, ours: VERSION }),
        [] => Err(NetError::Malformed),
    }
}

fn append(value: &impl serde::Serialize, out: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, out).unwrap_or_else(|_| unreachable!("a vector has room"))
}
