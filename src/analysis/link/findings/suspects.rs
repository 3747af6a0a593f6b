//! Which library a fault lies in: the one that its user did not expect, or the user itself if that is the odd one out.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use bootlayer_modules::define::{Cause, Class, ClassId, Denial};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::linking::LinkCause;
use bootlayer_modules::source::class_entry;
use hashbrown::{HashMap, HashSet};

use super::Context;
use crate::analysis::link::reach::RankedError;
use crate::analysis::link::scan::ErrorSite;
use crate::analysis::link::{CLOSED, MISCONFIGURED};
use crate::analysis::load_errors::Neighbours;
use crate::simulation::libraries::{Library, compare};

/// Code of one library that does not link against one of some others.
pub struct Mismatch {
    pub user: Arc<Library>,
    /// Those that may have had what it needs, the likeliest first.
    pub suspects: Vec<Arc<Library>>,
    pub trace: Trace,
}

/// What leads to the suspects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    /// They have the class, in another form.
    Class,
    /// They have other classes of its package. A jar that shares the package may as well be absent.
    Package,
    /// They have the packages around it.
    Surroundings,
}

/// The library to change, and the one that it does not fit.
pub struct Blame {
    pub culprit: Arc<Library>,
    pub other: Arc<Library>,
    /// Whether the culprit is the one whose code fails.
    pub is_user: bool,
}

/// What all the faults of a launch say of its libraries. Each is known by its address.
#[derive(Default)]
pub struct Evidence {
    pub all: Vec<Arc<Library>>,
    /// For each library, those whose code does not link against it.
    complaints: HashMap<usize, HashSet<usize>>,
    /// Those that are older than one of those was built against.
    too_old: HashSet<usize>,
}

fn address(library: &Arc<Library>) -> usize {
    Arc::as_ptr(library).addr()
}

