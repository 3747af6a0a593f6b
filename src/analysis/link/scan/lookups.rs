//! What code asks for by a constant name, besides classes. It is the same in every launch; `link::lookups` judges it.

use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{Code, Instruction, Member, MemberRef, Pool, tag};

use super::method::CodeScanner;
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::frame::{Frame, effect, small_int};
use crate::analysis::link::jdk::is_exit;
use crate::known::Facility;

pub const LOCALE: &str = "java/util/Locale";
pub const URL_LOADER: &str = "java/net/URLClassLoader";
const CLASS: &str = "java/lang/Class";
const LOADER: &str = "java/lang/ClassLoader";
const SERVICES: &str = "java/util/ServiceLoader";

/// One place that asks for something.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub method: u16,
    pub offset: u16,
    /// What is caught there.
    pub guards: ThrowableKinds,
    pub request: Request,
    pub result: ResultUse,
}

/// What is asked for. Names of classes are in internal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Resource(Asked, String),
    Bundle(String),
    NativeLibrary(String),
    Service(String),
    /// A connection, with the word after `jdbc:` if that is a constant.
    Driver(Option<String>),
    /// With an empty name where that comes at run time.
    Facility(Facility, String),
    /// A loader is cast to `URLClassLoader`.
    Cast(Asked),
    /// This is a bytecode library's reader, which refuses class files above that major version.
    ClassReader(u16),
}

/// Who is asked for a resource.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Asked {
    Class(String),
    LoaderOf(String),
    SystemLoader,
    ContextLoader,
}

/// What the code does first with a result that can be null or empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultUse {
    /// It stores it, or hands it to code of the application's.
    #[default]
    Unknown,
    /// It tests it, and goes on either way.
    Tested,
    /// It fails without one.
    Needed,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Value {
    #[default]
    Unknown,
    This,
    Int(i32),
    /// A string, or the constant start of one, at this index of the pool.
    Text(u16),
    /// The class at this index of the pool, or else the one that is scanned.
    Class(Option<u16>),
    LoaderOf(Option<u16>),
    SystemLoader,
    ContextLoader,
    /// The major version that a class reader has read.
    MajorVersion,
    /// What the look-up at this position gives.
    Result(usize),
}

/// The facility that a method of the JDK asks for, and whether its last string names what it wants.
fn facility(class: &str, method: &str, descriptor: &str) -> Option<(Facility, bool)> {
    let takes = |parameters| descriptor.starts_with(parameters);
    Some(match (class, method) {
        ("java/nio/charset/Charset", "forName") => (Facility::Charset, true),
        ("java/lang/String", "getBytes") if takes("(Ljava/lang/String;") => (Facility::Charset, true),
        ("java/lang/String" | "java/io/InputStreamReader" | "java/io/OutputStreamWriter", "<init>")
            if descriptor.ends_with("Ljava/lang/String;)V") && !takes("(Ljava/lang/String;") =>
        {
            (Facility::Charset, true)
        }
        (LOCALE, "<init>" | "of" | "forLanguageTag") => (Facility::Locale, true),
        ("java/nio/file/FileSystems", "newFileSystem") => (Facility::ZipFileSystem, false),
        ("javax/net/ssl/SSLContext", "getInstance" | "getDefault")
        | ("javax/net/ssl/SSLSocketFactory" | "javax/net/ssl/SSLServerSocketFactory", "getDefault")
        | ("java/net/http/HttpClient", "newBuilder" | "newHttpClient")
        | ("java/net/URL", "openConnection" | "openStream") => (Facility::Tls, false),
        (_, "getInstance") if class.starts_with("java/security/") || class.starts_with("javax/crypto/") => {
            (Facility::Algorithm, true)
        }
        ("javax/script/ScriptEngineManager", _) if method.starts_with("getEngineBy") => {
            (Facility::ScriptEngine, true)
        }
        (_, "<init>") if class.starts_with("javax/naming/") && class.contains("/Initial") => {
            (Facility::Naming, false)
        }
        (_, "of" | "getDefault") if class.starts_with("java/util/random/") => {
            (Facility::RandomGenerator, true)
        }
        _ => return None,
    })
}

/// Whether a call of the JDK makes its method worth following.
pub fn starts_at(class: &str, method: &str, descriptor: &str) -> bool {
    match class {
        CLASS | LOADER => method.contains("Resource") && !method.ends_with("Resources"),
        SERVICES => method == "load",
        "java/util/ResourceBundle" => method == "getBundle",
        "java/lang/System" | "java/lang/Runtime" => method == "loadLibrary",
        "java/sql/DriverManager" => matches!(method, "getConnection" | "getDriver"),
        _ => facility(class, method, descriptor).is_some(),
    }
}

