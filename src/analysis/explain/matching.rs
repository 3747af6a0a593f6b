//! Finding the fault of the launch that an error describes. Each release words its messages in its own
//! way, so only the names in them count.

use bootlayer_modules::classfile::signature;

use super::direct::names_in;
use super::pasted::{Thrown, mentions};
use crate::analysis::link::{Analysis, CLOSED, LinkCause, RankedError, Reach};
use crate::text::simple_name;

const NOT_FOUND: [&str; 2] = ["java.lang.NoClassDefFoundError", "java.lang.ClassNotFoundException"];
/// Releases, and kinds of call, differ in which of these they throw for one fault.
const INCOMPATIBLE: [&str; 3] =
    ["java.lang.IncompatibleClassChangeError", "java.lang.AbstractMethodError", "java.lang.VerifyError"];

/// The faults that fit best.
pub fn faults(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<Vec<RankedError>> {
    let text = format!(
        "{}\n{}",
        thrown.message,
        if thrown.exception.as_ref()?.ends_with("VerifyError") { &thrown.details } else { "" }
    )
    .replace('/', ".");
    let scored: Vec<_> = analysis
        .faults
        .iter()
        .filter(|fault| fault.site.lookup.is_none())
        .filter_map(|fault| {
            let score =
                match thrown.summary.is_some() && (text.trim().is_empty() || text.trim().ends_with("...")) {
                    true => fit_of_summary(analysis, fault, thrown, text.trim().trim_end_matches("..."))?,
                    false => fit(analysis, fault, thrown, &text)?,
                };
            Some((score, fault))
        })
        .collect();
    let best = scored.iter().map(|(score, _)| *score).max()?;
    Some(scored.iter().filter(|(score, _)| *score == best).map(|(_, fault)| (*fault).clone()).collect())
}

/// A build tool's summary has the start of the message at most, and the line of the test that led there.
fn fit_of_summary(
    analysis: &Analysis<'_, '_>,
    reached: &RankedError,
    thrown: &Thrown,
    start: &str,
) -> Option<u8> {
    let (fault, (class, line)) = (&reached.site.fault, thrown.summary.as_ref()?);
    (thrown.exception.as_deref() == Some(fault.throwable.exception)).then_some(())?;
    let in_old_words =
        fault.member.as_ref().map(|member| format!("{}.{}{}", fault.class, member.name, member.descriptor));
    let mut messages = [&fault.throwable.message].into_iter().chain(&in_old_words);
    messages.any(|message| message.replace('/', ".").starts_with(start)).then_some(())?;
    let is_test =
        |id| simple_name(&analysis.cx.classes.get(id).dotted_name()).split('$').next() == Some(class);
    let is_in_test = reached.site.from.is_some_and(is_test);
    let is_on_line =
        is_in_test && analysis.cx.source_line(&reached.site).is_some_and(|(_, own)| own == *line);
    let is_from_test = reached.chain.iter().any(|node| is_test(node.class));
    (is_in_test || is_from_test || !start.is_empty()).then(|| {
        4 * u8::from(is_on_line) + 2 * u8::from(is_from_test) + u8::from(reached.reach <= Reach::Possible)
    })
}

/// How well a fault fits, if it does.
fn fit(analysis: &Analysis<'_, '_>, reached: &RankedError, thrown: &Thrown, text: &str) -> Option<u8> {
    let (fault, exception) = (&reached.site.fault, thrown.exception.as_deref()?);
    if let Some(class) = text.strip_prefix("Could not initialize class ") {
        return analysis
            .cx
            .is_in_initializer(reached, class.split_whitespace().next()?)
            .then_some(u8::from(!reached.site.guarded));
    }
    let is_same = exception == fault.throwable.exception;
    let is_alike =
        |family: &[&str]| family.contains(&exception) && family.contains(&fault.throwable.exception);
    // What is not open is looked up from the message itself.
    (exception != CLOSED && (is_same || is_alike(&NOT_FOUND) || is_alike(&INCOMPATIBLE))).then_some(())?;
    let name_of = |id| analysis.cx.classes.get(id).dotted_name();
    let from = reached.site.from.map(name_of);
    let depth = thrown.own_frames().position(|frame| Some(frame) == from.as_deref());
    let is_at_top = depth == Some(0);
    let other = match &fault.cause {
        LinkCause::Unloadable(error) => Some(error.class.clone()),
        LinkCause::ClassDenied(id, _)
        | LinkCause::MemberMissing(id)
        | LinkCause::MemberDenied(id)
        | LinkCause::Incompatible(id)
        | LinkCause::Unimplemented(id) => Some(name_of(*id)),
        LinkCause::Other => None,
    };
    let has_class = match fault.absent_class() {
        Some(absent) if NOT_FOUND.contains(&exception) => class_at_start(text)? == absent,
        _ => {
            mentions(text, &fault.class)
                || other.is_some_and(|other| mentions(text, &other))
                    && !matches!(fault.cause, LinkCause::Unimplemented(_))
        }
    };
    let has_member = fault.member.as_ref().is_some_and(|member| {
        mentions(text, &member.name)
            && (has_parameters(text, &member.descriptor) || !exception.ends_with("NoSuchMethodError"))
    });
    // Old releases name a field without its class, and some faults have a fixed message or none.
    let is_terse = !text.contains('.');
    let fits = match (&fault.cause, &fault.member) {
        (LinkCause::Other, Some(_)) => {
            thrown.frames.first() == Some(&fault.class) || thrown.frames.is_empty() && has_member
        }
        (LinkCause::MemberMissing(_), _) => {
            has_member && (has_class || is_terse && (thrown.frames.is_empty() || depth.is_some()))
        }
        (LinkCause::MemberDenied(_) | LinkCause::Unimplemented(_), _) if !is_terse => has_class && has_member,
        _ => {
            has_class
                || is_terse
                    && is_same
                    && !NOT_FOUND.contains(&exception)
                    && (text.trim() == fault.throwable.message || text.trim().is_empty() || depth.is_some())
        }
    };
    let names_user = from.is_some_and(|from| mentions(text, &from));
    fits.then(|| {
        8 * u8::from(is_same || NOT_FOUND.contains(&exception))
            + 4 * u8::from(has_member)
            + 2 * u8::from(is_at_top || names_user)
            + u8::from(depth.is_some())
    })
}

/// The name that a message starts with, out of its array and without what a wrapper has put after it.
pub fn class_at_start(text: &str) -> Option<String> {
    let word = text.split_whitespace().next()?;
    let word = word
        .trim_start_matches('[')
        .strip_prefix('L')
        .filter(|_| word.contains(';') && (word.starts_with('[') || word.contains('.')))
        .unwrap_or(word);
    names_in(word).next()
}

/// Whether a message names a method with these parameters, in the words of any release, or gives none.
pub fn has_parameters(message: &str, descriptor: &str) -> bool {
    let spelt: Vec<_> = signature::parameters(descriptor).map(signature::java_type).collect();
    let message = message.replace('/', ".").replace(", ", ",");
    !message.contains('(')
        || message.contains(&descriptor.replace('/', "."))
        || message.contains(&format!("({})", spelt.join(",")))
}
