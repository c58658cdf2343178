//! What a map's tiles look like, and what they are made of.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{DVec2, I64Vec2, URect, UVec2};
use terrain_core::MaterialId;
use tiled::{FillMode, Image, LayerTileData, Map, PropertyValue, TileId, TileRenderSize, Tileset};

use super::sift::invalid;
use crate::level::decode::Rgba;
use crate::level::error::LevelLoadError;
use crate::level::files::Files;
use crate::level::mosaic::{Area, Stamp};

/// The most pixels in all of a map's images together.
const MAX_PIXELS: u64 = 1 << 28;

/// The material that a tile's property gives, or else its tileset's.
pub(super) fn material(
    map: &Map,
    tile: LayerTileData,
) -> Result<Option<MaterialId>, LevelLoadError> {
    let tileset = &map.tilesets()[tile.tileset_index()];
    let own = tileset.get_tile(tile.id());
    let own = own.as_ref().and_then(|it| it.properties.get("material"));
    let Some(PropertyValue::StringValue(value)) = own.or(tileset.properties.get("material")) else {
        return Ok(None);
    };
    value.trim().parse().map(|id| Some(MaterialId(id))).map_err(|_| {
        invalid(format!(
            "the material of tile {} in the tileset {:?} is {value:?}, not a number from 0 to 255",
            tile.id(),
            tileset.name
        ))
    })
}

/// The images of the tiles that are used, by their paths.
pub(super) struct Sheets<'a> {
    map: &'a Map,
    images: BTreeMap<String, Rgba>,
}

impl<'a> Sheets<'a> {
    pub fn read(
        map: &'a Map,
        tiles: impl Iterator<Item = LayerTileData>,
        files: &mut Files,
    ) -> Result<Self, LevelLoadError> {
        let used: BTreeSet<_> = tiles.map(|tile| (tile.tileset_index(), tile.id())).collect();
        let mut keys = BTreeMap::new();
        for (index, id) in used {
            let tileset = &map.tilesets()[index];
            let own = tileset.get_tile(first_frame(tileset, id));
            let Some(image) =
                tileset.image.as_ref().or(own.as_ref().and_then(|it| it.image.as_ref()))
            else {
                continue;
            };
            if path(image).is_empty() {
                let name = &tileset.name;
                return Err(invalid(format!(
                    "the tileset {name:?} has an image that is not a file"
                )));
            }
            keys.insert(path(image).to_owned(), image.transparent_colour);
        }
        let pixels = std::cell::Cell::new(0);
        let images = files.read_all(keys.keys().cloned().collect(), |path, bytes| {
            let mut image = Rgba::decode(bytes)?;
            pixels.set(pixels.get() + image.size.as_u64vec2().element_product());
            if pixels.get() > MAX_PIXELS {
                return Err(invalid(format!(
                    "its images are past the limit of {MAX_PIXELS} pixels"
                )));
            }
            if let Some(key) = keys[path] {
                let all = image.bytes.as_chunks_mut::<4>().0.iter_mut();
                all.filter(|it| it[..3] == [key.red, key.green, key.blue])
                    .for_each(|it| *it = [0; 4]);
            }
            Ok(image)
        })?;
        Ok(Self { map, images })
    }

    /// How Tiled draws a tile in a cell, or `None` if its tileset has no such tile.
    pub fn stamp(&self, cell: Area, tile: LayerTileData) -> Option<Stamp<'_>> {
        let tileset = &self.map.tilesets()[tile.tileset_index()];
        let (sheet, source) = self.source(tileset, first_frame(tileset, tile.id()))?;
        let (own, room) = (source.size().as_dvec2(), cell.size.as_dvec2());
        let (frame, scale) = match (tileset.tile_render_size, tileset.fill_mode) {
            (TileRenderSize::Tile, _) => (own, DVec2::ONE),
            (TileRenderSize::Grid, FillMode::Stretch) => (room, room / own),
            (TileRenderSize::Grid, _) => (room, DVec2::splat((room / own).min_element())),
        };
        let turned = |size: DVec2| if tile.flip_d { DVec2::new(size.y, size.x) } else { size };
        let (frame, size) = (turned(frame), turned(own * scale));
        // A tile stands on the lower left corner of its cell.
        let offset = DVec2::new(tileset.offset_x.into(), tileset.offset_y.into()) * scale;
        let shift = offset + DVec2::new(0.0, room.y - frame.y) + (frame - size) / 2.0;
        let target = Area {
            min: cell.min + shift.round().as_i64vec2(),
            size: size.round().as_i64vec2().max(I64Vec2::ONE),
        };
        Some(Stamp { sheet, source, target, flips: [tile.flip_d, tile.flip_h, tile.flip_v] })
    }

    fn source(&self, tileset: &Tileset, id: TileId) -> Option<(&Rgba, URect)> {
        let (sheet, min, size);
        if let Some(image) = &tileset.image {
            sheet = self.images.get(path(image))?;
            size = UVec2::new(tileset.tile_width, tileset.tile_height);
            let pitch = size.saturating_add(UVec2::splat(tileset.spacing));
            let spare = sheet.size.x.checked_sub(tileset.margin)?.checked_sub(size.x)?;
            let columns = spare / pitch.x + 1;
            let place = UVec2::new(id % columns, id / columns);
            min = place.saturating_mul(pitch).saturating_add(UVec2::splat(tileset.margin));
        } else {
            let tile = tileset.get_tile(id)?;
            let part = tile.image_rect?;
            sheet = self.images.get(path(tile.image.as_ref()?))?;
            min = UVec2::new(part.x.try_into().ok()?, part.y.try_into().ok()?);
            let given = UVec2::new(part.width.try_into().ok()?, part.height.try_into().ok()?);
            size = if given.min_element() == 0 { sheet.size } else { given };
        }
        let max = min.saturating_add(size);
        (min.cmplt(max).all() && max.cmple(sheet.size).all()).then_some((sheet, URect { min, max }))
    }
}

fn first_frame(tileset: &Tileset, id: TileId) -> TileId {
    let first = tileset.get_tile(id).and_then(|it| Some(it.animation.as_ref()?.first()?.tile_id));
    first.unwrap_or(id)
}

fn path(image: &Image) -> &str {
    image.source.to_str().unwrap_or_default()
}
