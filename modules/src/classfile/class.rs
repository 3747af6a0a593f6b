//! The outline of a class file.

use std::borrow::Cow;
use std::ops::Range;

use super::member::{attribute_rows, find_attribute};
use super::{
    Attributes, Flaw, FormatError, MAGIC, Member, Pool, PoolLayout, Reader, Truncated, access, decode,
};

/// A class file whose tables have been located. Names are in internal form, such as `a/B`.
#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    major: u16,
    minor: u16,
    pool: Pool<'a>,
    access: u16,
    name: &'a [u8],
    parent: u16,
    interfaces: &'a [[u8; 2]],
    fields: Reader<'a>,
    methods: Reader<'a>,
    attributes: Reader<'a>,
}

/// A row of the `BootstrapMethods` attribute.
#[derive(Clone, Copy, Debug)]
pub struct BootstrapMethod<'a> {
    /// The index of its method handle.
    pub handle: u16,
    arguments: &'a [[u8; 2]],
}

impl<'a> BootstrapMethod<'a> {
    /// The indexes of its constant arguments.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = u16> + use<'a> {
        self.arguments.iter().copied().map(u16::from_be_bytes)
    }
}

impl<'a> ClassFile<'a> {
    /// Reads the structure of a class file of any version. Bytes after its end are ignored.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        Self::parse_again(bytes, None)
    }

    /// The same, and quicker with the layout of an earlier reading of these bytes.
    pub fn parse_again(bytes: &'a [u8], layout: Option<PoolLayout>) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let magic = reader.u32()?;
        if magic != MAGIC {
            return Err(FormatError { offset: 0, flaw: Flaw::Magic(magic) });
        }
        let [minor, major] = reader.u16s()?;
        let pool = match layout {
            Some(layout) => Pool::with_layout(bytes, &mut reader, layout)?,
            None => Pool::parse(bytes, &mut reader)?,
        };
        Self::after_pool(major, minor, pool, reader)
    }

    pub(super) fn after_pool(
        major: u16,
        minor: u16,
        pool: Pool<'a>,
        mut reader: Reader<'a>,
    ) -> Result<Self, FormatError> {
        let start = reader.offset();
        let class_at = |offset: usize, index: u16| {
            pool.class_bytes(index).ok_or(FormatError { offset: start + offset, flaw: Flaw::Index(index) })
        };
        let [access, this, parent] = reader.u16s()?;
        let name = class_at(2, this)?;
        (parent != 0).then(|| class_at(4, parent)).transpose()?;
        let interfaces = reader.table()?;
        for (row, &index) in interfaces.iter().enumerate() {
            class_at(8 + 2 * row, u16::from_be_bytes(index))?;
        }
        let fields = member_rows(&mut reader)?;
        let methods = member_rows(&mut reader)?;
        let attributes = attribute_rows(&mut reader)?;
        Ok(Self { major, minor, pool, access, name, parent, interfaces, fields, methods, attributes })
    }

    /// What [`Self::parse_again`] takes.
    pub fn into_layout(self) -> PoolLayout {
        self.pool.into_layout()
    }

    /// The major version: 52 for Java 8, and one more for each later release.
    pub fn major(&self) -> u16 {
        self.major
    }

    /// The minor version, which is 65535 in a class that uses preview features.
    pub fn minor(&self) -> u16 {
        self.minor
    }

    /// The class's [`access`] flags.
    pub fn access(&self) -> u16 {
        self.access
    }

    /// Whether this is an interface.
    pub fn is_interface(&self) -> bool {
        self.access & access::INTERFACE != 0
    }

    /// The constant pool.
    pub fn pool(&self) -> &Pool<'a> {
        &self.pool
    }

    /// The name that the class declares.
    pub fn name(&self) -> Cow<'a, str> {
        decode(self.name)
    }

    /// The name that the class declares, still in modified UTF-8.
    pub fn name_bytes(&self) -> &'a [u8] {
        self.name
    }

    /// The superclass, which only `Object` and module descriptors lack.
    pub fn super_name(&self) -> Option<Cow<'a, str>> {
        self.pool.class(self.parent)
    }

    /// The direct superinterfaces, in the order of declaration.
    pub fn interfaces(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.interfaces.iter().filter_map(|&index| self.pool.class(u16::from_be_bytes(index)))
    }

    /// Where the names of the direct superinterfaces, and then that of the superclass, are in the file.
    pub(crate) fn supertype_spans(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let interfaces = self.interfaces.iter().copied().map(u16::from_be_bytes);
        interfaces.chain([self.parent]).filter_map(|index| self.pool.class_span(index))
    }

    /// The fields, in the order of the file.
    pub fn fields(&self) -> impl Iterator<Item = Member<'_>> {
        self.members(false)
    }

    /// The methods, in the order of the file.
    pub fn methods(&self) -> impl Iterator<Item = Member<'_>> {
        self.members(true)
    }

    /// The methods, or else the fields.
    #[inline]
    pub(crate) fn members(&self, are_methods: bool) -> impl Iterator<Item = Member<'_>> {
        let mut rows = if are_methods { self.methods } else { self.fields };
        std::iter::from_fn(move || Member::read(&self.pool, &mut rows).ok())
    }

    /// The class's own attributes.
    pub fn attributes(&self) -> Attributes<'_> {
        Attributes::new(&self.pool, self.attributes)
    }

    /// The content of the class's attribute of that name.
    pub fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        find_attribute(&self.pool, self.attributes, name).map(|content| content.rest())
    }

    /// An attribute that the JVM ignores in class files older than `major`.
    fn attribute_since(&self, major: u16, name: &str) -> Option<Reader<'a>> {
        find_attribute(&self.pool, self.attributes, name).filter(|_| self.major >= major)
    }

    fn classes(&self, mut table: Reader<'a>) -> Option<Vec<Cow<'a, str>>> {
        Some(table.indexes().ok()?.filter_map(|index| self.pool.class(index)).collect())
    }

    /// The classes that may extend this one, if it is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<Cow<'a, str>>> {
        self.classes(self.attribute_since(61, "PermittedSubclasses")?)
    }

    /// The host of the nest that this class claims to be in.
    pub fn nest_host(&self) -> Option<Cow<'a, str>> {
        self.pool.class(self.attribute_since(55, "NestHost")?.u16().ok()?)
    }

    /// The other members of the nest that this class hosts.
    pub fn nest_members(&self) -> Vec<Cow<'a, str>> {
        self.attribute_since(55, "NestMembers").and_then(|table| self.classes(table)).unwrap_or_default()
    }

    /// The name of the source file, without a directory.
    pub fn source_file(&self) -> Option<Cow<'a, str>> {
        self.pool.utf8(Reader::new(self.attribute("SourceFile")?).u16().ok()?)
    }

    /// The bootstrap methods, as far as they can be read.
    pub fn bootstrap_methods(&self) -> Vec<BootstrapMethod<'a>> {
        let mut reader = self.attribute_since(51, "BootstrapMethods").unwrap_or_default();
        (0..reader.u16().unwrap_or(0))
            .map_while(|_| {
                Some(BootstrapMethod { handle: reader.u16().ok()?, arguments: reader.table().ok()? })
            })
            .collect()
    }
}

/// Steps over a count and that many members, and gives a reader of the members alone.
pub(super) fn member_rows<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>, Truncated> {
    let count = reader.u16()?;
    let mut start = *reader;
    for _ in 0..count {
        reader.take(6)?;
        attribute_rows(reader)?;
    }
    start.section(reader.offset() - start.offset())
}
