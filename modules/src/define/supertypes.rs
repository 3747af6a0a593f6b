//! The checks of a class against its supertypes (JVMS 5.3.5), and access between classes (5.4.4).

use std::sync::Arc;

use super::{Cause, Class, ClassId, Classes, Denial, LoadError};
use crate::access::Access;
use crate::classfile::{Throwable, access};

const INCOMPATIBLE: &str = "java.lang.IncompatibleClassChangeError";

type Checked = Result<(), Arc<LoadError>>;

impl<'j> Classes<'j> {
    /// Whether code in `from` may name the class `to`.
    pub fn check_access(&self, from: &Class<'_>, to: &Class<'_>) -> Result<(), Denial> {
        if from.shares_package_with(to) {
            Ok(())
        } else if !to.is(access::PUBLIC) {
            Err(Denial::NotPublic)
        } else if !self.jvm.reads(from.party(), to.party()) {
            Err(Denial::NotRead)
        } else if !self.jvm.grants(to.party(), &to.package, Access::Export, from.party()) {
            Err(Denial::NotExported)
        } else {
            Ok(())
        }
    }

    /// The JVM's sentence for an access that modules forbid, less the addresses of unnamed modules.
    pub fn module_denial(&self, from: &Class<'_>, to: &Class<'_>, denial: Denial) -> String {
        let (reader, owner) = (self.module_phrase(from), self.module_phrase(to));
        let reason = match denial {
            Denial::NotRead => format!("{reader} does not read {owner}"),
            _ => format!("{owner} does not export {} to {reader}", to.package),
        };
        let (from, to) = (from.dotted_name(), to.dotted_name());
        format!("class {from} (in {reader}) cannot access class {to} (in {owner}) because {reason}")
    }

    fn module_phrase(&self, class: &Class<'_>) -> String {
        class
            .place
            .module
            .map_or_else(|| "unnamed module".into(), |id| format!("module {}", self.jvm.module(id).name()))
    }

    /// What the JVM appends to say where classes are, such as ` (a.B is in module m of loader 'app')`.
    fn whereabouts(&self, classes: &[&Class<'_>]) -> String {
        if !self.jvm.release().names_loaders() {
            return String::new();
        }
        let home = |class: &Class<'_>| {
            let loader = &self.jvm.loader(class.place.loader).name;
            let loader = if loader == "boot" { "bootstrap" } else { loader };
            format!("in {} of loader '{loader}'", self.module_phrase(class))
        };
        match classes {
            [a, b] if home(a) == home(b) => {
                format!(" ({} and {} are {})", a.dotted_name(), b.dotted_name(), home(a))
            }
            _ => {
                let each: Vec<_> = classes
                    .iter()
                    .map(|class| format!("{} is {}", class.dotted_name(), home(class)))
                    .collect();
                format!(" ({})", each.join("; "))
            }
        }
    }

    pub(super) fn check_is_interface(&self, class: &Class<'_>, id: ClassId) -> Checked {
        let interface = self.get(id);
        if interface.is(access::INTERFACE) {
            return Ok(());
        }
        let message = if self.jvm.release().names_loaders() {
            let (name, other, place) =
                (class.dotted_name(), interface.dotted_name(), self.whereabouts(&[interface]));
            format!("class {name} can not implement {other}, because it is not an interface{place}")
        } else {
            "Implementing class".into()
        };
        incompatible(class, id, INCOMPATIBLE, message)
    }

    pub(super) fn check_supertypes(&self, class: &mut Class<'j>) -> Checked {
        if let Some(id) = class.superclass {
            self.check_superclass_kind(class, id)?;
            self.check_permitted_and_accessible(class, id)?;
            let superclass = self.get(id);
            class.final_methods_above =
                if superclass.has_final_methods { Some(id) } else { superclass.final_methods_above };
        }
        class.interfaces.iter().rev().try_for_each(|&id| self.check_permitted_and_accessible(class, id))?;
        self.check_final_methods(class)
    }

