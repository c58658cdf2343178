//! Levels from SVG drawings.

use terrain_core::{
    Bounds, Hardness, Level, LevelError, LevelSettings, LevelWarning, MaterialId, Solid,
};

const SQUARE: &str = r#"<rect x="10" y="10" width="20" height="20"/>"#;

fn document(attributes: &str, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" {attributes}>\n{body}\n</svg>\n"
    )
}

/// Puts the page's top left corner at the origin.
fn read(bytes: impl AsRef<[u8]>, settings: LevelSettings) -> Level {
    let level = Level::from_svg(bytes.as_ref(), &settings.with_anchor((-0.5, 0.5))).unwrap();
    level.terrain.validate().unwrap();
    level
}

fn draw(body: &str) -> Level {
    read(document(r#"viewBox="0 0 100 100""#, body), LevelSettings::default())
}

#[test]
fn shapes_are_upright_and_follow_nested_transforms() {
    let level = draw(&format!(
        r#"<g transform="translate(40)"><g transform="scale(2 1)">{SQUARE}</g></g>"#
    ));
    assert_eq!(level.terrain.bounds(), Some(Bounds::new((60.0, -10.0), (100.0, -30.0))));
    assert_eq!(level.warnings, []);
}

#[test]
fn both_fill_rules_are_honoured() {
    let area = |rule| {
        draw(&format!(r#"<path fill-rule="{rule}" d="M0 0H40V40H0z m10 10h20v20H10z"/>"#))
            .terrain
            .area()
    };
    assert_eq!([area("nonzero"), area("evenodd")], [1600.0, 1200.0]);
}

#[test]
fn curves_keep_their_area_at_any_size() {
    for (page, radius) in [(1.0, 0.4), (100.0, 2.0), (1000.0, 400.0), (4e6, 1e6)] {
        let body = format!(r#"<circle cx="{0}" cy="{0}" r="{radius}"/>"#, page / 2.0);
        let svg = document(&format!(r#"viewBox="0 0 {page} {page}""#), &body);
        let area = read(svg, LevelSettings::default()).terrain.area();
        assert!((area / (std::f64::consts::PI * radius * radius) - 1.0).abs() < 0.005, "{radius}");
    }
    let parabola = draw(r#"<path d="M0 0Q30 60 60 0"/>"#).terrain.area();
    assert!((parabola - 1200.0).abs() < 3.0, "{parabola}");
}

#[test]
fn a_page_in_millimetres_is_measured_in_its_user_units() {
    let svg = document(r#"width="210mm" height="297mm" viewBox="5 5 210 297""#, SQUARE);
    let level = read(svg, LevelSettings::default());
    assert_eq!(level.terrain.bounds(), Some(Bounds::new((5.0, -5.0), (25.0, -25.0))));
    assert_eq!(level.bounds, Bounds::new((0.0, 0.0), (210.0, -297.0)));
}

#[test]
fn shapes_are_cut_to_the_page_if_there_is_one() {
    assert_eq!(draw(r#"<rect x="-1e9" y="60" width="2e9" height="1e9"/>"#).terrain.area(), 4000.0);
    let pageless = document("", r#"<rect x="-300" y="-50" width="900" height="10"/>"#);
    assert_eq!(read(pageless, LevelSettings::default()).terrain.area(), 9000.0);
}

#[test]
fn fill_colours_become_materials_and_later_shapes_cover_earlier_ones() {
    let body = r##"<rect width="100" height="10" fill="red"/><rect width="60" height="10" fill="#00f"/>
        <rect width="30" height="10" style="fill:#123456"/><rect width="5" height="10" fill="white"/>"##;
    let settings = LevelSettings::default()
        .with_material([0, 0, 255], MaterialId(1), Hardness::Indestructible)
        .with_solid(Solid::ColorKey { color: [255; 3], tolerance: 0 });
    let level = read(document(r#"viewBox="0 0 100 100""#, body), settings);
    let ids = [1, 2, 3].map(MaterialId);
    assert_eq!(
        level.colors,
        [(ids[0], [0, 0, 255]), (ids[1], [255, 0, 0]), (ids[2], [18, 52, 86])]
    );
    assert_eq!(ids.map(|id| level.terrain.area_of(id)), [300.0, 400.0, 250.0]);
    assert_eq!(level.terrain.hardness(ids[0]), Hardness::Indestructible);
}

#[test]
fn more_colours_than_materials_lose_no_solid() {
    let tile = |i| {
        format!(r##"<rect x="{}" y="{}" width="1" height="1" fill="#{i:06x}"/>"##, i % 20, i / 20)
    };
    let level = draw(&(0..300).map(tile).collect::<String>());
    assert_eq!((level.terrain.area(), level.colors.len()), (300.0, 255));
    assert_eq!(level.warnings, [LevelWarning::TooManyColors]);
}

#[test]
fn clip_paths_cut_their_group_alone() {
    let level = draw(&format!(
        r#"<clipPath id="c"><rect width="5" height="50"/><rect width="50" height="5"/></clipPath>
        {SQUARE}<g clip-path="url(#c)" transform="translate(50 50)"><rect width="20" height="20" fill="red"/></g>"#
    ));
    assert_eq!([1, 2].map(|id| level.terrain.area_of(MaterialId(id))), [400.0, 175.0]);
}

#[test]
fn what_is_left_out_is_named_and_adds_no_solid() {
    let level = draw(&format!(
        r#"{SQUARE}<text y="50">Hello</text><image href="a.png" width="9" height="9"/>
        <marker id="m"><rect width="3" height="3"/></marker>
        <path d="M50 50H90" style="stroke:red;stroke-width:4;marker-end:url(#m)"/>
        <rect y="60" width="9" height="9" opacity="0.2"/><rect x="200" width="9" height="9"/>
        <g style="display:none"><rect width="99" height="99"/></g>
        <rect width="99" height="99" visibility="hidden"/>"#
    ));
    assert_eq!(level.terrain.area(), 400.0);
    let names = vec!["text", "images", "strokes", "translucent shapes", "shapes outside the page"];
    assert_eq!(level.warnings, [LevelWarning::Ignored(names)]);
}

#[test]
fn the_colour_of_the_page_is_not_solid() {
    let svg = document(r#"viewBox="0 0 99 99" style="background-color:#fff""#, SQUARE);
    assert_eq!(read(svg, LevelSettings::default()).terrain.area(), 400.0);
}

#[test]
fn any_usual_encoding_gives_the_same_level() {
    let text = document(r#"width="9cm" viewBox="0 0 100 100""#, &format!("<!-- é -->{SQUARE}"));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let files: [Vec<u8>; 6] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
        format!("\n\n{text}").into(),
        text.replace(r#"xmlns="http://www.w3.org/2000/svg""#, "").into(),
    ];
    for file in files {
        assert_eq!(read(file, LevelSettings::default()), draw(SQUARE));
    }
}

#[test]
fn broken_files_are_refused_with_their_cause() {
    let whole = document("", SQUARE);
    let deep = document(
        "",
        &format!("{}{SQUARE}{}", "<g opacity='0.999'>".repeat(9999), "</g>".repeat(9999)),
    );
    for (file, cause) in [
        ("", "empty"),
        ("<html/>", "<html>"),
        (&whole[..whole.len() - 9], "end of stream"),
        (&document(r#"width="0" height="0""#, ""), "size"),
        (&deep, "nesting"),
    ] {
        let error = Level::from_svg(file.as_bytes(), &LevelSettings::default()).unwrap_err();
        assert!(matches!(&error, LevelError::Svg(text) if text.contains(cause)), "{error}");
    }
}

#[test]
fn clip_paths_that_multiply_without_end_are_refused() {
    for by_style in [false, true] {
        let clip = |i: u32| {
            let link = if by_style {
                format!(r#"class="k{i}""#)
            } else {
                format!(r#"clip-path="url(#c{i})""#)
            };
            let shapes = format!(r#"<rect width="29999" height="29999" {link}/>"#).repeat(4);
            let style = format!("<style>.k{i} {{ clip-path: url(#c{i}) }}</style>");
            format!(r#"{style}<clipPath id="c{}">{shapes}</clipPath>"#, i + 1)
        };
        let body = (0..20).map(clip).collect::<String>()
            + r#"<rect width="9" height="9" clip-path="url(#c20)"/>"#;
        let svg = document(r#"viewBox="0 0 30000 30000""#, &body);
        let result = Level::from_svg(svg.as_bytes(), &LevelSettings::default());
        assert!(matches!(result, Err(LevelError::Svg(cause)) if cause.contains("limit")));
    }
}

#[test]
fn long_edges_count_towards_the_limit() {
    let body = format!(r#"<path d="M0 0{}V9z"/>"#, "H30000H0".repeat(3000));
    let svg = document(r#"viewBox="0 0 30000 30000""#, &body);
    let result = Level::from_svg(svg.as_bytes(), &LevelSettings::default());
    assert_eq!(result.unwrap_err(), LevelError::TooDetailed);
}

#[test]
fn a_drawing_as_inkscape_saves_it_loads() {
    let svg = r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="210mm" height="100mm" viewBox="0 0 210 100" version="1.1" id="svg5"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"
   xmlns:xlink="http://www.w3.org/1999/xlink" xmlns="http://www.w3.org/2000/svg">
  <sodipodi:namedview id="view" pagecolor="#ffffff" inkscape:document-units="mm"/>
  <defs>
    <linearGradient id="stops">
      <stop style="stop-color:#804000;stop-opacity:1" offset="0"/>
      <stop style="stop-color:#804000;stop-opacity:0" offset="1"/>
    </linearGradient>
    <linearGradient xlink:href="#stops" id="fade" x1="0" x2="50" gradientUnits="userSpaceOnUse"/>
  </defs>
  <g inkscape:label="Layer 1" inkscape:groupmode="layer" transform="translate(0,-197)">
    <path style="fill:url(#fade);fill-opacity:1;stroke:none;stroke-width:0.264583"
       d="m 10,250 h 50 v 20 H 10 Z" sodipodi:nodetypes="ccccc"/>
  </g>
</svg>"##;
    let level = read(svg, LevelSettings::default());
    assert_eq!(level.terrain.bounds(), Some(Bounds::new((10.0, -53.0), (60.0, -73.0))));
    assert_eq!((level.colors, level.warnings), (vec![(MaterialId(1), [128, 64, 0])], vec![]));
}

#[test]
fn small_file_that_stands_for_a_huge_drawing_is_refused_by_name() {
    let path: String = (0..40_000).map(|i| format!(" L{} {}", i % 90, i % 77)).collect();
    let reused = |uses: usize| {
        let uses = "<use href='#p'/>".repeat(uses);
        format!("<svg viewBox='0 0 9 9'><path id='p' fill='none' d='M0 0{path}'/>{uses}</svg>")
    };
    let by_entity = |uses: usize| {
        let uses = "<path fill='none' d='&outer;'/>".repeat(uses);
        format!(
            "<!DOCTYPE svg [<!ENTITY outer 'M0 0&p;'><!ENTITY p \"{path}\">]><svg viewBox='0 0 9 9'>{uses}</svg>"
        )
    };
    let styled = |count: usize| {
        let rules: String = (0..count).map(|i| format!(".c{i}{{fill:red}}")).collect();
        let shapes: String =
            (0..count).map(|i| format!("<rect class='c{i}' width='1' height='1'/>")).collect();
        format!("<svg viewBox='0 0 9 9'><style>{rules}</style>{shapes}</svg>")
    };
    let load = |text: String| Level::from_svg(text.as_bytes(), &LevelSettings::default());
    for (small, huge, cause) in [
        (reused(2), reused(20_000), "references followed"),
        (by_entity(2), by_entity(60_000), "entities"),
        (styled(200), styled(40_000), "style rules"),
    ] {
        load(small).unwrap();
        let message = load(huge).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("limit"), "{message}");
    }
}
