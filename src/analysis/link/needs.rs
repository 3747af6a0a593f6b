//! Weighing each absent library by what the jar that uses it declares, or shows by asking for it.

use std::cell::OnceCell;
use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Cause, ClassId};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::linking::LinkCause;
use bootlayer_modules::parallel;
use bootlayer_modules::source::Root;
use hashbrown::{HashMap, HashSet};

use super::declarations::{Declarations, Libraries, library_name};
use super::entries::OwnCode;
use super::findings::Context;
use super::graph::EntryKind;
use super::lookups::Matters;
use super::reach::RankedError;
use crate::finding::Reach;
use crate::known::known;
use crate::text::looks_like_a_class;

/// The application selects a back end if a fault lies no more steps than this from its own code.
const NEAR: usize = 3;
/// How many steps before a fault the code may lie that asks for its library by name.
const NEAR_PROBE: usize = 6;

/// Whether a jar needs a library, and the sentence that says how that is known.
#[derive(Debug)]
pub struct Need {
    pub is_optional: bool,
    /// Whether it is named as a Maven artifact that the launch lacks.
    pub is_artifact: bool,
    pub evidence: String,
}

/// A use of a library of which the launch has nothing.
struct Absence<'f> {
    /// The jar that uses it, and the package there.
    jar: &'f str,
    user: &'f str,
    class: &'f str,
}

struct Jars<'a, 'j> {
    cx: &'a Context<'a, 'j>,
    roots: Vec<&'a Root>,
    names: HashSet<String>,
    /// It takes reading every POM, which few launches come to.
    exclusions: OnceCell<HashSet<String>>,
}

/// An optional library becomes a note, and one that is needed a warning though no call was followed to it. So does
/// a look-up that a library makes for a feature of its own.
pub fn weigh(cx: &Context<'_, '_>, own: &OwnCode<'_>, faults: &mut [RankedError]) {
    let (declared, mut asked_for) = (declared_needs(cx, faults), HashMap::new());
    let is_quarkus = cx.simulation.layers.is_quarkus;
    for (fault, declared) in faults.iter_mut().zip(declared) {
        if is_quarkus && is_not_run_by_quarkus(cx, fault) {
            fault.reach = fault.reach.max(Reach::Guarded);
            continue;
        }
        let is_selected =
            fault.chain.iter().rev().take(NEAR + 1).any(|node| own.has(cx.classes.get(node.class)));
        if let Some(lookup) = fault.site.lookup.as_ref().filter(|_| fault.reach == Reach::Possible) {
            let is_own = fault.site.from.is_some_and(|from| own.has(cx.classes.get(from)));
            let matters = match lookup.matters {
                Matters::Always => is_own || fault.start < EntryKind::Implied,
                Matters::NearOwnCode => is_own || is_selected,
                Matters::InOwnCode => is_own,
                Matters::Seldom => false,
            };
            fault.reach = if matters { Reach::Possible } else { Reach::Guarded };
        }
        let may_be_optional = fault.reach == Reach::Possible && !is_selected;
        let Some(need) =
            declared.or_else(|| may_be_optional.then(|| asked_by_name(cx, fault, &mut asked_for))?)
        else {
            continue;
        };
        match (need.is_optional, fault.reach) {
            (true, Reach::Possible) if may_be_optional => fault.reach = Reach::Guarded,
            (true, Reach::Possible | Reach::Certain) => continue,
            (false, Reach::Guarded | Reach::Unreached) if !fault.site.guarded => {
                (fault.reach, fault.is_only_declared) = (Reach::Possible, true)
            }
            _ => {}
        }
        fault.need = Some(need);
    }
}

fn is_not_run_by_quarkus(cx: &Context<'_, '_>, fault: &RankedError) -> bool {
    let user =
        fault.site.from.map_or(fault.site.fault.class.to_string(), |from| cx.user(from, fault.site.method));
    known().not_run_by_quarkus.iter().any(|start| user.starts_with(start))
}

fn absence<'f>(cx: &'f Context<'_, '_>, fault: &'f RankedError) -> Option<Absence<'f>> {
    let LinkCause::Unloadable(error) = &fault.site.fault.cause else { return None };
    let absence = match &error.cause {
        Cause::NotFound => {
            let from = cx.classes.get(fault.site.from?);
            Absence { jar: from.place.root.location(), user: &from.package, class: &error.class }
        }
        Cause::MissingSupertype(class) => {
            Absence { jar: error.location.as_deref()?, user: package_of(&error.class), class }
        }
        _ => return None,
    };
    Some(absence).filter(|absence| !cx.load_errors.has_package(package_of(absence.class)))
}

