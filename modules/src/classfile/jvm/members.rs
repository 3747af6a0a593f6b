//! The checks of fields and methods.

use smallvec::SmallVec;

use super::body::Variables;
use super::names::{CLINIT, INIT};
use super::{Checked, Checker, access, decode, first_repeated, format_error, require};

/// Names with their descriptors.
type Signatures<'c> = SmallVec<(&'c [u8], &'c [u8]), 32>;

impl Checker<'_> {
    pub(super) fn check_fields(&mut self) -> Checked {
        let subject = self.subject;
        let mut fields = Signatures::new();
        for _ in 0..self.reader.u16()? {
            let [flags, name, descriptor, attributes] = self.reader.u16s()?;
            self.check_field_modifiers(flags)?;
            require!(subject, self.is_utf8(name), "Invalid constant pool index {name} for field name");
            self.check_field_name(name)?;
            require!(
                subject,
                self.is_utf8(descriptor),
                "Invalid constant pool index {descriptor} for field signature"
            );
            self.check_field_type(name, descriptor)?;
            let (name, descriptor) = (self.text(name), self.text(descriptor));
            let is_static = flags & access::STATIC != 0;
            self.check_field_attributes(attributes, is_static.then_some(descriptor))?;
            fields.push((name, descriptor));
        }
        self.check_distinct("field", &fields)
    }

    pub(super) fn check_methods(&mut self) -> Checked {
        let subject = self.subject;
        let (mut methods, mut variables) = (Signatures::new(), Variables::default());
        for _ in 0..self.reader.u16()? {
            let [mut flags, name, descriptor, attributes] = self.reader.u16s()?;
            require!(subject, self.is_utf8(name), "Illegal constant pool index {name} for method name");
            subject.check_method_name(self.marked(name))?;
            let name = self.text(name);
            require!(
                subject,
                self.is_utf8(descriptor),
                "Illegal constant pool index {descriptor} for method signature"
            );
            let strict = subject.rules.release.checks_initializer_types();
            if name == CLINIT {
                let is_static = subject.major < 51 || flags & access::STATIC != 0;
                require!(subject, is_static || !strict, "Method <clinit> is not static");
                flags = if is_static { access::STATIC } else { flags };
            } else {
                self.check_method_modifiers(flags, name)?;
            }
            let misplaced = strict && name == INIT && self.is_interface();
            require!(subject, !misplaced, "Interface cannot have a method named <init>");
            let slots = self.check_method_type(name, descriptor)? + usize::from(flags & access::STATIC == 0);
            require!(subject, slots <= 255, "Too many arguments in method signature");
            let has_body = flags & (access::NATIVE | access::ABSTRACT) == 0;
            self.check_method_attributes(attributes, has_body, slots, &mut variables)?;
            methods.push((name, self.text(descriptor)));
        }
        self.check_distinct("method", &methods)
    }

    fn check_distinct(&self, kind: &str, members: &[(&[u8], &[u8])]) -> Checked {
        let marks: SmallVec<u64, 32> =
            members.iter().map(|(name, descriptor)| mark(name, descriptor)).collect();
        let repeated = first_repeated(&marks).and_then(|_| first_repeated(members));
        let Some((name, descriptor)) = repeated else { return Ok(()) };
        let (name, descriptor, class) =
            (decode(name), decode(descriptor).replace('/', "."), self.subject.name);
        let message = if self.subject.rules.release.names_duplicate_members() {
            format!("Duplicate {kind} name \"{name}\" with signature \"{descriptor}\" in class file {class}")
        } else {
            format!("Duplicate {kind} name&signature in class file {class}")
        };
        Err(format_error(message))
    }
}

/// Tells most members apart by the lengths and the ends of their texts, which spares comparing the whole of them.
#[inline(always)]
fn mark(name: &[u8], descriptor: &[u8]) -> u64 {
    let ends = |text: &[u8]| {
        let bytes = match text.first_chunk().zip(text.last_chunk()) {
            Some((&head, &tail)) => u64::from_le_bytes(head).rotate_left(3) ^ u64::from_le_bytes(tail),
            None => text.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        bytes.wrapping_add(text.len() as u64)
    };
    ends(name).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32) ^ ends(descriptor)
}
