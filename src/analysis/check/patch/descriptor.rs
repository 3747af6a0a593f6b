//! A patch's own `module-info.class`, service files and manifest, which the JVM does not read.

use bootlayer_modules::access::{Access, Audience, ModuleOrUnnamed};
use bootlayer_modules::descriptor::{Descriptor, Grant, ModuleKind, service_file_lines};
use bootlayer_modules::resolve::Module;

use super::contents::{Contents, EntryUse};
use crate::analysis::check::Context;
use crate::analysis::check::services::SERVICES;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::text::some_of;

pub(super) fn check(
    cx: &Context<'_, '_>,
    module: &Module,
    contents: &Contents<'_>,
    found: &mut Vec<Finding>,
) {
    let name = cx.short(contents.patch.root.location());
    let all = [
        descriptor(cx, module, contents, &name),
        services(module, contents, &name),
        manifest(contents, &name),
    ];
    found.extend(
        all.into_iter().flatten().map(|finding| {
            finding.at(contents.patch.origin).marking(contents.patch.path.to_string_lossy(), "")
        }),
    );
}

/// A clause that is not in force, with the options that would stand in for it, if any can.
struct Lack {
    clause: String,
    options: Vec<[String; 2]>,
}

fn descriptor(cx: &Context<'_, '_>, module: &Module, contents: &Contents<'_>, name: &str) -> Option<Finding> {
    let bytes = contents.patch.root.read("module-info.class").ok()?;
    let lacks =
        Descriptor::read(&bytes, cx.simulation.release(), None).map(|wanted| lacks(cx, module, &wanted));
    let message = format!("module-info.class in the patch {name} is ignored");
    let finding = |severity| {
        Finding::new(code::PATCH_DESCRIPTOR_IGNORED, severity, format!("{name},module-info.class"), &message)
    };
    Some(match lacks {
        Err(error) => finding(Warning).note(error.message).fix("remove it from the patch"),
        Ok(lacks) if lacks.is_empty() => finding(Note)
            .note("all that it declares is in force anyway")
            .fix("remove it from the patch, to silence the JVM's warning"),
        Ok(lacks) => {
            let finding = finding(Warning)
                .note(format!("not in force: {}", some_of(lacks.iter().map(|lack| &lack.clause), 5)));
            let options: Vec<_> = lacks.iter().flat_map(|lack| &lack.options).collect();
            let is_complete = lacks.iter().all(|lack| !lack.options.is_empty());
            let fix = match is_complete {
                true => format!("add {}", options.iter().map(|option| option.join(" ")).collect::<Vec<_>>().join(" ")),
                false => "build the module again with this descriptor; options can add only reads, and exports and opens to named targets".into(),
            };
            finding
                .fix(fix)
                .edits(options.into_iter().filter(|_| is_complete).map(|option| Edit::Add(option.to_vec())))
        }
    })
}

fn lacks(cx: &Context<'_, '_>, module: &Module, wanted: &Descriptor) -> Vec<Lack> {
    let (name, own, actual) = (module.name(), ModuleOrUnnamed::Module(module.id), module.descriptor());
    let resolved = |other: &str| {
        cx.jvm.boot_layer().configuration.find_own(other).map(|other| ModuleOrUnnamed::Module(other.id))
    };
    let mut lacks = Vec::new();
    for requires in &wanted.requires {
        let (other, read) = (&requires.name, ["--add-reads".into(), format!("{name}={}", requires.name)]);
        let options = match resolved(other) {
            Some(party) if !cx.jvm.reads(own, party) => vec![read],
            None if !requires.is_static => cx
                .simulation
                .boot
                .unlimited
                .find(other)
                .map(|_| vec![["--add-modules".into(), other.to_string()], read])
                .unwrap_or_default(),
            _ => continue,
        };
        lacks.push(Lack { clause: format!("requires {other}"), options });
    }
    for (access, verb, grants) in
        [(Access::Export, "exports", &wanted.exports), (Access::Open, "opens", &wanted.opens)]
    {
        for Grant { package, targets } in grants {
            let is_lacking = |target: &&bootlayer_modules::descriptor::Name| {
                resolved(target).is_some_and(|party| !cx.jvm.grants(own, package, access, party))
            };
            let options: Vec<_> = targets
                .iter()
                .filter(is_lacking)
                .map(|target| [access.option().into(), format!("{name}/{package}={target}")])
                .collect();
            if !options.is_empty()
                || (targets.is_empty() && cx.jvm.audience(module.id, package, access) != Audience::Everyone)
            {
                lacks.push(Lack { clause: format!("{verb} {package}"), options });
            }
        }
    }
    let uses = wanted
        .uses
        .iter()
        .filter(|service| !actual.uses.contains(service) && !actual.is_automatic())
        .map(|service| format!("uses {service}"));
    let provides = wanted
        .provides
        .iter()
        .filter(|provides| !actual.provides.contains(provides))
        .map(|provides| format!("provides {}", provides.service));
    let open =
        (wanted.kind == ModuleKind::Open && actual.kind == ModuleKind::Normal).then(|| "open module".into());
    lacks.extend(uses.chain(provides).chain(open).map(|clause| Lack { clause, options: Vec::new() }));
    lacks
}

fn services(module: &Module, contents: &Contents<'_>, name: &str) -> Option<Finding> {
    let is_undeclared = |entry: &&str| {
        let declared = module
            .descriptor()
            .provides
            .iter()
            .find(|provides| entry.strip_prefix(SERVICES) == Some(&provides.service));
        let providers =
            contents.patch.root.read(entry).map(|bytes| service_file_lines(&bytes)).unwrap_or_default();
        providers.iter().any(|provider| {
            declared.is_none_or(|declared| declared.providers.iter().all(|known| **known != **provider))
        })
    };
    let files: Vec<&str> =
        contents.named(|fate| *fate == EntryUse::Services).into_iter().filter(is_undeclared).collect();
    let message = format!("{} in the patch {name} registers no provider", some_of(&files, 3));
    let finding = Finding::new(code::PATCH_DESCRIPTOR_IGNORED, Warning, format!("{name},services"), message);
    let finding = finding.note(format!(
        "ServiceLoader takes the providers of {} from its descriptor, which a patch can't change",
        module.name()
    ));
    (!files.is_empty()).then(|| {
        finding.fix("declare the provider in the module itself, or move it and its file to the class path")
    })
}

fn manifest(contents: &Contents<'_>, name: &str) -> Option<Finding> {
    let jar = contents.patch.root.source.as_jar()?;
    let attribute = ["Class-Path", "Add-Exports", "Add-Opens"]
        .into_iter()
        .find(|attribute| jar.attribute(attribute).is_some())?;
    let message = format!("{attribute} in the manifest of the patch {name} is ignored");
    Some(
        Finding::new(code::OPTION_HAS_NO_EFFECT, Warning, format!("{name},{attribute}"), message)
            .fix("give the matching option on the command line"),
    )
}
