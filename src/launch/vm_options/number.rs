//! Numbers as HotSpot reads them.

use bootlayer_modules::release::Release;

use super::history;

pub(super) const KB: u64 = 1 << 10;
pub(super) const MB: u64 = 1 << 20;
pub(super) const GB: u64 = 1 << 30;

/// Digits, and at most one of the suffixes `k`, `m`, `g` and `t` in either case.
pub(super) fn size(release: Release, text: &str) -> Option<u64> {
    let (digits, unit) = match text.chars().next_back().and_then(unit) {
        Some(unit) => (&text[..text.len() - 1], unit),
        None => (text, 1),
    };
    let (digits, radix) = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(digits) if history::has_strict_numbers(release) => (digits, 16),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?.checked_mul(unit)
}

fn unit(suffix: char) -> Option<u64> {
    "kmgt".find(suffix.to_ascii_lowercase()).map(|power| KB << (10 * power))
}

/// A size that may be negative.
pub(super) fn integer(release: Release, text: &str) -> Option<i128> {
    match text.strip_prefix('-') {
        Some(digits) => size(release, digits).map(|size| -i128::from(size)),
        None => size(release, text).map(i128::from),
    }
}

pub(super) fn double(release: Release, text: &str) -> Option<f64> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = text.strip_prefix('-').unwrap_or(text).split_once('.');
    if history::takes_any_double(release)
        || parts.is_some_and(|(whole, part)| is_digits(whole) && is_digits(part))
    {
        return text.parse().ok().filter(|number: &f64| number.is_finite());
    }
    integer(release, text).filter(|_| history::takes_integer_for_double(release)).map(|number| number as f64)
}

/// What a person meant by `2GB`, `512Mi`, `=1g` or `1.5g`, in a form that the JVM reads.
pub(super) fn mended_size(text: &str) -> Option<String> {
    let text = text.trim_start_matches(['=', ':']).to_ascii_lowercase();
    let text = text.trim_end_matches(['b', 'i']);
    let unit = unit(text.chars().next_back()?)?;
    let amount = &text[..text.len() - 1];
    if amount.parse::<u64>().is_ok() {
        return Some(text.to_owned());
    }
    let bytes = (amount.parse::<f64>().ok().filter(|amount| amount.is_finite())? * unit as f64) as u64;
    Some(if bytes.is_multiple_of(MB) || bytes > 64 * MB {
        format!("{}m", bytes / MB)
    } else {
        format!("{}k", bytes / KB)
    })
}
