//! The one bounds-checked way to read a class file.

/// Why bytes are not a class file, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{flaw} at byte {offset}")]
pub struct FormatError {
    /// The distance from the start of the file.
    pub offset: usize,
    /// What is wrong there.
    pub flaw: Flaw,
}

/// A fault in the structure of a class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The file, or the attribute being read, ends too early.
    #[error("truncated data")]
    Truncated,
    /// The file is longer than any JVM accepts.
    #[error("a file of 2 GiB or more")]
    TooLarge,
    /// The file does not start with `0xCAFEBABE`.
    #[error("wrong magic number {0:#010X}")]
    Magic(u32),
    /// A constant is of no known kind.
    #[error("unknown tag {tag} of constant {index}")]
    Tag {
        /// The constant's index.
        index: u16,
        /// The byte that should name its kind.
        tag: u8,
    },
    /// An index leads outside the constant pool, or to the wrong kind of constant.
    #[error("invalid constant pool index {0}")]
    Index(u16),
    /// An instruction is unknown or misshapen.
    #[error("invalid instruction {0:#04x}")]
    Instruction(u8),
}

/// The bytes end before a read at this offset does. Reads compile to far less with it than with a [`FormatError`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Truncated(usize);

impl From<Truncated> for FormatError {
    fn from(Truncated(offset): Truncated) -> Self {
        Self { offset, flaw: Flaw::Truncated }
    }
}

/// A cursor over part of a class file, which knows its offset in the whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, end: bytes.len() }
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub fn error(&self, flaw: Flaw) -> FormatError {
        FormatError { offset: self.offset(), flaw }
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Truncated> {
        self.rest.split_off(..length).ok_or_else(|| Truncated(self.offset()))
    }

    /// Splits off the next bytes as a reader of their own.
    #[inline]
    pub fn section(&mut self, length: usize) -> Result<Self, Truncated> {
        Ok(Self { rest: self.take(length)?, end: self.offset() })
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Truncated> {
        let (head, rest) = self.rest.split_first_chunk().ok_or_else(|| Truncated(self.offset()))?;
        self.rest = rest;
        Ok(*head)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Truncated> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, Truncated> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Truncated> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32, Truncated> {
        self.array().map(i32::from_be_bytes)
    }

    /// Reads `N` two-byte values, or none.
    #[inline]
    pub fn u16s<const N: usize>(&mut self) -> Result<[u16; N], Truncated> {
        let (pairs, _) = self.take(2 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| u16::from_be_bytes(pairs[index])))
    }

    /// Reads a two-byte count and that many rows of `N` bytes.
    #[inline]
    pub fn table<const N: usize>(&mut self) -> Result<&'a [[u8; N]], Truncated> {
        let count = usize::from(self.u16()?);
        Ok(self.take(count * N)?.as_chunks().0)
    }

    /// Reads a two-byte count and that many indexes.
    pub fn indexes(&mut self) -> Result<impl ExactSizeIterator<Item = u16> + use<'a>, Truncated> {
        Ok(self.table()?.iter().copied().map(u16::from_be_bytes))
    }
}
