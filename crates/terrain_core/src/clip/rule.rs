//! What an edit does to each material.

use crate::edit::{Action, Edit};
use crate::grid::Sides;
use crate::values::{Error, FillRule, Hardness, MaterialId, MaterialSet, Surface};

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
            surface: Surface::Cut,
        }
    }

    pub fn new(edit: &Edit, hardness: &[(MaterialId, Hardness)]) -> Result<Self, Error> {
        edit.check_action()?;
        let mut affected =
            edit.only.as_ref().map_or(MaterialSet::ALL, |only| only.iter().copied().collect());
        for &(material, hardness) in hardness {
            if !matches!(hardness, Hardness::Breakable(needed) if edit.power.is_none_or(|power| power >= needed))
            {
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
            Action::Replace(material) => (material, Surface::Added),
            Action::Paint(material) => {
                affected.remove(MaterialId::AIR);
                (material, Surface::Original)
            }
        };
        Ok(Self {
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
            Fill::Rule(FillRule::NonZero) => winding != 0,
            Fill::Rule(FillRule::EvenOdd) => winding & 1 != 0,
            Fill::Positive => winding > 0,
        };
        inside != self.outside
    }

    /// What `material` becomes where the edit acts.
    pub fn convert(&self, material: MaterialId) -> MaterialId {
        if self.affected.contains(material) { self.target } else { material }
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
        let surface = if left.is_solid() && right.is_solid() {
            Surface::Original
        } else if old.is_exposed() && old.left.is_solid() == left.is_solid() {
            old.surface
        } else {
            self.surface
        };
        (left != right).then_some(Sides { left, right, surface })
    }
}
