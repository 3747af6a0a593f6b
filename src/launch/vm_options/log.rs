//! `-Xlog[:SELECTIONS[:OUTPUT[:DECORATORS[:OUTPUT-OPTIONS]]]]`, the unified logging of JDK 9 and later.

use bootlayer_modules::release::Release;

use super::table::{self, Row, Status};
use super::{Verdict, history};

const LEVELS: &str = "off trace debug info warning error";
const DECORATORS: &str = "time t utctime utc uptime u timemillis tm uptimemillis um timenanos tn uptimenanos un \
    hostname hn pid p tid ti level l tags tg none";

pub(super) fn judge(release: Release, option: &str) -> Verdict {
    let text = match &option["-Xlog".len()..] {
        "" | ":disable" | ":help" => return Verdict::Accepted,
        // Some vendors brought asynchronous logging to older releases.
        text if text.starts_with(":async") || text.contains(['"', ' ']) => return Verdict::Unchecked,
        text => text.strip_prefix(':'),
    };
    let Some(text) = text else {
        let end = if history::names_log_selections(release) { ", see error log for details." } else { "" };
        return Verdict::unparsable(
            format!("Invalid -Xlog option '{option}'{end}"),
            "a colon must follow -Xlog",
        );
    };
    let mut parts = text.split(':');
    let [selections, output, decorators, output_options] =
        std::array::from_fn(|_| parts.next().unwrap_or(""));
    let mut verdicts = items(selections).map(|selection| judge_selection(release, selection));
    if let Some(verdict) = verdicts.find(|verdict| *verdict != Verdict::Accepted) {
        return verdict;
    }
    // On Windows, the colon after a drive's letter separates nothing.
    if decorators.starts_with(['\\', '/']) {
        return Verdict::Unchecked;
    }
    if let Some(decorator) = items(decorators).find(|decorator| !is_one_of(DECORATORS, decorator)) {
        return Verdict::unparsable(
            format!("Invalid decorator '{decorator}'."),
            format!("-Xlog has no decorator '{decorator}'"),
        );
    }
    let rotates = |item: &str| {
        let value = item.strip_prefix("filecount=").or_else(|| item.strip_prefix("filesize="));
        value.is_some_and(|value| super::number::size(release, value).is_some())
    };
    match output {
        "" | "stdout" | "stderr" if output_options.is_empty() => Verdict::Accepted,
        "" | "stdout" | "stderr" => Verdict::Unchecked,
        _ if items(output_options).all(rotates) => judge_file(output.strip_prefix("file=").unwrap_or(output)),
        _ => Verdict::Unchecked,
    }
}

/// The JVM stops if it cannot make a log file, which for any other directory depends on the machine.
pub(super) fn judge_file(path: &str) -> Verdict {
    let is_simple = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if !path.is_empty() && path.chars().all(is_simple) { Verdict::Accepted } else { Verdict::Unchecked }
}

fn judge_selection(release: Release, selection: &str) -> Verdict {
    let place = if history::names_log_selections(release) { "log selection" } else { "what-expression" };
    let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
    if !is_one_of(LEVELS, level) {
        let reason = format!("a log level is one of {}", LEVELS.replace(' ', ", "));
        return Verdict::unparsable(format!("Invalid level '{level}' in {place}."), reason);
    }
    if tags.eq_ignore_ascii_case("all") {
        return Verdict::Accepted;
    }
    for tag in tags.strip_suffix('*').unwrap_or(tags).split('+') {
        let name = format!("log:{}", tag.to_ascii_lowercase());
        match Row::of(&name).around(release).map(|(_, status)| status != Status::Absent) {
            [true, true] => {}
            [false, false] if !table::is_beyond(release) => {
                let reason = format!("JDK {release} has no log tag '{tag}'");
                return Verdict::unparsable(format!("Invalid tag '{tag}' in {place}."), reason);
            }
            _ => return Verdict::Unchecked,
        }
    }
    Verdict::Accepted
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').filter(move |_| !list.is_empty())
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
