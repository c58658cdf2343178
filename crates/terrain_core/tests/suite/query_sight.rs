//! Visibility polygons, pictures of materials, and queries that skip materials.

use fastrand::Rng;
use terrain_core::{
    Affine, Bounds, Brush, Character, Edit, FillRule, Level, LevelSettings, MaterialId, Point,
    Terrain, TerrainGroup,
};

use crate::oracle::{area, is_inside, plain, seeds};
use crate::query::{add, block, carve, floor, point_in, rubble};

const GLASS: MaterialId = MaterialId(2);

/// Turned, sheared and perhaps mirrored.
fn anywhere(rng: &mut Rng) -> Affine {
    let x_axis = point_in(rng, 1.) + Point::new(1.5, 0.);
    let y_axis = (x_axis.perp() + point_in(rng, 0.3)) * if rng.bool() { 1. } else { -0.7 };
    Affine { x_axis, y_axis, translation: point_in(rng, 100.) }
}

/// Square cells of 8 units in four materials and air.
fn cells(rng: &mut Rng) -> Terrain {
    let cells: Vec<_> = (0..1600).map(|_| MaterialId(rng.u8(..12).saturating_sub(7))).collect();
    Level::from_grid(40, &cells, [8, 8], &LevelSettings::default()).unwrap().terrain
}

#[test]
fn a_pillar_casts_its_exact_shadow() {
    let pillar = Terrain::from_brush(block(10., -5., 20., 5.)).unwrap();
    let seen = pillar.visible_from((0., 0.), 40.);
    assert_eq!(area(&plain([&seen[..]])), 6400. - (10. + 40.) / 2. * 30.);
    assert!(seen.contains(&Point::new(10., 5.)) && seen.contains(&Point::new(40., 20.)));
    assert_eq!(Terrain::new().visible_from((0., 0.), 40.).len(), 4);
}

#[test]
fn an_eye_sees_nothing_from_solid_and_half_the_world_from_a_floor() {
    let floor = floor();
    for (eye, range) in
        [((0., -1.), 9.), ((f64::NAN, 5.), 9.), ((0., 5.), -1.), ((0., 5.), f64::NAN)]
    {
        assert_eq!(floor.visible_from(eye, range), []);
    }
    let seen = floor.visible_from((3., 0.), 10.);
    assert!((area(&plain([&seen[..]])) - 200.).abs() < 0.01, "{seen:?}");
    let all = floor.visible_from((0., 5.), f64::INFINITY);
    assert!(all.iter().all(|point| point.is_finite()) && all.contains(&Point::new(1000., 0.)));
}

