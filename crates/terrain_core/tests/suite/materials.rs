use terrain_core::{Action, Brush, Edit, FillRule, Hardness, MaterialId, Surface, Terrain};

use crate::oracle::{self, ground, rings_of, seeds, slab};
use crate::scenes::{BEDROCK, Dice, Lattice, MATERIALS, ROCK, STEP};

const SOIL: MaterialId = MaterialId::GROUND;

/// Soil, rock and bedrock side by side, 10 by 10 each.
fn strata() -> Terrain {
    let mut terrain = ground(0.0, 0.0, 30.0, 10.0);
    terrain.edit(&Edit::paint(slab(10.0, -5.0, 20.0, 15.0), ROCK)).unwrap();
    terrain.edit(&Edit::paint(slab(20.0, -5.0, 40.0, 15.0), BEDROCK)).unwrap();
    terrain.set_hardness(ROCK, Hardness::Breakable(2.0)).unwrap();
    terrain.set_hardness(BEDROCK, Hardness::Indestructible).unwrap();
    terrain
}

fn gains(edit: Edit) -> Vec<(MaterialId, f64)> {
    strata().edit(&edit).unwrap().areas().collect()
}

#[test]
fn power_and_filter_decide_what_gives_way() {
    let carve = Edit::carve(slab(-5.0, 5.0, 35.0, 15.0));
    assert_eq!(gains(carve.clone()), [(SOIL, -50.0), (ROCK, -50.0)]);
    assert_eq!(gains(carve.clone().with_power(2.0)), [(SOIL, -50.0), (ROCK, -50.0)]);
    assert_eq!(gains(carve.clone().with_power(1.9)), [(SOIL, -50.0)]);
    assert_eq!(gains(carve.only([ROCK, BEDROCK])), [(ROCK, -50.0)]);
}

#[test]
fn add_replace_and_paint_each_take_their_own_share() {
    let (brush, gold) = (slab(0.0, 5.0, 30.0, 11.0), MaterialId(9));
    assert_eq!(gains(Edit::add(brush.clone(), gold)), [(gold, 30.0)]);
    assert_eq!(
        gains(Edit::replace(brush.clone(), gold)),
        [(SOIL, -50.0), (ROCK, -50.0), (gold, 130.0)]
    );
    assert_eq!(gains(Edit::paint(brush, gold)), [(SOIL, -50.0), (ROCK, -50.0), (gold, 100.0)]);
}

#[test]
fn all_255_materials_meet_without_gaps() {
    let mut terrain = Terrain::new();
    for id in 1..=255 {
        terrain.edit(&Edit::add(slab(0.0, 0.0, id.into(), 4.0), MaterialId(id))).unwrap();
    }
    terrain.validate().unwrap();
    assert!(terrain.areas().eq((1..=255).map(|id| (MaterialId(id), 4.0))));
    assert_eq!((terrain.polygons().len(), terrain.material_at([254.5, 1.0])), (1, MaterialId(255)));
}

#[test]
fn blasts_do_not_wear_bedrock_down() {
    let mut terrain = Terrain::new();
    terrain.edit(&Edit::add(Brush::circle([0.0, 0.0], 90.0), BEDROCK)).unwrap();
    terrain.set_hardness(BEDROCK, Hardness::Indestructible).unwrap();
    let (bounds, dice) = (terrain.bounds().unwrap(), &mut Dice(1));
    for _ in 0..2000 {
        assert!(
            terrain.edit(&Edit::carve(Brush::circle(dice.point(bounds), 30.0))).unwrap().is_miss()
        );
    }
}

