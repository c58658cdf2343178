//! Rewrites a map as the one checked document that the `tiled` crate is given.
//!
//! The crate reads tiles saved as XML not at all, refuses a map for an old tileset's missing count or
//! for a template of an object, panics at a layer with too few tiles, and allocates whatever a file
//! asks for. So it gets the tilesets and the tile layers alone, with their sizes checked.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io::Read;

use base64::Engine;
use roxmltree::{Document, Node, ParsingOptions};

use crate::level::error::LevelLoadError;
use crate::level::files::Files;

/// The most cells, filled or not, in all layers together.
const MAX_CELLS: u64 = 1 << 24;
/// The farthest that a chunk may be from the origin, in cells.
const MAX_PLACE: u64 = 1 << 24;
/// The deepest nesting of groups. The crate recurses.
const MAX_DEPTH: usize = 32;
const MAX_BYTES: usize = 64 << 20;

pub(super) struct Sifted {
    pub text: String,
    /// The kinds of visible thing that were left out.
    pub ignored: Vec<&'static str>,
}

pub(super) fn invalid(cause: impl ToString) -> LevelLoadError {
    LevelLoadError::Tiled(cause.to_string())
}

/// Of the custom properties, only the tiles' `property` is kept.
pub(super) fn sift(
    bytes: &[u8],
    property: Option<&str>,
    files: &mut Files,
) -> Result<Sifted, LevelLoadError> {
    let text = decode(bytes)?;
    let xml = parse(&text, "map")?;
    let map = xml.root_element();
    if let Some(other) = map.attribute("orientation").filter(|it| *it != "orthogonal") {
        return Err(invalid(format!("it is {other}, and only orthogonal maps are read")));
    }
    let source = |tileset: Node| tileset.attribute("source").map(|it| it.replace('\\', "/"));
    let sources: BTreeSet<_> = children(map, "tileset").filter_map(source).collect();
    let external: BTreeMap<_, _> = files.read_all(sources, |path, bytes| {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        Ok(tileset(parse(&decode(bytes)?, "tileset")?.root_element(), folder, property))
    })?;

    let names = ["width", "height", "tilewidth", "tileheight", "infinite", "renderorder"];
    let mut text = format!("<map version='1' orientation='orthogonal'{}>", copy(map, &names));
    let mut tilesets: Vec<_> = children(map, "tileset").collect();
    tilesets.sort_by_cached_key(|&node| number(node, "firstgid").ok());
    for node in tilesets {
        let rest =
            source(node).map_or_else(|| tileset(node, "", property), |it| external[&it].clone());
        _ = write!(text, "<tileset firstgid='{}'{rest}", number(node, "firstgid")?);
        if text.len() > MAX_BYTES {
            return Err(invalid("its tilesets are past the limit of 64 MiB"));
        }
    }
    let is_infinite = map.attribute("infinite") == Some("1");
    let mut sifter = Sifter { sifted: Sifted { text, ignored: Vec::new() }, is_infinite, cells: 0 };
    sifter.layers(map, 0, true)?;
    sifter.sifted.text.push_str("</map>");
    Ok(sifter.sifted)
}

fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, LevelLoadError> {
    if bytes.len() > MAX_BYTES {
        return Err(invalid("the file is past the limit of 64 MiB"));
    }
    Ok(xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes).0)
}

fn parse<'a>(text: &'a str, root: &str) -> Result<Document<'a>, LevelLoadError> {
    if text.trim_start().starts_with('{') {
        return Err(invalid("it is saved as JSON; save it as TSX"));
    }
    // Old maps name a DTD. None has entities, which could stand for any amount of text.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let xml = Document::parse_with_options(text, options).map_err(invalid)?;
    match xml.root_element().tag_name().name() {
        name if name == root => Ok(xml),
        name => Err(invalid(format!("its root element is <{name}>, not <{root}>"))),
    }
}

