//! Which shards stay, under a terrain's piece rules.

use std::cmp::Reverse;

use super::partition::Shard;
use crate::edit::{LoosePieces, PieceRules};
use crate::grid::Grid;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Stays,
    Loose,
    Crumb,
}

/// The fate of each shard. `None` asks for a larger window.
///
/// The pieces that were divided are judged or, if it is given, those with a shard that `is_touched`.
pub(super) fn judge(
    shards: &[Shard],
    is_touched: Option<&[bool]>,
    rules: &PieceRules,
    grid: Grid,
    is_anchored: impl Fn(usize) -> bool,
) -> Option<Vec<Fate>> {
    let mut fates = vec![Fate::Stays; shards.len()];
    let mut order: Vec<usize> = (0..shards.len()).collect();
    order.sort_by_key(|&shard| shards[shard].family);
    let families = order.chunk_by(|&a, &b| shards[a].family == shards[b].family);
    let is_judged = |family: &&[usize]| {
        is_touched.map_or(family.len() > 1, |is_touched| family.iter().any(|&it| is_touched[it]))
    };
    for family in families.filter(is_judged) {
        let mut held: Vec<_> = family.iter().copied().filter(|&it| is_anchored(it)).collect();
        if held.is_empty() && is_touched.is_none() && rules.loose != LoosePieces::SplitAll {
            held.extend(family.iter().min_by_key(|&&shard| (Reverse(shards[shard].area), shard)));
        }
        for &shard in family {
            let is_small = is_touched.is_none() && grid.area(shards[shard].area) < rules.min_area;
            fates[shard] = match held.binary_search(&shard) {
                _ if is_small && rules.loose != LoosePieces::Report => Fate::Crumb,
                Ok(_) => Fate::Stays,
                Err(_) => Fate::Loose,
            };
            // What is outside the window can only hold an open shard more firmly.
            if shards[shard].is_open && fates[shard] != Fate::Stays {
                return None;
            }
        }
    }
    Some(fates)
}
