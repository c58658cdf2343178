//! Terrains that are pieces from the start.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use terrain_core::LoosePieces;

use crate::entities::{change, put};
use crate::piece::TerrainPiece;
use crate::schedule::EditStep;
use crate::terrain::{Replica, Terrain};

/// Makes this entity's `Sprite`, [`Terrain`] or level a destructible body.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn spawn_barrel(mut commands: Commands) -> Result {
///     commands.spawn((Prop::default(), Terrain::from_brush(Brush::circle(Vec2::ZERO, 20.0))?));
///     Ok(())
/// }
/// ```
///
/// Once it has solid, it is a [`TerrainPiece`] that is its own parent: blasts push it, it counts
/// towards the limits on pieces, and it is despawned when nothing is left. If its loose pieces would
/// float, they are split off instead. With a physics engine it is a dynamic body, unless it has a
/// body already.
///
/// A sprite is replaced, when its image has loaded, by a terrain in the shape of the pixels that are
/// at least half opaque, drawn with the same picture. Until then explosions wait for it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[require(Terrain)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible"]
pub struct Prop {
    /// A clone or a loaded one is left the kind of body that it is.
    has_begun: bool,
    /// Its area when it became a piece.
    whole: f64,
}

impl Prop {
    /// Whether more than half of it is left. What has less is rubble.
    pub(crate) fn is_intact(&self, terrain: &Terrain) -> bool {
        terrain.area() > self.whole / 2.0
    }
}

/// Tells a physics engine that a prop is new, or that its sprite will never be solid.
#[derive(Event, Clone, Copy)]
#[cfg_attr(
    not(any(feature = "avian2d", feature = "rapier2d")),
    expect(dead_code, reason = "only physics listens")
)]
pub(crate) struct PropNeedsBody(pub Entity, pub bool);

pub(crate) struct PropPlugin(pub InternedScheduleLabel);

impl Plugin for PropPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Prop>()
            .add_observer(|add: On<Add, Prop>, mut commands: Commands| {
                let entity = add.entity;
                commands.queue(move |world: &mut World| begin(world, entity));
            })
            .add_systems(self.0, arm_filled.in_set(EditStep::Before));
    }
}

fn begin(world: &mut World, entity: Entity) {
    let Some(mut prop) = world.get_mut::<Prop>(entity).filter(|prop| !prop.has_begun) else {
        return;
    };
    prop.has_begun = true;
    world.trigger(PropNeedsBody(entity, true));
    world.flush();
    change(world, entity, arm);
}

fn arm_filled(
    props: Query<(Entity, &Terrain, &Prop), (Without<TerrainPiece>, Without<Replica>)>,
    mut commands: Commands,
) {
    for (entity, _, prop) in props.iter().filter(|(_, terrain, _)| !terrain.is_empty()) {
        if prop.has_begun {
            commands.queue(move |world: &mut World| change(world, entity, arm));
        } else {
            // It was spawned before the plugin was added.
            commands.queue(move |world: &mut World| begin(world, entity));
        }
    }
}

fn arm(prop: &mut EntityWorldMut) {
    let Some(mut terrain) = prop.get_mut::<Terrain>().filter(|it| !it.is_empty()) else { return };
    let mut rules = terrain.piece_rules().clone();
    if rules.loose == LoosePieces::Float {
        rules.loose = LoosePieces::Split;
        _ = terrain.set_piece_rules(rules);
    }
    let (area, piece) = (terrain.area(), TerrainPiece::new(prop.id()));
    prop.get_mut::<Prop>().into_iter().for_each(|mut prop| prop.whole = area);
    if !prop.contains::<TerrainPiece>() {
        put(prop, piece);
    }
}
