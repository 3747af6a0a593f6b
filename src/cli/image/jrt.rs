//! `image cat` and `image ls`.

use std::io::Write;

use bootlayer_jimage::{ChildKind, Image, JrtPath, Node};

use super::{DefaultImage, JrtArgs, Result, printable};

impl JrtArgs {
    /// Gives `action` what is at the URL, or says that nothing is and gives `false`.
    pub(super) fn visit(
        &self,
        default_image: &DefaultImage,
        action: impl FnOnce(&JrtPath, Node) -> Result<()>,
    ) -> Result<bool> {
        let url = printable(&self.url);
        let path = if self.url.starts_with('/') {
            Some(JrtPath::new(&self.url))
        } else {
            JrtPath::from_url(&self.url)
        };
        let path = path.ok_or_else(|| {
            format!("{url} is neither a URL like jrt:/MODULE/PATH nor a path like /modules/MODULE")
        })?;
        let file = self.image.clone().map_or_else(|| default_image(self.jdk.as_deref()), Ok)?;
        match Image::open(&file)?.node(&path)? {
            Some(node) => action(&path, node).map(|()| true),
            None => {
                writeln!(std::io::stderr(), "{url}: not found in {}", printable(&file.to_string_lossy()))?;
                Ok(false)
            }
        }
    }
}

pub(super) fn cat(path: &JrtPath, node: Node, out: &mut impl Write) -> Result<()> {
    match node {
        Node::File(entry) => Ok(out.write_all(&entry.bytes()?)?),
        Node::Directory(_) => Err(format!("{} is a directory: `image ls` lists it", path.to_url()).into()),
    }
}

pub(super) fn ls(path: &JrtPath, node: Node, out: &mut impl Write) -> Result<()> {
    let Node::Directory(children) = node else {
        return Ok(writeln!(out, "{}", printable(&path.to_string()))?);
    };
    for child in children {
        let name = printable(&child.name);
        match child.kind {
            ChildKind::File => writeln!(out, "{name}")?,
            ChildKind::Directory => writeln!(out, "{name}/")?,
            ChildKind::Link => writeln!(out, "{name} -> /modules/{name}")?,
        }
    }
    Ok(())
}
