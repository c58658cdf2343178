//! Maps of smooth noise, traced every four units, and the cuts made in them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde::Deserialize;
use terrain_core::{Brush, FillRule, Terrain};

use crate::scenes::Dice;

pub type Ring = Vec<[f64; 2]>;

const SAMPLE: f64 = 4.0;
const MARGIN: f64 = 128.0;

pub struct Workload {
    pub name: String,
    pub map: Vec<Ring>,
    pub cuts: Vec<Ring>,
}

impl Workload {
    pub const NAMES: [&str; 9] =
        ["hills", "caves", "drill", "world", "stars", "jagged", "capsules", "boxes", "bullets"];

    /// One of [`Self::NAMES`], or else the path of a replay case.
    pub fn named(name: &str) -> Self {
        match name {
            "hills" => Self::hills(),
            "caves" => Self::caves(name, 4096, 2048),
            "drill" => Self::drill(),
            "world" => Self::caves(name, 20_480, 10_240),
            "stars" => Self::stars(),
            "jagged" => Self::jagged(),
            "capsules" => Self::capsules(),
            "boxes" => Self::boxes(),
            "bullets" => Self::bullets(),
            path => Self::read(path),
        }
    }

    fn hills() -> Self {
        let density = |x, y: f64| 4.0 - y / 128.0 + noise(x, y, 300.0) + 0.1 * noise(x, y, 40.0);
        Self::bombarded("hills", trace(4096, 1024, density), 300)
    }

    pub fn caves(name: &str, width: i32, height: i32) -> Self {
        let density = |x, y| 0.45 + noise(x, y, 140.0) + 0.1 * noise(x, y, 30.0);
        Self::bombarded(name, trace(width, height, density), 1000)
    }

    /// The caves, with each blast dented into a star of 16 points.
    fn stars() -> Self {
        let mut workload = Self::caves("stars", 4096, 2048);
        for cut in &mut workload.cuts {
            let center = [0, 1].map(|axis| cut[0][axis].midpoint(cut[16][axis]));
            for point in cut.iter_mut().step_by(2) {
                *point = [0, 1].map(|axis| 0.7 * point[axis] + 0.3 * center[axis]);
            }
        }
        workload
    }

    /// 32-sided blasts of radius 16 to 64, each corner pulled in by up to 40%.
    fn jagged() -> Self {
        Self::scattered("jagged", 1000, |dice| {
            let ring = regular([0.0; 2], dice.between(16.0, 64.0), 32);
            let pull = |[x, y]: [f64; 2]| {
                let share = dice.between(0.6, 1.0);
                [share * x, share * y]
            };
            ring.into_iter().map(pull).collect()
        })
    }

    /// Strokes 10 to 80 long, of radius 6 to 16, with 12 sides at each end.
    fn capsules() -> Self {
        Self::scattered("capsules", 1000, |dice| {
            let (radius, half) = (dice.between(6.0, 16.0), dice.between(5.0, 40.0));
            let end = &regular([0.0, half], radius, 24)[..13];
            end.iter().copied().chain(end.iter().map(|&[x, y]| [-x, -y])).collect()
        })
    }

    /// Planks 30 to 160 long and 4 to 30 thick.
    fn boxes() -> Self {
        Self::scattered("boxes", 1000, |dice| {
            let (x, y) = (dice.between(15.0, 80.0), dice.between(2.0, 15.0));
            vec![[-x, -y], [x, -y], [x, y], [-x, y]]
        })
    }

    /// 12-sided chips of radius 1.5 to 4.
    fn bullets() -> Self {
        Self::scattered("bullets", 30_000, |dice| regular([0.0; 2], dice.between(1.5, 4.0), 12))
    }

    /// Cuts of one shape at any angle, each centred on the untouched caves' outline.
    fn scattered(name: &str, count: usize, shape: impl Fn(&mut Dice) -> Ring) -> Self {
        let caves = Self::caves(name, 4096, 2048);
        let (outline, dice) = (caves.map.concat(), &mut Dice(1));
        let cut = |_| {
            let (at, (sin, cos)) = (dice.pick(&outline), dice.between(0.0, TAU).sin_cos());
            let place = |[x, y]: [f64; 2]| [at[0] + x * cos - y * sin, at[1] + x * sin + y * cos];
            shape(dice).into_iter().map(place).collect()
        };
        Self { cuts: (0..count).map(cut).collect(), ..caves }
    }

