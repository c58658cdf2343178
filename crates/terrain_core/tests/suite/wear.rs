//! Materials that take several hits, and blasts that hard ones stop.

use terrain_core::{
    Affine, Bounds, Brush, Edit, Hardness, LoosePieces, MaterialId, PieceAnchor, PieceRules, Point,
    Terrain,
};

use crate::oracle::{self, ground, seeds, slab};
use crate::scenes::{BEDROCK, Dice, Lattice, MATERIALS, ROCK, STEP};

const CRACKED: MaterialId = MaterialId(2);

#[test]
fn each_carve_takes_every_point_one_step_down_its_chain() {
    let mut worn = 0;
    for seed in seeds(600) {
        let mut dice = Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(&mut dice), Terrain::new());
        terrain.edit(&Edit::add(lattice.bounds().into(), ROCK)).unwrap();
        (0..dice.below(4)).for_each(|_| _ = terrain.edit(&lattice.edit(&mut dice)).unwrap());
        terrain.set_piece_rules(PieceRules::new(LoosePieces::Report)).unwrap();
        terrain.set_wear(ROCK, CRACKED).unwrap();
        terrain.set_wear(CRACKED, dice.pick(&MATERIALS)).unwrap();
        for _ in 0..4 {
            let brush = lattice.edit(&mut dice).brush().clone();
            let (before, shape) = (terrain.clone(), Terrain::from_brush(brush.clone()).unwrap());
            let change = terrain.edit(&Edit::carve(brush)).unwrap();
            terrain.validate().unwrap();
            let gain = terrain.polygons().len() as i32 - before.polygons().len() as i32;
            assert_eq!(change.piece_delta, gain, "seed {seed}");
            for point in (0..8).map(|_| dice.point(lattice.bounds())) {
                let mut edges = before.edges().chain(shape.edges());
                if lattice.spacing > 9.0 * STEP
                    && edges.all(|it| oracle::distance((it.a, it.b), point) > 3.0 * STEP)
                {
                    let old = before.material_at(point);
                    let new =
                        if shape.material_at(point).is_solid() { before.wear(old) } else { old };
                    assert_eq!(terrain.material_at(point), new, "seed {seed}");
                    worn += usize::from(new != old && new.is_solid());
                }
            }
        }
    }
    assert!(worn > 300, "{worn}");
}

#[test]
fn wear_is_saved_rolled_back_and_inherited() {
    let mut wall = ground(0.0, 0.0, 100.0, 10.0);
    let (checkpoint, plain) = (wall.checkpoint(), wall.clone());
    wall.set_wear(MaterialId::GROUND, CRACKED).unwrap();
    assert_ne!(wall.checksum(), plain.checksum());
    let loaded = Terrain::from_bytes(&wall.to_bytes()).unwrap();
    assert_eq!((loaded.wear(MaterialId::GROUND), &loaded), (CRACKED, &wall));
    assert_eq!([plain.to_bytes()[4], wall.to_bytes()[4]], [1, 2]);
    let piece = wall.edit(&Edit::slice([9.0, -1.0], [9.0, 11.0])).unwrap().pieces.remove(0);
    assert_eq!(piece.wear(MaterialId::GROUND), CRACKED);
    wall.roll_back(checkpoint).unwrap();
    assert_eq!(wall, plain);
    assert!(wall.set_wear(MaterialId::AIR, CRACKED).is_err());
}

#[test]
fn wearing_away_the_last_anchor_frees_the_piece() {
    let mut post = ground(0.0, 0.0, 10.0, 100.0);
    post.edit(&Edit::paint(slab(2.0, 2.0, 4.0, 4.0), ROCK)).unwrap();
    post.set_wear(ROCK, CRACKED).unwrap();
    let rules = PieceRules::new(LoosePieces::Split).with_anchor(PieceAnchor::Material(ROCK));
    post.set_piece_rules(rules).unwrap();
    let change = post.edit(&Edit::carve(slab(1.0, 1.0, 5.0, 5.0)).only([ROCK])).unwrap();
    assert_eq!((post.area(), change.pieces[0].area_of(CRACKED)), (0.0, 4.0));
}

#[test]
fn weak_blasts_and_keeping_do_not_wear() {
    let mut wall = ground(0.0, 0.0, 100.0, 10.0);
    wall.set_wear(MaterialId::GROUND, CRACKED).unwrap();
    wall.set_hardness(MaterialId::GROUND, Hardness::Breakable(2.0)).unwrap();
    assert!(wall.edit(&Edit::carve(slab(0.0, 0.0, 50.0, 10.0)).with_power(1.0)).unwrap().is_miss());
    wall.edit(&Edit::keep(slab(0.0, 0.0, 50.0, 10.0))).unwrap();
    assert_eq!(wall.areas().collect::<Vec<_>>(), [(MaterialId::GROUND, 500.0)]);
}

