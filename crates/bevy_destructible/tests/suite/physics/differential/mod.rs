//! Terrain against the engine's own solid colliders of the same shape.
//!
//! Scenes are written in pixels, and run in pixels and in metres. Tile borders are at multiples of 256.

mod bodies;
mod queries;
mod settings;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Engine, Lab};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relief {
    Flat,
    Sloping,
    /// Flat, with a shallow crater across the border at 256.
    Cratered,
}

#[derive(Clone, Copy, Debug)]
enum Ground {
    Terrain,
    /// As few convex colliders as can be.
    Solid,
    /// Small ones. Parry's casts against a large one are off by up to half a pixel.
    Blocks,
}

#[derive(Clone, Copy, Debug)]
struct Scene {
    relief: Relief,
    /// The length of a pixel.
    pixel: f32,
}

impl Scene {
    const FLAT: Self = Self { relief: Relief::Flat, pixel: 1.0 };

    fn all() -> impl Iterator<Item = Self> {
        let reliefs = [Relief::Flat, Relief::Sloping, Relief::Cratered].into_iter();
        reliefs.flat_map(|relief| [1.0, 0.01].map(|pixel| Self { relief, pixel }))
    }

    /// From left to right, in pixels.
    fn surface(self) -> Vec<Vec2> {
        let crater = (0..=7).map(|at| {
            let x = at as f32 * 20.0 - 70.0;
            Vec2::new(250.0 + x, (x * x - 4900.0) / 256.0)
        });
        let (left, right) = (Vec2::X * -900.0, Vec2::X * 900.0);
        match self.relief {
            Relief::Flat => vec![left, right],
            Relief::Sloping => vec![left.with_y(-105.0), right.with_y(120.0)],
            Relief::Cratered => [left].into_iter().chain(crater).chain([right]).collect(),
        }
    }

    /// The point of the surface at `x`, and its normal, in pixels.
    fn at(self, x: f32) -> (Vec2, Vec2) {
        let surface = self.surface();
        let side = surface.windows(2).find(|side| x <= side[1].x).unwrap();
        let along = side[1] - side[0];
        (side[0] + along * (x - side[0].x) / along.x, along.perp().normalize())
    }

    /// At `height` above the surface and upright on it.
    fn place(self, x: f32, height: f32) -> Transform {
        let (point, normal) = self.at(x);
        Transform::from_translation(((point + normal * height) * self.pixel).extend(0.0))
            .with_rotation(Quat::from_rotation_z(Vec2::Y.angle_to(normal)))
    }

    /// Runs the same code on a terrain and on solid colliders.
    fn on_both<E: Engine, T>(self, run: impl Fn(&mut Lab<E>, &[Entity]) -> T) -> [T; 2] {
        [Ground::Terrain, Ground::Solid].map(|ground| self.on(ground, &run))
    }

    /// Runs code that is given the entities of the ground. Nothing is lifted unless it says so.
    fn on<E: Engine, T>(self, ground: Ground, run: impl Fn(&mut Lab<E>, &[Entity]) -> T) -> T {
        let mut lab = Lab::<E>::with(100.0 * self.pixel, |_| {});
        lab.settings().lift_buried_bodies = false;
        let surface = self.surface();
        let scaled =
            |corners: &[Vec2]| corners.iter().map(|&it| it * self.pixel).collect::<Vec<_>>();
        let below = |top: &[Vec2], depth: f32| {
            scaled(&[top, &[top[top.len() - 1], top[0]].map(|end| end - Vec2::Y * depth)].concat())
        };
        let convex = |corners: Vec<Vec2>| {
            let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
            let corners: Vec<_> = corners.into_iter().map(|corner| corner - middle).collect();
            (E::polygon(&corners), Transform::from_translation(middle.extend(0.0)))
        };
        let colliders = match (ground, self.relief) {
            (Ground::Terrain, _) => {
                let mut terrain = Terrain::with_step(f64::from(self.pixel) / 256.0).unwrap();
                let brush = Brush::polygon(below(&surface, 900.0));
                terrain.edit(&Edit::add(brush, MaterialId::GROUND)).unwrap();
                let terrain = lab.spawn(terrain);
                lab.run(2);
                return run(&mut lab, &[terrain]);
            }
            (Ground::Solid, Relief::Flat | Relief::Sloping) => {
                vec![(E::cuboid(Vec2::new(1800.0, 900.0) * self.pixel), self.place(0.0, -450.0))]
            }
            // Each side of the crater runs on under the next, so that no corner trips a body.
            (Ground::Solid, Relief::Cratered) => (1..=7)
                .map(|at| {
                    let (a, b) = (surface[at], surface[at + 1]);
                    let left = if at == 1 { vec![surface[0], a] } else { vec![a.lerp(b, -1.0)] };
                    let right = if at == 7 { vec![b, surface[9]] } else { vec![a.lerp(b, 2.0)] };
                    convex(below(&[left, right].concat(), 900.0))
                })
                .collect(),
            (Ground::Blocks, _) => (-45..45)
                .map(|at| [at, at + 1].map(|at| self.at(at as f32 * 20.0).0))
                .flat_map(|top| {
                    [below(&top, 20.0), below(&top.map(|it| it - Vec2::Y * 19.0), 880.0)]
                })
                .map(convex)
                .collect(),
        };
        let ground: Vec<_> = colliders.into_iter().map(|it| lab.spawn((E::fixed(), it))).collect();
        lab.run(2);
        run(&mut lab, &ground)
    }
}

/// Every shape that can be a body, with a scale. Each then reaches `size` below its middle.
pub fn shapes<E: Engine>(size: f32) -> Vec<(&'static str, E::Collider, Vec2)> {
    let corners =
        [(-2.0, -1.0), (2.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|it| Vec2::from(it) * size);
    let plain = [
        ("box", E::cuboid(Vec2::splat(2.0 * size))),
        ("ball", E::ball(size)),
        ("polygon", E::polygon(&corners)),
    ];
    let all = plain.into_iter().chain(E::other_shapes(size));
    let scaled = [
        ("scaled ball", E::ball(size), Vec2::new(1.5, 1.0)),
        ("scaled box", E::cuboid(Vec2::splat(size)), Vec2::new(3.0, 2.0)),
    ];
    all.map(|(name, shape)| (name, shape, Vec2::ONE)).chain(scaled).collect()
}

/// Collects the cases in which terrain and plain colliders differ, so that one run shows them all.
#[derive(Default)]
struct Gaps {
    worst: f32,
    cases: usize,
    failures: Vec<String>,
}

impl Gaps {
    fn check(&mut self, gap: f32, tolerance: f32, case: impl FnOnce() -> String) {
        (self.worst, self.cases) = (self.worst.max(gap), self.cases + 1);
        if gap > tolerance || gap.is_nan() {
            self.failures.push(format!("{gap} for {}", case()));
        }
    }

    #[track_caller]
    fn finish(self) {
        println!("at most {} in {} cases", self.worst, self.cases);
        let first = &self.failures[..self.failures.len().min(12)];
        assert!(first.is_empty(), "{} differ:\n{}", self.failures.len(), first.join("\n"));
    }
}
