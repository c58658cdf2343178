//! Casts, overlaps and pushes, against listed answers and against brute force over every edge.

use fastrand::Rng;
use terrain_core::{
    Affine, Bounds, Brush, Character, Edit, MaterialId, Point, Terrain, TerrainGroup,
};

const INFINITY: f64 = f64::INFINITY;

pub fn block(left: f64, bottom: f64, right: f64, top: f64) -> Brush {
    Brush::polygon([(left, bottom), (right, bottom), (right, top), (left, top)])
}

/// Solid below y = 0, over many cells.
pub fn floor() -> Terrain {
    Terrain::from_brush(block(-1000., -300., 1000., 0.)).unwrap()
}

pub fn add(terrain: &mut Terrain, brush: Brush) {
    terrain.edit(&Edit::replace(brush, MaterialId::GROUND)).unwrap();
}

pub fn carve(terrain: &mut Terrain, brush: Brush) {
    terrain.edit(&Edit::carve(brush)).unwrap();
}

pub fn point_in(rng: &mut Rng, reach: f64) -> Point {
    Point::new(rng.f64() * 2. - 1., rng.f64() * 2. - 1.) * reach
}

/// Craters, blobs, thin walls and cracks in three materials.
pub fn rubble(rng: &mut Rng) -> Terrain {
    let mut terrain = Terrain::from_brush(block(-200., -200., 200., 0.)).unwrap();
    for _ in 0..40 {
        let center = point_in(rng, 200.);
        let brush = match rng.u8(..3) {
            0 => Brush::circle(center, 3. + rng.f64() * 40.),
            1 => Brush::rectangle(center, (rng.f64() * 200., 0.1 + rng.f64() * 6.), rng.f64() * 7.),
            _ => Brush::polygon([(); 3].map(|()| center + point_in(rng, 60.))),
        };
        let material = MaterialId(rng.u8(1..4));
        let edit = if rng.bool() { Edit::carve(brush) } else { Edit::replace(brush, material) };
        terrain.edit(&edit).unwrap();
    }
    terrain
}

/// Every surface edge of some placed terrains.
pub struct Brute(Vec<Vec<[Point; 2]>>);

impl Brute {
    pub fn new(terrains: &[(&Terrain, Affine)]) -> Self {
        let outline = |&(terrain, map): &(&Terrain, Affine)| {
            let place = |p: Point| map.x_axis * p.x + map.y_axis * p.y + map.translation;
            let surface = terrain.edges().filter(|edge| edge.right == MaterialId::AIR);
            surface.map(|edge| [place(edge.a), place(edge.b)]).collect()
        };
        Self(terrains.iter().map(outline).collect())
    }

    pub fn of(terrain: &Terrain) -> Self {
        Self::new(&[(terrain, Affine::IDENTITY)])
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        self.0.iter().flatten().copied()
    }

    fn is_solid(&self, p: Point) -> bool {
        let crosses = |&&[a, b]: &&[Point; 2]| {
            (a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y)
        };
        self.0.iter().any(|edges| edges.iter().filter(crosses).count() % 2 == 1)
    }

    /// The distance to the surface, negative in solid.
    pub fn clearance(&self, p: Point) -> f64 {
        let distance = self.edges().map(|edge| to_segment(p, edge)).fold(INFINITY, f64::min);
        if self.is_solid(p) { -distance } else { distance }
    }

    /// The least distance between the surface and a path.
    fn path_clearance(&self, path: [Point; 2]) -> f64 {
        let between = |edge: [Point; 2]| {
            let splits = |[a, b]: [Point; 2], [p, q]: [Point; 2]| {
                (b - a).cross(p - a) * (b - a).cross(q - a) < 0.
            };
            let ends = [edge.map(|p| to_segment(p, path)), path.map(|p| to_segment(p, edge))];
            if splits(edge, path) && splits(path, edge) {
                0.
            } else {
                ends.into_iter().flatten().fold(INFINITY, f64::min)
            }
        };
        self.edges().map(between).fold(INFINITY, f64::min)
    }
}

