//! Finding `main` by reflection, which links the class and loads the types in its methods' signatures.

use crate::InternalName;
use crate::classfile::{Member, access, signature};
use crate::define::{ClassId, Classes};
use hashbrown::HashSet;

use super::{LinkFailure, linking};
use super::{StartError, StartFailure, uncaught};

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)";
const WITHOUT_ARGUMENTS: &str = "()";
const HOW_TO: &str = "please define the main method as:\n   public static void main(String[] args)";
const JAVAFX_APPLICATION: &str = "javafx/application/Application";

/// The method that the launcher calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MainMethod {
    /// The class that declares it: the main class or a supertype.
    pub class: ClassId,
    /// Its descriptor.
    pub descriptor: String,
    /// Its access flags.
    pub access: u16,
}

impl MainMethod {
    /// Whether it is called without an instance.
    pub fn is_static(&self) -> bool {
        self.access & access::STATIC != 0
    }

    fn is_void(&self) -> bool {
        self.descriptor.ends_with(")V")
    }

    fn is_callable(&self) -> bool {
        self.is_void() && self.access & access::PRIVATE == 0
    }
}

/// Why the launcher finds no `main` to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MainMethodFlaw {
    /// The class is a JavaFX application, and JavaFX is not resolved.
    NoJavaFx,
    /// Its `main` needs an instance, and it is abstract.
    AbstractClass,
    /// Its `main` needs an instance, and it has no constructor to make one.
    NoConstructor,
    /// Its `main` is not static.
    NotStatic,
    /// Its `main` returns a value.
    NotVoid,
    /// It has none.
    NotFound,
}

impl MainMethodFlaw {
    /// The first clause of the launcher's message about the class of this name.
    pub fn headline(self, name: &str) -> String {
        match self {
            Self::NoJavaFx => {
                "JavaFX runtime components are missing, and are required to run this application".into()
            }
            Self::AbstractClass => format!("abstract class {name} can not be instantiated"),
            Self::NoConstructor => format!("no non-private zero argument constructor found in class {name}"),
            Self::NotStatic => format!("Main method is not static in class {name}"),
            Self::NotVoid => format!("Main method must return a value of type void in class {name}"),
            Self::NotFound => format!("Main method not found in class {name}"),
        }
    }

    fn message(self, name: &str) -> String {
        let advice = match self {
            Self::NoJavaFx => String::new(),
            Self::AbstractClass => "\nplease use a concrete class".into(),
            Self::NoConstructor => {
                format!("\nremove private from existing constructor or define as:\n   public {name}()")
            }
            Self::NotStatic => format!(", {HOW_TO}"),
            Self::NotVoid => format!(", {}", HOW_TO.replacen(' ', " \n", 1)),
            Self::NotFound => format!(
                ", {HOW_TO}\nor a JavaFX application class must extend javafx.application.Application"
            ),
        };
        format!("Error: {}{advice}", self.headline(name))
    }
}

pub(super) fn find(classes: &Classes<'_>, id: ClassId) -> Result<Option<MainMethod>, StartError> {
    let (jvm, class) = (classes.jvm(), classes.get(id));
    let (release, name) = (jvm.release(), class.dotted_name());
    let refuse = |flaw: MainMethodFlaw| {
        Err(StartError::new(flaw.message(&name), StartFailure::NoMainMethod(id, flaw)))
    };
    if release.has_modules()
        && classes.ancestry(id).skip(1).any(|(_, class)| &*class.name == JAVAFX_APPLICATION)
    {
        return match jvm.boot_layer().configuration.find_own("javafx.graphics") {
            Some(_) => Ok(None),
            None => refuse(MainMethodFlaw::NoJavaFx),
        };
    }
    if !class.has_members() {
        return Ok(None);
    }
    let is_flexible =
        release.has_instance_main() || (release.previews_instance_main() && jvm.switches.preview);
    let method =
        linking::link(classes, id).and_then(|()| choose(classes, id, is_flexible)).map_err(|failure| {
            let thrown = &failure.throwable;
            let message = match release.has_modules() {
                true => format!("Error: Unable to initialize main class {name}\nCaused by: {thrown}"),
                false => uncaught(thrown),
            };
            StartError::new(message, StartFailure::Unlinkable(id, failure))
        })?;
    let explains = release.explains_unusable_main();
    match method {
        Some(method) if method.is_static() && method.is_callable() => Ok(Some(method)),
        Some(method) if is_flexible && method.is_callable() => {
            let constructor = class.methods.find("<init>", "()V").filter(|found| !found.is(access::PRIVATE));
            match constructor {
                _ if class.is(access::ABSTRACT) => refuse(MainMethodFlaw::AbstractClass),
                Some(_) => Ok(Some(method)),
                None => refuse(MainMethodFlaw::NoConstructor),
            }
        }
        Some(method) if explains && !is_flexible && !method.is_static() => refuse(MainMethodFlaw::NotStatic),
        Some(_) if explains => refuse(MainMethodFlaw::NotVoid),
        _ => refuse(MainMethodFlaw::NotFound),
    }
}

