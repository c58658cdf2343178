//! How a terrain moves, and so how its pieces start to.

use bevy::math::DVec2;
use bevy::prelude::*;
use terrain_core::{MaterialId, Point};

use super::TerrainPhysics;
use super::engine::{Engine, Velocity};
use crate::entities::{change, put};
use crate::placement::Placement;
use crate::terrain::Terrain;

/// On a dynamic terrain, the point of it that has the body's velocity. That is the centre of mass as
/// of the last step, which an edit since then has moved, so a saved world needs it.
#[derive(Component, Clone, Copy, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_destructible::physics"]
pub(super) struct Pivot(pub(super) DVec2);

impl Velocity {
    /// That of the point of the same body which is at `lever` from the one that has this velocity.
    pub(super) fn at(self, lever: DVec2) -> Self {
        Self { linear: self.linear + lever.as_vec2().perp() * self.angular, ..self }
    }
}

/// The density of each material, which is 0 for air.
pub(super) fn densities<'a, E: Engine>(
    node: EntityRef<'a>,
    terrain: &Terrain,
    placement: &Placement,
) -> impl Fn(MaterialId) -> f32 + use<'a, E> {
    let usual = E::density(node, (terrain.area() * placement.area_scale()) as f32).unwrap_or(1.0);
    let physics = node.get::<TerrainPhysics>();
    move |material| match material.is_solid() {
        true => physics.and_then(|it| it.of(material).density).unwrap_or(usual),
        false => 0.0,
    }
}

/// The centre of mass in the terrain's space, or `None` if it has no mass.
pub(super) fn center_of_mass<E: Engine>(node: EntityRef, placement: &Placement) -> Option<Point> {
    let terrain = node.get::<Terrain>()?;
    let densities = densities::<E>(node, terrain, placement);
    let density = |material| f64::from(densities(material));
    let origin = DVec2::from(terrain.edges().next()?.a);
    let (mut mass, mut moment) = (0.0, DVec2::ZERO);
    for edge in terrain.edges() {
        let (a, b) = (DVec2::from(edge.a) - origin, DVec2::from(edge.b) - origin);
        let weight = a.perp_dot(b) * (density(edge.left) - density(edge.right));
        (mass, moment) = (mass + weight, moment + (a + b) * weight);
    }
    (mass > 0.0 && mass.is_finite()).then(|| (origin + moment / (3.0 * mass)).into())
}

/// Engines store the velocity of the centre of mass. When that moves within a spinning body, the
/// velocity must change for the rest of the body to carry on as it was.
pub(super) fn recenter<E: Engine>(world: &mut World, body: Entity, placement: &Placement) {
    let center = world.get_entity(body).ok().and_then(|it| center_of_mass::<E>(it, placement));
    let Some(new) = center.map(DVec2::from) else { return };
    let old = world.get::<Pivot>(body).map_or(new, |pivot| pivot.0);
    let velocity =
        E::velocity(world, body).at(placement.world_from_local.transform_vector2(new - old));
    change(world, body, |body| {
        E::set_velocity(body, velocity);
        put(body, Pivot(new));
    });
}
