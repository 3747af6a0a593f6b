//! The outline of a class and its members: as lines of text, and as the smallest class file that has them.
//!
//! The class's line has tabs between its columns, and spaces within them: the access flags in hexadecimal,
//! the superclass, the interfaces and the permitted subclasses. A class of the same package is written
//! without it, and `java/lang/Object` not at all. Format 1 has a fifth column, with a few of the methods.
//!
//! A member is `FLAGS NAME DESCRIPTOR`. After a method's flags, `X` stands for a `throws` clause, `R` for
//! `forRemoval`, and `!EXCEPTION` for a deprecated method that only throws. `^ HOST` and `+ MEMBER` give the nest.

use std::borrow::Cow;

use bootlayer_modules::classfile::access::{ABSTRACT, NATIVE};
use bootlayer_modules::classfile::opcode::{ACONST_NULL, ATHROW, NEW};
use bootlayer_modules::classfile::{ClassFile, Member, tag};
use bootlayer_modules::source::directory_of;

const DEPRECATED: &str = "Deprecated";
const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const OBJECT: &str = "java/lang/Object";

fn abbreviated(class: &str, package: &str) -> String {
    match class.rsplit_once('/') {
        Some((directory, simple)) if directory == package => simple.into(),
        None => format!("/{class}"),
        Some(_) => class.into(),
    }
}

fn is_plain(word: &str) -> bool {
    !word.contains([' ', '\t', '\n'])
}

/// The line for a class. None if a name has a character that separates names here.
pub fn line(class: &ClassFile<'_>) -> Option<String> {
    let name = class.name();
    let short = |other: Cow<'_, str>| abbreviated(&other, directory_of(&name));
    let columns: [Vec<String>; 4] = [
        vec![format!("{:x}", class.access())],
        class.super_name().filter(|parent| parent != OBJECT).map(short).into_iter().collect(),
        class.interfaces().map(short).collect(),
        class.permitted_subclasses().into_iter().flatten().map(short).collect(),
    ];
    let are_plain = columns.iter().flatten().all(|word| is_plain(word));
    are_plain.then(|| columns.map(|words| words.join(" ")).join("\t").trim_end_matches('\t').into())
}

/// The lines for a class's nest, fields and methods, less the bodies of lambdas. None as for [`line`].
pub fn member_lines(class: &ClassFile<'_>) -> Option<Vec<String>> {
    let name = class.name();
    let nest = class.nest_host().map(|host| ("^", host)).into_iter();
    let nest = nest.chain(class.nest_members().into_iter().map(|member| ("+", member)));
    let nest = nest.map(|(sign, other)| vec![sign.into(), abbreviated(&other, directory_of(&name))]);
    let words = |member: Member<'_>, marks: String| {
        vec![format!("{:x}{marks}", member.access()), member.name().into(), member.descriptor().into()]
    };
    let marks = |method: Member<'_>| {
        let is_for_removal =
            class.attributes().mark_removal(class.pool()) || method.attributes().mark_removal(class.pool());
        let marks = [(method.attribute("Exceptions").is_some(), "X"), (is_for_removal, "R")];
        let throws = only_throws(class, method).map(|exception| format!("!{exception}"));
        marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).chain(throws.as_deref()).collect()
    };
    let fields = class.fields().map(|field| words(field, String::new()));
    let methods = class.methods().filter(|method| !method.name_bytes().starts_with(b"lambda$"));
    let lines = nest.chain(fields).chain(methods.map(|method| words(method, marks(method))));
    lines.map(|words: Vec<String>| words.iter().all(|word| is_plain(word)).then(|| words.join(" "))).collect()
}

/// The exception that a deprecated method makes and throws before it has taken any branch.
fn only_throws<'c>(class: &ClassFile<'c>, method: Member<'_>) -> Option<Cow<'c, str>> {
    class.attribute(DEPRECATED).or(method.attribute(DEPRECATED))?;
    method.code()?.thrown_at_once(class.pool())
}

