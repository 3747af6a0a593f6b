//! `--describe-module`.

use bootlayer_modules::descriptor::{Grant, Name};
use bootlayer_modules::finder::{Finder, ModuleRef};

use super::{automatic_mark, headline};
use crate::text::Text;

/// Writes a module's descriptor. `observable` tells which of its dependences are automatic.
pub fn describe(module: &ModuleRef, observable: &Finder, out: &mut Text) {
    let descriptor = &module.descriptor;
    let is_qualified = |grant: &&Grant| !grant.targets.is_empty();
    out.line(headline(module));
    for export in descriptor.exports.iter().filter(|grant| !is_qualified(grant)) {
        out.line(format_args!("exports {}", export.package));
    }
    for requires in &descriptor.requires {
        let modifiers = [
            (requires.transitive, " transitive"),
            (requires.is_static, " static"),
            (requires.synthetic, " synthetic"),
            (requires.mandated, " mandated"),
        ];
        let modifiers: String =
            modifiers.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect();
        let kind = observable.find(&requires.name).map_or("", |other| automatic_mark(other));
        out.line(format_args!("requires {}{modifiers}{kind}", requires.name));
    }
    descriptor.uses.iter().for_each(|service| out.line(format_args!("uses {service}")));
    for provides in &descriptor.provides {
        out.line(format_args!("provides {} with {}", provides.service, provides.providers.join(" ")));
    }
    for export in descriptor.exports.iter().filter(is_qualified) {
        out.line(format_args!("qualified exports {} to {}", export.package, sorted(&export.targets)));
    }
    for open in &descriptor.opens {
        if is_qualified(&open) {
            out.line(format_args!("qualified opens {} to {}", open.package, sorted(&open.targets)));
        } else {
            out.line(format_args!("opens {}", open.package));
        }
    }
    let is_concealed =
        |package: &&Name| descriptor.export(package).is_none() && descriptor.open(package).is_none();
    descriptor
        .packages
        .iter()
        .filter(is_concealed)
        .for_each(|package| out.line(format_args!("contains {package}")));
}

fn sorted(names: &[Name]) -> String {
    let mut names = names.to_vec();
    names.sort_unstable();
    names.join(" ")
}
