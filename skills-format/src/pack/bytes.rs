//! The encoding of a pack: numbers in LEB128, and bytes, text and lists after their length.

/// The first byte is never valid UTF-8. The compiler indexes the lines of an included file that is, which is slow.
const MAGIC: &[u8] = b"\xffskills ";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Takes values from the front of some bytes. Each method gives `None` if they do not hold such a value.
#[derive(Debug)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Reads on from the header, if this version of the crate wrote it.
    pub(crate) fn after_header(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Self(bytes.strip_prefix(MAGIC)?);
        (reader.text()? == VERSION).then_some(reader)
    }

    pub(crate) fn rest(self) -> &'a [u8] {
        self.0
    }

    pub(crate) fn number(&mut self) -> Option<usize> {
        let (mut number, mut shift) = (0, 0);
        // A slice pattern needs no call, which matters in the macro's unoptimised build.
        while let [byte, rest @ ..] = self.0
            && shift < usize::BITS
        {
            self.0 = rest;
            number |= usize::from(*byte & 0x7f) << shift;
            if *byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
        None
    }

    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        let (bytes, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(bytes)
    }

    pub(crate) fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub(crate) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let length = self.number()?;
        // Every item takes at least a byte, so a damaged length cannot ask for all memory.
        let mut items = Vec::with_capacity(length.min(self.0.len()));
        while items.len() < length {
            items.push(item(self)?);
        }
        Some(items)
    }
}

/// Appends values for a [`Reader`].
#[derive(Debug, Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    #[cfg(feature = "loader")]
    pub(crate) fn with_header() -> Self {
        let mut writer = Self(MAGIC.to_vec());
        writer.bytes(VERSION);
        writer
    }

    pub(crate) fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number.to_le_bytes()[0] | 0x80);
            number >>= 7;
        }
        self.0.push(number.to_le_bytes()[0]);
    }

    pub(crate) fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len());
        self.0.extend_from_slice(bytes.as_ref());
    }

    pub(crate) fn list<T>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, &T)) {
        self.number(items.len());
        for each in items {
            item(self, each);
        }
    }
}