/// For each fault, what the jar that uses the absent library declares of it.
fn declared_needs<'j>(cx: &Context<'_, 'j>, faults: &[RankedError]) -> Vec<Option<Arc<Need>>> {
    let absences = Vec::from_iter(faults.iter().map(|fault| absence(cx, fault)));
    let users: HashSet<&str> = absences.iter().flatten().map(|absence| absence.jar).collect();
    let roots = Vec::from_iter(cx.simulation.jvm().roots_to_link().into_iter().map(|(_, root)| root));
    let using = Vec::from_iter(roots.iter().copied().filter(|root| users.contains(root.location())));
    let read = parallel::map(&using, |root| Declarations::of(cx.simulation, root));
    let by_jar: HashMap<&str, Declarations> = using.iter().map(|root| root.location()).zip(read).collect();
    let names = roots.iter().map(|root| library_name(root.location())).collect();
    let (jars, mut known) = (Jars { cx, roots, names, exclusions: OnceCell::new() }, HashMap::new());
    let need = |&Absence { jar, user, class }: &Absence<'_>| {
        let declared = by_jar.get(jar)?.on(package_of(class), user, &jars)?;
        let (jar, verb) =
            (cx.simulation.brief(jar), if declared.is_optional { "can do without" } else { "needs" });
        let evidence = format!("the {} of {jar} says that it {verb} {}", declared.place, declared.library);
        Some(Arc::new(Need {
            is_optional: declared.is_optional,
            is_artifact: declared.is_artifact,
            evidence,
        }))
    };
    let needs = absences.iter().map(|absence| {
        let absence = absence.as_ref()?;
        known
            .entry((absence.jar, absence.user, package_of(absence.class)))
            .or_insert_with(|| need(absence))
            .clone()
    });
    needs.collect()
}

/// Library code that names a class in a string is built to run without it, even where the test of that is too
/// roundabout to follow. `asked_for` has the absent libraries that each class names.
fn asked_by_name(
    cx: &Context<'_, '_>,
    fault: &RankedError,
    asked_for: &mut HashMap<ClassId, HashSet<String>>,
) -> Option<Arc<Need>> {
    let library = cx.load_errors.library_of(absence(cx, fault)?.class);
    let libraries = |id| {
        let bytes = cx.classes.get(id).bytes().ok()?;
        let file = ClassFile::parse(&bytes).ok()?;
        let strings = file.pool().tags().filter_map(|(index, _)| file.pool().string(index));
        Some(
            strings
                .filter(|name| looks_like_a_class(name))
                .map(|name| cx.load_errors.library_of(&name).to_owned())
                .collect(),
        )
    };
    let mut near = fault.chain.iter().rev().take(NEAR_PROBE).map(|node| node.class);
    let asker = near.find(|&id| {
        asked_for.entry(id).or_insert_with(|| libraries(id).unwrap_or_default()).contains(library)
    })?;
    let evidence =
        format!("{} asks for {library} by name, as code does that can do without it", cx.user(asker, None));
    Some(Arc::new(Need { is_optional: true, is_artifact: false, evidence }))
}

impl Libraries for Jars<'_, '_> {
    fn has_jar(&self, artifact: &str) -> bool {
        self.names.contains(&library_name(&format!("{artifact}.jar")))
    }

    fn excludes(&self, artifact: &str) -> bool {
        let simulation = self.cx.simulation;
        let of_root = |root: &&Root| {
            let libraries = simulation.libraries_in(root);
            Vec::from_iter(
                libraries.iter().filter_map(|one| one.pom()).flat_map(|pom| pom.exclusions.clone()),
            )
        };
        let read = || parallel::map(&self.roots, of_root).into_iter().flatten().collect();
        self.exclusions.get_or_init(read).contains(artifact)
    }

    fn absent_library(&self, package: &str) -> Option<String> {
        let errors = &self.cx.load_errors;
        (!errors.has_package(package)).then(|| errors.library_of(&format!("{package}.Any")).to_owned())
    }
}
