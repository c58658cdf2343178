//! The line along every surface, as shapes for bevy_prototype_lyon.
//!
//! A run of surfaces is stroked with flat ends, and a wedge fills the bend to the next. Round ends
//! would overlap at each cell's wall, which shows in a translucent line.

use bevy::math::{DVec2, IRect, IVec2};
use bevy::prelude::{Color, Mesh};
use bevy_prototype_lyon::prelude::{LineJoin, Shape, Stroke, StrokeOptions};
use lyon_tessellation::math::point as lyon_point;
use lyon_tessellation::path::Path;
use smallvec::SmallVec;
use terrain_core::cells::{Border, Span};
use terrain_core::{Bounds, Point, Terrain};

use super::batches::{RimShape, Run};
use super::buffers::Buffers;
use crate::render::outliner::tessellate;
use crate::tiles::point;

/// The widest angle of one triangle of a round bend.
const WEDGE: f64 = 0.9;

pub(super) struct Outline<'a> {
    pub terrain: &'a Terrain,
    /// In grid steps.
    pub width: f64,
    pub is_mitred: bool,
}

impl RimShape for Outline<'_> {
    fn lies_on(&self, _: &Border) -> bool {
        self.width > 0.0
    }

    fn affected_by(&self, area: IRect) -> IRect {
        area
    }

    fn draw(&self, runs: &[Run], triangles: &mut Buffers) {
        // lyon works in f32, in which points relative to the cell are exact.
        let origin = IVec2::from(runs[0].spans[0][0]);
        let to_lyon = |[x, y]: [i32; 2]| lyon_point((x - origin.x) as f32, (y - origin.y) as f32);
        let mut path = Path::builder();
        path.reserve(runs.iter().map(|run| run.spans.len() + 1).sum(), 0);
        for &Run { spans, next } in runs {
            let (start, last) = (spans[0][0], spans[spans.len() - 1]);
            let is_loop = last[1] == start;
            path.begin(to_lyon(start));
            for span in &spans[..spans.len() - usize::from(is_loop)] {
                path.line_to(to_lyon(span[1]));
            }
            path.end(is_loop);
            if !is_loop {
                self.bend(last, next, triangles);
            }
        }

        let width = self.width as f32;
        let join = if self.is_mitred { LineJoin::Miter } else { LineJoin::Round };
        let options =
            StrokeOptions::tolerance(width / 16.0).with_line_width(width).with_line_join(join);
        let mut shape = Shape::default();
        (shape.path, shape.stroke) = (path.build(), Some(Stroke { options, color: Color::WHITE }));
        if let Some(mesh) = tessellate(shape)
            && let Some(points) =
                mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3())
            && let Some(indices) = mesh.indices()
        {
            let (origin, step) = (Point::from(origin.as_dvec2()), self.terrain.step());
            let place = |&[x, y, _]: &[f32; 3]| (origin + Point::new(x.into(), y.into())) * step;
            triangles.push(points.iter().map(place), indices.iter().map(|index| index as u32));
        }
    }
}

impl Outline<'_> {
    /// Fills the outside of the bend from `last` to the surface that follows it.
    fn bend(&self, last: Span, next: Option<Span>, triangles: &mut Buffers) {
        let step = self.terrain.step();
        let along = |[a, b]: Span| (IVec2::from(b) - IVec2::from(a)).as_dvec2();
        let joint = point(last[1], step);
        let after = next.map(along).or_else(|| {
            let mut edges = self.terrain.edges_in(Bounds::new(joint, joint));
            edges.find(|it| it.is_surface() && it.a == joint).map(|it| (it.b - it.a).into())
        });
        let angle = after.map_or(0.0, |after| along(last).angle_to(after));
        if angle.abs() < 1e-9 {
            return;
        }
        let first = -along(last).normalize().perp() * angle.signum() * self.width * step / 2.0;
        let is_mitred = self.is_mitred && angle.abs() < 2.0;
        let count = if is_mitred { 2.0 } else { (angle.abs() / WEDGE).ceil() };
        let spoke = |at: u32| {
            let length = if is_mitred && at == 1 { (angle / 2.0).cos().recip() } else { 1.0 };
            joint
                + Point::from(
                    DVec2::from_angle(angle * f64::from(at) / count).rotate(first) * length,
                )
        };
        let fan: SmallVec<[Point; 6]> =
            [joint].into_iter().chain((0..=count as u32).map(spoke)).collect();
        triangles.push_fan(&fan);
    }
}
