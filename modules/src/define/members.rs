//! The fields or the methods of a defined class, packed for searching.

use smallvec::{SmallVec, smallvec};
use wide::i16x8;

use crate::classfile::{Member, access, decode};

/// The fields, or the methods, of a class, in the order of its file.
#[derive(Debug, Default)]
pub struct Members {
    text: Box<str>,
    rows: Box<[Row]>,
    /// Side by side, so that a search reads no row but the one it wants.
    fingerprints: SmallVec<[[i16; 8]; 1]>,
}

#[derive(Debug)]
struct Row {
    start: u32,
    name_length: u16,
    descriptor_length: u16,
    access: u16,
}

/// A text's first and last bytes, and its length.
#[inline(always)]
fn ends(text: &[u8]) -> u64 {
    let bytes = match (text.first_chunk().zip(text.last_chunk()), text.first_chunk().zip(text.last_chunk())) {
        (Some((&head, &tail)), _) => u64::from_le_bytes(head).rotate_left(3) ^ u64::from_le_bytes(tail),
        (_, Some((&head, &tail))) => {
            u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail))
        }
        _ => text.last().map_or(0, |&last| u64::from(text[0]) << 8 | u64::from(last)),
    };
    bytes.wrapping_add(text.len() as u64)
}

/// Tells most members apart without a look at their text.
#[inline(always)]
fn fingerprint(name: &str, descriptor: &str) -> i16 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let (name, descriptor) = (ends(name.as_bytes()), ends(descriptor.as_bytes()));

    ((name.wrapping_mul(ODD).rotate_left(32) ^ descriptor).wrapping_mul(ODD) >> 48) as i16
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
        let mut fingerprints: SmallVec<_> = smallvec![[0; 8]; parts.len().div_ceil(8)];
        for (&(name, descriptor, access), slot) in parts.iter().zip(fingerprints.as_flattened_mut()) {
            let (name, descriptor) = (decode(name), decode(descriptor));
            // Replacement characters can make a malformed name longer than the format allows.
            let name = &name[..name.floor_char_boundary(u16::MAX.into())];
            let descriptor = &descriptor[..descriptor.floor_char_boundary(u16::MAX.into())];
            *slot = fingerprint(name, descriptor);
            rows.push(Row {
                start: text.len() as u32,
                name_length: name.len() as u16,
                descriptor_length: descriptor.len() as u16,
                access,
            });
            text.push_str(name);
            text.push_str(descriptor);
        }
        Self { text: text.into(), rows: rows.into(), fingerprints }
    }

    /// The member at a position.
    #[inline(always)]
    pub fn get(&self, index: usize) -> MemberInfo<'_> {
        let row = &self.rows[index];
        let (name, rest) = self.text[row.start as usize..].split_at(row.name_length.into());
        MemberInfo { index, name, descriptor: &rest[..row.descriptor_length.into()], access: row.access }
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = MemberInfo<'_>> {
        (0..self.rows.len()).map(|index| self.get(index))
    }

    /// Those that have any of these access flags.
    pub fn with(&self, flags: u16) -> impl Iterator<Item = MemberInfo<'_>> {
        self.rows
            .iter()
            .enumerate()
            .filter(move |(_, row)| row.access & flags != 0)
            .map(|(index, _)| self.get(index))
    }

    /// The member with this name and descriptor.
    #[inline]
    pub fn find(&self, name: &str, descriptor: &str) -> Option<MemberInfo<'_>> {
        let wanted = i16x8::splat(fingerprint(name, descriptor));
        let lanes_of = |group: &[i16; 8]| i16x8::from(*group).simd_eq(wanted).to_bitmask();
        let (groups, mut group) = (self.fingerprints.as_slice(), 0);
        loop {
            group += groups[group..].iter().position(|group| lanes_of(group) != 0)?;
            let mut lanes = lanes_of(&groups[group]);
            while lanes != 0 {
                let index = 8 * group + lanes.trailing_zeros() as usize;
                let member = (index < self.rows.len()).then(|| self.get(index))?;
                if member.name == name && member.descriptor == descriptor {
                    return Some(member);
                }
                lanes &= lanes - 1;
            }
            group += 1;
        }
    }
}