fn shielded(terrain: &mut Terrain, blast: Edit) {
    terrain.edit(&blast.shielded_by([(&*terrain, Affine::IDENTITY)]).unwrap()).unwrap();
}

#[test]
fn shielded_blast_carves_what_a_ray_from_its_middle_reaches() {
    let (area, mut counts) = (Bounds::default().grown(90.0), [0; 2]);
    for seed in seeds(40) {
        let mut dice = Dice(seed);
        let (mut terrain, mut steel) = (ground(-200.0, -200.0, 200.0, 200.0), Terrain::new());
        for _ in 0..6 {
            let bar =
                Brush::capsule(dice.point(area) * 0.9, dice.point(area), dice.between(0.2, 5.0));
            steel.edit(&Edit::add(bar, BEDROCK)).unwrap();
        }
        if steel.overlaps_circle(Point::ZERO, 0.5) {
            continue;
        }
        // The steel is part of the ground, or a mirrored terrain of its own.
        let mirror = Affine { x_axis: Point::new(-2.0, 0.0), ..Affine::IDENTITY };
        let mut apart = Terrain::new();
        apart
            .edit(
                &Edit::paste(&steel)
                    .transformed(Affine { x_axis: Point::new(-0.5, 0.0), ..mirror }),
            )
            .unwrap();
        if seed % 2 == 0 {
            terrain.edit(&Edit::paste(&steel)).unwrap();
            apart = Terrain::new();
        }
        _ = [&mut terrain, &mut apart]
            .map(|it| it.set_hardness(BEDROCK, Hardness::Breakable(9.0)).unwrap());
        let blast = Edit::carve(Brush::circle(Point::ZERO, 80.0)).with_power(3.0);
        let blast = blast.shielded_by([(&terrain, Affine::IDENTITY), (&apart, mirror)]).unwrap();
        terrain.edit(&blast).unwrap();
        for point in (0..200).map(|_| dice.point(area)) {
            let is_hidden = |shift: f64| {
                let end = point + point.perp() * (shift / point.length());
                steel.ray_cast(Point::ZERO, end, end.length()).is_some() || end.length() > 80.0
            };
            let is_clear = is_hidden(-0.2) == is_hidden(0.2) && is_hidden(0.0) == is_hidden(0.2);
            if is_clear && (point.length() - 80.0).abs() > 0.5 && !steel.overlaps_circle(point, 0.2)
            {
                assert_eq!(
                    terrain.material_at(point).is_solid(),
                    is_hidden(0.0),
                    "seed {seed} at {point:?}"
                );
                counts[usize::from(is_hidden(0.0))] += usize::from(point.length() < 80.0);
            }
        }
    }
    assert!(counts[0] > 500 && counts[1] > 500, "{counts:?}");
}

#[test]
fn shell_that_bursts_on_or_just_in_a_wall_carves_only_its_own_side() {
    for x in [-0.5, 0.0, 0.3] {
        let mut terrain = ground(-100.0, -100.0, 100.0, 100.0);
        terrain.edit(&Edit::paint(slab(0.0, -100.0, 2.0, 100.0), BEDROCK)).unwrap();
        terrain.set_hardness(BEDROCK, Hardness::Indestructible).unwrap();
        shielded(&mut terrain, Edit::carve(Brush::circle([x, 0.0], 30.0)));
        assert_eq!(terrain.extract(&slab(0.0, -100.0, 100.0, 100.0)).unwrap().area(), 20_000.0);
        assert_eq!(terrain.extract(&slab(-20.0, -20.0, 0.0, 20.0)).unwrap().area(), 0.0);
    }
}

#[test]
fn blast_with_nothing_in_its_way_is_unchanged_by_shielding() {
    let terrain = ground(-100.0, -100.0, 100.0, 100.0);
    let shield = |edit: Edit| edit.shielded_by([(&terrain, Affine::IDENTITY)]);
    let blast = Edit::carve(Brush::circle([90.0, 0.0], 30.0));
    assert_eq!(shield(blast.clone()), Ok(blast));
    assert!(shield(Edit::carve(Brush::circle([f64::NAN, 0.0], 30.0))).is_err());
}
