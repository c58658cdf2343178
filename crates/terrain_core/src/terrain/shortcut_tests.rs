//! The clipper's two fast paths against snapping.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::Terrain;
use super::editing::Workbench;
use crate::clip::{Clipper, Rule};
use crate::edit::{Brush, Edit};
use crate::grid::{GridEdge, GridPoint};
use crate::limits::Limits;
use crate::values::{FillRule, Hardness, MaterialId, Point};

/// Returns in how many cells the clean cut and the shortcut changed edges.
fn apply(terrain: &mut Terrain, edit: &Edit, prepare: fn(&mut Clipper)) -> (u64, u64) {
    let rule = Rule::new(edit, &terrain.settings).unwrap();
    let bench = &mut Workbench::default();
    bench.clipper.strokes.set_brush(edit.brush(), terrain.grid, Limits::default()).unwrap();
    prepare(&mut bench.clipper);
    bench.clipper.plan(&terrain.index, &rule).unwrap();
    terrain.commit(bench, &rule);
    bench.clipper.clean_cuts_and_shortcuts()
}

fn seeds(usual: u64) -> u64 {
    usual * std::env::var("SEED_FACTOR").map_or(1, |text| text.parse().unwrap())
}

fn vertices(terrain: &Terrain) -> BTreeSet<GridPoint> {
    terrain.index.edges().flat_map(|edge| [edge.a, edge.b]).collect()
}

/// The edges, joined at each of `joints`. It must be the meeting of just two, alike and in line.
fn joined_at(terrain: &Terrain, joints: impl Iterator<Item = GridPoint>) -> Vec<GridEdge> {
    let mut edges: BTreeMap<_, _> = terrain.index.edges().map(|it| ((it.a, it.b), it)).collect();
    for joint in joints {
        let meeting: Vec<_> = edges.extract_if(.., |&(a, b), _| a == joint || b == joint).collect();
        let [(_, first), (_, second)] = meeting[..] else { panic!("a junction: {meeting:?}") };
        assert_eq!((first.b, first.sides), (second.a, second.sides));
        assert_eq!(first.a.orient(joint, second.b), 0);
        edges.insert((first.a, second.b), GridEdge { b: second.b, ..first });
    }
    edges.into_values().collect()
}

/// The one difference allowed: snapping joins edges that end up in a straight line, and the
/// shortcut leaves the vertex between them.
///
/// The brushes are about a hundred steps in radius and crowd one place, so that near misses are
/// common. For every other seed, that is the corner of four cells.
#[test]
fn the_shortcut_agrees_with_snapping_but_for_vertices_in_straight_runs() {
    let (seeds, mut uses) = (seeds(40), 0);
    for seed in 0..seeds {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut terrain = Terrain::with_step(1.0).unwrap();
        terrain.set_hardness(MaterialId(3), Hardness::Indestructible).unwrap();
        let (spread, middle) = (dice.i32(3..300), Point::new(1e3, 1e3) * (seed % 2) as f64);
        for _ in 0..60 {
            let mut place = || f64::from(dice.i32(-spread..spread));
            let (center, radius) = (middle + Point::new(place(), place()), 120.0 + place() / 20.0);
            let turn = TAU / f64::from(dice.i32(14..30)) * if dice.bool() { 1.0 } else { -1.0 };
            let angles = (0..(TAU / turn.abs()).round() as i32).map(|i| turn * f64::from(i));
            let brush = match dice.u8(..8) {
                0 => Brush::rectangle(center, [radius, dice.f64() * 4.0], dice.f64() * TAU),
                1 | 2 => Brush::circle(center, radius),
                _ => Brush::polygon(
                    angles.map(|angle| center + Point::new(angle.cos(), angle.sin()) * radius),
                ),
            };
            let edit = match dice.u8(..8) {
                0 => Edit::add(brush, MaterialId(dice.u8(1..4))),
                1 | 2 => Edit::paint(brush, MaterialId(dice.u8(1..3))),
                3..6 => Edit::replace(brush, MaterialId(dice.u8(1..3))),
                _ => Edit::carve(brush),
            };
            let mut snapped = terrain.clone();
            assert_eq!(apply(&mut snapped, &edit, Clipper::forgo_shortcut), (0, 0));
            uses += apply(&mut terrain, &edit, Clipper::forgo_clean_cuts).1;
            terrain.validate().unwrap();
            let (kept, needed) = (vertices(&terrain), vertices(&snapped));
            assert_eq!(
                joined_at(&terrain, kept.difference(&needed).copied()),
                joined_at(&snapped, std::iter::empty()),
                "seed {seed}"
            );
        }
    }
    assert!(uses > seeds * 10, "the shortcut changed only {uses} cells");
}

/// Brushes are from a few steps to a few cells wide. Their points are on a coarse lattice or on none,
/// so that edges in line, shared vertices and near misses are all common.
#[test]
fn a_clean_cut_gives_the_bits_of_snapping() {
    let (seeds, mut uses) = (seeds(600), 0);
    for seed in 0..seeds {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let mut terrain = Terrain::with_step(1.0).unwrap();
        terrain.set_hardness(MaterialId(3), Hardness::Indestructible).unwrap();
        let size = dice.choice([8.0, 20.0, 60.0, 200.0, 1000.0, 20_000.0]).unwrap();
        let spacing = dice.choice([1.0, 1.0, size / 10.0]).unwrap();
        let middle = Point::new(f64::from(dice.u8(..2)), f64::from(dice.u8(..2))) * 3.0 * size;
        for _ in 0..40 {
            let mut ring = |_| {
                let center = middle + Point::new(dice.f64() - 0.5, dice.f64() - 0.5) * 3.0 * size;
                let (sides, dent) = (dice.choice([3, 3, 4, 4, 5, 8, 16, 40]).unwrap(), dice.f64());
                let (start, turn) = (dice.f64() * TAU, dice.choice([TAU, -TAU]).unwrap());
                let corner = |i| {
                    let (sin, cos) = (start + turn * f64::from(i) / f64::from(sides)).sin_cos();
                    let at =
                        center + Point::new(cos, sin) * size * (1.0 - dent * dent * dice.f64());
                    [at.x, at.y].map(|value| (value / spacing).round() * spacing)
                };
                (0..sides).map(corner).collect::<Vec<_>>()
            };
            let rings: Vec<_> = (0..1 + seed % 5 / 4).map(&mut ring).collect();
            let brush =
                Brush::rings(rings, dice.choice([FillRule::NonZero, FillRule::EvenOdd]).unwrap());
            let edit = match dice.u8(..8) {
                0 => Edit::add(brush, MaterialId(dice.u8(1..4))),
                1 => Edit::paint(brush, MaterialId(dice.u8(1..3))),
                2..5 => Edit::replace(brush, MaterialId(dice.u8(1..3))),
                _ => Edit::carve(brush),
            };
            let mut snapped = terrain.clone();
            assert_eq!(apply(&mut snapped, &edit, Clipper::forgo_clean_cuts).0, 0);
            uses += apply(&mut terrain, &edit, |_| {}).0;
            assert!(terrain == snapped, "seed {seed}: {edit:?}");
        }
    }
    assert!(uses > seeds * 10, "the clean cut changed only {uses} cells");
}
