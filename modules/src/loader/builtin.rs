//! The boot, platform and application loaders.
//!
//! A class whose package belongs to a module of the boot layer is looked for in that module alone,
//! whichever of the three has it. The boot loader knows only its own modules. Any other class goes
//! to the parent first, and then to the loader's path.
//!
//! A resource goes to the parent first, then to the loader's modules, and always on to its path.

use std::sync::Arc;

use super::{Because, ClassPath, Delegation, Hop, Loader, LoaderId, PathStyle, Query, QueryKind, Route};
use crate::access::{Access, Audience};
use crate::boot::BootOptions;
use crate::hash_order::sort_as_java;
use crate::jvm::Jvm;
use crate::resolve::ModuleId;
use crate::runtime::Runtime;
use crate::source::Files;

#[derive(Debug)]
struct BuiltIn;

/// On JDK 8 no package belongs to a module, so the same order is plain delegation to the parent.
pub(crate) fn built_in_loaders(runtime: &Runtime, files: &Arc<Files>, options: &BootOptions) -> [Loader; 3] {
    let release = runtime.release;
    let ([boot, middle], middle_name) = if release.has_modules() {
        let appended = ClassPath::new(files, options.boot_append.clone(), PathStyle::Boot, release);
        ([appended, ClassPath::default()], "platform")
    } else {
        (runtime.legacy.apply(files, options, release), "ext")
    };
    let class_path = ClassPath::new(files, options.class_path.clone(), PathStyle::Urls, release);
    let loader =
        |name: &str, parent, path| Loader { name: name.into(), parent, path, order: Box::new(BuiltIn) };
    [
        loader("boot", None, boot),
        loader(middle_name, Some(LoaderId::BOOT), middle),
        loader("app", Some(LoaderId::PLATFORM), class_path),
    ]
}

impl Delegation for BuiltIn {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        let layer = jvm.boot_layer();
        let owner =
            layer.configuration.packages().owner_of(query.package).map(|id| (id, layer.loader_of(id)));
        match (query.kind, owner) {
            (QueryKind::Class, Some((module, home))) if home == loader => {
                return route.push(Hop::Module(module));
            }
            (QueryKind::Class, Some((module, home))) if loader != LoaderId::BOOT => {
                return route.push(Hop::Ask(home, Because::Owner(module)));
            }
            _ => route.extend(jvm.loader(loader).ask_parent()),
        }
        match (query.kind, owner) {
            (QueryKind::Class, _) => {}
            (QueryKind::Resource, Some((module, home))) => {
                route.extend((home == loader && jvm.reveals(module, query)).then_some(Hop::Module(module)));
            }
            (QueryKind::Resource, None) => {
                let mut own: Vec<_> = layer.modules().filter(|(_, home)| *home == loader).collect();
                // A concurrent table grows one key sooner than a plain one.
                let (size, least) =
                    (own.len() + 1, if jvm.release().presizes_module_tables() { 64 } else { 16 });
                sort_as_java(&mut own, size, least, |(module, _)| module.name());
                route.extend(own.iter().map(|(module, _)| Hop::Module(module.id)));
            }
        }
        route.push(Hop::Path(loader));
    }

    fn kind(&self) -> &'static str {
        "built-in"
    }
}

impl Jvm {
    /// Whether a loader gives out a resource that lies in one of the module's packages.
    pub fn reveals(&self, module: ModuleId, query: &Query<'_>) -> bool {
        query.entry.ends_with(".class")
            || query.entry.ends_with('/')
            || self.audience(module, query.package, Access::Open) == Audience::Everyone
    }
}
