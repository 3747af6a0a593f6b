//! The outline of a class: as a line of text, and as the smallest class file that has it.
//!
//! The line has tabs between its columns, and spaces within them: the access flags in hexadecimal,
//! the superclass, the interfaces, the permitted subclasses, and the methods as `FLAGS NAME DESCRIPTOR`.
//! `FLAGS!EXCEPTION` marks a deprecated method that does nothing but throw.
//! A class of the same package is written without it, and `java/lang/Object` not at all.

use std::borrow::Cow;

use bootlayer_modules::classfile::access::{FINAL, NATIVE, PROTECTED, PUBLIC, STATIC};
use bootlayer_modules::classfile::opcode::{ATHROW, NEW};
use bootlayer_modules::classfile::{ClassFile, Member, tag};
use bootlayer_modules::source::directory_of;

const DEPRECATED: &str = "Deprecated";
const OBJECT: &str = "java/lang/Object";

/// The line for a class. None if a name has a character that separates names here.
pub fn line(class: &ClassFile<'_>) -> Option<String> {
    let name = class.name();
    let package = directory_of(&name);
    let abbreviated = |other: Cow<'_, str>| match other.rsplit_once('/') {
        Some((directory, simple)) if directory == package => simple.to_owned(),
        None => format!("/{other}"),
        Some(_) => other.into_owned(),
    };
    let words = |method: Member<'_>| {
        let access = method.access() & (PUBLIC | PROTECTED | STATIC | FINAL);
        if class.access() & PUBLIC == 0 || access & (PUBLIC | PROTECTED) == 0 {
            return None;
        }
        // A subclass may not override a final method, and the verifier guards the protected ones of Object.
        let binds_subclasses = class.access() & FINAL == 0
            && (access & (FINAL | STATIC) == FINAL || (name == OBJECT && access & PROTECTED != 0));
        let flags = match only_throws(class, method) {
            Some(exception) => format!("{access:x}!{exception}"),
            None => binds_subclasses.then(|| format!("{access:x}"))?,
        };
        Some([flags, method.name().into(), method.descriptor().into()])
    };
    let columns: [Vec<String>; 5] = [
        vec![format!("{:x}", class.access())],
        class.super_name().filter(|parent| parent != OBJECT).map(abbreviated).into_iter().collect(),
        class.interfaces().map(abbreviated).collect(),
        class.permitted_subclasses().into_iter().flatten().map(abbreviated).collect(),
        class.methods().filter_map(words).flatten().collect(),
    ];
    let is_plain = !columns.iter().flatten().any(|word| word.contains([' ', '\t', '\n']));
    is_plain.then(|| columns.map(|words| words.join(" ")).join("\t").trim_end_matches('\t').into())
}

/// The exception that a deprecated method makes and throws before it has taken any branch.
fn only_throws<'c>(class: &ClassFile<'c>, method: Member<'_>) -> Option<Cow<'c, str>> {
    class.attribute(DEPRECATED).or(method.attribute(DEPRECATED))?;
    let code = method.code().filter(|code| code.handlers().len() == 0)?;
    let ends = code.instructions().find(|step| step.jumps() || !step.falls_through())?;
    let made = code.instructions().find(|step| step.opcode == NEW && ends.opcode == ATHROW)?;
    class.pool().class(made.constant()?)
}

/// A class file with this outline. Methods are marked native, for want of code, but for those that only throw.
pub fn class_file(name: &str, line: &str, major: u16) -> Option<Vec<u8>> {
    let mut columns = line.split('\t');
    let mut column =
        || -> Vec<&str> { columns.next().unwrap_or("").split(' ').filter(|word| !word.is_empty()).collect() };
    let (access, parent, interfaces, permitted, methods) = (column(), column(), column(), column(), column());
    let flags = |text: &str| u16::from_str_radix(text, 16).ok();
    let count = |length: usize| u16::try_from(length).ok();
    let mut pool = Pool { package: directory_of(name), count: 1, bytes: Vec::new() };
    let parent = if name == OBJECT { 0 } else { pool.abbreviated(parent.first().unwrap_or(&OBJECT))? };
    let mut body = vec![flags(access.first()?)?, pool.class(name)?, parent];
    body.extend(pool.table(&interfaces)?);
    body.extend([0, count(methods.len() / 3)?]);
    for [access, name, descriptor] in methods.as_chunks().0 {
        let names = [pool.utf8(name)?, pool.utf8(descriptor)?];
        let Some((access, exception)) = access.split_once('!') else {
            body.extend([flags(access)? | NATIVE, names[0], names[1], 0]);
            continue;
        };
        let [high, low] = pool.class(exception)?.to_be_bytes();
        let code = [[NEW, high], [low, ATHROW]].map(u16::from_be_bytes);
        let (attributes, length, stack, locals, code_length) = (2, 16, 1, 255, 4);
        body.extend([flags(access)?, names[0], names[1], attributes, pool.utf8(DEPRECATED)?, 0, 0]);
        body.extend([pool.utf8("Code")?, 0, length, stack, locals, 0, code_length, code[0], code[1], 0, 0]);
    }
    body.push(u16::from(!permitted.is_empty()));
    if !permitted.is_empty() {
        body.extend([pool.utf8("PermittedSubclasses")?, 0, count(2 + 2 * permitted.len())?]);
        body.extend(pool.table(&permitted)?);
    }
    let start = [0xCAFE, 0xBABE, 0, major, pool.count].into_iter().flat_map(u16::to_be_bytes);
    Some(start.chain(pool.bytes).chain(body.into_iter().flat_map(u16::to_be_bytes)).collect())
}

struct Pool<'a> {
    package: &'a str,
    count: u16,
    bytes: Vec<u8>,
}

impl Pool<'_> {
    fn add(&mut self, tag: u8, number: u16, rest: &[u8]) -> Option<u16> {
        self.bytes.push(tag);
        self.bytes.extend(number.to_be_bytes().iter().chain(rest));
        self.count = self.count.checked_add(1)?;
        Some(self.count - 1)
    }

    fn utf8(&mut self, text: &str) -> Option<u16> {
        let bytes = simd_cesu8::mutf8::encode(text);
        self.add(tag::UTF8, bytes.len().try_into().ok()?, &bytes)
    }

    fn class(&mut self, name: &str) -> Option<u16> {
        let name = self.utf8(name)?;
        self.add(tag::CLASS, name, &[])
    }

    fn abbreviated(&mut self, name: &str) -> Option<u16> {
        if name.contains('/') {
            self.class(name.trim_start_matches('/'))
        } else {
            self.class(&format!("{}/{name}", self.package))
        }
    }

    /// A count, and the index of each class.
    fn table(&mut self, names: &[&str]) -> Option<Vec<u16>> {
        let count = u16::try_from(names.len()).ok();
        std::iter::once(count).chain(names.iter().map(|name| self.abbreviated(name))).collect()
    }
}