    fn check_superclass_kind(&self, class: &Class<'_>, id: ClassId) -> Checked {
        let superclass = self.get(id);
        if !superclass.is(access::INTERFACE | access::FINAL) {
            return Ok(());
        }
        let (name, other) = (class.dotted_name(), superclass.dotted_name());
        if superclass.is(access::INTERFACE) {
            incompatible(
                class,
                id,
                INCOMPATIBLE,
                format!("class {name} has interface {other} as super class"),
            )
        } else if self.jvm.release().final_is_verify_error() {
            incompatible(class, id, "java.lang.VerifyError", "Cannot inherit from final class".into())
        } else {
            incompatible(
                class,
                id,
                INCOMPATIBLE,
                format!("class {name} cannot inherit from final class {other}"),
            )
        }
    }

    fn check_permitted_and_accessible(&self, class: &Class<'_>, id: ClassId) -> Checked {
        let supertype = self.get(id);
        let is_interface = supertype.is(access::INTERFACE);
        let permits = |names: &Vec<Box<str>>| {
            (class.place.loader, class.place.module) == (supertype.place.loader, supertype.place.module)
                && (class.is(access::PUBLIC) || class.shares_package_with(supertype))
                && names.iter().any(|name| **name == *class.name)
        };
        if !supertype.permitted.as_ref().is_none_or(permits) {
            let act = match (is_interface, class.is(access::INTERFACE)) {
                (false, _) => "inherit from sealed class",
                (true, false) => "implement sealed interface",
                (true, true) => "extend sealed interface",
            };
            let message = format!("class {} cannot {act} {}", class.dotted_name(), supertype.dotted_name());
            return incompatible(class, id, INCOMPATIBLE, message);
        }
        let Err(denial) = self.check_access(class, supertype) else { return Ok(()) };
        let message = if denial == Denial::NotPublic {
            let is_abstract = supertype.is(access::ABSTRACT) && self.jvm.release().names_loaders();
            let kind = if is_interface {
                "superinterface"
            } else if is_abstract {
                "abstract superclass"
            } else {
                "superclass"
            };
            let place = self.whereabouts(&[class, supertype]);
            format!(
                "class {} cannot access its {kind} {}{place}",
                class.dotted_name(),
                supertype.dotted_name()
            )
        } else {
            let check = if is_interface { "superinterface check" } else { "superclass access check" };
            format!("{check} failed: {}", self.module_denial(class, supertype, denial))
        };
        let throwable = Throwable::new("java.lang.IllegalAccessError", message);
        Err(LoadError::at(&class.name, &class.place, Cause::Inaccessible(id, denial), throwable).into())
    }

    fn check_final_methods(&self, class: &Class<'_>) -> Checked {
        for id in std::iter::successors(class.final_methods_above, |&id| self.get(id).final_methods_above) {
            let holder = self.get(id);
            let finals =
                holder.methods.iter().filter(|method| method.is(access::FINAL) && method.is_virtual());
            let mut inherited = finals.filter(|method| {
                method.is(access::PUBLIC | access::PROTECTED) || class.shares_package_with(holder)
            });
            let overridden = inherited.find(|method| {
                class.methods.find(method.name, method.descriptor).is_some_and(|own| own.is_virtual())
            });
            if let Some(method) = overridden {
                let exception = if self.jvm.release().final_is_verify_error() {
                    "java.lang.VerifyError"
                } else {
                    INCOMPATIBLE
                };
                let method = format!("{}.{}{}", holder.dotted_name(), method.name, method.descriptor);
                return incompatible(
                    class,
                    id,
                    exception,
                    format!("class {} overrides final method {method}", class.dotted_name()),
                );
            }
        }
        Ok(())
    }
}

fn incompatible(class: &Class<'_>, supertype: ClassId, exception: &'static str, message: String) -> Checked {
    Err(LoadError::at(
        &class.name,
        &class.place,
        Cause::Incompatible(supertype),
        Throwable::new(exception, message),
    )
    .into())
}
