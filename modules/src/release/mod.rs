//! What differs between JDK releases, as named facts. The table has one section for each topic.
//!
//! A range that is open at the end holds for future releases too. What a JDK's own files can say,
//! such as the loader of each module, is read from them instead.

/// A feature release of the JDK, such as 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u16);

impl Release {
    /// The newest major version of class files that this release defines.
    pub fn class_version(self) -> u16 {
        self.0.saturating_add(44)
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// Turns rows of `name: releases` into methods of [`Release`].
macro_rules! facts {
    ($($(#[$doc:meta])+ $name:ident: $releases:pat,)+) => {
        impl $crate::release::Release {
            $($(#[$doc])+
            pub fn $name(self) -> bool {
                matches!(self.0, $releases)
            })+
        }
    };
}

mod boot;
mod classfile;
mod launcher;
mod layers;
