//! The checks that HotSpot makes as it reads a class file, before it loads any supertype.
//!
//! The file is read once from start to end, so that of two faults the earlier is reported.

mod attributes;
mod body;
mod class_attributes;
mod constants;
mod members;
mod modifiers;
mod names;
mod text;
mod version;

use super::class::member_rows;
use super::member::attribute_rows;
use super::{ClassFile, FormatError, MAGIC, Pool, Reader, Throwable, Truncated, access, decode, tag};
use crate::release::Release;
use constants::PoolNotes;
use text::Text;

/// How a JVM is set up to read a class.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The JVM's release.
    pub release: Release,
    /// Whether it runs with `--enable-preview`.
    pub preview: bool,
    /// Whether it spares the class its format checks: in the boot loader, or with verification off.
    pub trusted: bool,
}

const FORMAT_ERROR: &str = "java.lang.ClassFormatError";
const OBJECT: &[u8] = b"java/lang/Object";

impl From<FormatError> for Throwable {
    fn from(error: FormatError) -> Self {
        match error.flaw {
            super::Flaw::Truncated => Throwable::new(FORMAT_ERROR, "Truncated class file"),
            _ => Throwable::new(FORMAT_ERROR, error.to_string()),
        }
    }
}

impl From<Truncated> for Box<Throwable> {
    #[cold]
    fn from(error: Truncated) -> Self {
        Self::new(FormatError::from(error).into())
    }
}

/// Boxed, so that success fits a register.
type Checked<T = ()> = Result<T, Box<Throwable>>;

#[cold]
fn format_error(message: String) -> Box<Throwable> {
    Throwable::new(FORMAT_ERROR, message).into()
}

/// What is known of the class being read.
#[derive(Clone, Copy)]
struct Subject<'c> {
    name: &'c str,
    rules: Rules,
    major: u16,
    minor: u16,
}

/// Fails with a `ClassFormatError` unless the condition holds. The class's name ends the message.
macro_rules! require {
    ($subject:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($subject.fault(format_args!($($message)+)));
        }
    };
}
use require;

impl Subject<'_> {
    #[cold]
    fn fault(&self, what: std::fmt::Arguments<'_>) -> Box<Throwable> {
        format_error(format!("{what} in class file {}", self.name))
    }
}

/// The checks that follow the constant pool.
struct Checker<'c> {
    subject: &'c Subject<'c>,
    pool: &'c Pool<'c>,
    pool_notes: &'c PoolNotes,
    reader: Reader<'c>,
    access: u16,
}

impl<'a> ClassFile<'a> {
    /// Reads a class as HotSpot does when it is asked to define `asked_name` (in internal form):
    /// the magic number, the version, then the format. The name that the class declares and its
    /// supertypes are the caller's to check.
    pub fn parse_as_jvm(bytes: &'a [u8], asked_name: &str, rules: Rules) -> Result<Self, Throwable> {
        Self::parse_checked(bytes, asked_name, rules).map_err(|error| *error)
    }

    fn parse_checked(bytes: &'a [u8], asked_name: &str, rules: Rules) -> Checked<Self> {
        let mut reader = Reader::new(bytes);
        let (magic, [minor, major]) = (reader.u32()?, reader.u16s()?);
        let subject = Subject { name: asked_name, rules, major, minor };
        require!(subject, magic == MAGIC, "Incompatible magic value {magic}");
        subject.check_version()?;
        let (pool, pool_notes) = subject.read_pool(bytes, &mut reader)?;
        Checker { subject: &subject, pool: &pool, pool_notes: &pool_notes, reader, access: 0 }.check()?;
        Self::after_pool(major, minor, pool, reader).map_err(|error| Box::new(error.into()))
    }
}

impl<'c> Checker<'c> {
    fn check(mut self) -> Checked {
        let (subject, pool) = (self.subject, self.pool);
        if self.pool_notes.module_tag.is_none() {
            self.check_constants()?;
        }
        self.peek(8)?;
        let [flags, this, parent] = self.reader.u16s()?;
        self.access = subject.class_modifiers(flags)?;
        if let Some(tag) = self.pool_notes.module_tag {
            return Err(subject.fault(format_args!("Unknown constant tag {tag}")));
        }
        require!(subject, self.is_class(this), "Invalid this class index {this} in constant pool");
        let name = pool.class_bytes(this).unwrap_or_default();
        // The wrong name is found before any further fault.
        if decode(name) != subject.name {
            return Ok(());
        }
        if subject.rules.trusted {
            self.reader.table::<2>()?;
            member_rows(&mut self.reader)?;
            member_rows(&mut self.reader)?;
            attribute_rows(&mut self.reader)?;
        } else {
            self.check_supertypes(name, parent)?;
            self.check_fields()?;
            self.check_methods()?;
            self.check_class_attributes()?;
        }
        if !self.reader.rest().is_empty() {
            let message = format!("Extra bytes at the end of class file {}", subject.name);
            return Err(format_error(message));
        }
        let extends_object = pool.class_bytes(parent).is_none_or(|parent| parent == OBJECT);
        require!(
            subject,
            extends_object || !self.is_interface(),
            "Interfaces must have java.lang.Object as superclass"
        );
        Ok(())
    }

