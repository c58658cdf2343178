//! Reads the bytes of an SVG file into a usvg tree in the file's own user units.

use super::entities::expanded_length;
use super::layers::Layers;
use super::references::expand;
use super::rewrite::{Notes, rewrite};
use crate::level::LevelError;
use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;
use usvg::roxmltree::{self, ParsingOptions};

/// The largest file, in bytes, also unpacked and with its entities and references written out.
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
    pub notes: Notes,
}

impl Document {
    pub fn parse(bytes: &[u8], layers: &[String]) -> Result<Self, LevelError> {
        let bytes = unpack(bytes)?;
        let (text, ..) = xmldecl::parse(&bytes).unwrap_or(encoding_rs::UTF_8).decode(&bytes);
        let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
        if expanded_length(text) > MAX_BYTES as u64 {
            return Err(invalid("with its entities written out, it is past the limit of 64 MiB"));
        }
        let xml = parse_xml(text)?;
        let root = xml.root_element();
        if root.tag_name().name() != "svg" {
            return Err(invalid(format!("the root element is <{}>", root.tag_name().name())));
        }
        let has_view_box = root.attribute("viewBox").is_some_and(is_view_box);
        let is_length = |name| root.attribute(name).is_some_and(|value| !value.contains('%'));
        let has_page = has_view_box || is_length("width") && is_length("height");
        // Without a width and a height, the view box is not scaled to them.
        let (text, notes) = rewrite(&xml, &Layers::find(&xml, layers)?, has_view_box);
        drop(xml);

        let xml = parse_xml(&text)?;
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
        Ok(Self { tree: convert(&xml)?, has_page, notes })
    }
}

/// The bytes of the drawing, which an `.svgz` file holds in gzip.
fn unpack(file: &[u8]) -> Result<Cow<'_, [u8]>, LevelError> {
    let mut bytes = Cow::Borrowed(file);
    if file.starts_with(&[0x1f, 0x8b]) {
        let mut unpacked = Vec::new();
        (flate2::read::MultiGzDecoder::new(file)
            .take(MAX_BYTES as u64 + 1)
            .read_to_end(&mut unpacked))
        .map_err(|cause| invalid(format!("it is compressed, and cannot be unpacked: {cause}")))?;
        bytes = Cow::Owned(unpacked);
    }
    match bytes.len() {
        0 => Err(invalid("the file is empty")),
        1..=MAX_BYTES => Ok(bytes),
        _ => Err(invalid("the file is past the limit of 64 MiB")),
    }
}

fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, LevelError> {
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(unparsed)
}

fn unparsed(error: roxmltree::Error) -> LevelError {
    match error {
        roxmltree::Error::NodesLimitReached => invalid(format!(
            "it is past the limit of {MAX_NODES} nodes or {MAX_DEPTH} levels of nesting, with its references followed"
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
    // The default resolver would open the files that images refer to. Without any image, usvg
    // would drop the shapes that one fills or masks, so each becomes a GIF header of one pixel.
    let pixel = || Some(usvg::ImageKind::GIF(Arc::new(b"GIF89a\x01\0\x01\0\0\0\0".to_vec())));
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_data = Box::new(move |_, _, _, _| pixel());
    resolvers.image_href.resolve_string = Box::new(move |_, _, _| pixel());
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
