//! The triangles that fill one material of a tile.
//!
//! lyon is fast, but about one noisy picture in ten has a spot where its triangles overlap or reach
//! into air. So its result is checked exactly, and a slower, exact triangulation stands in for it there.

use bevy::mesh::{Indices, Mesh};
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};
use spade::Triangulation;
use terrain_core::Point;

use super::shapes::{TileSpace, flat_mesh, path};
use crate::triangles::triangulate;

/// The mesh of what `rings` wind around. Their points are multiples of `step`.
pub(super) fn fill(rings: &[Vec<Point>], space: TileSpace, step: f64) -> Option<Mesh> {
    let checked = by_lyon(rings, space).filter(|mesh| covers_exactly(mesh, rings, step));
    let VertexBuffers { vertices, indices } = checked.or_else(|| by_delaunay(rings, step))?;
    (!indices.is_empty()).then(|| flat_mesh(vertices.into_iter(), Indices::U32(indices)))
}

type Buffers = VertexBuffers<Point, u32>;

fn by_lyon(rings: &[Vec<Point>], space: TileSpace) -> Option<Buffers> {
    // lyon welds what is closer than its tolerance, and a vertex is never nearer to another edge
    // than about half a grid step.
    let options = FillOptions::non_zero().with_tolerance(0.01);
    let path = path(rings.iter().map(|ring| (ring.as_slice(), true)), space);
    let place = |vertex: FillVertex| space.to_terrain(vertex.position().x, vertex.position().y);
    let mut buffers = Buffers::new();
    FillTessellator::new()
        .tessellate_path(&path, &options, &mut BuffersBuilder::new(&mut buffers, place))
        .ok()?;
    Some(buffers)
}

fn by_delaunay(rings: &[Vec<Point>], step: f64) -> Option<Buffers> {
    // In whole steps, points that are in line on the grid are exactly so.
    let in_steps = |ring: &Vec<Point>| ring.iter().map(|&at| whole_steps(at, step)).collect();
    let (triangles, filled) = triangulate(&rings.iter().map(in_steps).collect::<Vec<_>>())?;
    let vertices =
        triangles.vertices().map(|it| Point::new(it.position().x, it.position().y) * step);
    let faces = triangles.inner_faces().filter(|face| filled[face.fix().index()]);
    let indices = faces.flat_map(|face| face.vertices().map(|it| it.fix().index() as u32));
    Some(Buffers { vertices: vertices.collect(), indices: indices.collect() })
}

fn whole_steps(point: Point, step: f64) -> Point {
    Point::new((point.x / step).round(), (point.y / step).round())
}

/// Whether the triangles, each counted as positive, have the area and the centre of mass of the
/// rings. One that is flipped, missing or doubled changes those.
fn covers_exactly(mesh: &Buffers, rings: &[Vec<Point>], step: f64) -> bool {
    let on_grid = |&point: &Point| <[f64; 2]>::from(whole_steps(point, step)).map(|it| it as i64);
    // Twice the area, and six times its moments. Sums wrap, which keeps equal ones equal.
    let moments = |[a, b, c]: [[i64; 2]; 3]| {
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        [1, a[0] + b[0] + c[0], a[1] + b[1] + c[1]].map(|lever| area.wrapping_mul(lever))
    };
    let mut balance = [0_i64; 3];
    let mut count = |moments: [i64; 3], sign: i64| {
        for (sum, moment) in balance.iter_mut().zip(moments) {
            *sum = sum.wrapping_add(moment.wrapping_mul(sign));
        }
    };
    for ring in rings {
        let ring: Vec<_> = ring.iter().map(on_grid).collect();
        ring.windows(2).for_each(|pair| count(moments([ring[0], pair[0], pair[1]]), -1));
    }
    let vertices: Vec<_> = mesh.vertices.iter().map(on_grid).collect();
    for corners in mesh.indices.as_chunks::<3>().0 {
        let moments = moments(corners.map(|at| vertices[at as usize]));
        count(moments, moments[0].signum());
    }
    balance == [0; 3]
}
