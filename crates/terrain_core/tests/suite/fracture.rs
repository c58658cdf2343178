//! Slices and shatters.

use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use terrain_core::{
    Action, Affine, Bounds, Brush, Change, Edit, Error, FillRule, Hardness, Limits, LoosePieces,
    MaterialId, PieceAnchor, PieceRules, Point, Shatter, Surface, Terrain,
};

use crate::oracle::{self, areas, ground, rings_of, seeds, slab, with_rules};
use crate::scenes::{Dice, Lattice, MATERIALS, ROCK, STEP, battlefield, region};

fn scattering(terrain: Terrain) -> Terrain {
    with_rules(terrain, PieceRules::new(LoosePieces::SplitAll))
}

/// Makes the edit, and checks what holds for every fracture.
fn break_up(terrain: &mut Terrain, edit: &Edit) -> Change {
    let (checkpoint, before) = (terrain.checkpoint(), terrain.clone());
    let change = terrain.edit(edit).unwrap();
    let parts = || change.pieces.iter().chain(&change.crumbs);
    for part in parts() {
        part.validate().unwrap();
        assert_eq!(part.polygons().len(), 1, "a part is connected");
    }
    terrain.validate().unwrap();
    assert_eq!(change.is_miss(), parts().count() == 0);
    assert_eq!(change.is_miss(), *terrain == before);
    let count = |terrain: &Terrain| terrain.polygons().len() as i32;
    assert_eq!(change.piece_delta, count(terrain) + parts().count() as i32 - count(&before));
    let mut undone = terrain.clone();
    undone.roll_back(checkpoint).unwrap();
    undone.validate().unwrap();
    assert_eq!(undone, before);

    // A copy holds its edges in another order.
    let mut copy = Terrain::from_bytes(&before.to_bytes()).unwrap();
    assert_eq!((copy.edit(edit).unwrap(), &copy), (change.clone(), &*terrain));
    change
}

#[test]
fn shards_are_the_connected_parts_of_each_sites_region() {
    let map = battlefield(120);
    let (whole, bounds) = (rings_of(&map.polygons()), map.bounds().unwrap());
    for seed in seeds(12) {
        let mut dice = Dice(seed);
        let sites: Vec<_> =
            (0..2 + dice.below(40)).map(|_| dice.point(bounds.grown(50.0))).collect();
        let mut rest = map.clone();
        MATERIALS.into_iter().chain([MaterialId(255)]).for_each(|material| {
            rest.set_hardness(material, Hardness::default()).unwrap();
        });
        let mut rest = scattering(rest);
        let change = break_up(&mut rest, &Edit::shatter(Shatter::at(sites.clone())));
        let ours = change.pieces.iter().chain([&rest]).flat_map(Terrain::polygons);
        let mut ours: Vec<_> =
            ours.map(|it| (it.area(), oracle::length(&rings_of(&[it])))).collect();
        let mut theirs = Vec::new();
        for &site in &sites {
            let fill = i_overlay::core::fill_rule::FillRule::NonZero;
            let parts =
                whole.overlay(&vec![region(&sites, site, bounds)], OverlayRule::Intersect, fill);
            theirs.extend(parts.iter().map(oracle::area));
        }
        ours.retain(|part| part.0 > 1.0);
        theirs.retain(|&area| area > 1.0);
        ours.sort_by(|a, b| a.0.total_cmp(&b.0));
        theirs.sort_by(f64::total_cmp);
        assert_eq!(ours.len(), theirs.len(), "seed {seed}");
        for ((area, outline), expected) in ours.into_iter().zip(theirs) {
            assert!(
                (area - expected).abs() <= outline * STEP,
                "seed {seed}: {area} for {expected}"
            );
        }
    }
}

