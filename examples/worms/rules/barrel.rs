//! Barrels, which a blast lights and which light each other.

use bevy::prelude::*;

use super::blast::Blast;
use super::{Body, Payload, Step};

#[derive(Component, Default)]
pub struct Barrel {
    /// Steps until it explodes, once lit.
    pub fuse: Option<u32>,
}

impl Barrel {
    /// The least damage that lights it.
    pub const SPARK: u32 = 5;
    pub const RADIUS: f32 = 12.0;
    pub const PAYLOAD: Payload = Payload { radius: 62.0, damage: 42.0 };

    /// The short delay makes a chain ripple.
    pub(super) fn light(&mut self) {
        self.fuse.get_or_insert(14);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, burn_fuses.in_set(Step::Ignite));
}

fn burn_fuses(
    mut commands: Commands,
    mut barrels: Query<(Entity, &mut Barrel, &Body)>,
    mut blasts: MessageWriter<Blast>,
) {
    for (entity, mut barrel, body) in &mut barrels {
        barrel.fuse = barrel.fuse.map(|fuse| fuse.saturating_sub(1));
        if barrel.fuse == Some(0) {
            blasts.write(Blast { at: body.position, payload: Barrel::PAYLOAD });
            commands.entity(entity).despawn();
        }
    }
}