#[test]
fn surfaces_remember_how_they_were_exposed() {
    // The second offset puts the new surfaces on the walls of cells.
    for floor in [5.0, 0.0] {
        let mut terrain = ground(0.0, -20.0, 30.0, 10.0);
        terrain.edit(&Edit::carve(slab(10.0, floor, 20.0, 15.0))).unwrap();
        terrain.edit(&Edit::add(slab(22.0, 5.0, 24.0, 13.0), ROCK)).unwrap();
        terrain.edit(&Edit::paint(slab(-5.0, -30.0, 15.0, 30.0), ROCK)).unwrap();
        let length = |surface| {
            let exposed =
                terrain.edges().filter(|edge| !edge.right.is_solid() && edge.surface == surface);
            exposed.map(|edge| (edge.b - edge.a).length()).sum::<f64>()
        };
        assert_eq!(
            [Surface::Original, Surface::Cut, Surface::Added].map(length),
            [108.0, 30.0 - 2.0 * floor, 8.0]
        );
    }
}

#[test]
fn removed_shapes_are_what_each_material_lost() {
    let change =
        strata().edit(&Edit::carve(slab(5.0, 6.0, 25.0, 20.0)).with_removed_shapes()).unwrap();
    let expected = [(SOIL, ground(5.0, 6.0, 10.0, 10.0)), (ROCK, ground(10.0, 6.0, 20.0, 10.0))];
    assert_eq!(
        change.removed_shapes,
        expected.map(|(material, shape)| (material, shape.polygons().remove(0)))
    );
}

#[test]
fn random_edits_of_many_materials_agree_with_sampled_points() {
    for seed in seeds(300) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(dice), Terrain::new());
        terrain.set_hardness(ROCK, Hardness::Breakable(2.0)).unwrap();
        for _ in 0..12 {
            let (rings, material, power) =
                (lattice.rings(dice), dice.pick(&MATERIALS), dice.pick(&[1.0, 2.0]));
            let action = dice.pick(&[
                Action::Carve,
                Action::Add(material),
                Action::Replace(material),
                Action::Paint(material),
            ]);
            let (before, clip) = (terrain.clone(), oracle::plain(rings.iter().map(Vec::as_slice)));
            let edit = Edit::new(Brush::rings(rings, FillRule::NonZero), action)
                .with_power(power)
                .with_removed_shapes();
            let change = terrain.edit(&edit).unwrap();
            assert_eq!(terrain.validate(), Ok(()), "seed {seed}");
            assert_eq!(change.is_miss(), terrain == before, "seed {seed}");

            let edges: Vec<_> =
                before.edges().map(|edge| (edge.a, edge.b)).chain(oracle::sides(&clip)).collect();
            let slack = STEP * edges.iter().map(|&(a, b)| (b - a).length()).sum::<f64>();
            for material in MATERIALS {
                assert_eq!(
                    change.added(material) - change.removed(material),
                    terrain.area_of(material) - before.area_of(material)
                );
                assert_eq!(
                    oracle::area(&rings_of(&terrain.polygons_of(material))),
                    terrain.area_of(material),
                    "seed {seed}"
                );
                let lost = change
                    .removed_shapes
                    .iter()
                    .filter(|shape| shape.0 == material)
                    .map(|shape| shape.1.area());
                assert!(
                    (lost.sum::<f64>() - change.removed(material)).abs() <= slack,
                    "seed {seed}"
                );
            }
            for point in (0..30).map(|_| dice.point(lattice.bounds())) {
                let old = before.material_at(point);
                let expected = match action {
                    _ if !oracle::is_inside(&clip, FillRule::NonZero, point)
                        || (old == ROCK && power < 2.0) =>
                    {
                        old
                    }
                    Action::Carve => MaterialId::AIR,
                    Action::Add(_) if old.is_solid() => old,
                    Action::Paint(_) if !old.is_solid() => old,
                    _ => material,
                };
                let is_near_an_edge =
                    || edges.iter().any(|&edge| oracle::distance(edge, point) < 2.0 * STEP);
                assert!(terrain.material_at(point) == expected || is_near_an_edge(), "seed {seed}");
                assert!(
                    terrain.material_at(point) == old || change.bounds.unwrap().contains(point),
                    "seed {seed}"
                );
            }
        }
    }
}
