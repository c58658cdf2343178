//! What a landscape is made of: soil over clay over rock, with veins of ore.

use super::Generator;
use super::field::Field;
use super::noise::Random;
use crate::level::LevelError;
use crate::values::{MaterialId, Point};

/// The shape of a level.
pub(super) struct Landscape {
    /// Positive in the solid.
    pub ground: Field,
    /// About 0 where there should be soil, and about 1 where there should be rock.
    pub depth: Field,
}

/// Rings to fill with a material, in the order in which they are painted.
pub(super) type Layers = Vec<(MaterialId, Vec<Vec<Point>>)>;

/// Specks and pinholes smaller than this are left out.
const MIN_AREA: f64 = 900.0;
const CLAY_DEPTH: f64 = 0.42;
const ROCK_DEPTH: f64 = 0.76;
/// Near enough to the top of the rock for seams of clay to run through all of it.
const DEEPEST: f64 = 0.83;

/// How much of what lies just above a point is solid, from 0 to 1. Soil gathers where little is.
pub(super) fn overburden(ground: &Field, point: Point) -> f64 {
    let solid = |height| (ground.at(point + Point::new(0.0, height)) / 70.0 + 0.5).clamp(0.0, 1.0);
    (solid(35.0) + solid(80.0) + solid(130.0)) / 3.0
}

impl Landscape {
    pub fn layers(&self, random: &mut Random) -> Result<Layers, LevelError> {
        let size = self.ground.size;
        let (folds, beds) = (random.noise(620.0, 1500.0), random.noise(1100.0, 42.0));
        let (grain, dip) = (random.noise(70.0, 40.0), random.around(0.12));
        let bedded = Field::new(size, |point| {
            let folded = point + Point::new(0.0, 70.0 * folds.at(point) + dip * point.x);
            self.depth.at(point).min(DEEPEST) + 0.26 * beds.at(folded) + 0.015 * grain.at(point)
        });
        let below = |depth| Field::new(size, |point| bedded.at(point) - depth).rings(MIN_AREA);
        Ok(vec![
            (Generator::SOIL, self.ground.rings(MIN_AREA)?),
            (Generator::CLAY, below(CLAY_DEPTH)?),
            (Generator::ROCK, below(ROCK_DEPTH)?),
            (Generator::ORE, self.ore(random)),
        ])
    }

    /// Short veins of angular nuggets, deep in the ground.
    fn ore(&self, random: &mut Random) -> Vec<Vec<Point>> {
        let size = self.ground.size;
        let mut nuggets = Vec::new();
        let mut veins = (size.x * size.y / 230_000.0).ceil() as u32;
        for _ in 0..veins * 40 {
            let mut at = Point::new(random.between(0.0, size.x), random.between(70.0, size.y));
            if veins == 0 || self.ground.at(at) < 30.0 || self.depth.at(at) < 0.6 {
                continue;
            }
            veins -= 1;
            let heading = Point::new(random.sign(), random.around(0.6));
            for _ in 0..random.between(3.0, 7.0) as u32 {
                let radius = random.between(6.0, 14.0);
                if self.ground.at(at) > radius {
                    nuggets.push(nugget(at, radius, random));
                }
                at = at + heading * (radius + 13.0) + Point::new(0.0, random.around(15.0));
            }
        }
        nuggets
    }
}

fn nugget(center: Point, radius: f64, random: &mut Random) -> Vec<Point> {
    const HEXAGON: [(f64, f64); 6] =
        [(1.2, 0.0), (0.55, 0.8), (-0.55, 0.8), (-1.2, 0.0), (-0.55, -0.8), (0.55, -0.8)];
    let tilt = Point::new(1.0, random.around(1.2));
    let axis = tilt * (radius / tilt.length());
    let corner = |&(x, y)| center + (axis * x + axis.perp() * y) * random.between(0.75, 1.1);
    HEXAGON.iter().map(corner).collect()
}

/// An uneven floor, or with `enclosed` a frame around the whole level.
pub(super) fn bedrock(
    size: Point,
    enclosed: bool,
    random: &mut Random,
) -> Result<Vec<Vec<Point>>, LevelError> {
    let (waves, lumps) = (random.noise(190.0, 190.0), random.noise(45.0, 45.0));
    let field = Field::new(size, |point| {
        let walls = point.x.min(size.x - point.x).min(size.y - point.y) + 10.0;
        let inwards = if enclosed { point.y.min(walls) } else { point.y };
        if inwards > 80.0 {
            return -1.0;
        }
        38.0 + 14.0 * waves.at(point) + 5.0 * lumps.at(point) - inwards
    });
    field.rings(MIN_AREA)
}
