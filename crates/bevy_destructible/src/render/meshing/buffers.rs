//! Triangles on their way into a mesh.
//!
//! They are in the terrain's space. All tiles thus share one transform, and a vertex on a border is
//! the same number in both tiles and lands on the same spot of the screen: there are no cracks.

use bevy::mesh::{Indices, Mesh, PrimitiveTopology};
use terrain_core::Point;

#[derive(Default)]
pub(super) struct Buffers {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    indices: Vec<u32>,
}

impl Buffers {
    /// Adds triangles whose UVs are their positions. `indices` count from the first of `points`.
    pub fn push(
        &mut self,
        points: impl Iterator<Item = Point>,
        indices: impl Iterator<Item = u32>,
    ) {
        let first = self.uvs.len();
        self.uvs.extend(points.map(|point| [point.x as f32, point.y as f32]));
        self.positions.extend(self.uvs[first..].iter().map(|&[x, y]| [x, y, 0.0]));
        self.indices.extend(indices.map(|index| index + first as u32));
    }

    /// Adds the triangles from the first corner to each two that follow.
    pub fn push_fan(&mut self, corners: &[Point]) {
        let indices = (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]);
        self.push(corners.iter().copied(), indices);
    }

    /// The same, with a U of its own at each corner.
    pub fn push_shaded_fan(&mut self, corners: &[Point], u: impl Fn(Point) -> f64) {
        let first = self.uvs.len();
        self.push_fan(corners);
        for (uv, &corner) in self.uvs[first..].iter_mut().zip(corners) {
            *uv = [u(corner) as f32, 0.0];
        }
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.uvs.len() as u32;
        self.positions.extend_from_slice(&other.positions);
        self.uvs.extend_from_slice(&other.uvs);
        self.indices.extend(other.indices.iter().map(|index| index + first));
    }

    /// A mesh of just the right size, unless there are no triangles. The buffers are left empty.
    pub fn take_mesh(&mut self) -> Option<Mesh> {
        let mesh = (!self.indices.is_empty()).then(|| {
            Mesh::new(PrimitiveTopology::TriangleList, Default::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions.clone())
                .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs.clone())
                .with_inserted_indices(Indices::U32(self.indices.clone()))
        });
        self.positions.clear();
        self.uvs.clear();
        self.indices.clear();
        mesh
    }
}
