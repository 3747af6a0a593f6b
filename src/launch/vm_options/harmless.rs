//! How much of an option is known to hold no secret, however it was mistyped.
//!
//! A secret is the value of a property, an agent's options, a command to run, or an argument of the
//! application. One slip puts it in another place: a lost `=` joins it to a name, a lost space to the
//! option before it, and a lost main class makes it an option. So a part counts as harmless only where
//! it has the form that its place calls for.

use super::advice::{MODULE_OPTIONS, nearest};
use super::flag::Written;
use super::history::{self, History};
use super::{table, varying};

/// Properties that the simulation reads, and that can stand without a value.
const KNOWN_PROPERTIES: [&str; 2] = ["-Djava.security.manager", "-Dcom.sun.management.jmxremote"];
/// Those that say where Spring Boot's launcher and Tomcat find classes.
const CONTAINER_PROPERTIES: [&str; 6] =
    ["-Dloader.path", "-Dloader.main", "-Dloader.home", "-Djarmode", "-Dcatalina.home", "-Dcatalina.base"];
/// Any property that starts so adds a module.
const MANAGEMENT: &str = "-Dcom.sun.management";
/// The starts of the options that can hold a secret.
const SECRET_BEARERS: [&str; 5] = ["-D", "-X", "-agent", "-javaagent", "--"];
const LAUNCHER_OPTIONS: [&str; 4] = ["-classpath", "-version", "-showversion", "-javaagent"];

/// The length of the start of an option that reports may show.
pub fn harmless_length(option: &str) -> usize {
    // Several options may have been passed as one word.
    let (mut end, mut previous) = (0, "");
    for piece in option.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        let is_value = !word.starts_with('-') && is_module_option(previous);
        let length = if is_value { before_next_option(word) } else { of_one(word) };
        if length < word.len() {
            return end + length;
        }
        (end, previous) = (end + piece.len(), word);
    }
    end
}

/// The length of a value up to where another word seems to have run into it.
pub fn before_next_option(value: &str) -> usize {
    let last_sign = value.rfind('=').unwrap_or(0);
    let option = SECRET_BEARERS.iter().filter_map(|start| value[..last_sign].find(start));
    let is_between_words = |&(at, _): &(usize, &str)| {
        !value[..at].ends_with([',', ' ']) && at > 0 && value[at..].trim_start().starts_with(|c| c != ',')
    };
    let space = value.match_indices(char::is_whitespace).find(is_between_words).map(|(at, _)| at);
    option.chain(value.find("-Xrun")).chain(space).min().unwrap_or(value.len())
}

/// The length of `NAME=`, if the text starts so. An `=` that may be the padding of Base64 does not count.
pub fn name_before_value(text: &str) -> Option<usize> {
    let (name, value) = text.split_once('=')?;
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "._-$".contains(c));
    (is_name && value.starts_with(|c| c != '=')).then_some(name.len() + 1)
}

fn of_one(word: &str) -> usize {
    let after = |start: &str, length: Option<usize>| start.len() + length.unwrap_or(0);
    if !word.starts_with('-') {
        0
    } else if let Some(property) = word.strip_prefix("-D") {
        of_known_property(word).unwrap_or_else(|| after("-D", name_before_value(property)))
    } else if let Some(flag) = word.strip_prefix("-XX:") {
        after("-XX:", Some(of_flag(flag)))
    } else if let Some(library) = word.strip_prefix("-agentlib:") {
        after("-agentlib:", (library == "jdwp").then_some(4).or_else(|| name_before_value(library)))
    } else if let Some(start) =
        ["-javaagent:", "-agentpath:"].into_iter().find(|start| word.starts_with(start))
    {
        after(start, of_agent(&word[start.len()..]))
    } else if let Some(library) = word.strip_prefix("-Xrun") {
        after("-Xrun", ["jdwp", "hprof"].into_iter().find(|name| library.starts_with(name)).map(str::len))
    } else if word.starts_with("-Xlog") || word.starts_with("--") && History::of(word).is_some() {
        after("--", Some(before_next_option(&word[2..])))
    } else {
        of_other(word)
    }
}

