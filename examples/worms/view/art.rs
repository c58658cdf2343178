//! Every sprite of the game. Things that have a front face right.

use bevy::prelude::*;

use super::sketch::{Drawing, Sketch, disc, either, line, oval, slab, stroke, without};
use super::style::{GOLD, INK, hex};
use crate::rules::{Missile, Weapon};

const WHITE: Color = Color::WHITE;
const SKIN: Color = Color::srgb(1.0, 0.7, 0.68);
const STEEL: Color = Color::srgb(0.58, 0.63, 0.7);
const OLIVE: Color = Color::srgb(0.42, 0.6, 0.27);
const RED: Color = Color::srgb(0.88, 0.25, 0.2);
pub const GIRDER: Color = Color::srgb(0.85, 0.33, 0.2);

#[derive(Resource)]
pub struct Art {
    /// At rest, and with its tail hunched.
    pub body: [Drawing; 2],
    pub helmet: Drawing,
    pub eyes: Drawing,
    pub pupils: Drawing,
    pub smile: Drawing,
    pub frown: Drawing,
    pub gasp: Drawing,
    pub hand: Drawing,
    pub barrel: Drawing,
    pub grave: Drawing,
    pub plane: Drawing,
    pub dot: Drawing,
    pub glow: Drawing,
    pub puff: Drawing,
    pub ring: Drawing,
    pub chip: Drawing,
    pub leaf: Drawing,
    pub cloud: Drawing,
    pub crosshair: Drawing,
    pub pointer: Drawing,
    pub title: [Drawing; 6],
    weapons: [Drawing; Weapon::ALL.len()],
    shell: Drawing,
}

impl Art {
    pub fn weapon(&self, weapon: Weapon) -> &Drawing {
        &self.weapons[weapon as usize]
    }

