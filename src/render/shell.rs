//! Quoting a word for the user's shell.

use std::sync::LazyLock;

use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    Posix,
    Cmd,
    PowerShell,
}

/// On Windows, Git Bash sets `MSYSTEM`, and cmd sets `PROMPT`, which PowerShell does not.
static OF_THE_USER: LazyLock<Quoting> = LazyLock::new(|| {
    let is_set = |name| std::env::var_os(name).is_some();
    match std::env::var("BOOTLAYER_SHELL").as_deref() {
        Ok("cmd") => Quoting::Cmd,
        Ok("powershell") => Quoting::PowerShell,
        Ok(_) => Quoting::Posix,
        _ if !cfg!(windows) || is_set("MSYSTEM") => Quoting::Posix,
        _ if is_set("PROMPT") => Quoting::Cmd,
        _ => Quoting::PowerShell,
    }
});

/// An argument as the user's shell reads it back. Control characters are spelt out, so that they stay text.
pub fn quoted(argument: &str) -> String {
    quoted_for(*OF_THE_USER, argument)
}

/// The same for a POSIX shell, whatever the user's is.
#[cfg(feature = "cli")]
pub fn posix(argument: &str) -> String {
    quoted_for(Quoting::Posix, argument)
}

fn quoted_for(quoting: Quoting, argument: &str) -> String {
    let has_only = |plain: &str| {
        !argument.is_empty() && argument.chars().all(|c| c.is_alphanumeric() || plain.contains(c))
    };
    match quoting {
        Quoting::Posix if has_only("-_=+.,:/@%") => argument.into(),
        Quoting::Posix if printable(argument) == argument => format!("'{}'", argument.replace('\'', r"'\''")),
        Quoting::Posix => {
            let spell = |byte: u8| {
                if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\x{byte:02x}") }
            };
            format!("$'{}'", argument.bytes().map(spell).collect::<String>())
        }
        Quoting::Cmd if has_only(r"-_=+.,:;/\@") => argument.into(),
        Quoting::Cmd => for_cmd(&printable(argument)),
        // PowerShell parts a word that starts with a dash at its first dot or colon.
        Quoting::PowerShell if has_only(if argument.starts_with('-') { "-_=/" } else { r"-_=+.:/\" }) => {
            argument.into()
        }
        Quoting::PowerShell => {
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
