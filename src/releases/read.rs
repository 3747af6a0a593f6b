//! From a description to a runtime.

use std::borrow::Cow;
use std::sync::Arc;

use bootlayer_modules::descriptor::{Descriptor, Name};
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::legacy::LegacyPaths;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::platform::Platform;
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::Build;
use bootlayer_modules::runtime::{JAVA_BASE, LoaderMap, Runtime};
use bootlayer_modules::source::{Root, Source};

use super::format::{self, DAMAGED, Fields};
use super::members::MemberTable;
use super::source::{Block, Described};

/// Reads the head of the runtime at a position in the file, and no more.
pub fn runtime(file: Cow<'static, [u8]>, position: usize) -> Result<Runtime, String> {
    let file = Arc::new(file);
    let (version, _, mut content) = format::unsealed(&file)?;
    let offset = |rest: &Fields<'_>| file.len() - rest.0.len();
    let mut read = || {
        let (head, blocks, members) = if version == 1 {
            (content.bytes()?, offset(&content), None)
        } else {
            let runtimes = content.list(|rest| Some((rest.bytes()?, rest.bytes()?.len(), offset(rest))))?;
            let &(head, length, end) = runtimes.get(position)?;
            (head, end - length, Some(Arc::new(MemberTable::new(file.clone(), offset(&content), position))))
        };
        from_head(Fields(&format::inflate(head, format::MAX_SIZE)?), &file, blocks, members)
    };
    Ok(read().ok_or(DAMAGED)?)
}

fn from_head(
    mut head: Fields<'_>,
    file: &Arc<Cow<'static, [u8]>>,
    mut offset: usize,
    members: Option<Arc<MemberTable>>,
) -> Option<Runtime> {
    let version = head.text()?.to_owned();
    let release = Release(head.number()?.try_into().ok()?);
    let mut names = || head.list(|head| head.text().map(Name::from));
    let loader_map = LoaderMap { boot: names()?, platform: names()? };
    let (mut modules, mut legacy) = (Vec::new(), LegacyPaths::default());
    while !head.0.is_empty() {
        let (kind, location) = (head.text()?, head.text()?.into());
        let kept = head.list(|head| Some((head.text()?.into(), head.bytes()?.into())))?;
        let blocks = head.list(|head| {
            let (first, start) = (head.text()?, offset);
            offset = start.checked_add(head.number()?).filter(|&end| end <= file.len())?;
            Some(Block::new(first, start..offset))
        })?;
        let source = Arc::new(Described {
            location,
            release,
            file: file.clone(),
            kept,
            blocks,
            members: members.clone(),
        });
        let root = Root::plain(source.clone());
        match kind {
            format::MODULE => {
                let descriptor =
                    Descriptor::read(&source.read("module-info.class").ok()?, release, None).ok()?;
                modules.push(Arc::new(ModuleRef::new(descriptor, root, Site::System, Origin::default())));
            }
            format::ENDORSED => legacy.endorsed.push(root),
            format::BOOT => legacy.boot.push(root),
            format::EXTENSION => legacy.extensions.push(root),
            _ => return None,
        }
    }
    let is_whole = !release.has_modules() || modules.iter().any(|module| module.name() == JAVA_BASE);
    let target =
        modules.iter().find_map(|module| module.descriptor.target_platform.as_deref()?.split_once('-'));
    let build = Build::plain(
        target.map_or_else(Platform::host, |(system, processor)| Platform::named(system, processor)),
    );
    is_whole.then_some(Runtime { home: None, version, release, build, modules, loader_map, legacy })
}
