//! Measures how large a drawing is once its references are followed.
//!
//! usvg visits a clip path, mask or pattern again for each reference to it, so a file of a few
//! lines in which they refer to each other several times over would take it hours.

use rustc_hash::FxHashMap;
use simplecss::{
    AttributeOperator, Element, PseudoClass, Rule, SelectorToken, SelectorTokenizer, StyleSheet,
};
use usvg::roxmltree::{Document, Node};

/// How much usvg has to go through. Each figure stops at `u64::MAX`.
#[derive(Clone, Copy, Default)]
pub(super) struct Expanded {
    /// `u64::MAX` too if they nest too deeply.
    pub elements: u64,
    /// The length of their attributes, without embedded files.
    pub bytes: u64,
}

impl Expanded {
    fn add(&mut self, other: Self) {
        self.elements = self.elements.saturating_add(other.elements);
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

/// The drawing with each element counted again for each reference, or `None` if matching its style
/// rules to its elements takes more than `max_matches` tries.
pub(super) fn expand(xml: &Document<'_>, max_depth: u32, max_matches: u64) -> Option<Expanded> {
    let named = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node)));
    let styles = xml.descendants().filter(|node| node.has_tag_name("style"));
    let texts: Vec<String> = styles
        .map(|style| {
            style.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
        })
        .collect();
    let mut rules: Vec<Rule> =
        texts.iter().flat_map(|text| StyleSheet::parse(text).rules).collect();
    let elements = || xml.descendants().filter(Node::is_element);
    let depth = elements().map(|node| node.ancestors().take(max_depth as usize).count()).max();
    let tries: f64 = rules.iter().map(|rule| tries(rule, depth.unwrap_or(0))).sum();
    // usvg also sorts all rules again after each sheet.
    if tries * elements().count() as f64 + 32.0 * (rules.len() * texts.len()) as f64
        > max_matches as f64
    {
        return None;
    }
    rules.retain(|rule| {
        rule.declarations.iter().any(|declaration| declaration.value.contains("url("))
    });
    let mut counter =
        Counter { by_id: named.collect(), rules: &rules, counts: FxHashMap::default() };
    Some(counter.count(xml.root_element(), max_depth))
}

/// What matching a rule to one element can cost. Each descendant combinator goes back over the ancestors.
fn tries(rule: &Rule<'_>, depth: usize) -> f64 {
    let text = rule.selector.to_string();
    let tokens = SelectorTokenizer::from(text.as_str()).map_while(Result::ok);
    let count = tokens.filter(|token| *token == SelectorToken::DescendantCombinator).count();
    let choices: f64 =
        (0..count.min(depth / 2)).map(|i| (depth - i) as f64 / (i + 1) as f64).product();
    (choices / 4.0).max(1.0)
}

struct Counter<'a, 'input> {
    by_id: FxHashMap<&'a str, Node<'a, 'input>>,
    /// The style rules that refer to something.
    rules: &'a [Rule<'a>],
    counts: FxHashMap<u32, Expanded>,
}

impl<'a, 'input> Counter<'a, 'input> {
    fn count(&mut self, node: Node<'a, 'input>, depth_left: u32) -> Expanded {
        if let Some(&count) = self.counts.get(&node.id().get()) {
            return count;
        }
        let Some(depth_left) = depth_left.checked_sub(1) else {
            return Expanded { elements: u64::MAX, bytes: 0 };
        };
        // A circular reference finds this; usvg drops those.
        self.counts.insert(node.id().get(), Expanded::default());
        let attributes = node.attributes().filter(|attribute| attribute.name() != "href");
        let mut count =
            Expanded { elements: 1, bytes: attributes.map(|it| it.value().len() as u64).sum() };
        for child in node.children().filter(Node::is_element) {
            count.add(self.count(child, depth_left));
        }
        for id in referenced_ids(node, self.rules) {
            if let Some(&target) = self.by_id.get(id) {
                count.add(self.count(target, depth_left));
            }
        }
        self.counts.insert(node.id().get(), count);
        count
    }
}

/// The `id` of each `href="#id"` and `url(#id)` in an element's attributes and style rules.
fn referenced_ids<'a>(node: Node<'a, '_>, rules: &'a [Rule<'a>]) -> impl Iterator<Item = &'a str> {
    let rules = rules.iter().filter(move |rule| rule.selector.matches(&Styled(node)));
    let styles = rules.flat_map(|rule| &rule.declarations).map(|style| (style.name, style.value));
    let attributes = node.attributes().map(|attribute| (attribute.name(), attribute.value()));
    attributes.chain(styles).flat_map(|(name, value)| {
        let href = (name == "href").then_some(value);
        let urls = value.split("url(").skip(1).filter_map(|url| url.split(')').next());
        urls.chain(href).filter_map(|link| link.trim_matches([' ', '"', '\'']).strip_prefix('#'))
    })
}

/// An element as selectors see it.
struct Styled<'a, 'input>(Node<'a, 'input>);

impl Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    /// Counting a reference too many is safe.
    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        true
    }
}
