//! The fields or the methods of a defined class, packed for searching.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;
use wide::i16x8;

use crate::classfile::{ClassFile, access};
use crate::descriptor::Name;
use crate::source::{Source, Version};
use crate::symbol::Symbol;

/// The fields, or the methods, of a class, in the order of its file.
#[derive(Debug, Default)]
pub struct Members {
    /// A part of each symbol, side by side, so that a search reads no row but the one it wants.
    tags: SmallVec<[i16; 8], 1>,
    rows: Box<[MemberRow]>,
    /// The names and descriptors, one after another.
    text: OnceLock<Box<str>>,
    /// Where to read the text from when it is first needed, and whether it is that of the methods.
    file: Option<(Arc<ClassEntry>, bool)>,
}

/// A class file in a jar, which tells if it has changed.
#[derive(Debug)]
pub(super) struct ClassEntry {
    pub source: Arc<dyn Source>,
    pub version: Version,
    pub class: Name,
}

/// What linking needs of a field or method, which is none of its text.
#[derive(Clone, Copy, Debug)]
pub struct MemberRow {
    /// Its name and descriptor.
    pub symbol: Symbol,
    /// Its access flags.
    pub access: u16,
    name_length: u16,
    /// Where its descriptor ends in the text, doubled, and one more for an initialiser.
    end: u32,
}

impl MemberRow {
    /// Whether it has any of these access flags.
    #[inline]
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Whether it is a constructor or a static initialiser.
    #[inline]
    pub fn is_initializer(&self) -> bool {
        self.end & 1 != 0
    }

    /// Whether, as a method, it takes part in overriding.
    #[inline]
    pub fn is_virtual(&self) -> bool {
        !self.is(access::STATIC | access::PRIVATE) && !self.is_initializer()
    }

    fn end(&self) -> usize {
        self.end as usize / 2
    }
}

/// A field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberInfo<'a> {
    /// Its position among the class's fields, or among its methods.
    pub index: usize,
    /// Its name.
    pub name: &'a str,
    /// Its descriptor.
    pub descriptor: &'a str,
    /// Its access flags.
    pub access: u16,
}

impl MemberInfo<'_> {
    /// Whether it has any of these access flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Whether, as a method, it takes part in overriding.
    pub fn is_virtual(&self) -> bool {
        !self.is(access::STATIC | access::PRIVATE) && !self.name.starts_with('<')
    }
}

#[inline(always)]
fn tag(symbol: Symbol) -> i16 {
    (symbol.bits() >> 48) as i16
}

/// A member's name and descriptor, or nothing once the `length` of those before it is too great to be stored.
#[inline(always)]
fn stored<'t>(name: &'t str, descriptor: &'t str, length: usize) -> (&'t str, &'t str) {
    // Replacement characters can make a malformed name longer than the format allows.
    let name = &name[..name.floor_char_boundary(u16::MAX.into())];
    if length + name.len() + descriptor.len() <= i32::MAX as usize { (name, descriptor) } else { ("", "") }
}

fn text_of(file: &ClassFile<'_>, are_methods: bool, length: usize) -> Box<str> {
    let mut text = String::with_capacity(length);
    for member in file.members(are_methods) {
        let (name, descriptor) = (member.name(), member.descriptor());
        let (name, descriptor) = stored(&name, &descriptor, text.len());
        text.extend([name, descriptor]);
    }
    text.into()
}

impl Members {
    /// With an `entry`, the text is left there. It is half of all that a class takes, and linking reads little of it.
    pub(super) fn of(file: &ClassFile<'_>, are_methods: bool, entry: Option<&Arc<ClassEntry>>) -> Self {
        let (mut rows, mut length) = (SmallVec::<_, 64>::new(), 0);
        for member in file.members(are_methods) {
            let (name, descriptor) = (member.name(), member.descriptor());
            let (symbol, is_initializer) = (Symbol::of_member(&name, &descriptor), name.starts_with('<'));
            let (name, descriptor) = stored(&name, &descriptor, length);
            length += name.len() + descriptor.len();
            let end = 2 * length as u32 + u32::from(is_initializer);
            rows.push(MemberRow { symbol, access: member.access(), name_length: name.len() as u16, end });
        }
        let mut tags = SmallVec::from_iter(std::iter::repeat_n([0; 8], rows.len().div_ceil(8)));
        rows.iter().zip(tags.as_flattened_mut()).for_each(|(row, slot)| *slot = tag(row.symbol));
        let text = if entry.is_some() { OnceLock::new() } else { text_of(file, are_methods, length).into() };
        Self { tags, rows: rows[..].into(), text, file: entry.map(|entry| (entry.clone(), are_methods)) }
    }

    /// Empty if the jar has been rewritten, which makes every answer of the run void.
    fn read_text(&self) -> Option<Box<str>> {
        let (entry, are_methods) = self.file.as_ref()?;
        let bytes = entry.source.read(&entry.version.entry(&[&entry.class, ".class"].concat())).ok()?;
        Some(text_of(&ClassFile::parse(&bytes).ok()?, *are_methods, self.rows.last()?.end()))
    }

    /// The member at a position.
    #[inline]
    pub fn get(&self, index: usize) -> MemberInfo<'_> {
        let (row, start) = (&self.rows[index], self.rows[..index].last().map_or(0, MemberRow::end));
        let text = self.text.get_or_init(|| self.read_text().unwrap_or_default()).get(start..row.end());
        let (name, descriptor) =
            text.and_then(|text| text.split_at_checked(row.name_length.into())).unwrap_or_default();
        MemberInfo { index, name, descriptor, access: row.access }
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = MemberInfo<'_>> {
        (0..self.rows.len()).map(|index| self.get(index))
    }

    /// All of them, without their text.
    #[inline]
    pub fn rows(&self) -> &[MemberRow] {
        &self.rows
    }

    /// Those that have any of these access flags.
    pub fn with(&self, flags: u16) -> impl Iterator<Item = MemberInfo<'_>> {
        self.rows.iter().enumerate().filter(move |(_, row)| row.is(flags)).map(|(index, _)| self.get(index))
    }

    /// The member with this name and descriptor.
    pub fn find(&self, name: &str, descriptor: &str) -> Option<MemberInfo<'_>> {
        self.find_row(Symbol::of_member(name, descriptor)).map(|(index, _)| self.get(index))
    }

    /// The position and the row of the member with this symbol.
    #[inline]
    pub fn find_row(&self, symbol: Symbol) -> Option<(usize, &MemberRow)> {
        let wanted = i16x8::splat(tag(symbol));
        for (group, &tags) in self.tags.iter().enumerate() {
            let mut lanes = i16x8::from(tags).simd_eq(wanted).to_bitmask();
            while lanes != 0 {
                let index = 8 * group + lanes.trailing_zeros() as usize;
                let row = self.rows.get(index)?;
                if row.symbol == symbol {
                    return Some((index, row));
                }
                lanes &= lanes - 1;
            }
        }
        None
    }
}
