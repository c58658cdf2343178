//! The connected parts into which cuts divide the solid of an arrangement.

use super::sets::Sets;
use crate::clip::{Arrangement, Link, NONE};

/// A connected part, or as much of one as is in the window.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    /// The same for those that were one piece before the cuts.
    pub family: u32,
    /// Twice the area in square steps.
    pub area: i64,
    /// How many links it lies beside.
    pub links: u32,
    /// Whether it reaches the window's frame.
    pub is_open: bool,
}

pub(super) struct Partition {
    /// In the order of their leftmost points.
    pub shards: Vec<Shard>,
    /// The shard on the left and on the right of each link, or [`NONE`] for air.
    pub sides: Vec<[u32; 2]>,
}

impl Partition {
    /// `parts` says whether a link with solid on both sides is cut.
    pub fn new(all: &Arrangement, parts: impl Fn(&Link) -> bool) -> Self {
        let links = all.links.as_slice();
        let is_buried =
            |link: &Link| link.edge.sides.left.is_solid() && link.edge.sides.right.is_solid();
        let mut sets = faces(links, all.source_count());
        let mut cuts = Vec::new();
        for (at, link) in (0..).zip(links).filter(|(_, link)| is_buried(link)) {
            if parts(link) { cuts.push(at) } else { sets.join(at, link.below) }
        }

        let (mut shards, mut sides) =
            (Vec::<Shard>::new(), Vec::<[u32; 2]>::with_capacity(links.len()));
        for (at, link) in (0..).zip(links) {
            // A set is named after its first link, which is at its leftmost point.
            let left = match sets.find(at) {
                _ if !link.edge.sides.left.is_solid() => NONE,
                first if first != at => sides[first as usize][0],
                _ => {
                    shards.push(Shard { family: at, area: 0, links: 0, is_open: false });
                    shards.len() as u32 - 1
                }
            };
            let right = sides.get(link.below as usize).map_or(NONE, |below| below[0]);
            sides.push([left, right]);
            let area = link.edge.a.cross(link.edge.b);
            for (shard, area) in [(left, area), (right, -area)] {
                if let Some(shard) = shards.get_mut(shard as usize) {
                    shard.area = shard.area.wrapping_add(area);
                    shard.links += 1;
                    shard.is_open |= link.is_frame;
                }
            }
        }

        cuts.into_iter().for_each(|at| sets.join(at, links[at as usize].below));
        // Rounding can pinch a thin piece off beside a cut. Both ends still lie along one old edge.
        let source = |weld: &(u32, u32)| links.len() as u32 + 1 + weld.1;
        for welds in all.welds.chunk_by(|a, b| a.0 == b.0) {
            let (at, link) = (welds[0].0, &links[welds[0].0 as usize]);
            let solids = [(at, link.edge.sides.left), (link.below, link.edge.sides.right)];
            let faces = solids.into_iter().filter(|side| side.1.is_solid()).map(|side| side.0);
            for other in faces.chain(welds[1..].iter().map(source)) {
                sets.join(source(&welds[0]), other);
            }
        }
        shards.iter_mut().for_each(|shard| shard.family = sets.find(shard.family));
        Self { shards, sides }
    }
}

/// Sets of the links that have one face on their left. The number after theirs stands for the outside,
/// and `spare` more follow it.
///
/// At each vertex, the face over the top link that ends there goes on over the top link that starts
/// there. Where none starts or none ends, it runs around the tip into the face below.
///
/// ```text
///    same \   / face       same \              / same
///          > <                   >    or      <
///         /   \            face /              \ face
/// ```
fn faces(links: &[Link], spare: usize) -> Sets {
    let mut sets = Sets::new(links.len() + 1 + spare);
    let edge = |at: u32| links[at as usize].edge;
    let under = |at: u32| links[at as usize].below.min(links.len() as u32);
    let mut ends: Vec<(u64, u32)> = links.iter().map(|link| link.edge.b.bits()).zip(0..).collect();
    ends.sort_unstable_by_key(|end| end.0);
    let mut ends = ends.chunk_by(|a, b| a.0 == b.0).peekable();
    let upwards = |a: &u32, b: &u32| edge(*a).b.orient(edge(*a).a, edge(*b).a).cmp(&0);
    let top = |fan: &[(u64, u32)]| fan.iter().map(|end| end.1).max_by(upwards).unwrap_or(fan[0].1);
    let close = |sets: &mut Sets, fan: &[(u64, u32)]| {
        let bottom = fan.iter().map(|end| end.1).min_by(upwards).unwrap_or(fan[0].1);
        sets.join(top(fan), under(bottom));
    };
    let mut first = 0;
    for starts in links.chunk_by(|a, b| a.edge.a == b.edge.a) {
        let (vertex, last) = (starts[0].edge.a.bits(), first + starts.len() as u32 - 1);
        while let Some(fan) = ends.next_if(|fan| fan[0].0 < vertex) {
            close(&mut sets, fan);
        }
        sets.join(last, ends.next_if(|fan| fan[0].0 == vertex).map_or(under(first), top));
        first = last + 1;
    }
    ends.for_each(|fan| close(&mut sets, fan));
    sets
}
