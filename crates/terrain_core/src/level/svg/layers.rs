//! Finds the layers of a drawing that the settings choose.

use rustc_hash::FxHashSet;
use usvg::roxmltree::{Document, Node, NodeId};

use crate::level::LevelError;

/// The most layers that an error lists, the outermost first.
const MAX_NAMED: usize = 20;
const DRAWN: [&str; 9] =
    ["g", "a", "use", "path", "rect", "circle", "ellipse", "polygon", "polyline"];

/// With no layer chosen, both sets are empty.
#[derive(Default)]
pub(super) struct Layers {
    pub chosen: FxHashSet<NodeId>,
    /// The chosen elements and their ancestors.
    pub shown: FxHashSet<NodeId>,
}

impl Layers {
    pub fn find(xml: &Document<'_>, wanted: &[String]) -> Result<Self, LevelError> {
        let mut layers = Self::default();
        if wanted.is_empty() {
            return Ok(layers);
        }
        let drawn = || xml.descendants().filter(|node| DRAWN.contains(&node.tag_name().name()));
        let is_present = |name: &&String| drawn().flat_map(names).any(|other| other == *name);
        if let Some(name) = wanted.iter().find(|name| !is_present(name)) {
            let mut groups: Vec<_> = drawn().filter(|node| node.has_tag_name("g")).collect();
            groups.sort_by_cached_key(|node| node.ancestors().take(8).count());
            let present = groups.into_iter().filter_map(|node| names(node).next());
            let present = present.take(MAX_NAMED).map(String::from).collect();
            return Err(LevelError::NoSuchLayer { name: name.clone(), present });
        }
        let is_wanted = |name: &str| wanted.iter().any(|other| other == name);
        for node in drawn().filter(|&node| names(node).any(is_wanted)) {
            layers.chosen.insert(node.id());
            node.ancestors().all(|node| layers.shown.insert(node.id()));
        }
        Ok(layers)
    }

    /// Whether an element is in a layer that is left out, given whether its parent is in a chosen one.
    pub fn leaves_out(&self, node: Node<'_, '_>, is_in_chosen: bool) -> bool {
        let tag = node.tag_name().name();
        !self.chosen.is_empty()
            && !is_in_chosen
            && !self.shown.contains(&node.id())
            && (DRAWN.contains(&tag) || ["text", "flowRoot", "image"].contains(&tag))
    }
}

/// The names that Inkscape, Illustrator, Affinity and Sketch give an element, and its id.
fn names<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let named = node.attributes().filter(|it| match it.name() {
        "label" | "id" => it.namespace().is_some(),
        name => name == "data-name",
    });
    let title = node.first_element_child().filter(|child| child.has_tag_name("title"));
    named.map(|it| it.value()).chain(title.and_then(|it| it.text())).chain(id_of(node))
}

pub(super) fn id_of<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let id = node.attributes().find(|it| it.name() == "id" && it.namespace().is_none());
    id.map(|it| it.value())
}
