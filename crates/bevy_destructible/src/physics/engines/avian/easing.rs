//! Draws an interpolated or extrapolated terrain where it is.
//!
//! Avian moves a body's origin in a straight line between steps. A piece's origin is that of its
//! map, far from the centre of mass that it spins about, and really moves along an arc.

use avian2d::prelude::*;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

use crate::broad_phase;
use crate::physics::engine::{Engine, copy};
use crate::physics::shapes::Frame;
use crate::physics::tracked::Tracked;
use crate::placement::Placements;
use crate::terrain::Terrain;

/// What a piece needs to be eased as its body was.
pub(super) const SETTINGS: &[fn(&mut World, Entity, Entity)] = &[
    copy::<TransformInterpolation>,
    copy::<TranslationInterpolation>,
    copy::<RotationInterpolation>,
    copy::<TransformExtrapolation>,
    copy::<TranslationExtrapolation>,
    copy::<RotationExtrapolation>,
    copy::<TransformHermiteEasing>,
    copy::<TranslationHermiteEasing>,
    copy::<RotationHermiteEasing>,
    copy::<NoTransformEasing>,
    copy::<NoTranslationEasing>,
    copy::<NoRotationEasing>,
];

type Eased = (
    Or<(With<TranslationInterpolation>, With<TranslationExtrapolation>)>,
    Without<NoTranslationEasing>,
);

pub(super) fn build<E: Engine>(app: &mut App) {
    use TransformEasingSystems::{Ease, UpdateEasingTick, UpdateStart};

    let systems = (
        note_tick.before(Ease),
        ease_about_center_of_mass::<E>.after(Ease).after(note_tick).before(UpdateEasingTick),
    );
    app.init_resource::<BeforeEasing>()
        // Queries in the fixed step must find bodies where they are, and not where they were drawn.
        .configure_sets(FixedFirst, UpdateStart.before(broad_phase::refresh))
        .add_systems(RunFixedMainLoop, systems.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

pub(super) fn true_pose(body: EntityRef) -> Option<Isometry2d> {
    let is_eased = body.contains::<TranslationInterpolation>()
        || body.contains::<TranslationExtrapolation>()
        || body.contains::<RotationInterpolation>()
        || body.contains::<RotationExtrapolation>();
    let (position, &Rotation { cos, sin }) = (body.get::<Position>()?, body.get()?);
    is_eased.then(|| Isometry2d::new(position.0, Rot2 { cos, sin }))
}

#[derive(Resource, Default)]
struct BeforeEasing(Tick);

fn note_tick(tick: SystemChangeTick, mut before: ResMut<BeforeEasing>) {
    before.0 = tick.this_run();
}

fn ease_about_center_of_mass<E: Engine>(
    bodies: Query<
        (
            Entity,
            (&Position, &Rotation, &ComputedCenterOfMass, &LinearVelocity),
            Has<TranslationExtrapolation>,
            Option<&ChildOf>,
        ),
        (With<Terrain>, Eased),
    >,
    mut transforms: ParamSet<(Placements, Query<&mut Transform>)>,
    tracked: Res<Tracked<E>>,
    time: Res<Time<Fixed>>,
    (before, tick): (Res<BeforeEasing>, SystemChangeTick),
) {
    for (entity, (position, rotation, center, velocity), is_ahead, parent) in &bodies {
        let Some(colliders) = tracked.terrains.get(&entity).filter(|it| it.is_dynamic()) else {
            continue;
        };
        let placements = transforms.p0();
        let Some(drawn) = placements.get(entity) else { continue };
        let now = position.0 + rotation * center.0;
        let wanted = match is_ahead {
            true => now + velocity.0 * time.overstep().as_secs_f32(),
            // The colliders were placed just before the last step.
            false => (colliders.frame.pose * center.0).lerp(now, time.overstep_fraction()),
        };
        let mut error = wanted - Frame::new(&drawn).pose * center.0;
        if let Some(above) = parent.and_then(|parent| placements.get(parent.parent())) {
            error = above.local_from_world.transform_vector2(error.as_dvec2()).as_vec2();
        }
        // One that the game has just moved is not eased.
        if let Ok(mut transform) = transforms.p1().get_mut(entity)
            && transform.last_changed().is_newer_than(before.0, tick.this_run())
            && error.is_finite()
        {
            transform.translation += error.extend(0.0);
        }
    }
}
