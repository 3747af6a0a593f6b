//! From a runtime to its description.

use std::path::Path;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::legacy::LegacyPaths;
use bootlayer_modules::parallel;
use bootlayer_modules::runtime::{BUILT_IN_OPTIONS, OLD_PACKAGES, Runtime};
use bootlayer_modules::source::{Files, Root, class_of};

use super::format::{self, BLOCK_SIZE, MOST_SHARED, NOTHING_SHARED, Writer};
use super::members::{MOST_RUNTIMES, MemberTableWriter};
use super::{Error, outline};
use crate::launch::options_without_secrets;
use crate::launch::{Input, Invocation, Launch};

/// Describes a runtime, less the entries whose names start with one of `omitted` and the jars of
/// JDK 8 that have one of them as their file name. The same runtime always gives the same bytes.
pub fn describe(runtime: &Runtime, omitted: &[String]) -> Result<Vec<u8>, Error> {
    describe_all(&[runtime], omitted)
}

/// Describes up to six runtimes in one file, as the built-in releases are. [`open`](super::open) gives the first.
pub fn describe_all(runtimes: &[&Runtime], omitted: &[String]) -> Result<Vec<u8>, Error> {
    assert!(runtimes.len() <= MOST_RUNTIMES, "a description holds at most {MOST_RUNTIMES} runtimes");
    let (mut content, mut members) = (Writer::default(), MemberTableWriter::default());
    content.number(runtimes.len());
    for (position, runtime) in runtimes.iter().enumerate() {
        let Part { head, blocks, classes } = whole(runtime, omitted)?;
        content.field(format::deflate(&head.0)).field(blocks);
        classes.into_iter().for_each(|(class, lines)| members.add(position, class, lines));
    }
    members.finish(&mut content);
    Ok(format::sealed(&content.0))
}

fn whole(runtime: &Runtime, omitted: &[String]) -> Result<Part, Error> {
    let LegacyPaths { endorsed, boot, extensions } = &runtime.legacy;
    let mut parts: Vec<_> = runtime.modules.iter().map(|module| (format::MODULE, &module.root)).collect();
    for (kind, roots) in [(format::ENDORSED, endorsed), (format::BOOT, boot), (format::EXTENSION, extensions)]
    {
        let is_wanted = |root: &&Root| !omitted.iter().any(|name| Path::new(root.location()).ends_with(name));
        parts.extend(roots.iter().filter(is_wanted).map(|root| (kind, root)));
    }
    let mut head = Writer::default();
    head.field(&runtime.version).number(runtime.release.0.into());
    for names in [&runtime.loader_map.boot, &runtime.loader_map.platform] {
        names.iter().fold(head.number(names.len()), |head, name| head.field(&**name));
    }
    let (mut blocks, mut classes) = (Vec::new(), Vec::new());
    for part in parallel::map(&parts, |(kind, root)| Part::of(runtime, kind, root, omitted)) {
        let part = part?;
        head.0.extend(part.head.0);
        blocks.extend(part.blocks);
        classes.extend(part.classes);
    }
    Ok(Part { head, blocks, classes })
}

/// What one module or jar adds to the head, the blocks and the members.
#[derive(Default)]
struct Part {
    head: Writer,
    blocks: Vec<u8>,
    /// Each class, with the lines of its members.
    classes: Vec<(String, Vec<String>)>,
}

impl Part {
    fn of(runtime: &Runtime, kind: &str, root: &Root, omitted: &[String]) -> Result<Self, Error> {
        let mut names = root.source.entries();
        names.retain(|name| !omitted.iter().any(|prefix| name.starts_with(prefix)));
        names.sort_unstable();
        names.dedup();
        let (mut kept, mut blocks, mut previous) = (Vec::new(), Vec::<(&str, String)>::new(), "");
        let mut part = Self::default();
        for name in &names {
            let unreadable =
                |cause| Error::Unreadable { place: format!("{}/{name}", root.location()), cause };
            if let Some(content) = content_to_keep(runtime, root, name).map_err(unreadable)? {
                kept.push((name, content));
                continue;
            }
            let line = line_of(root, name, &mut part.classes).map_err(unreadable)?;
            if blocks.last().is_none_or(|(_, text)| text.len() > BLOCK_SIZE) {
                blocks.push((name, String::new()));
                previous = "";
            }
            let stem = line.split('\t').next().unwrap_or_default();
            let same = stem.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
            let shared = stem.floor_char_boundary(same.min(MOST_SHARED.into()));
            let (_, text) = blocks.last_mut().expect("there is one by now");
            text.push(char::from(NOTHING_SHARED + shared as u8));
            text.extend([&line[shared..], "\n"]);
            previous = name;
        }
        part.head.field(kind).field(location(runtime, root)).number(kept.len());
        for (name, content) in kept {
            part.head.field(&**name).field(content);
        }
        part.head.number(blocks.len());
        for (first, text) in blocks {
            let deflated = format::deflate(text.as_bytes());
            part.head.field(first).number(deflated.len());
            part.blocks.extend(deflated);
        }
        Ok(part)
    }
}

/// The entries that the simulation reads, less their comments and the values of properties.
fn content_to_keep(runtime: &Runtime, root: &Root, name: &str) -> Result<Option<Vec<u8>>, String> {
    let is_list =
        name == OLD_PACKAGES || (name.starts_with("META-INF/services/") && runtime.modules.is_empty());
    if !is_list && !["module-info.class", BUILT_IN_OPTIONS].contains(&name) {
        return Ok(None);
    }
    let bytes = root.source.read(name).map_err(|error| error.to_string())?;
    Ok(Some(if is_list {
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.flat_map(|line| [line, "\n"]).collect::<String>().into()
    } else if name == BUILT_IN_OPTIONS {
        let launch = Launch::read(&Invocation::default(), runtime, &Files::new(""));
        options_without_secrets(&launch, &Input::Runtime).into()
    } else {
        bytes.into()
    }))
}

/// A resource's name; or a class's name without `.class`, and its outline. Members go to `classes`.
fn line_of(root: &Root, name: &str, classes: &mut Vec<(String, Vec<String>)>) -> Result<String, String> {
    const UNFIT: &str = "a description can't hold a name with white space in it";
    if name.contains(['\t', '\n']) {
        return Err(UNFIT.into());
    }
    let Some(stem) = name.strip_suffix(".class").filter(|_| class_of(name).is_some()) else {
        return Ok(name.into());
    };
    let bytes = root.source.read(name).map_err(|error| error.to_string())?;
    let class = ClassFile::parse(&bytes).map_err(|error| error.to_string())?;
    classes.push((stem.into(), outline::member_lines(&class).ok_or(UNFIT)?));
    Ok(format!("{stem}\t{}", outline::line(&class).ok_or(UNFIT)?))
}

/// A jar of JDK 8 is named from the JRE's directory, which is elsewhere on each machine.
fn location(runtime: &Runtime, root: &Root) -> String {
    let jre = runtime.home.as_deref().and_then(LegacyPaths::jre_of);
    match jre.and_then(|jre| Path::new(root.location()).strip_prefix(jre).ok()) {
        Some(rest) => {
            rest.iter().fold("<java.home>".into(), |path, name| format!("{path}/{}", name.display()))
        }
        None => root.location().into(),
    }
}