fn to_segment(p: Point, [a, b]: [Point; 2]) -> f64 {
    let t = if a == b { 0. } else { (p - a).dot(b - a) / (b - a).dot(b - a) };
    (a + (b - a) * t.clamp(0., 1.) - p).length()
}

/// Runs a check on lone terrains, and on pairs that are sheared, mirrored and overlapping.
fn in_random_groups(
    seed: u64,
    tries: usize,
    mut check: impl FnMut(&TerrainGroup, &Brute, &mut Rng),
) {
    let mut rng = Rng::with_seed(seed);
    for round in 0..6 {
        let terrains = [rubble(&mut rng), rubble(&mut rng)];
        let mut map = |mirror: f64| {
            let x_axis = Point::new(0.6, 0.6) + point_in(&mut rng, 0.4);
            let y_axis = (x_axis.perp() * (0.4 + rng.f64()) + x_axis * 0.3) * mirror;
            Affine { x_axis, y_axis, translation: point_in(&mut rng, 150.) }
        };
        let placed = match round % 2 {
            0 => vec![(&terrains[0], Affine::IDENTITY)],
            _ => vec![(&terrains[0], map(1.)), (&terrains[1], map(-1.))],
        };
        let (group, brute) = (TerrainGroup::new(placed.iter().copied()), Brute::new(&placed));
        for _ in 0..tries {
            check(&group, &brute, &mut rng);
        }
    }
}