    /// 16-sided cuts of radius 8, two units apart along a path that wanders through the caves.
    fn drill() -> Self {
        let (dice, mut heading, mut at) = (&mut Dice(2), 0.0_f64, [2048.0, 1024.0]);
        let bounce =
            |value: f64, size: f64| size - (value.rem_euclid(2.0 * size) - size).abs() + MARGIN;
        let step = |_| {
            heading += dice.between(-0.087, 0.087);
            at = [at[0] + 2.0 * heading.cos(), at[1] + 2.0 * heading.sin()];
            regular([bounce(at[0], 4096.0), bounce(at[1], 2048.0)], 8.0, 16)
        };
        Self { cuts: (0..100_000).map(step).collect(), ..Self::caves("drill", 4096, 2048) }
    }

    /// 32-sided blasts of radius 16 to 64, each centred on the untouched map's outline.
    fn bombarded(name: &str, map: Vec<Ring>, blasts: usize) -> Self {
        let (outline, dice) = (map.concat(), &mut Dice(1));
        let cuts = (0..blasts)
            .map(|_| regular(dice.pick(&outline), dice.between(16.0, 64.0), 32))
            .collect();
        Self { name: name.into(), map, cuts }
    }

    /// A replay case whose edits each carve one ring.
    fn read(path: &str) -> Self {
        #[derive(Deserialize)]
        struct Case {
            name: String,
            terrain: Vec<Ring>,
            edits: Vec<Cut>,
        }
        #[derive(Deserialize)]
        struct Cut {
            carve: [Ring; 1],
        }
        let case: Case = serde_json::from_slice(&std::fs::read(path).expect("a file"))
            .expect("a case of carves");
        Self {
            name: case.name,
            map: case.terrain,
            cuts: case.edits.into_iter().flat_map(|cut| cut.carve).collect(),
        }
    }

    pub fn build(&self) -> Terrain {
        let rings = self.map.iter().map(|ring| ring.iter().copied());
        Terrain::from_brush(Brush::rings(rings, FillRule::NonZero)).unwrap()
    }

    pub fn vertices(&self) -> usize {
        self.map.iter().map(Vec::len).sum()
    }
}

fn regular([x, y]: [f64; 2], radius: f64, sides: u32) -> Ring {
    let angles = (0..sides).map(|i| TAU * f64::from(i) / f64::from(sides));
    angles.map(|angle| [x + radius * angle.cos(), y + radius * angle.sin()]).collect()
}

/// Value noise of about unit variance, with features about `size` units wide.
fn noise(x: f64, y: f64, size: f64) -> f64 {
    let (x, y) = (x / (0.66 * size), y / (0.66 * size));
    let corner = |dx: u64, dy: u64| {
        let mut dice = Dice((x as u64 + dx) << 40 | (y as u64 + dy) << 16 | size as u64);
        dice.0 = dice.below(u32::MAX).into();
        dice.between(-2.3, 2.3)
    };
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
    blend(
        blend(corner(0, 0), corner(1, 0), x.fract()),
        blend(corner(0, 1), corner(1, 1), x.fract()),
        y.fract(),
    )
}

/// Marching squares around `density > 0`, with solid on the left.
fn trace(width: i32, height: i32, density: impl Fn(f64, f64) -> f64) -> Vec<Ring> {
    let (columns, rows) = (width / SAMPLE as i32, height / SAMPLE as i32);
    let row = |y: i32| -> Vec<f64> {
        let inside = |x: i32| (1..=columns).contains(&x) && (1..=rows).contains(&y);
        (0..columns + 2)
            .map(|x| {
                if inside(x) { density(f64::from(x) * SAMPLE, f64::from(y) * SAMPLE) } else { -1.0 }
            })
            .collect()
    };
    // A side of a square is known by the sum of its ends.
    let mut links = BTreeMap::new();
    let mut upper = row(0);
    for y in 0..=rows {
        let lower = std::mem::replace(&mut upper, row(y + 1));
        for x in 0..=columns {
            let value = |(x, at_y): (i32, i32)| {
                if at_y == y { lower[x as usize] } else { upper[x as usize] }
            };
            let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
            let side = |i: usize| (corners[i % 4], corners[(i + 1) % 4]);
            for i in (0..4).filter(|&i| value(side(i).0) > 0.0 && value(side(i).1) <= 0.0) {
                let ((a, b), (c, d)) =
                    (side(i), (i + 1..).map(side).find(|side| value(side.1) > 0.0).unwrap());
                let t = value(a) / (value(a) - value(b));
                let place = |from: i32, to: i32| {
                    (f64::from(from) + t * f64::from(to - from)) * SAMPLE + MARGIN
                };
                links.insert(
                    (a.0 + b.0, a.1 + b.1),
                    ([place(a.0, b.0), place(a.1, b.1)], (c.0 + d.0, c.1 + d.1)),
                );
            }
        }
    }
    let mut rings = Vec::new();
    while let Some((_, first)) = links.pop_first() {
        rings.push(
            std::iter::successors(Some(first), |link| links.remove(&link.1))
                .map(|link| link.0)
                .collect(),
        );
    }
    rings
}