struct Finder<'f> {
    pool: &'f Pool<'f>,
    code: &'f Code<'f>,
    own_name: &'f str,
    /// Each with its offset.
    found: Vec<(u32, Request, ResultUse)>,
    has_tested_loader: bool,
}

impl CodeScanner<'_, '_, '_> {
    pub fn find_lookups(&mut self, method: Member<'_>, code: &Code<'_>) {
        let (pool, own_name) = (self.resolver.file.pool(), &*self.resolver.class.name);
        let mut finder = Finder { pool, code, own_name, found: Vec::new(), has_tested_loader: false };
        Frame::follow_in_order(method, code, pool, Value::This, |one, frame| match one.opcode {
            // The constant start of a concatenation is the first argument of its bootstrap method.
            INVOKEDYNAMIC => {
                let site =
                    pool.dynamic(one.constant()?).filter(|site| site.name == "makeConcatWithConstants")?;
                let recipe = self.resolver.bootstraps.get(usize::from(site.bootstrap))?.arguments().next()?;
                pool.string(recipe)?.starts_with("jdbc:").then_some(Value::Text(recipe))
            }
            _ => finder.value_of(one, frame),
        });
        for (offset, request, result) in finder.found {
            let (method, guards) = (self.position(), self.guards.at(offset));
            self.out.lookups.push(Lookup { method, offset: offset as u16, guards, request, result });
        }
    }
}

