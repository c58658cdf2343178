//! The triangles that fill one material of a cell.
//!
//! lyon is fast, but about one noisy picture in ten has a spot where its triangles overlap or reach
//! into air. So its result is checked, and a slower, exact triangulation stands in for it there.
//!
//! In a crowded cell only the triangles that touch a change are taken out. The border of that cavity,
//! plus the borders that came, less those that went, is the border of what is left to fill.

use std::cell::RefCell;

use bevy::math::{IRect, IVec2};
use lyon_tessellation::math::point as lyon_point;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};
use spade::Triangulation;
use terrain_core::MaterialId;
use terrain_core::cells::{Border, Span, link};

use super::buffers::Buffers;
use crate::tiles::{Change, around, of_material, point, touch};
use crate::triangles::{joined, triangulate};

/// With no more borders than this, finding a cavity saves nothing.
const FEW: usize = 48;

pub(super) struct Fill {
    pub material: MaterialId,
    /// In grid steps. The triangles are counter-clockwise, and every border is the side of one.
    mesh: GridMesh,
}

type GridMesh = VertexBuffers<IVec2, u32>;

impl Fill {
    pub fn new(material: MaterialId) -> Self {
        Self { material, mesh: GridMesh::with_capacity(0, 0) }
    }

    pub fn is_empty(&self) -> bool {
        self.mesh.indices.is_empty()
    }

    /// Follows a change, after which the cell has these `borders`.
    pub fn update(&mut self, borders: &[Border], change: &Change) {
        let [now, removed, added] = [borders, &change.removed, &change.added]
            .map(|borders| of_material(borders, self.material).iter().map(|border| border.span));
        let is_small = now.len() > FEW && 2 * (removed.len() + added.len()) < now.len();
        let Some(area) = around(removed.clone().chain(added.clone())).filter(|_| is_small) else {
            self.mesh = cover(&now.collect::<Vec<_>>());
            return;
        };
        let cavity = self.take_out(area);
        let patch =
            cover(&joined(cavity.into_iter().chain(added).chain(removed.map(|[a, b]| [b, a]))));
        let first = self.mesh.vertices.len() as u32;
        self.mesh.vertices.extend(patch.vertices);
        self.mesh.indices.extend(patch.indices.into_iter().map(|index| index + first));
        if self.mesh.vertices.len() > now.len() * 3 / 2 {
            self.drop_unused_vertices();
        }
    }

    /// Removes the triangles that touch `area`, and returns their sides.
    fn take_out(&mut self, area: IRect) -> Vec<Span> {
        let (GridMesh { vertices, indices }, mut cavity) = (&mut self.mesh, Vec::new());
        for at in (0..indices.len() / 3).rev() {
            let corners = [0, 1, 2].map(|corner| vertices[indices[3 * at + corner] as usize]);
            if meets(corners, area) {
                cavity.extend(sides(corners).map(|side| side.map(<[i32; 2]>::from)));
                (0..3).rev().for_each(|corner| _ = indices.swap_remove(3 * at + corner));
            }
        }
        cavity
    }

    fn drop_unused_vertices(&mut self) {
        let old = std::mem::take(&mut self.mesh.vertices);
        let mut places = vec![None; old.len()];
        for index in &mut self.mesh.indices {
            *index = *places[*index as usize].get_or_insert_with(|| {
                self.mesh.vertices.push(old[*index as usize]);
                self.mesh.vertices.len() as u32 - 1
            });
        }
    }

    /// Adds all its triangles, or those that touch `area`.
    pub fn append_to(&self, buffers: &mut Buffers, area: Option<IRect>, step: f64) {
        let GridMesh { vertices, indices } = &self.mesh;
        let Some(area) = area else {
            return buffers
                .push(vertices.iter().map(|&it| point(it, step)), indices.iter().copied());
        };
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| vertices[index as usize]);
            if meets(corners, area) {
                buffers.push_fan(&corners.map(|corner| point(corner, step)));
            }
        }
    }
}

fn sides<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Positive if `c` is left of the line from `a` to `b`.
fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2())
}

