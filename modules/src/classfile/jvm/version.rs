//! Which versions of class files a JVM accepts.

use super::{Checked, Subject, Throwable};

const OLDEST: u16 = 45;
const PREVIEW: u16 = u16::MAX;

impl Subject<'_> {
    pub(super) fn check_version(&self) -> Checked {
        match self.version_fault() {
            Some(message) => Err(Throwable::new("java.lang.UnsupportedClassVersionError", message).into()),
            None => Ok(()),
        }
    }

    fn version_fault(&self) -> Option<String> {
        let Self { name, major, minor, rules } = *self;
        let newest = rules.release.class_version();
        let version = format_args!("(class file version {major}.{minor})");
        let too_new = || {
            format!(
                "{name} has been compiled by a more recent version of the Java Runtime {version}, this version \
                 of the Java Runtime only recognizes class file versions up to {newest}.0"
            )
        };
        if !rules.release.has_preview_classes() {
            return (major < OLDEST || (major, minor) > (newest, 0)).then(too_new);
        }
        let strict = rules.release.reserves_minor_versions();
        let minor_is_reserved = major >= if strict { 56 } else { OLDEST + 1 };
        if minor == PREVIEW && major != OLDEST && (!strict || minor_is_reserved && major <= newest) {
            if major != newest {
                return Some(format!(
                    "{name} {version} was compiled with preview features that are unsupported. This version of \
                     the Java Runtime only recognizes preview features for class file version {newest}.{PREVIEW}"
                ));
            }
            return (!rules.preview).then(|| {
                format!("Preview features are not enabled for {name} {version}. Try running with '--enable-preview'")
            });
        }
        if major > newest {
            Some(too_new())
        } else if major < OLDEST {
            Some(format!("{name} {version} was compiled with an invalid major version"))
        } else {
            (minor != 0 && minor_is_reserved)
                .then(|| format!("{name} {version} was compiled with an invalid non-zero minor version"))
        }
    }
}
