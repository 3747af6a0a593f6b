//! Field and method descriptors (JVMS 4.3), such as `[I` and `(JLa/B;)V`.
//!
//! A malformed descriptor yields the types before its fault.

use std::ops::Range;

use wide::u8x16;

/// Descriptors are so short that a call of `memchr` costs more than its search.
#[inline]
fn semicolon_in(text: &[u8]) -> Option<usize> {
    let Some(last) = text.len().checked_sub(16) else { return text.iter().position(|&byte| byte == b';') };
    let mut start = 0;
    loop {
        let bytes = u8x16::from(*text[start..].first_chunk::<16>()?);
        match bytes.simd_eq(u8x16::splat(b';')).to_bitmask() {
            0 if start == last => return None,
            0 => start = last.min(start + 16),
            found => return Some(start + found.trailing_zeros() as usize),
        }
    }
}

/// The length of the field descriptor, or the `V`, with which `text` starts.
#[inline(always)]
pub fn type_length(text: &[u8]) -> Option<usize> {
    if let [b'L', ..] = text {
        return semicolon_in(text).map(|end| end + 1);
    }
    let dimensions = text.iter().position(|&byte| byte != b'[')?;
    match text[dimensions] {
        b'L' => semicolon_in(text).map(|end| end + 1),
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => Some(dimensions + 1),
        b'V' if dimensions == 0 => Some(1),
        _ => None,
    }
}

/// Splits the first type off `text`.
#[inline(always)]
fn next_type<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(type_length(text.as_bytes())?)?;
    *text = rest;
    Some(first)
}

/// The descriptors of a method's parameters.
pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = method.strip_prefix('(').unwrap_or_default();
    std::iter::from_fn(move || next_type(&mut rest))
}

/// The descriptor of a method's result, which is `V` for none.
pub fn return_type(method: &str) -> Option<&str> {
    // A class's name may hold a parenthesis, so the parameters are stepped over.
    let length: usize = parameters(method).map(str::len).sum();
    method.get(1 + length..)?.strip_prefix(')')
}

/// The class that a field descriptor names, itself or as the element of an array.
#[inline]
pub fn class_of(field: &str) -> Option<&str> {
    let dimensions = field.bytes().position(|byte| byte != b'[')?;
    field[dimensions..].strip_prefix("L")?.strip_suffix(";")
}

/// The class that must be loaded for a class constant: none for an array of primitives.
pub fn element_class(constant: &str) -> Option<&str> {
    if constant.starts_with('[') { class_of(constant) } else { Some(constant) }
}

/// Every class that a field or method descriptor names, from left to right.
#[inline]
pub fn classes(descriptor: &str) -> impl Iterator<Item = &str> {
    class_spans(descriptor.as_bytes()).map(|span| &descriptor[span])
}

/// The same, still in modified UTF-8.
#[inline]
pub fn class_bytes(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    class_spans(descriptor).map(|span| &descriptor[span])
}

#[inline]
fn class_spans(descriptor: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let b'(' | b')' | b'[' | b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'V' | b'Z' =
            descriptor.get(at)?
        {
            at += 1;
        }
        let start = at + 1;
        at += semicolon_in(&descriptor[at..]).filter(|_| descriptor[at] == b'L')? + 1;
        Some(start..at - 1)
    })
}

/// A field descriptor as Java source writes the type, such as `java.lang.String[]`.
pub fn java_type(field: &str) -> String {
    let element = field.trim_start_matches('[');
    let name = match element {
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "V" => "void",
        "Z" => "boolean",
        _ => class_of(element).unwrap_or(element),
    };
    name.replace('/', ".") + &"[]".repeat(field.len() - element.len())
}
