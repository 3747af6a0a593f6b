//! The pass over a method's instructions.

use std::sync::Arc;

use bootlayer_modules::classfile::access::{ABSTRACT, FINAL, PRIVATE};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::verifier::ConstantOffsets;
use bootlayer_modules::classfile::{ClassFile, Code, ConstantUse, Member, MethodHandle, tag};
use bootlayer_modules::linking::{LinkCause, LinkError, Linker, Resolver, Target, opcode_of_handle};
use fixedbitset::FixedBitSet;

use super::jdk_uses::PreviousInstruction;
use super::lookups::{LOCALE, URL_LOADER};
use super::{ClassScan, Condition, Edge, ErrorSite, MethodScan, Node, Part, Scanner};
use crate::analysis::link::catching::{Guards, ThrowableKinds};
use crate::analysis::link::jdk::names_the_platform;

/// Methods that code calls by reflection to add classes or access to a running JVM.
const BACK_DOORS: [&[u8]; 8] = [
    b"addURL",
    b"appendToClassPathForInstrumentation",
    b"defineClass",
    b"implAddExports",
    b"implAddExportsToAllUnnamed",
    b"implAddOpens",
    b"implAddOpensToAllUnnamed",
    b"implAddReads",
];

/// The state of scanning one class.
pub struct CodeScanner<'p, 'a, 'j> {
    pub scanner: &'p Scanner<'p, 'j>,
    pub linker: &'a Linker<'a, 'j>,
    pub resolver: Resolver<'a, 'j>,
    pub out: &'p mut ClassScan,
    pub edges: Vec<Edge>,
    /// The constants whose use of the JDK needs no second look, members' descriptors among them.
    pub ordinary: FixedBitSet,
    pub method_scan: MethodScan,
    pub guards: Guards,
    pub offset: u32,
    pub reflects: bool,
    pub looks_up: bool,
}

/// Whether a jump tests the value that an instruction has left, perhaps by way of a local or against a number.
#[inline]
fn is_tested(code: &Code<'_>, next: u32, opcode: u8) -> bool {
    let is_test = |opcode| matches!(opcode, IFEQ..=IF_ICMPLE | IFNULL | IFNONNULL);
    let is_static = matches!(opcode, GETSTATIC | INVOKESTATIC);
    let passes_on = |opcode| match opcode {
        ISTORE | ISTORE_0..=ISTORE_3 | ILOAD | ILOAD_0..=ILOAD_3 => true,
        ASTORE | ASTORE_0..=ASTORE_3 | ICONST_M1..=ICONST_5 | BIPUSH => is_static,
        _ => false,
    };
    match code.bytes().get(next as usize) {
        Some(&after) if passes_on(after) => {
            code.instructions_from(next).take(4).any(|one| is_test(one.opcode))
        }
        after => after.is_some_and(|&after| is_test(after)),
    }
}

/// The method that holds the code of the lambda which a call site makes.
pub fn lambda_body<'a>(resolver: &Resolver<'a, '_>, call_site: u16) -> Option<MethodHandle<'a>> {
    let pool = resolver.file.pool();
    let bootstrap = resolver.bootstraps.get(usize::from(pool.typed_name(call_site)?.0))?;
    (pool.method_handle(bootstrap.handle)?.member.owner == "java/lang/invoke/LambdaMetafactory")
        .then_some(())?;
    pool.method_handle(bootstrap.arguments().nth(1)?)
}

impl<'p, 'a, 'j> CodeScanner<'p, 'a, 'j> {
    pub fn new(
        scanner: &'p Scanner<'p, 'j>,
        linker: &'a Linker<'a, 'j>,
        file: &'a ClassFile<'a>,
        edges: Vec<Edge>,
        out: &'p mut ClassScan,
    ) -> Self {
        let ordinary = FixedBitSet::with_capacity(file.pool().count().into());
        Self {
            scanner,
            linker,
            resolver: Resolver::new(linker, file),
            out,
            edges,
            ordinary,
            method_scan: MethodScan::default(),
            guards: Guards::default(),
            offset: 0,
            reflects: false,
            looks_up: false,
        }
    }

