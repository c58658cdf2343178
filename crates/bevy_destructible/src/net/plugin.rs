//! The plugin for any transport.

use bevy::prelude::*;

use super::desync::TerrainDesync;
use super::{client, server};
use crate::news::News;
use crate::piece::InheritOnPieces;
use crate::schedule::DestructibleSystems;

/// Turns changes to terrains into packets on a server, and packets into changes on a client. Add it at
/// both ends, beside [`DestructiblePlugin`](crate::DestructiblePlugin).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TerrainNetPlugin;

/// The steps of [`TerrainNetPlugin`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TerrainNetSystems {
    /// A client applies what it has received. In `PreUpdate`.
    Receive,
    /// The server queues packets for its peers. In `PostUpdate`, after transforms are propagated.
    Send,
}

impl Plugin for TerrainNetPlugin {
    fn build(&self, app: &mut App) {
        use DestructibleSystems::{Draw, Edit, Load};
        use TerrainNetSystems::{Receive, Send};

        app.add_message::<TerrainDesync>()
            .register_type::<server::SharedTerrain>()
            .inherit_on_pieces::<server::SharedTerrain>()
            .init_resource::<News>()
            .init_resource::<server::Shares>()
            .init_resource::<client::Replicas>()
            .configure_sets(PreUpdate, Receive.before(Load))
            .configure_sets(
                PostUpdate,
                Send.after(Edit).after(TransformSystems::Propagate).before(Draw),
            )
            .add_systems(PreUpdate, client::receive.in_set(Receive))
            .add_systems(PostUpdate, (server::gather, server::send).chain().in_set(Send));
    }

    fn finish(&self, app: &mut App) {
        crate::schedule::require_core(app, "TerrainNetPlugin");
    }
}
