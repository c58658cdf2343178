//! Exports the checksum that the tests pin, for `.ci/wasm-checksum` to run as WebAssembly in Node.

#[path = "../tests/scenes/mod.rs"]
mod scenes;

/// As this build computes them: 0 is the checksum after 10,000 mixed edits, and 1 the hash of
/// generated levels and casts.
#[expect(unsafe_code, reason = "an export needs an unmangled name")]
#[unsafe(no_mangle)]
pub extern "C" fn computed(which: u32) -> u64 {
    if which == 0 { scenes::battlefield(10_000).checksum() } else { scenes::survey() }
}

/// What they have to be.
#[expect(unsafe_code, reason = "an export needs an unmangled name")]
#[unsafe(no_mangle)]
pub extern "C" fn pinned(which: u32) -> u64 {
    if which == 0 { scenes::PINNED_CHECKSUM } else { scenes::PINNED_SURVEY }
}