#[test]
fn fractures_of_degenerate_terrains_keep_every_material_in_place() {
    let mut broken = 0;
    for seed in seeds(1500) {
        let mut dice = Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(&mut dice), Terrain::new());
        terrain.edit(&Edit::add(lattice.bounds().into(), ROCK)).unwrap();
        (0..dice.below(6)).for_each(|_| _ = terrain.edit(&lattice.edit(&mut dice)).unwrap());
        let mut rules = PieceRules::new(dice.pick(&[LoosePieces::Split, LoosePieces::SplitAll]));
        rules.anchors.extend((dice.below(4) == 0).then_some(PieceAnchor::Material(MATERIALS[1])));
        rules.min_area = dice.pick(&[0.0, 0.0, 2.0 * lattice.spacing * lattice.spacing]);
        terrain.set_piece_rules(rules).unwrap();
        for _ in 0..3 {
            let sites: Vec<_> = (0..=dice.below(9)).map(|_| lattice.point(&mut dice)).collect();
            let (a, b) = (lattice.point(&mut dice), lattice.point(&mut dice));
            let edit = match dice.below(6) {
                0 => Edit::slice(a, b),
                1 => Edit::slice(a + (a - b) * 20.0, b + (b - a) * 20.0),
                2 => Edit::new(
                    Brush::rings(lattice.rings(&mut dice), FillRule::NonZero),
                    Action::Slice,
                ),
                3 => Edit::shatter(Shatter::at(sites)),
                4 => Edit::loosen(Brush::polygon(sites)),
                _ => Edit::shatter(Shatter::at(sites).within(a, (b - a).length() / 2.0)),
            };
            let edit = if dice.below(4) == 0 { edit.only([ROCK, MATERIALS[0]]) } else { edit };
            let before = terrain.clone();
            let change = break_up(&mut terrain, &edit);
            broken += change.pieces.len();
            let parts = || change.pieces.iter().chain(&change.crumbs).chain([&terrain]);
            let length: f64 = before.edges().map(|edge| (edge.b - edge.a).length()).sum();
            for material in MATERIALS {
                let sum: f64 = parts().map(|part| part.area_of(material)).sum();
                assert!((sum - before.area_of(material)).abs() <= length * STEP, "seed {seed}");
            }
            for point in (0..12).map(|_| dice.point(lattice.bounds())) {
                let held = parts().map(|part| part.material_at(point)).filter(|it| it.is_solid());
                let held: Vec<_> = held.collect();
                assert!(held.len() <= 1, "seed {seed}: parts overlap");
                let is_near =
                    before.edges().any(|it| oracle::distance((it.a, it.b), point) < 2.0 * STEP);
                let material = held.first().copied().unwrap_or(MaterialId::AIR);
                assert!(is_near || material == before.material_at(point), "seed {seed}");
            }
        }
    }
    assert!(broken > 3000, "{broken}");
}

#[test]
fn fates_in_a_window_are_those_of_the_whole_map() {
    let map = battlefield(400);
    let bounds = map.bounds().unwrap();
    let floor = Bounds::new(bounds.min, [bounds.max.x, bounds.min.y + 20.0]);
    let mut freed = 0;
    for seed in seeds(40) {
        let mut dice = Dice(seed);
        let mut rules = PieceRules::new(dice.pick(&[LoosePieces::Split, LoosePieces::SplitAll]));
        rules.anchors.extend((dice.below(2) == 0).then_some(PieceAnchor::Region(floor)));
        let mut near = with_rules(map.clone(), rules);
        let mut far = near.clone();
        let (a, offset) = (dice.point(bounds), dice.point(Bounds::default().grown(120.0)));
        let cut = vec![a, a + offset, a + offset.perp()];
        let change = break_up(&mut near, &Edit::new(Brush::polygon(cut.clone()), Action::Slice));
        // A ring far around the map cuts nothing, but puts all of it in the first window.
        let rings = [cut, bounds.grown(200.0).corners().to_vec()];
        let expected = far.edit(&Edit::new(Brush::rings(rings, FillRule::NonZero), Action::Slice));
        assert_eq!((&change.pieces, &near), (&expected.unwrap().pieces, &far), "seed {seed}");
        freed += change.pieces.len();
    }
    assert!(freed > 20, "{freed}");
}

#[test]
fn slice_along_a_cell_wall_leaves_no_gap() {
    let mut plank = ground(-100.0, -10.0, 300.0, 10.0);
    let change = break_up(&mut plank, &Edit::slice([0.0, -10.0], [0.0, 10.0]));
    assert_eq!(
        (plank.area(), areas(&change.pieces), change.piece_delta),
        (6000.0, vec![2000.0], 1)
    );
    for part in [&plank, &change.pieces[0]] {
        assert!(
            part.edges()
                .all(|it| (it.surface == Surface::Broken) == (it.a.x == 0.0 && it.b.x == 0.0))
        );
    }
}

