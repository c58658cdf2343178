//! Image files and Bevy images as 8-bit RGBA.

use std::io::Cursor;

use bevy::image::{ImageFormat, ImageType};
use bevy::prelude::*;
use terrain_core::{LevelError, Pixels};

use super::{LevelLoadError, photo};

/// What a file holds, told from its first bytes so that its name does not matter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Png,
    /// An image for Bevy to decode.
    Other(&'static Codec),
    Svg,
    Tmx,
}

#[derive(PartialEq)]
pub(super) struct Codec {
    name: &'static str,
    /// What the file is, if Bevy lacks the feature.
    refusal: &'static str,
}

const JPEG: Codec = Codec {
    name: "JPEG",
    refusal: "a JPEG image; turn on Bevy's `jpeg` feature, or save it as PNG",
};
const BMP: Codec =
    Codec { name: "BMP", refusal: "a BMP image; turn on Bevy's `bmp` feature, or save it as PNG" };
const WEBP: Codec = Codec {
    name: "WebP",
    refusal: "a WebP image; turn on Bevy's `webp` feature, or save it as PNG",
};

impl Format {
    pub fn of(bytes: &[u8]) -> Result<Self, LevelLoadError> {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        match (bytes, text) {
            ([], _) => Err(LevelLoadError::EmptyFile),
            ([0x89, b'P', b'N', b'G', ..], _) => Ok(Self::Png),
            ([0xff, 0xd8, ..], _) => Ok(Self::Other(&JPEG)),
            ([b'B', b'M', ..], _) => Ok(Self::Other(&BMP)),
            ([b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..], _) => {
                Ok(Self::Other(&WEBP))
            }
            ([0x1f, 0x8b, ..], _) => Ok(Self::Svg),
            ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) | (_, [b'<', ..]) => Self::of_xml(bytes),
            ([b'G', b'I', b'F', b'8', ..], _) => {
                Err(LevelLoadError::Format("a GIF image; save it as PNG"))
            }
            (_, [b'{', ..]) => {
                Err(LevelLoadError::Format("JSON; if it is a Tiled map, save it as TMX"))
            }
            _ => Err(LevelLoadError::Format("neither a PNG image nor an SVG drawing")),
        }
    }

    fn of_xml(bytes: &[u8]) -> Result<Self, LevelLoadError> {
        // Without its zeros, a tag reads the same in UTF-16.
        let start: Vec<u8> =
            bytes.iter().copied().filter(|&byte| byte != 0).take(1 << 16).collect();
        let format = start.split(|&byte| byte == b'<').find_map(|tag| {
            match tag.split(|byte| !byte.is_ascii_alphabetic()).next()? {
                b"svg" => Some(Ok(Self::Svg)),
                b"map" => Some(Ok(Self::Tmx)),
                b"tileset" => Some(Err(LevelLoadError::Format("a Tiled tileset, not a map"))),
                _ => None,
            }
        });
        format.unwrap_or(Ok(Self::Svg))
    }
}

/// Owned [`Pixels`].
pub(super) struct Rgba {
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

impl Rgba {
    pub fn zeroed(size: UVec2) -> Result<Self, LevelLoadError> {
        let count = Pixels::byte_count(size.x, size.y)?;
        // `vec!` aborts if there is no room, but it touches no memory that a file cut short
        // will not fill. So ask first.
        Vec::<u8>::new()
            .try_reserve_exact(count)
            .map_err(|_| LevelLoadError::OutOfMemory(count))?;
        Ok(Self { size, bytes: vec![0; count] })
    }

    pub fn pixels(&self) -> Result<Pixels<'_>, LevelError> {
        Pixels::new(self.size.x, self.size.y, &self.bytes)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, LevelLoadError> {
        match Format::of(bytes)? {
            Format::Png => Self::from_png(bytes),
            Format::Other(codec) => Self::through_bevy(bytes, codec),
            Format::Svg | Format::Tmx => Err(LevelLoadError::Format("not a picture in pixels")),
        }
    }

