//! The `Module` attribute (JVMS 4.7.25).

use super::constants::Constants;
use super::read::{Parser, in_named_package, sort_distinct};
use super::{Grant, ModuleKind, Name, Provides, Requires, Throwable, invalid, names};

const OPEN: u16 = 0x0020;
const TRANSITIVE: u16 = 0x0020;
const STATIC_PHASE: u16 = 0x0040;
const SYNTHETIC: u16 = 0x1000;
const MANDATED: u16 = 0x8000;
const JAVA_BASE: &str = "java.base";

impl Parser<'_> {
    pub(super) fn clauses(&mut self) -> Result<(), Throwable> {
        self.module.name = self.name(Constants::module)?;
        let is_open = self.u16()? & OPEN != 0;
        self.module.kind = if is_open { ModuleKind::Open } else { ModuleKind::Normal };
        self.module.version = self.optional_text()?;
        self.module.requires = self.all_requires()?;
        self.module.exports = self.grants("Exported", "exported")?;
        if !is_open {
            self.module.opens = self.grants("Open", "opened")?;
        } else if self.u16()? != 0 {
            return Err(invalid("The opens table for an open module must be 0 length"));
        }
        self.module.uses = self.list(|parser| {
            let service = parser.name(Constants::class)?;
            names::check_class("service type name", &service).map_err(invalid)?;
            Ok(service)
        })?;
        if let Some(service) = repeated(&self.module.uses, |service| service) {
            return Err(invalid(format!("Dependence upon service {service} already declared")));
        }
        self.module.provides = self.list(Self::provides)?;
        match repeated(&self.module.provides, |provides| &provides.service) {
            Some(service) => Err(invalid(format!("Providers of service {service} already declared"))),
            None => Ok(()),
        }
    }

    fn all_requires(&mut self) -> Result<Vec<Requires>, Throwable> {
        let requires = self.list(Self::requires)?;
        if let Some(name) = repeated(&requires, |requires| &requires.name) {
            return Err(invalid(format!("Dependence upon {name} already declared")));
        }
        if &*self.module.name == JAVA_BASE {
            if !requires.is_empty() {
                return Err(invalid("The requires table for java.base must be 0 length"));
            }
        } else if !requires.iter().any(|requires| &*requires.name == JAVA_BASE) {
            return Err(invalid("The requires table must have an entry for java.base"));
        }
        Ok(requires)
    }

    fn requires(&mut self) -> Result<Requires, Throwable> {
        let (name, flags, version) = (self.name(Constants::module)?, self.u16()?, self.u16()?);
        if version != 0 {
            self.constants.bytes(version)?;
        }
        if name == self.module.name {
            return Err(invalid("Dependence on self"));
        }
        let has = |flag: u16| flags & flag != 0;
        if &*name == JAVA_BASE {
            let (release, after_9) = (self.release, self.major >= 54);
            let banned = [
                (SYNTHETIC, "ACC_SYNTHETIC", release.refuses_synthetic_java_base()),
                (TRANSITIVE, "ACC_TRANSITIVE", after_9 && release.refuses_transitive_java_base()),
                (STATIC_PHASE, "ACC_STATIC_PHASE", after_9 && release.refuses_static_java_base()),
            ];
            if let Some((_, flag, _)) = banned.into_iter().find(|&(flag, _, refused)| refused && has(flag)) {
                return Err(invalid(format!("The requires entry for java.base has {flag} set")));
            }
        }
        let (transitive, is_static) = (has(TRANSITIVE), has(STATIC_PHASE));
        Ok(Requires { name, transitive, is_static, mandated: has(MANDATED), synthetic: has(SYNTHETIC) })
    }

    /// Reads `exports` or `opens`, which the JVM's messages tell apart by two words.
    fn grants(&mut self, adjective: &str, verb: &str) -> Result<Vec<Grant>, Throwable> {
        let mut grants = self.list(|parser| {
            let (package, _flags) = (parser.name(Constants::package)?, parser.u16()?);
            let targets = parser.list(|parser| parser.name(Constants::module))?;
            match repeated(&targets, |target| target) {
                Some(target) => Err(invalid(format!("{package} {verb} to {target} more than once"))),
                None => Ok(Grant { package, targets }),
            }
        })?;
        match sort_distinct(&mut grants, |grant| &grant.package) {
            Some(package) => Err(invalid(format!("{adjective} package {package} already declared"))),
            None => Ok(grants),
        }
    }

    fn provides(&mut self) -> Result<Provides, Throwable> {
        let service = self.name(Constants::class)?;
        let providers = self.list(|parser| parser.name(Constants::class))?;
        if providers.is_empty() {
            return Err(invalid("Empty providers set"));
        }
        std::iter::once(&service).chain(&providers).try_for_each(|class| in_named_package(class))?;
        Ok(Provides { service, providers })
    }
}

/// The first name that an earlier row has too.
fn repeated<T>(rows: &[T], name: impl Fn(&T) -> &Name) -> Option<&Name> {
    /// Up to this many rows, comparing every pair is quicker than hashing.
    const FEW: usize = 24;
    let mut names = rows.iter().map(&name);
    if rows.len() <= FEW {
        let seen_before = |&(at, this): &(usize, &Name)| rows[..at].iter().any(|row| name(row) == this);
        return names.enumerate().find(seen_before).map(|(_, name)| name);
    }
    let mut seen = hashbrown::HashSet::with_capacity(rows.len());
    names.find(|&name| !seen.insert(name))
}
