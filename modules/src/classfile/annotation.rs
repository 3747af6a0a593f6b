//! The annotations that reflection sees (JVMS 4.7.16).

use std::borrow::Cow;

use super::{Attributes, Constant, Pool};

/// An annotation of a class or a member.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation<'a> {
    /// The internal name of its type.
    pub name: Cow<'a, str>,
    /// Its strings, classes and booleans, each with the name of its element. An array gives a row for each of its values.
    pub values: Vec<(Cow<'a, str>, ElementValue<'a>)>,
}

/// What an element of an [`Annotation`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum ElementValue<'a> {
    /// A string.
    Text(Cow<'a, str>),
    /// A class, by its internal name.
    Class(Cow<'a, str>),
    /// A boolean.
    Boolean(bool),
}

impl<'a> Attributes<'a> {
    /// The annotations in `RuntimeVisibleAnnotations`, up to the first that is malformed, since the JVM does not
    /// check them. Those that are nested in others are left out.
    pub fn annotations(&self, pool: &Pool<'a>) -> Vec<Annotation<'a>> {
        let mut rest = self.get("RuntimeVisibleAnnotations").unwrap_or_default();
        (0..index(&mut rest).unwrap_or(0)).map_while(|_| annotation(&mut rest, pool)).collect()
    }

    /// Whether they have `@Deprecated(forRemoval = true)`.
    pub fn mark_removal(&self, pool: &Pool<'a>) -> bool {
        let mark = ("forRemoval".into(), ElementValue::Boolean(true));
        self.annotations(pool)
            .iter()
            .any(|one| one.name == "java/lang/Deprecated" && one.values.contains(&mark))
    }
}

fn index(rest: &mut &[u8]) -> Option<u16> {
    rest.split_off(..2).map(|pair| u16::from_be_bytes([pair[0], pair[1]]))
}

fn class_name<'a>(rest: &mut &[u8], pool: &Pool<'a>) -> Option<Cow<'a, str>> {
    let descriptor = pool.utf8_bytes(index(rest)?)?;
    Some(super::decode(
        descriptor.strip_prefix(b"L").and_then(|name| name.strip_suffix(b";")).unwrap_or(descriptor),
    ))
}

fn annotation<'a>(rest: &mut &[u8], pool: &Pool<'a>) -> Option<Annotation<'a>> {
    let (name, mut values) = (class_name(rest, pool)?, Vec::new());
    for _ in 0..index(rest)? {
        let element = super::decode(pool.utf8_bytes(index(rest)?)?);
        // The open arrays and nested annotations: how many values are left, and whether each has a name before it.
        let (mut open, mut nested) = (vec![(1, false)], 0);
        while let Some((left, are_named)) = open.pop() {
            if left == 0 {
                nested -= usize::from(are_named);
                continue;
            }
            open.push((left - 1, are_named));
            rest.split_off(..if are_named { 2 } else { 0 })?;
            let value = match *rest.split_off_first()? {
                b's' => Some(ElementValue::Text(super::decode(pool.utf8_bytes(index(rest)?)?))),
                b'c' => Some(ElementValue::Class(class_name(rest, pool)?)),
                b'Z' => Some(ElementValue::Boolean(pool.constant(index(rest)?)? != Constant::Integer(0))),
                tag @ (b'[' | b'@') => {
                    rest.split_off(..if tag == b'@' { 2 } else { 0 })?;
                    open.push((index(rest)?, tag == b'@'));
                    nested += usize::from(tag == b'@');
                    None
                }
                tag => rest.split_off(..if tag == b'e' { 4 } else { 2 }).map(|_| None)?,
            };
            values.extend(value.filter(|_| nested == 0).map(|value| (element.clone(), value)));
        }
    }
    Some(Annotation { name, values })
}