    fn check_supertypes(&mut self, name: &[u8], parent: u16) -> Checked {
        let (subject, pool) = (self.subject, self.pool);
        let is_array = |index| pool.class_bytes(index).is_some_and(|name| name.starts_with(b"["));
        let valid = if parent == 0 { name == OBJECT } else { self.is_class(parent) };
        require!(subject, valid, "Invalid superclass index {parent}");
        require!(subject, !is_array(parent), "Bad superclass name");
        let mut names = Vec::new();
        for _ in 0..self.reader.u16()? {
            let index = self.reader.u16()?;
            require!(subject, self.is_class(index), "Interface name has bad constant pool index {index}");
            require!(subject, !is_array(index), "Bad interface name");
            names.extend(pool.class_bytes(index));
        }
        match first_repeated(&names) {
            Some(_) if !subject.rules.release.names_duplicate_interfaces() => {
                Err(subject.fault(format_args!("Duplicate interface name")))
            }
            Some(name) => Err(subject.fault(format_args!("Duplicate interface name \"{}\"", decode(name)))),
            None => Ok(()),
        }
    }

    /// Fails as truncated unless that many bytes are left: HotSpot looks ahead before it judges.
    fn peek(&self, length: usize) -> Checked {
        { self.reader }.take(length)?;
        Ok(())
    }

    fn is_class(&self, index: u16) -> bool {
        self.pool.tag(index) == tag::CLASS
    }

    fn is_utf8(&self, index: u16) -> bool {
        self.pool.tag(index) == tag::UTF8
    }

    fn is_interface(&self) -> bool {
        self.access & access::INTERFACE != 0
    }

    /// Fields and variables repeat their names, so each is checked once.
    #[inline(always)]
    fn check_field_name(&self, name: u16) -> Checked {
        let has_passed = &self.pool_notes.notes[usize::from(name)].is_field_name;
        if !has_passed.get() {
            self.subject.check_field_name(self.marked(name))?;
            has_passed.set(true);
        }
        Ok(())
    }

    /// Many members and variables share a descriptor, so each is checked once.
    #[inline(always)]
    fn check_field_type(&self, name: u16, descriptor: u16) -> Checked {
        let has_passed = &self.pool_notes.notes[usize::from(descriptor)].is_field_type;
        if !has_passed.get() {
            self.subject.check_field_type(self.text(name), self.marked(descriptor))?;
            has_passed.set(true);
        }
        Ok(())
    }

    /// The same for a method, whose parameters take that many slots. An initialiser has rules of its own.
    #[inline(always)]
    fn check_method_type(&self, name: &[u8], descriptor: u16) -> Checked<usize> {
        let known = &self.pool_notes.notes[usize::from(descriptor)].method_slots;
        if known.get() > 0 && !name.starts_with(b"<") {
            return Ok(usize::from(known.get()) - 1);
        }
        let slots = self.subject.check_method_type(name, self.marked(descriptor))?;
        known.set((slots + 1).try_into().unwrap_or(0));
        Ok(slots)
    }

    #[inline(always)]
    fn marked(&self, index: u16) -> Text<'c> {
        let (length, and_more) = self.pool.utf8_and_more(index).unwrap_or_default();
        let is_plain = self.pool_notes.notes.get(usize::from(index)).is_some_and(|note| note.is_plain);
        Text { bytes: &and_more[..length], and_more, is_plain }
    }

    #[inline]
    fn text(&self, index: u16) -> &'c [u8] {
        self.pool.utf8_bytes(index).unwrap_or_default()
    }
}

/// The first item that equals an earlier one.
fn first_repeated<T: Copy + Eq + std::hash::Hash>(items: &[T]) -> Option<T> {
    const WORTH_HASHING: usize = 16;
    if items.len() < WORTH_HASHING {
        return (1..items.len()).find(|&at| items[..at].contains(&items[at])).map(|at| items[at]);
    }
    let mut seen = hashbrown::HashSet::with_capacity(items.len());
    items.iter().copied().find(|&item| !seen.insert(item))
}
