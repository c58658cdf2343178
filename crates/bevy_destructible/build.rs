//! Tells `src/manual` where its pages are.
//!
//! `docs` is a link to the workspace's folder, which `cargo package` turns into a copy. Git on Windows
//! checks a link out as a plain file, so there the workspace's folder is named directly.

fn main() {
    let folder = if std::path::Path::new("docs").is_dir() { "docs" } else { "../../docs" };
    println!("cargo::rustc-env=MANUAL={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
