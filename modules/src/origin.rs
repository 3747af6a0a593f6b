//! Marks that tie a fault to the input that caused it.

/// Which option, or which line of a file, an input came from. The caller chooses the number, and
/// gets it back in faults and in reports of what was ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin(pub Option<u32>);

/// An input with its [`Origin`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Given<T> {
    /// The input.
    pub value: T,
    /// Where it came from.
    pub origin: Origin,
}

impl<T> Given<T> {
    /// Ties a value to its origin.
    pub fn new(value: impl Into<T>, origin: Origin) -> Self {
        Self { value: value.into(), origin }
    }
}

impl<T: for<'a> From<&'a str>> From<&str> for Given<T> {
    fn from(text: &str) -> Self {
        Self::new(text, Origin::default())
    }
}
