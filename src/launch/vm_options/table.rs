//! The measured `-XX` flags and log tags, searched in place in `flags.txt`.
//!
//! The file is sorted. A line has a name (`log:NAME` for a tag) and a cell for each of [`MEASURED`]: `-` if the
//! release lacks it, `=` if it is as in the release before, `obsolete`, `develop`, `notproduct`, or
//! `MARK:TYPE[MIN,MAX]` with the mark and range optional. To write it afresh from Linux x64 JDKs, run
//! `cargo test --test vm_options -- --ignored`.

use std::cmp::Ordering;

use bootlayer_modules::release::Release;

const TABLE: &str = include_str!("flags.txt");
const MEASURED: [u16; 6] = [8, 9, 11, 17, 21, 25];
const ABSENT: &str = "-";

/// Changes between measured releases that their JEPs and release notes give.
const DOCUMENTED: &[(&str, std::ops::RangeInclusive<u16>, &str)] = &[
    ("AggressiveOpts", 12..=12, "obsolete"),
    ("AggressiveOpts", 13..=16, ABSENT),
    ("MaxPermSize", 12..=16, "obsolete"),
    ("PermSize", 12..=16, "obsolete"),
    ("UseBiasedLocking", 18..=18, "obsolete"),
    ("UseBiasedLocking", 19..=20, ABSENT),
    ("UseCompactObjectHeaders", 22..=23, ABSENT),
    ("UseCompactObjectHeaders", 24..=24, "exp:bool"),
    ("UseConcMarkSweepGC", 12..=13, "bool"),
    ("UseConcMarkSweepGC", 14..=14, "obsolete"),
    ("UseConcMarkSweepGC", 15..=16, ABSENT),
    ("UseZGC", 15..=16, "bool"),
    ("ZGenerational", 18..=20, ABSENT),
    ("ZGenerational", 22..=23, "bool"),
    ("ZGenerational", 24..=24, "obsolete"),
];

/// What a release makes of a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Absent,
    Obsolete,
    /// Only a debug build has it. The word is the JVM's.
    DebugOnly(&'static str),
    /// It depends on the processor or the compiler that the JDK was built for.
    Varying,
    Flag(Flag),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flag {
    pub lock: Option<Lock>,
    /// It is an old name, which the JVM knows only when it is well formed.
    pub is_alias: bool,
    /// HotSpot's name for the type.
    pub kind: &'static str,
    pub range: Option<(&'static str, &'static str)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lock {
    Diagnostic,
    Experimental,
}

impl Lock {
    pub fn key(self) -> &'static str {
        match self {
            Self::Diagnostic => "-XX:+UnlockDiagnosticVMOptions",
            Self::Experimental => "-XX:+UnlockExperimentalVMOptions",
        }
    }
}

impl Status {
    fn parse(cell: &'static str) -> Self {
        let (lock, rest) = match cell.split_once(':') {
            None if cell == ABSENT => return Self::Absent,
            None if cell == "obsolete" => return Self::Obsolete,
            None if matches!(cell, "develop" | "notproduct") => return Self::DebugOnly(cell),
            None => (None, cell),
            Some(("diag", rest)) => (Some(Lock::Diagnostic), rest),
            Some(("exp", rest)) => (Some(Lock::Experimental), rest),
            Some(("alias", rest)) => (None, rest),
            Some(_) => return Self::Varying,
        };
        let (kind, range) = rest.split_once('[').unwrap_or((rest, ""));
        Self::Flag(Flag {
            lock,
            is_alias: cell.starts_with("alias:"),
            kind,
            range: range.trim_end_matches(']').split_once(','),
        })
    }
}

/// One line of the table.
pub(super) struct Row<'a> {
    name: &'a str,
    cells: [&'static str; MEASURED.len()],
}

impl<'a> Row<'a> {
    /// The row of `name`. A name that is not in the table is absent from every release.
    pub fn of(name: &'a str) -> Self {
        let mut cells = [ABSENT; MEASURED.len()];
        let mut previous = ABSENT;
        for (cell, text) in
            cells.iter_mut().zip(search(name).into_iter().flat_map(str::split_ascii_whitespace))
        {
            previous = if text == "=" { previous } else { text };
            *cell = previous;
        }
        Self { name, cells }
    }

    /// The status in `release` if that is known, and otherwise in the measured releases on either side of it,
    /// the newer first. Each comes with the release whose rules apply. Past the last there is only one side.
    pub fn around(&self, release: Release) -> [(Release, Status); 2] {
        let documented =
            DOCUMENTED.iter().find(|(name, releases, _)| *name == self.name && releases.contains(&release.0));
        if let Some((.., cell)) = documented {
            return [(release, Status::parse(cell)); 2];
        }
        let newer = MEASURED.partition_point(|&measured| measured < release.0).min(MEASURED.len() - 1);
        let older = MEASURED.partition_point(|&measured| measured <= release.0).saturating_sub(1);
        [newer, older].map(|column| (Release(MEASURED[column]), Status::parse(self.cells[column])))
    }

    /// The measured releases in which the flag works.
    pub fn working_releases(&self) -> impl Iterator<Item = Release> {
        let works =
            |(release, cell)| matches!(Status::parse(cell), Status::Flag(_)).then_some(Release(release));
        MEASURED.into_iter().zip(self.cells).filter_map(works)
    }

    /// Whether any measured release has the name.
    pub fn is_known(&self) -> bool {
        self.cells.iter().any(|&cell| cell != ABSENT)
    }

    /// Whether a measured release knew the name and the newest has dropped it, so that later ones lack it too.
    pub fn is_retired(&self) -> bool {
        self.cells.last() == Some(&ABSENT) && self.is_known()
    }
}

/// Whether no measured release is as new as this one, or as old.
pub(super) fn is_beyond(release: Release) -> bool {
    !(MEASURED[0]..=MEASURED[MEASURED.len() - 1]).contains(&release.0)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter_map(|line| Some(line.split_once(' ')?.0))
}

/// The cells of `name`, by a binary search of the text, which is ASCII.
fn search(name: &str) -> Option<&'static str> {
    let mut lines = TABLE;
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |end| end + 1);
        let (line, after) = lines[start..].split_once('\n')?;
        let (key, cells) = line.split_once(' ')?;
        match name.cmp(key) {
            Ordering::Equal => return Some(cells),
            Ordering::Less => lines = &lines[..start],
            Ordering::Greater => lines = after,
        }
    }
    None
}

#[test]
fn the_search_finds_every_name() {
    assert!(names().count() > 2000);
    assert!(names().all(|name| search(name).is_some() && search(&format!("{name}!")).is_none()));
}