#[test]
fn a_point_is_in_the_visible_polygon_if_a_ray_reaches_it() {
    let mut counts = [0; 2];
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let terrains = [rubble(rng), rubble(rng), cells(rng)];
        let placed = [(&terrains[0], Affine::IDENTITY), (&terrains[1], anywhere(rng))];
        let overlapping = TerrainGroup::new(placed);
        // Whole coordinates put the eye in line with sides and corners of the cells.
        for (group, round) in [(overlapping, 1e-9), (terrains[2].skipping([GLASS]), 4.)] {
            for _ in 0..12 {
                let Point { x, y } = point_in(rng, 150.) / round;
                let (eye, range) =
                    (Point::new(x.round(), y.round()) * round, 20. + rng.f64() * 200.);
                if group.overlaps_circle(eye, 0.01) {
                    continue;
                }
                let ring = group.visible_from(eye, range);
                let turns = ring.iter().zip(ring.iter().cycle().skip(1));
                assert!(turns.into_iter().all(|(&a, &b)| (a - eye).cross(b - eye) > -1e-7));
                let ring = plain([&ring[..]]);
                for _ in 0..100 {
                    let way = point_in(rng, 1.);
                    let way = way / way.length();
                    let side = range / way.x.abs().max(way.y.abs());
                    let hit = group.ray_cast(eye, way, side);
                    let end = hit.map_or(side, |hit| hit.distance);
                    let sees = |at: f64| is_inside(&ring, FillRule::NonZero, eye + way * at);
                    assert!(sees(end - 1e-6) && !sees(end + 1e-6), "{seed}: {eye:?} {way:?}");
                    counts[usize::from(hit.is_some())] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

fn assert_pictures_agree(group: &TerrainGroup, region: Bounds, [columns, rows]: [usize; 2]) {
    let mut picture = vec![MaterialId(99); columns * rows];
    group.materials_in(region, columns, &mut picture);
    for (index, material) in picture.into_iter().enumerate() {
        let x = region.size().x / columns as f64 * ((index % columns) as f64 + 0.5);
        let y = region.size().y / rows as f64 * ((index / columns) as f64 + 0.5);
        let point = Point::new(region.min.x + x, region.max.y - y);
        let asked = group.solid_at(point).map_or(MaterialId::AIR, |solid| solid.1);
        assert_eq!(material, asked, "{point:?} of {region:?}");
    }
}

#[test]
fn a_picture_of_materials_agrees_with_asking_each_point() {
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let terrains = [rubble(rng), rubble(rng), cells(rng)];
        let group = TerrainGroup::new(terrains.iter().map(|it| (it, anywhere(rng))));
        for group in [(&terrains[0]).into(), group.clone(), group.skipping([GLASS])] {
            let region = Bounds::new(point_in(rng, 500.), point_in(rng, 200.));
            assert_pictures_agree(&group, region, [rng.usize(1..70), rng.usize(1..70)]);
        }
        // Every point lies on a side or a corner of a cell.
        let region = Bounds::new((-132., -132.), (124., 124.));
        assert_pictures_agree(&(&terrains[2]).into(), region, [32, 32]);
    }
}

#[test]
fn an_edge_through_the_top_row_spoils_no_column() {
    // Points are moved off edges by about a thousandth of a step. These are moved onto one.
    let slope =
        Terrain::from_brush(Brush::polygon([(-90., -30.), (90., 30.), (90., -30.)])).unwrap();
    for nudge in -400..400 {
        let lift = (1. / 1024. + f64::from(nudge) / 1e8) / 256.;
        let region = Bounds::new((-0.5, lift - 39.5), (0.5, lift + 0.5));
        let mut picture = [MaterialId::AIR; 40];
        slope.materials_in(region, 1, &mut picture);
        assert_eq!(picture[1..30], [MaterialId::GROUND; 29], "{nudge}");
    }
}

#[test]
fn a_picture_of_no_region_is_air() {
    let floor = floor();
    let whole = Bounds::new((-9., -9.), (9., -1.));
    let endless = Bounds::new((-f64::INFINITY, -9.), (9., -1.));
    let unknown = Bounds { min: Point::new(f64::NAN, -9.), ..whole };
    let huge = Bounds::new((-1e300, -1e300), (1e300, 1e300));
    for (region, columns) in [(whole, 0), (whole, 9), (endless, 2), (unknown, 2), (huge, 2)] {
        let mut picture = [GLASS; 4];
        floor.materials_in(region, columns, &mut picture);
        assert_eq!(picture, [MaterialId::AIR; 4]);
    }
}

#[test]
fn skipping_a_material_answers_as_if_it_were_carved_away() {
    let mut differences = 0;
    for seed in seeds(20) {
        let rng = &mut Rng::with_seed(seed);
        let whole = rubble(rng);
        let mut carved = whole.clone();
        carved.edit(&Edit::carve(block(-999., -999., 999., 999.)).only([GLASS])).unwrap();
        let skipping = whole.skipping([GLASS]);
        for _ in 0..100 {
            let (at, way) = (point_in(rng, 200.), point_in(rng, 1.));
            let ask = |group: &TerrainGroup| {
                let ray = group.ray_cast(at, way, 300.);
                let hits =
                    [ray, group.circle_cast(at, 3., way, 300.), group.closest_point(at, 50.)];
                let meets = group.overlaps_polygon([at, at + way * 20., at + way.perp() * 20.]);
                (hits.map(|hit| hit.map(|it| ((it.distance * 4.).round(), it.inside))), meets)
            };
            assert_eq!(ask(&skipping), ask(&(&carved).into()), "{seed}: {at:?} {way:?}");
            assert!(skipping.ray_cast(at, way, 300.).is_none_or(|hit| hit.material != GLASS));
            differences += usize::from(ask(&skipping) != ask(&(&whole).into()));
        }
    }
    assert!(differences > 200, "{differences}");
}

#[test]
fn a_character_walks_on_the_bed_of_skipped_water() {
    let mut lake = floor();
    carve(&mut lake, block(-500., -50., 500., 0.));
    lake.edit(&Edit::add(block(-500., -50., 500., 0.), GLASS)).unwrap();
    add(&mut lake, block(100., -50., 110., 0.));
    let (lake, diver) = (lake.skipping([GLASS]), Character::new(8.).with_height(30.));
    let sunk = lake.move_and_slide(&diver, (0., 40.), (0., -200.));
    let walked = lake.move_and_slide(&diver, sunk.position, (200., -1.));
    assert!((walked.position - Point::new(92., -35.)).length() < 0.01, "{walked:?}");
}