impl Finder<'_> {
    fn value_of(&mut self, one: &Instruction<'_>, frame: &Frame<Value>) -> Option<Value> {
        let (pool, index) = (self.pool, one.constant().unwrap_or_default());
        match (one.opcode, frame.peek(1), frame.peek(0)) {
            (LDC | LDC_W, ..) if pool.tag(index) == tag::STRING => Some(Value::Text(index)),
            (LDC | LDC_W, ..) => (pool.tag(index) == tag::CLASS).then_some(Value::Class(Some(index))),
            (GETSTATIC, ..) => {
                let field = pool.member(index).filter(|field| field.owner == LOCALE)?;
                let is_locale = field.descriptor == "Ljava/util/Locale;";
                is_locale.then(|| self.add(one, Request::Facility(Facility::Locale, field.name.into())))?;
                None
            }
            (INSTANCEOF | CHECKCAST, _, loader) if pool.class(index)? == URL_LOADER => {
                self.has_tested_loader |= one.opcode == INSTANCEOF;
                self.add(one, Request::Cast(self.asked(loader).filter(|_| !self.has_tested_loader)?));
                None
            }
            (IF_ICMPLE, Value::MajorVersion, Value::Int(newest @ 45..=255)) => {
                Some(self.add(one, Request::ClassReader(newest as u16)))
            }
            (IFNULL | IFNONNULL | IFEQ | IFNE, _, Value::Result(at)) => {
                let if_absent = match one.opcode {
                    IFNULL | IFEQ => one.targets().next()?,
                    _ => one.offset + 3,
                };
                self.settle(
                    at,
                    if self.gives_up_at(if_absent) { ResultUse::Needed } else { ResultUse::Tested },
                )
            }
            (INVOKEVIRTUAL..=INVOKEINTERFACE, ..) => {
                self.call(one, &pool.member(index)?, &frame.top(effect(one, pool).0))
            }
            _ => small_int(one).map(Value::Int),
        }
    }

    fn call(&mut self, one: &Instruction<'_>, call: &MemberRef<'_>, arguments: &[Value]) -> Option<Value> {
        use Value::{Class, Text};
        if let Some(at) =
            arguments.iter().find_map(|value| if let Value::Result(at) = value { Some(*at) } else { None })
        {
            return match &*call.name {
                "iterator" | "stream" | "findFirst" | "hasNext" | "isPresent" => Some(Value::Result(at)),
                "ofNullable" | "isNull" | "nonNull" | "isEmpty" | "orElse" | "orElseGet" | "ifPresent"
                | "forEach" => self.settle(at, ResultUse::Tested),
                "next" | "get" | "orElseThrow" => self.settle(at, ResultUse::Needed),
                "println" | "append" | "valueOf" | "add" | "put" | "set" => None,
                _ if matches!(self.found[at].1, Request::Service(_)) || !call.owner.starts_with("java") => {
                    None
                }
                _ => self.settle(at, ResultUse::Needed),
            };
        }
        let request = match (&*call.owner, &*call.name, arguments) {
            (_, "getClass", [Value::This]) => return Some(Class(None)),
            (CLASS, "getClassLoader", &[Class(class)]) => return Some(Value::LoaderOf(class)),
            (LOADER, "getSystemClassLoader", _) => return Some(Value::SystemLoader),
            (_, "getContextClassLoader", _) => return Some(Value::ContextLoader),
            (_, "readShort", [Value::This, _]) => return Some(Value::MajorVersion),
            (CLASS | LOADER, "getResource" | "getResourceAsStream", &[asked, Text(name)]) => {
                Request::Resource(self.asked(asked)?, self.text(name)?)
            }
            (LOADER, "getSystemResource" | "getSystemResourceAsStream", &[Text(name)]) => {
                Request::Resource(Asked::SystemLoader, self.text(name)?)
            }
            // A `Control`, a loader or a module can find a bundle anywhere.
            ("java/util/ResourceBundle", "getBundle", &[Text(name)]) => Request::Bundle(self.text(name)?),
            ("java/util/ResourceBundle", "getBundle", &[Text(name), _])
                if call.descriptor.contains(LOCALE) =>
            {
                Request::Bundle(self.text(name)?)
            }
            ("java/lang/System" | "java/lang/Runtime", "loadLibrary", &[.., Text(name)]) => {
                Request::NativeLibrary(self.text(name)?)
            }
            (SERVICES, "load", &[Class(service)]) => Request::Service(self.class(service)?),
            (SERVICES, "load", &[Class(service), loader]) if self.asked(loader).is_some() => {
                Request::Service(self.class(service)?)
            }
            ("java/sql/DriverManager", "getConnection" | "getDriver", &[url, ..]) => {
                let url = if let Text(url) = url { self.text(url) } else { None };
                Request::Driver(url.as_deref().and_then(Request::subprotocol))
            }
            (owner, name, _) => {
                self.of_facility(facility(owner, name, &call.descriptor)?, call, arguments)?
            }
        };
        Some(self.add(one, request))
    }

    fn of_facility(
        &self,
        (facility, is_named): (Facility, bool),
        call: &MemberRef<'_>,
        arguments: &[Value],
    ) -> Option<Request> {
        let text = |value: &Value| if let Value::Text(index) = value { self.text(*index) } else { None };
        let name = match facility {
            // The environment names its factory.
            Facility::Naming => {
                let mut strings =
                    self.code.instructions().filter_map(|one| self.pool.string(one.constant()?));
                strings.find(|name| name.ends_with("ContextFactory")).map(String::from)
            }
            Facility::Tls if call.owner == "java/net/URL" => {
                let mut strings =
                    self.code.instructions().filter_map(|one| self.pool.string(one.constant()?));
                strings.any(|url| url.starts_with("https:")).then(|| "TLS".into())
            }
            Facility::Tls => Some("TLS".into()),
            // Its other kinds are named by a URI.
            Facility::ZipFileSystem => Some("zip".into()),
            Facility::RandomGenerator if call.name == "getDefault" => Some("L32X64MixRandom".into()),
            // With a second argument, the code brings its own provider.
            Facility::Algorithm if arguments.len() > 1 => return None,
            Facility::Locale => arguments.iter().find_map(text),
            _ => arguments.last().filter(|_| is_named).and_then(text),
        };
        Some(Request::Facility(facility, name.unwrap_or_default()))
    }

    fn add(&mut self, one: &Instruction<'_>, request: Request) -> Value {
        self.found.push((one.offset, request, ResultUse::Unknown));
        Value::Result(self.found.len() - 1)
    }

    fn settle(&mut self, at: usize, result: ResultUse) -> Option<Value> {
        let (.., known) = &mut self.found[at];
        *known = if *known == ResultUse::Unknown { result } else { *known };
        None
    }

    /// Whether the code there throws or exits before it jumps or returns.
    fn gives_up_at(&self, offset: u32) -> bool {
        let exits = |one: &Instruction<'_>| {
            let call = one.constant().and_then(|index| self.pool.member(index));
            call.is_some_and(|call| is_exit(&call.owner, &call.name))
        };
        let end =
            self.code.instructions_from(offset).find(|one| one.jumps() || !one.falls_through() || exits(one));
        end.is_some_and(|one| one.opcode == ATHROW || exits(&one))
    }

    fn text(&self, index: u16) -> Option<String> {
        self.pool.string(index).map(String::from)
    }

    fn class(&self, index: Option<u16>) -> Option<String> {
        index.map_or(Some(self.own_name.into()), |index| self.pool.class(index).map(String::from))
    }

    fn asked(&self, value: Value) -> Option<Asked> {
        match value {
            Value::Class(class) => self.class(class).map(Asked::Class),
            Value::LoaderOf(class) => self.class(class).map(Asked::LoaderOf),
            Value::SystemLoader => Some(Asked::SystemLoader),
            Value::ContextLoader => Some(Asked::ContextLoader),
            _ => None,
        }
    }
}

impl Request {
    /// The word after `jdbc:`. The rest of a URL can hold a password.
    pub fn subprotocol(url: &str) -> Option<String> {
        let (word, _) = url.strip_prefix("jdbc:")?.split_once(':')?;
        word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then(|| word.into())
    }
}
