//! The options that bear on loading, in the JVM's spelling.

use bootlayer_modules::release::Release;

/// What a [`Setting`](super::Setting) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "most are named after their option")]
pub enum OptionKind {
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
const SPELLINGS: [(&str, OptionKind, bool); 19] = [
    ("-Djava.class.path=", OptionKind::ClassPath, false),
    ("--module-path=", OptionKind::ModulePath, true),
    ("--upgrade-module-path=", OptionKind::UpgradeModulePath, true),
    ("--limit-modules=", OptionKind::LimitModules, true),
    ("--add-modules=", OptionKind::AddModules, true),
    ("--add-reads=", OptionKind::AddReads, true),
    ("--add-exports=", OptionKind::AddExports, true),
    ("--add-opens=", OptionKind::AddOpens, true),
    ("--patch-module=", OptionKind::PatchModule, true),
    ("-Xbootclasspath/a:", OptionKind::BootAppend, false),
    ("-Xbootclasspath/p:", OptionKind::BootPrepend, false),
    ("-Xbootclasspath:", OptionKind::BootPath, false),
    ("-Djava.ext.dirs=", OptionKind::ExtensionDirs, false),
    ("-Djava.endorsed.dirs=", OptionKind::EndorsedDirs, false),
    ("-Djava.system.class.loader=", OptionKind::SystemLoader, false),
    ("-Djdk.util.jar.version=", OptionKind::JarVersion, true),
    ("-Djdk.util.jar.enableMultiRelease=", OptionKind::MultiRelease, true),
    ("-javaagent:", OptionKind::Agent, false),
    ("-XX:VMOptionsFile=", OptionKind::OptionsFile, true),
];

impl OptionKind {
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