#[test]
fn slice_that_frees_nothing_is_a_miss() {
    let mut ring = Terrain::from_brush(Brush::circle([0.0, 0.0], 500.0)).unwrap();
    ring.edit(&Edit::carve(Brush::circle([0.0, 0.0], 400.0))).unwrap();
    for end in [[430.0, 60.0], [600.0, 70.0], [0.0, 0.0]] {
        assert!(break_up(&mut ring, &Edit::slice([0.0, 0.0], end)).is_miss());
    }
    assert_eq!(break_up(&mut ring, &Edit::slice([-600.0, 1.0], [600.0, 70.0])).pieces.len(), 1);
}

#[test]
fn cut_that_comes_to_nothing_leaves_no_vertices_in_a_part() {
    let wedge = [[0.0, 0.0], [50.0, 1.0], [50.0, 21.0], [1.0, 19.0]];
    let [mut plain, mut nicked] =
        [(); 2].map(|()| Terrain::from_brush(Brush::polygon(wedge)).unwrap());
    let cuts = [
        vec![[20.0, -5.0], [21.0, 30.0]],
        vec![[7.0, 9.0], [9.0, 30.0]],
        vec![[33.0, 9.0], [34.0, 30.0]],
    ];
    let slice =
        |cuts: &[Vec<_>]| Edit::new(Brush::rings(cuts.to_vec(), FillRule::NonZero), Action::Slice);
    let expected = break_up(&mut plain, &slice(&cuts[..1])).pieces;
    let pieces = break_up(&mut nicked, &slice(&cuts)).pieces;
    // Both cuts cross the top edge, which keeps a vertex where it was bent; the nicks themselves are gone.
    for (nicked, plain) in [(&nicked, &plain), (&pieces[0], &expected[0])] {
        assert!(nicked.vertex_count() <= plain.vertex_count() + 1);
        assert!(nicked.polygons()[0].outer.iter().all(|point| point.y != 9.0));
    }
}

#[test]
fn hard_bar_holds_a_slice_together_until_the_power_is_enough() {
    let mut beam = ground(0.0, 0.0, 100.0, 30.0);
    beam.edit(&Edit::paint(slab(0.0, 10.0, 100.0, 12.0), ROCK)).unwrap();
    beam.set_hardness(ROCK, Hardness::Breakable(5.0)).unwrap();
    let slice = Edit::slice([20.0, -5.0], [20.0, 35.0]);
    assert!(break_up(&mut beam, &slice.clone().with_power(4.0)).is_miss());
    let pieces = break_up(&mut beam, &slice.with_power(5.0)).pieces;
    assert_eq!((pieces[0].area(), pieces[0].area_of(ROCK)), (600.0, 40.0));
    assert_eq!(pieces[0].hardness(ROCK), Hardness::Breakable(5.0));
}

#[test]
fn shattered_pane_comes_out_of_its_frame() {
    let mut wall = ground(0.0, 0.0, 100.0, 100.0);
    wall.edit(&Edit::paint(slab(30.0, 30.0, 70.0, 70.0), ROCK)).unwrap();
    let change =
        break_up(&mut wall, &Edit::shatter(Shatter::around([50.0, 50.0], 15.0, 9, 3)).only([ROCK]));
    assert_eq!((wall.area(), wall.area_of(ROCK), wall.vertex_count() < 40), (8400.0, 0.0, true));
    assert_eq!((change.pieces.len(), areas(&change.pieces).iter().sum::<f64>()), (9, 1600.0));
}

#[test]
fn shatter_within_a_circle_costs_what_it_touches_and_leaves_the_rest() {
    let mut map = ground(-20_000.0, -2000.0, 20_000.0, 0.0);
    let hammer =
        Edit::shatter(Shatter::around([10.0, -9.0], 30.0, 20, 1).within([10.0, 0.0], 40.0));
    let mut carved = map.clone();
    carved
        .edit(&Edit::carve(Brush::circle([10.0, 0.0], 40.0)).with_surface(Surface::Broken))
        .unwrap();
    assert!(map.cost(&hammer, Limits::default()).unwrap().cells < 20);
    let change = break_up(&mut map, &hammer);
    assert!(change.pieces.len() > 10);
    assert_eq!(areas(&change.pieces).iter().sum::<f64>() + map.area(), 8e7);
    assert!((map.area() - carved.area()).abs() < 130.0 * STEP);
}