/// What follows a tileset's first id. Sizes and counts are zero, as Tiled takes them from the images.
fn tileset(node: Node, folder: &str, property: Option<&str>) -> String {
    let contents = |node: Node| {
        let mut text = String::new();
        for image in children(node, "image") {
            let source = image.attribute("source").unwrap_or_default().replace('\\', "/");
            let is_whole = source.is_empty() || source.starts_with('/') || source.contains(':');
            let source = escaped(&format!("{}{source}", if is_whole { "" } else { folder }));
            _ = write!(
                text,
                "<image width='0' height='0' source='{source}'{}/>",
                copy(image, &["trans"])
            );
        }
        let all = children(node, "properties").flat_map(|it| children(it, "property"));
        for own in all.filter(|it| property.is_some() && it.attribute("name") == property) {
            let value = escaped(own.attribute("value").or(own.text()).unwrap_or_default());
            _ = write!(
                text,
                "<properties><property name='material' value='{value}'/></properties>"
            );
        }
        for offset in children(node, "tileoffset") {
            _ = write!(text, "<tileoffset{}/>", copy(offset, &["x", "y"]));
        }
        let mut frames = children(node, "animation").flat_map(|it| children(it, "frame"));
        if let Some(first) = frames.next() {
            _ = write!(
                text,
                "<animation><frame duration='1'{}/></animation>",
                copy(first, &["tileid"])
            );
        }
        text
    };
    let names =
        ["name", "tilewidth", "tileheight", "spacing", "margin", "tilerendersize", "fillmode"];
    let mut text = format!(" tilecount='0' columns='0'{}>{}", copy(node, &names), contents(node));
    for tile in children(node, "tile") {
        let own = copy(tile, &["id", "x", "y", "width", "height"]);
        _ = write!(text, "<tile{own}>{}</tile>", contents(tile));
    }
    text + "</tileset>"
}

struct Sifter {
    sifted: Sifted,
    is_infinite: bool,
    cells: u64,
}