    pub fn method(&mut self, method: Member<'_>, offsets: &mut ConstantOffsets) {
        (self.method_scan, self.reflects) = (MethodScan::default(), false);
        self.looks_up = method.name_bytes() == b"<init>" && self.resolver.class.name.ends_with("ClassReader");
        if let Some(code) = method.code() {
            self.guards = Guards::of(&code, self.resolver.file.pool());
            let offsets = offsets.of_method(self.position().into(), &code);
            self.instructions(method, &code, offsets);
            if self.reflects {
                self.follow_reflection(method, &code);
            }
            if self.looks_up {
                self.find_lookups(method, &code);
            }
            self.method_scan.has_guards = !self.guards.is_empty();
            self.method_scan.may_never_return |= code.bytes().last() == Some(&ATHROW)
                && !code.instructions().any(|one| matches!(one.opcode, IRETURN..=RETURN));
        }
        self.out.methods.push(MethodScan { edges_end: self.edges.len() as u32, ..self.method_scan });
    }

    pub fn position(&self) -> u16 {
        self.out.methods.len() as u16
    }

    fn instructions(&mut self, method: Member<'_>, code: &Code<'_>, offsets: &[u32]) {
        let initializes = method.name_bytes().starts_with(b"<");
        for ConstantUse { offset, opcode, index, next } in
            offsets.iter().filter_map(|&offset| code.constant_use(offset))
        {
            self.offset = offset;
            let before = PreviousInstruction(Some((code, offset)));
            match self.resolver.instruction(opcode, index, initializes) {
                Ok(target) => {
                    let asks = self.target(opcode, index, target, before);
                    if let Some(asks) = asks.filter(|_| is_tested(code, next, opcode)) {
                        self.out.conditions.push(Condition { method: self.position(), asks });
                    }
                }
                Err(fault) if self.resolver.is_unused_bridge(method, opcode, &fault) => {}
                Err(fault) => self.fail(fault, false),
            }
        }
    }

    pub fn fail(&mut self, fault: Arc<LinkError>, is_doubtful: bool) {
        let (id, guarded) =
            (self.out.id, self.guards.at(self.offset).meets(ThrowableKinds::thrown_by(&fault)));
        if let LinkCause::ClassDenied(class, _) = fault.cause {
            self.note_class(class);
        }
        self.method_scan.probes |= guarded;
        let (method, node) = (Some(self.position()), Some(Part::Method(self.position()).of(id)));
        self.out.sites.push(ErrorSite {
            from: Some(id),
            method,
            node,
            offset: self.offset as u16,
            fault,
            guarded,
            is_doubtful,
            lookup: None,
        });
    }

    #[inline]
    pub fn edge(&mut self, to: Node) {
        // Without a starting point, calls are followed only to see which of them probe or fail.
        if !self.scanner.has_entries && !matches!(to.part(), Part::Method(_)) {
            return;
        }
        self.edges.push(Edge { to, offset: self.offset as u16, guards: self.guards.at(self.offset) });
    }