#[test]
fn rules_say_which_parts_stay() {
    let posts = [[5.0, 0.0], [15.0, 0.0], [45.0, 0.0], [151.0, 0.0]];
    let anchor = |x: f64| PieceAnchor::Region(Bounds::new([x, 0.0], [x, 1.0]));
    let split = || PieceRules::new(LoosePieces::Split);
    for (rules, stays, pieces, crumbs) in [
        (PieceRules::default(), 68.0, vec![10.0, 20.0, 2.0], vec![]),
        (split().with_min_area(3.0), 68.0, vec![10.0, 20.0], vec![2.0]),
        (PieceRules::new(LoosePieces::SplitAll), 0.0, vec![10.0, 20.0, 68.0, 2.0], vec![]),
        (split().with_anchor(anchor(1.0)).with_anchor(anchor(20.0)), 30.0, vec![68.0, 2.0], vec![]),
        (PieceRules::new(LoosePieces::Report), 100.0, vec![10.0, 20.0, 2.0], vec![]),
    ] {
        let mut bar = with_rules(ground(0.0, 0.0, 100.0, 1.0), rules);
        let change = bar.edit(&Edit::shatter(Shatter::at(posts))).unwrap();
        assert_eq!(
            (bar.area(), areas(&change.pieces), areas(&change.crumbs)),
            (stays, pieces, crumbs)
        );
        assert!(bar.polygons().len() <= 1);
    }
}

#[test]
fn split_all_lets_both_sides_of_a_carve_fall_but_not_a_dented_piece() {
    let mut bar = scattering(ground(0.0, 0.0, 3000.0, 10.0));
    assert!(bar.edit(&Edit::carve(Brush::circle([50.0, 10.0], 4.0))).unwrap().pieces.is_empty());
    assert!(bar.edit(&Edit::carve(Brush::circle([90.0, 5.0], 2.0))).unwrap().pieces.is_empty());
    let change = bar.edit(&Edit::carve(slab(20.0, -1.0, 30.0, 11.0))).unwrap();
    assert_eq!((bar.is_empty(), change.pieces.len()), (true, 2));
    assert_eq!(change.pieces[0].piece_rules().loose, LoosePieces::Split);
}

#[test]
fn sites_are_nearest_before_the_edits_transform() {
    let stretch = Affine { y_axis: Point::new(0.0, -3.0), ..Affine::IDENTITY };
    let mut pane = scattering(ground(0.0, -30.0, 10.0, 0.0));
    let edit = Edit::shatter(Shatter::at([[0.0, 0.0], [10.0, 10.0]])).transformed(stretch);
    let pieces = break_up(&mut pane, &edit).pieces;
    assert_eq!(areas(&pieces), [150.0, 150.0]);
    assert_eq!(pieces[0].polygons()[0].outer.len(), 3);
}

#[test]
fn sites_on_a_lattice_give_one_shard_each() {
    // Four regions meet at every corner, right between two grid points.
    let sites = (0..100).map(|i| Point::new(f64::from(i % 10), f64::from(i / 10)) * (769.0 * STEP));
    let mut pane = scattering(ground(-1.0, -1.0, 29.0, 29.0));
    let twice = sites.clone().chain(sites);
    assert_eq!(break_up(&mut pane, &Edit::shatter(Shatter::at(twice))).pieces.len(), 100);
}

