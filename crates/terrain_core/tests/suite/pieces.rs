use terrain_core::{
    Bounds, Brush, Edit, FillRule, LoosePieces, MaterialId, PieceAnchor, PieceRules, Polygon,
    Terrain,
};

use crate::oracle::{self, ground, rings_of, seeds, slab, with_rules};
use crate::scenes::{Dice, Lattice, ROCK};

fn removing() -> PieceRules {
    PieceRules::new(LoosePieces::Remove)
}

fn cut_off(terrain: &mut Terrain, brush: Brush) -> Vec<f64> {
    terrain.edit(&Edit::carve(brush)).unwrap().pieces.iter().map(Terrain::area).collect()
}

fn moat(center: [f64; 2], inner: f64, outer: f64) -> Brush {
    let square = |half: f64| {
        [[-half, -half], [half, -half], [half, half], [-half, half]]
            .map(|[x, y]| [x + center[0], y + center[1]])
    };
    Brush::rings([square(inner), square(outer)], FillRule::EvenOdd)
}

#[test]
fn each_policy_does_what_it_says() {
    use LoosePieces::{Float, Remove, Report, Split};
    for (policy, pieces, left) in
        [(Float, 0, 900.0), (Report, 1, 900.0), (Remove, 1, 700.0), (Split, 1, 700.0)]
    {
        let mut terrain = with_rules(ground(0.0, 0.0, 100.0, 10.0), PieceRules::new(policy));
        assert_eq!(cut_off(&mut terrain, slab(20.0, -1.0, 30.0, 11.0)), vec![200.0; pieces]);
        assert_eq!(terrain.area(), left);
    }
}

#[test]
fn island_that_is_holed_while_another_is_split_stays() {
    let mut terrain = with_rules(ground(0.0, 0.0, 100.0, 10.0), removing());
    terrain.edit(&Edit::add(slab(0.0, 20.0, 10.0, 30.0), MaterialId::GROUND)).unwrap();
    let cut = vec![[20.0, -1.0], [30.0, -1.0], [30.0, 11.0], [20.0, 11.0]];
    let hole = vec![[2.0, 22.0], [8.0, 22.0], [5.0, 28.0]];
    assert_eq!(cut_off(&mut terrain, Brush::rings([cut, hole], FillRule::NonZero)), [200.0]);
    assert_eq!(terrain.area(), 700.0 + 82.0);
}

#[test]
fn piece_takes_its_holes_and_materials_but_not_the_islands_in_them() {
    let mut terrain = ground(0.0, 0.0, 2000.0, 2000.0);
    terrain.edit(&Edit::carve(moat([500.0, 500.0], 5.0, 10.0))).unwrap();
    terrain.edit(&Edit::paint(slab(550.0, 550.0, 560.0, 570.0), ROCK)).unwrap();
    let change = with_rules(terrain, removing())
        .edit(&Edit::carve(moat([500.0, 500.0], 100.0, 110.0)))
        .unwrap();
    let [piece] = &change.pieces[..] else { panic!("{change:?}") };
    assert_eq!(
        (piece.area(), piece.area_of(ROCK), piece.polygons()[0].holes.len()),
        (39_600.0, 200.0, 1)
    );
}

#[test]
fn largest_part_is_held_even_with_the_shorter_outline() {
    let mut terrain = ground(0.0, 0.0, 300.0, 300.0);
    terrain.edit(&Edit::add(slab(300.0, 0.0, 9000.0, 1.0), MaterialId::GROUND)).unwrap();
    assert_eq!(
        cut_off(&mut with_rules(terrain, removing()), slab(300.0, -1.0, 310.0, 2.0)),
        [8690.0]
    );
}

#[test]
fn island_that_was_floating_stays_until_it_is_split() {
    let mut terrain = with_rules(
        ground(0.0, 0.0, 500.0, 100.0),
        removing().with_anchor(PieceAnchor::Material(ROCK)),
    );
    assert!(
        terrain
            .edit(&Edit::add(slab(0.0, 110.0, 50.0, 120.0), MaterialId::GROUND))
            .unwrap()
            .pieces
            .is_empty()
    );
    assert_eq!(cut_off(&mut terrain, slab(5.0, -1.0, 10.0, 115.0)), [500.0]);
    assert_eq!(cut_off(&mut terrain, slab(10.0, 105.0, 20.0, 125.0)), [75.0]);
}

#[test]
fn anchors_hold_the_smaller_part() {
    for anchor in
        [PieceAnchor::Material(ROCK), PieceAnchor::Region(Bounds::new([2.0, 2.0], [3.0, 3.0]))]
    {
        let mut terrain = ground(0.0, 0.0, 3000.0, 10.0);
        terrain.edit(&Edit::paint(slab(2.0, 2.0, 3.0, 3.0), ROCK)).unwrap();
        let mut terrain = with_rules(terrain, removing().with_anchor(anchor));
        assert_eq!(cut_off(&mut terrain, slab(900.0, -1.0, 1000.0, 11.0)), [20_000.0]);
        assert_eq!(
            cut_off(&mut terrain, slab(-1.0, -1.0, 100.0, 11.0)),
            [8000.0],
            "the anchor is carved away"
        );
        assert!(terrain.is_empty());
    }
}

