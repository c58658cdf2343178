//! The package that owns `examples/`, and tests the code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../crates/terrain_core/README.md")]
mod core_readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
mod architecture {}

#[cfg(doctest)]
#[doc = include_str!("../docs/breaking.md")]
mod breaking {}

#[cfg(doctest)]
#[doc = include_str!("../docs/getting-started.md")]
mod getting_started {}

#[cfg(doctest)]
#[doc = include_str!("../docs/levels.md")]
mod levels {}

#[cfg(doctest)]
#[doc = include_str!("../docs/limits.md")]
mod limits {}

#[cfg(doctest)]
#[doc = include_str!("../docs/looks.md")]
mod looks {}

#[cfg(doctest)]
#[doc = include_str!("../docs/multiplayer.md")]
mod multiplayer {}

#[cfg(doctest)]
#[doc = include_str!("../docs/performance.md")]
mod performance {}

#[cfg(doctest)]
#[doc = include_str!("../docs/physics.md")]
mod physics {}

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
mod queries {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saving.md")]
mod saving {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tile-maps.md")]
mod tile_maps {}

#[cfg(doctest)]
#[doc = include_str!("../docs/worms.md")]
mod worms {}

#[test]
fn every_page_of_the_manual_is_included() -> std::io::Result<()> {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") {
            let is_tested = include_str!("lib.rs").contains(&format!("\"../docs/{name}\""));
            assert!(is_tested, "add docs/{name} to src/lib.rs");
            let manual = include_str!("../crates/bevy_destructible/src/manual/mod.rs");
            assert!(
                manual.contains(&format!("\"{name}\"")),
                "add docs/{name} to the plugin's manual"
            );
        }
    }
    Ok(())
}
