//! Legal names and descriptors (JVMS 4.2 and 4.3).

use super::text::Text;
use super::{Checked, Subject, Throwable, decode, format_error, require};
use crate::classfile::signature::type_length;
use crate::descriptor::names::{is_identifier_part, is_identifier_start};

pub(super) const INIT: &[u8] = b"<init>";
pub(super) const CLINIT: &[u8] = b"<clinit>";

impl Subject<'_> {
    /// Whether the bytes are one name or, where `slashes` are allowed, several.
    #[inline(never)]
    fn is_name(&self, bytes: &[u8], slashes: bool) -> bool {
        if self.major < 49 {
            return is_old_name(bytes, slashes);
        }
        !(has_bad_ends(bytes) || has_banned_bytes(bytes, slashes))
    }

    /// Spares most names of members a look at each byte.
    #[inline(always)]
    fn is_surely_legal(&self, name: Text<'_>) -> bool {
        self.major >= 49 && !name.bytes.is_empty() && name.is_simple()
    }

    /// The length of the legal type with which `text` starts.
    #[inline(always)]
    fn type_in(&self, text: Text<'_>, void: bool) -> Checked<Option<usize>> {
        match text.bytes {
            [b'L', rest @ ..] => {
                let length = text.after(1).class_name_length();
                if self.major >= 49 && rest.get(length) == Some(&b';') && !has_bad_ends(&rest[..length]) {
                    return Ok(Some(length + 2));
                }
                self.reference_type_in(text.bytes)
            }
            [b'[', ..] => self.reference_type_in(text.bytes),
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', ..] => Ok(Some(1)),
            [b'V', ..] if void => Ok(Some(1)),
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn reference_type_in(&self, text: &[u8]) -> Checked<Option<usize>> {
        let dimensions = text.iter().take_while(|&&byte| byte == b'[').count();
        require!(self, dimensions <= 255, "Array type descriptor has more than 255 dimensions");
        let Some(length) = type_length(text) else { return Ok(None) };
        let [b'L', name @ .., b';'] = &text[dimensions..length] else { return Ok(Some(length)) };
        let release = self.rules.release;
        if self.major >= 49 && release.blames_dot_in_descriptor() {
            require!(self, !name.contains(&b'.'), "Class name contains illegal character '.' in descriptor");
            return Ok(Some(length));
        }
        let legal = self.is_name(name, true);
        let empty = if release.blames_empty_name_in_descriptor() { "is empty or " } else { "" };
        require!(
            self,
            legal || self.major < 49,
            "Class name {empty}contains illegal character in descriptor"
        );
        Ok(legal.then_some(length))
    }

    #[inline]
    pub(super) fn check_class_name(&self, name: Text<'_>) -> Checked {
        let legal = match name.bytes {
            [b'[', ..] => self.reference_type_in(name.bytes)? == Some(name.bytes.len()),
            bytes if self.major >= 49 && name.class_name_length() >= bytes.len() => !has_bad_ends(bytes),
            bytes => self.is_name(bytes, true),
        };
        require!(self, legal, "Illegal class name \"{}\"", decode(name.bytes));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check_field_name(&self, name: Text<'_>) -> Checked {
        let legal = self.is_surely_legal(name) || self.is_name(name.bytes, false);
        if legal { Ok(()) } else { Err(self.illegal_name("field", name.bytes)) }
    }

    #[inline(always)]
    pub(super) fn check_method_name(&self, name: Text<'_>) -> Checked {
        let has_angle = || name.bytes.iter().any(|byte| b"<>".contains(byte));
        let legal = self.is_surely_legal(name)
            || name.bytes == INIT
            || name.bytes == CLINIT
            || self.is_name(name.bytes, false) && !has_angle();
        if legal { Ok(()) } else { Err(self.illegal_name("method", name.bytes)) }
    }

    pub(super) fn check_field_type(&self, name: &[u8], descriptor: Text<'_>) -> Checked {
        let legal = self.type_in(descriptor, false)? == Some(descriptor.bytes.len());
        if legal { Ok(()) } else { Err(self.illegal_type("Field", name, descriptor.bytes)) }
    }

    /// Checks a method's descriptor, and gives the number of slots that its parameters take.
    pub(super) fn check_method_type(&self, name: &[u8], descriptor: Text<'_>) -> Checked<usize> {
        let illegal = || self.illegal_type("Method", name, descriptor.bytes);
        let mut rest = descriptor.bytes.starts_with(b"(").then(|| descriptor.after(1)).ok_or_else(illegal)?;
        let mut slots = 0;
        while let Some(length) = self.type_in(rest, false)? {
            slots += if matches!(rest.bytes[0], b'J' | b'D') { 2 } else { 1 };
            rest = rest.after(length);
        }
        let result = rest.bytes.starts_with(b")").then(|| rest.after(1)).ok_or_else(illegal)?;
        let legal = if !name.starts_with(b"<") {
            self.type_in(result, true)? == Some(result.bytes.len())
        } else if name == CLINIT && self.major >= 51 && self.rules.release.checks_initializer_types() {
            descriptor.bytes == b"()V"
        } else {
            result.bytes == b"V"
        };
        if legal { Ok(slots) } else { Err(illegal()) }
    }

    #[cold]
    fn illegal_name(&self, kind: &str, name: &[u8]) -> Box<Throwable> {
        format_error(format!("Illegal {kind} name \"{}\" in class {}", decode(name), self.name))
    }

    #[cold]
    pub(super) fn illegal_type(&self, kind: &str, name: &[u8], descriptor: &[u8]) -> Box<Throwable> {
        let (class, name, descriptor) = (self.name, decode(name), decode(descriptor));
        let message = format!("{kind} \"{name}\" in class {class} has illegal signature \"{descriptor}\"");
        format_error(message)
    }
}

/// Before Java 5, names were Java identifiers.
fn is_old_name(name: &[u8], slashes: bool) -> bool {
    let text = decode(name);
    let legal = |(at, c): (usize, char)| match c {
        '/' => slashes && !text[at + 1..].starts_with('/'),
        _ if at == 0 => is_identifier_start(c),
        _ => is_identifier_part(c) && !c.is_ascii_control(),
    };
    !text.is_empty() && text.char_indices().all(legal)
}

#[inline(always)]
fn has_bad_ends(name: &[u8]) -> bool {
    matches!(name, [] | [b'/', ..] | [.., b'/'])
}

/// It never leaves early, so that it compiles to vectors.
fn has_banned_bytes(name: &[u8], slashes: bool) -> bool {
    let pairs = name.iter().zip(&name[1..]);
    let is_banned = |byte: u8| (byte == b'.') | (byte == b';') | (byte == b'[') | (byte == b'/') & !slashes;
    pairs.fold(is_banned(name[0]), |found, (&before, &byte)| {
        found | is_banned(byte) | (before == b'/') & (byte == b'/')
    })
}
