//! What reachable code asks for besides classes, and does not get: resources, native libraries and providers.

mod jdk_changes;
mod jdk_providers;
mod logging;
mod merging;
mod natives;
mod providers;
mod resources;

use std::sync::{Arc, OnceLock};

use bootlayer_modules::InternalName;
use bootlayer_modules::define::{Class, ClassId};
use bootlayer_modules::linking::{LinkCause, LinkError};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::Root;

use super::catching::ThrowableKinds;
use super::entries::{OwnCode, StartingPoints};
use super::findings::Context;
use super::graph::{Graph, Subtypes};
pub use super::scan::{Asked, Request, ResultUse};
use super::scan::{ErrorSite, Lookup, Node, Part};
use super::services::Provider;
use crate::finding::{Code, Finding, Reach, Severity};

const NULL_POINTER: &str = "java.lang.NullPointerException";

/// Where a failed look-up is worth a warning. Libraries look for much that they can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Matters {
    Always,
    NearOwnCode,
    InOwnCode,
    Seldom,
}

/// A look-up that finds nothing in this launch.
#[derive(Debug)]
pub struct FailedLookup {
    pub request: Request,
    /// Its cause and cure.
    pub finding: Finding,
    pub matters: Matters,
    /// What a run throws, if it does.
    pub exception: Option<&'static str>,
    pub kind: ThrowableKinds,
}

/// A failure, before it is tied to its request.
struct Failure {
    finding: Finding,
    matters: Matters,
    exception: Option<&'static str>,
    /// Whether a handler for the exception shows that the code is ready for this.
    can_be_expected: bool,
}

impl Failure {
    fn throwing(exception: &'static str, finding: Finding, matters: Matters) -> Option<Self> {
        Some(Self { finding, matters, exception: Some(exception), can_be_expected: true })
    }

    fn unexpected(exception: Option<&'static str>, finding: Finding, matters: Matters) -> Option<Self> {
        Some(Self { finding, matters, exception, can_be_expected: false })
    }
}

fn warning(code: Code, subject: &str, message: String) -> Finding {
    Finding::new(code, Severity::Warning, subject, message).reached(Reach::Possible)
}

