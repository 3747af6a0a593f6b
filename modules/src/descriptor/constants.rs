//! The names in a descriptor's constant pool, each decoded once.

use super::{Name, Throwable, invalid};
use crate::classfile::{Flaw, FormatError, Pool, Reader, constant_body, decode, tag};

pub(super) struct Constants<'a> {
    pool: Pool<'a>,
    decoded: Vec<Option<Name>>,
    scratch: Vec<u8>,
}

impl<'a> Constants<'a> {
    pub fn read(file: &'a [u8], reader: &mut Reader<'a>) -> Result<Self, Throwable> {
        let pool = Pool::parse_with(file, reader, malformed, |reader, index, tag| {
            if tag == tag::DYNAMIC {
                return Err(malformed(reader.error(Flaw::Tag { index, tag })));
            }
            let content = constant_body(reader, index, tag).map_err(malformed)?;
            if tag == tag::UTF8 && !content.is_ascii() { check_utf8(content) } else { Ok(()) }
        })?;
        Ok(Self { decoded: vec![None; pool.count().into()], pool, scratch: Vec::new() })
    }

    fn expect(&self, index: u16, tag: u8, kind: &str) -> Result<(), Throwable> {
        match self.pool.tag(index) {
            found if found == tag => Ok(()),
            _ if !(1..self.pool.count()).contains(&index) => {
                Err(invalid("Index into constant pool out of range"))
            }
            _ => Err(invalid(format!("CONSTANT_{kind} expected at entry: {index}"))),
        }
    }

    pub fn bytes(&self, index: u16) -> Result<&'a [u8], Throwable> {
        self.expect(index, tag::UTF8, "Utf8")?;
        Ok(self.pool.utf8_bytes(index).unwrap_or_default())
    }

    /// A text, where index 0 stands for none.
    pub fn optional_text(&self, index: u16) -> Result<Option<Name>, Throwable> {
        (index != 0).then(|| Ok(decode(self.bytes(index)?).into())).transpose()
    }

    pub fn class(&mut self, index: u16) -> Result<Name, Throwable> {
        self.name(index, tag::CLASS, "Class")
    }

    pub fn package(&mut self, index: u16) -> Result<Name, Throwable> {
        self.name(index, tag::PACKAGE, "Package")
    }

    pub fn module(&mut self, index: u16) -> Result<Name, Throwable> {
        self.name(index, tag::MODULE, "Module")
    }

    fn name(&mut self, index: u16, tag: u8, kind: &str) -> Result<Name, Throwable> {
        self.expect(index, tag, kind)?;
        if let Some(name) = &self.decoded[usize::from(index)] {
            return Ok(name.clone());
        }
        let [text] = self.pool.links(index, tag).unwrap_or_default();
        let text = self.bytes(text)?;
        let name = if tag == tag::MODULE { module_name(text) } else { self.dotted(text) };
        let name = name.map_err(|fault| invalid(format!("CONSTANT_{kind} at entry {index} {fault}")))?;
        Ok(self.decoded[usize::from(index)].insert(name).clone())
    }

    fn dotted(&mut self, internal: &[u8]) -> Result<Name, String> {
        let is_illegal = |byte: u8| (byte == b'.') | (byte == b';') | (byte == b'[');
        if internal.is_empty() {
            return Err("has zero length".into());
        }
        // The fold has no early exit, so that it compiles to vector instructions.
        if internal.iter().fold(false, |found, &byte| found | is_illegal(byte)) {
            let illegal = internal.iter().copied().find(|&byte| is_illegal(byte)).unwrap_or_default();
            return Err(format!("has illegal character: '{}'", char::from(illegal)));
        }
        self.scratch.clear();
        self.scratch.extend(internal.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
        Ok(decode(&self.scratch).into())
    }
}

#[cold]
pub(super) fn malformed(error: FormatError) -> Throwable {
    match error.flaw {
        Flaw::Tag { index, .. } => invalid(format!("Bad constant pool entry: {index}")),
        _ => invalid("Truncated module-info.class"),
    }
}

/// Fails as `DataInput.readUTF` does.
fn check_utf8(text: &[u8]) -> Result<(), Throwable> {
    let fail = |detail: String| {
        Err(Throwable::new("java.io.UTFDataFormatException", format!("malformed input{detail}")))
    };
    let mut at = 0;
    while let Some(first) = text.get(at) {
        let following = match first {
            0..0x80 => 0,
            0xC0..0xE0 => 1,
            0xE0..0xF0 => 2,
            _ => return fail(format!(" around byte {at}")),
        };
        match text.get(at + 1..at + 1 + following) {
            None => return fail(": partial character at end".into()),
            Some(rest) if rest.iter().any(|byte| byte >> 6 != 2) => {
                return fail(format!(" around byte {}", at + 2));
            }
            Some(_) => at += 1 + following,
        }
    }
    Ok(())
}

/// Undoes the escapes of JVMS 4.2.3.
fn module_name(bytes: &[u8]) -> Result<Name, String> {
    let text = decode(bytes);
    if text.is_empty() {
        return Err("is zero length".into());
    }
    if !text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'\\')) {
        return Ok(text.into());
    }
    let (mut name, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        name.push(match c {
            ..' ' => return Err(format!("has illegal character: {}", CONTROLS[c as usize])),
            '\\' => {
                chars.next().filter(|c| matches!(c, '\\' | ':' | '@')).ok_or("has illegal escape sequence")?
            }
            _ => c,
        });
    }
    Ok(name.into())
}

/// The control characters, as `Character.getName` calls them.
#[rustfmt::skip]
const CONTROLS: [&str; 32] = [
    "NULL", "START OF HEADING", "START OF TEXT", "END OF TEXT", "END OF TRANSMISSION", "ENQUIRY",
    "ACKNOWLEDGE", "BEL", "BACKSPACE", "CHARACTER TABULATION", "LINE FEED (LF)", "LINE TABULATION",
    "FORM FEED (FF)", "CARRIAGE RETURN (CR)", "SHIFT OUT", "SHIFT IN", "DATA LINK ESCAPE",
    "DEVICE CONTROL ONE", "DEVICE CONTROL TWO", "DEVICE CONTROL THREE", "DEVICE CONTROL FOUR",
    "NEGATIVE ACKNOWLEDGE", "SYNCHRONOUS IDLE", "END OF TRANSMISSION BLOCK", "CANCEL", "END OF MEDIUM",
    "SUBSTITUTE", "ESCAPE", "INFORMATION SEPARATOR FOUR", "INFORMATION SEPARATOR THREE",
    "INFORMATION SEPARATOR TWO", "INFORMATION SEPARATOR ONE",
];
