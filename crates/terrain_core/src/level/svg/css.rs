//! Cuts style sheets into rules, and blocks into declarations.
//!
//! usvg's own parser gives up on a whole block at the first thing that it does not know, such as a
//! custom property, and does not tell.

/// The text without its comments.
pub(super) fn uncommented(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once("/*") {
        kept.push_str(before);
        text = rest.split_once("*/").map_or("", |(_, after)| after);
    }
    kept + text
}

/// Each rule's selectors, or `@` and its name, and its block.
pub(super) fn rules(sheet: &str) -> impl Iterator<Item = (&str, &str)> {
    statements(sheet).map(|rule| {
        let (head, block) = rule.split_once('{').unwrap_or((rule, ""));
        (head.trim(), block.strip_suffix('}').unwrap_or(block))
    })
}

/// The parts that end in `;` or `}` outside quotes and brackets. None is empty.
pub(super) fn statements(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0_usize, None);
    let is_end = move |c: char| {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '{') => depth += 1,
            (None, ')' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        quote.is_none() && depth == 0 && matches!(c, ';' | '}')
    };
    let parts = text.split_inclusive(is_end);
    parts.map(|part| part.trim_end_matches(';').trim()).filter(|part| !part.is_empty())
}
