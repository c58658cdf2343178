//! SVG files as drawing programs export them: each gives the right ground, or a warning that says why not.

use std::io::Write;

use terrain_core::{Bounds, Level, LevelError, LevelSettings, LevelWarning, MaterialId, Solid};

const GROUND: &str = r##"<rect y="60" width="100" height="40" fill="#804020"/>"##;

fn exported(name: &str, settings: &LevelSettings) -> Level {
    let path = format!("{}/tests/cases/exported/{name}", env!("CARGO_MANIFEST_DIR"));
    Level::from_svg(&std::fs::read(path).unwrap(), settings).unwrap()
}

fn draw(body: &str, settings: &LevelSettings) -> Result<Level, LevelError> {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" viewBox="0 0 100 100">{body}</svg>"#
    );
    Level::from_svg(svg.as_bytes(), settings)
}

fn said(level: &Level) -> String {
    level.warnings.iter().map(|warning| warning.to_string() + "\n").collect()
}

#[test]
fn exported_files_give_their_areas_and_warnings() {
    for (name, areas, warning) in [
        ("sky.svg", &[6000., 4000.][..], "`Background`"),
        ("level.svgz", &[4000.], ""),
        ("figma-mask.svg", &[4000.], ""),
        ("figma-p3-two.svg", &[3000., 1000.], ""),
        ("upper-None.svg", &[4000.], ""),
        ("mesh.svg", &[4000., 100.], "url(#g)"),
        ("glow.svg", &[4000.], "translucent"),
        ("cp1251-ids.svg", &[3000., 1000.], ""),
        ("false-outside.svg", &[4000.], "ignored: strokes\n"),
    ] {
        let level = exported(name, &LevelSettings::default());
        assert_eq!(level.terrain.areas().map(|it| it.1).collect::<Vec<_>>(), areas, "{name}");
        let said = said(&level);
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{name}: {said}");
    }
    let read = |name| exported(name, &LevelSettings::default());
    assert_eq!(read("no-page.svg").bounds, Bounds::new((-20., -20.), (20., 20.)));
    assert_eq!(read("figma-p3-two.svg").colors[0].1, [128, 64, 32]);
    let [red, green, _] = read("grad-skew.svg").colors[0].1;
    assert!(red > 120 && green < 80);
}

#[test]
fn the_background_of_a_drawing_can_be_air() {
    let settings = LevelSettings::default().with_solid(Solid::Background { tolerance: 0 });
    for name in ["sky.svg", "level.svgz"] {
        let level = exported(name, &settings);
        assert_eq!((level.terrain.area(), level.colors.len(), level.warnings), (4000., 1, vec![]));
    }
}

