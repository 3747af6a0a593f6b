//! The patterns of `--include`.

use regex::RegexSet;

/// Globs and regular expressions, of which one must match the whole of a name.
#[derive(Clone, Debug)]
pub(super) struct Patterns(RegexSet);

impl Patterns {
    /// As in `jimage`, every comma separates two patterns, even one in braces.
    pub fn parse(list: &str) -> Result<Self, String> {
        let regex = |pattern: &str| match pattern.strip_prefix("regex:") {
            Some(regex) => Ok(regex.to_owned()),
            None => glob_to_regex(pattern.strip_prefix("glob:").unwrap_or(pattern))
                .ok_or_else(|| format!("the glob {pattern} has an unfinished [, {{ or \\")),
        };
        let regexes: Result<Vec<_>, String> =
            list.split(',').map(|pattern| Ok(format!("^(?:{})$", regex(pattern)?))).collect();
        RegexSet::new(regexes?).map(Self).map_err(|error| error.to_string())
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// The globs of `java.nio.file.FileSystem`. They differ from a shell's, and so from those of the glob crates:
/// `**` is any text wherever it stands, and `/**/` needs both slashes.
fn glob_to_regex(glob: &str) -> Option<String> {
    let literal = |c: char| regex::escape(c.encode_utf8(&mut [0; 4]));
    let mut regex = String::new();
    let mut in_braces = false;
    let mut chars = glob.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '*' if chars.next_if_eq(&'*').is_some() => regex += ".*",
            '*' => regex += "[^/]*",
            '?' => regex += "[^/]",
            '\\' => regex += &literal(chars.next()?),
            '{' if !in_braces => in_braces = true,
            '}' if in_braces => in_braces = false,
            '[' => {
                regex += if chars.next_if_eq(&'!').is_some() { "[[^/]&&[^" } else { "[[^/]&&[" };
                while let Some(member) = chars.next_if(|&c| c != ']') {
                    regex += &if member == '-' { member.to_string() } else { literal(member) };
                }
                chars.next()?;
                regex += "]]";
            }
            _ => regex += &literal(c),
        }
    }
    (!in_braces).then_some(regex)
}
