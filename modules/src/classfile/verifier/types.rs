//! The types that the verifier tracks, with class names interned to small numbers.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Followed, Malformed};
use crate::classfile::signature::type_length;
use crate::classfile::{Pool, decode};

/// A class or a primitive type, as the element of a [`Reference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Element(u32);

/// The names of the first elements. The primitives are kept apart from classes of the same name.
const KNOWN: [&[u8]; 16] = [
    b"Z",
    b"C",
    b"F",
    b"D",
    b"B",
    b"S",
    b"I",
    b"J",
    b"java/lang/Object",
    b"java/lang/Throwable",
    b"java/lang/Cloneable",
    b"java/io/Serializable",
    b"java/lang/String",
    b"java/lang/Class",
    b"java/lang/invoke/MethodHandle",
    b"java/lang/invoke/MethodType",
];
const PRIMITIVES: usize = 8;

impl Element {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_primitive(self) -> bool {
        self.index() < PRIMITIVES
    }
}

/// A class, or an array if it has dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reference {
    pub element: Element,
    pub dimensions: u8,
}

impl Reference {
    pub const OBJECT: Self = Self::known(8);
    pub const THROWABLE: Self = Self::known(9);
    pub const CLONEABLE: Self = Self::known(10);
    pub const SERIALIZABLE: Self = Self::known(11);
    pub const STRING: Self = Self::known(12);
    pub const CLASS: Self = Self::known(13);
    pub const METHOD_HANDLE: Self = Self::known(14);
    pub const METHOD_TYPE: Self = Self::known(15);

    const fn known(index: u32) -> Self {
        Self { element: Element(index), dimensions: 0 }
    }

    /// The array that `newarray` makes for that operand.
    pub fn primitive_array(code: u8) -> Followed<Self> {
        let index = code.checked_sub(4).filter(|&index| usize::from(index) < PRIMITIVES);
        Ok(Self::known(index.ok_or(Malformed("an array of an unknown type"))?.into()).with_dimensions(1))
    }

    pub fn with_dimensions(self, dimensions: u8) -> Self {
        Self { dimensions, ..self }
    }

    pub fn is_array(self) -> bool {
        self.dimensions > 0
    }

    /// Whether this is one of the two interfaces that arrays implement.
    pub fn is_array_interface(self) -> bool {
        self == Self::CLONEABLE || self == Self::SERIALIZABLE
    }
}

/// What one slot of the stack or the locals holds. A `long` or a `double` is two of `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// A primitive, an unusable slot, or a reference whose type a fault has left unknown.
    Other,
    Null,
    Reference(Reference),
    /// The receiver of a constructor, before it has called another.
    UninitializedThis,
    /// What the `new` at that offset made, before its constructor is called.
    Uninitialized(u16),
    /// The way back from the subroutine at that offset.
    ReturnAddress(u16),
}

/// A field, parameter or result: its type, and how many slots it takes.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub kind: Type,
    pub slots: usize,
}

impl Value {
    /// The type of each of its slots.
    pub fn types(self) -> impl Iterator<Item = Type> {
        std::iter::repeat_n(self.kind, self.slots)
    }
}

pub(super) struct Names<'c> {
    pool: &'c Pool<'c>,
    names: Vec<&'c [u8]>,
    hasher: DefaultHashBuilder,
    pub tables: NameTables,
}

/// The part of [`Names`] that borrows nothing, so that its storage can serve the next class.
#[derive(Default)]
pub(super) struct NameTables {
    elements: HashTable<Element>,
    /// The type of each class constant that has been used.
    constants: Vec<Option<Reference>>,
}

impl<'c> Names<'c> {
    pub fn new(pool: &'c Pool<'c>, mut tables: NameTables) -> Self {
        tables.elements.clear();
        tables.constants.clear();
        tables.constants.resize(pool.count().into(), None);
        let mut new =
            Self { pool, names: Vec::with_capacity(64), hasher: DefaultHashBuilder::default(), tables };
        new.names.extend(&KNOWN[..PRIMITIVES]);
        KNOWN[PRIMITIVES..].iter().for_each(|name| _ = new.class(name));
        new
    }

