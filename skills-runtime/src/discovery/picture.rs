//! Answers a request for an image file with the picture itself.

use crate::wording::quoted;
use crate::{Image, ImageError, ToolOutput};

/// The answer for the file at `path`. `None` if it is no image, and so is to be read like any other file.
pub(crate) fn of_file(path: &str, bytes: &[u8]) -> Option<ToolOutput> {
    let path = quoted(path);
    match Image::copied_from(bytes) {
        Ok(image) => Some(ToolOutput::new(format!("[{path} is the attached image.]")).with_image(image)),
        Err(ImageError::UnknownFormat) => None,
        // A text may start with the letters of a GIF's signature.
        Err(_) if str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0')) => None,
        Err(error) => {
            Some(ToolOutput::new(format!("[{path} cannot be shown: {error}. Size: {} bytes.]", bytes.len())))
        }
    }
}
