//! Class path wildcards, which the launcher expands and the JVM does not.

use std::path::is_separator;

use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;

use super::{Reader, Wildcard};

impl Reader<'_> {
    /// The jars that an element stands for, in the directory's own order; or else the element itself.
    pub(super) fn expand_wildcard(&mut self, element: &str, origin: Origin) -> Vec<String> {
        let directory =
            element.strip_suffix('*').filter(|rest| rest.is_empty() || rest.ends_with(is_separator));
        let Some(directory) = directory.filter(|_| self.files.kind(element) == PathKind::Missing) else {
            return vec![element.into()];
        };
        let names = self.files.list(directory).unwrap_or_default().into_iter();
        let (taken, mut left): (Vec<_>, Vec<_>) = names.partition(|name| is_jar_name(name));
        left.sort_unstable();
        let paths: Vec<String> = taken.iter().map(|name| [directory, name].concat()).collect();
        self.launch.wildcards.push(Wildcard { directory: directory.into(), taken, left, origin });
        if paths.is_empty() { vec![element.into()] } else { paths }
    }
}

pub fn is_jar_name(name: &str) -> bool {
    (name.ends_with(".jar") || name.ends_with(".JAR"))
        && !name.contains(bootlayer_modules::boot::PATH_SEPARATOR)
}
