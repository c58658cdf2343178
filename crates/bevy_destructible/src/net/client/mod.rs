//! The client's end: a connection reads packets, and [`apply`] makes entities follow the records.

mod apply;
mod connection;
mod replicas;

pub(super) use apply::receive;
pub use connection::TerrainClient;
pub(super) use replicas::Replicas;
pub use replicas::TerrainReplica;
