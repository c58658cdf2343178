//! What the two ends tell each other. Each terrain goes by a number that the server gives it.

use serde::{Deserialize, Serialize};

use super::error::NetError;
use super::update::Update;
use super::{VERSION, append, unwrap};
use crate::edit::Brush;

/// From the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// Starts a stream. All terrains but these are gone, and these are going to be sent anew.
    Keep(Vec<u32>),
    /// A whole terrain.
    Snapshot(u32, Box<Snapshot>),
    /// It was despawned, or is hidden from this client.
    Gone(u32),
    /// The game changed it directly.
    Direct(u32, Update),
    /// An explosion changed it.
    Explosion(u32, Update),
    /// The same, and its pieces became terrains with these numbers and keys.
    Split(u32, Update, Vec<(u32, [u64; 2])>),
    /// It has moved.
    Moved(u32, Pose),
    /// It was stained.
    Stained(u32, Box<Stain>),
    /// Its stains were washed off inside this brush or, with none, off what is now air.
    Washed(u32, Option<Box<Brush>>),
}

impl Record {
    /// For a [`Writer`](super::Writer).
    pub fn to_bytes(&self) -> Vec<u8> {
        append(self, Vec::new())
    }
}

/// All that a client needs of one terrain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// From [`Terrain::to_bytes`](crate::Terrain::to_bytes).
    pub terrain: Vec<u8>,
    /// Its place in the order of terrains.
    pub key: [u64; 2],
    /// Where it is in the world.
    pub pose: Pose,
    /// If it is a piece: its parent, if that still exists.
    pub piece_of: Option<Option<u32>>,
    /// The backdrop's tint, and its shape unless that is the terrain's.
    pub backdrop: Option<([f32; 4], Option<Vec<u8>>)>,
    /// Its stains, as the plugin writes them.
    pub stains: Option<Vec<u8>>,
}

/// A translation, a quaternion and a scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pose {
    /// Unscaled, and turned only about z: the last two parts of the quaternion.
    Flat([f32; 3], [f32; 2]),
    /// Any other.
    Full([f32; 3], [f32; 4], [f32; 3]),
}

/// A stain as the server laid it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stain {
    /// In world space.
    pub brush: Brush,
    /// sRGB and alpha.
    pub color: [f32; 4],
    /// Whether it fades outwards.
    pub soft: bool,
    /// The columns of the map from the terrain to the world.
    pub placement: [f64; 6],
    /// The spacing of the stains' texels, in grid steps.
    pub texel: i32,
}

/// From a client. None changes a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// Asks for a new stream, with everything.
    Start,
    /// Asks for a snapshot, and says whether that is for a mismatch.
    Resync(u32, bool),
    /// The packets up to this one have arrived.
    Ack(u16),
}

impl Request {
    /// As a packet.
    pub fn to_bytes(self) -> Vec<u8> {
        append(&self, vec![VERSION])
    }

    /// Reads a packet.
    ///
    /// # Errors
    /// If it is of another version, or is not exactly one request.
    pub fn from_bytes(packet: &[u8]) -> Result<Self, NetError> {
        match postcard::take_from_bytes(unwrap(packet)?) {
            Ok((request, [])) => Ok(request),
            _ => Err(NetError::Malformed),
        }
    }
}
