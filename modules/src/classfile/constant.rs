//! Constants that are made of other constants, as typed values.

use std::borrow::Cow;

use super::{Pool, decode, tag};

/// Which kind of constant names a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefKind {
    /// A field.
    Field,
    /// A method of a class or array.
    Method,
    /// A method of an interface.
    InterfaceMethod,
}

/// A symbolic reference to a field or method.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    /// Which kind of member is expected.
    pub kind: RefKind,
    /// The class in which the search starts: an internal name, or the descriptor of an array.
    pub owner: Cow<'a, str>,
    /// The index of the owner's constant, by which its resolution can be cached.
    pub owner_index: u16,
    /// The member's name.
    pub name: Cow<'a, str>,
    /// The member's descriptor.
    pub descriptor: Cow<'a, str>,
}

/// A method handle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodHandle<'a> {
    /// What it does, from 1 (`REF_getField`) to 9 (`REF_invokeInterface`); see JVMS 5.4.3.5.
    pub kind: u8,
    /// The member that it does it to.
    pub member: MemberRef<'a>,
    /// The index of that member's constant.
    pub member_index: u16,
}

/// A constant or call site that a bootstrap method computes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dynamic<'a> {
    /// An index into [`ClassFile::bootstrap_methods`](super::ClassFile::bootstrap_methods).
    pub bootstrap: u16,
    /// The name that the bootstrap method is given.
    pub name: Cow<'a, str>,
    /// A field descriptor for a constant, and a method descriptor for a call site.
    pub descriptor: Cow<'a, str>,
}

/// Any constant that an instruction or a bootstrap method can use.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant<'a> {
    /// An `int`.
    Integer(i32),
    /// A `float`.
    Float(f32),
    /// A `long`.
    Long(i64),
    /// A `double`.
    Double(f64),
    /// The internal name of a class, or the descriptor of an array.
    Class(Cow<'a, str>),
    /// A string literal.
    String(Cow<'a, str>),
    /// A field or method.
    Member(MemberRef<'a>),
    /// A method handle.
    MethodHandle(MethodHandle<'a>),
    /// The descriptor of a method type.
    MethodType(Cow<'a, str>),
    /// A computed constant.
    Dynamic(Dynamic<'a>),
    /// The call site of an `invokedynamic`.
    InvokeDynamic(Dynamic<'a>),
}

impl<'a> Pool<'a> {
    /// A reference to a field or method.
    pub fn member(&self, index: u16) -> Option<MemberRef<'a>> {
        let kind = match self.tag(index) {
            tag::FIELDREF => RefKind::Field,
            tag::METHODREF => RefKind::Method,
            tag::INTERFACE_METHODREF => RefKind::InterfaceMethod,
            _ => return None,
        };
        let (owner_index, name, descriptor) = self.typed_name(index)?;
        let (name, descriptor) = (decode(name), decode(descriptor));
        Some(MemberRef { kind, owner: self.class(owner_index)?, owner_index, name, descriptor })
    }

    /// A method handle.
    pub fn method_handle(&self, index: u16) -> Option<MethodHandle<'a>> {
        let (kind, member_index) = self.handle_links(index)?;
        Some(MethodHandle { kind, member: self.member(member_index)?, member_index })
    }

    /// A computed constant or call site.
    pub fn dynamic(&self, index: u16) -> Option<Dynamic<'a>> {
        matches!(self.tag(index), tag::DYNAMIC | tag::INVOKE_DYNAMIC).then_some(())?;
        let (bootstrap, name, descriptor) = self.typed_name(index)?;
        Some(Dynamic { bootstrap, name: decode(name), descriptor: decode(descriptor) })
    }

    /// A constant of whichever kind it is.
    pub fn constant(&self, index: u16) -> Option<Constant<'a>> {
        let mut reader = self.content(index);
        Some(match self.tag(index) {
            tag::INTEGER => Constant::Integer(reader.i32().ok()?),
            tag::FLOAT => Constant::Float(f32::from_be_bytes(reader.array().ok()?)),
            tag::LONG => Constant::Long(i64::from_be_bytes(reader.array().ok()?)),
            tag::DOUBLE => Constant::Double(f64::from_be_bytes(reader.array().ok()?)),
            tag::CLASS => Constant::Class(self.class(index)?),
            tag::STRING => Constant::String(self.string(index)?),
            tag::METHOD_HANDLE => Constant::MethodHandle(self.method_handle(index)?),
            tag::METHOD_TYPE => Constant::MethodType(self.method_type(index)?),
            tag::DYNAMIC => Constant::Dynamic(self.dynamic(index)?),
            tag::INVOKE_DYNAMIC => Constant::InvokeDynamic(self.dynamic(index)?),
            _ => Constant::Member(self.member(index)?),
        })
    }

    /// The first index (owner or bootstrap method), the name and the descriptor of a member
    /// reference or dynamic constant, still in modified UTF-8.
    #[inline(always)]
    pub fn typed_name(&self, index: u16) -> Option<(u16, &'a [u8], &'a [u8])> {
        let [first, name, descriptor] = self.typed_name_links(index)?;
        Some((first, self.utf8_bytes(name)?, self.utf8_bytes(descriptor)?))
    }

    /// The same as indexes.
    #[inline(always)]
    pub(super) fn typed_name_links(&self, index: u16) -> Option<[u16; 3]> {
        use tag::*;
        let tag = self.tag(index);
        matches!(tag, FIELDREF..=INTERFACE_METHODREF | DYNAMIC | INVOKE_DYNAMIC).then_some(())?;
        let [first, name_and_type] = self.links(index, tag)?;
        let [name, descriptor] = self.links(name_and_type, NAME_AND_TYPE)?;
        Some([first, name, descriptor])
    }

    /// The kind of a method handle, and the index of its member.
    pub(super) fn handle_links(&self, index: u16) -> Option<(u8, u16)> {
        let mut reader = (self.tag(index) == tag::METHOD_HANDLE).then(|| self.content(index))?;
        Some((reader.u8().ok()?, reader.u16().ok()?))
    }
}
