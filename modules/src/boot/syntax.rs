//! The values of the module options, with the JVM's complaints about them.

use crate::fault::Fault;
use crate::origin::Given;

/// What separates the elements of a path on this platform.
pub const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// The elements of a module path. Empty ones at the end are dropped, and others mean the working directory.
pub fn split_path(path: &str) -> impl Iterator<Item = &str> {
    split_like_java(path, PATH_SEPARATOR)
}

/// As `String.split`, which drops empty parts at the end only.
pub(super) fn split_like_java(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.trim_end_matches(separator).split_terminator(separator)
}

pub(super) fn unparsable(option: &str, form: &str, text: &str, given: &Given<String>) -> Fault {
    Fault::BadOption { message: format!("Unable to parse {option} {form}: {text}"), origin: given.origin }
}

/// Splits `KEY=A,B` into the key and its values.
pub(super) fn assignment<'a>(
    option: &str,
    given: &'a Given<String>,
    separator: char,
) -> Result<(&'a str, Vec<&'a str>), Fault> {
    let text = given.value.as_str();
    let parts = text.split_once('=').filter(|(key, values)| !key.is_empty() && !values.is_empty());
    let (key, values) = parts.ok_or_else(|| unparsable(option, "<module>=<value>", text, given))?;
    let values: Vec<&str> = values.split(separator).filter(|value| !value.is_empty()).collect();
    if values.is_empty() {
        return Err(Fault::BadOption {
            message: format!("Target must be specified: {option} {text}"),
            origin: given.origin,
        });
    }
    Ok((key, values))
}

/// Splits `MODULE/PACKAGE`.
pub(super) fn module_and_package(text: &str) -> Option<(&str, &str)> {
    let mut parts = split_like_java(text, '/');
    let (module, package) = (parts.next()?, parts.next()?);
    (!module.is_empty() && parts.next().is_none()).then_some((module, package))
}
