//! What the JDK provides from modules that no code names: algorithms, charsets, locales and the like.

use std::collections::BTreeMap;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::ClassId;
use bootlayer_modules::runtime::JAVA_BASE;

use super::{Failure, Lookups, Matters, NULL_POINTER, Request, ResultUse, warning};
use crate::analysis::link::scan::Part;
use crate::finding::code;
use crate::known::{Facility, JdkProvider, known};

/// Which charsets `java.base` has depends on the platform. These classes of it hold their names.
const CHARSET_TABLES: [&str; 2] =
    ["sun/nio/cs/StandardCharsets.class", "sun/nio/cs/StandardCharsets$Aliases.class"];
/// Those that every Java platform has, with their usual aliases.
const STANDARD_CHARSETS: [&str; 9] =
    ["us-ascii", "ascii", "iso-8859-1", "iso8859_1", "utf-8", "utf8", "utf-16", "utf-16be", "utf-16le"];

impl Facility {
    /// What is asked for, as a message has it.
    pub fn describe(self, name: &str) -> String {
        let noun = match self {
            Self::Tls => return "the elliptic curves that most TLS connections need".into(),
            Self::ZipFileSystem => return "the zip file system".into(),
            Self::Algorithm => "security algorithm",
            Self::Charset => "charset",
            Self::Locale => "data for the locale",
            Self::ScriptEngine => "ScriptEngine",
            Self::Naming => "JNDI provider",
            Self::RandomGenerator => "random generator",
        };
        if name.is_empty() {
            format!("the {noun} that is named at run time")
        } else {
            format!("the {noun} {name}")
        }
    }

    /// What is thrown without it, and the service through which a library could provide it.
    fn failure(self) -> (Option<&'static str>, Option<&'static str>) {
        match self {
            Self::Algorithm => {
                (Some("java.security.NoSuchAlgorithmException"), Some("java/security/Provider"))
            }
            Self::Tls => (Some("javax.net.ssl.SSLHandshakeException"), Some("java/security/Provider")),
            Self::Charset => (
                Some("java.nio.charset.UnsupportedCharsetException"),
                Some("java/nio/charset/spi/CharsetProvider"),
            ),
            Self::Locale => (None, None),
            Self::ZipFileSystem => (
                Some("java.nio.file.ProviderNotFoundException"),
                Some("java/nio/file/spi/FileSystemProvider"),
            ),
            Self::ScriptEngine => (Some(NULL_POINTER), Some("javax/script/ScriptEngineFactory")),
            Self::Naming => (Some("javax.naming.NoInitialContextException"), None),
            Self::RandomGenerator => (Some("java.lang.IllegalArgumentException"), None),
        }
    }
}

