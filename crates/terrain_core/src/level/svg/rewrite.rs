//! Rewrites a drawing so that usvg reads it rightly, and notes what it cannot.
//!
//! usvg takes a fill that it does not know for black, and passes over any other such value, in
//! silence. It has no way in but text, so the changes are made to that.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashSet;
use usvg::roxmltree::{Attribute, Document, Node};

use super::css;
use super::layers::{Layers, id_of};
use super::properties::{Targets, Verdict, is_geometry, is_wide_color};

/// The most things that a warning names, and the most characters of each.
const MAX_NAMED: usize = 12;
const MAX_LENGTH: usize = 80;
/// A style sheet is cut after this many bytes, as parsing a rule costs as much as all before it.
const SHEET: usize = 2048;
const SVG: &str = "http://www.w3.org/2000/svg";
/// A layer that is there for its shape alone is often hidden or faint.
const SHOWN: &str = "display:inline !important;visibility:visible !important;opacity:1 !important";

/// What a drawing has that its tree will not show.
#[derive(Default)]
pub(super) struct Notes {
    /// The kinds of element that are left out.
    pub ignored: Vec<&'static str>,
    /// What is not understood, as the file spells it.
    pub unknown: Vec<String>,
    /// The ids of the chosen layers.
    pub layers: FxHashSet<String>,
}

/// The new text. A view box replaces the size, if `unsized_page`.
pub(super) fn rewrite(xml: &Document<'_>, layers: &Layers, unsized_page: bool) -> (String, Notes) {
    let named = xml.descendants().rev().filter_map(|it| Some((id_of(it)?, it.tag_name().name())));
    let mut rewriter = Rewriter {
        targets: Targets(named.collect()),
        layers,
        ids: FxHashSet::default(),
        changes: Vec::new(),
        notes: Notes::default(),
        is_read: true,
    };
    let root = xml.root_element();
    if unsized_page {
        let sizes = ["width", "height"].into_iter().filter_map(|name| root.attribute_node(name));
        rewriter.changes.extend(sizes.map(|size| (size.range(), String::new())));
    }
    for instruction in xml.root().children().filter_map(|node| node.pi()) {
        if instruction.target == "xml-stylesheet" {
            rewriter.note(format_args!("<?xml-stylesheet {}?>", instruction.value.unwrap_or("")));
        }
    }
    let mut stack = vec![(root, false, true)];
    while let Some((node, is_in_chosen, is_read)) = stack.pop() {
        let tag = node.tag_name().name();
        // What is defined for use elsewhere may be used by a chosen layer.
        let is_shared = ["defs", "style", "symbol", "mask", "clipPath", "pattern"].contains(&tag);
        let is_read = is_shared || (is_read && !layers.leaves_out(node, is_in_chosen));
        let is_in_chosen = is_in_chosen || is_shared || layers.chosen.contains(&node.id());
        rewriter.is_read = is_read;
        if tag == "link" && node.attribute("rel") == Some("stylesheet") {
            rewriter.note(format_args!("<link href=\"{}\">", node.attribute("href").unwrap_or("")));
        }
        if matches!(node.tag_name().namespace(), None | Some(SVG)) && rewriter.element(node) {
            let children = node.children().rev().filter(Node::is_element);
            stack.extend(children.map(|child| (child, is_in_chosen, is_read)));
        }
    }
    let Rewriter { mut changes, notes, .. } = rewriter;
    changes.sort_by_key(|(range, _)| (range.start, range.end));
    let (old, mut new, mut done) = (xml.input_text(), String::new(), root.range().start);
    new.push_str(&old[..done]);
    // Elements that come from an entity lie before the root, in quotes, and are left as they are.
    for (range, text) in changes {
        if range.start >= done {
            new.extend([&old[done..range.start], &text]);
            done = range.end;
        }
    }
    (new + &old[done..], notes)
}

