//! Works out the layers of one tile.

use std::hash::BuildHasher;

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::Shape;
use terrain_core::{Bounds, Edge, Point, Terrain, Tile, TileTracker};

use super::border::BorderVertices;
use super::fill::fill;
use super::rims::{self, RimMesh, Surfaces};
use super::shapes::{self, TileSpace};
use crate::render::layer::MeshLayer;
use crate::render::look::{Rim, TerrainLook};
use crate::tiles::{hash_edge, hash_points};

/// The part of a look that decides the shapes of meshes. A width of zero draws nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::render) struct Plan {
    is_backdrop: bool,
    band: f64,
    band_materials: Vec<u8>,
    scorch: f64,
    outline: f64,
}

impl Plan {
    pub(in crate::render) fn for_backdrop() -> Self {
        Self { is_backdrop: true, ..default() }
    }

    pub(in crate::render) fn for_terrain(look: &TerrainLook, step: f64) -> Self {
        // A quarter of the smallest tile, so that a rim depends on the eight tiles around at most.
        let widest = step * f64::from(Tile::STEPS / 4);
        let width = |rim: Option<Rim>| {
            let width = rim.map(|rim| f64::from(rim.width)).filter(|width| *width >= step);
            width.map_or(0.0, |width| width.min(widest))
        };
        Self {
            is_backdrop: false,
            band: width(look.band),
            band_materials: look.band_materials.clone(),
            scorch: width(look.scorch),
            outline: width(look.outline),
        }
    }

    /// How far outside a tile an edge can still change the tile's meshes. Two scorched strips meet
    /// across twice their width, and mitres stand out a little further.
    pub(in crate::render) fn reach(&self, step: f64) -> f64 {
        self.band.max(self.scorch * 2.2) + step
    }
}

pub(in crate::render) enum LayerShape {
    /// For bevy_prototype_lyon to tessellate.
    Line(Box<Shape>, TileSpace),
    Mesh(Box<Mesh>),
}

/// One layer of a tile as it should now be.
pub(in crate::render) struct Built {
    pub(in crate::render) layer: MeshLayer,
    /// A hash of what the mesh is made from.
    pub(in crate::render) hash: u64,
    /// `None` if the mesh with this hash is drawn already.
    pub(in crate::render) geometry: Option<LayerShape>,
}

/// Every layer that `tile` has. None of them is empty.
pub(in crate::render) fn build_tile(
    terrain: &Terrain,
    tracker: &TileTracker,
    tile: Tile,
    plan: &Plan,
    is_drawn: impl Fn(MeshLayer, u64) -> bool,
) -> Vec<Built> {
    let fills = tracker.fill(terrain, tile);
    if fills.is_empty() {
        return Vec::new();
    }
    let bounds = tracker.bounds(tile);
    let space = TileSpace::new(bounds);
    let around: Vec<Edge> = terrain.edges_in(bounds.grown(plan.reach(terrain.step()))).collect();
    let mut layers = Vec::new();
    let mut push = |layer, hash, build: &dyn Fn() -> Option<LayerShape>| {
        if is_drawn(layer, hash) {
            layers.push(Built { layer, hash, geometry: None });
        } else if let Some(geometry) = build() {
            layers.push(Built { layer, hash, geometry: Some(geometry) });
        }
    };

    let border = BorderVertices::new(bounds, &around);
    for (material, rings) in fills {
        let rings: Vec<Vec<Point>> = rings.iter().map(|ring| border.insert_into(ring)).collect();
        let ring_hashes = rings.iter().map(|ring| hash_points(ring.iter().copied()));
        let layer = if plan.is_backdrop { MeshLayer::Backdrop } else { MeshLayer::Fill };
        push(layer(material), ring_hashes.fold(0, u64::wrapping_add), &|| {
            fill(&rings, space, terrain.step()).map(|mesh| LayerShape::Mesh(Box::new(mesh)))
        });
    }

    let own: Vec<Edge> =
        around.iter().filter(|edge| edge.is_surface() && owns(bounds, edge)).copied().collect();
    let has_band = plan.band > 0.0 && own.iter().any(|edge| !rims::is_scorched(edge));
    let has_scorch = plan.scorch > 0.0 && own.iter().any(rims::is_scorched);
    let mut rim_layers = Vec::new();
    if has_band || has_scorch {
        let surfaces = Surfaces::new(&around, plan.band.max(plan.scorch), terrain.step());
        if has_band {
            let mesh = rims::band(&own, &surfaces, plan.band, &plan.band_materials);
            rim_layers.extend(rim_layer(MeshLayer::Band, mesh, &is_drawn));
        }
        if has_scorch {
            let mesh = rims::scorch(|edge| owns(bounds, edge), &surfaces, plan.scorch);
            rim_layers.extend(rim_layer(MeshLayer::Scorch, mesh, &is_drawn));
        }
    }
    if plan.outline > 0.0 && !own.is_empty() {
        push(MeshLayer::Outline, own.iter().map(hash_edge).fold(0, u64::wrapping_add), &|| {
            Some(LayerShape::Line(
                Box::new(shapes::outline(own.clone(), plan.outline, space)),
                space,
            ))
        });
    }
    layers.extend(rim_layers);
    layers
}

/// Whether the left side of `edge` is in `tile`. No edge crosses a tile's border.
fn owns(tile: Bounds, edge: &Edge) -> bool {
    let (middle, left) = ((edge.a + edge.b) * 0.5, (edge.b - edge.a).perp());
    let within = |value: f64, min: f64, max: f64, left: f64| {
        (min < value && value < max) || (value == min && left > 0.0) || (value == max && left < 0.0)
    };
    within(middle.x, tile.min.x, tile.max.x, left.x)
        && within(middle.y, tile.min.y, tile.max.y, left.y)
}

fn rim_layer(
    layer: MeshLayer,
    mesh: RimMesh,
    is_drawn: impl Fn(MeshLayer, u64) -> bool,
) -> Option<Built> {
    if mesh.is_empty() {
        return None;
    }
    // A sum, so that the order in which the terrain lists its edges does not count.
    let vertices = mesh.positions.iter().zip(&mesh.uvs);
    let hashes =
        vertices.map(|([x, y, _], [u, _])| FixedHasher.hash_one([x, y, u].map(|n| n.to_bits())));
    let hash = hashes.fold(0, u64::wrapping_add);
    let geometry = (!is_drawn(layer, hash)).then(|| LayerShape::Mesh(Box::new(mesh.into_mesh())));
    Some(Built { layer, hash, geometry })
}
