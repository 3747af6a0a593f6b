//! Quoting a word for the user's shell.

use std::sync::LazyLock;

use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shell {
    Posix,
    Cmd,
    PowerShell,
}

/// On Windows, Git Bash sets `MSYSTEM`, and cmd sets `PROMPT`, which PowerShell does not.
static OF_THE_USER: LazyLock<Shell> = LazyLock::new(|| {
    let is_set = |name| std::env::var_os(name).is_some();
    match std::env::var("BOOTLAYER_SHELL").as_deref() {
        Ok("cmd") => Shell::Cmd,
        Ok("powershell") => Shell::PowerShell,
        Ok(_) => Shell::Posix,
        _ if !cfg!(windows) || is_set("MSYSTEM") => Shell::Posix,
        _ if is_set("PROMPT") => Shell::Cmd,
        _ => Shell::PowerShell,
    }
});

/// An argument as the user's shell reads it back. Control characters are spelt out, so that they stay text.
pub fn quoted(argument: &str) -> String {
    let has_only = |plain: &str| {
        !argument.is_empty() && argument.chars().all(|c| c.is_alphanumeric() || plain.contains(c))
    };
    match *OF_THE_USER {
        Shell::Posix if has_only("-_=+.,:/@%") => argument.into(),
        Shell::Posix if printable(argument) == argument => format!("'{}'", argument.replace('\'', r"'\''")),
        Shell::Posix => {
            let spell = |byte: u8| {
                if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\x{byte:02x}") }
            };
            format!("$'{}'", argument.bytes().map(spell).collect::<String>())
        }
        Shell::Cmd if has_only(r"-_=+.,:;/\@") => argument.into(),
        Shell::Cmd => for_cmd(&printable(argument)),
        // PowerShell parts a word that starts with a dash at its first dot or colon.
        Shell::PowerShell if has_only(if argument.starts_with('-') { "-_=/" } else { r"-_=+.:/\" }) => {
            argument.into()
        }
        Shell::PowerShell => {
            let doubled =
                |c| if "'\u{2018}\u{2019}\u{201a}\u{201b}".contains(c) { vec![c; 2] } else { vec![c] };
            format!("'{}'", printable(argument).chars().flat_map(doubled).collect::<String>())
        }
    }
}

/// cmd expands variables within quotes too, and the program doubles each backslash before a quote.
fn for_cmd(argument: &str) -> String {
    let (mut text, mut backslashes) = (String::from('"'), 0);
    for c in argument.chars() {
        match c {
            '"' => text.extend([&*"\\".repeat(backslashes), "\"\""]),
            '%' => text.extend([&*"\\".repeat(backslashes), "\"^%\""]),
            _ => text.push(c),
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    text + &"\\".repeat(backslashes) + "\""
}
