//! The system bundle: what the framework and the JDK offer to bundles.

use std::collections::BTreeSet;

use super::FrameworkPlan;
use super::bundle::{Export, Headers};
use super::header::{self, Clause};
use super::version::Version;
use crate::finder::Site;
use crate::jvm::Jvm;
use crate::loader::LoaderId;
use crate::release::Release;

/// The name that stands for any framework's system bundle.
pub(super) const SYSTEM_BUNDLE: &str = "system.bundle";

const FACTORY: &str = "META-INF/services/org.osgi.framework.launch.FrameworkFactory";

/// The packages of OSGi Core R8, for a launch whose class path has no framework to say better.
const CORE_API: &str = "org.osgi.dto;version=1.1.1, org.osgi.framework;version=1.10, \
    org.osgi.framework.connect;org.osgi.framework.hooks.resolver;org.osgi.framework.startlevel;\
    org.osgi.framework.startlevel.dto;org.osgi.resource.dto;org.osgi.service.condition;version=1.0, \
    org.osgi.framework.dto;version=1.8, org.osgi.framework.hooks.bundle;org.osgi.framework.hooks.service;\
    org.osgi.framework.hooks.weaving;org.osgi.service.startlevel;version=1.1, \
    org.osgi.framework.launch;org.osgi.framework.namespace;org.osgi.framework.wiring;version=1.2, \
    org.osgi.framework.wiring.dto;version=1.3, org.osgi.resource;org.osgi.service.url;version=1.0.1, \
    org.osgi.service.packageadmin;version=1.2.1, org.osgi.service.resolver;version=1.1.1, \
    org.osgi.util.tracker;version=1.5.3";

/// The services that Equinox and Felix both declare.
const SERVICES: &str = "osgi.service;objectClass:List<String>=\"org.osgi.service.resolver.Resolver,\
    org.osgi.service.startlevel.StartLevel,org.osgi.service.packageadmin.PackageAdmin\",";

/// The roots of Java SE 8's packages outside `java.*`.
const STANDARD_ROOTS: [&str; 5] = ["java/", "javax/", "org/ietf/", "org/omg/", "org/xml/"];
const STANDARD_DOM: [&str; 4] =
    ["org/w3c/dom", "org/w3c/dom/bootstrap", "org/w3c/dom/events", "org/w3c/dom/ls"];

/// The framework is the first on the class path that declares itself one.
pub(super) fn system_bundle(jvm: &Jvm, plan: &FrameworkPlan) -> Result<Headers, String> {
    let factory = jvm.find_resource(LoaderId::APP, FACTORY);
    let framework =
        factory.and_then(|place| Headers::read(place.root.source.as_jar()?.manifest()?, true).ok());
    let Headers { identity, version, mut exports, mut capabilities, .. } = match framework {
        Some(headers) => headers,
        None => Headers {
            identity: Clause { path: SYSTEM_BUNDLE.into(), ..Clause::default() },
            exports: Export::all_in(CORE_API)?,
            ..Headers::default()
        },
    };
    let export = |path| Export { clause: Clause { path, ..Clause::default() }, version: Version::default() };
    exports.extend(runtime_packages(jvm).into_iter().map(export));
    exports.extend(Export::all_in(&plan.system_packages.join(","))?);
    let native = super::native::capability(jvm.runtime.build.platform);
    capabilities.extend(header::parse(&[&environments(jvm.release()), SERVICES, &native].concat())?);
    Ok(Headers { identity, version, exports, capabilities, ..Headers::default() })
}

/// Whether the framework is of OSGi R7 or later, which knows multi-release jars and imports of `java.*`.
pub(super) fn knows_modules(system: &Headers) -> bool {
    let api = system.exports.iter().find(|export| export.clause.path == "org.osgi.framework");
    api.is_none_or(|api| api.version.0 >= [1, 9, 0])
}

fn runtime_packages(jvm: &Jvm) -> BTreeSet<String> {
    let modules =
        jvm.boot_layer().configuration.modules().filter(|module| module.reference.site != Site::Path);
    let exports =
        modules.flat_map(|module| &module.descriptor().exports).filter(|export| export.targets.is_empty());
    let mut packages: BTreeSet<String> = exports.map(|export| export.package.to_string()).collect();
    for root in &jvm.runtime.legacy.boot {
        let entries = root.source.entries();
        let classes = entries.iter().filter(|entry| entry.ends_with(".class"));
        let directories: BTreeSet<&str> = classes.map(|entry| crate::source::directory_of(entry)).collect();
        let is_standard = |name: &&str| {
            STANDARD_DOM.contains(name) || STANDARD_ROOTS.iter().any(|root| name.starts_with(root))
        };
        packages.extend(directories.into_iter().filter(is_standard).map(|name| name.replace('/', ".")));
    }
    packages
}

/// The `osgi.ee` capabilities of a release.
fn environments(release: Release) -> String {
    let since = |first: u16| {
        let name = |release| if release <= 8 { format!("1.{release}") } else { format!("{release}") };
        (first..=release.0).map(name).collect::<Vec<_>>().join(",")
    };
    let compact = ["JavaSE/compact1", "JavaSE/compact2", "JavaSE/compact3"].map(|name| (name, since(8)));
    let others = [("JavaSE", since(0)), ("OSGi/Minimum", "1.0,1.1,1.2".into()), ("JRE", "1.0,1.1".into())];
    let capability = |(name, versions): &(&str, String)| {
        format!("osgi.ee;osgi.ee=\"{name}\";version:List<Version>=\"{versions}\",")
    };
    others.iter().chain(&compact).map(capability).collect()
}
