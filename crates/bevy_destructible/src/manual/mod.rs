//! The manual. Begin with [`getting_started`].

macro_rules! pages {
    ($($module:ident $file:literal,)*) => {$(
        #[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("MANUAL"), "/", $file))]
        #[doc = concat!("\n", include_str!("links.html"))]
        pub mod $module {}
    )*};
}

pages! {
    architecture "architecture.md",
    breaking "breaking.md",
    getting_started "getting-started.md",
    levels "levels.md",
    limits "limits.md",
    looks "looks.md",
    multiplayer "multiplayer.md",
    performance "performance.md",
    physics "physics.md",
    queries "queries.md",
    saving "saving.md",
    tile_maps "tile-maps.md",
    worms "worms.md",
}
