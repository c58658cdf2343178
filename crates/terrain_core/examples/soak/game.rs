//! Each kind of edit, made on a terrain and on its record alike.

use std::error::Error;
use std::time::{Duration, Instant};

use terrain_core::{
    Action, Affine, Bounds, Brush, Edit, Hardness, LoosePieces, MaterialId, PieceAnchor,
    PieceRules, Point, Shatter, Terrain,
};

use crate::record::{Capsule, DOUBT, Record, SIDE, SPACING};
use crate::scenes::{MATERIALS, Mayhem, ROCK};

pub type Outcome = Result<(), Box<dyn Error>>;

/// A carve wears it to [`ROCK`].
const ARMOUR: MaterialId = MATERIALS[1];
const ANCHOR: MaterialId = MATERIALS[3];
const LONGEST_ROLL_BACK: u32 = 8;

pub struct Game {
    pub terrain: Terrain,
    pub record: Record,
    /// The time spent in `Terrain::edit`.
    pub editing: Duration,
    pub edits: u64,
    pub pieces: usize,
    original: Terrain,
    mayhem: Mayhem,
}

fn ground() -> Bounds {
    Bounds::new([0.0, 0.0], [SIDE, SIDE / 2.0])
}

impl Game {
    pub fn new(seed: u64) -> Result<Self, Box<dyn Error>> {
        let mut terrain = Terrain::from_brush(ground())?;
        terrain.set_hardness(ROCK, Hardness::Breakable(2.0))?;
        terrain.set_wear(ARMOUR, ROCK)?;
        let rules = PieceRules::new(LoosePieces::Float);
        terrain.set_piece_rules(rules.with_anchor(PieceAnchor::Material(ANCHOR)))?;
        Ok(Self {
            original: terrain.clone(),
            terrain,
            record: Record::new(|point| MaterialId(ground().contains(point).into())),
            editing: Duration::ZERO,
            edits: 0,
            pieces: 0,
            mayhem: Mayhem::new(seed, Bounds::new([0.0, 0.0], [SIDE, SIDE])),
        })
    }

    /// Makes an edit, or now and then a few that are rolled back.
    pub fn play(&mut self) -> Outcome {
        if self.mayhem.dice.below(500) > 0 {
            return self.any_edit();
        }
        self.terrain.set_history_limit(LONGEST_ROLL_BACK as usize);
        let (checkpoint, record) = (self.terrain.checkpoint(), self.record.clone());
        for _ in 0..=self.mayhem.dice.below(LONGEST_ROLL_BACK) {
            self.any_edit()?;
        }
        self.record = record;
        Ok(self.terrain.roll_back(checkpoint)?)
    }

    /// Goes on from a snapshot.
    pub fn reload(&mut self) -> Outcome {
        let loaded = Terrain::from_bytes(&self.terrain.to_bytes())?;
        if loaded != std::mem::replace(&mut self.terrain, loaded.clone()) {
            return Err("the snapshot differs from the terrain".into());
        }
        Ok(())
    }

    fn any_edit(&mut self) -> Outcome {
        let brush = self.mayhem.brush();
        let capsule @ (_, at, radius) = self.mayhem.capsule;
        let dice = &mut self.mayhem.dice;
        match dice.below(200) {
            0 => {
                let reach = dice.point(Bounds::default().grown(80.0));
                self.apply(Edit::slice(at - reach, at + reach))
            }
            1 => {
                let sites = Shatter::around(at, radius, 1 + dice.below(12), self.edits);
                let power = dice.pick(&[1.0, 2.0]);
                self.apply(Edit::shatter(sites.within(at, radius)).with_power(power))
            }
            2 => self.apply(Edit::loosen(brush)),
            3 => self.paste(&brush, capsule),
            4 => self.repair(&brush, capsule),
            5 => self.shielded_blast(brush, capsule),
            6 => {
                let pixel = dice.pick(&[1.0, 2.5]);
                self.plain(brush.snapped(pixel, Point::ZERO)?, capsule, pixel)
            }
            _ => self.plain(brush, capsule, DOUBT),
        }
    }

    fn apply(&mut self, edit: Edit) -> Outcome {
        let clock = Instant::now();
        let change = self.terrain.edit(&edit)?;
        self.editing += clock.elapsed();
        self.edits += 1;
        self.pieces += change.pieces.len();
        for piece in &change.pieces {
            piece.validate()?;
            self.record.take(piece)?;
        }
        Ok(())
    }

    fn plain(&mut self, brush: Brush, capsule: Capsule, doubt: f64) -> Outcome {
        let edit = self.mayhem.edit(brush);
        self.record.change(capsule, doubt, |record, point| match edit.action() {
            Action::Add(new) => record.at(point).map(|old| if old.is_solid() { old } else { new }),
            Action::Paint(new) => {
                record.at(point).map(|old| if old.is_solid() { new } else { old })
            }
            Action::Replace(new) => Some(new),
            _ => record.at(point).map(|old| if old == ARMOUR { ROCK } else { MaterialId::AIR }),
        });
        self.apply(edit)
    }

    /// Copies what is in the brush by a whole number of samples.
    fn paste(&mut self, brush: &Brush, (a, b, radius): Capsule) -> Outcome {
        let mut samples = || (f64::from(self.mayhem.dice.below(21)) - 10.0) * SPACING as f64;
        let shift = Point::new(samples(), samples());
        // Towards the middle, so that the map does not spread.
        let inwards = Point::new(SIDE, SIDE) / 2.0 - b;
        let shift = Point::new(shift.x.copysign(inwards.x), shift.y.copysign(inwards.y));
        self.record.change((a + shift, b + shift, radius), DOUBT, |record, point| {
            let source = point - shift;
            match record.at(source).filter(|_| source.x > 0.0 && source.y > 0.0)? {
                MaterialId::AIR => record.at(point),
                solid => Some(solid),
            }
        });
        let moved = Affine { translation: shift, ..Affine::IDENTITY };
        self.apply(Edit::paste(&self.terrain.extract(brush)?).transformed(moved))
    }

    fn repair(&mut self, brush: &Brush, capsule: Capsule) -> Outcome {
        self.record.change(capsule, DOUBT, |record, point| {
            if ground().contains(point) { Some(MaterialId::GROUND) } else { record.at(point) }
        });
        self.apply(Edit::repair(brush, &self.original)?)
    }

    /// The record knows no shadows: only that rock and air stay as they are.
    fn shielded_blast(&mut self, brush: Brush, capsule: Capsule) -> Outcome {
        self.record.change(capsule, DOUBT, |record, point| {
            record.at(point).filter(|&old| old == ROCK || old == MaterialId::AIR)
        });
        let blast = Edit::carve(brush).with_power(1.0);
        self.apply(blast.shielded_by([(&self.terrain, Affine::IDENTITY)])?)
    }
}
