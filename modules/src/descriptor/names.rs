//! The names that the module system accepts for modules, packages and classes.

use unicode_general_category::GeneralCategory::*;
use unicode_general_category::get_general_category;

/// Whether a dotted package is `prefix`, or lies below it.
pub fn is_within(package: &str, prefix: &str) -> bool {
    package.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether every segment is a Java identifier and no keyword.
pub fn is_qualified_name(dotted: &str) -> bool {
    illegal_segment(dotted).is_none()
}

/// Checks a name as the module system does. `what` is its role, such as `module name`, and the
/// error is the message of the JVM's `IllegalArgumentException`.
pub fn check(what: &str, dotted: &str) -> Result<(), String> {
    match illegal_segment(dotted) {
        Some(segment) => Err(format!("{dotted}: Invalid {what}: '{segment}' is not a Java identifier")),
        None => Ok(()),
    }
}

/// Checks the name of a service or provider, which must also be in a package.
pub(super) fn check_class(what: &str, dotted: &str) -> Result<(), String> {
    check(what, dotted)?;
    if !dotted.contains('.') {
        return Err(format!("{dotted}: is not a qualified name of a Java class in a named package"));
    }
    Ok(())
}

/// The package of a class, which is empty for the unnamed one.
#[inline]
pub fn package_of(dotted: &str) -> &str {
    &dotted[..crate::package_key::package_length(dotted.as_bytes(), b'.')]
}

fn illegal_segment(dotted: &str) -> Option<&str> {
    dotted.split(['.']).find(|segment| !is_identifier(segment))
}

/// Whether the word is a Java identifier and no keyword.
pub fn is_identifier(word: &str) -> bool {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return !word.is_empty() && !is_reserved(word);
    }
    let mut chars = word.chars();
    chars.next().is_some_and(is_identifier_start) && chars.all(is_identifier_part) && !is_reserved(word)
}

/// `Character.isJavaIdentifierStart`.
#[inline]
pub fn is_identifier_start(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic() || c == '_' || c == '$';
    }
    matches!(
        get_general_category(c),
        UppercaseLetter
            | LowercaseLetter
            | TitlecaseLetter
            | ModifierLetter
            | OtherLetter
            | LetterNumber
            | CurrencySymbol
            | ConnectorPunctuation
    )
}

/// `Character.isJavaIdentifierPart`, which takes in the characters that Java ignores in a name.
#[inline]
pub fn is_identifier_part(c: char) -> bool {
    is_identifier_start(c)
        || matches!(c, '0'..='9' | '\0'..='\x08' | '\x0E'..='\x1B' | '\x7F'..='\u{9F}')
        || !c.is_ascii()
            && matches!(get_general_category(c), DecimalNumber | SpacingMark | NonspacingMark | Format)
}

/// The keywords and literals of JLS 3.9 and 3.10.
#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "_" | "abstract" | "assert" | "boolean" | "break" | "byte" | "case" | "catch" | "char" | "class"
            | "const" | "continue" | "default" | "do" | "double" | "else" | "enum" | "extends" | "false"
            | "final" | "finally" | "float" | "for" | "goto" | "if" | "implements" | "import"
            | "instanceof" | "int" | "interface" | "long" | "native" | "new" | "null" | "package"
            | "private" | "protected" | "public" | "return" | "short" | "static" | "strictfp" | "super"
            | "switch" | "synchronized" | "this" | "throw" | "throws" | "transient" | "true" | "try"
            | "void" | "volatile" | "while"
    )
}
