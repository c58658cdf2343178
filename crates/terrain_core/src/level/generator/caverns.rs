//! Solid rock with storeys of chambers in it, all joined by tunnels.

use super::field::{Field, REACH, Shape};
use super::noise::Random;
use super::strata::{Landscape, overburden};
use crate::values::{Bounds, Point};

/// The room for one chamber and the rock around it.
const CELL: Point = Point::new(560.0, 370.0);
/// The thickness of the outer walls, which is more than the weathering can wear away.
const WALL: Point = Point::new(110.0, 100.0);

pub(super) fn sketch(size: Point, random: &mut Random) -> Landscape {
    let mut field = Field::new(size, |_| REACH);
    let storeys = chambers(size, random);
    for &chamber in storeys.iter().flatten() {
        field.carve(Shape::Block(chamber, 0.5 * chamber.size().y), 40.0);
    }
    for &chamber in storeys.iter().flatten() {
        furnish(&mut field, chamber, random);
    }
    // Tunnels come after the ledges, which could otherwise block them.
    for storey in &storeys {
        for pair in storey.windows(2) {
            let door = |chamber: Bounds, side: f64| {
                chamber.center()
                    + Point::new(side * 0.36 * chamber.size().x, -0.12 * chamber.size().y)
            };
            tunnel(&mut field, door(pair[0], 1.0), door(pair[1], -1.0), random);
        }
    }
    for pair in storeys.windows(2) {
        let sure = random.between(0.0, pair[0].len() as f64) as usize;
        for (index, (below, above)) in pair[0].iter().zip(&pair[1]).enumerate() {
            if random.chance(0.45) || index == sure {
                let way = random.sign();
                let door = |chamber: &Bounds, side: f64| {
                    chamber.center() + Point::new(side * 0.27 * chamber.size().x, 0.0)
                };
                tunnel(&mut field, door(below, way), door(above, -0.4 * way), random);
            }
        }
    }
    let mut ground = field.weathered(random);
    hang_stalactites(&mut ground, storeys.iter().flatten().copied(), random);
    let depth = Field::new(size, |point| 0.12 + 0.8 * overburden(&ground, point));
    Landscape { ground, depth }
}

/// A row of chambers for each storey, from the bottom up.
fn chambers(size: Point, random: &mut Random) -> Vec<Vec<Bounds>> {
    let room = size - WALL * 2.0;
    let (columns, rows) = ((room.x / CELL.x).round().max(1.0), (room.y / CELL.y).round().max(1.0));
    let cell = Point::new(room.x / columns, room.y / rows);
    let mut chamber = |column: u32, row: u32| {
        let extent =
            Point::new(cell.x * random.between(0.6, 1.0), cell.y * random.between(0.42, 0.95));
        let center = WALL
            + Point::new(
                cell.x * (f64::from(column) + 0.5 + random.around(0.2)),
                cell.y * (f64::from(row) + 0.5 + random.around(0.27)),
            );
        let (min, max) = (center - extent * 0.5, center + extent * 0.5);
        Bounds::new(
            (min.x.max(WALL.x), min.y.max(WALL.y)),
            (max.x.min(size.x - WALL.x), max.y.min(size.y - WALL.y)),
        )
    };
    (0..rows as u32)
        .map(|row| (0..columns as u32).map(|column| chamber(column, row)).collect())
        .collect()
}

/// Gives a chamber cover: a ledge in mid-air if it is tall, or else a mound.
fn furnish(field: &mut Field, chamber: Bounds, random: &mut Random) {
    let (size, center) = (chamber.size(), chamber.center());
    let x = center.x + random.around(0.12 * size.x);
    if size.y > 290.0 {
        let (top, half) = (Point::new(x, center.y), size.x * random.between(0.11, 0.17));
        for side in [-half, half] {
            let tip = (top + Point::new(side, 0.0), 13.0);
            field.add(Shape::Limb((top - Point::new(0.0, 18.0), 32.0), tip), 8.0);
        }
    } else if size.y > 150.0 && random.chance(0.7) {
        let foot = Point::new(x, chamber.min.y - 30.0);
        let top = Point::new(x + random.around(40.0), chamber.min.y + 0.2 * size.y);
        field.add(Shape::Limb((foot, 75.0), (top, 30.0)), 50.0);
    }
}

fn tunnel(field: &mut Field, from: Point, to: Point, random: &mut Random) {
    let bend =
        ((from + to) * 0.5 + (to - from).perp() * random.around(0.14), random.between(32.0, 48.0));
    field.carve(Shape::Limb((from, 46.0), bend), 30.0);
    field.carve(Shape::Limb((to, 46.0), bend), 30.0);
}

fn hang_stalactites(
    ground: &mut Field,
    chambers: impl Iterator<Item = Bounds>,
    random: &mut Random,
) {
    let up = Point::new(0.0, 4.0);
    for chamber in chambers {
        for _ in 0..(chamber.size().x / 120.0) as u32 {
            let x = chamber.center().x + random.around(0.42 * chamber.size().x);
            let mut root = Point::new(x, chamber.max.y - 0.25 * chamber.size().y);
            while ground.at(root) < 6.0 && root.y < chamber.max.y + 60.0 {
                root = root + up;
            }
            let length = random.between(35.0, 85.0);
            let tip = root + Point::new(random.around(6.0), -length);
            // Only from a ceiling, and only where there is room to pass beneath.
            if ground.at(root + up * 4.0) > 12.0 && ground.at(tip - up * 8.0) < -42.0 {
                ground.add(Shape::Limb((root, 9.0 + 0.15 * length), (tip, 4.0)), 14.0);
            }
        }
    }
}