    fn through_bevy(bytes: &[u8], codec: &Codec) -> Result<Self, LevelLoadError> {
        let format =
            ImageFormat::from_extension(codec.name).ok_or(LevelLoadError::Format(codec.refusal))?;
        let corrupt = |cause: String| LevelLoadError::Decoding { format: codec.name, cause };
        // Bevy would allocate whatever the header asks for. A BMP file's height may be negative.
        let size = imagesize::blob_size(bytes).map_err(|cause| corrupt(cause.to_string()))?;
        let [width, height] = [size.width, size.height].map(|side| (side as i32).unsigned_abs());
        // The oldest kind of BMP file has half as many bits for each.
        let is_old = *codec == BMP && bytes.get(14) == Some(&12);
        let [width, height] = if is_old { [width & 0xffff, width >> 16] } else { [width, height] };
        Pixels::byte_count(width, height)?;
        let image = Image::from_buffer(
            bytes,
            ImageType::Format(format),
            default(),
            true,
            default(),
            default(),
        );
        let image = Self::from_image(&image.map_err(|cause| corrupt(cause.to_string()))?)?;
        // The decoder would make up the rest of the picture.
        if *codec == JPEG && !photo::is_whole_jpeg(bytes) {
            return Err(corrupt("it ends too early".into()));
        }
        let (size, bytes) = photo::upright(bytes, image.size, image.bytes);
        Ok(Self { size, bytes })
    }

    /// Bevy's own decoder is not used: it needs a feature of Bevy, and stops short of our limit.
    fn from_png(bytes: &[u8]) -> Result<Self, LevelLoadError> {
        let corrupt = |error: png::DecodingError| LevelLoadError::Png(error.to_string());
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(corrupt)?;
        let mut rgba = Self::zeroed(UVec2::new(header.width, header.height))?;
        let mut reader = decoder.read_info().map_err(corrupt)?;
        let frame = reader.next_frame(&mut rgba.bytes).map_err(corrupt)?;
        if UVec2::new(frame.width, frame.height) != rgba.size {
            return Err(LevelLoadError::Png("its first frame does not fill it".into()));
        }
        if frame.color_type == png::ColorType::GrayscaleAlpha {
            for index in (0..rgba.bytes.len() / 4).rev() {
                let (grey, alpha) = (rgba.bytes[2 * index], rgba.bytes[2 * index + 1]);
                rgba.bytes[4 * index..][..4].copy_from_slice(&[grey, grey, grey, alpha]);
            }
        }
        Ok(rgba)
    }

    pub fn from_image(image: &Image) -> Result<Self, LevelLoadError> {
        use wgpu_types::TextureFormat as F;

        let unreadable = |cause: &str| LevelLoadError::Image(cause.into());
        let data = image.data.as_deref().ok_or_else(|| unreadable("they are on the GPU alone"))?;
        let mut rgba = Self::zeroed(image.size())?;
        let pixels = rgba.bytes.as_chunks_mut::<4>().0;
        let format = image.texture_descriptor.format;
        let pixel_size = format.block_copy_size(None).filter(|_| !format.is_compressed());
        let pixel_size = pixel_size.ok_or_else(|| unreadable("they are compressed"))? as usize;
        if data.len() / pixel_size < pixels.len() {
            return Err(unreadable("there are fewer than its size needs"));
        }
        // Bevy gives 16-bit and grey files linear formats but leaves their values as they were, so
        // these are taken as they are. A 16-bit value's high byte comes second.
        let convert: fn(&[u8]) -> [u8; 4] = match format {
            F::Rgba8UnormSrgb | F::Rgba8Unorm | F::Rgba8Uint => |p| [p[0], p[1], p[2], p[3]],
            F::Bgra8UnormSrgb | F::Bgra8Unorm => |p| [p[2], p[1], p[0], p[3]],
            F::Rgba16Unorm | F::Rgba16Uint => |p| [p[1], p[3], p[5], p[7]],
            F::R8Unorm | F::R8Uint => |p| [p[0], p[0], p[0], u8::MAX],
            F::R16Unorm | F::R16Uint => |p| [p[1], p[1], p[1], u8::MAX],
            F::Rg8Unorm | F::Rg8Uint => |p| [p[0], p[0], p[0], p[1]],
            F::Rg16Unorm | F::Rg16Uint => |p| [p[1], p[1], p[1], p[3]],
            _ => {
                for (index, pixel) in (0..).zip(pixels) {
                    let color = image.get_color_at(index % image.width(), index / image.width());
                    *pixel =
                        color.map_err(|e| unreadable(&e.to_string()))?.to_srgba().to_u8_array();
                }
                return Ok(rgba);
            }
        };
        for (pixel, source) in pixels.iter_mut().zip(data.chunks_exact(pixel_size)) {
            *pixel = convert(source);
        }
        Ok(rgba)
    }
}
