//! The checks of a class against its supertypes (JVMS 5.3.5), and access between classes (5.4.4).

use std::sync::Arc;

use super::{Cause, Class, ClassId, Classes, Denial, LoadError};
use crate::access::Access;
use crate::classfile::{Throwable, access};
use crate::finder::Site;
use crate::loader::LoaderId;

const INCOMPATIBLE: &str = "java.lang.IncompatibleClassChangeError";

type Checked = Result<(), Arc<LoadError>>;

impl<'j> Classes<'j> {
    /// Whether code in `from` may name the class `to`.
    #[inline]
    pub fn check_access(&self, from: &Class<'_>, to: &Class<'_>) -> Result<(), Denial> {
        if from.shares_package_with(to) {
            Ok(())
        } else if !to.is(access::PUBLIC) {
            Err(Denial::NotPublic)
        } else if !self.jvm.reads(from.party(), to.party()) {
            Err(Denial::NotRead)
        } else if !to.is_exported && !self.jvm.grants(to.party(), &to.package, Access::Export, from.party()) {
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
            let module = class
                .place
                .module
                .map(|id| &self.jvm.module(id).reference)
                .filter(|module| module.site != Site::System);
            let version = module
                .and_then(|module| module.descriptor.version.as_ref())
                .map(|version| format!("@{version}"));
            format!(
                "in {}{} of loader '{}'",
                self.module_phrase(class),
                version.unwrap_or_default(),
                self.loader_name(class)
            )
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
        if let Some(message) = self.sealed_against(class, supertype) {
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

    /// The JVM's message, if the supertype is sealed and does not permit the class.
    fn sealed_against(&self, class: &Class<'_>, supertype: &Class<'_>) -> Option<String> {
        let permitted = supertype.permitted.as_ref()?;
        let (name, sealed) = (class.dotted_name(), supertype.dotted_name());
        let detail = if (class.place.loader, class.place.module)
            != (supertype.place.loader, supertype.place.module)
        {
            let [own, other] = [class, supertype].map(|class| {
                let module = class.place.module.map_or("unnamed module", |id| self.jvm.module(id).name());
                format!("in module '{module}' with loader '{}'", self.loader_name(class))
            });
            format!(
                "Failed same module check: subclass {name} is {own}, and sealed class {sealed} is {other}"
            )
        } else if !class.is(access::PUBLIC) && !class.shares_package_with(supertype) {
            let [own, other] = [class, supertype].map(|class| {
                format!("in package '{}' with classloader '{}'", class.package, self.loader_name(class))
            });
            format!(
                "Failed same package check: non-public subclass {name} is {own}, and sealed class {sealed} is {other}"
            )
        } else if permitted.iter().all(|listed| **listed != *class.name) {
            format!(
                "Failed listed permitted subclass check: class {name} is not a permitted subclass of {sealed}"
            )
        } else {
            return None;
        };
        let act = match (supertype.is(access::INTERFACE), class.is(access::INTERFACE)) {
            (false, _) => "inherit from sealed class",
            (true, false) => "implement sealed interface",
            (true, true) => "extend sealed interface",
        };
        Some(if self.jvm.release().details_sealed_failures() {
            detail
        } else {
            format!("class {name} cannot {act} {sealed}")
        })
    }

    fn loader_name(&self, class: &Class<'_>) -> &'j str {
        if class.place.loader == LoaderId::BOOT {
            "bootstrap"
        } else {
            &self.jvm.loader(class.place.loader).name
        }
    }

    fn check_final_methods(&self, class: &Class<'_>) -> Checked {
        for id in std::iter::successors(class.final_methods_above, |&id| self.get(id).final_methods_above) {
            let holder = self.get(id);
            let finals = holder.methods.rows().iter().enumerate();
            let mut inherited = finals.filter(|(_, method)| {
                method.is(access::FINAL)
                    && method.is_virtual()
                    && (method.is(access::PUBLIC | access::PROTECTED) || class.shares_package_with(holder))
            });
            let overridden = inherited.find(|(_, method)| {
                class.methods.find_row(method.symbol).is_some_and(|(_, own)| own.is_virtual())
            });
            if let Some(method) = overridden.map(|(index, _)| holder.methods.get(index)) {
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
