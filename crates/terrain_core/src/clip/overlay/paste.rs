//! Copying solid out of an index, and pasting it into one.

use super::arrangement::{Arrangement, Label};
use super::drawing::{Drawing, Ink};
use crate::clip::rule::Rule;
use crate::edit::{Brush, Edit, StampRing};
use crate::grid::Grid;
use crate::index::{Diff, Index};
use crate::limits::{Cost, Limits};
use crate::values::{Error, MaterialId, MaterialSet, Surface};

/// The solid inside `brush`, with `surface` where the brush cuts it.
pub(crate) fn extract(
    index: &Index,
    grid: Grid,
    brush: &Brush,
    surface: Surface,
) -> Result<Index, Error> {
    let mut drawing = Drawing::of(brush, grid, Ink::OUTLINE, Limits::default())?;
    let all = Arrangement::new(index, drawing.window(index), &mut drawing)?;
    let kept = |label: Label| match brush.fill().contains(label.winding) {
        true => label.material,
        false => MaterialId::AIR,
    };
    let survivors = all.links.iter().filter_map(|link| {
        Some(link.with(link.edge.sides.changed(kept(link.left()), kept(link.right()), surface)?))
    });
    let mut survivors = survivors.collect();
    all.rejoin(&mut survivors);
    Ok(Index::from_edges(survivors.into_iter().map(|kept| kept.edge)))
}

/// What pasting `stamp`, which is the brush of `edit`, does to the index.
pub(crate) fn paste(
    index: &Index,
    grid: Grid,
    (edit, rule): (&Edit, &Rule),
    stamp: &[StampRing],
    limits: Limits,
) -> Result<(Diff, Cost), Error> {
    let (brush, mut drawing) = (edit.brush(), Drawing::new(limits));
    let turn = if brush.transform().is_some_and(|it| it.determinant() < 0.0) { -1 } else { 1 };
    for ring @ StampRing { material, points } in stamp {
        ring.check()?;
        let Some(&(last, mut surface)) = points.last() else { continue };
        let (weight, mut from) = (turn * i32::from(material.0), grid.round(brush.place(last))?);
        for &(point, next) in points {
            let to = grid.round(brush.place(point))?;
            drawing.line(from, to, Ink { turn, weight, is_cut: false, surface })?;
            (from, surface) = (to, next);
        }
    }
    let all = Arrangement::new(index, drawing.window(index), &mut drawing)?;

    // Rounding the stamp's points can fold a sliver over, where the sum is no material of the stamp's.
    let known: MaterialSet = stamp.iter().map(|ring| ring.material).collect();
    let pasted = |Label { material, winding, weight }| {
        if winding <= 0 || !rule.affected.contains(material) {
            return material;
        }
        let mean = u8::try_from(weight / winding).ok().map(MaterialId);
        mean.filter(|&mean| known.contains(mean)).unwrap_or(stamp[0].material)
    };
    let diff = all.diff(|_, link| {
        let surface = edit.surface.unwrap_or(link.ink.surface);
        link.edge.sides.changed(pasted(link.left()), pasted(link.right()), surface)
    });
    Ok((diff, all.cost))
}
