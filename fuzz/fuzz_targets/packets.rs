//! No packet makes either end panic, and no record breaks a terrain.
//!
//! The input is tried as packets, and again as records in well-formed packets, so that it gets past their
//! headers.
#![no_main]

use terrain_core::net::{Reader, Record, Request, Writer};
use terrain_core::{Brush, Terrain};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let parts = || data.split(|&byte| byte == 0xfe);
    let mut writer = Writer::default();
    writer.restart();
    let framed = parts().flat_map(|part| {
        writer.push(part);
        writer.drain()
    });
    for packets in [framed.collect::<Vec<_>>(), parts().map(Vec::from).collect()] {
        let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 90.0)).unwrap();
        let mut reader = Reader::default();
        for packet in packets {
            _ = Request::from_bytes(&packet);
            for record in reader.receive(&packet).unwrap_or_default() {
                match record {
                    Record::Snapshot(_, snapshot) => {
                        terrain = Terrain::from_bytes(&snapshot.terrain).unwrap_or(terrain);
                    }
                    Record::Direct(_, update)
                    | Record::Explosion(_, update)
                    | Record::Split(_, update, _) => _ = update.apply(&mut terrain),
                    _ => {}
                }
                terrain.validate().unwrap();
            }
        }
    }
});
