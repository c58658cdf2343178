//! Debug views of a terrain's edges, vertices, normals, tiles and pieces.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrain_core::{Bounds, Point, Surface, TileTracker};

use crate::piece::InheritOnPieces;
use crate::schedule::DestructibleSystems;
use crate::terrain::Terrain;

/// Draws the structure of a [`Terrain`] with Bevy's gizmos. Pieces inherit it.
///
/// This is for debugging: every line of the terrain is drawn anew in every frame.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::gizmos"]
pub struct TerrainGizmos {
    /// Edges: green if original, red if cut, blue if added or broken, and grey between two materials.
    pub edges: bool,
    /// A cross on each vertex.
    pub vertices: bool,
    /// The outward normal of each surface.
    pub normals: bool,
    /// The borders of the tiles that hold solid.
    pub tiles: bool,
    /// The outline and the bounds of each connected piece, in a colour of its own.
    pub pieces: bool,
    /// The length of the normals in the terrain's own units. The crosses are half as wide.
    pub mark_size: f32,
}

impl TerrainGizmos {
    /// Every view.
    pub const ALL: Self = Self {
        edges: true,
        vertices: true,
        normals: true,
        tiles: true,
        pieces: true,
        ..Self::NONE
    };
    /// No view.
    pub const NONE: Self = Self {
        edges: false,
        vertices: false,
        normals: false,
        tiles: false,
        pieces: false,
        mark_size: 8.0,
    };
}

impl Default for TerrainGizmos {
    /// Edges and vertices.
    fn default() -> Self {
        Self { edges: true, vertices: true, ..Self::NONE }
    }
}

pub(crate) struct GizmosPlugin;

impl Plugin for GizmosPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TerrainGizmos>().inherit_on_pieces::<TerrainGizmos>().add_systems(
            PostUpdate,
            draw_gizmos
                .run_if(resource_exists::<GizmoConfigStore>)
                .in_set(DestructibleSystems::Draw),
        );
    }
}

/// Two points of a terrain and a colour.
type Line = (Point, Point, Color);

fn draw_gizmos(
    terrains: Query<(Entity, Ref<Terrain>, Ref<TerrainGizmos>, &GlobalTransform)>,
    mut lines: Local<EntityHashMap<Vec<Line>>>,
    mut gizmos: Gizmos,
) {
    lines.retain(|entity, _| terrains.contains(*entity));
    for (entity, terrain, views, transform) in &terrains {
        if terrain.is_changed() || views.is_changed() {
            lines.remove(&entity);
        }
        let to_world = |point: Point| transform.transform_point(Vec2::from(point).extend(0.0)).xy();
        for (a, b, color) in lines.entry(entity).or_insert_with(|| lines_of(&terrain, &views)) {
            gizmos.line_2d(to_world(*a), to_world(*b), *color);
        }
    }
}

fn lines_of(terrain: &Terrain, views: &TerrainGizmos) -> Vec<Line> {
    let mut lines = Vec::new();
    if views.tiles {
        let mut tracker = TileTracker::default();
        for tile in tracker.update(terrain) {
            push_ring(
                &mut lines,
                &tracker.bounds(tile).corners(),
                Color::srgba(1.0, 1.0, 1.0, 0.3),
            );
        }
    }
    if views.pieces {
        for (index, piece) in terrain.polygons().iter().enumerate() {
            let color = Color::hsl((index % 360) as f32 * 137.5 % 360.0, 0.9, 0.65);
            let bounds = Bounds::around(piece.outer.iter().copied()).unwrap_or_default();
            push_ring(&mut lines, &bounds.corners(), color.with_alpha(0.5));
            for ring in piece.holes.iter().chain([&piece.outer]) {
                push_ring(&mut lines, ring, color);
            }
        }
    }
    let mark = f64::from(views.mark_size);
    for edge in terrain.edges() {
        let is_surface = edge.is_surface();
        if views.edges {
            let color = match edge.surface {
                _ if !is_surface => Color::srgb(0.75, 0.75, 0.75),
                Surface::Original => Color::srgb(0.3, 1.0, 0.4),
                Surface::Cut => Color::srgb(1.0, 0.3, 0.25),
                _ => Color::srgb(0.3, 0.6, 1.0),
            };
            lines.push((edge.a, edge.b, color));
        }
        if views.normals && is_surface {
            let (middle, along) = ((edge.a + edge.b) * 0.5, edge.b - edge.a);
            let tip = middle - along.perp() * (mark / along.length());
            lines.push((middle, tip, Color::srgb(1.0, 0.9, 0.2)));
        }
        if views.vertices {
            for arm in [Point::new(mark / 4.0, 0.0), Point::new(0.0, mark / 4.0)] {
                lines.push((edge.a - arm, edge.a + arm, Color::WHITE));
            }
        }
    }
    lines
}

fn push_ring(lines: &mut Vec<Line>, ring: &[Point], color: Color) {
    lines.extend(ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| (*a, *b, color)));
}
