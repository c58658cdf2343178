//! Links edges end to start into open runs and loops.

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
