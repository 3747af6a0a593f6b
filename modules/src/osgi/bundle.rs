//! What a bundle's manifest declares.

use super::filter::Filter;
use super::header::{self, Clause};
use super::version::{Range, Version};
use crate::layer::is_reserved;
use crate::source::Manifest;

/// The attributes that are compared as versions, and not as text.
const VERSIONED: [&str; 3] = ["version", "specification-version", "bundle-version"];

/// The headers that bear on loading.
#[derive(Clone, Debug, Default)]
pub(super) struct Headers {
    /// `Bundle-SymbolicName`.
    pub identity: Clause,
    pub version: Version,
    pub host: Option<Need>,
    pub exports: Vec<Export>,
    pub imports: Vec<Need>,
    pub dynamic_imports: Vec<Need>,
    pub required_bundles: Vec<Need>,
    pub capabilities: Vec<Clause>,
    pub requirements: Vec<Requirement>,
    pub class_path: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Export {
    pub clause: Clause,
    pub version: Version,
}

/// An import, a required bundle or a host.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub clause: Clause,
    version: Option<Range>,
    bundle_version: Option<Range>,
}

#[derive(Clone, Debug)]
pub(super) struct Requirement {
    pub namespace: String,
    pub filter: Filter,
    pub text: String,
}

fn version_of(clause: &Clause) -> Option<&str> {
    clause.attribute(VERSIONED[0]).or(clause.attribute(VERSIONED[1]))
}

fn is_optional(clause: &Clause) -> bool {
    clause.directive("resolution") == Some("optional")
}

impl Export {
    pub fn all_in(header: &str) -> Result<Vec<Self>, String> {
        let export =
            |clause: Clause| Ok(Self { version: version_of(&clause).unwrap_or_default().parse()?, clause });
        header::parse(header)?.into_iter().map(export).collect()
    }
}

impl Need {
    fn all_in(header: &str) -> Result<Vec<Self>, String> {
        header::parse(header)?.into_iter().map(Self::of).collect()
    }

    fn of(clause: Clause) -> Result<Self, String> {
        let version = version_of(&clause).map(str::parse).transpose()?;
        Ok(Self {
            version,
            bundle_version: clause.attribute("bundle-version").map(str::parse).transpose()?,
            clause,
        })
    }

    pub fn name(&self) -> &str {
        &self.clause.path
    }

    pub fn is_optional(&self) -> bool {
        is_optional(&self.clause)
    }

    /// Whether an export of the right name, by `exporter`, suits this import.
    pub fn accepts_export(&self, export: &Export, exporter: &Headers) -> bool {
        self.version.as_ref().is_none_or(|range| range.contains(&export.version))
            && self.accepts(&export.clause, exporter)
    }

    /// Whether a bundle of the right name suits.
    pub fn accepts_bundle(&self, bundle: &Headers) -> bool {
        self.accepts(&bundle.identity, bundle)
    }

    fn accepts(&self, offer: &Clause, bundle: &Headers) -> bool {
        let matches = |(name, value): &(String, String)| match name.as_str() {
            "bundle-symbolic-name" => *value == bundle.identity.path,
            name => VERSIONED.contains(&name) || offer.attribute(name) == Some(value),
        };
        self.bundle_version.as_ref().is_none_or(|range| range.contains(&bundle.version))
            && self.clause.attributes.iter().all(matches)
            && offer.listed("mandatory").all(|name| self.clause.attribute(name).is_some())
    }
}

impl std::fmt::Display for Need {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())?;
        self.clause.attributes.iter().try_for_each(|(name, value)| write!(f, ";{name}=\"{value}\""))
    }
}

