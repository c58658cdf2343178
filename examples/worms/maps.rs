//! The levels that can be played.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::rules::Stage;

/// Why the game cannot start, for the person who started it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub const BEDROCK: MaterialId = Generator::BEDROCK;
/// The colour of bedrock in a mask.
pub const MASK: [u8; 3] = [255, 0, 0];

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum Map {
    #[default]
    Islands,
    Caverns,
    Lighthouse,
    Canyon,
    /// The one given with `--level`.
    #[value(skip)]
    File,
}

/// The levels that come from files, each traced once.
#[derive(Resource, Default)]
pub struct Atlas {
    pub file: Option<Level>,
    lighthouse: Option<Level>,
    canyon: Option<Level>,
    /// The files of [`Map::File`], for guests.
    #[cfg(not(target_family = "wasm"))]
    pub files: Option<Files>,
    /// What a host has sent, for the next match.
    pub received: Option<Stage>,
}

/// The bytes of a level's file and of its mask.
#[cfg(not(target_family = "wasm"))]
pub type Files = (Vec<u8>, Option<Vec<u8>>);

pub fn bedrock(color: [u8; 3]) -> LevelSettings {
    LevelSettings::default().with_material(color, BEDROCK, Hardness::Indestructible)
}

impl Atlas {
    /// Reads [`Map::File`]. Red in its mask is bedrock, as in Hedgewars.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_file(
        path: &std::path::Path,
        mask: Option<&std::path::Path>,
    ) -> Result<Self, Error> {
        let settings = match mask {
            Some(mask) => LevelLoaderSettings::from(bedrock(MASK))
                .with_mask(std::path::absolute(mask)?.to_string_lossy()),
            None => LevelLoaderSettings::default(),
        };
        let level = Level::from_file(path, &settings)?;
        for warning in &level.warnings {
            eprintln!("warning: {}: {warning}", path.display());
        }
        Stage::new(level.terrain.clone(), level.bounds, false)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let files = (std::fs::read(path)?, mask.map(std::fs::read).transpose()?);
        Ok(Self { file: Some(level), files: Some(files), ..default() })
    }

    pub fn maps(&self) -> Vec<Map> {
        let built_in = [Map::Islands, Map::Caverns, Map::Lighthouse, Map::Canyon];
        built_in.into_iter().chain(self.file.as_ref().map(|_| Map::File)).collect()
    }

    pub fn stage(&mut self, map: Map, seed: u64) -> Result<Stage, Error> {
        if let Some(stage) = self.received.take() {
            return Ok(stage);
        }
        if let Some(level) = self.level(map)? {
            return Stage::new(level.terrain.clone(), level.bounds, false);
        }
        let roofed = map == Map::Caverns;
        let generator = if roofed { Generator::caverns(seed) } else { Generator::islands(seed) };
        let generator = generator.with_size((2000.0, 900.0));
        let Bounds { min, max } = generator.bounds();
        Stage::new(generator.generate()?.into(), Rect::from_corners(min.into(), max.into()), roofed)
    }

    /// The level behind `map`, or `None` if it is generated or a host's came without its picture.
    pub fn level(&mut self, map: Map) -> Result<Option<&mut Level>, Error> {
        Ok(match map {
            Map::Islands | Map::Caverns => None,
            Map::File => self.file.as_mut(),
            Map::Lighthouse => {
                if self.lighthouse.is_none() {
                    let picture = include_bytes!("../../assets/levels/lighthouse.png");
                    let mask = include_bytes!("../../assets/levels/lighthouse_mask.png");
                    let settings = bedrock(MASK);
                    self.lighthouse = Some(Level::from_bytes(picture, Some(mask), &settings)?);
                }
                self.lighthouse.as_mut()
            }
            Map::Canyon => {
                if self.canyon.is_none() {
                    let drawing = include_bytes!("../../assets/levels/canyon.svg");
                    self.canyon =
                        Some(Level::from_bytes(drawing, None, &bedrock([0x33, 0x28, 0x3a]))?);
                }
                self.canyon.as_mut()
            }
        })
    }
}
