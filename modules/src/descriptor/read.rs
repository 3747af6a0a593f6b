//! Reading `module-info.class` as `ModuleDescriptor.read` does: the file's outline and attributes.

use super::constants::{Constants, malformed};
use super::{Descriptor, Hashes, Name, Throwable, invalid, names};
use crate::classfile::{MAGIC, Reader, access, decode};
use crate::hash_order::{DEFAULT_BUCKETS, bucket};
use crate::release::Release;

/// Finds the packages of a module that does not list them: sorted and distinct.
type Scan<'a> = &'a dyn Fn() -> Result<Vec<Name>, Throwable>;

/// Attributes that may appear only once.
#[rustfmt::skip]
const SINGLE: [&[u8]; 8] = [
    b"Module", b"SourceFile", b"SourceDebugExtension", b"ModulePackages", b"ModuleMainClass", b"ModuleTarget",
    b"ModuleHashes", b"ModuleResolution",
];

/// Attributes of classes that a descriptor cannot have.
#[rustfmt::skip]
const BANNED: [&[u8]; 18] = [
    b"ConstantValue", b"Code", b"StackMapTable", b"Exceptions", b"BootstrapMethods", b"EnclosingMethod",
    b"Signature", b"LineNumberTable", b"LocalVariableTable", b"LocalVariableTypeTable",
    b"RuntimeVisibleParameterAnnotations", b"RuntimeInvisibleParameterAnnotations",
    b"RuntimeVisibleTypeAnnotations", b"RuntimeInvisibleTypeAnnotations", b"Synthetic", b"Deprecated",
    b"AnnotationDefault", b"MethodParameters",
];

impl Descriptor {
    /// Reads a `module-info.class` as that release does. `scan` finds the module's packages, sorted
    /// and distinct, and is called only if the file does not list them. Without it, the packages
    /// are those that the descriptor mentions.
    pub fn read(bytes: &[u8], release: Release, scan: Option<Scan<'_>>) -> Result<Descriptor, Throwable> {
        let mut parser = Parser::open(bytes, release)?;
        parser.header()?;
        let listed = parser.attributes()?;
        let mut module = parser.module;
        if let Some(class) = &module.main_class {
            in_named_package(class)?;
        }
        let (packages, absence) = match (listed, scan) {
            (Some(listed), _) => (listed, "missing from ModulePackages class file attribute"),
            (None, Some(scan)) => (scan()?, "not found in module"),
            (None, None) => {
                module.packages = module.mentioned_packages().into_iter().map(Name::from).collect();
                return Ok(module);
            }
        };
        module.packages = packages;
        if !module.holds_what_it_mentions() {
            let mentioned = module.mentioned_packages();
            let absent = module.mentions().filter(|package| !module.contains(package));
            let first = absent.min_by_key(|package| bucket(package, mentioned.len(), DEFAULT_BUCKETS));
            return Err(invalid(format!("Package {} {absence}", first.unwrap_or_default())));
        }
        Ok(module)
    }

    fn class_packages(&self) -> impl Iterator<Item = &str> {
        let providers = self.provides.iter().flat_map(|provides| &provides.providers);
        providers.chain(&self.main_class).map(|class| names::package_of(class))
    }

    /// The packages that are exported or open, or hold a provider or the main class.
    fn mentions(&self) -> impl Iterator<Item = &str> {
        self.exports.iter().chain(&self.opens).map(|grant| &*grant.package).chain(self.class_packages())
    }

    /// The same, sorted and distinct.
    fn mentioned_packages(&self) -> Vec<&str> {
        let mut packages: Vec<_> = self.mentions().collect();
        packages.sort_unstable();
        packages.dedup();
        packages
    }

    fn holds_what_it_mentions(&self) -> bool {
        // Both lists are sorted, so one pass finds every package.
        let all_held = |grants: &[super::Grant]| {
            let mut held = self.packages.iter();
            grants.iter().all(|grant| held.any(|package| *package == grant.package))
        };
        all_held(&self.exports)
            && all_held(&self.opens)
            && self.class_packages().all(|name| self.contains(name))
    }
}

pub(super) fn in_named_package(class: &str) -> Result<(), Throwable> {
    if names::package_of(class).is_empty() {
        Err(invalid(format!("{class}: unnamed package")))
    } else {
        Ok(())
    }
}

/// A descriptor being read.
pub(super) struct Parser<'a> {
    reader: Reader<'a>,
    pub constants: Constants<'a>,
    pub release: Release,
    pub major: u16,
    pub module: Descriptor,
}