    pub fn missile(&self, missile: Missile) -> &Drawing {
        match missile {
            Missile::Shell | Missile::Bomb => &self.shell,
            Missile::Grenade => self.weapon(Weapon::Grenade),
            Missile::Cluster | Missile::Bomblet => self.weapon(Weapon::Cluster),
            Missile::Dirt => self.weapon(Weapon::DirtBall),
        }
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let images = &mut *world.resource_mut::<Assets<Image>>();
        let square = |side| Sketch::new(side, side);
        let lips = |bend: f32| {
            let curve = [(-3.0, bend), (-1.2, -bend * 0.5), (1.2, -bend * 0.5), (3.0, bend)];
            square(8.0).flat(stroke(&curve.map(|(x, y)| (x, y, 0.6))), INK)
        };
        Self {
            body: [0.0, 1.0].map(|hunch| body(hunch).paint(images)),
            helmet: Sketch::new(24.0, 16.0)
                .solid(without(disc(-0.5, -3.0, 8.8), slab(0.0, -11.0, 30.0, 20.0, 0.0)), WHITE)
                .solid(line((-9.0, -1.2), (9.0, -1.2), 1.1), hex(0xdddddd))
                .paint(images),
            eyes: square(16.0)
                .flat(either(oval(-2.8, 0.0, 3.8, 4.5), oval(3.0, 0.0, 3.6, 4.3)), INK)
                .flat(either(oval(-2.8, 0.0, 3.0, 3.7), oval(3.2, 0.0, 2.7, 3.5)), WHITE)
                .paint(images),
            pupils: square(16.0)
                .flat(either(oval(-2.8, 0.0, 1.4, 1.8), oval(3.2, 0.0, 1.3, 1.8)), INK)
                .paint(images),
            smile: lips(0.9).paint(images),
            frown: lips(-0.7).paint(images),
            gasp: square(8.0).solid(oval(0.0, -0.5, 1.7, 1.9), hex(0x8c2030)).paint(images),
            hand: square(8.0).solid(disc(0.0, 0.0, 2.3), SKIN).paint(images),
            barrel: square(32.0)
                .solid(slab(0.0, 0.0, 20.0, 25.0, 3.0), RED)
                .marking(line((-5.5, -12.0), (-5.5, 12.0), 1.2), WHITE.with_alpha(0.3))
                .marking(slab(0.0, 8.0, 30.0, 1.6, 0.0), hex(0x7a1f1f))
                .marking(slab(0.0, -8.0, 30.0, 1.6, 0.0), hex(0x7a1f1f))
                .marking(stroke(&[(0.5, -1.8, 3.6), (1.5, 5.0, 0.3)]), GOLD)
                .marking(stroke(&[(0.5, -2.8, 1.6), (0.5, 0.5, 0.3)]), RED)
                .paint(images),
            grave: square(32.0)
                .solid(slab(0.0, 1.0, 16.0, 22.0, 7.0), hex(0xb4bac6))
                .marking(
                    either(slab(0.0, 2.0, 2.2, 11.0, 0.5), slab(0.0, 4.0, 8.0, 2.2, 0.5)),
                    hex(0x5d6373),
                )
                .solid(slab(0.0, -8.5, 21.0, 4.5, 1.0), hex(0x8f96a6))
                .paint(images),
            plane: plane(Sketch::new(96.0, 48.0), 2.8).paint(images),
            dot: square(32.0).flat(disc(0.0, 0.0, 15.0), WHITE).paint(images),
            glow: square(32.0).soft(disc(0.0, 0.0, 8.0), WHITE, 15.0).paint(images),
            puff: square(32.0)
                .flat(
                    either(
                        disc(-4.0, -2.0, 10.5),
                        either(disc(5.0, -3.0, 9.5), disc(1.0, 5.0, 9.5)),
                    ),
                    hex(0xdadada),
                )
                .flat(either(disc(-4.5, -0.5, 8.5), disc(1.0, 5.5, 8.5)), WHITE)
                .paint(images),
            ring: square(96.0)
                .flat(|point: Vec2| (point.length() - 46.0).abs() - 0.7, WHITE)
                .paint(images),
            chip: square(16.0)
                .solid(stroke(&[(-2.0, -1.0, 4.2), (3.0, 2.0, 2.4)]), WHITE)
                .paint(images),
            leaf: square(16.0)
                .flat(stroke(&[(-7.0, -1.0, 0.2), (0.0, 0.5, 3.0), (7.0, -0.5, 0.2)]), WHITE)
                .paint(images),
            cloud: cloud().paint(images),
            crosshair: square(24.0)
                .solid(without(disc(0.0, 0.0, 10.0), disc(0.0, 0.0, 6.2)), WHITE)
                .solid(disc(0.0, 0.0, 2.0), WHITE)
                .paint(images),
            pointer: square(24.0)
                .solid(stroke(&[(-7.0, 4.0, 2.6), (0.0, -4.0, 2.6), (7.0, 4.0, 2.6)]), WHITE)
                .paint(images),
            title: title().map(|letter| letter.paint(images)),
            weapons: Weapon::ALL.map(|which| weapon(which).paint(images)),
            shell: Sketch::new(24.0, 16.0)
                .solid(
                    either(
                        line((-8.0, 3.5), (-4.0, 0.0), 1.2),
                        line((-8.0, -3.5), (-4.0, 0.0), 1.2),
                    ),
                    GOLD,
                )
                .solid(stroke(&[(-4.5, 0.0, 2.6), (3.0, 0.0, 3.6), (8.0, 0.0, 1.4)]), hex(0xe8e8ee))
                .marking(slab(8.0, 0.0, 10.0, 10.0, 0.0), RED)
                .paint(images),
        }
    }
}

