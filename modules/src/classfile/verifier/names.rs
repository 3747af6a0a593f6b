//! Class names as small numbers, and descriptors as types. Each constant is decoded once.

use std::ops::Range;

use hashbrown::HashTable;

use super::types::{Element, KNOWN, PRIMITIVES, Reference, Type, Value};
use super::{Followed, Malformed};
use crate::classfile::signature::type_length;
use crate::classfile::{Pool, decode};
use crate::symbol::Symbol;

pub(super) const BAD_CONSTANT: Malformed = Malformed("an instruction uses the wrong kind of constant");
const BAD_DESCRIPTOR: Malformed = Malformed("an illegal descriptor");

/// What a descriptor takes and gives. A field's takes its value, and gives it.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    start: u32,
    end: u32,
    pub result: Value,
    pub is_field: bool,
}

impl Shape {
    /// Where the slots that it takes are among [`NameTables::operands`].
    pub fn operands(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) struct Names<'c> {
    pool: &'c Pool<'c>,
    names: Vec<&'c [u8]>,
    pub tables: NameTables,
}

/// The part of [`Names`] that borrows nothing, so that its storage can serve the next class.
#[derive(Default)]
pub(super) struct NameTables {
    elements: HashTable<(Symbol, Element)>,
    /// The type of each class constant that has been used.
    constants: Vec<Type>,
    /// For each descriptor that has been used, one more than its place in `shapes`.
    places: Vec<u16>,
    shapes: Vec<Shape>,
    pub operands: Vec<Type>,
}

impl<'c> Names<'c> {
    pub fn new(pool: &'c Pool<'c>, mut tables: NameTables) -> Self {
        tables.elements.clear();
        tables.constants.clear();
        tables.constants.resize(pool.count().into(), Type::OTHER);
        tables.places.clear();
        tables.places.resize(pool.count().into(), 0);
        tables.shapes.clear();
        tables.operands.clear();
        let mut new = Self { pool, names: Vec::with_capacity(64), tables };
        new.names.extend(&KNOWN[..PRIMITIVES]);
        KNOWN[PRIMITIVES..].iter().for_each(|name| _ = new.class(name));
        new
    }

    pub fn class(&mut self, name: &'c [u8]) -> Reference {
        let symbol = Symbol::of_bytes(name);
        let element = self.known(symbol).unwrap_or_else(|| {
            let element = self.add(name);
            self.tables.elements.insert_unique(symbol.bits(), (symbol, element), |(other, _)| other.bits());
            element
        });
        Reference { element, dimensions: 0 }
    }

    #[inline]
    fn known(&self, name: Symbol) -> Option<Element> {
        self.tables.elements.find(name.bits(), |(other, _)| *other == name).map(|&(_, element)| element)
    }

    fn add(&mut self, name: &'c [u8]) -> Element {
        self.names.push(name);
        Element((self.names.len() - 1).min(Type::MOST_ELEMENTS) as u32)
    }

    /// The type that a class constant names.
    #[inline(always)]
    pub fn constant(&mut self, index: u16) -> Followed<Reference> {
        let known = self.tables.constants.get(usize::from(index)).and_then(|known| known.reference());
        known.map_or_else(|| self.decode_constant(index), Ok)
    }

    fn decode_constant(&mut self, index: u16) -> Followed<Reference> {
        let reference = match self.pool.class_bytes(index).ok_or(BAD_CONSTANT)? {
            descriptor @ [b'[', ..] => {
                self.value(&mut { descriptor })?.kind.reference().ok_or(BAD_DESCRIPTOR)?
            }
            name => self.class(name),
        };
        self.tables.constants[usize::from(index)] = Type::of(reference);
        Ok(reference)
    }

    /// Splits the first type off a descriptor.
    #[inline(always)]
    fn value(&mut self, descriptor: &mut &'c [u8]) -> Followed<Value> {
        let text = type_length(descriptor).and_then(|length| descriptor.split_off(..length));
        Ok(match text.ok_or(BAD_DESCRIPTOR)? {
            &[letter] => Value {
                kind: Type::OTHER,
                slots: u8::from(letter != b'V') + u8::from(matches!(letter, b'J' | b'D')),
            },
            [b'L', name @ .., _] => Value { kind: Type::of(self.class(name)), slots: 1 },
            array => Value { kind: Type::of(self.array(array)?), slots: 1 },
        })
    }

    fn array(&mut self, descriptor: &'c [u8]) -> Followed<Reference> {
        let dimensions = descriptor.iter().take_while(|&&byte| byte == b'[').count();
        let element = match &descriptor[dimensions..] {
            [b'L', name @ .., b';'] => self.class(name),
            primitive => {
                let index = KNOWN.iter().position(|&known| known == primitive).ok_or(BAD_DESCRIPTOR)?;
                Reference::known(index as u32)
            }
        };
        Ok(element.with_dimensions(dimensions.try_into().map_err(|_| BAD_DESCRIPTOR)?))
    }

    /// The descriptor in a text constant, which must be of a field or else of a method.
    #[inline]
    pub fn shape(&mut self, index: u16, is_field: bool) -> Followed<Shape> {
        let shape = match *self.tables.places.get(usize::from(index)).ok_or(BAD_DESCRIPTOR)? {
            0 => self.decode_shape(index)?,
            place => self.tables.shapes[usize::from(place) - 1],
        };
        if shape.is_field == is_field { Ok(shape) } else { Err(BAD_DESCRIPTOR) }
    }

    fn decode_shape(&mut self, index: u16) -> Followed<Shape> {
        let mut rest = self.pool.utf8_bytes(index).ok_or(BAD_DESCRIPTOR)?;
        let (start, is_field) = (self.tables.operands.len() as u32, !rest.starts_with(b"("));
        if !is_field {
            rest = &rest[1..];
            while !rest.starts_with(b")") {
                self.value(&mut rest)?.append_to(&mut self.tables.operands);
            }
            rest = &rest[1..];
        }
        let result = self.value(&mut rest)?;
        if is_field {
            result.append_to(&mut self.tables.operands);
        }
        let shape = Shape { start, end: self.tables.operands.len() as u32, result, is_field };
        self.tables.shapes.push(shape);
        self.tables.places[usize::from(index)] = self.tables.shapes.len() as u16;
        Ok(shape)
    }

    pub fn bytes(&self, element: Element) -> &'c [u8] {
        self.names[element.index()]
    }

    /// An element for a class that this file need not name: a superclass that a merge has found.
    pub fn unnamed(&mut self, name: &str) -> Element {
        self.known(Symbol::of(name)).unwrap_or_else(|| self.add(b""))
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
