//! The cause of each kind of fault, and its cure.

use bootlayer_modules::InternalName;
use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE, PUBLIC, STATIC};
use bootlayer_modules::define::{Class, ClassId, Denial};
use bootlayer_modules::linking::{LOADER_CONFLICT, LinkCause, LinkError, NameAndType};
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::source::Root;

use super::Context;
use crate::analysis::link::broken::{CLOSED, MISCONFIGURED};
use crate::analysis::link::scan::ErrorSite;
use crate::analysis::load_errors::SOUND_PROVIDER;
use crate::analysis::load_errors::other_releases::{OtherRelease, with_member};
use crate::finding::access::withheld;
use crate::finding::{Code, Edit, Finding, Severity, code};
use crate::launch::OptionKind;
use crate::simulation::copies::ClassCopy;
use crate::text::{some_of, without_root};

/// A finding whose severity is yet to come from its reach.
pub(super) fn finding(code: Code, subject: &str, message: String) -> Finding {
    Finding::new(code, Severity::Note, subject, message)
}

impl<'j> Context<'_, 'j> {
    pub(super) fn cause(&self, site: &ErrorSite) -> Finding {
        if let Some(lookup) = &site.lookup {
            return lookup.finding.clone();
        }
        let (fault, from) = (&*site.fault, site.from.map(|id| self.classes.get(id)));
        let (party, exception) =
            (from.map_or(ModuleOrUnnamed::Unnamed, Class::party), fault.throwable.exception);
        let what = || fault.member.as_ref().map(ToString::to_string).unwrap_or_default();
        let mismatch = |code, id: ClassId, complaint: String| {
            let class = self.classes.get(id);
            let message = format!("{} in {} {complaint}", class.dotted_name(), self.holder(class));
            self.cure_mismatch(finding(code, &class.dotted_name(), message), id, from, fault)
        };
        match &fault.cause {
            LinkCause::Unloadable(_) if exception == MISCONFIGURED => finding(
                code::SERVICE_PROVIDER_BROKEN,
                &fault.class,
                format!("the service provider {} is declared, and is not there", fault.class),
            )
            .fix("add its jar, or take it out of the service file"),
            LinkCause::Incompatible(_) if exception == MISCONFIGURED => finding(
                code::SERVICE_PROVIDER_BROKEN,
                &fault.class,
                format!("ServiceLoader can't make an instance of the provider {}", fault.class),
            )
            .fix(SOUND_PROVIDER),
            LinkCause::Unloadable(error) => self.load_errors.unloadable(error, party),
            &LinkCause::ClassDenied(id, Denial::NotPublic) => {
                mismatch(code::ACCESS_DENIED, id, "is not public".into())
            }
            &LinkCause::ClassDenied(id, denial) => {
                self.load_errors.denied(party, self.classes.get(id), denial)
            }
            &LinkCause::MemberMissing(id) => {
                let code = match exception {
                    "java.lang.NoSuchMethodError" => code::METHOD_MISSING,
                    "java.lang.NoSuchFieldError" => code::FIELD_MISSING,
                    _ => code::REFLECTED_MEMBER_MISSING,
                };
                let noun = if exception.contains("Field") { "field" } else { "method" };
                self.with_namesakes(mismatch(code, id, format!("has no {noun} {}", what())), id, fault)
            }
            &LinkCause::MemberDenied(id) if exception == CLOSED => {
                let class = self.classes.get(id);
                withheld(self.simulation, class.party(), &class.package, Access::Open, party)
            }
            &LinkCause::MemberDenied(id) => {
                mismatch(code::ACCESS_DENIED, id, format!("does not let its caller use {}", what()))
            }
            &LinkCause::Incompatible(id) => {
                mismatch(code::INCOMPATIBLE_CHANGE, id, self.how_it_differs(id, fault))
            }
            &LinkCause::Unimplemented(id) => {
                let (supertype, location) =
                    (self.classes.get(id), from.map(|class| self.location(class)).unwrap_or_default());
                let message = format!(
                    "{} in {} does not implement {} of {} in {}",
                    fault.class,
                    without_root(location),
                    what(),
                    supertype.dotted_name(),
                    self.holder(supertype)
                );
                let finding = finding(
                    code::METHOD_NOT_IMPLEMENTED,
                    &format!("{location},{}", supertype.dotted_name()),
                    message,
                );
                let finding = finding.fix(format!(
                    "use a version of {} that was compiled against {}",
                    without_root(location),
                    self.holder(supertype)
                ));
                site.from
                    .into_iter()
                    .fold(finding, |finding, receiver| self.prefer_copy(finding, receiver, fault))
            }
            LinkCause::Other => self.other(fault, from),
        }
    }

    fn other(&self, fault: &LinkError, from: Option<&Class<'j>>) -> Finding {
        let (class, message, location) =
            (&fault.class, &fault.throwable.message, from.map(|class| self.brief(class)).unwrap_or_default());
        match fault.throwable.exception {
            "java.lang.VerifyError" => finding(
                code::VERIFY_ERROR,
                class,
                format!("the verifier refuses {class} in {location}: {message}"),
            )
            .fix(format!("run {location} with the jars that it was compiled against, and check any tool that rewrites its classes")),
            LOADER_CONFLICT => self.twice_defined(class),
            MISCONFIGURED => finding(
                code::SERVICE_NOT_DECLARED,
                message,
                format!("{location} loads the service {class}, and does not declare it"),
            )
            .fix(format!("add `uses {class};` to its module-info.java")),
            _ => {
                let (user, runtime) = (from.map(|class| self.library(class)), self.simulation.runtime_name());
                let (user, name) = user.map_or_else(Default::default, |user| (user.to_string(), user.name.clone()));
                let method = fault.member.as_ref().map_or("", |member| &member.name);
                let message = format!("{user} calls {class}.{method}, which only throws on {runtime}");
                finding(code::JDK_METHOD_THROWS, &fault.target(), message)
                    .fix(format!("use a version of {name} that does not call it, or an older JDK"))
            }
        }
    }

    /// A class that several loaders define.
    pub fn twice_defined(&self, class: &str) -> Finding {
        let jvm = self.simulation.jvm();
        let mut copies = Vec::from_iter(self.definitions(class).into_iter().map(|id| self.classes.get(id)));
        copies.sort_by_key(|copy| copy.place.loader);
        let sources = copies
            .iter()
            .map(|copy| format!("by '{}' from {}", jvm.loader(copy.place.loader).name, self.brief(copy)));
        let is_below = |copy: &Class<'_>| {
            let mut parents =
                std::iter::successors(jvm.loader(copy.place.loader).parent, |&id| jvm.loader(id).parent);
            parents.any(|parent| copies.iter().any(|other| other.place.loader == parent))
        };
        let fix = match copies.iter().rfind(|copy| is_below(copy)) {
            Some(copy) => format!(
                "take {} out of {}, so that both use the parent loader's copy",
                copy.package,
                self.brief(copy)
            ),
            None => "keep one copy, in a loader that the others ask first".into(),
        };
        finding(code::LOADER_CONFLICT, class, format!("{class} is defined {}", some_of(sources, 4)))
            .fix(fix)
            .blaming(copies.iter().rev().map(|copy| copy.place.root.location()))
    }

    fn how_it_differs(&self, id: ClassId, fault: &LinkError) -> String {
        let class = self.classes.get(id);
        let members = |member: &NameAndType| if member.is_method() { &class.methods } else { &class.fields };
        let kind = if class.is(INTERFACE) {
            "an interface"
        } else if class.is(ABSTRACT) {
            "an abstract class"
        } else {
            "a class"
        };
        match fault
            .member
            .as_ref()
            .map(|member| (member, members(member).find(&member.name, &member.descriptor)))
        {
            Some((member, Some(found))) => {
                let how = if found.is(STATIC) {
                    "static"
                } else if found.is(ABSTRACT) {
                    "abstract"
                } else {
                    "not static"
                };
                format!(
                    "has changed since its caller was compiled: it is {kind}, and {} is {how}",
                    member.name
                )
            }
            _ => format!("has changed since its caller was compiled: it is {kind}"),
        }
    }

    /// The distinct classes that the loaders give for a dotted name.
    pub fn definitions(&self, class: &str) -> Vec<ClassId> {
        let mut all = Vec::new();
        for (loader, _) in self.simulation.jvm().loaders() {
            all.extend(
                self.classes.load(loader, InternalName::of_dotted(class)).ok().filter(|id| !all.contains(id)),
            );
        }
        all
    }

    fn holder(&self, class: &Class<'j>) -> String {
        if class.is_the_runtimes() { self.simulation.runtime_name() } else { self.brief(class).into() }
    }

    fn with_namesakes(&self, finding: Finding, id: ClassId, fault: &LinkError) -> Finding {
        let Some(wanted) = &fault.member else { return finding };
        let class = self.classes.get(id);
        let members = if wanted.is_method() { &class.methods } else { &class.fields }
            .iter()
            .filter(|member| member.name == wanted.name);
        let namesakes = some_of(members.map(|member| NameAndType::new(member.name, member.descriptor)), 3);
        if namesakes.is_empty() { finding } else { finding.note(format!("it has {namesakes}")) }
    }

    fn cure_mismatch(
        &self,
        finding: Finding,
        id: ClassId,
        from: Option<&Class<'j>>,
        fault: &LinkError,
    ) -> Finding {
        let (class, user) = (self.classes.get(id), from.map(|class| self.brief(class)).unwrap_or_default());
        let (release, runtime) = (self.simulation.release(), self.simulation.runtime_name());
        let supertypes = self.classes.supertypes(id);
        let mut of_jdk =
            supertypes.iter().map(|&id| self.classes.get(id)).filter(|class| class.is_the_runtimes());
        let missing = fault.member.as_ref().filter(|member| {
            matches!(fault.cause, LinkCause::MemberMissing(_))
                && (class.is_the_runtimes() || member.name != "<init>")
        });
        let other = missing
            .and_then(|member| of_jdk.find_map(|class| with_member(release, &class.dotted_name(), member)));
        let (finding, fix) = match (other, self.brief(class)) {
            (Some(OtherRelease::Newer(newer)), _) => (
                finding.note(format!(
                    "{user} was compiled against a newer JDK, as happens with -target in place of --release"
                )),
                format!("compile {user} with --release {release}, or run on JDK {newer}"),
            ),
            (Some(OtherRelease::Older(older)), _) => {
                (finding, format!("use a version of {user} that does without it, or run on JDK {older}"))
            }
            _ if class.is_the_runtimes() => {
                (finding, format!("use a version of {user} that supports {runtime}"))
            }
            (_, location) if location == user => (
                finding.note(format!("{user} holds classes from two different builds")),
                format!(
                    "replace the stale classes in {user}: build it from clean, and mend the calls that the compiler then refuses"
                ),
            ),
            (_, location) => {
                (finding, format!("use the version of {location} that {user} was compiled against"))
            }
        };
        self.prefer_copy(finding.fix(fix), id, fault)
    }

    /// Looks for a copy of the class, or of a supertype, that never loads and would do.
    fn prefer_copy(&self, finding: Finding, id: ClassId, fault: &LinkError) -> Finding {
        let is_missing = matches!(fault.cause, LinkCause::MemberMissing(_) | LinkCause::Unimplemented(_));
        let supertypes = self.classes.supertypes(id);
        let mut candidates = supertypes
            .iter()
            .copied()
            .take(if is_missing { usize::MAX } else { 1 })
            .map(|id| self.classes.get(id));
        let better = candidates.find_map(|class| {
            let entry = format!("{}.class", class.name);
            let copies = self.simulation.copies_of(&entry, QueryKind::Class);
            let would_do = |copy: &ClassCopy<'_>| {
                let (root, version) = copy.at();
                let bytes = (root.location() != class.place.root.location())
                    .then(|| root.source.read(&version.entry(&entry)).ok())
                    .flatten();
                bytes.is_some_and(|bytes| {
                    ClassFile::parse(&bytes).is_ok_and(|file| would_link(&file, class, fault))
                })
            };
            Some((class, copies.into_iter().find(would_do)?))
        });
        let Some((class, copy)) = better else { return finding };
        let (winner, loser) = (self.location(class), self.simulation.short(copy.at().0.location()));
        let finding = finding
            .note(format!(
                "the copy of {} in {loser} would do, but the one in {winner} is found first",
                class.dotted_name()
            ))
            .detail("shadowed", copy.at().0.location());

        let edits = match copy {
            ClassCopy::Placed(place)
                if [place, class.place]
                    .iter()
                    .all(|place| place.loader == LoaderId::APP && place.module.is_none()) =>
            {
                self.moving(OptionKind::ClassPath, place.root, class.place.root)
            }
            ClassCopy::Replaced(_, root, _) if !class.is_the_runtimes() => {
                self.moving(OptionKind::ModulePath, root, class.place.root)
            }
            _ => return finding,
        };
        Finding { edits: edits.unwrap_or_default(), ..finding }
            .blaming([winner, loser])
            .fix(format!("put {loser} before {winner}, or remove {winner}"))
    }

    /// Moves `loser` in front of the item of a path that brings `winner`.
    fn moving(&self, path: OptionKind, loser: &Root, winner: &Root) -> Option<Vec<Edit>> {
        let (origin, setting) = self.simulation.launch.options(path).last()?;
        let real = |item: &str| {
            self.simulation.setup.files.real(
                item.strip_suffix('*')
                    .map_or(item, |directory| if directory.is_empty() { "." } else { directory }),
            )
        };
        let names =
            |item: &&str, root: &Root| real(item).is_some_and(|path| path.as_os_str() == root.location());
        let holds = |item: &&str| {
            real(item).is_some_and(|path| std::path::Path::new(winner.location()).parent() == Some(&path))
        };
        let items = || setting.value.split(PATH_SEPARATOR);
        let anchor = items().find(|item| names(item, winner)).or_else(|| items().find(holds))?;
        let written = items().find(|item| names(item, loser));
        let moved = written.unwrap_or(self.simulation.short(loser.location()));
        let removal = written.map(|item| Edit::ReplaceItem(origin, item.into(), Vec::new()));
        Some(
            removal
                .into_iter()
                .chain([Edit::ReplaceItem(origin, anchor.into(), vec![moved.into(), anchor.into()])])
                .collect(),
        )
    }
}

/// Whether a copy differs from the class that loads in just what the reference stumbles over.
fn would_link(copy: &ClassFile<'_>, class: &Class<'_>, fault: &LinkError) -> bool {
    let Some(wanted) = &fault.member else {
        return (copy.access() ^ class.access) & (PUBLIC | INTERFACE | ABSTRACT) != 0;
    };
    let member = copy.fields().chain(copy.methods()).find(|member| {
        member.name() == wanted.name
            && (wanted.descriptor.is_empty() || member.descriptor() == wanted.descriptor)
    });
    let loaded = if wanted.is_method() { &class.methods } else { &class.fields }
        .find(&wanted.name, &wanted.descriptor);
    member.is_some_and(|member| match fault.cause {
        LinkCause::Unimplemented(_) => member.access() & ABSTRACT == 0,
        _ => loaded.is_none_or(|loaded| {
            loaded.access != member.access() || (copy.access() ^ class.access) & INTERFACE != 0
        }),
    })
}