/// Its origin is the middle of the circle that the rules move, 12 units above the ground.
fn body(hunch: f32) -> Sketch {
    let spine = [
        (-15.0 + 3.0 * hunch, -9.8, 2.0),
        (-8.0 + hunch, -8.5 + 3.5 * hunch, 3.6),
        (-1.0, -6.6, 5.6),
        (1.0, -1.0, 6.2),
        (1.5, 7.0, 8.4),
    ];
    let crease = hex(0xd9807f);
    Sketch::new(40.0, 40.0)
        .solid(stroke(&spine), SKIN)
        .marking(oval(5.5, -5.0, 3.5, 5.5), hex(0xffd5c8))
        .marking(stroke(&[(-6.0, -1.5, 0.4), (0.0, -3.2, 0.4), (8.0, -2.6, 0.4)]), crease)
        .marking(stroke(&[(-6.0, -4.0, 0.4), (0.0, -7.5, 0.4), (6.0, -7.6, 0.4)]), crease)
        .marking(line((-8.0, 0.0), (-6.5, -13.0), 0.4), crease)
        .marking(oval(-2.5, 3.0, 2.2, 1.4), hex(0xff8f94))
}

fn weapon(weapon: Weapon) -> Sketch {
    let sketch = Sketch::new(40.0, 32.0);
    let bomb = |sketch: Sketch, color| {
        sketch.solid(slab(0.0, 6.0, 4.0, 4.0, 1.0), STEEL).solid(oval(0.0, -0.5, 5.4, 6.0), color)
    };
    match weapon {
        Weapon::Bazooka => sketch
            .solid(slab(1.0, -4.5, 3.0, 6.0, 1.0), hex(0x555a66))
            .solid(slab(0.0, 0.0, 28.0, 6.0, 1.0), OLIVE)
            .marking(slab(7.0, 0.0, 2.0, 9.0, 0.0), GOLD)
            .solid(
                either(slab(14.0, 0.0, 5.0, 8.5, 1.2), slab(-14.0, 0.0, 3.0, 7.5, 1.0)),
                hex(0x56763a),
            ),
        Weapon::Grenade => bomb(sketch, OLIVE)
            .marking(
                either(slab(0.0, 1.5, 14.0, 0.8, 0.0), slab(0.0, -2.5, 14.0, 0.8, 0.0)),
                hex(0x2f4a22),
            )
            .marking(slab(0.0, 0.0, 0.8, 14.0, 0.0), hex(0x2f4a22)),
        Weapon::Cluster => bomb(sketch, RED).marking(
            either(disc(-2.2, 1.5, 1.3), either(disc(2.4, 0.8, 1.3), disc(-0.2, -3.0, 1.3))),
            GOLD,
        ),
        Weapon::Shotgun => sketch
            .solid(slab(6.5, 1.0, 22.0, 3.4, 0.6), STEEL)
            .solid(stroke(&[(-13.0, -2.5, 3.2), (-6.0, 0.0, 2.0), (-2.0, 0.0, 2.2)]), hex(0xa5683a))
            .solid(slab(6.0, -1.6, 8.0, 2.4, 1.0), hex(0xa5683a)),
        Weapon::Blowtorch => sketch
            .flat(stroke(&[(11.0, 3.0, 2.6), (18.0, 3.0, 0.3)]), hex(0x6fd4ff))
            .solid(stroke(&[(-3.0, 0.0, 1.3), (-2.0, 3.0, 1.3), (8.0, 3.0, 1.8)]), GOLD)
            .solid(slab(-3.0, -4.5, 8.0, 11.0, 2.5), hex(0x3f7fd6)),
        Weapon::Girder => [-9.0, -3.0, 3.0, 9.0]
            .into_iter()
            .fold(sketch.solid(slab(0.0, 0.0, 28.0, 8.0, 0.8), GIRDER), |sketch, x| {
                sketch.marking(disc(x, 0.0, 1.5), INK)
            }),
        Weapon::DirtBall => sketch
            .solid(either(disc(0.0, 0.0, 6.5), disc(3.0, -2.0, 4.5)), hex(0x9a6a42))
            .marking(either(disc(-2.0, -2.0, 1.4), disc(3.0, -1.0, 1.0)), hex(0x664329))
            .marking(oval(-1.0, 6.0, 7.0, 3.2), hex(0x74b83c)),
        Weapon::AirStrike => plane(sketch, 1.0),
    }
}