/// A class file with this outline and these members. In place of its code, a method only throws.
pub fn class_file<'a>(
    name: &str,
    line: &'a str,
    members: impl Iterator<Item = &'a str>,
    major: u16,
) -> Option<Vec<u8>> {
    let mut columns = line.split('\t');
    let mut column =
        || -> Vec<&str> { columns.next().unwrap_or("").split(' ').filter(|word| !word.is_empty()).collect() };
    let (access, parent, interfaces, permitted, few_methods) =
        (column(), column(), column(), column(), column());
    let mut pool = Pool { package: directory_of(name), count: 1, bytes: Vec::new(), shared: Vec::new() };
    let parent = if name == OBJECT { 0 } else { pool.abbreviated(parent.first().unwrap_or(&OBJECT))? };
    let mut body = shorts([flags(access.first()?)?, pool.class(name)?, parent]);
    body.extend(shorts(pool.table(&interfaces)?));
    let (mut fields, mut methods, mut attributes, mut nest) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let words = members.map(|line| {
        let mut words = line.split(' ');
        std::array::from_fn(|_| words.next().unwrap_or_default())
    });
    for [marks, name, descriptor] in words.chain(few_methods.as_chunks().0.iter().copied()) {
        match marks {
            "^" => attributes
                .push(pool.abbreviated(name).and_then(|host| pool.attribute("NestHost", shorts([host])))?),
            "+" => nest.push(name),
            _ if descriptor.starts_with('(') => methods.push(pool.method(marks, name, descriptor)?),
            _ => fields.push(shorts([flags(marks)?, pool.utf8(name)?, pool.utf8(descriptor)?, 0])),
        }
    }
    for (attribute, classes) in [("PermittedSubclasses", permitted), ("NestMembers", nest)] {
        if !classes.is_empty() {
            let table = pool.table(&classes)?;
            attributes.push(pool.attribute(attribute, shorts(table))?);
        }
    }
    body.extend([counted(fields)?, counted(methods)?, counted(attributes)?].concat());
    Some([shorts([0xCAFE, 0xBABE, 0, major, pool.count]), pool.bytes, body].concat())
}

fn flags(text: &str) -> Option<u16> {
    u16::from_str_radix(text, 16).ok()
}

fn shorts(numbers: impl IntoIterator<Item = u16>) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

fn counted(items: Vec<Vec<u8>>) -> Option<Vec<u8>> {
    Some([shorts([items.len().try_into().ok()?]), items.concat()].concat())
}

struct Pool<'a> {
    package: &'a str,
    count: u16,
    bytes: Vec<u8>,
    shared: Vec<(&'static str, u16)>,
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

    /// The constant for a name that every method needs.
    fn shared(&mut self, text: &'static str) -> Option<u16> {
        if let Some(&(_, index)) = self.shared.iter().find(|(known, _)| *known == text) {
            return Some(index);
        }
        let index = self.utf8(text)?;
        self.shared.push((text, index));
        Some(index)
    }

    fn attribute(&mut self, name: &'static str, content: Vec<u8>) -> Option<Vec<u8>> {
        let length = u32::try_from(content.len()).ok()?.to_be_bytes();
        Some([&self.shared(name)?.to_be_bytes()[..], &length, &content].concat())
    }

    fn method(&mut self, marks: &str, name: &str, descriptor: &str) -> Option<Vec<u8>> {
        let (marks, thrown) =
            marks.split_once('!').map_or((marks, None), |(marks, thrown)| (marks, Some(thrown)));
        let (access, mut attributes) = (flags(marks.trim_end_matches(['X', 'R']))?, Vec::new());
        if access & (ABSTRACT | NATIVE) == 0 {
            let code = match thrown {
                Some(exception) => [&[NEW][..], &self.class(exception)?.to_be_bytes(), &[ATHROW]].concat(),
                None => vec![ACONST_NULL, ATHROW],
            };
            let (stack, locals) = (1, 255);
            attributes.push(self.attribute(
                "Code",
                [shorts([stack, locals, 0, code.len() as u16]), code, shorts([0, 0])].concat(),
            )?);
        }
        if marks.contains('X') {
            attributes.push(self.attribute("Exceptions", shorts([0]))?);
        }
        if thrown.is_some() || marks.contains('R') {
            attributes.push(self.attribute(DEPRECATED, Vec::new())?);
        }
        if marks.contains('R') {
            let element = shorts([1, self.shared("Ljava/lang/Deprecated;")?, 1, self.shared("forRemoval")?]);
            let value = self.add(tag::INTEGER, 0, &[0, 1])?;
            attributes.push(self.attribute(ANNOTATIONS, [element, vec![b'Z'], shorts([value])].concat())?);
        }
        Some([shorts([access, self.utf8(name)?, self.utf8(descriptor)?]), counted(attributes)?].concat())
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
