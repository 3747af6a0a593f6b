//! The `{{name}}` placeholders of Layrry's files.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use hashbrown::HashMap;
use java_properties::PropertiesIter;

use super::description::Mistake;
use super::file::{LayerFile, mistake_in, read_text};
use crate::launch::Setup;

/// Fills in every placeholder outside a comment line. Lines keep their numbers.
pub(super) fn fill_in(text: &str, file: &LayerFile, setup: &Setup) -> Result<String, Mistake> {
    if !text.contains("{{") {
        return Ok(text.into());
    }
    let (values, mut filled) = (values(file, setup)?, String::new());
    for (number, mut rest) in (1..).zip(text.split_inclusive('\n')) {
        let is_comment = rest.trim_start().starts_with('#');
        while let Some((before, (name, after))) = rest
            .split_once("{{")
            .and_then(|(before, inner)| Some((before, inner.split_once("}}")?)))
            .filter(|_| !is_comment)
        {
            let name = name.trim();
            let unknown = || {
                file.mistake(
                    Some(number),
                    format!("no property is named {name}: give it with --layers-properties"),
                )
            };
            filled.extend([before, values.get(name).ok_or_else(unknown)?]);
            if filled.len() as u64 > super::MAX_FILE_SIZE {
                return Err(
                    file.mistake(Some(number), "the properties make the file larger than bootlayer's limit")
                );
            }
            rest = after;
        }
        filled.push_str(rest);
    }
    Ok(filled)
}

/// This machine's `os.detected.*`, then the command line's `-D`, then the file of properties, which
/// may also be the one that the command line gives to Layrry.
fn values(file: &LayerFile, setup: &Setup) -> Result<HashMap<String, String>, Mistake> {
    let args = &setup.invocation.args;
    let given = args.iter().filter_map(|arg| arg.strip_prefix("-D")?.split_once('='));
    let mut values: HashMap<_, _> = detected().collect();
    values.extend(given.map(|(name, value)| (name.to_owned(), value.to_owned())));
    let for_layrry = args.windows(2).find(|pair| pair[0] == "--properties").map(|pair| Path::new(&pair[1]));
    if let Some(path) = file.properties.as_deref().or(for_layrry) {
        let text = read_text(&setup.files, path)?;
        let mut properties = PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
        let read = properties.read_into(|name, value| drop(values.insert(name, value)));
        read.map_err(|error| mistake_in(path, error.line_number(), error.to_string()))?;
    }
    Ok(values)
}

fn detected() -> impl Iterator<Item = (String, String)> {
    let (name, javafx, lwjgl) = match OS {
        "macos" => ("osx", "mac", "macosx"),
        "windows" => (OS, "win", OS),
        _ => (OS, OS, OS),
    };
    let arch = ARCH.replace("aarch64", "aarch_64");
    let classifier = format!("{name}-{arch}");
    let all = [
        ("name", name),
        ("jfxname", javafx),
        ("lwjglname", lwjgl),
        ("arch", &arch),
        ("classifier", &classifier),
    ];
    all.map(|(key, value)| (format!("os.detected.{key}"), value.to_owned())).into_iter()
}
