//! The levels that can be played.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::rules::Stage;

/// Why the game cannot start, for the person who started it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub const BEDROCK: MaterialId = Generator::BEDROCK;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
    file: Option<Level>,
    lighthouse: Option<Level>,
    canyon: Option<Level>,
}

impl Atlas {
    /// Reads [`Map::File`]. Red in its mask is bedrock, as in Hedgewars.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_file(
        path: &std::path::Path,
        mask: Option<&std::path::Path>,
    ) -> Result<Self, Error> {
        let red =
            LevelSettings::default().with_material([255, 0, 0], BEDROCK, Hardness::Indestructible);
        let settings = match mask {
            Some(mask) => LevelLoaderSettings::from(red)
                .with_mask(std::path::absolute(mask)?.to_string_lossy()),
            None => LevelLoaderSettings::default(),
        };
        let level = Level::from_file(path, &settings)?;
        for warning in &level.warnings {
            eprintln!("warning: {}: {warning}", path.display());
        }
        Stage::new(level.terrain.clone(), level.bounds, false)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { file: Some(level), ..default() })
    }

    pub fn maps(&self) -> Vec<Map> {
        let built_in = [Map::Islands, Map::Caverns, Map::Lighthouse, Map::Canyon];
        built_in.into_iter().chain(self.file.as_ref().map(|_| Map::File)).collect()
    }

    pub fn stage(&mut self, map: Map, seed: u64) -> Result<Stage, Error> {
        if let Some(level) = self.level(map)? {
            return Stage::new(level.terrain.clone(), level.bounds, false);
        }
        let roofed = map == Map::Caverns;
        let generator = if roofed { Generator::caverns(seed) } else { Generator::islands(seed) };
        let generator = generator.with_size((2000.0, 900.0));
        let Bounds { min, max } = generator.bounds();
        Stage::new(generator.generate()?.into(), Rect::from_corners(min.into(), max.into()), roofed)
    }

    /// The level behind `map`, or `None` if it is generated.
    pub fn level(&mut self, map: Map) -> Result<Option<&mut Level>, Error> {
        let bedrock = |color| {
            LevelSettings::default().with_material(color, BEDROCK, Hardness::Indestructible)
        };
        Ok(match map {
            Map::Islands | Map::Caverns => None,
            Map::File => Some(self.file.as_mut().ok_or("no level was given")?),
            Map::Lighthouse => {
                if self.lighthouse.is_none() {
                    let picture = include_bytes!("../../assets/levels/lighthouse.png");
                    let mask = include_bytes!("../../assets/levels/lighthouse_mask.png");
                    let settings = bedrock([255, 0, 0]);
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
