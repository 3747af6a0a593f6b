//! The filters of `Require-Capability` (OSGi Core, 3.2.7).

use std::cmp::Ordering;

use super::header::Clause;
use super::version::Version;

/// Far deeper than any filter that tools write.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Filter {
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Not(Vec<Filter>),
    /// An attribute, the first character of an operator, and a value.
    Compare(String, char, String),
}

impl Filter {
    pub fn parse(text: &str) -> Result<Self, String> {
        let whole = Self::prefix(text, 0).filter(|(_, rest)| rest.trim().is_empty());
        whole.map(|(filter, _)| filter).ok_or_else(|| format!("\"{text}\" is not a filter"))
    }

    fn prefix(text: &str, depth: usize) -> Option<(Self, &str)> {
        let body = text.trim_start().strip_prefix('(').filter(|_| depth < MAX_DEPTH)?.trim_start();
        let combine = match body.chars().next()? {
            '&' => Self::All,
            '|' => Self::Any,
            '!' => Self::Not,
            _ => return Self::comparison(body),
        };
        let (mut parts, mut rest) = (Vec::new(), &body[1..]);
        while !rest.trim_start().starts_with(')') {
            let (part, after) = Self::prefix(rest, depth + 1)?;
            parts.push(part);
            rest = after;
        }
        Some((combine(parts), &rest.trim_start()[1..]))
    }

    fn comparison(body: &str) -> Option<(Self, &str)> {
        let (end, _) = body.match_indices(')').find(|(at, _)| !body[..*at].ends_with('\\'))?;
        let (left, value) = body[..end].split_once('=')?;
        let operator = left.chars().next_back().filter(|c| "<>~".contains(*c)).unwrap_or('=');
        let name = left.trim_end_matches(operator).trim();
        Some((Self::Compare(name.into(), operator, value.replace('\\', "")), &body[end + 1..]))
    }

    pub fn matches(&self, capability: &Clause) -> bool {
        let holds = |part: &Self| part.matches(capability);
        match self {
            Self::All(parts) => parts.iter().all(holds),
            Self::Any(parts) => parts.iter().any(holds),
            Self::Not(parts) => !parts.iter().any(holds),
            Self::Compare(name, operator, wanted) => capability.attributes.iter().any(|(key, value)| {
                let (key, kind) = key.split_once(':').unwrap_or((key, "String"));
                let mut items = value.split(|c| c == ',' && kind.contains("List")).map(str::trim);
                key.trim() == name && items.any(|item| compares(kind, item, *operator, wanted))
            }),
        }
    }
}

fn compares(kind: &str, value: &str, operator: char, wanted: &str) -> bool {
    fn typed<T: std::str::FromStr + PartialOrd>(value: &str, wanted: &str) -> Option<Ordering> {
        value.parse::<T>().ok()?.partial_cmp(&wanted.trim().parse().ok()?)
    }
    let order = match operator {
        '=' if wanted.contains('*') => return fits_pattern(wanted, value),
        _ if kind.contains("Version") => typed::<Version>(value, wanted),
        _ if kind.contains("Long") || kind.contains("Double") => typed::<f64>(value, wanted),
        '~' => return value.replace(' ', "").eq_ignore_ascii_case(&wanted.replace(' ', "")),
        _ => Some(value.cmp(wanted)),
    };
    order.is_some_and(|order| match operator {
        '<' => order.is_le(),
        '>' => order.is_ge(),
        _ => order.is_eq(),
    })
}

/// Whether text fits a pattern in which `*` stands for anything.
pub(super) fn fits_pattern(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let rest = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
