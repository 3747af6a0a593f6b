//! The names in a descriptor's constant pool, each decoded once.

use super::{Name, Throwable, invalid};
use crate::classfile::{Pool, decode, tag};

pub(super) struct Constants<'a> {
    pool: Pool<'a>,
    decoded: Vec<Option<Name>>,
    scratch: Vec<u8>,
}

impl<'a> Constants<'a> {
    pub fn new(pool: Pool<'a>) -> Self {
        Self { decoded: vec![None; pool.count().into()], pool, scratch: Vec::new() }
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