impl Sifter {
    fn layers(
        &mut self,
        parent: Node,
        depth: usize,
        is_visible: bool,
    ) -> Result<(), LevelLoadError> {
        if depth > MAX_DEPTH {
            return Err(invalid(format!("its groups are nested past the limit of {MAX_DEPTH}")));
        }
        for node in parent.children() {
            let is_visible = is_visible && node.attribute("visible") != Some("0");
            let has_tiles = || children(node, "object").any(|it| it.has_attribute("gid"));
            match node.tag_name().name() {
                "imagelayer" if is_visible => self.ignore("image layers"),
                "objectgroup" if is_visible && has_tiles() => self.ignore("tile objects"),
                tag @ ("group" | "layer") => {
                    let names = [
                        "id",
                        "name",
                        "width",
                        "height",
                        "visible",
                        "opacity",
                        "tintcolor",
                        "offsetx",
                        "offsety",
                    ];
                    _ = write!(self.sifted.text, "<{tag}{}>", copy(node, &names));
                    if is_visible && node.attribute("mode").is_some_and(|it| it != "normal") {
                        self.ignore("blend modes");
                    }
                    if tag == "group" {
                        self.layers(node, depth + 1, is_visible)?;
                    } else if let Some(data) = children(node, "data").next() {
                        let name = node.attribute("name").unwrap_or_default();
                        self.data(node, data)
                            .map_err(|it| invalid(format!("in the layer {name:?}, {it}")))?;
                    }
                    _ = write!(self.sifted.text, "</{tag}>");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn ignore(&mut self, kind: &'static str) {
        if !self.sifted.ignored.contains(&kind) {
            self.sifted.ignored.push(kind);
        }
    }

    fn data(&mut self, layer: Node, data: Node) -> Result<(), String> {
        let encoding = data.attribute("encoding").filter(|it| !it.is_empty());
        let compression = data.attribute("compression").filter(|it| !it.is_empty());
        let packing = compression.map(|it| format!(" compression='{}'", escaped(it)));
        let own = escaped(encoding.unwrap_or("csv"));
        _ = write!(self.sifted.text, "<data encoding='{own}'{}>", packing.unwrap_or_default());
        let has_chunks = children(data, "chunk").next().is_some();
        if self.is_infinite && !has_chunks && data.text().is_some_and(|it| !it.trim().is_empty()) {
            return Err("the tiles are not in chunks, though the map is infinite".into());
        }
        if self.is_infinite {
            for chunk in children(data, "chunk") {
                whole(chunk, "x").and(whole(chunk, "y"))?;
                let tiles = self.tiles(chunk, chunk, encoding, compression)?;
                let place = copy(chunk, &["x", "y", "width", "height"]);
                _ = write!(self.sifted.text, "<chunk{place}>{tiles}</chunk>");
            }
        } else {
            let tiles = self.tiles(layer, data, encoding, compression)?;
            self.sifted.text.push_str(&tiles);
        }
        self.sifted.text.push_str("</data>");
        Ok(())
    }

    /// The text of the tiles in `holder`, if they fill the width and height of `frame`.
    fn tiles(
        &mut self,
        frame: Node,
        holder: Node,
        encoding: Option<&str>,
        compression: Option<&str>,
    ) -> Result<String, String> {
        let [width, height] =
            [whole(frame, "width")?, whole(frame, "height")?].map(i64::unsigned_abs);
        // The crate keeps an infinite layer in blocks of 16 x 16.
        let block = if self.is_infinite { 16 } else { 1 };
        self.cells += width.max(1).next_multiple_of(block) * height.max(1).next_multiple_of(block);
        if self.cells > MAX_CELLS {
            return Err(format!("the map passes the limit of {MAX_CELLS} cells in all layers"));
        }
        let parts = holder.children().filter(Node::is_text).filter_map(|it| it.text());
        let mut text: String = parts.flat_map(str::split_whitespace).collect();
        let count = match encoding {
            None => {
                let ids = children(holder, "tile").map(|it| it.attribute("gid").unwrap_or("0"));
                text = ids.collect::<Vec<_>>().join(",");
                text.split_terminator(',').count() as u64
            }
            Some("csv") => {
                text.truncate(text.trim_end_matches(',').len());
                text.split_terminator(',').count() as u64
            }
            Some("base64") => unpacked_length(&text, compression, 4 * width * height + 4)? / 4,
            Some(other) => return Err(format!("the encoding {other:?} is unknown")),
        };
        if count != width * height {
            let found = if count > width * height { "more".into() } else { count.to_string() };
            return Err(format!("{width} x {height} tiles are needed, and there are {found}"));
        }
        Ok(escaped(&text))
    }
}

fn unpacked_length(text: &str, compression: Option<&str>, limit: u64) -> Result<u64, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("the tiles are damaged: {cause}");
    let bytes = base64::prelude::BASE64_STANDARD.decode(text).map_err(|it| damaged(&it))?;
    let reader: Box<dyn Read> = match compression {
        None => Box::new(&bytes[..]),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&bytes[..])),
        Some(other) => {
            return Err(format!(
                "the tiles are compressed with {other}; in the map's properties, set the tile layer \
                 format to CSV or zlib"
            ));
        }
    };
    std::io::copy(&mut reader.take(limit), &mut std::io::sink()).map_err(|it| damaged(&it))
}

fn children<'a, 'b>(node: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn whole(node: Node, name: &str) -> Result<i64, String> {
    let value = node.attribute(name).and_then(|it| it.parse::<i64>().ok());
    value.filter(|it| it.unsigned_abs() <= MAX_PLACE).ok_or_else(|| {
        format!(
            "the `{name}` of a <{}> is not a whole number up to {MAX_PLACE}",
            node.tag_name().name()
        )
    })
}

fn number(node: Node, name: &str) -> Result<i64, LevelLoadError> {
    whole(node, name).map_err(invalid)
}

/// Those of the attributes that the node has.
fn copy(node: Node, names: &[&str]) -> String {
    let one = |name: &&str| Some(format!(" {name}='{}'", escaped(node.attribute(*name)?)));
    names.iter().filter_map(one).collect()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&apos;")
}
