//! Legal names and descriptors (JVMS 4.2 and 4.3).

use super::text::{Marks, Text};
use super::{Checked, FORMAT_ERROR, Subject, Throwable, decode, require};
use crate::classfile::signature::type_length;
use crate::descriptor::names::{is_identifier_part, is_identifier_start};

pub(super) const INIT: &[u8] = b"<init>";
pub(super) const CLINIT: &[u8] = b"<clinit>";

impl Subject<'_> {
    /// Whether the text is one name or, where `slashes` are allowed, several.
    #[inline]
    fn is_name(&self, Text { bytes, marks }: Text<'_>, slashes: bool) -> bool {
        if self.major < 49 {
            return is_old_name(bytes, slashes);
        }
        let is_doubtful = marks.has(Marks::DOT)
            | marks.has(Marks::SEMICOLON)
            | marks.has(Marks::BRACKET)
            | !slashes & marks.has(Marks::SLASH);
        !(matches!(bytes, [] | [b'/', ..] | [.., b'/']) || is_doubtful && has_banned_bytes(bytes, slashes))
    }

    /// What follows the legal type with which `text` starts.
    #[inline(always)]
    fn after_type<'t>(&self, text: &'t [u8], marks: Marks, void: bool) -> Checked<Option<&'t [u8]>> {
        // The usual case: a class whose name can be wrong only at its ends.
        if let [b'L', ..] = text
            && self.major >= 49
            && !(marks.has(Marks::DOT) | marks.has(Marks::BRACKET))
            && let Some(length @ 3..) = type_length(text)
            && text[1] != b'/'
            && text[length - 2] != b'/'
        {
            return Ok(Some(&text[length..]));
        }
        match text {
            [b'L' | b'[', ..] => self.after_reference_type(text, marks),
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', rest @ ..] => Ok(Some(rest)),
            [b'V', rest @ ..] if void => Ok(Some(rest)),
            _ => Ok(None),
        }
    }

    fn after_reference_type<'t>(&self, text: &'t [u8], marks: Marks) -> Checked<Option<&'t [u8]>> {
        let dimensions = text.iter().take_while(|&&byte| byte == b'[').count();
        require!(self, dimensions <= 255, "Array type descriptor has more than 255 dimensions");
        let Some(length) = type_length(text) else { return Ok(None) };
        let legal = match &text[dimensions..length] {
            [b'L', name @ .., b';'] => {
                let legal = self.is_name(Text { bytes: name, marks: marks.without(Marks::SEMICOLON) }, true);
                let release = self.rules.release;
                if self.major >= 49 && release.blames_dot_in_descriptor() {
                    require!(
                        self,
                        !name.contains(&b'.'),
                        "Class name contains illegal character '.' in descriptor"
                    );
                    return Ok(Some(&text[length..]));
                }
                let empty = if release.blames_empty_name_in_descriptor() { "is empty or " } else { "" };
                require!(
                    self,
                    legal || self.major < 49,
                    "Class name {empty}contains illegal character in descriptor"
                );
                legal
            }
            _ => true,
        };
        Ok(legal.then_some(&text[length..]))
    }

    pub(super) fn check_class_name(&self, name: Text<'_>) -> Checked {
        let legal = match name.bytes {
            [b'[', ..] => self.after_type(name.bytes, name.marks, false)?.is_some_and(<[u8]>::is_empty),
            _ => self.is_name(name, true),
        };
        require!(self, legal, "Illegal class name \"{}\"", decode(name.bytes));
        Ok(())
    }

    #[inline]
    pub(super) fn check_field_name(&self, name: Text<'_>) -> Checked {
        if self.is_name(name, false) { Ok(()) } else { Err(self.illegal_name("field", name.bytes)) }
    }

    #[inline]
    pub(super) fn check_method_name(&self, name: Text<'_>) -> Checked {
        let has_angle = || name.marks.has(Marks::ANGLE) && name.bytes.iter().any(|byte| b"<>".contains(byte));
        if name.bytes == INIT || self.is_name(name, false) && !has_angle() || name.bytes == CLINIT {
            Ok(())
        } else {
            Err(self.illegal_name("method", name.bytes))
        }
    }

    #[inline]
    pub(super) fn check_field_type(&self, name: &[u8], descriptor: Text<'_>) -> Checked {
        match self.after_type(descriptor.bytes, descriptor.marks, false)? {
            Some([]) => Ok(()),
            _ => Err(self.illegal_type("Field", name, descriptor.bytes)),
        }
    }

    /// Checks a method's descriptor, and gives the number of slots that its parameters take.
    pub(super) fn check_method_type(&self, name: &[u8], descriptor: Text<'_>) -> Checked<usize> {
        let Text { bytes: descriptor, marks } = descriptor;
        let illegal = || self.illegal_type("Method", name, descriptor);
        let mut rest = descriptor.strip_prefix(b"(").ok_or_else(illegal)?;
        let mut slots = 0;
        while let Some(after) = self.after_type(rest, marks, false)? {
            slots += if matches!(rest[0], b'J' | b'D') { 2 } else { 1 };
            rest = after;
        }
        let result = rest.strip_prefix(b")").ok_or_else(illegal)?;
        let legal = match name {
            CLINIT if self.major >= 51 && self.rules.release.checks_initializer_types() => {
                descriptor == b"()V"
            }
            [b'<', ..] => result == b"V",
            _ => self.after_type(result, marks, true)?.is_some_and(<[u8]>::is_empty),
        };
        if legal { Ok(slots) } else { Err(illegal()) }
    }

    #[cold]
    fn illegal_name(&self, kind: &str, name: &[u8]) -> Throwable {
        Throwable::new(
            FORMAT_ERROR,
            format!("Illegal {kind} name \"{}\" in class {}", decode(name), self.name),
        )
    }

    #[cold]
    pub(super) fn illegal_type(&self, kind: &str, name: &[u8], descriptor: &[u8]) -> Throwable {
        let (class, name, descriptor) = (self.name, decode(name), decode(descriptor));
        let message = format!("{kind} \"{name}\" in class {class} has illegal signature \"{descriptor}\"");
        Throwable::new(FORMAT_ERROR, message)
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

fn has_banned_bytes(name: &[u8], slashes: bool) -> bool {
    let mut before = 0;
    name.iter().any(|&byte| {
        let follows_slash = std::mem::replace(&mut before, byte) == b'/';
        matches!(byte, b'.' | b';' | b'[') || byte == b'/' && (follows_slash || !slashes)
    })
}
