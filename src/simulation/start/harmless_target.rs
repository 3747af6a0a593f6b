//! Whether the word that stands for the main class or module is one, or may be a stray secret.

use bootlayer_modules::descriptor::names::is_identifier_part;
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::source::{PathKind, class_entry};

use crate::launch::vm_options::harmless::{harmless_length, name_before_value};
use crate::launch::{Setting, Target, is_made_of_words};
use crate::simulation::Simulation;

/// A longer word is taken for no name.
const LONGEST_NAME: usize = 200;
/// Fewer characters than this after a name that exists are a slip, and not an argument that ran into it.
const SHORTEST_SECRET: usize = 4;

impl Simulation {
    /// How much of the target reports may show, if that is not all of it.
    pub(crate) fn harmless_part_of_target(&self) -> Option<usize> {
        let target = self.launch.target.as_ref()?;
        let setting = self.launch.setting(target.origin)?;
        let length = match &target.value {
            Target::Class(name) => self.harmless_class(name, setting),
            Target::Module { module, class: None } => self.harmless_module(module),
            Target::Module { module, class: Some(class) } if self.has_module(module) || is_name(module) => {
                module.len() + 1 + self.harmless_class(class, setting)
            }
            Target::Module { .. } => 0,
            Target::Jar { .. } | Target::Source(_) => return None,
        };
        (length < setting.value.len()).then_some(length)
    }

    fn has_module(&self, name: &str) -> bool {
        self.boot.unlimited.find(name).is_some()
    }

    fn has_class(&self, name: &str) -> bool {
        let entry = class_entry(name);
        self.jvm().find_class_file(LoaderId::APP, &entry).is_some()
            || !self.copies_of(&entry, QueryKind::Class).is_empty()
    }

    fn harmless_module(&self, name: &str) -> usize {
        if self.has_module(name) {
            return name.len();
        }
        let has_the_form = is_name(name) && (name.contains('.') || is_made_of_words(name));
        existing_start(name, |start| self.has_module(start)).unwrap_or(if has_the_form {
            name.len()
        } else {
            0
        })
    }

    fn harmless_class(&self, word: &str, setting: &Setting) -> usize {
        let launch = &self.launch;
        if self.has_class(word) || self.setup.files.kind(word) == PathKind::File {
            return word.len();
        }
        let follows_refused = || {
            let before = launch.preceding(setting).filter(|_| setting.prefix.is_empty());
            before.is_some_and(|(origin, _)| launch.refusals.iter().any(|refusal| refusal.origin == origin))
        };
        if launch.follows_secret(setting) || follows_refused() {
            return 0;
        }
        let rest = word.trim_start_matches(['\u{feff}', '\u{2013}', '\u{2014}']);
        if rest.len() < word.len() {
            let option = if rest.starts_with('-') { rest.into() } else { format!("-{rest}") };
            return word.len() - (option.len() - harmless_length(&option));
        }
        let name = [".class", ".java", ".jar"].iter().find_map(|end| word.strip_suffix(end));
        let has_the_form = match word.rsplit_once(['.', '/']) {
            _ if name.is_some() => is_name(&word.replace('-', "_")),
            Some((package, class)) => {
                is_name(word)
                    && !package.contains(char::is_uppercase)
                    && class.starts_with(char::is_uppercase)
            }
            None => {
                let is_usual = ["Main", "App", "Application"].iter().any(|end| word.ends_with(end));
                word.starts_with(char::is_uppercase)
                    && is_name(word)
                    && is_made_of_words(word)
                    && (is_usual || word.len() < SHORTEST_SECRET || launch.application_arguments.is_empty())
            }
        };
        existing_start(word, |start| self.has_class(start))
            .or(has_the_form.then_some(word.len()))
            .or_else(|| name_before_value(word).filter(|_| word.starts_with('D')))
            .unwrap_or(0)
    }
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && text.chars().all(|c| is_identifier_part(c) || "./".contains(c))
}

/// The length of a name that exists, if an argument seems to have run into it.
fn existing_start(word: &str, exists: impl Fn(&str) -> bool) -> Option<usize> {
    let last = word.len().saturating_sub(SHORTEST_SECRET).min(LONGEST_NAME);
    let mut ends =
        (1..=last).rev().filter(|&end| word.is_char_boundary(end) && !word[end..].starts_with('.'));
    ends.find(|&end| exists(&word[..end]))
}
