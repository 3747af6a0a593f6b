//! A class's name with slashes, as a type of its own.

use std::borrow::Cow;

/// A class's name as class files have it: `java/util/Map$Entry` (JVMS 4.2.1). Names with dots, as people and
/// `Class.forName` write them, are plain strings, so one can't be passed for the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InternalName<'a>(Cow<'a, str>);

impl<'a> InternalName<'a> {
    /// A name that has slashes already.
    #[inline]
    pub fn new(slashed: &'a str) -> Self {
        Self(slashed.into())
    }

    /// The internal form of a name with dots.
    pub fn of_dotted(dotted: &str) -> Self {
        Self(dotted.replace('.', "/").into())
    }

    /// Its text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A literal shows by itself which form it has.
impl From<&'static str> for InternalName<'_> {
    fn from(slashed: &'static str) -> Self {
        Self::new(slashed)
    }
}
