use std::collections::BTreeMap;

use terrain_core::{Brush, Edit, Terrain, Tile, TileTracker};

use crate::oracle::{self, ground, seeds};
use crate::scenes::{Dice, Lattice};

#[test]
fn tiles_rebuilt_as_reported_add_up_to_the_terrain() {
    for seed in seeds(150) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain, mut tracker) =
            (Lattice::random(dice), Terrain::new(), TileTracker::default());
        let (mut built, mut earlier) = (BTreeMap::new(), (terrain.checkpoint(), terrain.clone()));
        for _ in 0..12 {
            match dice.below(12) {
                0 => terrain.roll_back(earlier.0).unwrap(),
                1 => terrain = earlier.1.clone(),
                2 => earlier = (terrain.checkpoint(), terrain.clone()),
                _ => (0..=dice.below(2))
                    .for_each(|_| drop(terrain.edit(&lattice.edit(dice)).unwrap())),
            }
            for tile in tracker.update(&terrain) {
                built.insert(
                    tile,
                    (tracker.fill(&terrain, tile), tracker.edges(&terrain, tile).len()),
                );
            }
            built.retain(|_, (fill, _)| !fill.is_empty());
            assert!(built.keys().copied().eq(tracker.tiles()), "seed {seed}");
            assert!(
                built.iter().all(|(&tile, (fill, _))| *fill == tracker.fill(&terrain, tile)),
                "seed {seed}"
            );
            assert_eq!(
                built.values().map(|tile| tile.1).sum::<usize>(),
                terrain.vertex_count(),
                "seed {seed}"
            );
            for (material, area) in terrain.areas() {
                let rings = built
                    .values()
                    .flat_map(|tile| &tile.0)
                    .filter(|fill| fill.0 == material)
                    .flat_map(|fill| &fill.1);
                assert_eq!(
                    oracle::area(&oracle::plain(rings.map(Vec::as_slice))),
                    area,
                    "seed {seed}"
                );
                let polygons = tracker.tiles().flat_map(|tile| tracker.polygons(&terrain, tile));
                assert_eq!(
                    polygons
                        .filter(|shape| shape.0 == material)
                        .map(|shape| shape.1.area())
                        .sum::<f64>(),
                    area,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn only_tiles_that_changed_are_reported() {
    let (mut terrain, mut tracker) = (ground(0.0, 0.0, 1024.0, 1024.0), TileTracker::default());
    assert_eq!(tracker.update(&terrain).len(), 16);
    terrain.edit(&Edit::carve(Brush::capsule([200.0, 400.0], [400.0, 200.0], 5.0))).unwrap();
    assert_eq!(
        tracker.update(&terrain),
        [Tile { x: 0, y: 1 }, Tile { x: 1, y: 0 }, Tile { x: 1, y: 1 }]
    );
    assert_eq!(tracker.update(&Terrain::from_bytes(&terrain.to_bytes()).unwrap()), []);
}

#[test]
fn vast_solid_gets_larger_tiles() {
    let (terrain, mut tracker) = (ground(0.0, 0.0, 100_000.0, 100_000.0), TileTracker::default());
    let tiles = tracker.update(&terrain);
    assert_eq!((tiles.len(), tracker.bounds(tiles[0]).size().x), (196 * 196, 512.0));
}

#[test]
fn tracker_finds_the_tiles_within_and_along_large_slanted_edits() {
    for seed in seeds(12) {
        let dice = &mut Dice(seed);
        let area = terrain_core::Bounds::default().grown(1500.0);
        let (mut terrain, mut tracker) =
            (ground(-900.0, -900.0, 900.0, 900.0), TileTracker::default());
        let (start, mut built) = (terrain.checkpoint(), BTreeMap::new());
        for round in 0..8 {
            let brush = Brush::polygon([(); 4].map(|()| dice.point(area)));
            let edit = if round % 2 == 0 {
                Edit::carve(brush)
            } else {
                Edit::replace(brush, crate::scenes::ROCK)
            };
            match round {
                0 => {}
                7 => terrain.roll_back(start).unwrap(),
                _ => drop(terrain.edit(&edit).unwrap()),
            }
            built.extend(
                tracker
                    .update(&terrain)
                    .into_iter()
                    .map(|tile| (tile, tracker.fill(&terrain, tile))),
            );
            built.retain(|_, fill| !fill.is_empty());
            let mut fresh = TileTracker::default();
            let all =
                fresh.update(&terrain).into_iter().map(|tile| (tile, fresh.fill(&terrain, tile)));
            assert!(built == all.collect(), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn cells_read_again_as_reported_are_closed_and_share_their_walls() {
    use terrain_core::cells::{CELLS, CellTracker, Touched};

    for seed in seeds(150) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(dice), Terrain::new());
        let (mut tracker, mut kept) = (CellTracker::default(), BTreeMap::new());
        let mut earlier = (terrain.checkpoint(), terrain.clone());
        for _ in 0..12 {
            match dice.below(12) {
                0 => terrain.roll_back(earlier.0).unwrap(),
                1 => terrain = earlier.1.clone(),
                2 => earlier = (terrain.checkpoint(), terrain.clone()),
                _ => drop(terrain.edit(&lattice.edit(dice)).unwrap()),
            }
            let touched = match tracker.update(&terrain, kept.len()) {
                Touched::Cells(cells) => cells,
                Touched::All { tiles, .. } => {
                    kept.clear();
                    tiles.into_iter().map(|tile| (tile, u16::MAX)).collect()
                }
            };
            for (tile, bits) in touched {
                for cell in (0..CELLS).filter(|cell| bits >> cell & 1 == 1) {
                    kept.insert((tile, cell), tracker.read(&terrain, tile, cell));
                }
            }
            kept.retain(|_, borders| !borders.is_empty());

            let (mut doubled, mut spans) = (BTreeMap::new(), BTreeMap::new());
            for (&(tile, cell), borders) in &kept {
                assert_eq!(*borders, tracker.read(&terrain, tile, cell), "seed {seed}");
                for border in borders {
                    let [a, b] = border.span.map(|end| end.map(i64::from));
                    *doubled.entry(border.left).or_insert(0) += a[0] * b[1] - a[1] * b[0];
                    assert_eq!(spans.insert((a, b), (border.left, border.right)), None);
                }
            }
            for (&(a, b), &(left, right)) in spans.iter().filter(|(_, it)| it.1.is_solid()) {
                assert_eq!(spans.get(&(b, a)), Some(&(right, left)), "seed {seed}");
            }
            let area = |(material, sum)| (material, sum as f64 * 0.5 * terrain.step().powi(2));
            assert!(doubled.into_iter().map(area).eq(terrain.areas()), "seed {seed}");
        }
    }
}

#[test]
fn small_terrain_is_one_tile_of_cells_wherever_it_lies() {
    use terrain_core::cells::{CellTracker, Touched};

    for (center, size, count) in [(0.0, 256.0, 1), (-770.0, 150.0, 1), (0.0, 257.0, 4)] {
        let terrain = Terrain::from_brush(Brush::rectangle([center; 2], [size; 2], 0.0)).unwrap();
        let Touched::All { tiles, .. } = CellTracker::default().update(&terrain, 0) else {
            panic!("nothing was known");
        };
        assert_eq!(tiles.len(), count, "{size} wide at {center}");
    }
}
