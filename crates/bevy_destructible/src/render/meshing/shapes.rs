//! The fill and the outline of a tile, as shapes for bevy_prototype_lyon.
//!
//! lyon works in f32, so it is given points relative to the tile, where they are exact. Its mesh is
//! then moved into terrain space. All tiles thus share one transform, and a vertex on a border is
//! the same number in both tiles and lands on the same spot of the screen: there are no cracks.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::{
    Fill, FillOptions, LineCap, LineJoin, Shape, Stroke, StrokeOptions,
};
use lyon_tessellation::math::{Point as LyonPoint, point};
use lyon_tessellation::path::Path;
use terrain_core::{Bounds, Edge, Point, Tile};

/// The coordinates in which lyon sees a tile: 0 to [`Tile::STEPS`] each way, one unit a grid step.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct TileSpace {
    origin: Point,
    unit: f64,
}

impl TileSpace {
    pub(super) fn new(tile: Bounds) -> Self {
        Self { origin: tile.min, unit: tile.size().x / f64::from(Tile::STEPS) }
    }

    fn to_lyon(self, local: Point) -> LyonPoint {
        let scaled = (local - self.origin) / self.unit;
        point(scaled.x as f32, scaled.y as f32)
    }

    /// Moves lyon's mesh into terrain space, and gives it UVs in place of its white colours.
    pub fn finish(self, mesh: &mut Mesh) {
        mesh.remove_attribute(Mesh::ATTRIBUTE_COLOR);
        if let Some(VertexAttributeValues::Float32x3(positions)) =
            mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
        {
            let mut uvs = Vec::with_capacity(positions.len());
            for [x, y, _] in positions {
                let local = self.origin + Point::new(f64::from(*x), f64::from(*y)) * self.unit;
                (*x, *y) = (local.x as f32, local.y as f32);
                uvs.push([*x, *y]);
            }
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
        }
    }
}

/// The vertices that lie on a tile's border, also those that only the next tile uses.
///
/// A triangle's side that runs past such a vertex would leave a hairline crack beside it.
pub(super) struct BorderVertices {
    tile: Bounds,
    /// Sorted by x and then y.
    points: Vec<Point>,
}

impl BorderVertices {
    pub(super) fn new(tile: Bounds, edges: &[Edge]) -> Self {
        let ends = edges.iter().flat_map(|edge| [edge.a, edge.b]);
        let mut points: Vec<Point> = ends.filter(|end| along_border(tile, *end, *end)).collect();
        points.sort_unstable_by(compare);
        points.dedup();
        Self { tile, points }
    }

    /// The points of `ring`, and the vertices that it passes on the border.
    pub(super) fn insert_into(&self, ring: &[Point]) -> Vec<Point> {
        let mut result = Vec::with_capacity(ring.len());
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            result.push(a);
            if along_border(self.tile, a, b) {
                let (first, span) = (result.len(), Bounds::new(a, b));
                let from = self.points.partition_point(|p| compare(p, &span.min).is_le());
                let passed =
                    self.points[from..].iter().take_while(|p| compare(p, &span.max).is_lt());
                result.extend(passed.filter(|point| span.contains(**point)));
                if a != span.min {
                    result[first..].reverse();
                }
            }
        }
        result
    }
}

fn along_border(tile: Bounds, a: Point, b: Point) -> bool {
    (a.x == b.x && (a.x == tile.min.x || a.x == tile.max.x))
        || (a.y == b.y && (a.y == tile.min.y || a.y == tile.max.y))
}

fn compare(a: &Point, b: &Point) -> std::cmp::Ordering {
    // Adding zero turns -0.0 into 0.0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

pub(super) fn fill(rings: &[Vec<Point>], space: TileSpace) -> Shape {
    // lyon welds what is closer than its tolerance, and a vertex is never nearer to another edge
    // than about half a grid step.
    let options = FillOptions::non_zero().with_tolerance(0.01);
    let mut shape = Shape::default();
    shape.path = path(rings.iter().map(|ring| (ring.as_slice(), true)), space);
    shape.fill = Some(Fill { options, color: Color::WHITE });
    shape
}

/// A line along `edges`. Its round ends meet those of the next tile's line.
pub(super) fn outline(edges: Vec<Edge>, width: f64, space: TileSpace) -> Shape {
    let width = (width / space.unit) as f32;
    let options = StrokeOptions::tolerance(width / 16.0)
        .with_line_width(width)
        .with_line_cap(LineCap::Round)
        .with_line_join(LineJoin::Round);
    let points = |chain: Vec<Edge>| -> Vec<Point> {
        chain.iter().take(1).map(|edge| edge.a).chain(chain.iter().map(|edge| edge.b)).collect()
    };
    let chains: Vec<_> = Edge::chains(edges).into_iter().map(points).collect();
    let mut shape = Shape::default();
    shape.path = path(chains.iter().map(|chain| (chain.as_slice(), false)), space);
    shape.stroke = Some(Stroke { options, color: Color::WHITE });
    shape
}

fn path<'a>(runs: impl Iterator<Item = (&'a [Point], bool)>, space: TileSpace) -> Path {
    let mut builder = Path::builder();
    for (points, is_closed) in runs {
        if let Some((first, rest)) = points.split_first() {
            builder.begin(space.to_lyon(*first));
            for point in rest {
                builder.line_to(space.to_lyon(*point));
            }
            builder.end(is_closed);
        }
    }
    builder.build()
}
