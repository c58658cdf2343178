//! Exports the checksum that the tests pin, for `.ci/wasm-checksum` to run as WebAssembly in Node.

#[path = "../tests/scenes/mod.rs"]
mod scenes;

/// The checksum after 10,000 mixed edits, as this build computes it.
#[expect(unsafe_code, reason = "an export needs an unmangled name")]
#[unsafe(no_mangle)]
pub extern "C" fn computed() -> u64 {
    scenes::battlefield(10_000).checksum()
}

/// What it has to be.
#[expect(unsafe_code, reason = "an export needs an unmangled name")]
#[unsafe(no_mangle)]
pub extern "C" fn pinned() -> u64 {
    scenes::PINNED_CHECKSUM
}
