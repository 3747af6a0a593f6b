//! The `osgi.native` capability, and the requirement that `Bundle-NativeCode` makes for it (OSGi Core, 3.10).

use super::header::{self, Clause};
use crate::platform::{Platform, Processor, System};

/// The system is taken to be the newest of its kind.
pub(super) fn capability(platform: Platform) -> String {
    let systems = match platform.system {
        System::Linux => "Linux",
        System::MacOs => "MacOSX,Mac OS X",
        System::Windows => "Win32,Windows10,Windows 10,Windows11,Windows 11",
    };
    let processors = match platform.processor {
        Processor::X64 => "x86-64,amd64,em64t,x86_64",
        Processor::Arm64 => "AArch64,ARM64",
        Processor::Other => std::env::consts::ARCH,
    };
    format!(
        "osgi.native;osgi.native.osname:List<String>=\"{}\";osgi.native.processor:List<String>=\"{}\";\
         osgi.native.osversion:Version={};osgi.native.language=en",
        systems,
        processors,
        i32::MAX
    )
}

/// The filter for a header, and the platforms that it names. None if any platform will do.
pub(super) fn filter(header: &str) -> Option<(String, String)> {
    let clauses = header::parse_with_repeats(header).ok()?;
    let values = |clause: &Clause, key: &str| {
        Vec::from_iter(
            clause.attributes.iter().filter(|(name, _)| name == key).map(|(_, value)| value.clone()),
        )
    };
    let any_of = |clause: &Clause, key: &str| {
        let tests: String =
            values(clause, key).iter().map(|value| format!("(osgi.native.{key}~={value})")).collect();
        if tests.is_empty() { tests } else { format!("(|{tests})") }
    };
    let each = clauses.iter().map(|one| format!("(&{}{})", any_of(one, "osname"), any_of(one, "processor")));
    let name = |one| [values(one, "osname").join("/"), values(one, "processor").join("/")].join(" ");
    let mut platforms = Vec::from_iter(clauses.iter().map(name));
    platforms.dedup();
    (clauses.last()?.path != "*").then(|| (format!("(|{})", each.collect::<String>()), platforms.join(", ")))
}
