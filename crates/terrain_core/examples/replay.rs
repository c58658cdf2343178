//! Runs a sequence of edits from each line of standard input, and writes the result as one line.
//! `CONTRIBUTING.md` describes the format.
//!
//! With `--pieces`, pieces are found after every edit, and their running count is reported.

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use terrain_core::{
    Brush, Edit, FillRule, LoosePieces, MaterialId, PieceRules, Polygon, Shatter, Terrain,
};

type Rings = Vec<Vec<[f64; 2]>>;

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    name: Value,
    #[serde(default)]
    fill: Fill,
    terrain: Rings,
    #[serde(default)]
    edits: Vec<Step>,
    shatter: Option<Vec<[f64; 2]>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fill {
    #[default]
    NonZero,
    EvenOdd,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Carve(Rings),
    Add(Rings),
    Keep(Rings),
}

fn run(line: &[u8], count_pieces: bool) -> Result<Value, Box<dyn Error>> {
    let case: Case = serde_json::from_slice(line)?;
    let fill = match case.fill {
        Fill::NonZero => FillRule::NonZero,
        Fill::EvenOdd => FillRule::EvenOdd,
    };
    let brush = |rings: &Rings| Brush::rings(rings.iter().map(|ring| ring.iter().copied()), fill);
    let mut terrain =
        Terrain::from_brush(brush(&case.terrain)).map_err(|error| format!("terrain: {error}"))?;
    let mut pieces = 0;
    if count_pieces {
        pieces = terrain.polygons().len() as i64;
        terrain.set_piece_rules(PieceRules::new(LoosePieces::Report))?;
    }

    let start = Instant::now();
    for (number, step) in case.edits.iter().enumerate() {
        let edit = match step {
            Step::Carve(rings) => Edit::carve(brush(rings)),
            Step::Add(rings) => Edit::add(brush(rings), MaterialId::GROUND),
            Step::Keep(rings) => Edit::keep(brush(rings)),
        };
        let change = terrain.edit(&edit).map_err(|error| format!("edit {number}: {error}"))?;
        pieces += i64::from(change.piece_delta);
    }
    let seconds = start.elapsed().as_secs_f64();

    // The rules are part of the checksum, which is not to depend on the flag.
    terrain.set_piece_rules(PieceRules::default())?;
    terrain.validate()?;
    let polygons = plain(&terrain.polygons());
    let mut answer = json!({
        "name": case.name,
        "pieces": if count_pieces { pieces } else { polygons.len() as i64 },
        "polygons": polygons,
        "checksum": format!("{:016x}", terrain.checksum()),
        "edit_seconds": seconds,
    });
    if let Some(sites) = case.shatter {
        let (shards, seconds) =
            shards(terrain, sites).map_err(|error| format!("shatter: {error}"))?;
        answer["shards"] = json!(plain(&shards));
        answer["shatter_seconds"] = json!(seconds);
    }
    Ok(answer)
}

/// The parts that come off, and then the pieces that no crack divides; and the time to break it.
fn shards(
    mut terrain: Terrain,
    sites: Vec<[f64; 2]>,
) -> Result<(Vec<Polygon>, f64), terrain_core::Error> {
    terrain.set_piece_rules(PieceRules::new(LoosePieces::SplitAll))?;
    let start = Instant::now();
    let mut parts = terrain.edit(&Edit::shatter(Shatter::at(sites)))?.pieces;
    let seconds = start.elapsed().as_secs_f64();
    parts.push(terrain);
    parts.iter().try_for_each(Terrain::validate)?;
    Ok((parts.iter().flat_map(Terrain::polygons).collect(), seconds))
}

fn plain(polygons: &[Polygon]) -> Vec<Rings> {
    let ring = |ring: &[_]| ring.iter().copied().map(<[f64; 2]>::from).collect();
    polygons.iter().map(|polygon| polygon.rings().map(ring).collect()).collect()
}

/// The name of a case that cannot be run, if even that can be read.
fn name_of(line: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct Named {
        name: Value,
    }
    serde_json::from_slice::<Named>(line).map_or(Value::Null, |case| case.name)
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if arguments.iter().any(|argument| argument != "--pieces") {
        eprintln!("usage: replay [--pieces] < CASES.jsonl");
        return Ok(ExitCode::from(2));
    }
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !line.is_empty() {
            let answer = run(line, !arguments.is_empty()).unwrap_or_else(
                |error| json!({ "name": name_of(line), "error": error.to_string() }),
            );
            out.write_all(format!("{answer}\n").as_bytes())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
