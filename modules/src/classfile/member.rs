//! Fields, methods and attributes.

use std::borrow::Cow;

use super::{Code, FormatError, Pool, Reader, Truncated, decode};

/// The attributes of a class, member or method body: each name, in modified UTF-8, with its content.
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'c> {
    pool: &'c Pool<'c>,
    rows: Reader<'c>,
}

impl<'c> Attributes<'c> {
    pub(super) fn new(pool: &'c Pool<'c>, rows: Reader<'c>) -> Self {
        Self { pool, rows }
    }

    /// The content of the first attribute of that name.
    #[inline]
    pub fn get(self, name: &str) -> Option<&'c [u8]> {
        find_attribute(self.pool, self.rows, name).map(|content| content.rest())
    }
}

impl<'c> Iterator for Attributes<'c> {
    type Item = (&'c [u8], &'c [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let (name, content) = attribute(&mut self.rows).ok()?;
        Some((self.pool.utf8_bytes(name).unwrap_or_default(), content.rest()))
    }
}

/// Reads one attribute: the index of its name, and its content.
#[inline]
fn attribute<'a>(reader: &mut Reader<'a>) -> Result<(u16, Reader<'a>), Truncated> {
    let (name, length) = (reader.u16()?, reader.u32()?);
    Ok((name, reader.section(length as usize)?))
}

/// Steps over a count and that many attributes, and gives a reader of the attributes alone.
#[inline]
pub(super) fn attribute_rows<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>, Truncated> {
    let count = reader.u16()?;
    let mut start = *reader;
    for _ in 0..count {
        attribute(reader)?;
    }
    start.section(reader.offset() - start.offset())
}

#[inline(always)]
pub(super) fn find_attribute<'a>(pool: &Pool<'_>, mut rows: Reader<'a>, name: &str) -> Option<Reader<'a>> {
    std::iter::from_fn(|| attribute(&mut rows).ok())
        .find(|&(index, _)| pool.utf8_bytes(index) == Some(name.as_bytes()))
        .map(|(_, content)| content)
}

/// A field or method.
#[derive(Clone, Copy, Debug)]
pub struct Member<'c> {
    access: u16,
    name: u16,
    descriptor: u16,
    attributes: Attributes<'c>,
}

impl<'c> Member<'c> {
    #[inline]
    pub(super) fn read(pool: &'c Pool<'c>, reader: &mut Reader<'c>) -> Result<Self, Truncated> {
        let [access, name, descriptor] = reader.u16s()?;
        Ok(Self { access, name, descriptor, attributes: Attributes::new(pool, attribute_rows(reader)?) })
    }

    /// Its [`access`](super::access) flags.
    #[inline]
    pub fn access(&self) -> u16 {
        self.access
    }

    /// Its name.
    #[inline]
    pub fn name(&self) -> Cow<'c, str> {
        decode(self.name_bytes())
    }

    /// Its descriptor, such as `I` or `([Ljava/lang/String;)V`.
    #[inline]
    pub fn descriptor(&self) -> Cow<'c, str> {
        decode(self.descriptor_bytes())
    }

    /// Its name, still in modified UTF-8.
    #[inline]
    pub fn name_bytes(&self) -> &'c [u8] {
        self.attributes.pool.utf8_bytes(self.name).unwrap_or_default()
    }

    /// Its descriptor, still in modified UTF-8.
    #[inline]
    pub fn descriptor_bytes(&self) -> &'c [u8] {
        self.attributes.pool.utf8_bytes(self.descriptor).unwrap_or_default()
    }

    /// The index of its descriptor's constant, which members of one type share.
    #[inline]
    pub fn descriptor_index(&self) -> u16 {
        self.descriptor
    }

    /// All its attributes.
    pub fn attributes(&self) -> Attributes<'c> {
        self.attributes
    }

    /// The content of its attribute of that name.
    pub fn attribute(&self, name: &str) -> Option<&'c [u8]> {
        self.attributes.get(name)
    }

    /// The method's body, if it has one that can be read.
    #[inline]
    pub fn code(&self) -> Option<Code<'c>> {
        self.try_code()?.ok()
    }

    /// The method's body, or what is wrong with it.
    #[inline]
    pub fn try_code(&self) -> Option<Result<Code<'c>, FormatError>> {
        let Attributes { pool, rows } = self.attributes;
        find_attribute(pool, rows, "Code").map(|content| Code::read(pool, content))
    }

    /// The classes in the method's `throws` clause.
    pub fn exceptions(&self) -> impl Iterator<Item = Cow<'c, str>> + use<'c> {
        let pool = self.attributes.pool;
        let indexes = self.attribute("Exceptions").and_then(|content| Reader::new(content).indexes().ok());
        indexes.into_iter().flatten().filter_map(|index| pool.class(index))
    }
}
