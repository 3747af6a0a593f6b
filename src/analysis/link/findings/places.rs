//! Classes, methods and chains of calls as findings name them.

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Class, ClassId};
use bootlayer_modules::source::class_entry;

use super::Context;
use crate::analysis::link::reach::RankedError;
use crate::analysis::link::scan::{ErrorSite, Node, Part};

impl<'j> Context<'_, 'j> {
    /// Whether a class is part of the runtime.
    pub fn is_the_runtimes(&self, id: ClassId) -> bool {
        self.classes.get(id).is_the_runtimes()
    }

    pub fn location(&self, class: &Class<'j>) -> &'j str {
        self.simulation.short(class.place.root.location())
    }

    pub fn user(&self, id: ClassId, method: Option<u16>) -> String {
        let class = self.classes.get(id);
        method.map_or_else(
            || class.dotted_name(),
            |index| format!("{}.{}", class.dotted_name(), class.methods.get(index.into()).name),
        )
    }

    /// A class's jar or directory, as a message names it.
    pub fn brief(&self, class: &Class<'j>) -> &'j str {
        self.simulation.brief(class.place.root.location())
    }

    /// The source file and the line of a site.
    pub fn source_line(&self, site: &ErrorSite) -> Option<(String, u16)> {
        let bytes = self.classes.get(site.from?).bytes().ok()?;
        let file = ClassFile::parse(&bytes).ok()?;
        let line = file.methods().nth(site.method?.into())?.code()?.line(site.offset.into())?;
        Some((file.source_file()?.into(), line))
    }

    /// The source of the last class on the way to a site that lies where the way starts, or in a directory. The line is
    /// that of the site, or else of the call that leads on.
    pub(super) fn own_source(&self, site: &ErrorSite, chain: &[Node]) -> Option<(String, u16)> {
        let root = |id| self.classes.get(id).place.root;
        let first = chain.first().map(|node| node.class).or(site.from)?;
        let is_own = |id| {
            std::ptr::eq(root(id), root(first))
                || root(id).source.as_jar().is_none() && !self.is_the_runtimes(id)
        };
        let path = |id, file: &str| {
            class_entry(&self.classes.get(id).package)
                .replace(".class", "/")
                .trim_start_matches('/')
                .to_owned()
                + file
        };
        if let Some(((file, line), id)) = self.source_line(site).zip(site.from.filter(|&id| is_own(id))) {
            return Some((path(id, &file), line));
        }
        let method_of = |node: &Node| if let Part::Method(index) = node.part() { Some(index) } else { None };
        let at = chain.iter().rposition(|node| is_own(node.class) && method_of(node).is_some())?;
        let (id, next) = (chain[at].class, chain.get(at + 1).map(|node| self.classes.get(node.class)));
        let bytes = self.classes.get(id).bytes().ok()?;
        let file = ClassFile::parse(&bytes).ok()?;
        let code = file.methods().nth(method_of(&chain[at])?.into())?.code()?;
        let leads_on = |offset: &u32| {
            let called = code.constant_use(*offset).and_then(|used| file.pool().member(used.index));
            called.zip(next).is_some_and(|(member, next)| *member.owner == *next.name)
        };
        let offset = (0..code.bytes().len() as u32).find(leads_on).unwrap_or(0);
        Some((path(id, &file.source_file()?), code.line(offset).unwrap_or(1)))
    }

    /// As a stack trace would have it, and the jar.
    pub(super) fn place(&self, id: ClassId, site: &ErrorSite) -> String {
        let class = self.classes.get(id);
        let source = || self.source_line(site).map(|(file, line)| format!("({file}:{line})"));
        let detail = match site.node.map(|node| node.part()) {
            Some(Part::Link) => ", which is verified even if it never runs,".into(),
            _ => source().unwrap_or_default(),
        };
        format!("{}{detail} in {}", self.user(id, site.method), self.brief(class))
    }

    pub fn chain(&self, nodes: &[Node]) -> Vec<String> {
        let step = |(at, node): (usize, &Node)| match node.part() {
            Part::Method(index) => Some(self.user(node.class, Some(index))),
            _ if at > 0 && at + 1 < nodes.len() => None,
            Part::Virtual(index) => Some(self.user(node.class, Some(index))),
            Part::Link | Part::Init | Part::Instance => Some(self.user(node.class, None)),
        };
        let mut steps: Vec<String> = nodes.iter().enumerate().filter_map(step).collect();
        steps.dedup();
        steps
    }

    /// Whether a run gets to a fault while it initialises the class of this dotted name.
    pub fn is_in_initializer(&self, fault: &RankedError, class: &str) -> bool {
        let mut nodes = fault.chain.iter().chain(&fault.site.node);
        nodes.any(|node| {
            let initializes = !matches!(node.part(), Part::Method(index) | Part::Virtual(index) if self.classes.get(node.class).methods.get(index.into()).name != "<clinit>");
            initializes && self.classes.get(node.class).dotted_name() == class
        })
    }
}
