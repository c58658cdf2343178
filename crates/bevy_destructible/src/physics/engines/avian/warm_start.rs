//! Carries the forces of contacts with terrain from one step to the next.
//!
//! Avian starts each step from the last one's forces. It mixes up those of points that are near each
//! other, and drops all where two colliders meet in over four places. A pile then never comes to rest.

use avian2d::prelude::*;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::physics::tracked::TerrainCollider;

pub(super) fn build(app: &mut App) {
    let systems = (
        remember.in_set(NarrowPhaseSystems::First),
        carry_over.in_set(NarrowPhaseSystems::Last).after(remember),
    );
    app.init_resource::<Remembered>().add_systems(PhysicsSchedule, systems);
}

/// The last step's contacts with terrain.
#[derive(Resource, Default)]
struct Remembered {
    /// Each with its normal.
    points: Vec<(Vec2, ContactPoint)>,
    /// The points of each pair.
    pairs: HashMap<u32, std::ops::Range<usize>>,
}

fn remember(
    graph: Res<ContactGraph>,
    terrain: Query<(), With<TerrainCollider>>,
    mut remembered: ResMut<Remembered>,
) {
    let Remembered { points, pairs } = &mut *remembered;
    points.clear();
    pairs.clear();
    for pair in graph.iter_active_touching() {
        if terrain.contains(pair.collider1) || terrain.contains(pair.collider2) {
            let first = points.len();
            for manifold in &pair.manifolds {
                points.extend(manifold.points.iter().map(|&point| (manifold.normal, point)));
            }
            pairs.insert(pair.contact_id.0, first..points.len());
        }
    }
}

/// Gives each old force to the nearest new point with about the same normal.
fn carry_over(
    mut graph: ResMut<ContactGraph>,
    remembered: Res<Remembered>,
    config: Res<NarrowPhaseConfig>,
    unit: Res<PhysicsLengthUnit>,
) {
    if !config.match_contacts {
        return;
    }
    for pair in graph.iter_active_touching_mut() {
        let Some(range) = remembered.pairs.get(&pair.contact_id.0) else {
            continue;
        };

        for point in pair.manifolds.iter_mut().flat_map(|manifold| &mut manifold.points) {
            (point.warm_start_normal_impulse, point.warm_start_tangent_impulse) = (0.0, 0.0);
        }
        for (normal, old) in &remembered.points[range.clone()] {
            let distance = |new: &ContactPoint| {
                // A point that slides or rolls stays put on one of the bodies only.
                let moved =
                    new.anchor1.distance(old.anchor1).min(new.anchor2.distance(old.anchor2));
                moved + (new.penetration - old.penetration).abs()
            };
            let alike = pair.manifolds.iter_mut().filter(|new| new.normal.dot(*normal) > 0.95);
            let points = alike.flat_map(|manifold| {
                let turned = manifold.normal.distance(*normal) * 0.1 * unit.0;
                manifold.points.iter_mut().map(move |new| (distance(new) + turned, new))
            });
            let nearest = points.min_by(|p, q| p.0.total_cmp(&q.0));
            if let Some((_, new)) = nearest.filter(|&(distance, _)| distance < 0.1 * unit.0) {
                new.warm_start_normal_impulse += old.warm_start_normal_impulse;
                new.warm_start_tangent_impulse += old.warm_start_tangent_impulse;
            }
        }
    }
}
