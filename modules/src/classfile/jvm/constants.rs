//! The checks of the constant pool: tags and text, then indexes, then names and descriptors.

use std::cell::Cell;

use super::names::INIT;
use super::text::{Text, is_modified_utf8, is_plain};
use super::{Checked, Checker, Pool, Reader, Subject, format_error, require};
use crate::classfile::tag::*;

const NEW_INVOKE_SPECIAL: u8 = 8;

/// What is noted of a pool as it is read.
pub(super) struct PoolNotes {
    /// By the index of each text.
    pub notes: Vec<Note>,
    /// The indexes of the constants that have links.
    linking: Vec<u16>,
    /// The tag of the first constant that only a module descriptor may have.
    pub module_tag: Option<u8>,
}

/// What is known of a text.
#[derive(Clone, Default)]
pub(super) struct Note {
    /// See [`is_plain`].
    pub is_plain: bool,
    /// Set once it has passed as a field's name.
    pub is_field_name: Cell<bool>,
    /// Set once it has passed as a field's descriptor.
    pub is_field_type: Cell<bool>,
    /// Once it has passed as a method's descriptor, one more than the slots of its parameters.
    pub method_slots: Cell<u8>,
}

impl Subject<'_> {
    pub(super) fn read_pool<'a>(
        &self,
        file: &'a [u8],
        reader: &mut Reader<'a>,
    ) -> Checked<(Pool<'a>, PoolNotes)> {
        let mut ahead = *reader;
        let (count, _) = (ahead.u16()?, ahead.u8()?);
        require!(self, count > 0, "Illegal constant pool size {count}");
        let (pool, outcome) = Pool::parse_sound_part(file, reader);
        let size = usize::from(pool.count());
        let mut pool_notes = PoolNotes {
            notes: vec![Note::default(); size],
            linking: Vec::with_capacity(size),
            module_tag: None,
        };
        for (index, note) in (0..pool.count()).zip(&mut pool_notes.notes) {
            match (pool.utf8_and_more(index), pool.tag(index)) {
                (Some(_), _) if self.rules.trusted => {}
                (Some((length, text)), _) => {
                    note.is_plain = is_plain(text, length);
                    if !note.is_plain {
                        self.check_encoding(text, length)?;
                    }
                }
                (_, CLASS..=NAME_AND_TYPE) => pool_notes.linking.push(index),
                (_, 0 | INTEGER | FLOAT) => {}
                (_, tag) => {
                    self.check_tag(index, tag, count)?;
                    pool_notes.linking.extend((tag > NAME_AND_TYPE).then_some(index));
                    pool_notes.module_tag = pool_notes.module_tag.or((tag >= MODULE).then_some(tag));
                }
            }
        }
        // The JVM wants a byte after each constant, and judges a tag before it reads on.
        let next_tag = { *reader }.u8()?;
        if let Err(error) = outcome {
            self.check_tag(pool.count(), next_tag, count)?;
            return Err(Box::new(error.into()));
        }
        Ok((pool, pool_notes))
    }

    #[inline(never)]
    fn check_encoding(&self, text_and_more: &[u8], length: usize) -> Checked {
        let mut reader = Reader::new(text_and_more);
        let (text, _next_tag) = (reader.take(length)?, reader.u8()?);
        require!(self, is_modified_utf8(text, self.major <= 47), "Illegal UTF8 string in constant pool");
        Ok(())
    }

    #[inline(never)]
    fn check_tag(&self, index: u16, tag: u8, count: u16) -> Checked {
        let since = match tag {
            UTF8 | INTEGER..=NAME_AND_TYPE => 0,
            METHOD_HANDLE | METHOD_TYPE | INVOKE_DYNAMIC => 51,
            DYNAMIC if self.rules.release.has_dynamic_constants() => 55,
            MODULE | PACKAGE if self.major >= 53 => 0,
            _ => return Err(self.fault(format_args!("Unknown constant tag {tag}"))),
        };
        require!(self, self.major >= since, "Class file version does not support constant tag {tag}");
        let fits = !matches!(tag, LONG | DOUBLE) || index < count - 1;
        require!(self, fits, "Invalid constant pool entry {index}");
        Ok(())
    }
}

