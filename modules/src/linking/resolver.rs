//! Resolving the constants of one class, and what each instruction demands of them (JVMS 5.4.3, 6.5).

use std::sync::Arc;

use crate::classfile::access::{
    ABSTRACT, BRIDGE, FINAL, INTERFACE, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC,
};
use crate::classfile::opcode::*;
use crate::classfile::{BootstrapMethod, ClassFile, Member, MemberRef, decode, signature, tag};
use crate::define::{Class, ClassId, Classes, Denial};
use crate::loader::LoaderId;
use hashbrown::HashMap;

use super::error::{ILLEGAL_ACCESS, INCOMPATIBLE};
use super::{DeclaredMember, LinkCause, LinkError, Linker, MemberSearch, NameAndType, OBJECT};

/// The first major version whose final fields may be set by initialisers alone.
const STRICT_FINALS: u16 = 53;
/// Classes below this major version have access to all of their own jar's.
const STRICT_ACCESS: u16 = 49;
/// Computed constants can name one another; deeper ones are not followed.
const DEEPEST_CONSTANT: u8 = 8;

/// What a constant stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A class, or an array of it.
    Class(ClassId),
    /// A member, and the class that it was sought in.
    Member(DeclaredMember, ClassId),
    /// A value, an array of primitives, or a member of a class whose members are not known.
    Nothing,
}

/// What a constant stands for, or what using it throws.
pub type Resolved<T = Target> = Result<T, Arc<LinkError>>;

/// The constants of one class, each resolved once.
pub struct Resolver<'a, 'j> {
    linker: &'a Linker<'a, 'j>,
    classes: &'a Classes<'j>,
    id: ClassId,
    /// The class.
    pub class: &'a Class<'j>,
    /// Its file.
    pub file: &'a ClassFile<'a>,
    /// The rows of its `BootstrapMethods` attribute.
    pub bootstraps: Vec<BootstrapMethod<'a>>,
    known: Vec<Option<Target>>,
    broken: HashMap<u16, Arc<LinkError>>,
    depth: u8,
}

/// The instruction that a method handle of this kind behaves as (JVMS 5.4.3.5).
pub fn opcode_of_handle(kind: u8) -> u8 {
    match kind {
        1 => GETFIELD,
        2 => GETSTATIC,
        3 => PUTFIELD,
        4 => PUTSTATIC,
        5 => INVOKEVIRTUAL,
        6 => INVOKESTATIC,
        7 | 8 => INVOKESPECIAL,
        _ => INVOKEINTERFACE,
    }
}

impl<'a, 'j> Resolver<'a, 'j> {
    /// For the linker's class, which was defined from this file.
    pub fn new(linker: &'a Linker<'a, 'j>, file: &'a ClassFile<'a>) -> Self {
        let known = vec![None; file.pool().count().into()];
        Self {
            linker,
            classes: linker.classes,
            id: linker.id,
            class: linker.class,
            file,
            bootstraps: file.bootstrap_methods(),
            known,
            broken: HashMap::new(),
            depth: 0,
        }
    }

    /// What an instruction finds at a constant. `initializes` says whether it stands in an initialiser.
    #[inline(always)]
    pub fn instruction(&mut self, opcode: u8, index: u16, initializes: bool) -> Resolved {
        let target = self.constant(index)?;
        // The usual use of a member, which none of the rules below is about.
        if let Target::Member(member, _) = target
            && !member.is(ABSTRACT)
            && !matches!(opcode, PUTSTATIC | PUTFIELD)
            && member.is(STATIC) == matches!(opcode, GETSTATIC | INVOKESTATIC)
            && self.fits(opcode, index)
        {
            return Ok(target);
        }
        self.judge(opcode, index, initializes, target)
    }

