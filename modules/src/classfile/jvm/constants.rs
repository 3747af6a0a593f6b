//! The checks of the constant pool: tags and text, then indexes, then names and descriptors.

use super::names::INIT;
use super::{Checked, Checker, FORMAT_ERROR, Pool, Reader, Subject, Throwable, require};
use crate::classfile::constant_body;
use crate::classfile::tag::*;

const NEW_INVOKE_SPECIAL: u8 = 8;

impl Subject<'_> {
    pub(super) fn read_pool<'a>(&self, file: &'a [u8], reader: &mut Reader<'a>) -> Checked<Pool<'a>> {
        let mut ahead = *reader;
        let (count, _) = (ahead.u16()?, ahead.u8()?);
        require!(self, count > 0, "Illegal constant pool size {count}");
        let release = self.rules.release;
        Pool::parse_with(file, reader, Throwable::from, |reader, index, tag| {
            let since = match tag {
                UTF8 | INTEGER..=NAME_AND_TYPE => 0,
                METHOD_HANDLE | METHOD_TYPE | INVOKE_DYNAMIC => 51,
                DYNAMIC if release.has_dynamic_constants() => 55,
                MODULE | PACKAGE if self.major >= 53 => 0,
                _ => return Err(self.fault(format_args!("Unknown constant tag {tag}"))),
            };
            require!(self, self.major >= since, "Class file version does not support constant tag {tag}");
            let fits = !matches!(tag, LONG | DOUBLE) || index < count - 1;
            require!(self, fits, "Invalid constant pool entry {index}");
            let content = constant_body(reader, index, tag)?;
            { *reader }.u8()?;
            let legal = tag != UTF8 || self.rules.trusted || is_modified_utf8(content, self.major <= 47);
            require!(self, legal, "Illegal UTF8 string in constant pool");
            Ok(())
        })
    }
}

/// Whether the bytes are modified UTF-8, in which old classes may spell a character at length.
fn is_modified_utf8(mut text: &[u8], overlong: bool) -> bool {
    if text.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0)) {
        return true;
    }
    loop {
        text = match text {
            [] => return true,
            [1..=0x7F, rest @ ..] | [0xC0, 0x80, rest @ ..] => rest,
            [first @ 0xC0..=0xDF, 0x80..=0xBF, rest @ ..] if overlong || *first >= 0xC2 => rest,
            [first @ 0xE0..=0xEF, second @ 0x80..=0xBF, 0x80..=0xBF, rest @ ..]
                if overlong || (*first, *second) >= (0xE0, 0xA0) =>
            {
                rest
            }
            _ => return false,
        };
    }
}

impl Checker<'_> {
    pub(super) fn check_constants(&self) -> Checked {
        if self.subject.rules.trusted {
            return Ok(());
        }
        self.pool.tags().try_for_each(|(index, tag)| self.check_links(index, tag))?;
        self.pool.tags().try_for_each(|(index, tag)| self.check_text(index, tag))
    }

    fn check_links(&self, index: u16, tag: u8) -> Checked {
        let wanted = match tag {
            CLASS | STRING | METHOD_TYPE => [Some(UTF8), None],
            FIELDREF..=INTERFACE_METHODREF => [Some(CLASS), Some(NAME_AND_TYPE)],
            NAME_AND_TYPE => [Some(UTF8), Some(UTF8)],
            DYNAMIC | INVOKE_DYNAMIC => [None, Some(NAME_AND_TYPE)],
            METHOD_HANDLE => return self.check_handle_links(index),
            _ => return Ok(()),
        };
        let (_, mut links) = self.pool.entry(index).unwrap_or_default();
        for wanted in wanted {
            let link = links.u16().unwrap_or_default();
            let valid = wanted.is_none_or(|wanted| self.pool.tag(link) == wanted);
            require!(self.subject, valid, "Invalid constant pool index {link}");
        }
        Ok(())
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

    fn check_text(&self, index: u16, tag: u8) -> Checked {
        let (subject, pool) = (self.subject, self.pool);
        match tag {
            CLASS => subject.check_class_name(pool.class_bytes(index).unwrap_or_default()),
            METHOD_TYPE => subject
                .check_method_type(b"type", pool.linked_bytes(index, tag).unwrap_or_default())
                .map(drop),
            NAME_AND_TYPE => self.check_name_and_type(index),
            FIELDREF..=INTERFACE_METHODREF | DYNAMIC | INVOKE_DYNAMIC => self.check_reference(index, tag),
            METHOD_HANDLE => {
                let (kind, member) = pool.handle_links(index).unwrap_or_default();
                let (name, text) = self.member_name(member);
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
        let [name, descriptor] = self.pool.links(index, NAME_AND_TYPE).unwrap_or_default();
        if !subject.rules.release.checks_each_name_and_type() {
            return Ok(());
        }
        if let Some(empty) = [descriptor, name].into_iter().find(|&link| self.text(link).is_empty()) {
            let message =
                format!("Illegal zero length constant pool entry at {empty} in class {}", subject.name);
            return Err(Throwable::new(FORMAT_ERROR, message));
        }
        let (name, descriptor) = (self.text(name), self.text(descriptor));

        if descriptor.starts_with(b"(") {
            subject.check_method_type(name, descriptor).map(drop)
        } else {
            subject.check_field_type(name, descriptor)
        }
    }

    fn check_reference(&self, index: u16, tag: u8) -> Checked {
        let subject = self.subject;
        let (_, name, descriptor) = self.pool.typed_name(index).unwrap_or_default();
        let checked_elsewhere = subject.rules.release.checks_each_name_and_type();
        let is_field = matches!(tag, FIELDREF | DYNAMIC);
        let kind = match tag {
            FIELDREF => "Field",
            DYNAMIC => "CONSTANT_Dynamic",
            _ => "Method",
        };
        let misfits = descriptor.is_empty() || descriptor.starts_with(b"(") == is_field;
        if misfits && checked_elsewhere {
            return Err(subject.illegal_type(kind, name, descriptor));
        }
        let callable = tag != METHODREF || !name.starts_with(b"<") || name == INIT;
        if is_field {
            subject.check_field_name(name)?;
        } else if callable || !checked_elsewhere {
            subject.check_method_name(name)?;
        }
        match (checked_elsewhere, is_field) {
            (true, _) => {}
            (false, true) => subject.check_field_type(name, descriptor)?,
            (false, false) => drop(subject.check_method_type(name, descriptor)?),
        }
        require!(subject, callable, "Bad method name at constant pool index {}", self.member_name(index).0);
        Ok(())
    }

    /// The index and the text of the name in a member reference.
    fn member_name(&self, member: u16) -> (u16, &[u8]) {
        let [_, name_and_type] = self.pool.links(member, self.pool.tag(member)).unwrap_or_default();
        let [name] = self.pool.links(name_and_type, NAME_AND_TYPE).unwrap_or_default();
        (name, self.text(name))
    }
}
