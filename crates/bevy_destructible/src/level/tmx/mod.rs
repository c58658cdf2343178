//! Levels from maps of the Tiled editor.

mod layers;
mod sift;
mod tilesets;

use std::path::Path;

use bevy::math::{DVec2, I64Vec2};
use terrain_core::{Level, LevelSettings, LevelWarning, MaterialId, Pixels, Solid};
use tiled::Map;

use super::decode::Rgba;
use super::error::LevelLoadError;
use super::files::Files;
use super::mosaic::{Area, Mosaic, Screen};
use layers::Layer;
use sift::{invalid, sift};
use tilesets::{Sheets, material};

/// The longest side of a cell, in pixels.
const MAX_CELL: u32 = 32_768;
/// The most pixels that all tiles may cover together, in the solid and again in the picture.
const MAX_COVER: f64 = (1_u64 << 31) as f64;

/// The level, and its picture if that is wanted.
pub(super) fn read(
    bytes: &[u8],
    files: &mut Files,
    settings: &LevelSettings,
    has_look: bool,
) -> Result<(Level, Option<Rgba>), LevelLoadError> {
    let sifted = sift(bytes, settings.material_property.as_deref(), files)?;
    let text = sifted.text.as_bytes();
    let mut loader = tiled::Loader::with_reader(|_: &Path| Ok::<_, std::io::Error>(text));
    let map = loader.load_tmx_map("map").map_err(invalid)?;
    if [map.tile_width, map.tile_height].iter().any(|side| !(1..=MAX_CELL).contains(side)) {
        return Err(invalid(format!("the sides of its cells must be 1 to {MAX_CELL} pixels")));
    }
    let layers = layers::layers(&map, &settings.layers)?;
    let solid: Vec<_> = layers.iter().filter(|layer| layer.is_read).collect();
    // A hidden layer that is there for its shape alone shows what the visible ones draw.
    let choices: [fn(&&Layer) -> bool; 3] =
        [|it| it.is_read && it.is_visible, |it| it.is_visible, |it| it.is_read];
    let drawn = choices.map(|choice| layers.iter().filter(choice).collect::<Vec<_>>());
    let drawn = drawn.into_iter().find(|it| has_look && !it.is_empty()).unwrap_or_default();

    let pictured = || drawn.iter().chain(solid.iter().filter(|_| settings.tile_alpha));
    let cells = || pictured().flat_map(|layer| &layer.cells);
    let sheets = Sheets::read(&map, cells().map(|cell| cell.1), files)?;
    let mut ignored = if settings.layers.is_empty() { sifted.ignored } else { Vec::new() };
    if cells().any(|&(cell, tile)| sheets.stamp(cell, tile).is_none()) {
        ignored.push("the looks of tiles that their tileset does not have");
    }

    let (mut level, area) = trace(&map, &solid, &sheets, settings)?;
    level.warnings.extend((!ignored.is_empty()).then_some(LevelWarning::Ignored(ignored)));
    let whole_cells = if settings.tile_alpha { &[] } else { &solid[..] };
    let picture = has_look.then(|| draw(area, whole_cells, &drawn, &sheets)).transpose()?;
    Ok((level, picture))
}

