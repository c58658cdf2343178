//! Each part's fate, whatever its shape, against the rules as they are written.

use terrain_core::{
    Action, Bounds, Brush, Edit, FillRule, Generator, LoosePieces, MaterialId, PieceAnchor,
    PieceRules, Point, Terrain,
};

use crate::oracle::{areas, ground, seeds, slab, with_rules};
use crate::pieces_oracle::{Descent, Fate, Kind, Map, Shape};
use crate::scenes::{Dice, Lattice, MATERIALS, ROCK, STEP, star};

const POLICIES: [LoosePieces; 4] =
    [LoosePieces::Float, LoosePieces::Report, LoosePieces::Remove, LoosePieces::Split];

#[test]
fn part_whose_top_was_rounded_outwards_is_cut_off() {
    let triangle = Brush::polygon([[0.0, 0.0], [3.0, 1.0], [2.0, 0.0]]);
    let mut terrain =
        with_rules(Terrain::from_brush(triangle).unwrap(), PieceRules::new(LoosePieces::Split));
    let change = terrain.edit(&Edit::carve(slab(1.0, -1.0, 2.0, 4.0))).unwrap();
    assert_eq!((change.pieces.len(), terrain.polygons().len()), (1, 1));
    assert!(terrain.area() > change.pieces[0].area());
}

#[test]
fn changing_a_small_islands_material_does_not_remove_it() {
    let square = ground(0.0, 0.0, 3.0, 3.0);
    let disc = Terrain::from_brush(Brush::circle([1.5, 1.5], 1.5)).unwrap();
    let (all, half) = (slab(-1.0, -1.0, 4.0, 4.0), slab(-1.0, -1.0, 1.3, 4.0));
    for (island, edit) in [
        (&square, Edit::paint(all, ROCK)),
        (&square, Edit::replace(slab(0.0, 0.0, 1.0, 3.0), ROCK)),
        (&disc, Edit::paint(half.clone(), ROCK)),
        (&disc, Edit::replace(half, ROCK).only([MaterialId::GROUND])),
    ] {
        for policy in POLICIES {
            let mut terrain =
                with_rules(island.clone(), PieceRules::new(policy).with_min_area(10.0));
            let change = terrain.edit(&edit).unwrap();
            assert!(change.crumbs.is_empty() && change.pieces.is_empty(), "{edit:?}");
            assert!(terrain.area_of(ROCK) > 0.0);
        }
    }
}

#[test]
fn piece_that_loses_its_last_anchor_is_cut_off_however_it_does() {
    // At the surface and buried, in a piece that reaches over many cells.
    for rock in [slab(10.0, 15.0, 15.0, 20.0), slab(10.0, 5.0, 15.0, 10.0)] {
        for action in
            [Action::Carve, Action::Paint(MaterialId::GROUND), Action::Replace(MaterialId(2))]
        {
            let mut terrain = ground(0.0, 0.0, 1000.0, 20.0);
            let spare = slab(900.0, 5.0, 905.0, 10.0);
            terrain.edit(&Edit::paint(rock.clone(), ROCK)).unwrap();
            terrain.edit(&Edit::paint(spare.clone(), ROCK)).unwrap();
            let rules = PieceRules::new(LoosePieces::Remove);
            let mut terrain = with_rules(terrain, rules.with_anchor(PieceAnchor::Material(ROCK)));
            assert!(terrain.edit(&Edit::new(spare, action)).unwrap().pieces.is_empty());
            let change = terrain.edit(&Edit::new(rock.clone(), action)).unwrap();
            assert!(change.pieces.len() == 1 && terrain.is_empty(), "{action:?} {rock:?}");
        }
    }
}

