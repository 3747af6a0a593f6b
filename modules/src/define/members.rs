//! The fields or the methods of a defined class, packed for searching.

use smallvec::{SmallVec, smallvec};
use wide::i16x8;

use crate::classfile::{Member, access, decode};
use crate::symbol::Symbol;

/// The fields, or the methods, of a class, in the order of its file.
#[derive(Debug, Default)]
pub struct Members {
    /// A part of each symbol, side by side, so that a search reads no row but the one it wants.
    tags: SmallVec<[[i16; 8]; 1]>,
    rows: Box<[MemberRow]>,
    text: Box<str>,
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

impl Members {
    pub(super) fn of<'c>(members: impl Iterator<Item = Member<'c>>) -> Self {
        let mut parts = SmallVec::<[_; 32]>::new();
        let mut length = 0;
        for member in members {
            let (name, descriptor) = (member.name_bytes(), member.descriptor_bytes());
            length += name.len() + descriptor.len();
            parts.push((name, descriptor, member.access()));
        }
        let (mut text, mut rows) = (String::with_capacity(length), Vec::with_capacity(parts.len()));
        let mut tags: SmallVec<_> = smallvec![[0; 8]; parts.len().div_ceil(8)];
        for (&(name, descriptor, access), slot) in parts.iter().zip(tags.as_flattened_mut()) {
            let (name, descriptor) = (decode(name), decode(descriptor));
            let symbol = Symbol::of_member(&name, &descriptor);
            // Replacement characters can make a malformed name longer than the format allows.
            let name = &name[..name.floor_char_boundary(u16::MAX.into())];
            let name_length = if text.len() + name.len() + descriptor.len() <= i32::MAX as usize {
                text.push_str(name);
                text.push_str(&descriptor);
                name.len() as u16
            } else {
                0
            };
            let end = 2 * text.len() as u32 + u32::from(name.starts_with('<'));
            rows.push(MemberRow { symbol, access, name_length, end });
            *slot = tag(symbol);
        }
        Self { text: text.into(), rows: rows.into(), tags }
    }

    /// The member at a position.
    #[inline]
    pub fn get(&self, index: usize) -> MemberInfo<'_> {
        let (row, start) = (&self.rows[index], self.rows[..index].last().map_or(0, MemberRow::end));
        let (name, descriptor) = self.text[start..row.end()].split_at(row.name_length.into());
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
