//! Changes to a command line, and making them.

use std::collections::BTreeMap;
use std::ops::Range;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::origin::Origin;
use hashbrown::HashMap;

use crate::launch::{Input, Invocation, Launch, OptionKind, Setting};

/// A change to a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Adds these arguments after the last option.
    Add(Vec<String>),
    /// Puts these arguments, which may be none, in the place of an option.
    Replace(Origin, Vec<String>),
    /// Puts these items, which may be none, in the place of one in an option's path or list.
    /// An option that has no item left goes.
    ReplaceItem(Origin, String, Vec<String>),
    /// Adds an element at the end of the class path or the module path.
    Append(OptionKind, String),
    /// Puts these arguments in the place of some of [`Launch::words`].
    Words(Range<usize>, Vec<String>),
}

/// What becomes of one option.
enum OptionEdit {
    Replaced(Vec<String>),
    Items(Vec<String>),
}

impl Edit {
    /// Whether the command line alone can make the change. It can't take an option out of a variable.
    pub fn is_possible(&self, launch: &Launch) -> bool {
        match self {
            Self::Add(_) | Self::Append(..) => true,
            Self::Words(range, _) => launch.words[range.clone()].iter().all(|word| word.argument.is_some()),
            Self::Replace(origin, _) => {
                launch.setting(*origin).is_some_and(|setting| setting.words.is_some())
            }
            Self::ReplaceItem(origin, ..) => launch
                .setting(*origin)
                .is_some_and(|setting| setting.words.is_some() || can_be_overridden(setting)),
        }
    }
}

fn can_be_overridden(setting: &Setting) -> bool {
    matches!(setting.meaning, OptionKind::ClassPath | OptionKind::ModulePath)
}

/// The text before an option's items, what separates them, and the items.
fn items_of(setting: &Setting) -> (&str, char, Vec<String>) {
    let keyed = || setting.value.split_at(setting.value.find('=').map_or(0, |at| at + 1));
    let ((key, items), separator) = match setting.meaning {
        OptionKind::PatchModule => (keyed(), PATH_SEPARATOR),
        OptionKind::AddReads | OptionKind::AddExports | OptionKind::AddOpens => (keyed(), ','),
        OptionKind::AddModules | OptionKind::LimitModules => (("", &*setting.value), ','),
        _ => (("", &*setting.value), PATH_SEPARATOR),
    };
    (key, separator, items.split(separator).map(String::from).collect())
}

fn path_flag(meaning: OptionKind) -> String {
    if meaning == OptionKind::ClassPath { "-cp".into() } else { "--module-path".into() }
}

/// The arguments of `java` with the possible edits made. Of two that touch one word, the first wins.
/// An argfile stays one unless an edit falls inside it.
pub fn edited<'a>(
    invocation: &Invocation,
    launch: &Launch,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Vec<String> {
    let mut editor = Editor {
        launch,
        fates: BTreeMap::new(),
        spans: Vec::new(),
        added: Vec::new(),
        new_paths: Vec::new(),
        removals: BTreeMap::new(),
    };
    edits.into_iter().filter(|edit| edit.is_possible(launch)).for_each(|edit| editor.take(edit));
    editor.finish(invocation)
}

struct Editor<'a> {
    launch: &'a Launch,
    fates: BTreeMap<Origin, OptionEdit>,
    spans: Vec<(Range<usize>, Vec<String>)>,
    added: Vec<Vec<String>>,
    /// Elements for paths that the launch does not have yet.
    new_paths: Vec<(OptionKind, Vec<String>)>,
    /// For each option, how often each item is yet to be taken out. Thousands go in one pass.
    removals: BTreeMap<Origin, HashMap<String, usize>>,
}