impl Headers {
    /// The headers, or why a framework would not install the bundle.
    pub fn read(manifest: &Manifest, may_import_java: bool) -> Result<Self, String> {
        fn parsed<T>(
            manifest: &Manifest,
            name: &str,
            parse: impl Fn(&str) -> Result<T, String>,
        ) -> Result<T, String> {
            parse(manifest.attribute(name).unwrap_or_default())
                .map_err(|problem| format!("{name}: {problem}"))
        }
        if let Some(error) = &manifest.error {
            return Err(format!("its manifest is invalid: {error}"));
        }
        let identity = parsed(manifest, "Bundle-SymbolicName", header::parse)?.into_iter().next();
        let mut headers = Self {
            identity: identity.ok_or("its manifest has no Bundle-SymbolicName")?,
            version: parsed(manifest, "Bundle-Version", str::parse)?,
            host: parsed(manifest, "Fragment-Host", Need::all_in)?.pop(),
            exports: parsed(manifest, "Export-Package", Export::all_in)?,
            imports: parsed(manifest, "Import-Package", Need::all_in)?,
            dynamic_imports: parsed(manifest, "DynamicImport-Package", Need::all_in)?,
            required_bundles: parsed(manifest, "Require-Bundle", Need::all_in)?,
            capabilities: parsed(manifest, "Provide-Capability", header::parse)?,
            requirements: parsed(manifest, "Require-Capability", requirements)?,
            class_path: parsed(manifest, "Bundle-ClassPath", header::parse)?
                .into_iter()
                .map(|entry| entry.path)
                .collect(),
        };
        headers.requirements.extend(parsed(manifest, "Bundle-RequiredExecutionEnvironment", environments)?);
        headers.requirements.extend(parsed(manifest, "Bundle-NativeCode", native_code)?);
        headers.capabilities.push(headers.identity_capability());
        headers.validate(may_import_java)?;
        if manifest.attribute("Bundle-ManifestVersion").is_none_or(|version| version.trim() != "2") {
            headers.import_own_exports()?;
        }
        Ok(headers)
    }

    pub fn name(&self) -> &str {
        &self.identity.path
    }

    fn identity_capability(&self) -> Clause {
        let kind = if self.host.is_some() { "osgi.fragment" } else { "osgi.bundle" };
        let attributes =
            [("osgi.identity", self.name()), ("version:Version", &self.version.to_string()), ("type", kind)]
                .map(|(name, value)| (name.into(), value.into()));
        Clause { path: "osgi.identity".into(), attributes: attributes.into(), directives: Vec::new() }
    }

    fn validate(&self, may_import_java: bool) -> Result<(), String> {
        let mut seen = hashbrown::HashSet::new();
        if let Some(twice) = self.imports.iter().find(|import| !seen.insert(import.name())) {
            return Err(format!("Import-Package names {} twice", twice.name()));
        }
        if let Some(export) = self.exports.iter().find(|export| is_reserved(&export.clause.path)) {
            return Err(format!("only the framework may export {}", export.clause.path));
        }
        match self
            .imports
            .iter()
            .chain(&self.dynamic_imports)
            .find(|import| import.name().starts_with("java."))
        {
            Some(import) if !may_import_java => {
                Err(format!("frameworks before OSGi R7 refuse an import of {}", import.name()))
            }
            _ => Ok(()),
        }
    }

    /// Before `Bundle-ManifestVersion: 2`, an export implied an import.
    fn import_own_exports(&mut self) -> Result<(), String> {
        for Export { clause, version } in &self.exports {
            if !self.imports.iter().any(|import| import.name() == clause.path) {
                let attributes = vec![("version".into(), version.to_string())];
                self.imports.push(Need::of(Clause {
                    path: clause.path.clone(),
                    attributes,
                    directives: Vec::new(),
                })?);
            }
        }
        Ok(())
    }
}

/// Those that can keep a bundle from resolving.
fn requirements(header: &str) -> Result<Vec<Requirement>, String> {
    let counts = |clause: &Clause| {
        !is_optional(clause) && clause.directive("effective").is_none_or(|when| when == "resolve")
    };
    let requirement = |clause: Clause| {
        let text = clause.directive("filter").unwrap_or("(&)");
        Ok(Requirement { filter: Filter::parse(text)?, text: text.into(), namespace: clause.path.clone() })
    };
    header::parse(header)?.into_iter().filter(counts).map(requirement).collect()
}

/// `J2SE-1.5, CDC-1.0/Foundation-1.0` is a requirement for any of them (OSGi Core, 3.4.1).
fn environments(header: &str) -> Result<Option<Requirement>, String> {
    let filter = |name: &str| match name.replace("J2SE", "JavaSE").rsplit_once('-') {
        Some((name, version)) => format!("(&(osgi.ee={name})(version={version}))"),
        None => format!("(osgi.ee={name})"),
    };
    let any: String = header::parse(header)?.iter().map(|clause| filter(&clause.path)).collect();
    let requirement =
        |filter| Requirement { namespace: "osgi.ee".into(), filter, text: header.trim().into() };
    (!any.is_empty()).then(|| Filter::parse(&format!("(|{any})")).map(requirement)).transpose()
}

fn native_code(header: &str) -> Result<Option<Requirement>, String> {
    let Some((filter, platforms)) = super::native::filter(header) else { return Ok(None) };
    let text = format!("for its native code ({platforms})");
    Ok(Some(Requirement { namespace: "osgi.native".into(), filter: Filter::parse(&filter)?, text }))
}
