//! `META-INF/MANIFEST.MF`, by the JAR File Specification and with the JVM's errors.

use std::ops::Range;

use hashbrown::HashMap;

use crate::classfile::Throwable;
use crate::release::Release;

/// With its line end.
const MAX_LINE: usize = 512;
const MAX_NAME: usize = 70;

/// A manifest, up to its first error.
#[derive(Debug, Default)]
pub struct Manifest {
    bytes: Vec<u8>,
    main: Vec<Attribute>,
    sections: HashMap<String, Vec<Attribute>>,
    /// Why the JVM can't parse it.
    pub error: Option<ManifestError>,
    /// The name of an attribute that is lost because the last line has no line end.
    pub unterminated: Option<String>,
}

/// A header, with its continuation lines, as places in the manifest.
#[derive(Debug)]
struct Attribute {
    name: Range<usize>,
    value: String,
    line: usize,
}

/// Why a manifest does not parse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem} (line {line})")]
pub struct ManifestError {
    /// What is wrong. It prints as the JVM's words.
    pub problem: ManifestProblem,
    /// The line, counted from 1.
    pub line: usize,
    /// Whether the main section is at fault.
    pub in_main_section: bool,
}

/// The kinds of [`ManifestError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ManifestProblem {
    #[error("line too long")]
    LineTooLong,
    #[error("manifest line too long")]
    SectionLineTooLong,
    #[error("misplaced continuation line")]
    MisplacedContinuation,
    #[error("invalid header field")]
    NotAnAttribute,
    #[error("invalid header field name: {0}")]
    IllegalName(String),
    #[error("invalid manifest format")]
    SectionWithoutName,
    #[error("{0}")]
    Unreadable(String),
}

impl ManifestError {
    /// What the release throws.
    pub fn throwable(&self, release: Release) -> Throwable {
        let message =
            if release.numbers_manifest_lines() { self.to_string() } else { self.problem.to_string() };
        Throwable::new("java.io.IOException", message)
    }
}

impl Manifest {
    /// Parses as much as the JVM would.
    pub fn parse(bytes: Vec<u8>) -> Self {
        let mut manifest = Self::default();
        let mut lines = Lines { bytes: &bytes, at: 0, number: 0 };
        let mut in_main_section = true;
        let outcome = lines.section(&mut manifest.main).and_then(|lost| {
            manifest.unterminated = lost;
            in_main_section = false;
            while let Some(name) = lines.section_name()? {
                lines.section(manifest.sections.entry(name).or_default())?;
            }
            Ok(())
        });
        manifest.error =
            outcome.err().map(|problem| ManifestError { problem, line: lines.number, in_main_section });
        Self { bytes, ..manifest }
    }

    pub(super) fn unreadable(error: &std::io::Error) -> Self {
        let error = ManifestError {
            problem: ManifestProblem::Unreadable(error.to_string()),
            line: 1,
            in_main_section: true,
        };
        Self { error: Some(error), ..Self::default() }
    }

    /// The manifest as it is stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A main attribute. Names match in any case, and the last of two wins.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.find(&self.main, name).map(|attribute| attribute.value.as_str())
    }

    /// The line on which a main attribute starts.
    pub fn line_of(&self, name: &str) -> Option<usize> {
        self.find(&self.main, name).map(|attribute| attribute.line)
    }

    /// The name and value of each main attribute, in order, repeats included.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.main.iter().map(|attribute| (self.name_of(attribute), attribute.value.as_str()))
    }

    /// An attribute of the section for one entry or package directory.
    pub fn section_attribute(&self, section: &str, name: &str) -> Option<&str> {
        self.find(self.sections.get(section)?, name).map(|attribute| attribute.value.as_str())
    }

    /// Whether the manifest seals a package, given as a directory without its last slash.
    pub fn seals(&self, directory: &str) -> bool {
        let own = self.section_attribute(&format!("{directory}/"), "Sealed");
        own.or_else(|| self.attribute("Sealed")).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Whether the text stands anywhere, in any case. The JVM looks so before it bothers to parse.
    pub fn mentions(&self, text: &str) -> bool {
        self.bytes.windows(text.len()).any(|window| window.eq_ignore_ascii_case(text.as_bytes()))
    }

    fn find<'a>(&self, attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
        attributes.iter().rfind(|attribute| self.name_of(attribute).eq_ignore_ascii_case(name))
    }

    fn name_of(&self, attribute: &Attribute) -> &str {
        str::from_utf8(&self.bytes[attribute.name.clone()]).unwrap_or_default()
    }
}