impl Editor<'_> {
    fn take(&mut self, edit: &Edit) {
        match edit {
            Edit::Add(arguments) if self.added.contains(arguments) => {}
            Edit::Add(arguments) => self.added.push(arguments.clone()),
            Edit::Replace(origin, _) if self.removals.contains_key(origin) => {}
            Edit::Replace(origin, arguments) => {
                self.fates.entry(*origin).or_insert_with(|| OptionEdit::Replaced(arguments.clone()));
            }
            Edit::ReplaceItem(origin, old, new) if new.is_empty() => {
                *self.removals.entry(*origin).or_default().entry_ref(old).or_default() += 1;
            }
            Edit::ReplaceItem(origin, old, new) => {
                if let Some(items) = self.items(*origin)
                    && let Some(at) = items.iter().rposition(|item| item == old)
                {
                    let new: Vec<String> =
                        new.iter().filter(|item| *item == old || !items.contains(item)).cloned().collect();
                    items.splice(at..=at, new);
                }
            }
            Edit::Words(range, arguments) => self.spans.push((range.clone(), arguments.clone())),
            Edit::Append(meaning, element) => {
                let items = match self.launch.options(*meaning).last() {
                    Some((origin, _)) => self.items(origin),
                    None => Some(self.new_path(*meaning)),
                };
                items
                    .into_iter()
                    .filter(|items| !items.contains(element))
                    .for_each(|items| items.push(element.clone()));
            }
        }
    }

    fn items(&mut self, origin: Origin) -> Option<&mut Vec<String>> {
        let setting = self.launch.setting(origin)?;
        match self.fates.entry(origin).or_insert_with(|| OptionEdit::Items(items_of(setting).2)) {
            OptionEdit::Items(items) => {
                if let Some(mut counts) = self.removals.remove(&origin) {
                    items.reverse();
                    items.retain(|item| {
                        counts.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
                    });
                    items.reverse();
                }
                Some(items)
            }
            OptionEdit::Replaced(_) => None,
        }
    }

    fn new_path(&mut self, meaning: OptionKind) -> &mut Vec<String> {
        let at = self.new_paths.iter().position(|(known, _)| *known == meaning).unwrap_or_else(|| {
            self.new_paths.push((meaning, Vec::new()));
            self.new_paths.len() - 1
        });
        &mut self.new_paths[at].1
    }

    fn finish(mut self, invocation: &Invocation) -> Vec<String> {
        for origin in Vec::from_iter(self.removals.keys().copied()) {
            self.items(origin);
        }
        let words = &self.launch.words;
        // For each word, the arguments that stand in its place, if an edit touches it.
        let mut replacements: Vec<Option<Vec<String>>> = vec![None; words.len()];
        for (origin, fate) in std::mem::take(&mut self.fates) {
            let Some(setting) = self.launch.setting(origin) else { continue };
            let (key, separator, _) = items_of(setting);
            let arguments = match fate {
                OptionEdit::Replaced(arguments) => arguments,
                OptionEdit::Items(items) if items.is_empty() => Vec::new(),
                OptionEdit::Items(items) => {
                    let value = format!("{key}{}", items.join(&separator.to_string()));
                    if setting.words.is_some() {
                        setting.with_value(&value)
                    } else {
                        vec![path_flag(setting.meaning), value]
                    }
                }
            };
            match setting.words.clone() {
                Some(range) => self.spans.push((range, arguments)),
                None => self.added.push(arguments),
            }
        }
        for (range, arguments) in self.spans {
            if replacements[range.clone()].iter().all(Option::is_none) {
                replacements[range.clone()].fill(Some(Vec::new()));
                replacements[range.start] = Some(arguments);
            }
        }
        let paths = self
            .new_paths
            .iter()
            .map(|(meaning, items)| vec![path_flag(*meaning), items.join(&PATH_SEPARATOR.to_string())]);
        let mut added: Vec<String> = paths.chain(self.added).flatten().collect();
        if let Some(word) = words.get(self.launch.end_of_options).filter(|_| !added.is_empty()) {
            let replacement =
                replacements[self.launch.end_of_options].get_or_insert_with(|| vec![word.text.clone()]);
            replacement.splice(..0, added.drain(..));
        }
        let mut args = rewrite(invocation, self.launch, &replacements);
        args.extend(added);
        args
    }
}

/// The arguments with the replacements made. An argfile that has one is written out in full.
fn rewrite(invocation: &Invocation, launch: &Launch, replacements: &[Option<Vec<String>>]) -> Vec<String> {
    let mut of_argument = vec![Vec::new(); invocation.args.len()];
    for (position, word) in launch.words.iter().enumerate() {
        word.argument.into_iter().for_each(|argument| of_argument[argument].push(position));
    }
    let written_out = |&position: &usize| {
        let word = &launch.words[position];
        let needs_escape = word.text.starts_with('@')
            && position < launch.application_arguments.start
            && word.input != Input::CommandLine;
        replacements[position]
            .clone()
            .unwrap_or_else(|| vec![format!("{}{}", if needs_escape { "@" } else { "" }, word.text)])
    };
    let each = invocation.args.iter().zip(of_argument).map(|(original, positions)| {
        if positions.iter().all(|&position| replacements[position].is_none()) {
            vec![original.clone()]
        } else {
            positions.iter().flat_map(written_out).collect()
        }
    });
    each.flatten().collect()
}
