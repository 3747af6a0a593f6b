//! `--add-reads`, `--add-exports`, `--add-opens` and their like that name nothing.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::finder::Site;
use bootlayer_modules::ignored::{Ignored, Skip};
use bootlayer_modules::origin::Origin;

use super::Context;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::{OptionKind, Setting};
use crate::text::nearest;

const UNNAMED: &str = "ALL-UNNAMED";

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    for Ignored { origin, what } in &cx.simulation.boot.ignored {
        let Some(setting) = cx.launch.setting(*origin) else { continue };
        let dead = Dead { cx, origin: *origin, setting };
        found.extend(match what {
            Skip::UnknownModule { option: "--patch-module", .. } => None,
            Skip::UnknownModule { module, .. } => Some(dead.unknown_module(module)),
            Skip::UnknownPackage { module, package, .. } => Some(dead.unknown_package(module, package)),
            Skip::MalformedGrant { item, option } => {
                let finding = dead.finding(item, format!("{option} passes over {item}"));
                Some(
                    finding
                        .marking(item, "not module/package")
                        .fix("write module/package, with spaces between several"),
                )
            }
            _ => None,
        });
    }
    for (origin, setting) in cx.launch.options(OptionKind::Other) {
        let names = setting
            .value
            .strip_prefix("--enable-native-access=")
            .into_iter()
            .flat_map(|names| names.split(','));
        for name in names
            .filter(|name| *name != UNNAMED && cx.jvm.boot_layer().configuration.find_own(name).is_none())
        {
            let finding = Dead { cx, origin, setting }.finding(
                name,
                format!("--enable-native-access names {name}, which is not in the boot layer"),
            );
            found.push(
                finding
                    .marking(name, "")
                    .fix(format!("name the module that calls native code, or {UNNAMED} for the class path")),
            );
        }
    }
    no_unnamed_code(cx, found);
}

struct Dead<'a, 's> {
    cx: &'a Context<'a, 's>,
    origin: Origin,
    setting: &'a Setting,
}

impl Dead<'_, '_> {
    fn finding(&self, subject: &str, message: String) -> Finding {
        Finding::new(
            code::OPTION_HAS_NO_EFFECT,
            Warning,
            format!("{},{subject}", self.setting.shown()),
            message,
        )
        .at(self.origin)
    }

    fn unknown_module(&self, name: &str) -> Finding {
        let (flag, value) = (self.setting.flag(), &self.setting.value);
        let is_source =
            value.split(['/', '=']).next() == Some(name) || self.setting.meaning == OptionKind::Declared;
        let removal = if is_source {
            Edit::Replace(self.origin, Vec::new())
        } else {
            Edit::ReplaceItem(self.origin, name.into(), Vec::new())
        };
        if let Some(module) = self.cx.simulation.boot.unlimited.find(name) {
            let finding = self
                .finding(name, format!("{flag} has no effect on {name}, which is not resolved"))
                .marking(name, "");
            return match module.site {
                Site::System => finding
                    .fix(format!("remove it, or add --add-modules {name} if the module is needed"))
                    .edit(removal),
                _ => finding.fix_by_adding(["--add-modules", name]),
            };
        }
        let finding = self
            .finding(name, format!("{flag} has no effect on {name}, since there is no such module"))
            .marking(name, "");
        let finding = finding.following_key(code::MODULE_NOT_FOUND, name);
        let modules = self.cx.jvm.boot_layer().configuration.modules().map(|module| module.name());
        match nearest(name, modules.chain((!is_source).then_some(UNNAMED))) {
            Some(near) if is_source => self.rewritten(finding, name, near),
            Some(near) => finding.fix_by_writing(name, near),
            None if is_source => finding.fix("remove it").edit(removal),
            None => finding
                .fix(format!("remove it, or name a resolved module, or {UNNAMED} for the class path"))
                .edit(removal),
        }
    }

    fn unknown_package(&self, module: &str, package: &str) -> Finding {
        let configuration = &self.cx.jvm.boot_layer().configuration;
        let message =
            format!("{} has no effect, since {module} has no package {package}", self.setting.flag());
        let finding = self.finding(package, message).marking(package, "");
        let item = format!("{module}/{package}");
        if let Some((real, _)) =
            package.split_once('=').filter(|_| self.setting.meaning == OptionKind::Declared)
        {
            return self.launcher_syntax(
                finding.marking(&item, "a manifest takes module/package alone"),
                module,
                real,
            );
        }
        if let Some(owner) = configuration.packages().owner(package) {
            let owner = self.cx.jvm.module(owner).name();
            return self.rewritten(
                finding.note(format!("{package} is in {owner}")),
                &item,
                &format!("{owner}/{package}"),
            );
        }
        let packages = || {
            configuration
                .find_own(module)
                .into_iter()
                .flat_map(|module| &module.descriptor().packages)
                .map(|name| &**name)
        };
        let class_package =
            package.rsplit_once('.').filter(|(_, last)| *last == "*" || last.starts_with(char::is_uppercase));
        let class_package = class_package.and_then(|(outer, _)| packages().find(|name| *name == outer));
        // A package that the JDK has dropped is often two letters from one that it keeps, which nobody meant to open.
        let is_slip =
            |near: &&str| strsim::osa_distance(package, near) == 1 || near.eq_ignore_ascii_case(package);
        match class_package.or_else(|| nearest(package, packages()).filter(is_slip)) {
            Some(near) => self.rewritten(finding, &item, &format!("{module}/{near}")),
            None => finding.fix_by_replacing(Vec::new()),
        }
    }

    /// The manifest can't be edited from the command line, but an option can stand in for it.
    fn launcher_syntax(&self, mut finding: Finding, module: &str, package: &str) -> Finding {
        let access =
            if self.setting.flag() == Access::Open.attribute() { Access::Open } else { Access::Export };
        let owner = self
            .cx
            .jvm
            .boot_layer()
            .configuration
            .find_own(module)
            .map(|module| ModuleOrUnnamed::Module(module.id));
        if owner.is_some_and(|owner| self.cx.jvm.grants(owner, package, access, ModuleOrUnnamed::Unnamed)) {
            finding.severity = Note;
        }
        let edit = Edit::Add(vec![access.option().into(), format!("{module}/{package}={UNNAMED}")]);
        finding.fix(format!("write {}: {module}/{package}", self.setting.flag())).edit(edit)
    }

    fn rewritten(&self, finding: Finding, old: &str, new: &str) -> Finding {
        finding.fix_by_replacing(self.setting.with_value(&self.setting.value.replacen(old, new, 1)))
    }
}

fn no_unnamed_code(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let Some(main) = cx
        .launch
        .boot
        .main_module
        .as_ref()
        .filter(|_| cx.inventory.own().all(|listed| listed.module.is_some()))
    else {
        return;
    };
    for (origin, setting) in
        cx.launch.options(OptionKind::AddOpens).chain(cx.launch.options(OptionKind::AddExports))
    {
        if let Some(package) = setting.value.strip_suffix("=ALL-UNNAMED") {
            let message = format!("{} gives {package} to the class path, which is empty", setting.flag());
            let finding = Finding::new(code::OPTION_HAS_NO_EFFECT, Note, setting.shown(), message)
                .at(origin)
                .marking(UNNAMED, "");
            found.push(finding.fix(format!("name the module that needs it, such as {}", main.value)));
        }
    }
}