struct Lines<'a> {
    bytes: &'a [u8],
    at: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    /// The next line without its end. A last line that has no end is not a line.
    fn next(&mut self) -> Result<Option<&'a [u8]>, ManifestProblem> {
        let rest = &self.bytes[self.at..];
        let end = memchr::memchr2(b'\n', b'\r', rest);
        self.number += 1;
        if end.unwrap_or(rest.len()) >= MAX_LINE {
            return Err(ManifestProblem::LineTooLong);
        }
        Ok(end.map(|end| {
            self.at += end + 1 + usize::from(rest[end..].starts_with(b"\r\n"));
            &rest[..end]
        }))
    }

    /// `start` with the continuation lines that follow; none if the last of them has no end.
    fn continued(&mut self, start: &[u8]) -> Result<Option<String>, ManifestProblem> {
        let mut value = start.to_vec();
        while self.bytes.get(self.at) == Some(&b' ') {
            let Some(line) = self.next()? else { return Ok(None) };
            value.extend_from_slice(&line[1..]);
        }
        Ok(Some(String::from_utf8_lossy(&value).into_owned()))
    }

    /// Reads up to a blank line. Gives the name of an attribute that is lost at the end of the file.
    fn section(&mut self, into: &mut Vec<Attribute>) -> Result<Option<String>, ManifestProblem> {
        loop {
            let start = self.at;
            let Some(line) = self.next()? else { return Ok(self.name_at(start)) };
            match line.first() {
                None => return Ok(None),
                Some(b' ') => return Err(ManifestProblem::MisplacedContinuation),
                Some(_) => {}
            }
            let colon = memchr::memchr(b':', line).filter(|&colon| line.get(colon + 1) == Some(&b' '));
            let (name, rest) = line.split_at(colon.ok_or(ManifestProblem::NotAnAttribute)?);
            let number = self.number;
            let Some(value) = self.continued(&rest[2..])? else { return Ok(self.name_at(start)) };
            let is_legal = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
            if name.is_empty() || name.len() > MAX_NAME || !name.iter().all(is_legal) {
                return Err(ManifestProblem::IllegalName(String::from_utf8_lossy(name).into()));
            }
            into.push(Attribute { name: start..start + name.len(), value, line: number });
        }
    }

    fn name_at(&self, start: usize) -> Option<String> {
        let rest = &self.bytes[start..];
        memchr::memchr(b':', rest).map(|colon| String::from_utf8_lossy(&rest[..colon]).into_owned())
    }

    fn section_name(&mut self) -> Result<Option<String>, ManifestProblem> {
        loop {
            match self.next().map_err(|_| ManifestProblem::SectionLineTooLong)? {
                None => return Ok(None),
                Some([]) => {}
                Some(line) => {
                    let split =
                        line.split_at_checked(6).filter(|(key, _)| key.eq_ignore_ascii_case(b"name: "));
                    return self.continued(split.ok_or(ManifestProblem::SectionWithoutName)?.1);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Manifest;

    fn parse(text: &str) -> Manifest {
        Manifest::parse(text.into())
    }

    #[test]
    fn joins_continuations_under_any_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let manifest = parse(&"Main-Class: a.\n B\nmain-class: a.\n C\n".replace('\n', end));
            assert_eq!(manifest.attribute("MAIN-CLASS"), Some("a.C"));
            assert_eq!(manifest.line_of("Main-Class"), Some(3));
        }
    }

    #[test]
    fn loses_an_attribute_whose_last_line_has_no_end() {
        for text in ["A: 1\nClass-Path: x", "A: 1\nClass-Path: x\n y"] {
            let manifest = parse(text);
            assert_eq!(manifest.attribute("Class-Path"), None);
            assert_eq!(manifest.unterminated.as_deref(), Some("Class-Path"));
        }
    }

    #[test]
    fn a_section_overrides_the_main_seal() {
        let manifest = parse("Sealed: true\n\nName: a/b/\nSealed: false\n");
        assert!(manifest.seals("a") && !manifest.seals("a/b"));
    }

    #[test]
    fn errors_name_the_line() {
        let error = |text: &str| parse(text).error.unwrap().to_string();
        assert_eq!(error("A: 1\nB:2\n"), "invalid header field (line 2)");
        assert_eq!(error("A: 1\n\nB: 2\n"), "invalid manifest format (line 3)");
        assert_eq!(error(&format!("A: {}\n", "x".repeat(600))), "line too long (line 1)");
    }
}
