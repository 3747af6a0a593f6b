//! What is thrown where a reference does not link.

use std::sync::Arc;

use super::{LinkFailure, NameAndType};
use crate::classfile::Throwable;
use crate::define::{Cause, ClassId, Classes, Denial, LoadError};

/// What a class throws that is not of the kind that its user was compiled for.
pub const INCOMPATIBLE: &str = "java.lang.IncompatibleClassChangeError";
/// What is thrown where two loaders mean different classes by one name.
pub const LOADER_CONFLICT: &str = "java.lang.LinkageError";
pub(super) const ILLEGAL_ACCESS: &str = "java.lang.IllegalAccessError";

/// Why a reference fails.
#[derive(Clone, Debug)]
pub enum LinkCause {
    /// The class can't be loaded.
    Unloadable(Arc<LoadError>),
    /// This class is out of reach.
    ClassDenied(ClassId, Denial),
    /// This class, which was searched, neither declares nor inherits the member.
    MemberMissing(ClassId),
    /// The member is out of reach in this class, which declares it.
    MemberDenied(ClassId),
    /// This class, or its member, is not of the kind that the code expects.
    Incompatible(ClassId),
    /// This supertype declares an abstract method that nothing implements.
    Unimplemented(ClassId),
    /// The verifier refuses the code, two loaders disagree, or a method of the JDK only throws.
    Other,
}

/// A failure, wherever it stands.
#[derive(Clone, Debug)]
pub struct LinkError {
    /// The dotted name of the class that is referred to.
    pub class: String,
    /// The field or method that is referred to.
    pub member: Option<NameAndType>,
    /// What is thrown.
    pub throwable: Throwable,
    /// Why.
    pub cause: LinkCause,
    /// For a `VerifyError`: the class that lacks the supertype which the code expects.
    pub unassignable: Option<ClassId>,
}

impl LinkError {
    /// An error about the class of this internal or dotted name.
    pub fn new(class: &str, exception: &'static str, message: String, cause: LinkCause) -> Self {
        Self {
            class: class.replace('/', "."),
            member: None,
            throwable: Throwable::new(exception, message),
            cause,
            unassignable: None,
        }
    }

    /// The error for a reference to a class that can't be loaded.
    pub fn unloadable(class: &str, error: Arc<LoadError>) -> Self {
        let Throwable { exception, message } = error.as_linked();
        Self::new(class, exception, message, LinkCause::Unloadable(error))
    }

    /// The same error, about one member of the class.
    pub fn of(self, name: &str, descriptor: &str) -> Self {
        Self { member: Some(NameAndType::new(name, descriptor)), ..self }
    }

    /// The error for what the verifier has run into.
    pub fn in_verifier(classes: &Classes<'_>, failure: LinkFailure) -> Self {
        let LinkFailure { throwable, class, load_error, unassignable, .. } = failure;
        let class =
            load_error.as_ref().map_or_else(|| classes.get(class).dotted_name(), |error| error.class.clone());
        Self {
            class,
            member: None,
            throwable,
            cause: load_error.map_or(LinkCause::Other, LinkCause::Unloadable),
            unassignable,
        }
    }

    /// The class, or the member with its class.
    pub fn target(&self) -> String {
        self.member.as_ref().map_or_else(|| self.class.clone(), |member| member.within(&self.class))
    }

    /// The class that is not there, if that is the trouble. It can be a supertype of the one referred to.
    pub fn absent_class(&self) -> Option<&str> {
        let LinkCause::Unloadable(error) = &self.cause else { return None };
        match &error.cause {
            Cause::NotFound => Some(&error.class),
            Cause::MissingSupertype(name) => Some(name),
            _ => None,
        }
    }
}
