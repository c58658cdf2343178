//! The shapes that a terrain's tiles should have, worked out for the tiles that changed.

use std::collections::{BTreeMap, BTreeSet};

use terrain_core::{Bounds, MaterialId, Terrain, Tile};

use super::ColliderShape;
use super::cells::{Skin, TileCells, plain_material};
use super::convex::{self, Part};
use super::frame::Frame;
use super::outline::{RAMP, Side};
use super::surface::Surface;
use crate::tiles::{Tiles, in_units, is_surface};

/// What kind of shapes a terrain gets.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::physics) enum Build {
    Parts,
    /// Parts and sides, in a world with this many units to the metre.
    Ground(f32),
}

#[derive(Default)]
pub(in crate::physics) struct TileShapes {
    pub(in crate::physics) tiles: Tiles<TileCells>,
    /// Solid tiles without edges. A row of them is one part of the tile on its left, so the number
    /// of colliders follows the length of the surface and not the area.
    buried: BTreeMap<Tile, MaterialId>,
}

#[derive(Default)]
pub(in crate::physics) struct Rebuild {
    /// All the shapes of each tile that may have changed.
    pub(in crate::physics) tiles: Vec<(Tile, BTreeMap<MaterialId, ColliderShape>)>,
    /// Boxes around the surface that came or went, in the terrain's space.
    pub(in crate::physics) disturbed: Vec<Bounds>,
}

impl TileShapes {
    /// Notes what has changed. Returns true if tiles have other places now, so that no shape stands.
    pub(in crate::physics) fn follow(&mut self, terrain: &Terrain) -> bool {
        let is_retiled = self.tiles.follow(terrain);
        if is_retiled {
            self.buried.clear();
        }
        is_retiled
    }

    /// Builds the tiles that are due.
    pub(in crate::physics) fn build(
        &mut self,
        terrain: &Terrain,
        frame: &Frame,
        build: Build,
    ) -> Rebuild {
        let step = terrain.step() * frame.scales().x;
        let skin = match build {
            Build::Parts => None,
            Build::Ground(unit) => {
                // A centimetre, unless the grid is too coarse for that or a ramp would cross a cell.
                let depth = (f64::from(unit) * 0.01).max(4.0 * step).min(512.0 * step);
                Some(Skin { depth, reach: (depth * (RAMP + 2.0) / step).ceil() as i32 })
            }
        };
        let built =
            self.tiles.build(terrain, skin.map_or(0, |skin| skin.reach), |cells, mut job| {
                let changes = job.own.iter().filter_map(|change| change.bounds_of(is_surface));
                let (disturbed, plain) =
                    (changes.reduce(|all, next| all.union(next)), plain_material(&job));
                job.is_new |= std::mem::replace(&mut cells.is_plain, plain.is_some());
                let is_changed = match (plain, skin) {
                    (Some(_), _) => {
                        *cells = TileCells { is_plain: true, ..Default::default() };
                        !job.own.is_empty()
                    }
                    (None, Some(skin)) => cells.update_ground(&job, frame, skin),
                    (None, None) => cells.update_body(&job, frame),
                };
                (is_changed, plain, disturbed)
            });

        let (mut rebuild, mut stale, mut turned) =
            (Rebuild::default(), BTreeSet::new(), BTreeSet::new());
        for (tile, (is_changed, plain, disturbed)) in built {
            let old = match plain {
                Some(material) => self.buried.insert(tile, material),
                None => self.buried.remove(&tile),
            };
            turned.extend((old != plain).then_some(tile));
            stale.extend(is_changed.then_some(tile));
            rebuild.disturbed.extend(disturbed.map(|area| in_units(area, terrain.step())));
        }
        let leftmost = turned.iter().filter(|&&tile| !turned.contains(&beside(tile, -1)));
        let owner = |&tile: &Tile| {
            (1..).map(|by| beside(tile, -by)).find(|tile| !self.buried.contains_key(tile))
        };
        stale.extend(leftmost.filter_map(owner));
        let shapes = |tile| (tile, self.shapes(terrain, tile, frame, skin));
        rebuild.tiles = stale.into_iter().map(shapes).collect();
        rebuild
    }

    fn shapes(
        &self,
        terrain: &Terrain,
        tile: Tile,
        frame: &Frame,
        skin: Option<Skin>,
    ) -> BTreeMap<MaterialId, ColliderShape> {
        if self.buried.contains_key(&tile) {
            return BTreeMap::new();
        }
        let mut shapes = BTreeMap::<MaterialId, (Vec<Part>, Vec<Side>)>::new();
        if let Some(TileCells { parts, sides, .. }) = self.tiles.get(tile) {
            for run in parts.iter().flat_map(|cell| cell.chunk_by(|p, q| p.0 == q.0)) {
                shapes.entry(run[0].0).or_default().0.extend(run.iter().map(|it| it.1.clone()));
            }
            for run in sides.chunk_by(|p, q| p.0.0 == q.0.0) {
                shapes.entry(run[0].0.0).or_default().1.extend(run.iter().map(|it| it.1));
            }
        }
        let row = (1..).map_while(|by| self.buried.get_key_value(&beside(tile, by)));
        if let Some((&last, &material)) = row.last() {
            let row = self.tiles.square(beside(tile, 1)).union(self.tiles.square(last));
            let surface = skin.map(|skin| (Surface::default(), skin.depth));
            let skin = surface.as_ref().map(|(surface, depth)| (surface, *depth));
            shapes.entry(material).or_default().0.extend(convex::of_box(
                row,
                terrain.step(),
                frame,
                skin,
            ));
        }
        let shape = |(parts, sides): (Vec<Part>, Vec<Side>)| ColliderShape {
            parts: parts.into(),
            sides: skin.map(|_| sides.into()),
        };
        shapes.into_iter().map(|(material, lists)| (material, shape(lists))).collect()
    }
}

fn beside(tile: Tile, by: i32) -> Tile {
    Tile { x: tile.x + by, ..tile }
}