/// The level, and where it lies in the map's pixels.
fn trace(
    map: &Map,
    layers: &[&Layer],
    sheets: &Sheets,
    settings: &LevelSettings,
) -> Result<(Level, Area), LevelLoadError> {
    let cell = I64Vec2::new(map.tile_width.into(), map.tile_height.into());
    let page = I64Vec2::new(map.width.into(), map.height.into()) * cell;
    let cells = || layers.iter().flat_map(|layer| &layer.cells);
    let areas = || {
        cells().filter_map(|&(cell, tile)| match settings.tile_alpha {
            true => sheets.stamp(cell, tile).map(|stamp| stamp.target),
            false => Some(cell),
        })
    };
    let whole = (!map.infinite()).then_some(Area { min: I64Vec2::ZERO, size: page });
    let corners = areas().chain(whole).map(|it| (it.min, it.min + it.size));
    let (min, max) =
        corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((I64Vec2::ZERO, cell));
    // The coarsest grid that has the corners of all cells, however their layers are shifted.
    let shifts = layers.iter().filter_map(|layer| Some(layer.cells.first()?.0.min));
    let pitch = shifts.fold(cell, |it, shift| I64Vec2::new(gcd(it.x, shift.x), gcd(it.y, shift.y)));
    let area = Area { min, size: max - min };
    let screen = Screen { area, pitch: if settings.tile_alpha { I64Vec2::ONE } else { pitch } };

    let [columns, rows] = screen.size().to_array().map(|it| it.try_into().unwrap_or(u32::MAX));
    let mut grid = vec![MaterialId::AIR; Pixels::byte_count(columns, rows)? / 4];
    check_cover(&screen, areas())?;
    let least = match settings.solid {
        Solid::Alpha(share) => (share * 255.0).ceil() as u8,
        _ => 128,
    };
    let mut has_property = false;
    for &(cell, tile) in cells() {
        let own = material(map, tile)?;
        has_property |= own.is_some();
        match own.unwrap_or(MaterialId::GROUND) {
            MaterialId::AIR => {}
            own if !settings.tile_alpha => screen.fill(&mut grid, cell, own),
            own => sheets.stamp(cell, tile).iter().for_each(|stamp| {
                screen.visit(stamp, |at, texel| {
                    grid[at] = if texel[3] >= least { own } else { grid[at] }
                });
            }),
        }
    }

    // The anchor is a point of the map's own rectangle, so that it stays put as tiles are added.
    let anchor = (DVec2::from(settings.anchor) + 0.5) * page.as_dvec2();
    let anchor = anchor + DVec2::new(-min.x as f64, (max.y - page.y) as f64);
    let placed =
        settings.clone().with_anchor(anchor / area.size.max(I64Vec2::ONE).as_dvec2() - 0.5);
    let mut level =
        Level::from_grid(columns as usize, &grid, screen.pitch.as_uvec2().into(), &placed)?
            .check_for_air();
    level.warnings.extend(settings.unused(&["layers", "tile_alpha", "material_property"]));
    let unused = settings.material_property.clone().filter(|_| !has_property);
    level.warnings.extend(unused.map(LevelWarning::UnusedProperty));
    Ok((level, area))
}

/// The cells of `whole_cells` are solid even where their tiles are clear, which must not show.
fn draw(
    area: Area,
    whole_cells: &[&Layer],
    drawn: &[&Layer],
    sheets: &Sheets,
) -> Result<Rgba, LevelLoadError> {
    let mut mosaic = Mosaic::new(area)?;
    let stamps = || {
        let cells =
            drawn.iter().flat_map(|layer| layer.cells.iter().map(|cell| (cell, layer.tint)));
        cells.filter_map(|(&(cell, tile), tint)| Some((sheets.stamp(cell, tile)?, tint)))
    };
    let cells = || whole_cells.iter().flat_map(|layer| &layer.cells).map(|cell| cell.0);
    check_cover(&mosaic.screen, stamps().map(|it| it.0.target).chain(cells()))?;
    cells().for_each(|cell| mosaic.clear(cell));
    stamps().for_each(|(stamp, tint)| mosaic.draw(&stamp, tint));
    Ok(mosaic.picture)
}

fn check_cover(screen: &Screen, areas: impl Iterator<Item = Area>) -> Result<(), LevelLoadError> {
    let pixels = |area: Area| (area.size.as_dvec2() / screen.pitch.as_dvec2()).element_product();
    if areas.map(pixels).sum::<f64>() > MAX_COVER {
        return Err(invalid(format!(
            "its tiles together are past the limit of {MAX_COVER} pixels"
        )));
    }
    Ok(())
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
