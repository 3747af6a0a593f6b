//! The table was measured on one build of HotSpot. This holds its verdicts to the virtual machine at hand.

use std::cell::LazyCell;

use bootlayer_modules::platform::Platform;
use bootlayer_modules::runtime::Runtime;
use memchr::memmem;

use super::flag::Written;
use super::table::{Row, Status};
use super::{Verdict, varying};

/// An option is an error only where that very VM is known to refuse it.
pub fn adjust(runtime: &Runtime, options: &[&str], shown: &[&str], verdicts: &mut [Verdict]) {
    let library = LazyCell::new(|| std::fs::read(runtime.build.vm_library(runtime.home.as_ref()?)?).ok());
    let is_measured = runtime.build.platform == Platform::MEASURED;
    let is_lenient = options.contains(&"-XX:+IgnoreUnrecognizedVMOptions");
    for ((option, shown), verdict) in options.iter().zip(shown).zip(verdicts) {
        let is_faulty = matches!(verdict, Verdict::Rejected { .. } | Verdict::Ignored { .. });
        // The least stack depends on the size of pages and frames.
        let is_stack = ["-Xss", "-XX:ThreadStackSize="].iter().any(|start| option.starts_with(start));
        let is_of_value = !matches!(verdict, Verdict::Rejected { stage: super::Stage::Parsing, .. });
        if runtime.build.other_vm.is_some() && !option.starts_with("-D")
            || is_stack && is_faulty && is_of_value && !is_measured
        {
            *verdict = Verdict::Unchecked;
            continue;
        }
        let Some(flag) = option.strip_prefix("-XX:").map(Written::parse) else { continue };
        let name = flag.name.split(':').next().unwrap_or_default();
        let (row, is_varying) = (Row::of(name), varying::is_varying_flag(runtime.release, name));
        let is_absent = row.around(runtime.release).iter().all(|(_, status)| *status == Status::Absent);
        if is_faulty && is_absent && (!row.is_known() || !is_measured) {
            // Vendors and ports add flags of their own.
            let is_word = |bytes: &[u8], at: usize| at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
            let has_it =
                |bytes: &Vec<u8>| memmem::find_iter(bytes, &format!("{name}\0")).any(|at| is_word(bytes, at));
            if library.as_ref().map_or(!is_measured && !row.is_known(), has_it) {
                *verdict = Verdict::Unchecked;
            }
        } else if !is_faulty
            && !is_lenient
            && (is_varying || !is_measured)
            && library.as_ref().is_some_and(|bytes| !may_have_flag(bytes, name))
        {
            let written = Written::parse(shown.trim_start_matches("-XX:"));
            let message = format!("Unrecognized VM option '{}'", written.text);
            *verdict = Verdict::unparsable(
                message,
                format!(
                    "this build of JDK {}, for {}, has no flag named {name}",
                    runtime.release, runtime.build.platform
                ),
            );
        }
    }
}

/// A linker can keep a name as the end of a longer text, so any mention counts, except in an exported function's name.
fn may_have_flag(library: &[u8], name: &str) -> bool {
    memmem::find_iter(library, name).any(|at| !library[..at].ends_with(b"Is"))
}
