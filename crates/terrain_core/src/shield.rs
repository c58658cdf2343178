//! Edits that do not reach behind what they cannot break.
//!
//! Each hard edge that faces the blast casts a shadow. The brush less all shadows is worked out once,
//! on a grid of its own, and becomes the brush of an ordinary edit.

use crate::edit::{Action, Brush, Edit};
use crate::limits::Limits;
use crate::terrain::Terrain;
use crate::values::{Affine, Bounds, Error, FillRule, MaterialId, Point};

/// Into how many steps the brush's width is divided.
const STEPS: f64 = 16384.0;

impl Edit {
    /// Cuts the brush down to what is in sight of its middle, past materials that are too hard for the
    /// edit's power. A middle inside such a material counts as being just outside it, on the nearest
    /// side.
    ///
    /// Each terrain comes with its map to the space that the edit is in. The result is a plain edit,
    /// and is the same edit if nothing is in the way, or if it keeps, slices, shatters or pastes a terrain.
    ///
    /// ```
    /// use terrain_core::{Affine, Brush, Edit, Hardness, MaterialId, Terrain};
    ///
    /// let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 100.0))?;
    /// terrain.edit(&Edit::paint(Brush::rectangle([10.0, 0.0], [2.0, 80.0], 0.0), MaterialId(2)))?;
    /// terrain.set_hardness(MaterialId(2), Hardness::Indestructible)?;
    /// let blast = Edit::carve(Brush::circle([0.0, 0.0], 30.0));
    /// terrain.edit(&blast.shielded_by([(&terrain, Affine::IDENTITY)])?)?;
    /// assert!(terrain.material_at([20.0, 0.0]).is_solid());
    /// assert!(!terrain.material_at([-20.0, 0.0]).is_solid());
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Terrain::edit`].
    pub fn shielded_by<'a>(
        self,
        terrains: impl IntoIterator<Item = (&'a Terrain, Affine)>,
    ) -> Result<Self, Error> {
        self.shielded_within(Limits::default(), terrains)
    }

    /// The same, with limits on the work of finding the shadows. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub fn shielded_within<'a>(
        self,
        limits: Limits,
        terrains: impl IntoIterator<Item = (&'a Terrain, Affine)>,
    ) -> Result<Self, Error> {
        self.check_action()?;
        let is_region = match self.action() {
            Action::Paste => self.brush().stamp().is_none(),
            action => !matches!(action, Action::Keep | Action::Slice | Action::Shatter),
        };
        let Some(bounds) = self.brush().bounds()?.filter(|_| is_region) else { return Ok(self) };
        let width = bounds.size().length();
        let step = (width / STEPS).clamp(1e-9, 1e9);
        let (mut walls, mut is_buried, mut margin) = (Vec::new(), false, 4.0 * step);
        for (terrain, map) in terrains {
            let Some(inverse) = map.inverse() else { continue };
            let is_hard = |material: MaterialId| !self.breaks(terrain.hardness(material));
            let local = Bounds::around(bounds.corners().map(|corner| inverse.apply(corner)));
            let before = walls.len();
            for edge in local.into_iter().flat_map(|local| terrain.edges_in(local)) {
                let (a, b) = (map.apply(edge.a), map.apply(edge.b));
                if is_hard(edge.left) != is_hard(edge.right) {
                    let is_forwards = is_hard(edge.left) == (map.determinant() > 0.0);
                    walls.extend(within(if is_forwards { [a, b] } else { [b, a] }, bounds));
                }
            }
            is_buried |= is_hard(terrain.material_at(inverse.apply(bounds.center())));
            if walls.len() > before {
                margin =
                    margin.max(2.0 * terrain.step() * map.x_axis.length().max(map.y_axis.length()));
            }
        }
        // Edges come in an order that depends on history.
        walls.sort_unstable_by_key(|[a, b]| [a.x, a.y, b.x, b.y].map(f64::to_bits));
        let Some(eye) = eye(bounds.center(), &walls, is_buried, margin) else { return Ok(self) };
        // A shadow starts a little way into its wall, so that rounding leaves no skin on that.
        let margin = margin.min(width);
        let shadow = |&[a, b]: &[Point; 2]| {
            let (a, b) = (a - eye, b - eye);
            let (to_a, to_b) = (a / a.length(), b / b.length());
            let between = (to_b - to_a).perp() / (to_b - to_a).length();
            let far = [to_b, between, to_a].map(|way| way * (3.0 * width));
            let ring = [a + to_a * margin, b + to_b * margin, far[0], far[1], far[2]];
            (a.cross(b) < 0.0 && between.is_finite()).then_some(ring)
        };

        let mut seen = Terrain::with_step(step)?;
        let brush =
            self.brush().clone().transformed(Affine { translation: -eye, ..Affine::IDENTITY });
        // This grid's cells are not the terrain's.
        let limits = limits.with_cells(u64::MAX);
        seen.edit_within(&Self::add(brush, MaterialId::GROUND), limits)?;
        let shadows = Brush::rings(walls.iter().filter_map(shadow), FillRule::NonZero);
        seen.edit_within(&Self::carve(shadows), limits)?;
        let polygons = seen.polygons();
        let rings = polygons.iter().flat_map(|polygon| polygon.rings());
        let rings = rings.map(|ring| ring.iter().map(|&point| point + eye));
        Ok(self.with_brush(Brush::rings(rings, FillRule::NonZero)))
    }
}

/// Where the blast looks from, at least `margin` outside the nearest wall. Walls are hard on their left.
fn eye(center: Point, walls: &[[Point; 2]], is_buried: bool, margin: f64) -> Option<Point> {
    let nearest = walls.iter().map(|&[a, b]| {
        let at = a + (b - a) * ((center - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0);
        (at, (at - center).length(), -(b - a).perp() / (b - a).length())
    });
    let (at, distance, normal) = nearest.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(match is_buried {
        _ if distance < margin => at + normal * margin,
        true => at + (at - center) * (margin / distance),
        false => center,
    })
}

/// The part of a segment in a box, unless that is a point or nothing.
fn within([a, b]: [Point; 2], Bounds { min, max }: Bounds) -> Option<[Point; 2]> {
    let (mut from, mut to) = (0.0_f64, 1.0_f64);
    for (start, run, low, high) in [(a.x, b.x - a.x, min.x, max.x), (a.y, b.y - a.y, min.y, max.y)]
    {
        if run != 0.0 {
            let (first, second) = ((low - start) / run, (high - start) / run);
            (from, to) = (from.max(first.min(second)), to.min(first.max(second)));
        } else if !(low..=high).contains(&start) {
            return None;
        }
    }
    let ends = [a + (b - a) * from, if to < 1.0 { a + (b - a) * to } else { b }];
    (from < to && (ends[1] - ends[0]).length() > 0.0).then_some(ends)
}
