//! A class-file writer, for classes that javac refuses to make or that need no compiler.

use std::sync::atomic::{AtomicU32, Ordering};

pub const PUBLIC: u16 = 0x0001;
pub const PRIVATE: u16 = 0x0002;
pub const PROTECTED: u16 = 0x0004;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
pub const SUPER: u16 = 0x0020;
pub const NATIVE: u16 = 0x0100;
pub const INTERFACE: u16 = 0x0200;
pub const ABSTRACT: u16 = 0x0400;

/// The descriptor of the usual `main`.
pub const MAIN: &str = "([Ljava/lang/String;)V";

/// A class, with dotted names. By default it is public and empty, and JDK 8 can load it.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    version: (u16, u16),
    flags: u16,
    superclass: String,
    interfaces: Vec<String>,
    permitted: Vec<String>,
    methods: Vec<(u16, String, String)>,
}

impl From<&str> for Class {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl Class {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            version: (52, 0),
            flags: PUBLIC | SUPER,
            superclass: "java.lang.Object".into(),
            interfaces: Vec::new(),
            permitted: Vec::new(),
            methods: Vec::new(),
        }
    }

    pub fn interface(name: &str) -> Self {
        Self::new(name).flags(PUBLIC | INTERFACE | ABSTRACT)
    }

    /// A class whose `main` returns at once.
    pub fn main(name: &str) -> Self {
        Self::new(name).method(PUBLIC | STATIC, "main", MAIN)
    }

    pub fn version(self, major: u16, minor: u16) -> Self {
        Self { version: (major, minor), ..self }
    }

    pub fn flags(self, flags: u16) -> Self {
        Self { flags, ..self }
    }

    pub fn extends(self, superclass: &str) -> Self {
        Self { superclass: superclass.into(), ..self }
    }

    pub fn implements(mut self, interface: &str) -> Self {
        self.interfaces.push(interface.into());
        self
    }

    /// Seals the class, which takes the class version of JDK 17.
    pub fn permits(mut self, subclass: &str) -> Self {
        self.permitted.push(subclass.into());
        self.version(61, 0)
    }

    /// A method that does the least it can: a constructor calls `super()`, a void method returns,
    /// and any other throws.
    pub fn method(mut self, flags: u16, name: &str, descriptor: &str) -> Self {
        self.methods.push((flags, name.into(), descriptor.into()));
        self
    }

    /// Where a loader looks for it.
    pub fn entry(&self) -> String {
        format!("{}.class", self.name.replace('.', "/"))
    }

    /// The class file. No two calls give the same bytes, so a checksum tells any two copies apart.
    pub fn bytes(&self) -> Vec<u8> {
        static COPIES: AtomicU32 = AtomicU32::new(0);
        let mut pool = Pool::default();
        pool.utf8(&format!("copy {:08}", COPIES.fetch_add(1, Ordering::Relaxed)));
        let mut body = shorts(&[self.flags, pool.class(&self.name), pool.class(&self.superclass)]);
        body.extend(shorts(&counted(&self.interfaces, |name| pool.class(name))));
        body.extend(shorts(&[0, self.methods.len() as u16]));
        for (flags, name, descriptor) in &self.methods {
            let has_code = flags & (ABSTRACT | NATIVE) == 0;
            body.extend(shorts(&[*flags, pool.utf8(name), pool.utf8(descriptor), has_code.into()]));
            if has_code {
                body.extend(self.code(&mut pool, name, descriptor));
            }
        }
        body.extend(shorts(&[(!self.permitted.is_empty()).into()]));
        if !self.permitted.is_empty() {
            let subclasses = shorts(&counted(&self.permitted, |name| pool.class(name)));
            body.extend(pool.attribute("PermittedSubclasses", &subclasses));
        }
        pool.into_class_file(self.version, &body)
    }

    fn code(&self, pool: &mut Pool, name: &str, descriptor: &str) -> Vec<u8> {
        const ACONST_NULL: u8 = 0x01;
        const ALOAD_0: u8 = 0x2a;
        const RETURN: u8 = 0xb1;
        const INVOKESPECIAL: u8 = 0xb7;
        const ATHROW: u8 = 0xbf;
        let instructions = if name == "<init>" {
            let [high, low] = pool.method(&self.superclass, "<init>", "()V").to_be_bytes();
            vec![ALOAD_0, INVOKESPECIAL, high, low, RETURN]
        } else if descriptor.ends_with('V') {
            vec![RETURN]
        } else {
            vec![ACONST_NULL, ATHROW]
        };
        let (max_stack, max_locals) = (1, descriptor.len() as u16);
        let head = shorts(&[max_stack, max_locals, 0, instructions.len() as u16]);
        pool.attribute("Code", &[head, instructions, shorts(&[0, 0])].concat())
    }
}

/// A constant pool being written. Each method returns the index of a new constant.
#[derive(Default)]
pub struct Pool {
    count: u16,
    bytes: Vec<u8>,
}

impl Pool {
    fn add(&mut self, tag: u8, content: &[u8]) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(content);
        self.count += 1;
        self.count
    }

    fn named(&mut self, tag: u8, name: &str) -> u16 {
        let name = self.utf8(name);
        self.add(tag, &name.to_be_bytes())
    }

    /// `text` must have no NUL and nothing beyond U+FFFF, where class files depart from UTF-8.
    pub fn utf8(&mut self, text: &str) -> u16 {
        self.add(1, &[&shorts(&[text.len() as u16]), text.as_bytes()].concat())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        self.named(7, &name.replace('.', "/"))
    }

    pub fn module(&mut self, name: &str) -> u16 {
        self.named(19, name)
    }

    pub fn package(&mut self, name: &str) -> u16 {
        self.named(20, &name.replace('.', "/"))
    }

    pub fn method(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        let name_and_type = shorts(&[self.utf8(name), self.utf8(descriptor)]);
        let reference = shorts(&[self.class(class), self.add(12, &name_and_type)]);
        self.add(10, &reference)
    }

    pub fn attribute(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        [&self.utf8(name).to_be_bytes()[..], &(content.len() as u32).to_be_bytes(), content].concat()
    }

    /// `body` is all that follows the pool.
    pub fn into_class_file(self, (major, minor): (u16, u16), body: &[u8]) -> Vec<u8> {
        [&shorts(&[0xCAFE, 0xBABE, minor, major, self.count + 1]), &self.bytes, body].concat()
    }
}

/// Big-endian `u2` values.
pub fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// A table of constants, after its length.
pub fn counted(names: &[String], constant: impl FnMut(&String) -> u16) -> Vec<u16> {
    std::iter::once(names.len() as u16).chain(names.iter().map(constant)).collect()
}