/// Judges requests against one launch.
pub struct Lookups<'a, 'j> {
    cx: &'a Context<'a, 'j>,
    graph: &'a Graph<'a, 'j>,
    own: &'a OwnCode<'a>,
    table: &'a StartingPoints,
    providers: &'a [Provider],
    /// The look-ups that a run can get to.
    reached: Vec<(ClassId, &'a Lookup)>,
    has_entries: bool,
    /// The files of the application that are no classes.
    other_files: OnceLock<Vec<(&'j Root, String)>>,
    subtypes: OnceLock<Subtypes>,
}

impl<'a, 'j> Lookups<'a, 'j> {
    pub(super) fn new(
        cx: &'a Context<'a, 'j>,
        graph: &'a Graph<'a, 'j>,
        own: &'a OwnCode<'a>,
        table: &'a StartingPoints,
        providers: &'a [Provider],
        has_entries: bool,
    ) -> Self {
        let asking = graph.scans.sorted(cx.classes, |one| !one.lookups.is_empty());
        let all = asking.into_iter().flat_map(|one| one.lookups.iter().map(|lookup| (one.id, lookup)));
        let reached =
            all.filter(|(id, lookup)| !has_entries || graph.reaches(Part::Method(lookup.method).of(*id)));
        Self {
            cx,
            graph,
            own,
            table,
            providers,
            reached: reached.collect(),
            has_entries,
            other_files: OnceLock::new(),
            subtypes: OnceLock::new(),
        }
    }

    /// The places where a look-up fails.
    pub(super) fn failures(&self) -> impl Iterator<Item = ErrorSite> {
        self.reached.iter().filter_map(|&(id, lookup)| {
            let site = self.site(Some(id), &lookup.request, lookup.result)?;
            Some(ErrorSite {
                method: Some(lookup.method),
                node: Some(Part::Method(lookup.method).of(id)),
                offset: lookup.offset,
                guarded: lookup.guards.meets(site.kind()),
                ..site
            })
        })
    }

    /// The failure of a request that the code of `caller`, or else of the class path, makes.
    pub fn site(&self, caller: Option<ClassId>, request: &Request, result: ResultUse) -> Option<ErrorSite> {
        let class = caller.map(|id| self.cx.classes.get(id));
        let Failure { finding, matters, exception, can_be_expected } = match request {
            Request::Resource(asked, name) => self.resource(class, asked, name, result),
            Request::Bundle(name) => self.bundle(class, name),
            Request::NativeLibrary(name) => self.native_library(name),
            Request::Service(service) => self.service(class, service, result),
            Request::Driver(subprotocol) => self.driver(class, subprotocol.as_deref()),
            Request::Facility(facility, name) => self.facility(*facility, name, result),
            Request::Cast(asked) => self.cast(class, asked),
            Request::ClassReader(newest) => self.class_reader(class?, *newest),
        }?;
        let kind =
            exception.filter(|_| can_be_expected).map_or(ThrowableKinds::UNEXPECTED, ThrowableKinds::of);
        let about = finding.class.clone().or(class.map(Class::dotted_name)).unwrap_or_default();
        let fault =
            LinkError::new(&about, exception.unwrap_or_default(), finding.subject.clone(), LinkCause::Other);
        let lookup = FailedLookup { request: request.clone(), finding, matters, exception, kind };
        Some(ErrorSite { lookup: Some(Arc::new(lookup)), ..ErrorSite::of_class(caller, None, fault) })
    }

    /// What is amiss whoever asks: damage from merging jars, and a logging back end of the wrong generation.
    pub fn of_whole_launch(&self) -> Vec<Finding> {
        [self.unlisted_classes(), self.lost_overlays(), self.logging_bindings()].concat()
    }

    fn runs(&self, node: Node) -> bool {
        !self.has_entries || self.graph.runs(node)
    }

    fn loader_of(&self, caller: Option<&Class<'_>>) -> LoaderId {
        caller.map_or(self.cx.simulation.application_loader(), |class| class.place.loader)
    }

    /// The class of a dotted or internal name, as `caller` sees it.
    fn load(&self, caller: Option<&Class<'_>>, name: &str) -> Option<ClassId> {
        self.cx.classes.load(self.loader_of(caller), InternalName::of_dotted(name)).ok()
    }

    /// The loader that answers for whom code asks.
    fn loader_asked(&self, caller: Option<&Class<'_>>, asked: &Asked) -> Option<LoaderId> {
        match asked {
            Asked::Class(name) | Asked::LoaderOf(name) => {
                Some(self.cx.classes.get(self.load(caller, name)?).place.loader)
            }
            _ if self.cx.simulation.launch.system_loader.is_some() => None,
            Asked::SystemLoader => Some(LoaderId::APP),
            // Containers make their own loader the context's.
            Asked::ContextLoader => Some(self.loader_of(caller).max(self.loader_of(None))),
        }
    }

    /// The application's files whose name, without its directory, is wanted.
    fn files_named(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &(&'j Root, String)> {
        let list = || {
            let roots = self.cx.classes.jvm().roots_to_link().into_iter();
            let of_root = |(_, root): (_, &'j Root)| {
                let others = root.names().into_iter().filter(|name| !name.ends_with(".class"));
                others.map(move |name| (root, name.into_owned()))
            };
            roots.flat_map(of_root).collect()
        };
        let all = self.other_files.get_or_init(list).iter();
        all.filter(move |(_, entry)| is_wanted(entry.rsplit('/').next().unwrap_or_default()))
    }

    fn brief<'r>(&self, root: &'r Root) -> &'r str {
        self.cx.simulation.brief(root.location())
    }
}
