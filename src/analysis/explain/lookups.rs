//! Errors that come of a resource, a native library or a provider that was not found, or of a jar's lost overlays.

use bootlayer_modules::source::class_entry;

use super::direct::names_in;
use super::pasted::Thrown;
use crate::analysis::link::lookups::{Asked, Matters, Request, ResultUse};
use crate::analysis::link::{Analysis, RankedError, Reach};
use crate::analysis::load_errors::{ignored_overlays, overlays_ignored};
use crate::finding::Finding;
use crate::known::Facility;
use crate::text::simple_name;

/// The request that a message says has failed.
fn request_in(thrown: &Thrown) -> Option<Request> {
    let message = thrown.message.as_str();
    let word_after = |words: &str| {
        let rest = message.split_once(words)?.1;
        rest.split(|c: char| !c.is_alphanumeric() && !"_-./$".contains(c)).next().map(String::from)
    };
    let first_word = || {
        message
            .split_whitespace()
            .next()
            .filter(|word| word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)))
    };
    Some(match simple_name(thrown.exception.as_deref()?) {
        "MissingResourceException" => Request::Bundle(word_after("for base name ")?),
        "UnsatisfiedLinkError" if message.contains(" in java.library.path") => {
            Request::NativeLibrary(word_after("no ")?)
        }
        "SQLException" if message.starts_with("No suitable driver") => {
            Request::Driver(message.split_once(" for ").and_then(|(_, url)| Request::subprotocol(url)))
        }
        "NoSuchAlgorithmException" => Request::Facility(
            Facility::Algorithm,
            word_after("Algorithm ").or_else(|| first_word().map(String::from))?,
        ),
        "UnsupportedCharsetException" | "UnsupportedEncodingException" => {
            Request::Facility(Facility::Charset, first_word()?.into())
        }
        "ProviderNotFoundException" => Request::Facility(Facility::ZipFileSystem, "zip".into()),
        "SSLHandshakeException" if message.contains("handshake_failure") => {
            Request::Facility(Facility::Tls, "TLS".into())
        }
        "ClassCastException"
            if message.contains("AppClassLoader")
                && names_in(message).any(|name| name.ends_with("URLClassLoader")) =>
        {
            Request::Cast(Asked::SystemLoader)
        }
        _ => return None,
    })
}

/// The look-up in the code that the message names.
pub fn in_code(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<RankedError> {
    let major = thrown.message.strip_prefix("Unsupported class file major version ");
    let (request, major) = (request_in(thrown), major.and_then(|major| major.parse::<u16>().ok()));
    let fits =
        |fault: &&RankedError| match (fault.site.lookup.as_ref().map(|lookup| &lookup.request), &request) {
            (Some(Request::ClassReader(newest)), _) => major.is_some_and(|major| major > *newest),
            (Some(Request::Cast(_)), Some(Request::Cast(_))) => true,
            (own, request) => own.is_some() && own == request.as_ref(),
        };
    analysis
        .faults
        .iter()
        .filter(fits)
        .min_by_key(|fault| depth(analysis, fault, thrown).unwrap_or(usize::MAX))
        .cloned()
}

/// The same where the name came at run time.
pub fn by_name(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<RankedError> {
    let request = request_in(thrown)?;
    let site = analysis.lookups.site(thrown.caller(analysis.cx), &request, ResultUse::Needed)?;
    Some(RankedError::new(site, Reach::Possible, Vec::new()))
}

fn depth(analysis: &Analysis<'_, '_>, fault: &RankedError, thrown: &Thrown) -> Option<usize> {
    let from = analysis.cx.classes.get(fault.site.from?).dotted_name();
    thrown.own_frames().position(|frame| frame == from)
}

/// A look-up that fails where the error was thrown, and leaves no name in its message.
pub fn at_frame(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<RankedError> {
    let top = thrown.frames.iter().position(|frame| Some(&**frame) == thrown.own_frame())?;
    let fits = |fault: &&RankedError| {
        let (Some(lookup), Some(from), Some(method)) =
            (&fault.site.lookup, fault.site.from, fault.site.method)
        else {
            return false;
        };
        let is_in_method =
            analysis.cx.classes.get(from).methods.get(method.into()).name == thrown.methods[top];
        let is_expected = lookup.exception == thrown.exception.as_deref();
        let has_no_message = matches!(
            lookup.request,
            Request::Resource(..)
                | Request::ClassReader(_)
                | Request::Service(_)
                | Request::Facility(Facility::ScriptEngine, _)
        );
        let is_null = thrown.exception.as_deref() == Some("java.lang.NullPointerException");
        has_no_message
            && depth(analysis, fault, thrown) == Some(0)
            && (is_in_method && (is_null || lookup.exception.is_some())
                || (is_null || is_expected) && lookup.matters != Matters::Seldom)
    };
    analysis.faults.iter().find(fits).cloned()
}

/// The error was thrown in the JDK 8 form of a class whose newer form is ignored.
pub fn lost_overlay(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let cx = analysis.cx;
    thrown.own_frames().take(2).find_map(|frame| {
        let place = cx.classes.get(cx.definitions(frame).pop()?).place;
        let (entry, _) = ignored_overlays(cx.simulation, place.loader, place.root)
            .find(|(_, base)| *base == class_entry(frame))?;
        let finding = overlays_ignored(cx.simulation, place.loader, place.root, entry);
        Some(finding.note(format!("the error comes from the {frame} for JDK 8")).about(frame))
    })
}
