//! Reads the bytes of an SVG file into a usvg tree in the file's own user units.

use super::entities::expanded_length;
use super::references::expand;
use crate::level::LevelError;
use std::borrow::Cow;
use usvg::roxmltree::{self, ParsingOptions};

/// The largest file, in bytes, also with its entities and references written out.
const MAX_BYTES: usize = 64 << 20;
/// The deepest nesting of elements. usvg recurses, and must fit the stack of any thread.
const MAX_DEPTH: u32 = 128;
const MAX_NODES: u32 = 1_000_000;
/// usvg tries each style rule on each element.
const MAX_MATCHES: u64 = 300_000_000;
/// usvg would turn arrowheads and the page's colour into filled paths.
const STYLE: &str =
    "* { marker: none !important } svg { background-color: transparent !important }";

pub(super) struct Document {
    pub tree: usvg::Tree,
    /// Whether the file gives the size of its page.
    pub has_page: bool,
    /// The kinds of element that are not in the tree.
    pub ignored: Vec<&'static str>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, LevelError> {
        let text = decode(bytes)?;
        let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
        if expanded_length(text) > MAX_BYTES as u64 {
            return Err(invalid("with its entities written out, it is past the limit of 64 MiB"));
        }
        let xml = parse_xml(text)?;
        let root = xml.root_element();
        if root.tag_name().name() != "svg" {
            return Err(invalid(format!("the root element is <{}>", root.tag_name().name())));
        }
        let Some(expanded) = expand(&xml, MAX_DEPTH, MAX_MATCHES) else {
            return Err(invalid(format!(
                "its style rules times its elements are past the limit of {MAX_MATCHES}; \
                 save it with styles as attributes"
            )));
        };
        if expanded.elements > MAX_NODES.into() {
            return Err(unparsed(roxmltree::Error::NodesLimitReached));
        }
        if expanded.bytes > MAX_BYTES as u64 {
            return Err(invalid("with its references followed, it is past the limit of 64 MiB"));
        }
        let has = |names: &[&str]| xml.descendants().any(|n| names.contains(&n.tag_name().name()));
        let kinds = [("text", has(&["text", "flowRoot"])), ("images", has(&["image"]))];
        let ignored = kinds.into_iter().filter_map(|(kind, found)| found.then_some(kind)).collect();

        let has_view_box = root.attribute("viewBox").is_some_and(is_view_box);
        let is_length = |name| root.attribute(name).is_some_and(|value| !value.contains('%'));
        let has_page = has_view_box || is_length("width") && is_length("height");
        let tree = if has_view_box {
            // Without a width and a height, the view box is not scaled to them.
            let mut text = text.to_owned();
            for size in ["width", "height"].into_iter().filter_map(|name| root.attribute_node(name))
            {
                text.replace_range(size.range(), &" ".repeat(size.range().len()));
            }
            convert(&parse_xml(&text)?)?
        } else {
            convert(&xml)?
        };
        Ok(Self { tree, has_page, ignored })
    }
}

/// Text in UTF-8, in UTF-16 with a byte-order mark, or in any superset of ASCII: only names and
/// comments can hold other characters, and their spelling does not matter here.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LevelError> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [] => Err(invalid("the file is empty")),
        _ if bytes.len() > MAX_BYTES => Err(invalid("the file is past the limit of 64 MiB")),
        [0x1f, 0x8b, ..] => Err(invalid("the file is compressed; save it as plain SVG")),
        [0xff, 0xfe, ..] => Ok(utf16(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => Ok(utf16(u16::from_be_bytes)),
        _ => Ok(String::from_utf8_lossy(bytes)),
    }
}

fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, LevelError> {
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(unparsed)
}

fn unparsed(error: roxmltree::Error) -> LevelError {
    match error {
        roxmltree::Error::NodesLimitReached => invalid(format!(
            "it is past the limit of {MAX_NODES} nodes or {MAX_DEPTH} levels of nesting"
        )),
        other => invalid(other),
    }
}

fn convert(xml: &roxmltree::Document<'_>) -> Result<usvg::Tree, LevelError> {
    let options = usvg::Options {
        style_sheet: Some(STYLE.into()),
        max_depth: MAX_DEPTH,
        ..Default::default()
    };
    // The default resolver would open the files that images refer to.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    usvg::Tree::from_xmltree(xml, &options, &resolvers).map_err(|error| match error {
        usvg::Error::ParsingFailed(cause) => unparsed(cause),
        other => invalid(other),
    })
}

fn is_view_box(value: &str) -> bool {
    let numbers = value.split(|c: char| c == ',' || c.is_whitespace()).filter(|n| !n.is_empty());
    let numbers: Result<Vec<f32>, _> = numbers.map(str::parse).collect();
    matches!(numbers.as_deref(), Ok(&[_, _, width, height]) if width > 0.0 && height > 0.0)
}

fn invalid(cause: impl ToString) -> LevelError {
    LevelError::Svg(cause.to_string())
}
