//! The secret in the base URL.

use std::io;

use subtle::ConstantTimeEq;

/// A secret that can stand in a URL as it is. It has no `Display` or `Debug`, so that no log gets it.
pub struct Token(String);

impl Token {
    /// 128 bits from the operating system.
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// A token that the user chose, less the white space around it.
    pub fn fixed(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if is_plain && (1..=256).contains(&text.len()) {
            Ok(Self(text.into()))
        } else {
            Err("a token is 1 to 256 letters, digits, hyphens and underscores")
        }
    }

    /// Whether trying one token after another could find it.
    pub fn is_short(&self) -> bool {
        self.0.len() < 16
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }

    /// What follows `/TOKEN` in a path. The time taken does not tell how much of a guess was right.
    pub(super) fn strip<'p>(&self, path: &'p str) -> Option<&'p str> {
        let path = path.strip_prefix('/')?;
        let (given, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        bool::from(given.as_bytes().ct_eq(self.0.as_bytes())).then_some(rest)
    }
}
