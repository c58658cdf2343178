//! How one cell differs from what was built.

use std::cmp::Ordering;

use bevy::math::IRect;
use terrain_core::cells::Border;
#[cfg(feature = "render")]
use {smallvec::SmallVec, terrain_core::MaterialId};

use super::square::around;

pub(crate) struct Change {
    pub cell: usize,
    /// Sorted.
    pub removed: Vec<Border>,
    /// Sorted.
    pub added: Vec<Border>,
    /// Around all that changed.
    pub bounds: IRect,
    /// Whether, for all that a neighbour knows, anything in the cell may have.
    pub is_unrecorded: bool,
}

impl Change {
    /// `None` if the sorted borders are the same, unless the cell is `unrecorded`.
    pub(super) fn between(
        cell: usize,
        old: &[Border],
        new: &[Border],
        unrecorded: Option<IRect>,
    ) -> Option<Self> {
        let (mut removed, mut added, mut rest) = (Vec::new(), Vec::new(), (old, new));
        while let ([was, older @ ..], [is, newer @ ..]) = rest {
            match if was == is { Ordering::Equal } else { was.cmp(is) } {
                Ordering::Equal => rest = (older, newer),
                Ordering::Less => {
                    removed.push(*was);
                    rest.0 = older;
                }
                Ordering::Greater => {
                    added.push(*is);
                    rest.1 = newer;
                }
            }
        }
        removed.extend(rest.0);
        added.extend(rest.1);
        let bounds = unrecorded.or(around(removed.iter().chain(&added).map(|it| it.span)))?;
        Some(Self { cell, removed, added, bounds, is_unrecorded: unrecorded.is_some() })
    }

    /// The borders that came or went.
    pub fn borders(&self) -> impl Iterator<Item = &Border> {
        self.removed.iter().chain(&self.added)
    }

    /// The materials that those are around.
    #[cfg(feature = "render")]
    pub fn materials(&self) -> SmallVec<[MaterialId; 8]> {
        let runs = [&self.removed, &self.added].map(|it| it.chunk_by(|p, q| p.left == q.left));
        let mut materials: SmallVec<_> =
            runs.into_iter().flatten().map(|run| run[0].left).collect();
        materials.sort_unstable();
        materials.dedup();
        materials
    }

    /// Around the borders that came or went and `count`.
    pub fn bounds_of(&self, count: impl Fn(&Border) -> bool) -> Option<IRect> {
        match self.is_unrecorded {
            true => Some(self.bounds),
            false => around(self.borders().filter(|it| count(it)).map(|it| it.span)),
        }
    }
}

pub(crate) fn is_surface(border: &Border) -> bool {
    !border.right.is_solid()
}

/// Those of some sorted borders that are around `material`.
#[cfg(feature = "render")]
pub(crate) fn of_material(borders: &[Border], material: MaterialId) -> &[Border] {
    let rest = &borders[borders.partition_point(|it| it.left < material)..];
    &rest[..rest.partition_point(|it| it.left == material)]
}
