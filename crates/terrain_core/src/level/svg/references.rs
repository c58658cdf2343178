//! Measures how large a drawing is once its references are followed.
//!
//! usvg visits a clip path, mask or pattern again for each reference to it, so a file of a few
//! lines in which they refer to each other several times over would take it hours.

use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, Node};

/// Whether the elements, counted again for each reference, are at most `limit` and lie at most
/// `max_depth` deep.
pub(super) fn expand_within(xml: &Document<'_>, limit: u32, max_depth: u32) -> bool {
    let named = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node)));
    let mut counter = Counter { by_id: named.collect(), counts: FxHashMap::default() };
    counter.count(xml.root_element(), max_depth) <= limit
}

struct Counter<'a, 'input> {
    by_id: FxHashMap<&'a str, Node<'a, 'input>>,
    counts: FxHashMap<u32, u32>,
}

impl<'a, 'input> Counter<'a, 'input> {
    fn count(&mut self, node: Node<'a, 'input>, depth_left: u32) -> u32 {
        if let Some(&count) = self.counts.get(&node.id().get()) {
            return count;
        }
        let Some(depth_left) = depth_left.checked_sub(1) else { return u32::MAX };
        // A circular reference finds this; usvg drops those.
        self.counts.insert(node.id().get(), 0);
        let mut count = 1_u32;
        for child in node.children().filter(Node::is_element) {
            count = count.saturating_add(self.count(child, depth_left));
        }
        for id in referenced_ids(node) {
            if let Some(&target) = self.by_id.get(id) {
                count = count.saturating_add(self.count(target, depth_left));
            }
        }
        self.counts.insert(node.id().get(), count);
        count
    }
}

/// The `id` of each `href="#id"` and `url(#id)` in an element's attributes.
fn referenced_ids<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    node.attributes().flat_map(|attribute| {
        let href = (attribute.name() == "href").then_some(attribute.value());
        let urls = attribute.value().split("url(").skip(1).filter_map(|url| url.split(')').next());
        urls.chain(href).filter_map(|link| link.trim_matches([' ', '"', '\'']).strip_prefix('#'))
    })
}
