//! Legal combinations of access flags (JVMS 4.1, 4.5 and 4.6).

use super::names::INIT;
use super::{Checked, Checker, Subject, Throwable, decode, format_error};
use crate::classfile::access::*;

const VISIBILITY: u16 = PUBLIC | PROTECTED | PRIVATE;
const OF_CLASSES: u16 = PUBLIC | FINAL | SUPER | INTERFACE | ABSTRACT | SYNTHETIC | ANNOTATION | ENUM;
const OF_FIELDS: u16 = VISIBILITY | STATIC | FINAL | VOLATILE | TRANSIENT | SYNTHETIC | ENUM;

impl Subject<'_> {
    /// Flags that mean nothing before Java 5.
    fn since_java_5(&self, flags: u16) -> u16 {
        if self.major >= 49 { flags } else { 0 }
    }

    /// Checks the flags of a class, and gives those that the JVM keeps.
    pub(super) fn class_modifiers(&self, flags: u16) -> Checked<u16> {
        self.nested_class_modifiers(flags & (OF_CLASSES | MODULE))
    }

    /// The same for a row of `InnerClasses`, which may also be private, protected or static.
    pub(super) fn nested_class_modifiers(&self, flags: u16) -> Checked<u16> {
        if flags & MODULE != 0 && self.major >= 53 {
            let message = format!("{} is not a class because access_flag ACC_MODULE is set", self.name);
            return Err(Throwable::new("java.lang.NoClassDefFoundError", message).into());
        }
        let mut flags = flags & (OF_CLASSES | VISIBILITY | STATIC);
        if flags & INTERFACE != 0 && self.major < 50 {
            flags |= ABSTRACT;
        }
        let any = |mask: u16| flags & mask != 0;
        let illegal = any(ABSTRACT) && any(FINAL)
            || if any(INTERFACE) {
                !any(ABSTRACT) || any(self.since_java_5(SUPER | ENUM))
            } else {
                any(self.since_java_5(ANNOTATION))
            };
        if illegal && !self.rules.trusted {
            let message = format!("Illegal class modifiers in class {}: 0x{flags:X}", self.name);
            return Err(format_error(message));
        }
        Ok(flags)
    }
}

impl Checker<'_> {
    pub(super) fn check_field_modifiers(&self, flags: u16) -> Checked {
        let flags = flags & OF_FIELDS;
        let all = |mask: u16| flags & mask == mask;
        let illegal = if self.is_interface() {
            let banned = PRIVATE | PROTECTED | VOLATILE | TRANSIENT | self.subject.since_java_5(ENUM);
            !all(PUBLIC | STATIC | FINAL) || flags & banned != 0
        } else {
            (flags & VISIBILITY).count_ones() > 1 || all(FINAL | VOLATILE)
        };
        if illegal {
            let message = format!("Illegal field modifiers in class {}: 0x{flags:X}", self.subject.name);
            return Err(format_error(message));
        }
        Ok(())
    }

    pub(super) fn check_method_modifiers(&self, flags: u16, name: &[u8]) -> Checked {
        let subject = self.subject;
        let any = |mask: u16| flags & mask != 0;
        // From Java 17 on, all arithmetic is strict and the flag means nothing.
        let strict = if subject.major < 61 { STRICT } else { 0 };
        let illegal = if self.is_interface() && subject.major >= 52 {
            any(PUBLIC) == any(PRIVATE)
                || any(NATIVE | PROTECTED | FINAL | SYNCHRONIZED)
                || any(ABSTRACT) && any(PRIVATE | STATIC | strict)
        } else if self.is_interface() {
            let hidden =
                if subject.rules.release.checks_initializer_types() { PRIVATE | PROTECTED } else { 0 };
            let newer = subject.since_java_5(SYNCHRONIZED | STRICT | hidden);
            !any(PUBLIC) || !any(ABSTRACT) || any(STATIC | FINAL | NATIVE | newer)
        } else if (flags & VISIBILITY).count_ones() > 1 {
            true
        } else if name == INIT {
            any(STATIC | FINAL | SYNCHRONIZED | NATIVE | ABSTRACT | subject.since_java_5(BRIDGE))
        } else {
            any(ABSTRACT)
                && any(FINAL | NATIVE | PRIVATE | STATIC | subject.since_java_5(SYNCHRONIZED | strict))
        };
        if illegal {
            let (name, class) = (decode(name), subject.name);

            let message = format!("Method {name} in class {class} has illegal modifiers: 0x{flags:X}");
            return Err(format_error(message));
        }
        Ok(())
    }
}
