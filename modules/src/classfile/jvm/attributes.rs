//! The checks of attributes (JVMS 4.7).

use smallvec::SmallVec;

use super::{Checked, Checker, require};

/// What an attribute belongs to.
#[derive(Clone, Copy)]
#[allow(dead_code)]
pub(super) enum Place<'c> {
    Class,
    Field { is_static: bool, descriptor: &'c [u8] },
    Method { has_body: bool, slots: usize },
}

impl<'c> Checker<'c> {
    pub(super) fn check_class_attributes(&mut self) -> Checked {
        let count = self.reader.u16()?;
        self.check_attributes(count, Place::Class).map(drop)
    }

    /// Checks that many attributes, and gives the names of those that the JVM knows.
    pub(super) fn check_attributes(
        &mut self,
        count: u16,
        place: Place<'c>,
    ) -> Checked<SmallVec<[&'c [u8]; 8]>> {
        let mut seen = SmallVec::new();
        for _ in 0..count {
            let (name, length) = (self.reader.u16()?, self.reader.u32()?);
            if let (Place::Method { has_body, .. }, b"Code") = (place, self.text(name)) {
                require!(self.subject, has_body, "Code attribute in native or abstract methods");
                seen.push(self.text(name));
            }
            self.reader.take(length as usize)?;
        }
        Ok(seen)
    }
}
