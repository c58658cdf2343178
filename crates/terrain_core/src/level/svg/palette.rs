//! Gives each fill colour of a drawing a material.

use crate::level::LevelSettings;
use crate::level::settings::color_distance;
use crate::values::MaterialId;

pub(super) struct Palette {
    /// Those of the settings, then the others in the order in which they were met.
    pub colors: Vec<(MaterialId, [u8; 3])>,
    /// Whether a colour had to share the material of another.
    pub overflowed: bool,
    /// Which colours of the settings have been met.
    pub used: Vec<bool>,
}

impl Palette {
    pub fn new(settings: &LevelSettings) -> Self {
        let colors = settings.materials.iter().map(|entry| (entry.material, entry.color)).collect();
        Self { colors, overflowed: false, used: vec![false; settings.materials.len()] }
    }

    /// A new colour gets the lowest free id, or the nearest colour's when none is left.
    pub fn material(&mut self, color: [u8; 3]) -> MaterialId {
        if let Some(index) = self.colors.iter().position(|entry| entry.1 == color) {
            self.used.get_mut(index).into_iter().for_each(|used| *used = true);
            return self.colors[index].0;
        }
        let is_free = |id: &MaterialId| self.colors.iter().all(|entry| entry.0 != *id);
        if !self.overflowed
            && let Some(free) = (1..=u8::MAX).map(MaterialId).find(is_free)
        {
            self.colors.push((free, color));
            return free;
        }
        self.overflowed = true;
        let solid = self.colors.iter().filter(|entry| entry.0 != MaterialId::AIR);
        let nearest = solid.min_by_key(|entry| color_distance(entry.1, color));
        nearest.map_or(MaterialId::GROUND, |entry| entry.0)
    }

    /// One colour for each solid material.
    pub fn into_colors(mut self) -> Vec<(MaterialId, [u8; 3])> {
        self.colors.retain(|entry| entry.0 != MaterialId::AIR);
        self.colors.sort_by_key(|entry| entry.0.0);
        self.colors.dedup_by_key(|entry| entry.0);
        self.colors
    }
}