impl<'j> Context<'_, 'j> {
    pub fn library(&self, class: &Class<'j>) -> Arc<Library> {
        self.simulation.library_at(class.place.root, &class.package)
    }

    /// Weighs all faults, so that the blame for one can rest on the others.
    pub fn learn_from(&self, faults: &[RankedError]) {
        let (mut evidence, mut seen) = (Evidence::default(), HashSet::new());
        let root = |site: &ErrorSite| site.from.map(|from| self.classes.get(from).place.root.location());
        let sites = faults.iter().map(|fault| &fault.site).filter(|site| !site.guarded);
        let distinct = sites.filter(|site| {
            let target = site.fault.absent_class().map_or(&*site.fault.class, package_of);
            seen.insert((root(site), target))
        });
        for Mismatch { user, suspects, trace } in distinct.filter_map(|site| self.mismatch(site)) {
            for suspect in &suspects {
                if trace == Trace::Class {
                    evidence.complaints.entry(address(suspect)).or_default().insert(address(&user));
                }
                evidence
                    .too_old
                    .extend(standing(suspect, &user).filter(|order| order.is_lt()).map(|_| address(suspect)));
            }
        }
        if !evidence.complaints.is_empty() || !evidence.too_old.is_empty() {
            evidence.all = self.simulation.libraries();
        }
        let _ = self.evidence.set(evidence);
    }

    /// The library whose code has the fault.
    pub(super) fn user_of(&self, site: &ErrorSite) -> Option<Arc<Library>> {
        match &site.fault.cause {
            LinkCause::Unloadable(error) if error.cause != Cause::NotFound => {
                let (loader, _) = error.home?;
                let place = self.classes.jvm().find_class_file(loader, &class_entry(&error.class))?;
                Some(self.simulation.library_at(place.root, package_of(&error.class)))
            }
            _ => Some(self.library(self.classes.get(site.from?))),
        }
    }

    pub(super) fn mismatch(&self, site: &ErrorSite) -> Option<Mismatch> {
        let fault = &*site.fault;
        (site.lookup.is_none() && ![CLOSED, MISCONFIGURED].contains(&fault.throwable.exception))
            .then_some(())?;
        let of = |ids: &[ClassId]| {
            let classes = ids.iter().map(|&id| self.classes.get(id)).filter(|class| !class.is_the_runtimes());
            Vec::from_iter(classes.map(|class| self.library(class)))
        };
        let is_inherited = fault
            .member
            .as_ref()
            .is_some_and(|member| member.name != "<init>" && !member.descriptor.is_empty());
        let (mut suspects, trace) = match (&fault.cause, fault.absent_class()) {
            (_, Some(name)) => {
                let library = |root| self.simulation.library_at(root, package_of(name));
                match self.load_errors.neighbours(name) {
                    Neighbours::None => return None,
                    _ if !self.load_errors.is_nowhere(name) => return None,
                    Neighbours::Renamed(_, root) => (vec![library(root)], Trace::Class),
                    Neighbours::InPackage(roots) => {
                        (roots.into_iter().map(library).collect(), Trace::Package)
                    }
                    Neighbours::Around(root) => (vec![library(root)], Trace::Surroundings),
                }
            }
            (LinkCause::Unloadable(error), _) => match error.cause {
                Cause::Incompatible(id) | Cause::Inaccessible(id, Denial::NotPublic) => {
                    (of(&[id]), Trace::Class)
                }
                _ => return None,
            },
            (&LinkCause::MemberMissing(id), _) if is_inherited => {
                (of(&self.classes.supertypes(id)), Trace::Class)
            }
            (
                &(LinkCause::MemberMissing(id)
                | LinkCause::MemberDenied(id)
                | LinkCause::Incompatible(id)
                | LinkCause::Unimplemented(id)
                | LinkCause::ClassDenied(id, Denial::NotPublic)),
                _,
            ) => (of(&[id]), Trace::Class),
            _ => (of(&self.classes.supertypes(fault.unassignable?)), Trace::Class),
        };
        let (user, mut seen) = (self.user_of(site)?, HashSet::new());
        // A library of just the version that was expected is not the cause.
        let is_as_expected = |suspect: &Library| {
            user.built_against(suspect).is_some_and(|version| suspect.version.as_deref() == Some(version))
        };
        suspects.retain(|suspect| {
            !Arc::ptr_eq(suspect, &user) && !is_as_expected(suspect) && seen.insert(address(suspect))
        });
        (!suspects.is_empty()).then_some(Mismatch { user, suspects, trace })
    }

    /// None if nothing says that a library is of the wrong version, and a jar may as well be absent.
    pub(super) fn blame(&self, Mismatch { user, suspects, trace }: &Mismatch) -> Option<Blame> {
        let evidence = self.evidence.get()?;
        let is_odd = |library: &Arc<Library>| {
            let of_family = library.version_of_family(&evidence.all);
            evidence.has_other_scala(library)
                || of_family.is_some_and(|version| library.version.as_deref() != Some(version))
        };
        let suspicion =
            |library: &Arc<Library>| (is_odd(library), evidence.too_old.contains(&address(library)));
        let complaints = |library| evidence.complaints.get(&address(library)).map_or(0, HashSet::len);
        let suspect = suspects.iter().min_by_key(|one| Reverse((suspicion(one), complaints(one))))?;
        let differs = standing(suspect, user).is_some_and(Ordering::is_ne);
        let is_user = user.is_jar() && suspicion(user) > suspicion(suspect) && (is_odd(user) || differs);
        let fails_on_more =
            evidence.complaints.get(&address(suspect)).is_some_and(|users| users.contains(&address(user)));
        let has_cause = match trace {
            Trace::Class => true,
            Trace::Package => is_user || differs || suspicion(suspect) != (false, false) || fails_on_more,
            Trace::Surroundings => {
                is_user && differs
                    || is_odd(suspect)
                    || standing(suspect, user).is_some_and(Ordering::is_lt)
                    || fails_on_more
            }
        };
        let (culprit, other) = if is_user { (user, suspect) } else { (suspect, user) };
        (has_cause).then(|| Blame { culprit: culprit.clone(), other: other.clone(), is_user })
    }
}

/// How a library's version stands to the one that `user` was built against.
pub fn standing(library: &Library, user: &Library) -> Option<Ordering> {
    Some(compare(library.version.as_ref()?, user.built_against(library)?))
}

impl Evidence {
    /// The Scala that most jars are built for.
    pub fn usual_scala(&self) -> Option<&str> {
        let versions = || self.all.iter().filter_map(|library| library.scala_version());
        // Of two that are as common, the one that the Scala library has counts.
        let has_library = |version| {
            self.all.iter().any(|one| one.name == "scala-library" && one.scala_version() == Some(version))
        };
        versions().max_by_key(|&version| {
            (versions().filter(|&other| other == version).count(), has_library(version))
        })
    }

    pub fn has_other_scala(&self, library: &Library) -> bool {
        library.scala_version().is_some_and(|own| self.usual_scala().is_some_and(|usual| usual != own))
    }
}
