//! How explosions push bodies.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use terrain_core::Action;

use super::{BlastPush, TerrainPhysicsSettings};
use crate::edit::{Detonated, Explosion};
use crate::schedule::EditStep;

/// Pushes dynamic bodies away from a point. Write one for a push that differs from the
/// [`BlastPush`], or for one with no crater.
///
/// A body gains `speed` at the centre, falling evenly to nothing at `reach`, measured to the box
/// around the body. That does not depend on its mass, so it needs no tuning for pixels or metres,
/// but a body more than `reach` across gains less in proportion. One that is not finite does nothing.
#[derive(Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics::blast"]
pub struct Shockwave {
    /// Where it starts, in world space.
    pub center: Vec2,
    /// How far it carries.
    pub reach: f32,
    /// The change of speed at the centre.
    pub speed: f32,
    /// Whether ground between the centre and the middle of a body shields the body. Falling pieces
    /// shield nothing. A centre within a tenth of the reach under the surface counts as on it.
    pub shielded: bool,
}

impl Shockwave {
    /// A shockwave from which ground shields.
    pub fn new(center: Vec2, reach: f32, speed: f32) -> Self {
        Self { center, reach, speed, shielded: true }
    }

    /// Makes it pass through ground.
    #[must_use]
    pub fn through_ground(self) -> Self {
        Self { shielded: false, ..self }
    }

    /// The change of velocity of a body within `bounds` whose middle is at `middle`.
    pub(super) fn kick(&self, bounds: Rect, middle: Vec2) -> Option<Vec2> {
        let distance = self.center.max(bounds.min).min(bounds.max).distance(self.center);
        let share =
            (1.0 - distance / self.reach) * (self.reach / bounds.size().max_element()).min(1.0);
        let kick = (middle - self.center).normalize_or(Vec2::Y) * self.speed * share;
        (distance < self.reach && kick.is_finite() && kick != Vec2::ZERO).then_some(kick)
    }
}

/// The shockwaves for the next step, each with whether it pushes only pieces.
#[derive(Resource, Default)]
pub(super) struct Blasts(pub(super) Vec<(Shockwave, bool)>);

/// Blasts are read where explosions are applied, which may be another schedule than the engine's,
/// so that none pushes before its crater and its pieces exist.
pub(crate) struct BlastPlugin(pub InternedScheduleLabel);

impl Plugin for BlastPlugin {
    fn build(&self, app: &mut App) {
        let collect = collect.run_if(resource_exists::<Blasts>);
        app.add_systems(self.0, collect.in_set(EditStep::After));
    }
}

fn collect(
    mut explosions: MessageReader<Detonated>,
    mut shockwaves: MessageReader<Shockwave>,
    settings: Res<TerrainPhysicsSettings>,
    mut blasts: ResMut<Blasts>,
) {
    let BlastPush { strength, reach, all_bodies, shielded } = settings.blast;
    let carving = explosions.read().map(|it| &it.0).filter(|Explosion { edit, .. }| {
        edit.action() == Action::Carve && edit.brush().is_circle()
    });
    for bounds in carving.filter_map(Explosion::bounds) {
        let radius = bounds.half_size().min_element();
        let wave = Shockwave {
            center: bounds.center(),
            reach: radius * reach,
            speed: radius * strength,
            shielded,
        };
        blasts.0.push((wave, !all_bodies));
    }
    blasts.0.extend(shockwaves.read().map(|&wave| (wave, false)));
}
