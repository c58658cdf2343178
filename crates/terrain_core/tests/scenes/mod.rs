//! Seeded edits that the tests, the soak run and the WebAssembly check share.
#![allow(dead_code, reason = "each user takes only some of it")]

use terrain_core::{
    Bounds, Brush, Edit, FillRule, Generator, Hardness, LoosePieces, MaterialId, PieceAnchor,
    PieceRules, Point, Terrain,
};

pub const STEP: f64 = 1.0 / 256.0;
pub const ROCK: MaterialId = MaterialId(3);
pub const BEDROCK: MaterialId = MaterialId(255);
pub const MATERIALS: [MaterialId; 4] = [MaterialId::GROUND, MaterialId(2), ROCK, MaterialId(200)];

/// A generator whose numbers no dependency can change, since a checksum is pinned to them.
pub struct Dice(pub u64);

impl Dice {
    /// A whole number below `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let bits = (self.0 ^ self.0 >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
        ((bits * u64::from(limit)) >> 32) as u32
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.below(u32::MAX)) / f64::from(u32::MAX)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn point(&mut self, bounds: Bounds) -> Point {
        Point::new(
            self.between(bounds.min.x, bounds.max.x),
            self.between(bounds.min.y, bounds.max.y),
        )
    }
}

/// A few points each way, so that degenerate contacts are the rule.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub origin: Point,
    pub spacing: f64,
    pub size: u32,
}

impl Lattice {
    /// From single grid steps to more than a cell apart, mostly lying across the corner of a cell.
    pub fn random(dice: &mut Dice) -> Self {
        let spacing =
            STEP * dice.pick(&[1.0, 1.0, 1.0, 3.0, 77.0, 4096.0, 8192.0, 16384.0, 20011.0]);
        let size = dice.pick(&[4, 7, 12, 24, 48]).min(if spacing > 10.0 { 9 } else { 48 });
        let mut place =
            || dice.pick(&[0.0, 64.0, -640.0, 20.0]) - spacing * f64::from(dice.below(size));
        Self { origin: Point::new(place(), place()), spacing, size }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(
            self.origin,
            self.origin + Point::new(1.0, 1.0) * (self.spacing * f64::from(self.size)),
        )
    }

    pub fn point(self, dice: &mut Dice) -> Point {
        self.origin
            + Point::new(dice.below(self.size + 1).into(), dice.below(self.size + 1).into())
                * self.spacing
    }

    /// Boxes, and scribbles that cross themselves.
    pub fn rings(self, dice: &mut Dice) -> Vec<Vec<Point>> {
        let rings = dice.pick(&[1, 1, 1, 1, 2, 3]);
        let ring = |_| match dice.pick(&[0, 0, 3, 3, 3, 4, 4, 5, 8, 20]) {
            0 => {
                let (a, b) = (self.point(dice), self.point(dice));
                vec![a, Point::new(b.x, a.y), b, Point::new(a.x, b.y)]
            }
            points => (0..points).map(|_| self.point(dice)).collect(),
        };
        (0..rings).map(ring).collect()
    }

    pub fn edit(self, dice: &mut Dice) -> Edit {
        let brush =
            Brush::rings(self.rings(dice), dice.pick(&[FillRule::NonZero, FillRule::EvenOdd]));
        let radius = self.spacing * f64::from(dice.below(self.size)) / 2.0;
        let brush =
            if dice.below(5) == 0 { Brush::circle(self.point(dice), radius) } else { brush };
        let material = dice.pick(&MATERIALS);
        match dice.below(16) {
            0 => Edit::keep(brush),
            1..6 => Edit::carve(brush),
            6 => Edit::carve(brush).only([material]),
            7..11 => Edit::add(brush, material),
            11..14 => Edit::replace(brush, material),
            _ => Edit::paint(brush, material),
        }
    }
}

/// What a long game does to a map, keeping it about half solid: blasts, drills, repeats on one
/// spot, and shapes that are nearly tangent or smaller than the grid.
pub struct Mayhem {
    pub dice: Dice,
    bounds: Bounds,
    /// The last edit's capsule.
    pub capsule: (Point, Point, f64),
}

impl Mayhem {
    pub fn new(seed: u64, bounds: Bounds) -> Self {
        Self { dice: Dice(seed), bounds, capsule: (bounds.center(), bounds.center(), 10.0) }
    }

