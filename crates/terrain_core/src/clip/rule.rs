//! What an edit does to each material.

use crate::edit::{Action, Edit, Settings};
use crate::grid::Sides;
use crate::values::{Error, FillRule, MaterialId, MaterialSet, Surface};

/// Which winding numbers are inside.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fill {
    Rule(FillRule),
    Positive,
}

/// Every edit is one operation: inside the brush, or outside it, some materials become another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub fill: Fill,
    pub outside: bool,
    pub affected: MaterialSet,
    pub target: MaterialId,
    /// What each material becomes instead of the target, if a carve meets a terrain with wear.
    pub wear: Option<[MaterialId; 256]>,
    pub surface: Surface,
}

impl Rule {
    /// Turns everything with a positive winding number into `target`.
    pub fn overwrite(target: MaterialId) -> Self {
        Self {
            fill: Fill::Positive,
            outside: false,
            affected: MaterialSet::ALL,
            target,
            wear: None,
            surface: Surface::Cut,
        }
    }

    pub fn new(edit: &Edit, settings: &Settings) -> Result<Self, Error> {
        edit.check_action()?;
        let mut affected =
            edit.only.as_ref().map_or(MaterialSet::ALL, |only| only.iter().copied().collect());
        for &(material, hardness) in &settings.hardness {
            if !edit.breaks(hardness) {
                affected.remove(material);
            }
        }
        let (target, surface) = match edit.action() {
            Action::Carve | Action::Keep => (MaterialId::AIR, Surface::Cut),
            Action::Add(material) => {
                affected = affected
                    .contains(MaterialId::AIR)
                    .then_some(MaterialId::AIR)
                    .into_iter()
                    .collect();
                (material, Surface::Added)
            }
            Action::Paste => (MaterialId::GROUND, Surface::Added),
            Action::Slice | Action::Shatter | Action::Loosen => (MaterialId::AIR, Surface::Broken),
            Action::Replace(material) => (material, Surface::Added),
            Action::Paint(material) => {
                affected.remove(MaterialId::AIR);
                (material, Surface::Original)
            }
        };
        let wear = (edit.action() == Action::Carve && !settings.wear.is_empty()).then(|| {
            let mut wear = [MaterialId::AIR; 256];
            settings.wear.iter().for_each(|&(from, to)| wear[usize::from(from.0)] = to);
            wear
        });
        Ok(Self {
            wear,
            fill: Fill::Rule(edit.brush().fill()),
            outside: edit.action() == Action::Keep,
            affected,
            target,
            surface: edit.surface.unwrap_or(surface),
        })
    }

    /// Whether the edit acts where the brush has this winding number.
    pub fn acts(&self, winding: i32) -> bool {
        let inside = match self.fill {
            Fill::Rule(fill) => fill.contains(winding),
            Fill::Positive => winding > 0,
        };
        inside != self.outside
    }

    /// What `material` becomes where the edit acts.
    pub fn convert(&self, material: MaterialId) -> MaterialId {
        let target = self.wear.as_ref().map_or(self.target, |wear| wear[usize::from(material.0)]);
        if self.affected.contains(material) { target } else { material }
    }

    pub fn apply(&self, material: MaterialId, winding: i32) -> MaterialId {
        if self.acts(winding) { self.convert(material) } else { material }
    }

    /// What becomes of an edge with the edit acting on both sides, or `None` if it is gone.
    pub fn convert_sides(&self, old: Sides) -> Option<Sides> {
        self.sides(old, self.convert(old.left), self.convert(old.right))
    }

    /// The sides of an edge that was `old` and now has these materials, or `None` if it is gone.
    pub fn sides(&self, old: Sides, left: MaterialId, right: MaterialId) -> Option<Sides> {
        old.changed(left, right, self.surface)
    }
}