fn plane(sketch: Sketch, size: f32) -> Sketch {
    let part = |points: &[(f32, f32, f32)]| {
        stroke(&points.iter().map(|&(x, y, r)| (x * size, y * size, r * size)).collect::<Vec<_>>())
    };
    sketch
        .solid(part(&[(-11.0, 1.0, 2.0), (-13.0, 6.0, 1.2)]), RED)
        .solid(part(&[(3.0, 3.0, 1.6), (6.0, 2.8, 1.8)]), hex(0x9fe0ff))
        .solid(part(&[(-12.0, 1.0, 1.6), (4.0, 0.0, 3.4), (11.0, 0.0, 2.6)]), hex(0xdfe3ea))
        .solid(part(&[(2.5, -0.5, 2.2), (-3.0, -6.0, 1.2)]), RED)
        .flat(part(&[(14.8, -5.0, 0.5), (14.8, 5.0, 0.5)]), STEEL)
}

fn cloud() -> Sketch {
    let billows = |drop: f32| {
        let lumps =
            [(-38.0, -9.0, 13.0), (-18.0, -1.0, 18.0), (7.0, 3.0, 22.0), (33.0, -7.0, 16.0)];
        move |point: Vec2| {
            let lumps = lumps.iter().map(|&(x, y, radius)| disc(x, y, radius)(point));
            lumps.fold(f32::MAX, f32::min).max(drop - point.y)
        }
    };
    Sketch::new(112.0, 56.0).soft(billows(-17.0), hex(0xe2ecf7), 0.6).soft(
        billows(-8.0),
        WHITE,
        0.6,
    )
}

/// The game's name, spelt by worms. Each line ends at the head.
fn title() -> [Sketch; 6] {
    type Line = &'static [(f32, f32)];
    #[rustfmt::skip]
    let [b, u, r, o, w]: [Line; 5] = [
        &[(-3.0, -18.0), (15.0, -16.0), (14.0, -3.0), (-2.0, 1.0), (12.0, 6.0), (9.0, 19.0), (-13.0, 18.0), (-13.0, -15.0)],
        &[(-15.0, 19.0), (-15.0, -10.0), (-7.0, -19.0), (7.0, -19.0), (14.0, -10.0), (14.0, 15.0)],
        &[(-13.0, -19.0), (-13.0, 16.0), (3.0, 18.0), (12.0, 10.0), (5.0, 1.0), (-3.0, -1.0), (12.0, -15.0)],
        &[(-9.0, 15.0), (-17.0, 0.0), (-11.0, -16.0), (6.0, -18.0), (16.0, -4.0), (14.0, 11.0), (4.0, 17.0)],
        &[(-19.0, 16.0), (-12.0, -19.0), (0.0, 2.0), (11.0, -19.0), (17.0, 15.0)],
    ];
    let letters = [b, u, r, r, o, w];
    letters.map(|points| {
        // Cutting each corner makes the line supple.
        let cuts = points.windows(2).flat_map(|pair| {
            [0.2, 0.8].map(|share| Vec2::from(pair[0]).lerp(pair[1].into(), share).into())
        });
        let last = points[points.len() - 1];
        let points: Vec<(f32, f32)> = [points[0]].into_iter().chain(cuts).chain([last]).collect();
        let girth = |index: usize| (3.8 + 0.9 * index as f32).min(5.6);
        let spine: Vec<_> =
            points.iter().enumerate().map(|(i, &(x, y))| (x, y, girth(i))).collect();
        let (x, y) = last;
        let eyes = |radius, look| {
            either(disc(x - 2.6 + look, y + 2.0, radius), disc(x + 2.8 + look, y + 2.0, radius))
        };
        Sketch::new(56.0, 56.0)
            .solid(either(stroke(&spine), disc(x, y, 7.2)), SKIN)
            .flat(eyes(3.2, 0.0), INK)
            .flat(eyes(2.5, 0.0), WHITE)
            .flat(eyes(1.2, 0.7), INK)
            .flat(
                stroke(&[(x - 2.5, y - 2.8, 0.5), (x, y - 4.0, 0.5), (x + 2.5, y - 2.8, 0.5)]),
                INK,
            )
    })
}
