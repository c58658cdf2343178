//! The meshes of the band and the scorch.
//!
//! A rim is made of convex strips along surfaces. Each strip is clipped exactly to the solid, so a
//! rim never hangs in the air over a thin wall or a pinhole, whatever material draws the fill. A
//! strip belongs to the tile of its edge and may reach into the next, so tile borders do not show.
//!
//! Rejected: a stroke is half outside the solid; masking by depth fails under translucent fills;
//! and a distance field for each tile blurs whatever is finer than its texels.

mod band;
mod bins;
mod convex;
mod scorch;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, Mesh, PrimitiveTopology};
use smallvec::SmallVec;
use terrain_core::{Bounds, Edge, Point};

pub(super) use band::band;
use bins::Bins;
use convex::{Convex, HalfPlane};
pub(super) use scorch::{is_scorched, scorch};

/// A strip with more edges than this around it is not drawn. Such a surface is far finer than its
/// rim, and the limit keeps the work in proportion to the number of edges.
const MAX_NEIGHBOURS: usize = 256;

/// The surfaces in and around one tile.
pub(super) struct Surfaces {
    edges: Vec<Edge>,
    bins: Bins,
    /// A distance that counts as none: far below the grid step, far above rounding errors.
    slack: f64,
}

impl Surfaces {
    /// Indexes those of `edges` that face air, for rims about `width` wide.
    pub(super) fn new(edges: &[Edge], width: f64, step: f64) -> Self {
        let edges: Vec<Edge> = edges.iter().filter(|edge| edge.is_surface()).copied().collect();
        let boxes = edges.iter().map(|edge| Bounds::new(edge.a, edge.b)).collect();
        Self { edges, bins: Bins::new(boxes, width), slack: step / 1024.0 }
    }

    fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = &Edge> {
        self.bins.overlapping(bounds).map(|index| &self.edges[index])
    }

    /// Appends the parts of `strip` that are solid.
    fn clip(&self, strip: &Strip, parts: &mut Vec<Convex>) {
        let mut entering = SmallVec::<[&Edge; 8]>::new();
        for (count, edge) in self.overlapping(strip.bounds).enumerate() {
            if count == MAX_NEIGHBOURS {
                return;
            }
            if convex::enters(edge.a, edge.b, &strip.sides, self.slack) {
                entering.push(edge);
            }
        }
        self.partition(Convex::from_slice(&strip.polygon), true, &entering, parts);
    }

    /// Splits `polygon` along each edge that enters it. A part that no edge enters is all solid or
    /// all air, according to the side of the last edge that it lies on.
    fn partition(&self, polygon: Convex, is_solid: bool, edges: &[&Edge], parts: &mut Vec<Convex>) {
        if polygon.is_empty() {
            return;
        }
        let sides = if edges.is_empty() { SmallVec::new() } else { convex::sides(&polygon) };
        let entering: SmallVec<[&Edge; 8]> = edges
            .iter()
            .copied()
            .filter(|edge| convex::enters(edge.a, edge.b, &sides, self.slack))
            .collect();
        if let Some((edge, rest)) = entering.split_first() {
            let line = HalfPlane::left_of(edge.a, edge.b);
            let (left, right) = convex::split(&polygon, line, self.slack / 2.0);
            self.partition(left, true, rest, parts);
            self.partition(right, false, rest, parts);
        } else if is_solid {
            parts.push(polygon);
        }
    }
}

/// A convex part of a rim, which starts on the solid side of a surface.
struct Strip {
    polygon: Convex,
    sides: SmallVec<[HalfPlane; 6]>,
    bounds: Bounds,
    /// Its height is the distance from the surface.
    depth: HalfPlane,
}

impl Strip {
    fn new(corners: &[Point], depth: HalfPlane) -> Self {
        let bounds = Bounds::around(corners.iter().copied()).unwrap_or_default();
        Self { polygon: Convex::from_slice(corners), sides: convex::sides(corners), bounds, depth }
    }
}

/// Triangles in terrain space. U runs from 0 at the surface to 1 at the rim's full width.
#[derive(Default)]
pub(super) struct RimMesh {
    pub(super) positions: Vec<[f32; 3]>,
    pub(super) uvs: Vec<[f32; 2]>,
    indices: Vec<u32>,
}

impl RimMesh {
    fn push(&mut self, polygon: &[Point], depth: HalfPlane, width: f64) {
        let first = self.positions.len() as u32;
        for point in polygon {
            self.positions.push([point.x as f32, point.y as f32, 0.0]);
            self.uvs.push([(depth.height(*point) / width) as f32, 0.0]);
        }
        for corner in 2..polygon.len() as u32 {
            self.indices.extend([first, first + corner - 1, first + corner]);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub(super) fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
