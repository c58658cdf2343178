//! Links edges end to start into open runs and loops.

use crate::values::{Edge, Point};

/// Splits `edges`, which are sorted by their start, into chains. An edge follows
/// another if its `start` is the other's `end`. Open chains come first.
pub(crate) fn chains<T: Copy, K: Ord>(
    edges: &[T],
    start: impl Fn(&T) -> K,
    end: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut next = vec![None; edges.len()];
    let mut follows = vec![false; edges.len()];
    // For the first edge at each start, how many of the edges there follow another.
    let mut taken = vec![0; edges.len() + 1];
    for (edge, next) in edges.iter().zip(&mut next) {
        let joint = end(edge);
        let first = edges.partition_point(|other| start(other) < joint);
        let free = first + taken[first];
        if edges.get(free).is_some_and(|other| start(other) == joint) {
            (*next, follows[free]) = (Some(free), true);
            taken[first] += 1;
        }
    }
    let mut is_used = vec![false; edges.len()];
    let mut chains = Vec::new();
    for first in (0..edges.len()).filter(|&at| !follows[at]).chain(0..edges.len()) {
        let unused = std::iter::successors(Some(first), |&at| next[at])
            .take_while(|&at| !std::mem::replace(&mut is_used[at], true));
        let chain: Vec<T> = unused.map(|at| edges[at]).collect();
        chains.extend((!chain.is_empty()).then_some(chain));
    }
    chains
}

impl Edge {
    /// Links edges end to start, whatever their materials, as for drawing lines or making chain
    /// colliders. Each is in one chain, and a loop ends where it starts. The result does not depend
    /// on their order.
    pub fn chains(mut edges: Vec<Self>) -> Vec<Vec<Self>> {
        // Any total order serves. Adding zero turns -0.0 into 0.0.
        let key = |point: Point| [point.x, point.y].map(|value| (value + 0.0).to_bits());
        edges.sort_unstable_by_key(|edge| (key(edge.a), key(edge.b)));
        chains(&edges, |edge| key(edge.a), |edge| key(edge.b))
    }
}
