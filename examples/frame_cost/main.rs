//! Prints what blasts, queries and large levels cost a frame, without a window or a GPU. Add
//! `--features avian2d` or `rapier2d` for colliders. Given another build of itself with `--against`, it runs
//! each scene in both, and prints how many times as fast it is.

#[cfg(not(released))]
mod arrival;
mod blasts;
mod crowd;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
mod engines;
mod game;
#[cfg(not(released))]
mod online;
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
mod stack;
mod stopwatch;

use std::path::PathBuf;
use std::process::Command;

use bevy::prelude::*;
use clap::Parser;

/// Figures, each with its name. They are microseconds unless that says otherwise.
type Rows = Vec<(String, f64)>;

const SCENES: &[(&str, fn() -> Result<Rows>)] = &[
    ("worn", blasts::worn_map),
    ("holes", blasts::holes),
    ("crowd", crowd::measure),
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    ("stack", stack::measure),
    #[cfg(not(released))]
    ("arrival", arrival::measure),
    #[cfg(not(released))]
    ("clients", online::clients),
    #[cfg(not(released))]
    ("rollback", online::rollback),
];

#[derive(Parser)]
struct Flags {
    /// The scenes to run. All by default.
    #[arg(value_parser = SCENES.iter().map(|scene| scene.0).collect::<Vec<_>>())]
    scenes: Vec<String>,
    /// Another build of this program.
    #[arg(long)]
    against: Option<PathBuf>,
    /// Prints each scene as JSON.
    #[arg(long)]
    json: bool,
}

fn main() -> Result {
    let Flags { scenes, against, json } = Flags::parse();
    for (name, measure) in
        SCENES.iter().filter(|it| scenes.is_empty() || scenes.iter().any(|name| name == it.0))
    {
        let rows = measure()?;
        if json {
            println!("{}", serde_json::to_string(&rows)?);
            continue;
        }
        let other = against.as_ref().map(|path| Command::new(path).args([name, "--json"]).output());
        let other = other.transpose()?.map(|it| it.stdout).filter(|it| !it.is_empty());
        let other: Option<Rows> = other.map(|it| serde_json::from_slice(&it)).transpose()?;
        println!(
            "\n{name:<52}{:>12}{}",
            "µs",
            if other.is_some() { "       other       ratio" } else { "" }
        );
        for (row, own) in rows {
            let theirs = other.iter().flatten().find(|it| it.0 == row);
            let rest = theirs.map(|(_, theirs)| format!("{theirs:>12.1}{:>12.1}", theirs / own));
            println!("{row:<52}{own:>12.1}{}", rest.unwrap_or_default());
        }
    }
    Ok(())
}
