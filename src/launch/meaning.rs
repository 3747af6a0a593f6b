//! The options that bear on loading, in the JVM's spelling.

use bootlayer_modules::release::Release;

/// What a [`Setting`](super::Setting) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "most are named after their option")]
pub enum Meaning {
    /// `-cp`, its synonyms, `CLASSPATH` and `-Djava.class.path`.
    ClassPath,
    ModulePath,
    UpgradeModulePath,
    LimitModules,
    AddModules,
    AddReads,
    AddExports,
    AddOpens,
    PatchModule,
    /// `-Xbootclasspath/a`.
    BootAppend,
    /// `-Xbootclasspath/p`.
    BootPrepend,
    /// `-Xbootclasspath`.
    BootPath,
    /// `java.ext.dirs`.
    ExtensionDirs,
    /// `java.endorsed.dirs`.
    EndorsedDirs,
    /// `java.system.class.loader`.
    SystemLoader,
    /// `jdk.util.jar.version`.
    JarVersion,
    /// `jdk.util.jar.enableMultiRelease`.
    MultiRelease,
    /// `-javaagent`.
    Agent,
    /// `-XX:VMOptionsFile`.
    OptionsFile,
    /// The main class, jar, module or source file.
    Target,
    /// Something that the launcher keeps to itself, such as `@FILE` or `--dry-run`.
    Launcher,
    /// An attribute of a manifest, or a line of a layer file.
    Declared,
    /// A VM option that does not bear on loading.
    Other,
}

/// Each prefix with its meaning, and whether it needs a module system.
const SPELLINGS: [(&str, Meaning, bool); 19] = [
    ("-Djava.class.path=", Meaning::ClassPath, false),
    ("--module-path=", Meaning::ModulePath, true),
    ("--upgrade-module-path=", Meaning::UpgradeModulePath, true),
    ("--limit-modules=", Meaning::LimitModules, true),
    ("--add-modules=", Meaning::AddModules, true),
    ("--add-reads=", Meaning::AddReads, true),
    ("--add-exports=", Meaning::AddExports, true),
    ("--add-opens=", Meaning::AddOpens, true),
    ("--patch-module=", Meaning::PatchModule, true),
    ("-Xbootclasspath/a:", Meaning::BootAppend, false),
    ("-Xbootclasspath/p:", Meaning::BootPrepend, false),
    ("-Xbootclasspath:", Meaning::BootPath, false),
    ("-Djava.ext.dirs=", Meaning::ExtensionDirs, false),
    ("-Djava.endorsed.dirs=", Meaning::EndorsedDirs, false),
    ("-Djava.system.class.loader=", Meaning::SystemLoader, false),
    ("-Djdk.util.jar.version=", Meaning::JarVersion, true),
    ("-Djdk.util.jar.enableMultiRelease=", Meaning::MultiRelease, true),
    ("-javaagent:", Meaning::Agent, false),
    ("-XX:VMOptionsFile=", Meaning::OptionsFile, true),
];

impl Meaning {
    /// Splits an option in the JVM's spelling into its meaning, its prefix and its value.
    pub fn of(option: &str, release: Release) -> (Self, &str, &str) {
        let mut known = SPELLINGS.iter().filter(|(_, _, is_modular)| release.has_modules() || !is_modular);
        let found =
            known.find_map(|&(prefix, meaning, _)| Some((meaning, prefix, option.strip_prefix(prefix)?)));
        found.unwrap_or((Self::Other, "", option))
    }

    /// Whether the newest launcher takes the next word for this option's value, where an older one may not.
    pub fn takes_value_on_some_release(flag: &str) -> bool {
        Self::of_flag(flag, Release(u16::MAX)).is_some()
    }

    /// The meaning of a launcher's option whose value is the next word.
    pub fn of_flag(flag: &str, release: Release) -> Option<Self> {
        match flag {
            "-cp" | "-classpath" => Some(Self::ClassPath),
            _ if !release.has_modules() => None,
            "--class-path" => Some(Self::ClassPath),
            "-p" => Some(Self::ModulePath),
            "-m" | "--module" => Some(Self::Target),
            "-d" | "--describe-module" => Some(Self::Launcher),
            "--source" if release.launches_source() => Some(Self::Launcher),
            "--enable-native-access" if release.has_native_access_option() => Some(Self::Other),
            _ => {
                let long = SPELLINGS.iter().find(|(prefix, ..)| prefix.strip_suffix('=') == Some(flag));
                long.filter(|_| flag.starts_with("--")).map(|&(_, meaning, _)| meaning)
            }
        }
    }
}
