//! Finding the fault of the launch that an error describes. Each release words its messages in its own
//! way, so only the names in them count.

use bootlayer_modules::classfile::signature;

use super::pasted::{Thrown, mentions};
use crate::analysis::link::{Analysis, CLOSED, LinkCause, RankedError};
use crate::finding::Finding;

const NOT_FOUND: [&str; 2] = ["java.lang.NoClassDefFoundError", "java.lang.ClassNotFoundException"];
/// Releases, and kinds of call, differ in which of these they throw for one fault.
const INCOMPATIBLE: [&str; 3] =
    ["java.lang.IncompatibleClassChangeError", "java.lang.AbstractMethodError", "java.lang.VerifyError"];

/// The finding for the faults that fit best.
pub fn cause(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let text = format!(
        "{}\n{}",
        thrown.message,
        if thrown.exception.as_ref()?.ends_with("VerifyError") { &thrown.details } else { "" }
    )
    .replace('/', ".");
    let scored: Vec<_> = analysis
        .faults
        .iter()
        .filter_map(|fault| Some((fit(analysis, fault, thrown, &text)?, fault)))
        .collect();
    let best = scored.iter().map(|(score, _)| *score).max()?;
    analysis
        .cx
        .grouped(scored.iter().filter(|(score, _)| *score == best).map(|(_, fault)| *fault))
        .into_iter()
        .next()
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
        Some(absent) if NOT_FOUND.contains(&exception) => {
            text.split_whitespace().next()?.trim_start_matches("[L").trim_end_matches([';', '"', ','])
                == absent
        }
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

/// Whether a message names a method with these parameters, in the words of any release, or gives none.
pub fn has_parameters(message: &str, descriptor: &str) -> bool {
    let spelt: Vec<_> = signature::parameters(descriptor).map(signature::java_type).collect();
    let message = message.replace('/', ".").replace(", ", ",");
    !message.contains('(')
        || message.contains(&descriptor.replace('/', "."))
        || message.contains(&format!("({})", spelt.join(",")))
}