    /// Notes what an instruction that links leads to, and gives what it asks if a jump could test the answer.
    #[inline(always)]
    fn target(
        &mut self,
        opcode: u8,
        index: u16,
        target: Target,
        before: PreviousInstruction<'_>,
    ) -> Option<Node> {
        let (classes, pool) = (self.scanner.classes, self.resolver.file.pool());
        let (member, owner) = match target {
            Target::Member(member, owner) => (member, owner),
            Target::Class(id) => {
                if !self.ordinary.put(index.into()) {
                    self.note_class(id);
                }
                self.looks_up |= opcode == CHECKCAST
                    && classes.get(id).is_the_runtimes()
                    && &*classes.get(id).name == URL_LOADER;
                if opcode == NEW && !classes.get(id).is_the_runtimes() {
                    self.edge(Part::Instance.of(id));
                }
                return None;
            }
            Target::Nothing => {
                self.without_target(opcode, index, before);
                return None;
            }
        };
        if matches!(opcode, LDC | LDC_W) {
            return self.handle(pool.method_handle(index)?);
        }
        let declarer = classes.get(member.class);
        let is_call = matches!(opcode, INVOKEVIRTUAL..=INVOKEINTERFACE);
        let is_virtual = matches!(opcode, INVOKEVIRTUAL | INVOKEINTERFACE)
            && !member.is(PRIVATE | FINAL)
            && !declarer.is(FINAL);
        if declarer.is_the_runtimes() {
            if !self.ordinary.contains(index.into()) {
                self.note_class(owner);
                let is_locale = opcode == GETSTATIC && &*declarer.name == LOCALE;
                self.looks_up |= is_locale;
                let is_special = is_locale || is_call && self.jdk_call(member, before);
                self.ordinary.set(index.into(), !is_special);
            }
            if is_virtual && declarer.is(ABSTRACT) {
                self.edge(Part::Virtual(member.index).of(member.class));
            }
            return None;
        }
        if matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC) && member.class != self.out.id {
            self.edge(Part::Init.of(member.class));
        }
        let node = match opcode {
            _ if !is_call => return Some(Part::Init.of(member.class)),
            _ if is_virtual => Part::Virtual(member.index).of(member.class),
            INVOKESPECIAL => {
                let member = self.resolver.special(member, owner);
                Part::Method(member.index).of(member.class)
            }
            _ => Part::Method(member.index).of(member.class),
        };
        self.edge(node);
        Some(Part::Method(member.index).of(member.class))
    }

    fn without_target(&mut self, opcode: u8, index: u16, before: PreviousInstruction<'_>) {
        let pool = self.resolver.file.pool();
        match pool.tag(index) {
            tag::STRING if self.scanner.has_entries => {
                let text = pool.string_bytes(index).unwrap_or_default();
                self.method_scan.halts |= BACK_DOORS.contains(&text);
                self.method_scan.probes |= names_the_platform(text);
            }
            tag::INVOKE_DYNAMIC => {
                let Some(body) = lambda_body(&self.resolver, index) else { return };
                self.handle(body);
                let made = pool.dynamic(index).and_then(|site| {
                    let name = site.descriptor.rsplit_once(")L")?.1.strip_suffix(';')?;
                    self.linker.load(name).ok()
                });
                if let Some(interface) = made.filter(|&id| !self.scanner.classes.get(id).is_the_runtimes()) {
                    self.edge(Part::Instance.of(interface));
                }
            }
            // The runtime is described without members.
            tag::METHODREF | tag::INTERFACE_METHODREF | tag::FIELDREF => {
                let Some(reference) = pool.member(index) else { return };
                if let Ok(Target::Class(owner)) = self.resolver.constant(reference.owner_index) {
                    self.note_class(owner);
                }
                if opcode >= INVOKEVIRTUAL {
                    self.call_by_name(&reference.owner, &reference.name, &reference.descriptor, before);
                }
            }
            _ => {}
        }
    }

    /// A method handle is taken to be called where it is made.
    #[inline(never)]
    fn handle(&mut self, handle: MethodHandle<'_>) -> Option<Node> {
        const NEW_INVOKE_SPECIAL: u8 = 8;
        let (opcode, index) = (opcode_of_handle(handle.kind), handle.member_index);
        let target = self.resolver.instruction(opcode, index, true).ok()?;
        if let (NEW_INVOKE_SPECIAL, Target::Member(_, owner)) = (handle.kind, target) {
            self.edge(Part::Instance.of(owner));
        }
        let first = self.out.sites.len();
        self.target(opcode, index, target, PreviousInstruction(None));
        self.out.sites[first..].iter_mut().for_each(|site| site.is_doubtful = true);
        None
    }
}
