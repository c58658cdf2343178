//! One-shot clipping of shapes, with no stored terrain.

use crate::edit::{Brush, Edit};
use crate::terrain::Terrain;
use crate::values::{Error, MaterialId, Polygon, Surface};

/// What is inside `subject` and outside `clip`.
///
/// This, [`union`] and [`intersection`] round to the default grid of 1/256. For another step, make
/// the same edits to a [`Terrain::with_scale`].
///
/// ```
/// use terrain_core::{Brush, difference};
///
/// let slab = Brush::rectangle([0.0, 0.0], [10.0, 10.0], 0.0);
/// let window = Brush::rectangle([0.0, 0.0], [2.0, 2.0], 0.0);
/// let result = difference(slab, window)?;
/// assert_eq!((result[0].area(), result[0].holes.len()), (96.0, 1));
/// # Ok::<(), terrain_core::Error>(())
/// ```
///
/// # Errors
/// As for [`Terrain::edit`].
pub fn difference(
    subject: impl Into<Brush>,
    clip: impl Into<Brush>,
) -> Result<Vec<Polygon>, Error> {
    once(subject.into(), &Edit::carve(clip.into()))
}

/// What is inside either shape.
///
/// # Errors
/// As for [`Terrain::edit`].
pub fn union(subject: impl Into<Brush>, clip: impl Into<Brush>) -> Result<Vec<Polygon>, Error> {
    once(
        subject.into(),
        &Edit::add(clip.into(), MaterialId::GROUND).with_surface(Surface::Original),
    )
}

/// What is inside both shapes.
///
/// # Errors
/// As for [`Terrain::edit`].
pub fn intersection(
    subject: impl Into<Brush>,
    clip: impl Into<Brush>,
) -> Result<Vec<Polygon>, Error> {
    once(subject.into(), &Edit::keep(clip.into()))
}

fn once(subject: Brush, edit: &Edit) -> Result<Vec<Polygon>, Error> {
    let mut terrain = Terrain::from_brush(subject)?;
    terrain.edit(edit)?;
    Ok(terrain.polygons())
}