fn choose(classes: &Classes<'_>, id: ClassId, is_flexible: bool) -> Result<Option<MainMethod>, LinkFailure> {
    let public = reflect(classes, id, true, WITH_ARGUMENTS)?;
    if !is_flexible {
        return Ok(public);
    }
    let with_arguments = if public.is_some() { public } else { reflect(classes, id, false, WITH_ARGUMENTS)? };
    let must_be_static = classes.jvm().release().prefers_static_main();
    match with_arguments.filter(MainMethod::is_callable) {
        Some(method) if method.is_static() || !must_be_static => Ok(Some(method)),
        instance => {
            let bare = reflect(classes, id, false, WITHOUT_ARGUMENTS)?.filter(MainMethod::is_callable);
            Ok(if bare.as_ref().is_some_and(MainMethod::is_static) { bare } else { instance.or(bare) })
        }
    }
}

/// Looks for `main` as `Class.getMethod` does: in the class, then its superclass, then its interfaces.
fn reflect(
    classes: &Classes<'_>,
    start: ClassId,
    only_public: bool,
    parameters: &str,
) -> Result<Option<MainMethod>, LinkFailure> {
    let (mut pending, mut seen, mut found) = (vec![start], HashSet::new(), None);
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        load_signatures(classes, id, only_public).map_or(Ok(()), Err)?;
        let class = classes.get(id);
        let is_inherited = |flags| id == start || !class.is(access::INTERFACE) || flags & access::STATIC == 0;
        let is_visible = |flags| is_inherited(flags) && (!only_public || flags & access::PUBLIC != 0);
        let mut mains =
            class.methods.iter().filter(|method| method.name == "main" && is_visible(method.access));
        match mains.find(|method| method.descriptor.starts_with(parameters)) {
            Some(main) => drop(found.get_or_insert(MainMethod {
                class: id,
                descriptor: main.descriptor.into(),
                access: main.access,
            })),
            None => pending.extend(class.interfaces.iter().rev().chain(&class.superclass)),
        }
    }
    Ok(found)
}

/// The first failure in making a `Method` of each method that the class declares.
fn load_signatures(classes: &Classes<'_>, id: ClassId, only_public: bool) -> Option<LinkFailure> {
    let loader = classes.get(id).place.loader;
    let failure_in = |method: Member<'_>| {
        let descriptor = method.descriptor();
        let mut types = signature::classes(&descriptor).map(Into::into).chain(method.exceptions());
        let error = types.find_map(|name| classes.load(loader, InternalName::new(&name)).err())?;
        let method = format!("{}{descriptor}", method.name());
        Some(LinkFailure {
            throwable: error.as_linked(),
            class: id,
            method,
            unassignable: None,
            load_error: Some(error),
        })
    };
    let is_reflected = |method: &Member<'_>| {
        !method.name().starts_with('<') && (!only_public || method.access() & access::PUBLIC != 0)
    };
    linking::inspect(classes, id, |file| file.methods().filter(is_reflected).find_map(failure_in))
}
