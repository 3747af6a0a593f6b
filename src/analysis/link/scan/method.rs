//! The pass over a method's instructions.

use std::sync::Arc;

use bootlayer_modules::classfile::access::{ABSTRACT, BRIDGE, FINAL, PRIVATE};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::verifier::ConstantOffsets;
use bootlayer_modules::classfile::{ClassFile, Code, ConstantUse, Member, MethodHandle, tag};
use bootlayer_modules::linking::{LinkCause, LinkError, Linker, Resolver, Target, opcode_of_handle};
use fixedbitset::FixedBitSet;

use super::jdk_uses::PreviousInstruction;
use super::{ClassScan, Condition, Edge, ErrorSite, MethodScan, Node, Part, Scanner};
use crate::analysis::link::catching::{Guards, ThrowableKinds};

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
    /// What the method has probed for, and from which offset on.
    pub probed: Vec<(u32, ThrowableKinds)>,
    pub offset: u32,
    pub reflects: bool,
}

fn is_test(opcode: u8) -> bool {
    matches!(opcode, IFEQ | IFNE | IFNULL | IFNONNULL)
}

fn moves_int(opcode: u8) -> bool {
    matches!(opcode, ISTORE | ISTORE_0..=ISTORE_3 | ILOAD | ILOAD_0..=ILOAD_3)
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
            probed: Vec::new(),
            offset: 0,
            reflects: false,
        }
    }

    pub fn method(&mut self, method: Member<'_>, offsets: &mut ConstantOffsets) {
        (self.method_scan, self.reflects) = (MethodScan::default(), false);
        self.probed.clear();
        if let Some(code) = method.code() {
            let (first_edge, first_site) = (self.edges.len(), self.out.sites.len());
            let first_condition = self.out.conditions.len();
            self.guards = Guards::of(&code, self.resolver.file.pool());
            let offsets = offsets.of_method(self.position().into(), &code);
            self.instructions(&code, offsets, method.name_bytes().starts_with(b"<"));
            if self.reflects {
                self.follow_reflection(method, &code);
            }
            // javac writes such bridges to abstract methods for subclasses to override, as in Guava.
            if !self.scanner.has_entries && method.access() & BRIDGE != 0 && self.resolver.class.is(ABSTRACT)
            {
                let is_abstract_call =
                    |site: &mut ErrorSite| site.fault.throwable.exception == "java.lang.AbstractMethodError";
                self.out.sites.extract_if(first_site.., is_abstract_call).for_each(drop);
            }
            if !self.scanner.has_entries && self.out.sites.len() == first_site {
                self.out.conditions.truncate(first_condition);
            }
            for &(offset, kinds) in &self.probed {
                let edges =
                    self.edges[first_edge..].iter_mut().filter(|edge| u32::from(edge.offset) > offset);
                edges.for_each(|edge| edge.guards = edge.guards.with(kinds));
                let sites =
                    self.out.sites[first_site..].iter_mut().filter(|site| u32::from(site.offset) > offset);
                sites.for_each(|site| site.guarded |= kinds.meets(ThrowableKinds::thrown_by(&site.fault)));
            }
        }
        self.out.methods.push(MethodScan { edges_end: self.edges.len() as u32, ..self.method_scan });
    }

    pub fn position(&self) -> u16 {
        self.out.methods.len() as u16
    }

    fn instructions(&mut self, code: &Code<'_>, offsets: &[u32], initializes: bool) {
        for ConstantUse { offset, opcode, index, next } in
            offsets.iter().filter_map(|&offset| code.constant_use(offset))
        {
            self.offset = offset;
            let before = PreviousInstruction(Some((code, offset)));
            match self.resolver.instruction(opcode, index, initializes) {
                Ok(target) => {
                    let asks = self.target(opcode, index, target, before);
                    if let Some(asks) = asks.filter(|_| {
                        code.bytes().get(next as usize).is_some_and(|&next| is_test(next) | moves_int(next))
                    }) {
                        self.condition(code, next, asks);
                    }
                }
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
        });
    }

    #[inline]
    pub fn edge(&mut self, to: Node) {
        // Without a starting point, calls are followed only to see which of them probe.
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
                let is_special = is_call && self.jdk_call(member, before);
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
                self.method_scan.halts |=
                    pool.string_bytes(index).is_some_and(|text| BACK_DOORS.contains(&text));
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
                    self.call_by_name(&reference.owner, &reference.name, before);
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

    fn condition(&mut self, code: &Code<'_>, offset: u32, asks: Node) {
        // An answer may pass through a local on its way to the jump.
        let jump = code.instructions_from(offset).find(|instruction| !moves_int(instruction.opcode));
        let Some(jump) = jump.filter(|jump| is_test(jump.opcode)) else { return };
        let target = jump.targets().next().unwrap_or_default() as usize;
        // Where the first branch leaves, what follows depends on the answer too.
        let until = match code.bytes().get(..target).unwrap_or_default() {
            [.., GOTO, high, low] if *high < 0x80 => {
                target - 3 + usize::from(u16::from_be_bytes([*high, *low]))
            }
            [.., IRETURN..=RETURN | ATHROW] => code.bytes().len(),
            _ => target,
        };
        self.out.conditions.push(Condition {
            method: self.position(),
            from: jump.offset as u16,
            until: until as u16,
            asks,
        });
    }
}
