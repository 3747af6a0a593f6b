//! Which other releases of the JDK have a class or a member, by their built-in descriptions.

use std::borrow::Cow;
use std::sync::LazyLock;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::descriptor::names::{is_within, package_of};
use bootlayer_modules::linking::NameAndType;
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::class_entry;

use crate::releases::{BUILT_IN, built_in};

/// The packages under which all of the JDK's classes lie.
const PREFIXES: [&str; 10] =
    ["java", "javax", "jdk", "sun", "com.sun", "netscape", "org.ietf", "org.omg", "org.w3c", "org.xml"];

static RUNTIMES: LazyLock<Vec<Runtime>> =
    LazyLock::new(|| BUILT_IN.into_iter().filter_map(|release| built_in(release).ok()).collect());

/// The nearest release on either side that has something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherRelease {
    Newer(Release),
    Older(Release),
}

/// A class's file, and its module unless the release has none.
fn find<'r>(runtime: &'r Runtime, class: &str) -> Option<(Cow<'r, [u8]>, Option<&'r str>)> {
    let module = runtime.modules.iter().find(|module| module.descriptor.contains(package_of(class)));
    let mut roots = module.map(|module| &module.root).into_iter().chain(&runtime.legacy.boot);
    Some((roots.find_map(|root| root.read(&class_entry(class)).ok())?, module.map(|module| module.name())))
}

fn runtimes_for(class: &str) -> &'static [Runtime] {
    if PREFIXES.iter().any(|prefix| is_within(package_of(class), prefix)) { &RUNTIMES } else { &[] }
}

fn nearest(release: Release, class: &str, has_it: impl Fn(&Runtime) -> bool) -> Option<OtherRelease> {
    let all = || runtimes_for(class).iter();
    let newer =
        all().find(|one| one.release > release && has_it(one)).map(|one| OtherRelease::Newer(one.release));
    newer.or_else(|| {
        all().rfind(|one| one.release < release && has_it(one)).map(|one| OtherRelease::Older(one.release))
    })
}

/// The module in which a whole JDK of about this release has the class of a dotted name.
pub fn module_with(release: Release, class: &str) -> Option<&'static str> {
    let all = runtimes_for(class);
    find(all.iter().find(|one| one.release >= release).or(all.last())?, class)?.1
}

pub fn with_class(release: Release, class: &str) -> Option<OtherRelease> {
    nearest(release, class, |runtime| find(runtime, class).is_some())
}

/// Where the class declares or inherits the member.
pub fn with_member(release: Release, class: &str, wanted: &NameAndType) -> Option<OtherRelease> {
    nearest(release, class, |runtime| {
        let mut pending = vec![class.to_owned()];
        while let Some(name) = pending.pop() {
            let Some((bytes, _)) = find(runtime, &name) else { continue };
            let Ok(file) = ClassFile::parse(&bytes) else { continue };
            let mut members = file.fields().chain(file.methods());
            if members.any(|one| one.name() == wanted.name && one.descriptor() == wanted.descriptor) {
                return true;
            }
            pending.extend(
                file.super_name().into_iter().chain(file.interfaces()).map(|name| name.replace('/', ".")),
            );
        }
        false
    })
}