fn meets(corners @ [a, b, c]: [IVec2; 3], area: IRect) -> bool {
    let reaches_past = |[from, to]: [IVec2; 2]| {
        let leftmost = IVec2::select((to - from).perp().cmpgt(IVec2::ZERO), area.max, area.min);
        turn(from, to, leftmost) >= 0
    };
    touch(IRect { min: a.min(b).min(c), max: a.max(b).max(c) }, area)
        && sides(corners).into_iter().all(reaches_past)
}

/// Triangles over what the sorted spans wind around.
fn cover(spans: &[Span]) -> GridMesh {
    let checked = |mut mesh: GridMesh| orient_and_check(&mut mesh, spans).then_some(mesh);
    let mesh = as_quad(spans).and_then(checked).or_else(|| by_lyon(spans).and_then(checked));
    mesh.or_else(|| by_delaunay(spans)).unwrap_or_else(|| GridMesh::with_capacity(0, 0))
}

/// Most cells are plain squares.
fn as_quad(spans: &[Span]) -> Option<GridMesh> {
    let spans: [Span; 4] = spans.try_into().ok()?;
    let vertices = spans.map(|[start, _]| start.into()).to_vec();
    Some(GridMesh { vertices, indices: vec![0, 1, 2, 1, 2, 3] })
}

fn by_lyon(spans: &[Span]) -> Option<GridMesh> {
    thread_local!(static TESSELLATOR: RefCell<FillTessellator> = RefCell::default());

    // lyon works in f32, in which points relative to the cell are exact.
    let origin = IVec2::from(spans.first()?[0]);
    let to_lyon = |[x, y]: [i32; 2]| lyon_point((x - origin.x) as f32, (y - origin.y) as f32);
    let place =
        |it: FillVertex| origin + IVec2::new(it.position().x as i32, it.position().y as i32);
    // lyon welds what is closer than its tolerance, and a vertex is never nearer to another edge
    // than about half a grid step.
    let options = FillOptions::non_zero().with_tolerance(0.01);
    let mut mesh = GridMesh::with_capacity(spans.len(), 3 * spans.len());
    TESSELLATOR.with_borrow_mut(|tessellator| {
        let mut output = BuffersBuilder::new(&mut mesh, place);
        let mut path = tessellator.builder(&options, &mut output);
        for ring in link(spans) {
            path.begin(to_lyon(ring[0][0]));
            ring[1..].iter().for_each(|span| _ = path.line_to(to_lyon(span[0])));
            path.end(true);
        }
        path.build().ok()
    })?;
    Some(mesh)
}

fn by_delaunay(spans: &[Span]) -> Option<GridMesh> {
    let (triangles, filled) = triangulate(spans)?;
    let vertices =
        triangles.vertices().map(|it| IVec2::new(it.position().x as i32, it.position().y as i32));
    let faces = triangles.inner_faces().filter(|face| filled[face.fix().index()]);
    let indices = faces.flat_map(|face| face.vertices().map(|it| it.fix().index() as u32));
    Some(GridMesh { vertices: vertices.collect(), indices: indices.collect() })
}

/// Turns each triangle counter-clockwise. If none is flat, and their sides cancel down to the spans,
/// they cover each point as often as the spans wind around it. The sides are summed as hashes that
/// change their sign with the direction.
fn orient_and_check(mesh: &mut GridMesh, spans: &[Span]) -> bool {
    let scatter = |IVec2 { x, y }: IVec2| {
        let mix = |it: u64| (it ^ it >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let first = mix(mix(u64::from(x as u32) << 32 | u64::from(y as u32)));
        [first, mix(first)]
    };
    let add = |sum: u64, [a, b]: [[u64; 2]; 2]| {
        sum.wrapping_add(a[0].wrapping_mul(b[1])).wrapping_sub(a[1].wrapping_mul(b[0]))
    };
    let mut sum = spans.iter().map(|&[a, b]| [b, a].map(|end| scatter(end.into()))).fold(0, add);
    for triangle in mesh.indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let corners = match turn(a, b, c) {
            0 => return false,
            1.. => [a, b, c],
            _ => {
                triangle.swap(1, 2);
                [a, c, b]
            }
        };
        sum = sides(corners.map(scatter)).into_iter().fold(sum, add);
    }
    sum == 0
}
