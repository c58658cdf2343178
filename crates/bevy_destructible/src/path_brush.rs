//! Brushes in the shape of lyon's paths.

use bevy::math::DVec2;
use lyon_tessellation::geom::{CubicBezierSegment, QuadraticBezierSegment, point};
use lyon_tessellation::path::{Event, Path};
use terrain_core::{Brush, FillRule};

/// Makes a [`Brush`] of a path, such as that of a bevy_prototype_lyon `Shape`.
pub trait PathBrush {
    /// Closes each subpath. A curve becomes edges within 1/1000 of its size.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_destructible::prelude::*;
    /// use bevy_destructible::terrain_core::FillRule;
    /// use bevy_prototype_lyon::prelude::Shape;
    ///
    /// fn stamp_out(shape: Single<&Shape>, mut explosions: MessageWriter<Explosion>) {
    ///     explosions.write(Edit::carve(Brush::from_path(&shape.path, FillRule::EvenOdd)).into());
    /// }
    /// ```
    fn from_path(path: &Path, fill: FillRule) -> Self;
}

impl PathBrush for Brush {
    fn from_path(path: &Path, fill: FillRule) -> Self {
        let mut rings = Vec::new();
        let mut ring = Vec::new();
        let at = |point: lyon_tessellation::math::Point| DVec2::new(point.x.into(), point.y.into());
        for event in path {
            match event {
                Event::Begin { at: to } | Event::Line { to, .. } => ring.push(at(to)),
                Event::Quadratic { from, ctrl, to } => {
                    let CubicBezierSegment { from, ctrl1, ctrl2, to } =
                        QuadraticBezierSegment { from, ctrl, to }.to_cubic();
                    flatten([from, ctrl1, ctrl2, to].map(at), &mut ring);
                }
                Event::Cubic { from, ctrl1, ctrl2, to } => {
                    flatten([from, ctrl1, ctrl2, to].map(at), &mut ring);
                }
                Event::End { .. } => rings.push(std::mem::take(&mut ring)),
            }
        }
        Self::rings(rings, fill)
    }
}

/// Appends all of the curve but its start.
fn flatten(points: [DVec2; 4], ring: &mut Vec<DVec2>) {
    let size: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    if !size.is_normal() {
        // Points that are not finite are refused when the brush is used.
        return ring.extend(&points[1..]);
    }
    let [from, ctrl1, ctrl2, to] =
        points.map(|it| (it - points[0]) / size).map(|it| point(it.x, it.y));
    CubicBezierSegment { from, ctrl1, ctrl2, to }.for_each_flattened(1e-3 / 3.0, &mut |line| {
        ring.push(points[0] + DVec2::new(line.to.x, line.to.y) * size);
    });
}
