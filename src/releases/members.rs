//! The table of fields and methods, which the runtimes of one file share.
//!
//! A block has a line for each class, with `=` before its name, and then the lines of its members. Each of
//! those starts with a character that says which runtimes have it, as bits above `@`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bootlayer_modules::parallel;

use super::format::{self, Fields, MAX_BLOCK_SIZE, MAX_SIZE, Writer};

/// A member's first character has room for this many bits.
pub const MOST_RUNTIMES: usize = 6;
const IN_NONE: u8 = b'@';
/// A block ends with the class that takes it past this size.
const BLOCK_SIZE: usize = 48 << 10;

/// The members of one runtime's classes. Nothing is inflated until a class is asked for.
pub struct MemberTable {
    file: Arc<Cow<'static, [u8]>>,
    start: usize,
    runtime: usize,
    blocks: OnceLock<Vec<Block>>,
}

struct Block {
    first: String,
    /// Its place in the file.
    range: Range<usize>,
    text: OnceLock<String>,
}

impl MemberTable {
    /// The table that starts at an offset of the file, as the runtime at this position sees it.
    pub fn new(file: Arc<Cow<'static, [u8]>>, start: usize, runtime: usize) -> Self {
        Self { file, start, runtime, blocks: OnceLock::new() }
    }

    /// The lines of a class's members, in the order of its class file.
    pub fn of(&self, class: &str) -> Option<impl Iterator<Item = &str>> {
        let blocks = self.blocks.get_or_init(|| self.read_index().unwrap_or_default());
        let block = &blocks[blocks.partition_point(|block| *block.first <= *class).checked_sub(1)?];
        let inflate =
            || String::from_utf8(format::inflate(&self.file[block.range.clone()], MAX_BLOCK_SIZE)?).ok();
        let (text, heading) =
            (block.text.get_or_init(|| inflate().unwrap_or_default()), format!("\n={class}"));
        let is_whole = |&end: &usize| text[end..].starts_with('\n');
        let start = memchr::memmem::find_iter(text.as_bytes(), &heading)
            .map(|at| at + heading.len())
            .find(is_whole)?;
        let lines = text[start + 1..].split_terminator('\n').take_while(|line| !line.starts_with('='));
        Some(lines.filter_map(|line| line.get(1..).filter(|_| line.as_bytes()[0] & 1 << self.runtime != 0)))
    }

    fn read_index(&self) -> Option<Vec<Block>> {
        let mut rest = Fields(&self.file[self.start..]);
        let index = format::inflate(rest.bytes()?, MAX_SIZE)?;
        let mut offset = self.file.len() - rest.0.len();
        Fields(&index).list(|index| {
            let (first, start) = (index.text()?.into(), offset);
            offset = start.checked_add(index.number()?).filter(|&end| end <= self.file.len())?;
            Some(Block { first, range: start..offset, text: OnceLock::new() })
        })
    }
}

/// A table being made: for each class, its members' lines with the runtimes that have them.
#[derive(Default)]
pub struct MemberTableWriter(BTreeMap<String, Vec<(u8, String)>>);

impl MemberTableWriter {
    /// Adds a class of a runtime, unless an earlier jar of that has one of its name.
    pub fn add(&mut self, runtime: usize, class: String, members: Vec<String>) {
        let (known, bit) = (self.0.entry(class).or_default(), 1 << runtime);
        if known.iter().all(|(runtimes, _)| runtimes & bit == 0) {
            *known = merged(std::mem::take(known), members, bit);
        }
    }

    pub fn finish(self, content: &mut Writer) {
        let mut blocks = Vec::<(&str, String)>::new();
        for (class, members) in &self.0 {
            if blocks.last().is_none_or(|(_, text)| text.len() > BLOCK_SIZE) {
                blocks.push((class, "\n".into()));
            }
            let (_, text) = blocks.last_mut().expect("there is one by now");
            text.extend(["=", class, "\n"]);
            for (runtimes, line) in members {
                text.push(char::from(IN_NONE | runtimes));
                text.extend([line, "\n"]);
            }
        }
        let (deflated, mut index) =
            (parallel::map(&blocks, |(_, text)| format::deflate(text.as_bytes())), Writer::default());
        index.number(blocks.len());
        blocks
            .iter()
            .zip(&deflated)
            .for_each(|((first, _), bytes)| _ = index.field(first).number(bytes.len()));
        content.field(format::deflate(&index.0)).0.extend(deflated.concat());
    }
}

/// Both lists in one, in which each keeps its order and a longest common run of lines stands once.
fn merged(old: Vec<(u8, String)>, new: Vec<String>, bit: u8) -> Vec<(u8, String)> {
    let mut common = vec![vec![0_u16; new.len() + 1]; old.len() + 1];
    for (i, (_, line)) in old.iter().enumerate().rev() {
        for (j, other) in new.iter().enumerate().rev() {
            common[i][j] =
                if line == other { common[i + 1][j + 1] + 1 } else { common[i + 1][j].max(common[i][j + 1]) };
        }
    }
    let (mut all, mut j) = (Vec::new(), 0);
    for (i, (mut runtimes, line)) in old.into_iter().enumerate() {
        while j < new.len() && new[j] != line && common[i][j + 1] > common[i + 1][j] {
            all.push((bit, new[j].clone()));
            j += 1;
        }
        if new.get(j) == Some(&line) {
            (runtimes, j) = (runtimes | bit, j + 1);
        }
        all.push((runtimes, line));
    }
    all.extend(new.into_iter().skip(j).map(|line| (bit, line)));
    all
}