    pub fn class(&mut self, name: &'c [u8]) -> Reference {
        let (names, hasher) = (&self.names, &self.hasher);
        let is_same = |other: &Element| names[other.index()] == name;
        let entry = self
            .tables
            .elements
            .entry(hasher.hash_one(name), is_same, |other| hasher.hash_one(names[other.index()]));
        let element = *entry.or_insert(Element(names.len() as u32)).get();
        if element.index() == names.len() {
            self.names.push(name);
        }
        Reference { element, dimensions: 0 }
    }

    /// The type that a class constant names.
    #[inline]
    pub fn constant(&mut self, index: u16) -> Followed<Reference> {
        if let Some(&Some(known)) = self.tables.constants.get(usize::from(index)) {
            return Ok(known);
        }
        let reference = match self.pool.class_bytes(index).ok_or(BAD_CONSTANT)? {
            descriptor @ [b'[', ..] => match self.value(&mut { descriptor })?.kind {
                Type::Reference(array) => array,
                _ => return Err(BAD_DESCRIPTOR),
            },
            name => self.class(name),
        };
        self.tables.constants[usize::from(index)] = Some(reference);
        Ok(reference)
    }

    /// Splits the first type off a descriptor.
    pub fn value(&mut self, descriptor: &mut &'c [u8]) -> Followed<Value> {
        if let [b'L', ..] = descriptor
            && let Some([_, name @ .., _]) =
                type_length(descriptor).and_then(|length| descriptor.split_off(..length))
        {
            return Ok(Value { kind: Type::Reference(self.class(name)), slots: 1 });
        }
        let text = type_length(descriptor)
            .and_then(|length| descriptor.split_off(..length))
            .ok_or(BAD_DESCRIPTOR)?;
        let dimensions = text.iter().take_while(|&&byte| byte == b'[').count();
        let element = match &text[dimensions..] {
            [b'L', name @ .., b';'] => self.class(name),
            primitive if dimensions > 0 => {
                let index = KNOWN.iter().position(|&known| known == primitive).ok_or(BAD_DESCRIPTOR)?;
                Reference::known(index as u32)
            }
            b"V" => return Ok(Value { kind: Type::Other, slots: 0 }),
            b"J" | b"D" => return Ok(Value { kind: Type::Other, slots: 2 }),
            _ => return Ok(Value { kind: Type::Other, slots: 1 }),
        };
        let dimensions = u8::try_from(dimensions).map_err(|_| BAD_DESCRIPTOR)?;
        Ok(Value { kind: Type::Reference(element.with_dimensions(dimensions)), slots: 1 })
    }

    /// Gives each parameter of a method descriptor to `parameter`, and returns the result.
    pub fn method(&mut self, descriptor: &'c [u8], mut parameter: impl FnMut(Value)) -> Followed<Value> {
        let mut rest = descriptor.strip_prefix(b"(").ok_or(BAD_DESCRIPTOR)?;
        loop {
            match rest.strip_prefix(b")") {
                Some(mut result) => return self.value(&mut result),
                None => parameter(self.value(&mut rest)?),
            }
        }
    }

    pub fn bytes(&self, element: Element) -> &'c [u8] {
        self.names[element.index()]
    }

    /// An element for a class that this file need not name: a superclass that a merge has found.
    pub fn unnamed(&mut self, name: &str) -> Element {
        let is_same = |other: &Element| self.bytes(*other) == name.as_bytes();
        self.tables.elements.find(self.hasher.hash_one(name.as_bytes()), is_same).copied().unwrap_or_else(
            || {
                self.names.push(b"");
                Element(self.names.len() as u32 - 1)
            },
        )
    }

    /// How the JVM writes the type, given the name of its element.
    pub fn spell(reference: Reference, element: &[u8]) -> String {
        let (brackets, name) = ("[".repeat(reference.dimensions.into()), decode(element));
        if reference.is_array() && !reference.element.is_primitive() {
            format!("{brackets}L{name};")
        } else {
            brackets + &name
        }
    }
}

pub(super) const BAD_CONSTANT: Malformed = Malformed("an instruction uses the wrong kind of constant");
const BAD_DESCRIPTOR: Malformed = Malformed("an illegal descriptor");
