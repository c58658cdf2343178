//! How large an explosion may be.

use bevy::prelude::*;
use terrain_core::Limits;

/// The [`Limits`] on each [`Explosion`](crate::Explosion), in each terrain that it reaches. Past them
/// it gets [`ExplosionFailed`](crate::ExplosionFailed).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// App::new().insert_resource(ExplosionLimits(Limits::default().with_edges(2000).with_cells(100)));
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExplosionLimits(pub Limits);