#[test]
fn long_cut_finds_the_crumbs_along_it_and_no_others() {
    let mut terrain = ground(0.0, 0.0, 3000.0, 100.0);
    for y in [500.0, 1500.0, 2500.0] {
        for x in [y, y + 200.0] {
            terrain.edit(&Edit::add(slab(x, y, x + 4.0, y + 4.0), ROCK)).unwrap();
        }
    }
    let mut terrain = with_rules(terrain, PieceRules::default().with_min_area(20.0));
    let cut = Brush::polygon([[-9.0, -9.0], [3000.0, 3000.0], [2990.0, 3000.0], [-19.0, -9.0]]);
    assert_eq!(areas(&terrain.edit(&Edit::carve(cut)).unwrap().crumbs), [8.0; 3]);
}

/// How many edits were tried, and what came of them.
#[derive(Debug, Default)]
struct Tally {
    edits: u64,
    pieces: usize,
    crumbs: usize,
    wrong: Vec<u64>,
}

impl Tally {
    /// Carries out `edit`, and notes the `seed` if some part's fate is not the oracle's.
    fn check(&mut self, seed: u64, terrain: &mut Terrain, edit: &Edit, kind: Kind, by: Descent) {
        let rules = terrain.piece_rules().clone();
        let mut plain = with_rules(terrain.clone(), PieceRules::default());
        plain.edit(edit).unwrap();
        let (before, after) = (Map::of(terrain, &rules), Map::of(&plain, &rules));
        let fates = before.fates(&after, &rules, kind, by);
        let expected = |wanted: &[Fate]| -> Vec<_> {
            let parts = after.shapes.iter().zip(&fates);
            parts.filter(|(_, fate)| wanted.contains(fate)).map(|(part, _)| part.name()).collect()
        };
        let names = |terrains: &[Terrain]| -> Vec<_> {
            terrains.iter().for_each(|it| assert_eq!(it.validate(), Ok(()), "seed {seed}"));
            let shapes = terrains.iter().flat_map(|it| Shape::all(&it.polygons(), it.step()));
            shapes.map(|shape| shape.name()).collect()
        };
        let change = terrain.edit(edit).unwrap();
        let left: &[_] = match rules.loose {
            LoosePieces::Report => &[Fate::Stays, Fate::CutOff],
            _ => &[Fate::Stays],
        };
        let taken = change.pieces.iter().filter(|_| left.len() == 1).chain(&change.crumbs);
        for (material, area) in plain.areas() {
            let taken: f64 = taken.clone().map(|piece| piece.area_of(material)).sum();
            assert_eq!(terrain.area_of(material) + taken, area, "seed {seed}");
        }
        self.edits += 1;
        self.pieces += change.pieces.len();
        self.crumbs += change.crumbs.len();
        let is_right = names(&change.pieces) == expected(&[Fate::CutOff])
            && names(&change.crumbs) == expected(&[Fate::Crumb])
            && match change.pieces.len() + change.crumbs.len() {
                0 => terrain.area() == plain.area(),
                _ => names(std::slice::from_ref(terrain)) == expected(left),
            };
        self.wrong.extend((!is_right).then_some(seed));
    }

    fn assert_right(&self) {
        println!("{self:?}");
        assert!(self.wrong.is_empty(), "{self:?}");
        let is_often = |count: usize| count as u64 * 20 > self.edits;
        assert!(is_often(self.pieces) && is_often(self.crumbs), "too few to tell: {self:?}");
    }
}

fn random_rules(dice: &mut Dice, region: Bounds, area: f64) -> PieceRules {
    let mut rules = PieceRules::new(dice.pick(&POLICIES))
        .with_min_area(area * dice.pick(&[0.0, 0.0, 0.3, 2.0, 12.0]));
    rules.anchors.extend((dice.below(2) == 0).then_some(PieceAnchor::Material(ROCK)));
    rules.anchors.extend((dice.below(3) == 0).then_some(PieceAnchor::Region(region)));
    rules
}

