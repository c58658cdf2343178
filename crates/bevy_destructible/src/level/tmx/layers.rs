//! A map's tile layers, with what their groups pass on to them.

use bevy::math::{I64Vec2, IVec2, Vec2, Vec4};
use terrain_core::LevelError;
use tiled::{ChunkData, LayerTileData, LayerType, Map, RenderOrder, TileLayer};

use crate::level::mosaic::Area;

/// The most layers that an error lists.
const MAX_NAMED: usize = 20;
/// The largest offset of a layer, in pixels.
const MAX_OFFSET: f32 = 1e9;

pub(super) struct Layer {
    /// Each filled cell, in the order in which Tiled draws them.
    pub cells: Vec<(Area, LayerTileData)>,
    /// Its tint, with its opacity.
    pub tint: [u8; 4],
    /// Whether it makes the solid.
    pub is_read: bool,
    pub is_visible: bool,
}

#[derive(Clone, Copy)]
struct Inherited {
    offset: Vec2,
    tint: Vec4,
    is_visible: bool,
    is_read: bool,
}

/// All tile layers, from back to front.
pub(super) fn layers(map: &Map, wanted: &[String]) -> Result<Vec<Layer>, LevelError> {
    let all = Inherited {
        offset: Vec2::ZERO,
        tint: Vec4::ONE,
        is_visible: true,
        is_read: wanted.is_empty(),
    };
    let mut stack: Vec<_> = map.layers().map(|layer| (layer, all)).collect();
    let (mut layers, mut names) = (Vec::new(), Vec::new());
    let mut unseen: Vec<_> = map.layers().collect();
    while let Some(layer) = unseen.pop() {
        unseen.extend(layer.as_group_layer().into_iter().flat_map(|group| group.layers()));
        names.push((layer.name.clone(), layer.id()));
    }
    // A name that is a number wins over an id. Old maps have no ids, which reads as 0.
    let means = |wanted: &String, name: &String, id: u32| {
        wanted == name
            || (id != 0 && *wanted == id.to_string() && names.iter().all(|it| it.0 != *wanted))
    };
    if let Some(name) =
        wanted.iter().find(|it| !names.iter().any(|(name, id)| means(it, name, *id)))
    {
        let present = names.iter().take(MAX_NAMED).map(|it| it.0.clone()).collect();
        return Err(LevelError::NoSuchLayer { name: name.clone(), present });
    }
    while let Some((layer, parent)) = stack.pop() {
        let tint =
            layer.tint_color.map_or([u8::MAX; 4], |it| [it.red, it.green, it.blue, it.alpha]);
        let own = Inherited {
            offset: parent.offset + Vec2::new(layer.offset_x, layer.offset_y),
            tint: parent.tint * Vec4::from(tint.map(f32::from)) / 255.0
                * Vec4::ONE.with_w(layer.opacity),
            is_visible: parent.is_visible && layer.visible,
            is_read: (parent.is_read && layer.visible)
                || wanted.iter().any(|it| means(it, &layer.name, layer.id())),
        };
        match layer.layer_type() {
            LayerType::Group(group) => stack.extend(group.layers().map(|layer| (layer, own))),
            LayerType::Tiles(tiles) if own.is_read || own.is_visible => {
                let offset = own
                    .offset
                    .round()
                    .to_array()
                    .map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET) as i64);
                let size = I64Vec2::new(map.tile_width.into(), map.tile_height.into());
                let area =
                    |at: IVec2| Area { min: at.as_i64vec2() * size + I64Vec2::from(offset), size };
                layers.push(Layer {
                    cells: filled(&tiles, map.render_order)
                        .map(|(at, tile)| (area(at), tile))
                        .collect(),
                    tint: own.tint.to_array().map(|it| (it * 255.0).round() as u8),
                    is_read: own.is_read,
                    is_visible: own.is_visible,
                });
            }
            _ => {}
        }
    }
    layers.reverse();
    Ok(layers)
}

fn filled(layer: &TileLayer, order: RenderOrder) -> impl Iterator<Item = (IVec2, LayerTileData)> {
    let places = |width: u32, height: u32| {
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| IVec2::new(x, y)))
    };
    let mut cells: Vec<_> = match layer {
        TileLayer::Finite(layer) => places(layer.width(), layer.height())
            .filter_map(|at| Some((at, *layer.get_tile_data(at.x, at.y)?)))
            .collect(),
        TileLayer::Infinite(layer) => (layer.chunk_data())
            .flat_map(|(place, chunk)| {
                let first = IVec2::from(place)
                    * IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
                places(ChunkData::WIDTH, ChunkData::HEIGHT)
                    .filter_map(move |at| Some((first + at, *chunk.get_tile_data(at.x, at.y)?)))
            })
            .collect(),
    };
    let (rightwards, downwards) = match order {
        RenderOrder::RightDown => (1, 1),
        RenderOrder::RightUp => (1, -1),
        RenderOrder::LeftDown => (-1, 1),
        RenderOrder::LeftUp => (-1, -1),
    };
    cells.sort_unstable_by_key(|(at, _)| (at.y * downwards, at.x * rightwards));
    cells.into_iter()
}