#[test]
fn a_sky_that_misses_the_edge_of_the_page_is_still_the_background() {
    let body = format!(r#"<rect x="1" y="1" width="98" height="98" fill="blue"/>{GROUND}"#);
    let settings = LevelSettings::default().with_solid(Solid::Background { tolerance: 0 });
    assert_eq!(draw(&body, &settings).unwrap().terrain.area(), 4000.);
    assert_eq!(draw(&body, &LevelSettings::default()).unwrap().warnings, [LevelWarning::AllSolid]);
}

#[test]
fn a_layer_is_chosen_without_another_that_has_its_id() {
    let sky = r#"<g id="a"><rect width="100" height="100"/></g>"#;
    let body = format!(r#"{sky}<g id="a" inkscape:label="ground">{GROUND}</g>"#);
    let level =
        draw(&body, &LevelSettings::default().with_layer("ground").with_tile_alpha()).unwrap();
    assert_eq!(level.terrain.area(), 4000.);
    assert_eq!(level.warnings, [LevelWarning::UnusedSettings(vec!["tile_alpha"])]);
}

#[test]
fn style_sheets_that_would_take_hours_are_read_or_refused() {
    let read = |sheet: String, body: String| {
        draw(&format!("<style>{sheet}</style>{body}"), &LevelSettings::default())
    };
    let many: String = (0..30_000).map(|i| format!(".c{i}{{fill:none}}")).collect();
    let last = r#"<rect class="c29999" width="9" height="9"/>"#;
    assert_eq!(read(many, format!("{GROUND}{last}")).unwrap().terrain.area(), 4000.);
    let long = format!("rect{{{}fill:none}}", "fill:red;".repeat(50_000));
    assert!(read(long, GROUND.repeat(20_000)).unwrap().terrain.is_empty());
    let deep = format!("{}{GROUND}{}", "<g>".repeat(60), "</g>".repeat(60));
    let message =
        read(format!("x{} rect{{fill:red}}", " g".repeat(14)), deep).unwrap_err().to_string();
    assert!(message.contains("style rules"), "{message}");
}

#[test]
fn layers_are_chosen_by_name_or_id_even_if_hidden() {
    let body = format!(
        r#"<g id="sky"><rect width="100" height="100" fill="blue"/><text>Hi</text></g>
        <g transform="translate(0 20)"><g id="g7" inkscape:label="Solid ground">{GROUND}</g>
        <g data-name="Walls" style="display:none;opacity:0.3"><rect width="5" height="10"/></g></g>"#
    );
    let read = |names: &[&str]| {
        draw(&body, &names.iter().fold(LevelSettings::default(), |it, name| it.with_layer(*name)))
    };
    for (names, area) in
        [(&["g7"][..], 2000.), (&["Solid ground"], 2000.), (&["g7", "Walls"], 2050.)]
    {
        let level = read(names).unwrap();
        assert_eq!((level.terrain.area(), level.warnings), (area, vec![]), "{names:?}");
    }
    let message = read(&["rock"]).unwrap_err().to_string();
    assert!(message.contains("\"rock\"") && message.contains("\"Solid ground\""), "{message}");
}

#[test]
fn what_usvg_would_misread_gives_the_right_ground_or_is_named() {
    let top =
        |attributes: &str| format!(r#"<rect class="a" width="100" height="10" {attributes}/>"#);
    let ruled = |rules: &str| format!("<style>{rules}</style>{}", top(""));
    let image = r#"<image width="9" height="9" xlink:href="data:image/png;base64,AAAA"/>"#;
    let pattern = format!(r#"<pattern id="p" width="1" height="1">{image}</pattern>"#);
    let holed = r#"<mask id="m"><rect width="100" height="10" fill="white"/><rect width="30" height="10"/></mask>"#;
    let clip =
        |width| format!(r#"<clipPath id="c"><rect width="{width}" height="99"/></clipPath>"#);
    for (body, area, named) in [
        (top(r#"style="--tone:red;fill:none""#), 0., ""),
        (top(r#"style="FILL:NONE""#), 0., ""),
        (top(r#"style="-inkscape-font-specification:'A, B';display:none""#), 0., ""),
        (top(r#"fill="transparent""#), 0., ""),
        (top(r#"fill="var(--tone)""#), 1000., "var(--tone)"),
        (top(r#"fill="oklch(0.5 0.1 20)""#), 1000., "oklch"),
        (top(r#"fill="url(#gone)""#), 0., "#gone"),
        (top(r#"style="transform:translate(0px,-5px)""#), 1000., "translate(0px"),
        (top(r#"style="scale:2""#), 1000., "scale:2"),
        (top(r#"style="clip-path:inset(50%)""#), 1000., "inset"),
        (top(r#"style="width:5px""#), 1000., "width:5px"),
        (ruled(":root{--a:1}.a{--b:2;fill:none}"), 0., ""),
        (ruled("/* b */ .b, .a { fill : none !important }"), 0., ""),
        (ruled("@media screen{.a{fill:none}}"), 1000., "@media screen"),
        (ruled("rect:not(.b){fill:none}"), 1000., ":not(.b)"),
        (ruled("@import url(a.css);"), 1000., "@import"),
        (pattern + &top(r#"fill="url(#p)""#), 1000., "patterns"),
        (
            format!(r#"<mask id="m">{image}</mask>{}"#, top(r#"mask="url(#m)""#)),
            1000.,
            "masks made of images",
        ),
        (format!("{holed}{}", top(r#"mask="url(#m)""#)), 700., ""),
        (clip(50) + &clip(10) + &top(r#"clip-path="url(#c)""#), 500., ""),
        (top(r#"x="50 ""#), 500., ""),
        (top(r#"style="fill:none!important;fill:red""#), 0., ""),
        (format!(r#"<style media="print">.a{{fill:none}}</style>{}"#, top("")), 1000., "print"),
        (
            r#"<link xmlns="http://www.w3.org/1999/xhtml" rel="stylesheet" href="a.css"/>"#.into(),
            0.,
            "a.css",
        ),
        (r#"<path d="M0 0H100V10H0Z M0 20 X"/>"#.into(), 1000., "d=\"M0 0"),
    ] {
        let level = draw(&format!("{GROUND}{body}"), &LevelSettings::default()).unwrap();
        let said = said(&level);
        assert_eq!(level.terrain.area(), 4000. + area, "{body}");
        assert!(said.contains(named) && said.is_empty() == named.is_empty(), "{body}: {said}");
    }
}

#[test]
fn a_listed_colour_that_fills_nothing_is_named() {
    let settings =
        LevelSettings::default().with_material([128, 64, 33], MaterialId(3), Default::default());
    let level = draw(GROUND, &settings).unwrap();
    assert_eq!(level.warnings, [LevelWarning::UnusedColors(vec![[128, 64, 33]])]);
    assert!(said(&level).contains("#804021"));
}

#[test]
fn a_compressed_drawing_that_is_cut_short_or_too_large_is_refused() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..65).for_each(|_| packer.write_all(&vec![b' '; 1 << 20]).unwrap());
    let packed = packer.finish().unwrap();
    for (file, cause) in [(&packed[..], "64 MiB"), (&packed[..99], "unpacked")] {
        let message = Level::from_svg(file, &LevelSettings::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