    /// A capsule or a circle.
    pub fn brush(&mut self) -> Brush {
        let Self { dice, bounds, capsule: (a, b, radius) } = self;
        let mut nudge = |reach: f64| dice.point(Bounds::default().grown(reach));
        let (near, far) = (nudge(STEP), nudge(3.0));
        (*a, *b, *radius) = match dice.below(10) {
            _ if !bounds.contains(*b) => (bounds.center(), bounds.center(), 20.0),
            0 => (*a, *b, *radius),
            1 => (*a + near, *b + near, *radius),
            2 => {
                let beside = *b + Point::new(*radius + 9.0, 0.0) + near;
                (beside, beside, 9.0)
            }
            3 => {
                let rim = *b + Point::new(0.0, *radius) + near;
                (rim, rim, dice.between(0.0, 2.0 * STEP))
            }
            4..7 => (*b, *b + (*b - *a) * 0.5 + far, 8.0),
            _ => {
                let center = dice.point(*bounds);
                (center, center, dice.between(10.0, 60.0))
            }
        };
        Brush::capsule(*a, *b, *radius)
    }

    pub fn edit(&mut self, brush: Brush) -> Edit {
        let material = self.dice.pick(&MATERIALS);
        match self.dice.below(9) {
            0..4 => Edit::carve(brush),
            4..7 => Edit::add(brush, material),
            7 => Edit::replace(brush, material),
            _ => Edit::paint(brush, material),
        }
    }
}

/// A terrain with something of everything, after `edits` mixed edits.
pub fn battlefield(edits: u32) -> Terrain {
    let bounds = Bounds::new([-700.0, -400.0], [700.0, 400.0]);
    let mut terrain = Terrain::from_brush(Bounds::new(bounds.min, [700.0, 0.0])).unwrap();
    terrain.edit(&Edit::replace(Bounds::new(bounds.min, [700.0, -384.0]).into(), BEDROCK)).unwrap();
    terrain.set_hardness(BEDROCK, Hardness::Indestructible).unwrap();
    terrain.set_hardness(ROCK, Hardness::Breakable(2.5)).unwrap();
    let rules = PieceRules::new(LoosePieces::Remove)
        .with_min_area(0.5)
        .with_anchor(PieceAnchor::Material(BEDROCK));
    terrain
        .set_piece_rules(
            rules.with_anchor(PieceAnchor::Region(Bounds::new([-700.0, 0.0], [700.0, 10.0]))),
        )
        .unwrap();
    let mut mayhem = Mayhem::new(7, bounds);
    for _ in 0..edits {
        let dice = &mut mayhem.dice;
        let brush = match dice.below(5) {
            0 => Brush::rectangle(
                dice.point(bounds),
                [dice.between(1.0, 150.0), 12.0],
                dice.between(-100.0, 100.0),
            ),
            _ => mayhem.brush(),
        };
        let power = mayhem.dice.pick(&[1.0, 3.0]);
        terrain.edit(&mayhem.edit(brush).with_power(power)).unwrap();
    }
    terrain
}

/// A hash of both kinds of generated level, and of casts in them.
pub fn survey() -> u64 {
    let (dice, mut hash) = (&mut Dice(3), 0_u64);
    for generator in [Generator::islands(1), Generator::caverns(1)] {
        let (terrain, bounds) = (generator.generate().unwrap(), generator.bounds());
        hash ^= terrain.checksum();
        for _ in 0..500 {
            let (start, direction) = (dice.point(bounds), dice.point(bounds));
            let hits = [
                terrain.ray_cast(start, direction, 900.0),
                terrain.circle_cast(start, 5.0, direction, 900.0),
            ];
            for number in
                hits.iter().flatten().flat_map(|hit| [hit.distance, hit.point.x, hit.normal.y])
            {
                hash = (hash.rotate_left(5) ^ number.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
        }
    }
    hash
}

/// The [`survey`], on every platform.
pub const PINNED_SURVEY: u64 = 0x802c_2830_dda9_f333;

/// The checksum of [`battlefield`] after 10,000 edits, on every platform.
pub const PINNED_CHECKSUM: u64 = 0xff78_07b9_a76e_4762;

/// Every `skip`th of `points` points around a circle.
pub fn star(points: u32, skip: u32, radius: f64) -> Vec<Point> {
    (0..points)
        .map(|i| std::f64::consts::TAU * f64::from(i * skip % points) / f64::from(points))
        .map(|angle| Point::new(angle.cos(), angle.sin()) * radius)
        .collect()
}

/// What is nearer to `site` than to any other, within `frame`.
pub fn region(sites: &[Point], site: Point, frame: Bounds) -> Vec<[f64; 2]> {
    let mut ring = frame.corners().to_vec();
    for &other in sites.iter().filter(|&&other| other != site) {
        let beyond = |point: Point| (point - (site + other) * 0.5).dot(other - site);
        let cut = ring.iter().zip(ring.iter().cycle().skip(1)).flat_map(|(&a, &b)| {
            let (near, far) = (beyond(a), beyond(b));
            let crossing = (near * far < 0.0).then(|| a + (b - a) * (near / (near - far)));
            (near <= 0.0).then_some(a).into_iter().chain(crossing)
        });
        ring = cut.collect();
    }
    ring.into_iter().map(Into::into).collect()
}
