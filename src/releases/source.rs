//! A described module or jar.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bootlayer_modules::release::Release;
use bootlayer_modules::source::Source;

use super::format::{self, MAX_BLOCK_SIZE, MOST_SHARED, NOTHING_SHARED};
use super::members::MemberTable;
use super::outline;

pub struct Described {
    pub location: String,
    pub release: Release,
    /// The whole description.
    pub file: Arc<Cow<'static, [u8]>>,
    /// The entries that are there in full.
    pub kept: Vec<(String, Vec<u8>)>,
    pub blocks: Vec<Block>,
    /// None in format 1.
    pub members: Option<Arc<MemberTable>>,
}

pub struct Block {
    first: String,
    /// Its place in the file.
    range: Range<usize>,
    rows: OnceLock<Rows>,
}

/// The entries of a block, in order.
#[derive(Default)]
struct Rows {
    text: String,
    /// Each entry's name, and its outline, which is empty for a resource.
    spans: Vec<[Range<usize>; 2]>,
}

impl Block {
    pub fn new(first: &str, range: Range<usize>) -> Self {
        Self { first: first.into(), range, rows: OnceLock::new() }
    }
}

impl Rows {
    fn decode(deflated: &[u8]) -> Option<Self> {
        let lines = String::from_utf8(format::inflate(deflated, MAX_BLOCK_SIZE)?).ok()?;
        let mut rows = Self { text: String::with_capacity(3 * lines.len()), spans: Vec::new() };
        let mut previous = 0..0;
        for line in lines.split_terminator('\n') {
            let shared = line.bytes().next()?.checked_sub(NOTHING_SHARED).filter(|&n| n <= MOST_SHARED)?;
            let (rest, outline) = line[1..].split_once('\t').unwrap_or((&line[1..], ""));
            let (start, shared) = (rows.text.len(), previous.start..previous.start + usize::from(shared));
            rows.text.get(shared.clone())?;
            rows.text.extend_from_within(shared);
            rows.text.extend([rest, if outline.is_empty() { "" } else { ".class" }]);
            previous = start..rows.text.len();
            rows.text.push_str(outline);
            rows.spans.push([previous.clone(), previous.end..rows.text.len()]);
        }
        Some(rows)
    }
}

impl Described {
    fn rows<'a>(&'a self, block: &'a Block) -> &'a Rows {
        block.rows.get_or_init(|| Rows::decode(&self.file[block.range.clone()]).unwrap_or_default())
    }

    fn outline(&self, entry: &str) -> Option<&str> {
        let index = self.blocks.partition_point(|block| *block.first <= *entry).checked_sub(1)?;
        let Rows { text, spans } = self.rows(&self.blocks[index]);
        let found = spans.binary_search_by(|[name, _]| text[name.clone()].cmp(entry)).ok()?;
        Some(&text[spans[found][1].clone()])
    }
}

impl Source for Described {
    fn location(&self) -> &str {
        &self.location
    }

    fn contains(&self, entry: &str) -> bool {
        self.kept.iter().any(|(name, _)| name == entry) || self.outline(entry).is_some()
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        if let Some((_, content)) = self.kept.iter().find(|(name, _)| name == entry) {
            return Ok(Cow::Borrowed(content));
        }
        let line = self.outline(entry).ok_or(io::ErrorKind::NotFound)?;
        let class = entry.strip_suffix(".class");
        let file = class.and_then(|name| {
            let members = self.members.as_ref().and_then(|table| table.of(name));
            (members.is_some() == self.has_members()).then_some(())?;
            outline::class_file(name, line, members.into_iter().flatten(), self.release.class_version())
        });
        let lacking = "the runtime's description has the name of this entry, and not its content";
        file.map(Cow::Owned).ok_or_else(|| io::Error::new(io::ErrorKind::Unsupported, lacking))
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        let rows = self.blocks.iter().map(|block| self.rows(block));
        let names = rows.flat_map(|rows| rows.spans.iter().map(|[name, _]| &rows.text[name.clone()]));
        names.chain(self.kept.iter().map(|(name, _)| &**name)).map(Cow::Borrowed).collect()
    }

    fn has_members(&self) -> bool {
        self.members.is_some()
    }

    fn has_code(&self) -> bool {
        false
    }
}
