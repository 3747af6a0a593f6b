//! Versions and version ranges (OSGi Core, 3.2.5 and 3.2.6).

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

/// `MAJOR.MINOR.MICRO.QUALIFIER`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub(super) [u32; 3], pub(super) String);

/// `[1.0,2)`, or a bare version, which means at least that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Range(Bound<Version>, Bound<Version>);

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || format!("\"{text}\" is not a version");
        let mut version = Self::default();
        let mut parts = text.trim().splitn(4, '.').filter(|_| !text.trim().is_empty());
        for (number, part) in version.0.iter_mut().zip(&mut parts) {
            *number =
                part.parse().ok().filter(|&number| i32::try_from(number).is_ok()).ok_or_else(invalid)?;
        }
        if let Some(qualifier) = parts.next() {
            let is_legal = qualifier.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            version.1 = (is_legal && !qualifier.is_empty()).then(|| qualifier.into()).ok_or_else(invalid)?;
        }
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([major, minor, micro], qualifier) = self;
        write!(f, "{major}.{minor}.{micro}{}{qualifier}", if qualifier.is_empty() { "" } else { "." })
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let Some(inner) = text.strip_prefix(['[', '(']) else {
            return Ok(Self(Bound::Included(text.parse()?), Bound::Unbounded));
        };
        let ends = inner.strip_suffix([']', ')']).and_then(|inner| inner.split_once(','));
        let (low, high) = ends.ok_or_else(|| format!("\"{text}\" is not a version range"))?;
        let bound =
            |version, is_closed| if is_closed { Bound::Included(version) } else { Bound::Excluded(version) };
        Ok(Self(bound(low.parse()?, text.starts_with('[')), bound(high.parse()?, text.ends_with(']'))))
    }
}

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        (self.0.as_ref(), self.1.as_ref()).contains(version)
    }
}

#[cfg(test)]
mod tests {
    use super::{Range, Version};

    #[test]
    fn ranges_honour_their_brackets_and_qualifiers() {
        let holds =
            |range: &str, version: &str| range.parse::<Range>().unwrap().contains(&version.parse().unwrap());
        assert!(
            holds("[1,2)", "1.10.0.x") && holds("1.2", "3") && holds("(1, 2]", "1.0.0.a") && holds("", "0")
        );
        assert!(!holds("[1,2)", "2") && !holds("(1,2]", "1") && !holds("[1,2]", "2.0.0.a"));
    }

    #[test]
    fn refuses_what_is_not_a_version() {
        for text in ["1.x", "1.0-SNAPSHOT", "1.2.3.", "1.2.3.a.b", "-1", "1..2"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }
}