    fn judge(&self, opcode: u8, index: u16, initializes: bool, target: Target) -> Resolved {
        match target {
            Target::Class(id) if opcode == NEW && self.classes.get(id).is(ABSTRACT | INTERFACE) => {
                let name = self.classes.get(id).dotted_name();
                Err(LinkError::new(
                    &name,
                    "java.lang.InstantiationError",
                    name.clone(),
                    LinkCause::Incompatible(id),
                )
                .into())
            }
            Target::Member(member, owner) if self.fits(opcode, index) => {
                let wants_static = matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC);
                let sets_final = matches!(opcode, PUTSTATIC | PUTFIELD) && member.is(FINAL);
                if wants_static != member.is(STATIC) {
                    let kind = if wants_static { "static" } else { "non-static" };
                    let noun = if opcode <= PUTFIELD { "field" } else { "method" };
                    Err(self.refuse(
                        index,
                        INCOMPATIBLE,
                        &format!("Expected {kind} {noun}"),
                        LinkCause::Incompatible(member.class),
                    ))
                } else if sets_final
                    && (member.class != self.id || !initializes && self.class.major >= STRICT_FINALS)
                {
                    Err(self.refuse(
                        index,
                        ILLEGAL_ACCESS,
                        "Update to final field",
                        LinkCause::MemberDenied(member.class),
                    ))
                } else if opcode == INVOKESPECIAL
                    && member.is(ABSTRACT)
                    && self.special(member, owner) == member
                {
                    Err(self.refuse(
                        index,
                        "java.lang.AbstractMethodError",
                        "Call to abstract method",
                        LinkCause::Incompatible(member.class),
                    ))
                } else {
                    Ok(target)
                }
            }
            Target::Member(..) if matches!(opcode, GETSTATIC..=INVOKEINTERFACE) => Ok(Target::Nothing),
            _ => Ok(target),
        }
    }

    /// Whether the constant is of the kind that the instruction takes, as it is in all code that verifies.
    #[inline]
    fn fits(&self, opcode: u8, index: u16) -> bool {
        match self.file.pool().tag(index) {
            tag::FIELDREF => matches!(opcode, GETSTATIC..=PUTFIELD),
            tag::METHODREF | tag::INTERFACE_METHODREF => matches!(opcode, INVOKEVIRTUAL..=INVOKEINTERFACE),
            _ => false,
        }
    }

    /// Whether a failure is that of a bridge's `invokespecial` of an abstract method. javac writes those in abstract
    /// classes, and a bridge of its own in each subclass that implements the method, so they never run.
    pub fn is_unused_bridge(&self, method: Member<'_>, opcode: u8, fault: &LinkError) -> bool {
        opcode == INVOKESPECIAL
            && method.access() & BRIDGE != 0
            && self.class.is(ABSTRACT)
            && fault.throwable.exception == "java.lang.AbstractMethodError"
    }

    /// The method that `invokespecial` runs: one of a superclass is sought again from the nearest.
    pub fn special(&self, member: DeclaredMember, owner: ClassId) -> DeclaredMember {
        let nearest = self.class.superclass.filter(|&nearest| owner != self.id && nearest != owner);
        let row = || &self.classes.get(member.class).methods.rows()[usize::from(member.index)];
        let nearest = nearest.filter(|_| !self.classes.get(owner).is(INTERFACE) && !row().is_initializer());
        let search = |nearest| {
            let name = || self.classes.get(member.class).methods.get(member.index.into()).name;
            self.classes.resolve_method_symbol(nearest, row().symbol, name)
        };
        match nearest.map(search) {
            Some(MemberSearch::Found(found)) => found,
            _ => member,
        }
    }

    /// What the constant at an index stands for.
    #[inline(always)]
    pub fn constant(&mut self, index: u16) -> Resolved {
        match self.known.get(usize::from(index)) {
            Some(&Some(target)) => Ok(target),
            Some(None) => self.new_or_broken(index),
            None => Ok(Target::Nothing),
        }
    }

    fn new_or_broken(&mut self, index: u16) -> Resolved {
        if let Some(fault) = self.broken.get(&index) {
            return Err(fault.clone());
        }
        // A constant that names itself finds nothing there.
        self.known[usize::from(index)] = Some(Target::Nothing);
        let resolved = self.resolve(index);
        self.known[usize::from(index)] = resolved.as_ref().ok().copied();
        resolved.inspect_err(|fault| drop(self.broken.insert(index, fault.clone())))
    }

    fn resolve(&mut self, index: u16) -> Resolved {
        let pool = self.file.pool();
        let resolved = match pool.tag(index) {
            tag::CLASS => pool.class(index).map(|name| self.class_named(&name)),
            tag::FIELDREF..=tag::INTERFACE_METHODREF => self.member_at(index),
            tag::METHOD_TYPE => pool.method_type(index).map(|descriptor| self.types_in(&descriptor)),
            tag::METHOD_HANDLE => pool.method_handle(index).map(|handle| {
                let target = self.instruction(opcode_of_handle(handle.kind), handle.member_index, true)?;
                self.types_in(&handle.member.descriptor).map(|_| target)
            }),
            tag::DYNAMIC | tag::INVOKE_DYNAMIC if self.depth < DEEPEST_CONSTANT => {
                pool.dynamic(index).and_then(|site| {
                    let bootstrap = *self.bootstraps.get(usize::from(site.bootstrap))?;
                    self.depth += 1;
                    let resolved = (self
                        .constant(bootstrap.handle)
                        .and_then(|_| self.types_in(&site.descriptor)))
                    .and_then(|_| {
                        bootstrap.arguments().try_for_each(|argument| self.constant(argument).map(drop))
                    });
                    self.depth -= 1;
                    Some(resolved.map(|()| Target::Nothing))
                })
            }
            _ => None,
        };
        resolved.unwrap_or(Ok(Target::Nothing))
    }

    fn class_named(&self, constant: &str) -> Resolved {
        let Some(name) = signature::element_class(constant) else { return Ok(Target::Nothing) };
        let id = self.linker.load(name).map_err(|error| LinkError::unloadable(name, error))?;
        let other = self.classes.get(id);
        let denial = match self.classes.check_access(self.class, other) {
            Err(denial) if !self.is_trusted_by(other) => denial,
            _ => return Ok(Target::Class(id)),
        };
        let message = match denial {
            Denial::NotPublic => format!(
                "failed to access class {} from class {}",
                other.dotted_name(),
                self.class.dotted_name()
            ),
            _ => self.classes.module_denial(self.class, other, denial),
        };
        Err(LinkError::new(name, ILLEGAL_ACCESS, message, LinkCause::ClassDenied(id, denial)).into())
    }

    fn types_in(&self, descriptor: &str) -> Resolved {
        signature::classes(descriptor)
            .try_for_each(|name| self.class_named(name).map(drop))
            .map(|()| Target::Nothing)
    }

    fn member_at(&mut self, index: u16) -> Option<Resolved> {
        let pool = self.file.pool();
        let (owner, name, descriptor) = pool.typed_name(index)?;
        let is_array = pool.class_bytes(owner)?.starts_with(b"[");
        Some(self.constant(owner).and_then(|owner| match owner {
            Target::Class(id) if !is_array => {
                self.member(pool.tag(index), id, &decode(name), &decode(descriptor))
            }
            _ => Ok(Target::Nothing),
        }))
    }

    fn member(&self, kind: u8, owner: ClassId, name: &str, descriptor: &str) -> Resolved {
        let owner_name = || &*self.classes.get(owner).name;
        let fail = |exception, message, cause| {
            Err(LinkError::new(owner_name(), exception, message, cause).of(name, descriptor).into())
        };
        let (dotted, is_interface) =
            (|| owner_name().replace('/', "."), self.classes.get(owner).is(INTERFACE));
        let spelt = || NameAndType::new(name, descriptor).within(&dotted());
        let is_excused = || {
            !self.classes.jvm().release().checks_owner_of_static_calls()
                && matches!(self.classes.resolve_method(owner, name, descriptor), MemberSearch::Found(found) if found.is(STATIC))
        };
        let (search, missing) = match kind {
            tag::FIELDREF => {
                (self.classes.resolve_field(owner, name, descriptor), "java.lang.NoSuchFieldError")
            }
            _ if is_interface != (kind == tag::INTERFACE_METHODREF) && !is_excused() => {
                let (found, expected) =
                    if is_interface { ("interface", "class") } else { ("class", "interface") };
                let message = format!("Found {found} {}, but {expected} was expected", dotted());
                return fail(INCOMPATIBLE, message, LinkCause::Incompatible(owner));
            }
            _ => (self.classes.resolve_method(owner, name, descriptor), "java.lang.NoSuchMethodError"),
        };
        let member = match search {
            MemberSearch::Found(member) => member,
            MemberSearch::Unknown => return Ok(Target::Nothing),
            MemberSearch::Missing => {
                return fail(missing, format!("'{}'", spelt()), LinkCause::MemberMissing(owner));
            }
        };
        if !self.may_use(member, owner) {
            let level = [(PRIVATE, "private"), (PROTECTED, "protected")]
                .into_iter()
                .find(|&(flag, _)| member.is(flag));
            let level = level.map_or("package-private", |(_, word)| word);
            let noun = if kind == tag::FIELDREF { "field" } else { "method" };
            let message =
                format!("class {} tried to access {level} {noun} '{}'", self.class.dotted_name(), spelt());
            return fail(ILLEGAL_ACCESS, message, LinkCause::MemberDenied(member.class));
        }
        if member.is(NATIVE) && self.classes.get(member.class).polymorphic_method(|| name).is_some() {
            self.types_in(descriptor)?;
        } else if self.class.place.loader > LoaderId::APP
            && let Some(conflict) = self.linker.loader_conflict(self.id, member.class, name, descriptor)
        {
            return Err(conflict.into());
        }
        Ok(Target::Member(member, owner))
    }

    /// JVMS 5.4.4.
    fn may_use(&self, member: DeclaredMember, owner: ClassId) -> bool {
        if member.is(PUBLIC) || member.class == self.id {
            return true;
        }
        let (declarer, is_below) =
            (self.classes.get(member.class), |class, of| self.classes.is_subclass(class, of));
        let as_subclass = || {
            let is_related = member.is(STATIC) || is_below(owner, self.id) || is_below(self.id, owner);
            member.is(PROTECTED)
                && is_below(self.id, member.class)
                && (is_related || &*declarer.name == OBJECT && self.class.is(INTERFACE))
        };
        let is_allowed = match member.is(PRIVATE) {
            true => self.nest_host(self.id) == self.nest_host(member.class),
            false => self.class.shares_package_with(declarer) || as_subclass(),
        };
        is_allowed || self.is_trusted_by(declarer)
    }

    /// A class whose host does not load, or does not own it, is its own host.
    fn nest_host(&self, id: ClassId) -> ClassId {
        let class = self.classes.get(id);
        let host =
            class.nest_host.as_ref().and_then(|name| self.linker.load_through(class.place.loader, name).ok());
        let owns = |&host: &ClassId| {
            let host = self.classes.get(host);
            host.shares_package_with(class) && host.nest_members.iter().any(|name| **name == *class.name)
        };
        host.filter(owns).unwrap_or(id)
    }

    fn is_trusted_by(&self, other: &Class<'_>) -> bool {
        self.linker.depend_on_launch();
        self.class.major.max(other.major) < STRICT_ACCESS
            && std::ptr::eq(self.class.place.root, other.place.root)
    }

    #[cold]
    fn refuse(&self, index: u16, exception: &'static str, lead: &str, cause: LinkCause) -> Arc<LinkError> {
        let MemberRef { owner, name, descriptor, .. } =
            self.file.pool().member(index).expect("it resolved to a member");
        let message =
            format!("{lead} '{}'", NameAndType::new(&name, &descriptor).within(&owner.replace('/', ".")));
        LinkError::new(&owner, exception, message, cause).of(&name, &descriptor).into()
    }
}
