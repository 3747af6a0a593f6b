//! The names in a descriptor's constant pool, each decoded once.

use super::{Name, Throwable, invalid};
use crate::classfile::{Flaw, FormatError, Pool, Reader, decode, tag};

const NOT_TEXT: u8 = 0xFF;

fn is_illegal(byte: u8) -> bool {
    (byte == b'.') | (byte == b';') | (byte == b'[')
}

pub(super) struct Constants<'a> {
    pool: Pool<'a>,
    decoded: Vec<Option<Name>>,
    file: &'a [u8],
    /// The file up to the end of the pool, with a dot for each slash and [`NOT_TEXT`] for each byte
    /// that no class or package name may hold. One pass over it all costs less than one for each name.
    dotted: Vec<u8>,
}

impl<'a> Constants<'a> {
    pub fn read(file: &'a [u8], reader: &mut Reader<'a>) -> Result<Self, Throwable> {
        let (pool, outcome) = Pool::parse_sound_part(file, reader);
        let refuse_dynamic = |index, tag| match tag {
            tag::DYNAMIC => Err(malformed(FormatError { offset: 0, flaw: Flaw::Tag { index, tag } })),
            _ => Ok(()),
        };
        for (index, tag) in pool.tags() {
            refuse_dynamic(index, tag)?;
            pool.utf8_bytes(index).filter(|text| !text.is_ascii()).map_or(Ok(()), check_utf8)?;
        }
        if let Err(error) = outcome {
            refuse_dynamic(pool.count(), reader.u8().unwrap_or(0))?;
            return Err(malformed(error));
        }
        let translate = |&byte| {
            if is_illegal(byte) {
                NOT_TEXT
            } else if byte == b'/' {
                b'.'
            } else {
                byte
            }
        };
        let dotted = file[..reader.offset()].iter().map(translate).collect();
        Ok(Self { decoded: vec![None; pool.count().into()], pool, file, dotted })
    }

    #[inline]
    fn expect(&self, index: u16, tag: u8, kind: &str) -> Result<(), Throwable> {
        match self.pool.tag(index) {
            found if found == tag => Ok(()),
            _ if !(1..self.pool.count()).contains(&index) => {
                Err(invalid("Index into constant pool out of range"))
            }
            _ => Err(invalid(format!("CONSTANT_{kind} expected at entry: {index}"))),
        }
    }

    #[inline]
    pub fn bytes(&self, index: u16) -> Result<&'a [u8], Throwable> {
        self.expect(index, tag::UTF8, "Utf8")?;
        Ok(self.pool.utf8_bytes(index).unwrap_or(&self.file[..0]))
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

    fn dotted(&self, internal: &'a [u8]) -> Result<Name, String> {
        let start = internal.as_ptr().addr() - self.file.as_ptr().addr();
        let dotted = &self.dotted[start..start + internal.len()];
        match str::from_utf8(dotted) {
            Ok("") => Err("has zero length".into()),
            Ok(name) => Ok(name.into()),
            Err(_) => match internal.iter().find(|&&byte| is_illegal(byte)) {
                Some(&illegal) => Err(format!("has illegal character: '{}'", char::from(illegal))),
                None => Ok(decode(dotted).into()),
            },
        }
    }
}

#[cold]
pub(super) fn malformed(error: impl Into<FormatError>) -> Throwable {
    match error.into().flaw {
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