#[test]
fn casts_stop_at_the_first_contact() {
    let mut counts = [0; 3];
    in_random_groups(1, 600, |group, brute, rng| {
        let (origin, direction) = (point_in(rng, 280.), point_in(rng, 3.));
        let (radius, reach) = (if rng.bool() { 0. } else { rng.f64() * 30. }, rng.f64() * 600.);
        let at = |distance: f64| origin + direction * (distance / direction.length());
        let clearance = brute.clearance(origin);
        match group.circle_cast(origin, radius, direction, reach) {
            None => {
                assert!(clearance > 0. && brute.path_clearance([origin, at(reach)]) > radius);
                counts[0] += 1;
            }
            Some(hit) if clearance < radius => {
                assert_eq!((hit.distance, hit.inside), (0., clearance < 0.));
                counts[1] += 1;
            }
            Some(hit) => {
                assert!(hit.distance <= reach && !hit.inside && hit.material != MaterialId::AIR);
                assert!(brute.path_clearance([origin, at(hit.distance - 1e-6)]) > radius);
                assert!(brute.clearance(hit.point).abs() < 1e-9);
                assert!((hit.point + hit.normal * radius - at(hit.distance)).length() < 1e-8);
                assert!((hit.normal.length() - 1.).abs() < 1e-12 && hit.normal.dot(direction) < 0.);
                if radius == 0. {
                    let behind = group.solid_at(hit.point - hit.normal * 1e-7);
                    assert_eq!(behind, Some((hit.terrain, hit.material)));
                    assert!(group.ray_cast(hit.point, direction, 1e-6).is_some());
                    assert_eq!(group.ray_cast(hit.point, -direction, hit.distance), None);
                }
                counts[2] += 1;
            }
        }
    });
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn closest_points_and_overlaps_agree_with_brute_force() {
    in_random_groups(2, 300, |group, brute, rng| {
        let reach = if rng.bool() { 250. } else { 3000. };
        let (point, radius) = (point_in(rng, reach), rng.f64() * 30.);
        let clearance = brute.clearance(point);
        let hit = group.closest_point(point, INFINITY).unwrap();
        assert!((hit.distance - clearance.abs()).abs() < 1e-9);
        assert!(((hit.point - point).length() - hit.distance).abs() < 1e-9);
        assert_eq!(hit.inside, clearance < 0.);
        assert_eq!(group.closest_point(point, radius), (hit.distance <= radius).then_some(hit));
        assert_eq!(group.overlaps_circle(point, radius), clearance <= radius);

        let [a, b, c] = [(); 3].map(|()| point + point_in(rng, 50.));
        let sides = [[a, b], [b, c], [c, a]];
        let triangle = Brute(vec![sides.to_vec()]);
        let expected = brute.is_solid(a)
            || sides.iter().any(|&side| brute.path_clearance(side) == 0.)
            || brute.edges().any(|[start, _]| triangle.is_solid(start));
        assert_eq!(group.overlaps_polygon([a, b, c]), expected);
    });
}

#[test]
fn push_frees_the_circle_and_no_shorter_push_does() {
    let mut pushes = 0;
    in_random_groups(3, 60, |group, brute, rng| {
        let (center, radius) = (point_in(rng, 200.), 1. + rng.f64() * 20.);
        let Some(push) = group.push_out(center, radius) else {
            return assert!(brute.clearance(center) >= radius);
        };
        pushes += 1;
        assert!(brute.clearance(center) < radius && brute.clearance(center + push) > radius);
        for _ in 0..1000 {
            let shorter = point_in(rng, push.length());
            if shorter.length() < push.length() {
                assert!(
                    group.overlaps_circle(center + shorter, radius * 1.003),
                    "{center:?} {radius}"
                );
            }
        }
    });
    assert!(pushes > 150);
}

#[test]
fn push_passes_over_cracks_and_caves_that_are_too_small() {
    let mut terrain = floor();
    carve(&mut terrain, block(-2., -100., 2., 10.));
    carve(&mut terrain, Brush::circle((0., -100.), 7.));
    let push = terrain.push_out((0., -100.), 8.).unwrap();
    assert!((push - Point::new(0., 100. + 60_f64.sqrt())).length() < 0.03, "{push:?}");
    assert_eq!(terrain.push_out((50., 8.), 8.), None);
}

#[test]
fn rays_from_inside_and_from_the_surface_have_their_documented_answers() {
    let terrain = Terrain::from_brush(block(0., 0., 200., 100.)).unwrap();
    let cast = |origin: (f64, f64), direction: (f64, f64)| {
        terrain.ray_cast(origin, direction, INFINITY).map(|hit| (hit.distance, hit.inside))
    };
    assert_eq!(cast((64., 64.), (1., 0.)), Some((0., true)));
    assert_eq!(cast((64., 64.), (0., 0.)), Some((0., true)));
    assert_eq!(cast((64., 100. - 1e-8), (0., -1.)), Some((0., true)));
    assert_eq!(cast((64., 164.), (0., 0.)), None);
    for surface in [(10., 100.), (64., 100.), (0., 100.)] {
        assert_eq!(cast(surface, (1., -1.)), Some((0., false)));
        for away in [(1., 0.), (-1., 0.), (1., 1.), (-1., 1.), (0., 0.)] {
            assert_eq!(cast(surface, away), None, "{surface:?} {away:?}");
        }
    }
    assert_eq!(cast((0., 100.), (-1., -1.)), None);
    assert_eq!(cast((-4., 97.), (4., 3.)), Some((5., false)));
    assert_eq!(cast((-4., 97. + 1e-13), (4., 3.)), None);
    assert_eq!(
        terrain.ground_below((5., 130.), 30.).map(|hit| hit.point),
        Some(Point::new(5., 100.))
    );
    assert_eq!(terrain.ground_below((5., 130.), 29.9), None);
}

#[test]
fn borders_of_cells_and_materials_are_not_surfaces() {
    let mut terrain = floor();
    terrain.edit(&Edit::paint(block(0., -300., 500., 10.), MaterialId(2))).unwrap();
    let hit = terrain.closest_point((1., -127.), INFINITY).unwrap();
    assert_eq!((hit.point, hit.normal, hit.inside), (Point::new(1., 0.), Point::new(0., 1.), true));
    assert_eq!(hit.material, MaterialId(2));
    assert_eq!(terrain.circle_cast((-900., 0.1), 0.1, (1., 0.), INFINITY), None);
    assert_eq!(terrain.circle_cast((-900., 8. - 1e-5), 8., (1., 0.), INFINITY), None);
    for x in [-128., 0., 64.] {
        assert_eq!(terrain.ground_below((x, 640.), INFINITY).unwrap().normal, Point::new(0., 1.));
    }
}

#[test]
fn fast_shell_stops_at_the_thinnest_wall_and_bounces_off() {
    let terrain = Terrain::from_brush(block(900_000., -50., 900_000. + 1. / 256., 50.)).unwrap();
    for radius in [0., 1e-12, 0.01, 3.] {
        let hit = terrain.circle_cast((-900_000., 1.), radius, (1., 0.), 1e300).unwrap();
        assert!((hit.distance - (1_800_000. - radius)).abs() < 1e-6);
        let center = hit.point + hit.normal * radius;
        assert_eq!(terrain.circle_cast(center, radius, hit.normal, INFINITY), None);
        assert!(terrain.circle_cast(center, radius, -hit.normal, 1.).unwrap().distance < 1e-6);
    }
}

#[test]
fn no_input_panics_or_hangs_and_nan_finds_nothing() {
    let values =
        [f64::NAN, INFINITY, -INFINITY, f64::MAX, -1e200, 1e18, 1e7, 5e-324, 0., -1., 3., -70.];
    let mut rng = Rng::with_seed(4);
    for terrain in [Terrain::new(), rubble(&mut rng)] {
        for _ in 0..3000 {
            let [x, y, dx, dy, radius, reach] = [(); 6].map(|()| values[rng.usize(..values.len())]);
            let (point, direction) = (Point::new(x, y), Point::new(dx, dy));
            let hits = [
                terrain.ray_cast(point, direction, reach),
                terrain.circle_cast(point, radius, direction, reach),
                terrain.closest_point(point, reach),
            ];
            let character = Character::new(radius);
            let found = hits.iter().any(Option::is_some)
                | terrain.overlaps_circle(point, radius)
                | terrain.overlaps_polygon([point, direction, Point::ZERO])
                | terrain.push_out(point, radius).is_some();
            assert!(!found || (point.is_finite() && !terrain.is_empty()));
            let case = format!("{point:?} {direction:?} {radius:?} {reach:?}");
            assert!(
                hits.iter().flatten().all(|hit| hit.point.is_finite() && hit.normal.is_finite()),
                "{case}"
            );
            let moved = terrain.move_and_slide(&character, point, direction);
            assert_eq!(moved.position.is_finite(), point.is_finite(), "{case}");
            if reach != 0. && reach != 5e-324 {
                terrain.standing_places(&character, Bounds { min: point, max: direction }, reach);
            }
        }
    }
}

#[test]
fn answers_do_not_depend_on_how_the_terrain_was_stored() {
    let mut rng = Rng::with_seed(5);
    let mut terrain = floor();
    for _ in 0..300 {
        let [x, y] = [(); 2].map(|()| f64::from(rng.i32(-12..12)) * 8.);
        let brush = Brush::polygon([(x - 8., y), (x, y - 8.), (x + 8., y), (x, y + 8.)]);
        let material = MaterialId(rng.u8(1..3));
        let edit = if rng.bool() { Edit::carve(brush) } else { Edit::replace(brush, material) };
        terrain.edit(&edit).unwrap();
    }
    let loaded = Terrain::from_bytes(&terrain.to_bytes()).unwrap();
    for _ in 0..2000 {
        let [x, y] = [(); 2].map(|()| f64::from(rng.i32(-25..25)) * 4.);
        let direction = Point::new(rng.i32(-1..=1).into(), rng.i32(-1..=1).into()) * 8.;
        let ask = |terrain: &Terrain| {
            let casts =
                [0., 4.].map(|radius| terrain.circle_cast((x, y), radius, direction, INFINITY));
            let moved = terrain.move_and_slide(&Character::new(4.), (x, y), direction);
            format!("{casts:?} {:?} {moved:?}", terrain.closest_point((x, y), INFINITY))
        };
        assert_eq!(ask(&terrain), ask(&loaded));
    }
}
