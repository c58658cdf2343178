//! Removes the vertices that an edit turned out not to need.
//!
//! An edge that was rerouted but otherwise left alone gets its old course back, so blasts do not
//! wear bedrock down and a miss changes nothing. That is safe when nothing else ends at its new
//! vertices: any surviving vertex whose pixel it passes through is on its route. Fragments that
//! continue each other in a straight line are joined.

use super::fragment::{Fragment, NO_SOURCE, Source};
use super::snap::Junctions;
use crate::grid::Spot;

#[derive(Default)]
pub(super) struct Tidy {
    ends: Vec<(Spot, u32)>,
}

impl Tidy {
    /// Every edge that ends at a junction is among the fragments.
    pub fn run(
        &mut self,
        fragments: &mut [Fragment],
        sources: &mut [Source],
        junctions: &Junctions,
    ) {
        self.ends.clear();
        for (i, fragment) in fragments.iter().enumerate().filter(|(_, fragment)| fragment.alive) {
            for end in [fragment.segment.a, fragment.segment.b] {
                if junctions.contains(end) {
                    self.ends.push((end, i as u32));
                }
            }
            if let Some(source) = sources.get_mut(fragment.source as usize) {
                source.unconfirmed -= 1;
            }
        }
        self.ends.sort_unstable();
        let joints = || {
            self.ends.chunk_by(|a, b| a.0 == b.0).filter_map(|group| match *group {
                [(at, first), (_, second)] => Some((at, first as usize, second as usize)),
                _ => None,
            })
        };
        for (_, first, second) in joints() {
            let source = fragments[first].source;
            if source != NO_SOURCE && source == fragments[second].source {
                sources[source as usize].unconfirmed -= 1;
            }
        }
        for (at, first, second) in joints() {
            let (first, second) =
                if fragments[first].segment.b == at { (first, second) } else { (second, first) };
            let (before, after) = (fragments[first], fragments[second]);
            let in_line = before.segment.b == at
                && after.segment.a == at
                && before.segment.orient(after.segment.b) == 0;
            if !in_line || before.sides != after.sides || at.is_on_wall() {
                continue;
            }
            if before.source != after.source {
                let stays = |source: u32| sources.get(source as usize).is_some_and(Source::stays);
                if stays(before.source) && stays(after.source) {
                    continue;
                }
                for source in [before.source, after.source] {
                    if let Some(source) = sources.get_mut(source as usize) {
                        source.unconfirmed = 1;
                    }
                }
            }
            fragments[first].alive = false;
            fragments[second].segment.a = before.segment.a;
        }
    }
}
