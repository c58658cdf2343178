//! Sending a level.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::maps::{Atlas, Error, Files, MASK, Map, bedrock};
use crate::rules::{Arena, Stage};
use crate::setup::Setup;

/// A level as a host sends it. It is played as the host's terrain is, and its files only give the picture.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Parcel {
    map: Map,
    terrain: Terrain,
    page: Rect,
    roofed: bool,
    files: Option<Files>,
}

impl Parcel {
    /// That of a match which has just begun on `ground`. Files of over `most` bytes are left out.
    pub fn of(world: &World, ground: Entity, most: usize) -> Result<Self, Error> {
        let (map, arena) = (world.resource::<Setup>().map, world.resource::<Arena>());
        let fits = |(file, mask): &&Files| file.len() + mask.as_ref().map_or(0, Vec::len) <= most;
        let files =
            world.resource::<Atlas>().files.as_ref().filter(|_| map == Map::File).filter(fits);
        let terrain = world.get::<Terrain>(ground).ok_or("there is no ground")?.clone();
        Ok(Self { map, terrain, page: arena.page, roofed: arena.roofed, files: files.cloned() })
    }

    /// Makes it the atlas's next [`stage`](Atlas::stage).
    pub fn unpack(self, atlas: &mut Atlas) -> Result<Map, Error> {
        let Self { map, terrain, page, roofed, files } = self;
        atlas.received = Some(Stage::new(terrain, page, roofed)?);
        if map == Map::File {
            atlas.file = files.as_ref().and_then(|(file, mask)| {
                let settings = if mask.is_some() { bedrock(MASK) } else { default() };
                Level::from_bytes(file, mask.as_deref(), &settings).ok()
            });
            atlas.files = files;
        }
        Ok(map)
    }
}
