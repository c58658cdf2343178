//! Any bytes are refused, or give a terrain that can be edited and saved. The reader compares the
//! checksum last, so damaged input reaches every other check.
#![no_main]

use terrain_core::{Brush, Edit, Terrain};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(mut terrain) = Terrain::from_bytes(data) {
        terrain.edit(&Edit::carve(Brush::circle([0.0, 0.0], 5000.0 * terrain.step()))).unwrap();
        terrain.validate().unwrap();
        assert_eq!(Terrain::from_bytes(&terrain.to_bytes()).unwrap(), terrain);
    }
});