struct Rewriter<'a> {
    targets: Targets<'a>,
    layers: &'a Layers,
    /// Those met so far.
    ids: FxHashSet<String>,
    changes: Vec<(Range<usize>, String)>,
    notes: Notes,
    /// Whether the present element can have a part in the level.
    is_read: bool,
}

impl Rewriter<'_> {
    fn ignore(&mut self, kind: &'static str) {
        if self.is_read && !self.notes.ignored.contains(&kind) {
            self.notes.ignored.push(kind);
        }
    }

    fn note(&mut self, what: std::fmt::Arguments<'_>) {
        if self.is_read && self.notes.unknown.len() < MAX_NAMED {
            let what: String = what.to_string().chars().take(MAX_LENGTH).collect();
            if !self.notes.unknown.contains(&what) {
                self.notes.unknown.push(what);
            }
        }
    }

    /// Returns whether the children matter.
    fn element(&mut self, node: Node<'_, '_>) -> bool {
        let is_alternative = || node.parent().is_some_and(|it| it.has_tag_name("switch"));
        match node.tag_name().name() {
            "text" | "flowRoot" => self.ignore("text"),
            "image" => self.ignore("images"),
            "foreignObject" if !is_alternative() => self.ignore("foreign objects"),
            "animate" | "animateTransform" | "animateMotion" | "set" => self.ignore("animations"),
            "style" => self.sheet(node),
            "foreignObject" | "metadata" | "filter" | "marker" | "font" => {}
            _ => {
                self.attributes(node);
                return true;
            }
        }
        false
    }

    fn attributes(&mut self, node: Node<'_, '_>) {
        let tag = node.tag_name().name();
        let (mut style, mut id) = (None, id_of(node).map(String::from));
        for attribute in
            node.attributes().filter(|it| it.namespace().is_none() || it.name() == "href")
        {
            let (name, value) = (attribute.name(), attribute.value());
            match self.targets.judge(name, value) {
                _ if name == "style" => style = Some(attribute),
                // Of elements that share an id, references mean the first. usvg would take the last.
                _ if name == "id" && !self.ids.insert(value.into()) => {
                    self.set(attribute, id.insert(format!("repeated id {}", node.id().get())));
                }
                _ if is_geometry(name)
                    && value.trim() != value
                    && self.targets.reads_geometry(tag, name, value) =>
                {
                    self.set(attribute, value.trim());
                }
                Verdict::Understood(spelling) if spelling != value => {
                    self.set(attribute, &spelling)
                }
                Verdict::Understood(_) => {}
                Verdict::Irrelevant if self.targets.reads_geometry(tag, name, value) => {}
                verdict => {
                    self.note(format_args!("{name}=\"{value}\""));
                    if let Verdict::Unknown(Some(stand_in)) = verdict {
                        self.set(attribute, &stand_in);
                    }
                }
            }
        }

        let old = css::uncommented(style.map_or("", |it| it.value()));
        let mut new = self.block(&old, tag != "svg", |name| node.has_attribute(name));
        let mut added = String::new();
        if self.layers.shown.contains(&node.id()) {
            new.insert_str(0, &format!("{SHOWN};"));
        }
        match style {
            Some(style) => self.set(style, &new),
            None if new.is_empty() => {}
            None => added = format!(" style=\"{new}\""),
        }
        if self.layers.chosen.contains(&node.id()) {
            let id = id.unwrap_or_else(|| {
                let id = format!("chosen layer {}", node.id().get());
                _ = write!(added, " id=\"{id}\"");
                id
            });
            self.notes.layers.insert(id);
        }
        if !added.is_empty() {
            let start = node.range().start;
            let text = &node.document().input_text()[start..];
            let end = start + text.find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or(0);
            self.changes.push((end..end, added));
        }
    }

    fn set(&mut self, attribute: Attribute<'_, '_>, value: &str) {
        let text = format!("{}=\"{}\"", attribute.name(), escaped(value));
        self.changes.push((attribute.range(), text));
    }

    fn sheet(&mut self, node: Node<'_, '_>) {
        if node
            .attribute("type")
            .is_some_and(|it| !it.is_empty() && !it.eq_ignore_ascii_case("text/css"))
        {
            return;
        }
        let is_for_screens =
            |media: &str| media.split(',').any(|it| ["", "all", "screen"].contains(&it.trim()));
        if let Some(media) = node.attribute("media").filter(|it| !is_for_screens(it)) {
            self.note(format_args!("<style media=\"{media}\">"));
            return self.changes.push((node.range(), String::new()));
        }
        let old: String =
            node.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
        let old = css::uncommented(&old).replace("<!--", "").replace("-->", "");
        let (mut new, mut start) = (String::from("<style>"), 0);
        for (head, block) in css::rules(&old) {
            if head.starts_with('@') {
                let harmless = ["@font-face", "@charset", "@namespace", "@page"];
                if !harmless.iter().any(|name| head.starts_with(name)) {
                    self.note(format_args!("{head}"));
                }
                continue;
            }
            let block = self.block(block, !matches!(head, "svg" | ":root"), |_| false);
            let (known, unknown): (Vec<_>, Vec<_>) =
                head.split(',').map(str::trim).partition(|it| {
                    // The parser stops at what it does not know, and keeps the rest.
                    !it.contains(['(', ')', '\\'])
                        && simplecss::SelectorTokenizer::from(*it).all(|token| token.is_ok())
                        && simplecss::Selector::parse(it).is_some()
                });
            if !block.is_empty() && !unknown.is_empty() {
                self.note(format_args!("the selector {head}"));
            }
            if !block.is_empty() && !known.is_empty() {
                if new.len() - start > SHEET {
                    new.push_str("</style><style>");
                    start = new.len();
                }
                new.push_str(&escaped(&format!("{}{{{block}}}", known.join(","))));
            }
        }
        self.changes.push((node.range(), new + "</style>"));
    }

    /// The declarations that matter and are understood, and of those for one property only the one that counts.
    fn block(&mut self, old: &str, is_shape: bool, has_attribute: impl Fn(&str) -> bool) -> String {
        let mut kept: Vec<(String, String, &str)> = Vec::new();
        for statement in css::statements(old) {
            let Some((name, value)) =
                statement.split_once(':').filter(|_| !statement.ends_with('}'))
            else {
                self.note(format_args!("{statement}"));
                continue;
            };
            let (name, value) = (name.trim().to_ascii_lowercase(), value.trim());
            let (value, important) =
                value.split_once('!').map_or((value, ""), |it| (it.0, " !important"));
            let earlier = kept.iter().position(|it| it.0 == name);
            let has_fallback = earlier.is_some() || has_attribute(&name);
            let value = match self.targets.judge(&name, value) {
                Verdict::Irrelevant if !(is_shape && is_geometry(&name)) => continue,
                Verdict::Understood(value) if is_one_declaration(&value) => value,
                _ if has_fallback && is_wide_color(value) => continue,
                _ if ["stroke-width", "font-size", "font"].contains(&name.as_str()) => continue,
                verdict => {
                    self.note(format_args!("{name}:{value}"));
                    match verdict {
                        Verdict::Unknown(Some(stand_in)) if !has_fallback => stand_in,
                        _ => continue,
                    }
                }
            };
            match earlier {
                Some(at) if important.len() < kept[at].2.len() => {}
                Some(at) => kept[at] = (name, value, important),
                None => kept.push((name, value, important)),
            }
        }
        kept.into_iter()
            .flat_map(|(name, value, important)| [name, format!(":{value}{important};")])
            .collect()
    }
}

/// Whether usvg's parser of styles takes all of a value.
fn is_one_declaration(value: &str) -> bool {
    let text = format!("a:{value}");
    simplecss::DeclarationTokenizer::from(text.as_str()).next().is_some_and(|it| it.value == value)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
