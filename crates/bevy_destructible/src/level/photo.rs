//! What Bevy's decoders pass over in a camera's files.

use bevy::math::UVec2;

/// Whether the picture's end marker is there. A thumbnail has one too, inside an earlier segment.
pub(super) fn is_whole_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = file.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length =
            if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

/// The size and the RGBA bytes of a picture, turned as its file's Exif data says that it is shown.
pub(super) fn upright(file: &[u8], size: UVec2, rgba: Vec<u8>) -> (UVec2, Vec<u8>) {
    let data = exif::Reader::new().read_from_container(&mut std::io::Cursor::new(file)).ok();
    let tag = data
        .and_then(|it| it.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    let Some(tag @ 2..=8) = tag else { return (size, rgba) };
    let (swaps, flips_x, flips_y) =
        (tag >= 5, [2, 3, 7, 8].contains(&tag), [3, 4, 6, 7].contains(&tag));
    let shown = if swaps { UVec2::new(size.y, size.x) } else { size };
    let pixel = |(x, y): (u32, u32)| {
        let (x, y) = if swaps { (y, x) } else { (x, y) };
        let (x, y) =
            (if flips_x { size.x - 1 - x } else { x }, if flips_y { size.y - 1 - y } else { y });
        rgba.as_chunks::<4>().0[(y * size.x + x) as usize]
    };
    (shown, (0..shown.y).flat_map(|y| (0..shown.x).map(move |x| (x, y))).flat_map(pixel).collect())
}