/// Every action. Fills are as common as it takes to leave something to cut.
fn random_edit(dice: &mut Dice, brush: Brush, fills: u32) -> (Edit, Kind) {
    let material = dice.pick(&MATERIALS);
    match dice.below(13 + fills) {
        0 => (Edit::keep(brush), Kind::Removes),
        1..9 => (Edit::carve(brush), Kind::Removes),
        9 => (Edit::carve(brush).only([material]), Kind::Removes),
        10..12 => (Edit::paint(brush, material), Kind::Paints),
        12 => (Edit::replace(brush, material).only([ROCK]), Kind::Paints),
        number if number % 2 == 0 => (Edit::add(brush, material), Kind::Fills),
        _ => (Edit::replace(brush, material), Kind::Fills),
    }
}

/// A spike or a loop from the lattice to several cells away, so that no small window has all of it.
fn arm(dice: &mut Dice, lattice: Lattice) -> Brush {
    let (a, b) = (lattice.point(dice), lattice.point(dice));
    let [far, other] = [(); 2].map(|()| dice.point(lattice.bounds().grown(250.0)));
    let inner = [far, other].map(|point| point + (a - point) * 0.1);
    match dice.below(2) {
        0 => Brush::polygon([a, b, far]),
        _ => Brush::polygon([a, far, other, b, inner[1], inner[0]]),
    }
}

/// On the finest lattices, rounding welds, severs and moves pieces at nearly every edit.
#[test]
fn fates_on_lattices_are_the_oracles() {
    let mut tally = Tally::default();
    for seed in seeds(400) {
        let dice = &mut Dice(seed);
        let lattice = Lattice::random(dice);
        let corner = lattice.point(dice);
        let region = Bounds::new(corner, corner + Point::new(dice.pick(&[0.0, 2.0 * STEP]), STEP));
        let rules = random_rules(dice, region, lattice.spacing * lattice.spacing);
        let mut terrain = with_rules(Terrain::from_brush(lattice.bounds()).unwrap(), rules);
        for _ in 0..dice.pick(&[0, 0, 2, 4]) {
            terrain.edit(&Edit::add(arm(dice, lattice), dice.pick(&MATERIALS))).unwrap();
        }
        for _ in 0..10 {
            let (a, b) = (lattice.point(dice), lattice.point(dice));
            let brush = match dice.below(4) {
                0 => Brush::capsule(a, b, lattice.spacing * dice.between(0.2, 1.0))
                    .with_tolerance(lattice.spacing / 4.0),
                1 => Brush::polygon([a, b, lattice.point(dice)]),
                _ => lattice.edit(dice).brush().clone(),
            };
            let (edit, kind) = random_edit(dice, brush, 8);
            tally.check(seed, &mut terrain, &edit, kind, Descent::Documented);
        }
    }
    tally.assert_right();
}

/// At this scale the rules come to something simpler: a part comes from the piece that it overlaps.
#[test]
fn fates_on_generated_islands_are_the_oracles() {
    let mut tally = Tally::default();
    for seed in seeds(12) {
        let dice = &mut Dice(seed);
        let generator = Generator::islands(seed).with_size([600.0, 300.0]).with_scale(0.3);
        let bounds = generator.bounds();
        let [x, y] = [bounds.center().x, bounds.min.y].map(f64::round);
        let rules = random_rules(dice, Bounds::new([x, y], [x + 20.0, y + 90.0]), 500.0);
        let mut terrain = with_rules(generator.generate().unwrap(), rules);
        for _ in 0..25 {
            let (a, b) = (dice.point(bounds), dice.point(bounds));
            let brush = match dice.below(3) {
                0 => Brush::circle(a, dice.between(10.0, 70.0)),
                // A star that crosses itself leaves chips with none of their old edges.
                1 => {
                    let star = star(7, 3, dice.between(10.0, 40.0));
                    Brush::rings([star.iter().map(|&point| a + point)], FillRule::EvenOdd)
                }
                _ => Brush::capsule(a, b, dice.between(0.5, 8.0)),
            };
            let (edit, kind) = random_edit(dice, brush, 2);
            if edit.action() != Action::Keep {
                tally.check(seed, &mut terrain, &edit, kind, Descent::Overlap);
            }
        }
    }
    tally.assert_right();
}
