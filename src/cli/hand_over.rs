//! Becoming another program.

use std::ffi::OsString;
use std::io;
use std::process::Command;

/// `arguments` are the last of this process's own. Returns only if the program can't be run.
#[cfg(unix)]
pub fn hand_over(command: &mut Command, arguments: &[OsString]) -> io::Error {
    std::os::unix::process::CommandExt::exec(command.args(arguments))
}

/// Windows has no `exec`, so this process waits, and passes the exit status on. The arguments go as they were typed,
/// since Java's launcher expands a wildcard unless it is in quotes.
#[cfg(windows)]
pub fn hand_over(command: &mut Command, arguments: &[OsString]) -> io::Error {
    use std::os::windows::ffi::OsStringExt;
    use std::os::windows::process::CommandExt;

    #[allow(unsafe_code, reason = "the command line ends in a zero, and lives as long as the process")]
    let line = unsafe {
        let start = windows_sys::Win32::System::Environment::GetCommandLineW();
        std::slice::from_raw_parts(start, (0..).take_while(|&at| *start.add(at) != 0).count())
    };
    let starts = word_starts(line);
    if let Some(&start) = starts.len().checked_sub(arguments.len()).and_then(|first| starts.get(first)) {
        command.raw_arg(OsString::from_wide(&line[start..]));
    }
    // Ctrl-C reaches the program too, which decides when to end.
    let _ = ctrlc::set_handler(|| {});
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// A quote counts unless an odd number of backslashes stands before it.
#[cfg(windows)]
fn word_starts(line: &[u16]) -> Vec<usize> {
    let (mut starts, mut is_quoted, mut is_escaped, mut is_in_word) = (Vec::new(), false, false, false);
    for (at, c) in line.iter().map(|&unit| u8::try_from(unit).unwrap_or(0)).enumerate() {
        let parts = !is_quoted && (c == b' ' || c == b'\t');
        starts.extend((!parts && !is_in_word).then_some(at));
        (is_in_word, is_quoted, is_escaped) =
            (!parts, is_quoted ^ (c == b'"' && !is_escaped), c == b'\\' && !is_escaped);
    }
    starts
}
