//! A picture for a model to look at.

mod header;

use std::error::Error;
use std::fmt;

use self::header::Format;
use crate::model::shared::Shared;

/// As base64 this is 5 MB, the least that a major provider takes.
const MOST_BYTES: usize = 3_750_000;

const LONGEST_SIDE: u32 = 8000;

/// A PNG, JPEG or WebP image that model providers accept. Cheap to clone.
///
/// ```no_run
/// # use skills_runtime::{Image, ToolOutput};
/// let output = ToolOutput::new("The chart").with_image(Image::new(std::fs::read("chart.png")?)?);
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
///
/// Nothing is scaled, and some providers lower their limit on a side once a request has many images. A limit on a
/// result's tokens counts only its text.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    format: Format,
    bytes: Shared<[u8]>,
}

/// Why some bytes cannot be shown to a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageError {
    /// They are in no image format that is known here.
    UnknownFormat,
    /// They start as an image does, but are cut short or give no size.
    Damaged,
    /// The file is larger than 3,750,000 bytes.
    TooManyBytes,
    /// A side is longer than 8,000 pixels.
    TooManyPixels,
    /// It is a GIF, which Gemini refuses.
    Gif,
}

impl Image {
    /// The image in a file's `bytes`. Their format is told from the content, and the pixels are not decoded.
    ///
    /// # Errors
    /// If a provider would refuse it, and with it the whole request.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Result<Self, ImageError> {
        Self::copied_from(&bytes.into())
    }

    pub(crate) fn copied_from(bytes: &[u8]) -> Result<Self, ImageError> {
        if bytes.starts_with(b"GIF87a") || bytes.starts_with(b"GIF89a") {
            return Err(ImageError::Gif);
        }
        let format = Format::of(bytes).ok_or(ImageError::UnknownFormat)?;
        if bytes.len() > MOST_BYTES {
            return Err(ImageError::TooManyBytes);
        }
        let sides = format.sides(bytes).filter(|sides| !sides.contains(&0)).ok_or(ImageError::Damaged)?;
        if sides.iter().any(|&side| side > LONGEST_SIDE) {
            return Err(ImageError::TooManyPixels);
        }
        Ok(Self { format, bytes: Shared::new(bytes) })
    }

    /// One of `image/png`, `image/jpeg` and `image/webp`.
    pub fn media_type(&self) -> &'static str {
        match self.format {
            Format::Png => "image/png",
            Format::Jpeg => "image/jpeg",
            Format::WebP => "image/webp",
        }
    }

    /// The file, exactly as it was given.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("format", &self.format).field("size", &self.bytes.len()).finish()
    }
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownFormat => f.write_str("it is not a PNG, JPEG or WebP image"),
            Self::Damaged => f.write_str("the image is damaged"),
            Self::TooManyBytes => write!(f, "the image is larger than {MOST_BYTES} bytes"),
            Self::TooManyPixels => write!(f, "a side of the image is longer than {LONGEST_SIDE} pixels"),
            Self::Gif => f.write_str("not every model takes a GIF, so convert it to PNG"),
        }
    }
}

impl Error for ImageError {}