impl Lookups<'_, '_> {
    /// The modules that reachable code asks a service of, each with the first class that does and what it wants.
    pub fn jdk_providers(&self) -> BTreeMap<&'static str, (ClassId, String)> {
        self.jdk_providers_or(|_, _| false)
    }

    /// The same, with the requests of each class that `counts` too.
    pub fn jdk_providers_or(
        &self,
        counts: impl Fn(ClassId, Facility) -> bool,
    ) -> BTreeMap<&'static str, (ClassId, String)> {
        let asking = self.graph.scans.sorted(self.cx.classes, |one| !one.lookups.is_empty());
        let all = asking.into_iter().flat_map(|one| one.lookups.iter().map(|lookup| (one.id, lookup)));
        let others = all.filter(
            |(id, lookup)| matches!(lookup.request, Request::Facility(facility, _) if counts(*id, facility)),
        );
        let mut needed = BTreeMap::new();
        for (id, lookup) in self.reached.iter().copied().chain(others) {
            let Request::Facility(facility, name) = &lookup.request else { continue };
            // A name that is not known can be any.
            let may_need = |one: &&JdkProvider| {
                self.is_apart(one, *facility) && (name.is_empty() || self.is_only_in(one, name))
            };
            for provider in known().jdk_providers.iter().filter(may_need) {
                needed.entry(&*provider.module).or_insert_with(|| (id, facility.describe(name)));
            }
        }
        needed
    }

    /// Whether this release has a facility outside `java.base`, or not at all.
    fn is_apart(&self, provider: &JdkProvider, facility: Facility) -> bool {
        let release = self.cx.simulation.release();
        provider.facility == facility
            && release.has_modules()
            && provider.in_base_since.is_none_or(|since| release.0 < since)
    }

    fn is_only_in(&self, provider: &JdkProvider, name: &str) -> bool {
        provider.provides(name) && (provider.facility != Facility::Charset || !self.base_has_charset(name))
    }

    fn base_has_charset(&self, name: &str) -> bool {
        let base = self.cx.simulation.setup.runtime.modules.iter().find(|module| module.name() == JAVA_BASE);
        let has_it = |entry: &str| {
            let bytes = base?.root.read(entry).ok()?;
            let file = ClassFile::parse(&bytes).ok()?;
            let mut names = file.pool().tags().filter_map(|(index, _)| file.pool().string(index));
            Some(names.any(|known| known.eq_ignore_ascii_case(name)))
        };
        STANDARD_CHARSETS.iter().any(|known| known.eq_ignore_ascii_case(name))
            || CHARSET_TABLES.into_iter().any(|entry| has_it(entry) == Some(true))
    }

    pub(super) fn facility(&self, facility: Facility, name: &str, result: ResultUse) -> Option<Failure> {
        let (simulation, (exception, service)) = (self.cx.simulation, facility.failure());
        let (runtime, what) = (simulation.runtime_name(), facility.describe(name));
        let is_resolved = |module: &str| simulation.jvm().modules().any(|one| one.name() == module);
        let mut providers =
            known().jdk_providers.iter().filter(|one| one.facility == facility && !name.is_empty());
        let provider = providers.find(|one| one.provides(name));
        match provider {
            Some(one)
                if !self.is_apart(one, facility)
                    || is_resolved(&one.module)
                    || !self.is_only_in(one, name) =>
            {
                return None;
            }
            None if facility != Facility::ScriptEngine || name.is_empty() => return None,
            _ => {}
        }
        let service = service.and_then(|service| self.load(None, service));
        let may_provide = |id: ClassId| match facility {
            Facility::ScriptEngine => {
                provider.is_none() || self.has_string(id, |text| text.eq_ignore_ascii_case(name))
            }
            _ => true,
        };
        if service.is_some_and(|service| {
            let is_in_use = |id| {
                self.is_declared(&self.cx.classes.get(service).name, self.cx.classes.get(id))
                    || facility != Facility::ScriptEngine && self.runs(Part::Instance.of(id))
            };
            self.implementations(service).into_iter().any(|id| is_in_use(id) && may_provide(id))
        }) {
            return None;
        }
        let finding = |subject, message| warning(code::SERVICE_NOT_PROVIDED, subject, message);
        let finding = match provider {
            None => {
                let finding = finding(name, format!("no jar provides {what}"));
                let unlisted = self.would_provide(finding.clone(), service?, |_| true);
                unlisted.unwrap_or_else(|| finding.fix("add the jar of that language's engine"))
            }
            Some(JdkProvider { module, removed_in: Some(removed), successor, .. })
                if simulation.release().0 >= *removed =>
            {
                finding(
                    module,
                    format!("{runtime} does not have {what}, since {module} was removed in JDK {removed}"),
                )
                .fix(format!("add {} with its dependencies", successor.as_ref()?))
            }
            Some(JdkProvider { module, .. }) => {
                let finding = finding(
                    module,
                    format!("the module {module} provides {what}, and this launch does not have it"),
                );
                match simulation.unresolved_modules().any(|one| one.name() == module) {
                    true => finding.fix_by_adding(["--add-modules", module]),
                    false => finding.fix(format!(
                        "add {module} to the --add-modules of jlink, and make the runtime again"
                    )),
                }
            }
        };
        match (facility, result) {
            (Facility::ScriptEngine, ResultUse::Tested) => {
                Failure::unexpected(None, finding, Matters::Seldom)
            }
            (Facility::Locale, _) => Failure::unexpected(
                None,
                finding.note("numbers and dates come out as in English"),
                Matters::NearOwnCode,
            ),
            (Facility::Tls, _) => Failure::unexpected(exception, finding, Matters::Always),
            _ => Failure::unexpected(exception, finding, Matters::NearOwnCode),
        }
    }
}
