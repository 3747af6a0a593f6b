//! Legal names and descriptors (JVMS 4.2 and 4.3).

use super::{Checked, FORMAT_ERROR, Subject, Throwable, decode, require};
use crate::classfile::signature::type_length;
use crate::descriptor::names::{is_identifier_part, is_identifier_start};

pub(super) const INIT: &[u8] = b"<init>";
pub(super) const CLINIT: &[u8] = b"<clinit>";

impl Subject<'_> {
    /// Whether the text is one name or, where `slashes` are allowed, several.
    fn is_name(&self, text: &[u8], slashes: bool) -> bool {
        if self.major < 49 {
            // Before Java 5, names were Java identifiers.
            let text = decode(text);
            let legal = |(at, c): (usize, char)| match c {
                '/' => slashes,
                _ if at == 0 => is_identifier_start(c),
                _ => is_identifier_part(c) && !c.is_ascii_control(),
            };
            return !text.is_empty() && !text.contains("//") && text.char_indices().all(legal);
        }
        // The folds have no early exit, so that they compile to vector instructions.
        let banned =
            |byte: u8| (byte == b'.') | (byte == b';') | (byte == b'[') | (!slashes & (byte == b'/'));
        let doubled =
            || text.iter().zip(&text[1..]).fold(false, |found, (&a, &b)| found | ((a == b'/') & (b == b'/')));
        let has_empty_part = matches!(text, [] | [b'/', ..] | [.., b'/']) || slashes && doubled();
        !has_empty_part && !text.iter().fold(false, |found, &byte| found | banned(byte))
    }

    /// What follows the legal type with which `text` starts.
    fn after_type<'t>(&self, text: &'t [u8], void: bool) -> Checked<Option<&'t [u8]>> {
        let dimensions = text.iter().take_while(|&&byte| byte == b'[').count();
        require!(self, dimensions <= 255, "Array type descriptor has more than 255 dimensions");
        let Some(length) = type_length(text) else { return Ok(None) };
        let legal = match &text[dimensions..length] {
            b"V" => void,
            [b'L', name @ .., b';'] => {
                let legal = self.is_name(name, true);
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

    pub(super) fn check_class_name(&self, name: &[u8]) -> Checked {
        let legal = match name {
            [b'[', ..] => self.after_type(name, false)?.is_some_and(<[u8]>::is_empty),
            _ => self.is_name(name, true),
        };
        require!(self, legal, "Illegal class name \"{}\"", decode(name));
        Ok(())
    }

    pub(super) fn check_field_name(&self, name: &[u8]) -> Checked {
        if self.is_name(name, false) { Ok(()) } else { Err(self.illegal_name("field", name)) }
    }

    pub(super) fn check_method_name(&self, name: &[u8]) -> Checked {
        let ordinary = self.is_name(name, false) && !name.iter().any(|byte| matches!(byte, b'<' | b'>'));
        if ordinary || name == INIT || name == CLINIT {
            Ok(())
        } else {
            Err(self.illegal_name("method", name))
        }
    }

    pub(super) fn check_field_type(&self, name: &[u8], descriptor: &[u8]) -> Checked {
        match self.after_type(descriptor, false)? {
            Some([]) => Ok(()),
            _ => Err(self.illegal_type("Field", name, descriptor)),
        }
    }

    /// Checks a method's descriptor, and gives the number of slots that its parameters take.
    pub(super) fn check_method_type(&self, name: &[u8], descriptor: &[u8]) -> Checked<usize> {
        let illegal = || self.illegal_type("Method", name, descriptor);
        let mut rest = descriptor.strip_prefix(b"(").ok_or_else(illegal)?;
        let mut slots = 0;
        while let Some(after) = self.after_type(rest, false)? {
            slots += if matches!(rest[0], b'J' | b'D') { 2 } else { 1 };
            rest = after;
        }
        let result = rest.strip_prefix(b")").ok_or_else(illegal)?;
        let legal = match name {
            CLINIT if self.major >= 51 && self.rules.release.checks_initializer_types() => {
                descriptor == b"()V"
            }
            [b'<', ..] => result == b"V",
            _ => self.after_type(result, true)?.is_some_and(<[u8]>::is_empty),
        };
        if legal { Ok(slots) } else { Err(illegal()) }
    }

    fn illegal_name(&self, kind: &str, name: &[u8]) -> Throwable {
        Throwable::new(
            FORMAT_ERROR,
            format!("Illegal {kind} name \"{}\" in class {}", decode(name), self.name),
        )
    }

    pub(super) fn illegal_type(&self, kind: &str, name: &[u8], descriptor: &[u8]) -> Throwable {
        let (class, name, descriptor) = (self.name, decode(name), decode(descriptor));
        let message = format!("{kind} \"{name}\" in class {class} has illegal signature \"{descriptor}\"");
        Throwable::new(FORMAT_ERROR, message)
    }
}
