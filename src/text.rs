//! The text of files that people write for bootlayer. Files that the JVM reads are decoded as it would.

use std::borrow::Cow;

/// The bytes as UTF-8, or as the UTF-16 that a byte order mark announces.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
