//! The triangles of a rim in one cell, kept in batches of a few surfaces each, so that a change in a
//! crowded cell redoes only the batches near it.

use bevy::math::IRect;
use terrain_core::cells::{Border, Span, link};

use super::buffers::Buffers;
use crate::tiles::{Change, around, is_surface, rect, touch};

/// The most surfaces in a batch.
const SIZE: usize = 48;

#[derive(Default)]
pub(super) struct Batches(Vec<Batch>);

struct Batch {
    spans: Vec<Span>,
    bounds: IRect,
    triangles: Buffers,
}

/// Surfaces that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub spans: &'a [Span],
    /// The one after them, if it is known.
    pub next: Option<Span>,
}

/// Something that is drawn along surfaces.
pub(super) trait RimShape {
    fn lies_on(&self, border: &Border) -> bool;
    /// Around the surfaces that would be drawn differently after a change within `area`.
    fn affected_by(&self, area: IRect) -> IRect;
    fn draw(&self, runs: &[Run], triangles: &mut Buffers);
}

impl Batches {
    /// Follows the cell's `own` change, and changes of surfaces within `areas`, which must include
    /// that one's. Returns whether any triangles were made or dropped.
    pub fn update(&mut self, rim: &impl RimShape, own: Option<&Change>, areas: &[IRect]) -> bool {
        let is_stale = |batch: &mut Batch| {
            areas.iter().map(|&area| rim.affected_by(area)).any(|area| {
                touch(batch.bounds, area) && batch.spans.iter().any(|&it| touch(rect(it), area))
            })
        };
        let mut loose: Vec<Span> =
            self.0.extract_if(.., is_stale).flat_map(|it| it.spans).collect();
        let had_stale = !loose.is_empty();
        if let Some(Change { removed, added, .. }) = own {
            let rimmed = |it: &Border| (is_surface(it) && rim.lies_on(it)).then_some(it.span);
            let mut gone: Vec<Span> = removed.iter().filter_map(rimmed).collect();
            gone.sort_unstable();
            loose.retain(|span| gone.binary_search(span).is_err());
            loose.extend(added.iter().filter_map(rimmed));
        }
        if loose.is_empty() {
            return had_stale;
        }
        loose.sort_unstable();

        let (chains, mut runs, mut count) = (link(&loose), Vec::new(), 0);
        for chain in &chains {
            for (at, spans) in chain.chunks(SIZE).enumerate() {
                if count + spans.len() > SIZE {
                    self.push(rim, &std::mem::take(&mut runs));
                    count = 0;
                }
                runs.push(Run { spans, next: chain.get((at + 1) * SIZE).copied() });
                count += spans.len();
            }
        }
        self.push(rim, &runs);
        true
    }

    fn push(&mut self, rim: &impl RimShape, runs: &[Run]) {
        let spans: Vec<Span> = runs.iter().flat_map(|run| run.spans).copied().collect();
        let (bounds, mut triangles) = (around(spans.iter().copied()), Buffers::default());
        rim.draw(runs, &mut triangles);
        self.0.push(Batch { spans, bounds: bounds.unwrap_or_default(), triangles });
    }

    pub fn append_to(&self, buffers: &mut Buffers) {
        self.0.iter().for_each(|batch| buffers.append(&batch.triangles));
    }
}
