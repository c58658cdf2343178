//! A tile as lyon sees it, and its outline as a shape for bevy_prototype_lyon.
//!
//! lyon works in f32, so it is given points relative to the tile, where they are exact. Its mesh is
//! then moved into terrain space. All tiles thus share one transform, and a vertex on a border is
//! the same number in both tiles and lands on the same spot of the screen: there are no cracks.

use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::{LineCap, LineJoin, Shape, Stroke, StrokeOptions};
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

    /// The point of the terrain at lyon's `x` and `y`.
    pub(super) fn to_terrain(self, x: f32, y: f32) -> Point {
        self.origin + Point::new(x.into(), y.into()) * self.unit
    }

    /// The mesh that bevy_prototype_lyon made, in terrain space. `None` if it has no triangles.
    pub fn finish(self, mut mesh: Mesh) -> Option<Mesh> {
        let indices = mesh.remove_indices().filter(|indices| !indices.is_empty())?;
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        Some(flat_mesh(positions.iter().map(|&[x, y, _]| self.to_terrain(x, y)), indices))
    }
}

/// A mesh whose UVs are its positions.
pub(super) fn flat_mesh(points: impl Iterator<Item = Point>, indices: Indices) -> Mesh {
    let uvs: Vec<[f32; 2]> = points.map(|point| [point.x as f32, point.y as f32]).collect();
    let positions: Vec<[f32; 3]> = uvs.iter().map(|&[x, y]| [x, y, 0.0]).collect();
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(indices)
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

pub(super) fn path<'a>(runs: impl Iterator<Item = (&'a [Point], bool)>, space: TileSpace) -> Path {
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
