//! What users can tune.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::MaterialId;

/// Friction, restitution and density for the materials of the terrain that it is put on. Pieces
/// inherit it.
///
/// A material that is not named takes the engine's `Friction`, `Restitution` and density from the
/// terrain's entity, or else the engine's defaults. A value that is negative or not
/// finite, or a density of 0, is ignored with a warning.
///
/// ```
/// # use bevy_destructible::prelude::*;
/// const ICE: MaterialId = MaterialId(2);
/// let physics = TerrainPhysics::default().with_friction(ICE, 0.02).with_density(ICE, 0.9);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::physics::settings"]
pub struct TerrainPhysics {
    materials: BTreeMap<u8, MaterialPhysics>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_destructible::physics::settings"]
pub(super) struct MaterialPhysics {
    pub(super) friction: Option<f32>,
    pub(super) restitution: Option<f32>,
    pub(super) density: Option<f32>,
}

impl TerrainPhysics {
    /// Sets a material's coefficient of friction.
    #[must_use]
    pub fn with_friction(mut self, material: MaterialId, friction: f32) -> Self {
        self.materials.entry(material.0).or_default().friction = checked("friction", friction, 0.0);
        self
    }

    /// Sets how much a material bounces, from 0 to 1.
    #[must_use]
    pub fn with_restitution(mut self, material: MaterialId, restitution: f32) -> Self {
        self.materials.entry(material.0).or_default().restitution =
            checked("restitution", restitution, 0.0);
        self
    }

    /// Sets a material's mass per square unit of the world.
    #[must_use]
    pub fn with_density(mut self, material: MaterialId, density: f32) -> Self {
        self.materials.entry(material.0).or_default().density =
            checked("density", density, f32::MIN_POSITIVE);
        self
    }

    pub(super) fn of(&self, material: MaterialId) -> MaterialPhysics {
        self.materials.get(&material.0).copied().unwrap_or_default()
    }
}

fn checked(name: &str, value: f32, least: f32) -> Option<f32> {
    let valid = value.is_finite() && value >= least;
    if !valid {
        warn!("a {name} of {value} is not valid and is ignored");
    }
    valid.then_some(value)
}

/// Leaves a terrain and its pieces out of physics, as for scenery.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::physics::settings"]
pub struct NoColliders;

/// Limits on falling pieces, and what explosions do to bodies. It may be changed at any time.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn tune(mut settings: ResMut<TerrainPhysicsSettings>) {
///     settings.max_pieces = 32;
///     settings.blast.all_bodies = true;
/// }
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics::settings"]
pub struct TerrainPhysicsSettings {
    /// How many pieces may be dynamic bodies at once. They go in the order of a
    /// [`PieceBudget`](crate::PieceBudget): the oldest first. 128 by default.
    pub max_pieces: usize,
    /// Pieces with a smaller area in the world are removed. `None`, the default, stands for a
    /// square of 4 cm by the engine's length unit: 16 at 100 pixels a metre.
    pub min_piece_area: Option<f32>,
    /// Pieces wholly outside this box are removed. `None`, the default, stands for the box around
    /// all ground that there has been, grown on every side by twice its longer side or 20 metres,
    /// whichever is more; or for no limit, if there has been no ground.
    pub world_bounds: Option<Rect>,
    /// How explosions that carve a circle push bodies. By default they push pieces only.
    pub blast: BlastPush,
    /// Whether a dynamic body whose middle is inside ground is lifted to the nearest open air.
    /// Layers, sensors, locked axes and joints are respected. On by default; turn it off if
    /// collision hooks let bodies pass through ground.
    pub lift_buried_bodies: bool,
}

impl Default for TerrainPhysicsSettings {
    fn default() -> Self {
        Self {
            max_pieces: 128,
            min_piece_area: None,
            world_bounds: None,
            blast: BlastPush::default(),
            lift_buried_bodies: true,
        }
    }
}

/// The [`Shockwave`](super::Shockwave) of every [`Explosion`](crate::Explosion) that carves a circle.
/// Cuts of other shapes push nothing.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics::blast"]
pub struct BlastPush {
    /// The speed, in radii a second. 4 by default; 0 turns pushes off.
    pub strength: f32,
    /// The reach, in radii. 2 by default.
    pub reach: f32,
    /// Whether all dynamic bodies are pushed, and not only pieces. Off by default.
    pub all_bodies: bool,
    /// Whether ground shields bodies. On by default.
    pub shielded: bool,
}

impl Default for BlastPush {
    fn default() -> Self {
        Self { strength: 4.0, reach: 2.0, all_bodies: false, shielded: true }
    }
}
