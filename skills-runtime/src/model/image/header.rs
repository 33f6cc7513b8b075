//! Reads an image's format and size. No crate does it, since this is in every user's build and binary.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    Gif,
    WebP,
}

pub(super) struct Header {
    /// The width and the height, in either order.
    pub(super) sides: [u32; 2],
    pub(super) is_animated: bool,
}

impl Format {
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        match file {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Self::Gif),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            _ => None,
        }
    }

    /// `None` if the file is damaged.
    pub(super) fn header(self, file: &[u8]) -> Option<Header> {
        let (sides, is_animated) = match self {
            Self::Png => (png_sides(file)?, false),
            Self::Jpeg => (jpeg_sides(file)?, false),
            Self::Gif => ([little_endian(file, 6, 2)?, little_endian(file, 8, 2)?], gif_frames(file)? > 1),
            Self::WebP => (webp_sides(file)?, false),
        };
        Some(Header { sides, is_animated })
    }
}

fn png_sides(file: &[u8]) -> Option<[u32; 2]> {
    (file.get(12..16)? == b"IHDR").then_some([big_endian(file, 16, 4)?, big_endian(file, 20, 4)?])
}

/// Steps from segment to segment until one starts a frame.
fn jpeg_sides(file: &[u8]) -> Option<[u32; 2]> {
    let mut at = 2;
    loop {
        at += match *file.get(at..at + 2)? {
            // Padding.
            [0xff, 0xff] => 1,
            // The three that are left out are tables.
            [0xff, marker @ 0xc0..=0xcf] if !matches!(marker, 0xc4 | 0xc8 | 0xcc) => {
                return Some([big_endian(file, at + 5, 2)?, big_endian(file, at + 7, 2)?]);
            }
            [0xff, _] => 2 + big_endian(file, at + 2, 2)? as usize,
            _ => return None,
        };
    }
}

/// `None` if there is no whole frame.
fn gif_frames(file: &[u8]) -> Option<usize> {
    const EXTENSION: u8 = 0x21;
    const FRAME: u8 = 0x2c;
    let palette = |flags: &u8| if flags & 0x80 == 0 { 0 } else { 3_usize << ((flags & 7) + 1) };
    let (mut at, mut frames) = (13 + palette(file.get(10)?), 0);
    loop {
        match file.get(at) {
            Some(&EXTENSION) => at += 2,
            Some(&FRAME) => (at, frames) = (at + 11 + palette(file.get(at + 9)?), frames + 1),
            _ => return (frames > 0).then_some(frames),
        }
        // Its data is in pieces that each start with their length. The last is empty.
        while *file.get(at)? > 0 {
            at += 1 + usize::from(file[at]);
        }
        at += 1;
    }
}

fn webp_sides(file: &[u8]) -> Option<[u32; 2]> {
    const FOURTEEN_BITS: u32 = 0x3fff;
    match file.get(12..16)? {
        b"VP8 " => {
            Some([little_endian(file, 26, 2)?, little_endian(file, 28, 2)?].map(|side| side & FOURTEEN_BITS))
        }
        b"VP8L" => {
            little_endian(file, 21, 4).map(|both| [both, both >> 14].map(|side| (side & FOURTEEN_BITS) + 1))
        }
        b"VP8X" => Some([little_endian(file, 24, 3)? + 1, little_endian(file, 27, 3)? + 1]),
        _ => None,
    }
}

fn big_endian(file: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(file.get(at..at + length)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
}

fn little_endian(file: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(file.get(at..at + length)?.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte)))
}