impl Checker<'_> {
    pub(super) fn check_constants(&self) -> Checked {
        if self.subject.rules.trusted {
            return Ok(());
        }
        let both = self.linking_constants().try_for_each(|(index, tag)| {
            self.check_links(index, tag).and_then(|()| self.check_text(index, tag))
        });
        // The JVM checks every link before any text, which shows only if something is wrong.
        both.or_else(|first| {
            self.linking_constants().try_for_each(|(index, tag)| self.check_links(index, tag)).and(Err(first))
        })
    }

    /// The index and the tag of each.
    pub(super) fn linking_constants(&self) -> impl Iterator<Item = (u16, u8)> {
        self.pool_notes.linking.iter().map(|&index| (index, self.pool.tag(index)))
    }

    #[inline(always)]
    fn check_links(&self, index: u16, tag: u8) -> Checked {
        let expect = |link: u16, wanted: u8| {
            require!(self.subject, self.pool.tag(link) == wanted, "Invalid constant pool index {link}");
            Ok(())
        };
        let [first] = self.pool.links(index, tag).unwrap_or_default();
        let [_, second] = self.pool.links(index, tag).unwrap_or_default();
        match tag {
            CLASS | STRING | METHOD_TYPE => expect(first, UTF8),
            FIELDREF..=INTERFACE_METHODREF => {
                expect(first, CLASS).and_then(|()| expect(second, NAME_AND_TYPE))
            }
            NAME_AND_TYPE => expect(first, UTF8).and_then(|()| expect(second, UTF8)),
            DYNAMIC | INVOKE_DYNAMIC => expect(second, NAME_AND_TYPE),
            METHOD_HANDLE => self.check_handle_links(index),
            _ => Ok(()),
        }
    }

    fn check_handle_links(&self, index: u16) -> Checked {
        let subject = self.subject;
        let (kind, member) = self.pool.handle_links(index).unwrap_or_default();
        require!(subject, (1..self.pool.count()).contains(&member), "Invalid constant pool index {member}");
        let tag = self.pool.tag(member);
        let (valid, wanted) = match kind {
            1..=4 => (tag == FIELDREF, "a field"),
            5 | NEW_INVOKE_SPECIAL => (tag == METHODREF, "a method"),
            6 | 7 => (tag == METHODREF || tag == INTERFACE_METHODREF && subject.major >= 52, "a method"),
            9 => (tag == INTERFACE_METHODREF, "an interface method"),
            _ => {
                return Err(
                    subject.fault(format_args!("Bad method handle kind at constant pool index {index}"))
                );
            }
        };
        if valid {
            return Ok(());
        }
        let mut fault = subject.fault(format_args!("Invalid constant pool index {member}"));
        fault.message += &format!(" (not {wanted})");
        Err(fault)
    }

    /// The text that a class or method type points to.
    fn linked_text(&self, index: u16, tag: u8) -> Text<'_> {
        let [text] = self.pool.links(index, tag).unwrap_or_default();
        self.marked(text)
    }

    #[inline(always)]
    fn check_text(&self, index: u16, tag: u8) -> Checked {
        let (subject, pool) = (self.subject, self.pool);
        match tag {
            CLASS => subject.check_class_name(self.linked_text(index, tag)),
            METHOD_TYPE => subject.check_method_type(b"type", self.linked_text(index, tag)).map(drop),
            NAME_AND_TYPE => self.check_name_and_type(index),
            FIELDREF..=INTERFACE_METHODREF | DYNAMIC | INVOKE_DYNAMIC => self.check_reference(index, tag),
            METHOD_HANDLE => {
                let (kind, member) = pool.handle_links(index).unwrap_or_default();
                let [name, _] = self.member_links(member);
                let text = self.text(name);
                if kind == NEW_INVOKE_SPECIAL {
                    require!(subject, text == INIT, "Bad constructor name at constant pool index {name}");
                } else if (5..=7).contains(&kind) {
                    require!(subject, text != INIT, "Bad method name at constant pool index {name}");
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn check_name_and_type(&self, index: u16) -> Checked {
        let subject = self.subject;
        let [name_index, descriptor_index] = self.pool.links(index, NAME_AND_TYPE).unwrap_or_default();
        if !subject.rules.release.checks_each_name_and_type() {
            return Ok(());
        }
        let (name, descriptor) = (self.text(name_index), self.marked(descriptor_index));
        if name.is_empty() || descriptor.bytes.is_empty() {
            let empty = if descriptor.bytes.is_empty() { descriptor_index } else { name_index };
            let message =
                format!("Illegal zero length constant pool entry at {empty} in class {}", subject.name);
            return Err(format_error(message));
        }
        if descriptor.bytes.starts_with(b"(") {
            self.check_method_type(name, descriptor_index).map(drop)
        } else {
            self.check_field_type(name_index, descriptor_index)
        }
    }

    fn check_reference(&self, index: u16, tag: u8) -> Checked {
        let subject = self.subject;
        let [name_index, descriptor] = self.member_links(index);
        let (name, descriptor) = (self.marked(name_index), self.marked(descriptor));
        let checked_elsewhere = subject.rules.release.checks_each_name_and_type();
        let is_field = matches!(tag, FIELDREF | DYNAMIC);
        let kind = match tag {
            FIELDREF => "Field",
            DYNAMIC => "CONSTANT_Dynamic",
            _ => "Method",
        };
        let misfits = descriptor.bytes.is_empty() || descriptor.bytes.starts_with(b"(") == is_field;
        if misfits && checked_elsewhere {
            return Err(subject.illegal_type(kind, name.bytes, descriptor.bytes));
        }
        let callable = tag != METHODREF || !name.bytes.starts_with(b"<") || name.bytes == INIT;
        if is_field {
            subject.check_field_name(name)?;
        } else if callable || !checked_elsewhere {
            subject.check_method_name(name)?;
        }
        match (checked_elsewhere, is_field) {
            (true, _) => {}
            (false, true) => subject.check_field_type(name.bytes, descriptor)?,
            (false, false) => drop(subject.check_method_type(name.bytes, descriptor)?),
        }
        require!(subject, callable, "Bad method name at constant pool index {name_index}");
        Ok(())
    }

    /// The indexes of the name and the descriptor in a member reference.
    #[inline]
    fn member_links(&self, member: u16) -> [u16; 2] {
        let [_, name_and_type] = self.pool.links(member, self.pool.tag(member)).unwrap_or_default();
        self.pool.links(name_and_type, NAME_AND_TYPE).unwrap_or_default()
    }
}