#[test]
fn bad_fractures_are_refused_by_name() {
    let mut pane = ground(0.0, 0.0, 10.0, 10.0);
    let (before, around) =
        (pane.clone(), |spread: f64, count| Shatter::around([0.0, 0.0], spread, count, 0));
    for (edit, cause) in [
        (Edit::shatter(Shatter::at(Vec::<Point>::new())), "at least one site"),
        (Edit::new(Brush::circle([0.0, 0.0], 1.0), Action::Shatter), "at least one site"),
        (Edit::shatter(Shatter::at([[1.0, 1.0], [f64::NAN, 0.0]])), "a site is NaN"),
        (Edit::shatter(Shatter::at([[1.0, 1.0], [1e300, 0.0]])), "out of range"),
        (Edit::shatter(around(-1.0, 3)), "the spread is negative"),
        (Edit::shatter(around(1.0, u32::MAX)), "10000 sites"),
        (Edit::shatter(around(1.0, 3).within([0.0, 0.0], f64::NAN)), "the radius is NaN"),
        (Edit::slice([0.0, 0.0], [f64::INFINITY, 0.0]), "NaN or infinite"),
    ] {
        let error = pane.edit(&edit).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let few = Limits::default().with_edges(20);
    assert!(matches!(
        pane.edit_within(&Edit::shatter(around(9.0, 99)), few),
        Err(Error::TooComplex { .. })
    ));
    assert_eq!(pane, before);
}

#[test]
fn seeded_shatter_has_the_same_bits_everywhere() {
    let mut map = battlefield(60);
    let change = map
        .edit(&Edit::shatter(Shatter::around(map.bounds().unwrap().center(), 200.0, 40, 9)))
        .unwrap();
    let sum = change
        .pieces
        .iter()
        .fold(map.checksum(), |sum, piece| sum.rotate_left(7) ^ piece.checksum());
    assert_eq!((change.pieces.len(), format!("{sum:016x}").as_str()), (32, "04513e312fa77ebb"));
}

#[cfg(feature = "serde")]
#[test]
fn new_edits_replay_to_the_same_bits_after_serde() {
    let mut map = battlefield(60);
    map.set_hardness(MaterialId(255), Hardness::default()).unwrap();
    // With its anchors, both halves of a whole shatter would stay.
    map.set_piece_rules(PieceRules::new(LoosePieces::Split)).unwrap();
    let center = map.closest_point(map.bounds().unwrap().center(), 1e4).unwrap().point;
    let turn =
        Affine { x_axis: Point::new(0.6, 0.8), y_axis: Point::new(-0.8, 0.6), translation: center };
    let sample = map.extract(&Brush::circle(center, 150.0)).unwrap();
    for edit in [
        Edit::shatter(Shatter::around(Point::ZERO, 90.0, 30, 4).within(Point::ZERO, 100.0)),
        Edit::shatter(Shatter::at([[0.1, 0.2], [50.3, 0.4]])),
        Edit::slice([-2000.0, 0.3], [2000.0, 0.0]),
        Edit::paste(&sample),
        Edit::carve(Brush::from(&sample)),
    ] {
        let edit = edit.transformed(turn);
        let sent: [Edit; 2] = [
            postcard::from_bytes(&postcard::to_allocvec(&edit).unwrap()).unwrap(),
            serde_json::from_str(&serde_json::to_string(&edit).unwrap()).unwrap(),
        ];
        let mut here = map.clone();
        let change = here.edit(&edit).unwrap();
        assert!(!change.is_miss(), "{:?}", edit.action());
        for sent in sent {
            let mut there = Terrain::from_bytes(&map.to_bytes()).unwrap();
            assert_eq!((&there.edit(&sent).unwrap(), &there), (&change, &here));
        }
        assert_eq!(Terrain::from_bytes(&here.to_bytes()).unwrap(), here);
    }
}

#[test]
fn loosening_takes_whole_pieces_that_have_no_anchor() {
    let mut map = ground(0.0, 0.0, 3000.0, 10.0);
    for brush in
        [slab(0.0, 20.0, 3000.0, 25.0), slab(0.0, 30.0, 9.0, 31.0), slab(0.0, 50.0, 9.0, 51.0)]
    {
        map.edit(&Edit::add(brush, ROCK)).unwrap();
    }
    let far_end = PieceAnchor::Region(Bounds::new([2999.0, 0.0], [3000.0, 1.0]));
    let mut map = with_rules(map, PieceRules::default().with_anchor(far_end));
    let mut expected = map.clone();
    expected.edit(&Edit::carve(slab(-1.0, 15.0, 3001.0, 40.0))).unwrap();
    let change = break_up(&mut map, &Edit::loosen(Brush::circle([3.0, 20.0], 15.0)));
    assert_eq!((areas(&change.pieces), change.piece_delta), (vec![15_000.0, 9.0], 0));
    assert_eq!((&map, change.pieces[1].vertex_count()), (&expected, 4));
    assert_eq!(change.pieces[0].piece_rules().loose, LoosePieces::Split);
}

#[test]
fn cracks_reach_the_rim_of_a_turned_circle_on_a_fine_grid() {
    for degrees in 0..30 {
        let (sin, cos) = (f64::from(degrees) * 1.5).to_radians().sin_cos();
        let turn = Affine {
            x_axis: Point::new(cos, sin),
            y_axis: Point::new(-sin, cos),
            ..Affine::IDENTITY
        };
        let halves = Shatter::at([[cos, -sin], [-cos, sin]]).within([0.0, 0.0], 5.0);
        let mut wall =
            Terrain::from_brush_with_scale(slab(-9.0, -9.0, 9.0, 9.0), 1.0 / 32.0).unwrap();
        let change = break_up(&mut wall, &Edit::shatter(halves).transformed(turn));
        assert_eq!(change.pieces.len(), 2, "{degrees}");
    }
}