fn of_known_property(word: &str) -> Option<usize> {
    let (key, value) = word.split_once('=').unwrap_or((word, ""));
    let is_class = value.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    if KNOWN_PROPERTIES.contains(&word) || key == KNOWN_PROPERTIES[0] && is_class {
        Some(word.len())
    } else if CONTAINER_PROPERTIES.contains(&key) && !value.contains(['=', '@']) {
        Some(word.len() - value.len() + before_next_option(value))
    } else if key.starts_with(MANAGEMENT) && name_before_value(word).is_none() {
        Some(MANAGEMENT.len())
    } else {
        key.starts_with("-Djdk.module.").then_some(())?;
        Some(2 + name_before_value(&word[2..])? + before_next_option(value))
    }
}

/// A file's path and the `=` after it.
fn of_agent(text: &str) -> Option<usize> {
    let path = text.split('=').next()?;
    let ends =
        [".jar", ".so", ".dll", ".dylib"].into_iter().filter_map(|end| Some(path.rfind(end)? + end.len()));
    let end = ends.max()?;
    Some(end + usize::from(text[end..].starts_with('=')))
}

fn of_flag(flag: &str) -> usize {
    let Written { sign, name, value, .. } = Written::parse(flag);
    let name_end = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(name.len());
    let is_known = || table::names().any(|known| known == name);
    let command = ["OnError", "OnOutOfMemoryError"].into_iter().find(|command| name.starts_with(command));
    sign.len()
        + match (command, value) {
            (Some(command), _) => command.len() + usize::from(name == command && value.is_some()),
            _ if name_end < name.len() => name_end,
            (_, None) => name.len(),
            (_, Some(value)) if is_number(value) || !value.contains('=') && is_known() => {
                name.len() + 1 + before_next_option(value)
            }
            _ => name.len() + 1,
        }
}

/// An option without a syntax of its own, or one that no release knows.
fn of_other(word: &str) -> usize {
    let bare = word.trim_start_matches('-');
    let dashes = word.len() - bare.len();
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    let is_size =
        ["-ms", "-mx", "-ss", "-oss"].into_iter().find_map(|start| word.strip_prefix(start)).map(is_number);
    let is_of_the_jvm = is_size.unwrap_or_else(|| History::of(name).is_some())
        || varying::is_varying_option(word)
        || ["X", "xm", "xs", "xx"].iter().any(|start| bare.starts_with(start))
            && !name.contains("run")
            && name.find(':').is_none_or(|at| {
                at <= dashes + "XX".len() || name.starts_with("-Xshare") || name.starts_with("-Xboot")
            });
    let is_word =
        |most: usize| bare.len() <= most && bare.chars().all(|c| c.is_ascii_lowercase() || "-@?".contains(c));
    let is_near = || nearest(name, history::names().chain(LAUNCHER_OPTIONS), |_| true).is_some();
    match value {
        Some(value) if is_module_option(name) => name.len() + 1 + before_next_option(value),
        Some(value) if is_of_the_jvm && is_number(value) => word.len(),
        Some(_) if is_of_the_jvm => dashes + before_next_option(bare).min(name.len() + 1 - dashes),
        Some(_) => {
            let agent =
                || Some(name.find("agent")? + "agent".len()).filter(|&end| name[end..].starts_with(':'));
            name_before_value(word).or_else(agent).unwrap_or(dashes)
        }
        None if is_of_the_jvm => dashes + before_next_option(bare),
        None if is_word(if dashes == 2 { 40 } else { 4 }) || is_module_option(name) || is_near() => {
            word.len()
        }
        None => dashes,
    }
}

/// Whether it is an option whose value names modules or paths, or a slip away from one.
fn is_module_option(name: &str) -> bool {
    name.starts_with('-')
        && nearest(name, MODULE_OPTIONS.split(' ').chain(["--class-path", "-classpath", "-cp"]), |_| true)
            .is_some()
}

/// A number, perhaps with a unit, or a switch's setting.
fn is_number(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.,".contains(c));
    (unit.len() < text.len() || text.is_empty()) && unit.len() <= 3 || ["true", "false"].contains(&text)
}
