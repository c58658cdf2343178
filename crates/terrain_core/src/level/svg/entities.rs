//! Measures how long a drawing's text is once its XML entities are expanded.
//!
//! The parser copies an entity's value for each use, and limits only how deeply they nest.

use rustc_hash::FxHashMap;

/// The parser refuses entities that nest more deeply.
const MAX_DEPTH: usize = 10;

/// At least the length of `text` with each entity written out.
pub(super) fn expanded_length(text: &str) -> u64 {
    let declared: Vec<(&str, &str)> =
        text.split("<!ENTITY").skip(1).filter_map(declaration).collect();
    // Each round follows one more level. Of two with one name, as in a comment, the longer counts.
    let mut lengths = FxHashMap::default();
    for _ in 0..if declared.is_empty() { 0 } else { MAX_DEPTH } {
        let mut deeper: FxHashMap<&str, u64> = FxHashMap::default();
        for &(name, value) in &declared {
            let longest = deeper.entry(name).or_default();
            *longest = length(value, &lengths).max(*longest);
        }
        lengths = deeper;
    }
    length(text, &lengths)
}

/// The name and the value that follow `<!ENTITY`.
fn declaration(rest: &str) -> Option<(&str, &str)> {
    let (head, value) = rest.split_at(rest.find(['"', '\''])?);
    let name = head.split_whitespace().find(|word| *word != "%")?;
    Some((name, value[1..].split(&value[..1]).next()?))
}

fn length(text: &str, entities: &FxHashMap<&str, u64>) -> u64 {
    let uses = text.split('&').skip(1).filter_map(|rest| entities.get(rest.split_once(';')?.0));
    uses.fold(text.len() as u64, |sum, &length| sum.saturating_add(length))
}