impl<'a> Parser<'a> {
    fn open(bytes: &'a [u8], release: Release) -> Result<Self, Throwable> {
        let mut reader = Reader::new(bytes);
        if reader.u32().map_err(malformed)? != MAGIC {
            return Err(invalid("Bad magic number"));
        }
        let [minor, major] = reader.u16s().map_err(malformed)?;
        if !release.refuses_newer_descriptors() && major < 53 {
            return Err(invalid("Must be >= 53.0"));
        }
        if is_unsupported_version(major, minor, release) {
            return Err(invalid(format!("Unsupported major.minor version {major}.{minor}")));
        }
        let constants = Constants::read(bytes, &mut reader)?;
        Ok(Self { reader, constants, release, major, module: Descriptor::default() })
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, Throwable> {
        self.reader.u16().map_err(malformed)
    }

    /// Reads an index, and decodes its constant.
    #[inline]
    pub fn name(
        &mut self,
        kind: fn(&mut Constants<'a>, u16) -> Result<Name, Throwable>,
    ) -> Result<Name, Throwable> {
        let index = self.u16()?;
        kind(&mut self.constants, index)
    }

    pub fn optional_text(&mut self) -> Result<Option<Name>, Throwable> {
        let index = self.u16()?;
        self.constants.optional_text(index)
    }

    /// Reads a count and that many rows.
    pub fn list<T>(
        &mut self,
        mut row: impl FnMut(&mut Self) -> Result<T, Throwable>,
    ) -> Result<Vec<T>, Throwable> {
        let count = usize::from(self.u16()?);
        let mut rows = Vec::with_capacity(count.min(self.reader.rest().len()));
        for _ in 0..count {
            rows.push(row(self)?);
        }
        Ok(rows)
    }

    fn header(&mut self) -> Result<(), Throwable> {
        if self.u16()? != access::MODULE {
            return Err(invalid("access_flags should be ACC_MODULE"));
        }
        if &*self.name(Constants::class)? != "module-info" {
            return Err(invalid("this_class should be module-info"));
        }
        for fault in ["bad #super_class", "Bad #interfaces", "Bad #fields", "Bad #methods"] {
            if self.u16()? != 0 {
                return Err(invalid(fault));
            }
        }
        Ok(())
    }

    /// Reads the attributes, and gives the packages if one lists them.
    fn attributes(&mut self) -> Result<Option<Vec<Name>>, Throwable> {
        let (mut seen, mut packages) = ([false; SINGLE.len()], None);
        for _ in 0..self.u16()? {
            let index = self.u16()?;
            let name = self.constants.bytes(index)?;
            let length = self.reader.u32().map_err(malformed)? as usize;
            if SINGLE
                .iter()
                .position(|&single| single == name)
                .is_some_and(|at| std::mem::replace(&mut seen[at], true))
            {
                return Err(invalid(format!("More than one {} attribute", decode(name))));
            }
            let start = self.reader.offset();
            match name {
                b"Module" => self.clauses()?,
                b"ModulePackages" => packages = Some(self.packages()?),
                b"ModuleMainClass" => self.module.main_class = Some(self.name(Constants::class)?),
                b"ModuleTarget" => self.module.target_platform = self.optional_text()?,
                b"ModuleHashes" => self.module.hashes = Some(self.hashes()?),
                b"ModuleResolution" => self.resolution()?,
                _ if BANNED.contains(&name) => {
                    return Err(invalid(format!("{} attribute not allowed", decode(name))));
                }
                _ => drop(self.reader.take(length.min(self.reader.rest().len()))),
            }
            if self.release.checks_descriptor_attribute_lengths() && self.reader.offset() - start != length {
                return Err(invalid(format!(
                    "Attribute {} does not match its expected length",
                    decode(name)
                )));
            }
        }
        if self.module.name.is_empty() {
            return Err(invalid("Module attribute not found"));
        }
        Ok(packages)
    }

    fn packages(&mut self) -> Result<Vec<Name>, Throwable> {
        let mut packages = self.list(|parser| parser.name(Constants::package))?;
        match sort_distinct(&mut packages, |package| package) {
            Some(twice) => {
                Err(invalid(format!("Package {twice} in ModulePackages attribute more than once")))
            }
            None => Ok(packages),
        }
    }

    fn hashes(&mut self) -> Result<Hashes, Throwable> {
        let index = self.u16()?;
        let algorithm = decode(self.constants.bytes(index)?).into();
        let modules = self.list(|parser| {
            let name = parser.name(Constants::module)?;
            match parser.reader.table::<1>().map_err(malformed)? {
                [] => Err(invalid("hash_length == 0")),
                hash => Ok((name, hash.as_flattened().into())),
            }
        })?;
        Ok(Hashes { algorithm, modules })
    }

    fn resolution(&mut self) -> Result<(), Throwable> {
        const NOT_BY_DEFAULT: u16 = 1;
        const INCUBATING: u16 = 8;
        /// Deprecated, deprecated for removal, and incubating.
        const WARNINGS: u16 = 2 | 4 | INCUBATING;
        let flags = self.u16()?;
        if (flags & WARNINGS).count_ones() > 1 {
            return Err(invalid(format!("Bad module resolution flags:{flags}")));
        }
        self.module.not_resolved_by_default = flags & NOT_BY_DEFAULT != 0;
        self.module.incubating = flags & INCUBATING != 0;
        Ok(())
    }
}

/// Sorts the rows by name, and gives a name that occurs twice.
pub(super) fn sort_distinct<T>(rows: &mut [T], name: impl Fn(&T) -> &Name) -> Option<Name> {
    if rows.is_sorted_by(|a, b| name(a) < name(b)) {
        return None;
    }
    rows.sort_unstable_by(|a, b| name(a).cmp(name(b)));
    rows.windows(2).find(|pair| name(&pair[0]) == name(&pair[1])).map(|pair| name(&pair[0]).clone())
}

/// Whether a release refuses a descriptor for its version alone.
pub(crate) fn is_unsupported_version(major: u16, minor: u16, release: Release) -> bool {
    let newest = release.class_version();
    let minor_fits = major < 56
        || minor == 0
        || minor == u16::MAX && (major == newest || !release.refuses_old_preview_descriptors());
    release.refuses_newer_descriptors() && !((53..=newest).contains(&major) && minor_fits)
}