#[test]
fn crumbs_are_removed_and_reported() {
    let mut terrain =
        with_rules(ground(0.0, 0.0, 100.0, 10.0), PieceRules::default().with_min_area(6.0));
    let change = terrain.edit(&Edit::carve(slab(0.5, -1.0, 99.0, 11.0))).unwrap();
    assert_eq!((change.crumbs[0].area(), terrain.area()), (5.0, 10.0));
    let change = terrain.edit(&Edit::carve(slab(90.0, 5.0, 110.0, 11.0))).unwrap();
    assert_eq!((change.crumbs[0].area(), terrain.area()), (5.0, 0.0), "worn down without a split");
}

#[test]
fn running_count_and_removal_agree_with_whole_map_polygons() {
    for seed in seeds(300) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain) = (
            Lattice::random(dice),
            with_rules(Terrain::new(), PieceRules::new(LoosePieces::Report)),
        );
        let mut count = 0;
        for _ in 0..12 {
            let edit = lattice.edit(dice);
            let mut removed = with_rules(
                terrain.clone(),
                removing().with_min_area(lattice.spacing * lattice.spacing / 3.0),
            );
            let change = terrain.edit(&edit).unwrap();
            count += change.piece_delta;
            let polygons = terrain.polygons();
            assert_eq!(count as usize, polygons.len(), "seed {seed}");
            for piece in &change.pieces {
                assert_eq!(piece.validate(), Ok(()), "seed {seed}");
                let [shape] = &piece.polygons()[..] else { panic!("seed {seed}") };
                assert!(
                    polygons.iter().any(|other| other.area() == shape.area()
                        && other.outer.contains(&shape.outer[0])),
                    "seed {seed}"
                );
            }

            let change = removed.edit(&edit).unwrap();
            assert_eq!(removed.validate(), Ok(()), "seed {seed}");
            let taken: Vec<_> = change.pieces.iter().chain(&change.crumbs).collect();
            assert_eq!(removed.polygons().len() + taken.len(), polygons.len(), "seed {seed}");
            for (material, area) in terrain.areas() {
                assert_eq!(
                    taken.iter().fold(removed.area_of(material), |sum, piece| sum
                        + piece.area_of(material)),
                    area,
                    "seed {seed}"
                );
            }
        }
    }
}

/// Boxes on a lattice need no rounding, so each part is exactly within the piece that it came from.
#[test]
fn cut_off_pieces_are_those_that_a_whole_map_search_finds() {
    for seed in seeds(100) {
        let dice = &mut Dice(seed);
        let spacing = dice.pick(&[8.0, 32.0, 100.0]);
        let pin = [(f64::from(dice.below(20)) + 0.5) * spacing, 10.5 * spacing];
        let mut rules = PieceRules::new(LoosePieces::Report);
        rules.anchors.extend((seed % 2 == 0).then_some(PieceAnchor::Region(Bounds::new(pin, pin))));
        let mut terrain = with_rules(ground(0.0, 0.0, 20.0 * spacing, 20.0 * spacing), rules);
        let holds = |polygon: &Polygon, point| {
            oracle::is_inside(&oracle::plain(polygon.rings()), FillRule::NonZero, point)
        };
        let is_anchored = |polygon: &Polygon| seed % 2 == 0 && holds(polygon, pin.into());
        for _ in 0..60 {
            let [x, y, length] = [20, 20, 9].map(|limit| f64::from(dice.below(limit)) * spacing);
            let brush = dice
                .pick(&[
                    &slab(x, y, x + length, y + spacing),
                    &slab(x, y, x + spacing, y + length),
                    &moat([x, y], length, length + spacing),
                ])
                .clone();
            let parents = terrain.polygons();
            let mut got = cut_off(&mut terrain, brush);
            let mut expected = Vec::new();
            for parent in &parents {
                let mut parts = terrain.polygons();
                parts.retain(|part| {
                    let (a, b) =
                        oracle::sides(&rings_of(std::slice::from_ref(part))).next().unwrap();
                    holds(parent, a + (b - a + (b - a).perp()) / (b - a).length())
                });
                parts.sort_by(|a, b| b.area().total_cmp(&a.area()));
                let loose = parts.iter().enumerate().filter(|&(rank, part)| {
                    if is_anchored(parent) { !is_anchored(part) } else { rank > 0 }
                });
                expected.extend(loose.map(|(_, part)| part.area()));
            }
            got.sort_by(f64::total_cmp);
            expected.sort_by(f64::total_cmp);
            assert_eq!(got, expected, "seed {seed}");
        }
    }
}
