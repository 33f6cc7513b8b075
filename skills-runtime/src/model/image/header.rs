//! Reads an image's format and size. No crate does it, since this is in every user's build and binary.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    WebP,
}

impl Format {
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        match file {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            _ => None,
        }
    }

    /// The width and the height, in either order. `None` if the file is damaged.
    pub(super) fn sides(self, file: &[u8]) -> Option<[u32; 2]> {
        match self {
            Self::Png => png_sides(file),
            Self::Jpeg => jpeg_sides(file),
            Self::WebP => webp_sides(file),
        }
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
