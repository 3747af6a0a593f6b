//! The types that the verifier tracks, each packed into one number so that comparing two is cheap.

use super::{Followed, Malformed};

/// A class or a primitive type, as the element of a [`Reference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Element(pub u32);

/// The names of the first elements. The primitives are kept apart from classes of the same name.
pub(super) const KNOWN: [&[u8]; 16] = [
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
pub(super) const PRIMITIVES: usize = 8;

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

    pub const fn known(index: u32) -> Self {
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

/// What one slot of the stack or the locals holds. A `long` or a `double` takes two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Type(u32);

impl Type {
    /// A primitive, an unusable slot, or a reference whose type a fault has left unknown.
    pub const OTHER: Self = Self(0);
    /// The second slot of a declared `long` or `double`, which a stack map does not count as a local.
    pub const SECOND_HALF: Self = Self(1);
    pub const NULL: Self = Self(2);
    /// The receiver of a constructor, before it has called another.
    pub const UNINITIALIZED_THIS: Self = Self(3);
    const UNINITIALIZED: u32 = 1 << 16;
    const RETURN_ADDRESS: u32 = 2 << 16;
    const REFERENCE: u32 = 3 << 16;
    /// More than this would not fit. The limit on work is met first.
    pub const MOST_ELEMENTS: usize = ((u32::MAX - Self::REFERENCE) >> 8) as usize;

    pub const fn of(Reference { element, dimensions }: Reference) -> Self {
        Self(Self::REFERENCE + (element.0 << 8 | dimensions as u32))
    }

    /// What the `new` at that offset made, before its constructor is called.
    pub fn uninitialized(offset: u16) -> Self {
        Self(Self::UNINITIALIZED + u32::from(offset))
    }

    /// The way back from the subroutine at that offset.
    pub fn return_address(offset: u16) -> Self {
        Self(Self::RETURN_ADDRESS + u32::from(offset))
    }

    pub fn is_reference(self) -> bool {
        self.0 >= Self::REFERENCE
    }

    pub fn reference(self) -> Option<Reference> {
        let bits = self.0.checked_sub(Self::REFERENCE)?;
        Some(Reference { element: Element(bits >> 8), dimensions: bits as u8 })
    }

    pub fn offset_of_new(self) -> Option<u16> {
        self.0.wrapping_sub(Self::UNINITIALIZED).try_into().ok()
    }

    pub fn offset_of_subroutine(self) -> Option<u16> {
        self.0.wrapping_sub(Self::RETURN_ADDRESS).try_into().ok()
    }
}

/// A field, parameter or result: its type, and how many slots it takes.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub kind: Type,
    pub slots: u8,
}

impl Value {
    #[inline(always)]
    pub fn append_to(self, slots: &mut Vec<Type>) {
        // Adding two and keeping as many as it takes spares a branch that is hard to predict.
        let length = slots.len() + usize::from(self.slots);
        slots.push(self.kind);
        slots.push(Type::SECOND_HALF);
        slots.truncate(length);
    }
}
