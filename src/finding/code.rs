//! The codes of findings.

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    /// The name that users see, and give to `--allow`.
    pub name: &'static str,
    /// When it is given.
    pub summary: &'static str,
}

/// The manual's page is the one source of each code's example and fix.
const PAGE: &str = include_str!("../../docs/findings.md");

impl Code {
    /// An example that gives it, and the usual fix, in Markdown.
    pub fn example_and_fix(self) -> (&'static str, &'static str) {
        let start = format!("| `{self}` | ");
        let row = PAGE.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default();
        let mut cells = row.split(" |").map(str::trim);
        (cells.next().unwrap_or_default(), cells.next().unwrap_or_default())
    }

    /// Whether it is one of those that `link` gives, as against `check`.
    pub(crate) fn is_of_linkage(self) -> bool {
        ALL.iter().skip_while(|&&code| code != LIBRARY_MISMATCH).any(|&code| code == self)
    }

    /// Whether its absence from one command's report says nothing, since the other command or an option gives it too.
    pub(crate) fn is_given_elsewhere(self) -> bool {
        [
            MODULE_NOT_READ,
            PACKAGE_NOT_EXPORTED,
            CLASS_NOT_LOADABLE,
            CLASS_VERSION_TOO_NEW,
            SEALED_PACKAGE_SPLIT,
            SERVICE_PROVIDER_BROKEN,
            INVALID_JAR,
            ENTRY_IGNORED,
            PATCH_PACKAGE_NOT_EXPORTED,
            PROHIBITED_PACKAGE,
            UNUSED,
        ]
        .contains(&self)
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// Turns rows of `CONSTANT = "name": "summary"` into constants, and the list `ALL`.
macro_rules! codes {
    ($($constant:ident = $name:literal: $summary:literal,)*) => {
        $(#[doc = $summary]
        pub const $constant: $crate::finding::Code = $crate::finding::Code { name: $name, summary: $summary };)*

        const ALL: &[$crate::finding::Code] = &[$($constant),*];
    };
}

codes! {
    MODULE_NOT_FOUND = "module-not-found": "A root, or a module that another requires, is not observable",
    MODULE_CYCLE = "module-cycle": "Modules require one another",
    INVALID_MODULE_NAME = "invalid-module-name": "No legal module name can be derived for a jar",
    INVALID_MODULE = "invalid-module": "A file or directory on a module path can't be a module",
    DUPLICATE_MODULE = "duplicate-module": "Two modules have one name",
    MODULE_NOT_REPLACEABLE = "module-not-replaceable": "A module takes the place of one that is tied to others",
    SPLIT_PACKAGE = "split-package": "Two modules hold one package",
    PROHIBITED_PACKAGE = "prohibited-package": "Code outside the JDK has a java.* package",
    MODULE_NOT_READ = "module-not-read": "Code uses a module, or the class path, that its own module does not read",
    PACKAGE_NOT_EXPORTED = "package-not-exported": "Code uses a package that is not exported to it",
    MAIN_CLASS_NOT_FOUND = "main-class-not-found": "The main class is not named, or not where the launcher looks",
    MAIN_CLASS_UNUSABLE = "main-class-unusable": "The main class is found, but does not load, link or have a main method",
    CLASS_NOT_LOADABLE = "class-not-loadable": "A class that the main class or a patch needs is absent or can't be defined",
    CLASS_VERSION_TOO_NEW = "class-version-too-new": "A class is compiled for a newer JDK, or for its preview features",
    SEALED_PACKAGE_SPLIT = "sealed-package-split": "A sealed package has classes in another jar or directory",
    OPTION_REJECTED = "option-rejected": "This JDK refuses an option: removed, too new, malformed or in conflict",
    OPTION_HAS_NO_EFFECT = "option-has-no-effect": "The JVM ignores part of the command line or of a manifest",
    ARGFILE_MISREAD = "argfile-misread": "The launcher reads an argfile otherwise than it looks",
    PATH_NOT_FOUND = "path-not-found": "A path does not exist, or a wildcard matches nothing",
    PATH_UNREADABLE = "path-unreadable": "A file or directory of the launch is there, and this user can't read it",
    PATH_IGNORED = "path-ignored": "A path exists, but the JVM takes nothing from it",
    INVALID_JAR = "invalid-jar": "The JVM refuses a jar, over its zip structure, its manifest or its signature",
    ENTRY_IGNORED = "entry-ignored": "The JVM passes over entries of a jar or directory",
    SERVICE_PROVIDER_BROKEN = "service-provider-broken": "A declared service provider can't be loaded",
    DUPLICATE_CLASS = "duplicate-class": "A copy of a class never loads, because another comes first",
    CONFIGURATION_SHADOWED = "configuration-shadowed": "A configuration file is never read, because another of its name comes first",
    LIBRARY_VERSION_CONFLICT = "library-version-conflict": "Two versions of one library are on a path",
    LISTING_ORDER_MATTERS = "listing-order-matters": "Which copy wins depends on the order of a directory listing",
    CLASS_HIDDEN_BY_MODULE = "class-hidden-by-module": "A class never loads, because a module owns its package",
    CODE_NOT_SIMULATED = "code-not-simulated": "An agent or a custom system loader runs code that can change loading",
    HOOK_NOT_LOADABLE = "hook-not-loadable": "The class of an agent, or of a custom system loader, can't be used",
    PATCH_UNKNOWN_MODULE = "patch-unknown-module": "A patch is aimed at a module that does not exist",
    PATCH_MODULE_NOT_RESOLVED = "patch-module-not-resolved": "A patch is aimed at a module that is not resolved",
    PATCH_WRONG_ROOT = "patch-wrong-root": "A patch's path is above or below the root of its packages",
    PATCH_SHADOWED = "patch-shadowed": "An earlier path of the same patch has the same entries",
    PATCH_DESCRIPTOR_IGNORED = "patch-descriptor-ignored": "A patch's module-info.class or service files are ignored",
    PATCH_PACKAGE_NOT_EXPORTED = "patch-package-not-exported": "A patch adds a package that no other module can reach",
    PATCH_INCOMPATIBLE = "patch-incompatible": "A patch and the code around it do not link",
    PATCH_STALE = "patch-stale": "What a patch replaces has changed since the baseline was written",
    TEST_PACKAGE_NOT_OPEN = "test-package-not-open": "Tests in a module are closed to the framework that must reflect on them",
    LAYER_NOT_MADE = "layer-not-made": "A layer, loader or framework of the layer file can't be made",
    LAYER_FILE_DIFFERS = "layer-file-differs": "The layer file describes other loaders than a recorded run had",
    BUNDLE_NOT_INSTALLED = "bundle-not-installed": "An OSGi framework refuses a jar, over its manifest",
    BUNDLE_NOT_RESOLVED = "bundle-not-resolved": "A bundle lacks a package, a bundle, a host or a capability",
    RULE_NOT_SIMULATED = "rule-not-simulated": "A loader relies on a rule that bootlayer leaves out, or is inferred from a recording",
    LIBRARY_MISMATCH = "library-mismatch": "A library is of another version than its users were built against",
    LIBRARY_MISSING = "library-missing": "Code uses a library, or a module, that the launch does not have",
    CLASS_MISSING = "class-missing": "Code uses a class that its package lacks, or that its loader can't see",
    METHOD_MISSING = "method-missing": "Code calls a method that its class lacks",
    FIELD_MISSING = "field-missing": "Code uses a field that its class lacks",
    REFLECTED_MEMBER_MISSING = "reflected-member-missing": "Reflection asks by name for a member that its class lacks",
    ACCESS_DENIED = "access-denied": "Code uses a class or member that is private, protected, package-private or final",
    INCOMPATIBLE_CHANGE = "incompatible-change": "A class or member is of another kind than the code was compiled for",
    METHOD_NOT_IMPLEMENTED = "method-not-implemented": "A concrete class lacks a method that its supertype declares",
    VERIFY_ERROR = "verify-error": "The verifier refuses a class",
    LOADER_CONFLICT = "loader-conflict": "Two loaders that work together have different classes of one name",
    PACKAGE_NOT_OPEN = "package-not-open": "Reflection makes a member accessible in a package that is not open to it",
    SERVICE_NOT_DECLARED = "service-not-declared": "A module loads a service that it does not declare with `uses`",
    SERVICE_NOT_PROVIDED = "service-not-provided": "Code asks for a service, a driver or a part of the JDK that nothing provides",
    PROVIDER_NOT_LISTED = "provider-not-listed": "A jar has a provider that its service file or registry does not list",
    RESOURCE_NOT_FOUND = "resource-not-found": "Code asks for a resource or a resource bundle that is absent, misplaced or closed",
    NATIVE_LIBRARY_NOT_FOUND = "native-library-not-found": "Code loads a native library that is in no folder of java.library.path",
    LOADER_CAST_FAILS = "loader-cast-fails": "Code casts the application's class loader to URLClassLoader",
    BYTECODE_LIBRARY_TOO_OLD = "bytecode-library-too-old": "A library reads class files, and refuses those of this version",
    JDK_METHOD_THROWS = "jdk-method-throws": "Code calls a method of the JDK that now does nothing but throw",
    JDK_INTERNAL_API = "jdk-internal-api": "Code uses a class of the JDK that is not part of its supported API",
    JDK_API_FOR_REMOVAL = "jdk-api-for-removal": "Code calls methods of the JDK that are marked for removal",
    UNSAFE_MEMORY_ACCESS = "unsafe-memory-access": "Code calls the memory access methods of sun.misc.Unsafe",
    NATIVE_ACCESS = "native-access": "Code loads a native library without --enable-native-access",
    FINAL_FIELD_MUTATION = "final-field-mutation": "Code sets fields by reflection, which JDK 26 warns of if they are final",
    MEMBERS_NOT_CHECKED = "members-not-checked": "The runtime is a description of format 1, so uses of its fields and methods are not checked",
    NOTHING_TO_LINK = "nothing-to-link": "The launch has no class of its own, so `link` has checked nothing",
    UNUSED = "unused": "Nothing needs a jar or an option",
    ALLOWANCE_UNUSED = "allowance-unused": "An allowance in bootlayer.toml matches no finding",
    NOT_EXPLAINED = "not-explained": "`explain` can't tell whether this launch would throw the error",
    NOT_REPRODUCED = "not-reproduced": "This launch would not throw the error that `explain` was given",
}

/// Every code that any command gives.
pub fn all() -> impl Iterator<Item = Code> {
    ALL.iter().copied()
}
