//! What is kept of a defined class: its outline, and none of its code.

use smallvec::SmallVec;

use crate::access::Party;
use crate::classfile::{ClassFile, Member, access};
use crate::descriptor::Name;
use crate::loader::Place;
use crate::release::Release;

/// A class in [`Classes`](super::Classes). Two are the same class just if their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub u32);

/// A defined class or interface.
#[derive(Debug)]
pub struct Class<'j> {
    /// The internal name, such as `a/B`.
    pub name: Name,
    /// The dotted package.
    pub package: Name,
    /// Its defining loader, its module and its copy.
    pub place: Place<'j>,
    /// Its access flags.
    pub access: u16,
    /// The major version of its class file.
    pub major: u16,
    /// None for `java.lang.Object`.
    pub superclass: Option<ClassId>,
    /// Its direct superinterfaces.
    pub interfaces: Vec<ClassId>,
    /// The fields that it declares.
    pub fields: Members,
    /// The methods that it declares.
    pub methods: Members,
    /// The internal name of the class that it claims as the host of its nest.
    pub nest_host: Option<Box<str>>,
    /// The internal names of the classes that it accepts into its nest.
    pub nest_members: Vec<Box<str>>,
    /// The internal names of the classes that may extend it, if it is sealed.
    pub permitted: Option<Vec<Box<str>>>,
    /// The nearest superclass that declares a final instance method.
    pub(super) final_methods_above: Option<ClassId>,
    pub(super) has_final_methods: bool,
}

impl<'j> Class<'j> {
    pub(super) fn new(
        name: Name,
        package: Name,
        place: Place<'j>,
        file: &ClassFile<'_>,
        release: Release,
    ) -> Self {
        let methods = Members::of(file.methods());
        let has_final_methods = methods.with(access::FINAL).any(|method| method.is_virtual());
        let permitted = file.permitted_subclasses().filter(|_| release.has_sealed_classes());
        Self {
            name,
            package,
            place,
            access: file.access(),
            major: file.major(),
            superclass: None,
            interfaces: Vec::new(),
            fields: Members::of(file.fields()),
            nest_host: file.nest_host().map(Box::from),
            nest_members: file.nest_members().into_iter().map(Box::from).collect(),
            permitted: permitted.map(|names| names.into_iter().map(Box::from).collect()),
            final_methods_above: None,
            has_final_methods,
            methods,
        }
    }

    /// Its class file, read again.
    pub fn bytes(&self) -> std::io::Result<std::borrow::Cow<'j, [u8]>> {
        self.place.read(&[&self.name, ".class"].concat())
    }

    /// The name with dots.
    pub fn dotted_name(&self) -> String {
        self.name.replace('/', ".")
    }

    /// Whether it has any of these access flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Its module.
    pub fn party(&self) -> Party {
        self.place.module.into()
    }

    /// Whether the two have one package and one loader, which is what package-private access takes.
    pub fn shares_package_with(&self, other: &Class<'_>) -> bool {
        self.place.loader == other.place.loader && self.package == other.package
    }

    /// False where the runtime is a mere description, so that a member's absence proves nothing.
    pub fn has_members(&self) -> bool {
        self.place.root.source.has_members()
    }
}

/// The fields, or the methods, of a class, in the order of its file.
#[derive(Debug, Default)]
pub struct Members {
    text: String,
    rows: Vec<Row>,
    /// A byte of each one's fingerprint, side by side for a quick search.
    tags: SmallVec<[u8; 16]>,
}

#[derive(Debug)]
struct Row {
    start: u32,
    name_length: u16,
    descriptor_length: u16,
    access: u16,
    check: u8,
}

/// Tells most members apart without a look at their text.
#[inline]
fn fingerprint(name: &str, descriptor: &str) -> [u8; 2] {
    let bytes = name.as_bytes();
    let ends = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&head), Some(&tail)) => {
            u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail))
        }
        _ => bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)),
    };
    let lengths = (name.len() as u64) << 13 ^ (descriptor.len() as u64) << 23;
    (((ends ^ lengths).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16).to_le_bytes()
}

/// A field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberInfo<'a> {
    /// Its position among the class's fields, or among its methods.
    pub index: usize,
    /// Its name.
    pub name: &'a str,
    /// Its descriptor.
    pub descriptor: &'a str,
    /// Its access flags.
    pub access: u16,
}

impl MemberInfo<'_> {
    /// Whether it has any of these access flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Whether, as a method, it takes part in overriding.
    pub fn is_virtual(&self) -> bool {
        !self.is(access::STATIC | access::PRIVATE) && !self.name.starts_with('<')
    }
}

impl Members {
    fn of<'c>(members: impl Iterator<Item = Member<'c>>) -> Self {
        let members: SmallVec<[_; 32]> =
            members.map(|member| (member.name(), member.descriptor(), member.access())).collect();
        let length = members.iter().map(|(name, descriptor, _)| name.len() + descriptor.len()).sum();
        let mut all = Self {
            text: String::with_capacity(length),
            rows: Vec::with_capacity(members.len()),
            tags: SmallVec::with_capacity(members.len()),
        };
        for (name, descriptor, access) in &members {
            // Replacement characters can make a malformed name longer than the format allows.
            let [name, descriptor] =
                [name, descriptor].map(|text| &text[..text.floor_char_boundary(u16::MAX.into())]);
            let [tag, check] = fingerprint(name, descriptor);
            all.tags.push(tag);
            all.rows.push(Row {
                start: all.text.len() as u32,
                name_length: name.len() as u16,
                descriptor_length: descriptor.len() as u16,
                access: *access,
                check,
            });
            all.text.extend([name, descriptor]);
        }
        all
    }

    /// The member at a position.
    #[inline(always)]
    pub fn get(&self, index: usize) -> MemberInfo<'_> {
        let row = &self.rows[index];
        let (name, rest) = self.text[row.start as usize..].split_at(row.name_length.into());
        MemberInfo { index, name, descriptor: &rest[..row.descriptor_length.into()], access: row.access }
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = MemberInfo<'_>> {
        (0..self.rows.len()).map(|index| self.get(index))
    }

    /// Those that have any of these access flags.
    pub fn with(&self, flags: u16) -> impl Iterator<Item = MemberInfo<'_>> {
        self.rows
            .iter()
            .enumerate()
            .filter(move |(_, row)| row.access & flags != 0)
            .map(|(index, _)| self.get(index))
    }

    /// The member with this name and descriptor.
    #[inline]
    pub fn find(&self, name: &str, descriptor: &str) -> Option<MemberInfo<'_>> {
        let [tag, check] = fingerprint(name, descriptor);
        let candidates =
            memchr::memchr_iter(tag, &self.tags).filter(|&index| self.rows[index].check == check);
        let is_wanted = |&index: &usize| {
            let row = &self.rows[index];
            let text = &self.text.as_bytes()[row.start as usize..];
            (row.name_length.into(), row.descriptor_length.into()) == (name.len(), descriptor.len())
                && text
                    .strip_prefix(name.as_bytes())
                    .is_some_and(|rest| rest.starts_with(descriptor.as_bytes()))
        };
        candidates.into_iter().find(is_wanted).map(|index| self.get(index))
    }
}
