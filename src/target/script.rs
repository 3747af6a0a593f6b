//! What a start script would run. It is read from top to bottom, and no test in it is evaluated: an assignment under
//! a condition only gives a default.

use std::path::Path;

use bootlayer_modules::source::{Files, within_root};
use hashbrown::HashMap;

use super::shell::{Piece, Word, commands, is_in_name};
use crate::text::file_name;

const LARGEST_SCRIPT: u64 = 1 << 20;
/// Variables that double one another could fill the memory.
const LARGEST_EXPANSION: usize = 16 << 20;
const DEEPEST_DEFAULT: usize = 8;
/// Stands for the output of a command, which is not known.
const UNKNOWN: &str = "\0";
/// Gradle's scripts put these first, by a pipeline of `xargs` and `sed`.
const GRADLE_OPTIONS: [&str; 2] = ["DEFAULT_JVM_OPTS", "JAVA_OPTS"];

pub fn is_java(word: &str) -> bool {
    file_name(word) == "java"
}

pub fn text_of(files: &Files, path: &Path) -> Option<String> {
    let bytes = files.read(path, LARGEST_SCRIPT).ok()?;
    let text = crate::text::decoded(&bytes);
    text.lines()
        .next()
        .filter(|first| first.starts_with("#!") && first.contains("sh"))
        .map(|_| text.clone().into())
}

struct Reader<'a> {
    path: &'a Path,
    arguments: Vec<String>,
    variables: &'a mut HashMap<String, String>,
    expanded: usize,
}

/// The last `java` that a script starts, or else the last other program that it ends in. None if that rests on what a
/// command prints.
pub fn last_command(
    text: &str,
    path: &Path,
    arguments: &[String],
    variables: &mut HashMap<String, String>,
) -> Option<Vec<String>> {
    let mut reader = Reader { path, arguments: arguments.into(), variables, expanded: 0 };
    let (mut depth, mut java, mut other) = (0usize, None, None);
    for (words, is_conditional) in commands(text) {
        let mut words = &words[..];
        while let [first, rest @ ..] = words {
            match plain(first) {
                "if" | "case" | "while" | "until" | "for" | "{" => depth += 1,
                "fi" | "esac" | "done" | "}" => depth = depth.saturating_sub(1),
                "then" | "else" | "do" | "export" | "readonly" | "local" | "exec" | "nohup" => {}
                _ if reader.assign(first, depth > 0 || is_conditional) => {}
                _ => break,
            }
            words = rest;
        }
        let Some(line) = reader.run(words, depth == 0 && !is_conditional) else { continue };
        if line.first().is_some_and(|first| is_java(first)) {
            java = Some(line)
                .filter(|line| line.len() > 1 && !line.iter().any(|word| word.ends_with("-version")))
                .or(java);
        } else if depth == 0 && !line.is_empty() {
            other = Some(line);
        }
    }
    let mut line = java.or(other).filter(|_| reader.expanded <= LARGEST_EXPANSION)?;
    line.retain(|word| !(word.starts_with("-D") && word.contains(UNKNOWN)));
    if is_java(line.first()?) && line[0].contains(UNKNOWN) {
        line[0] = "java".into();
    }
    Some(line).filter(|line| !line.iter().any(|word| word.contains(UNKNOWN)))
}

fn plain(word: &Word) -> &str {
    if let [Piece::Text(text)] = &word[..] { text } else { "" }
}

impl Reader<'_> {
    fn assign(&mut self, word: &Word, is_default: bool) -> bool {
        let Some(Piece::Text(start)) = word.first() else { return false };
        let Some((name, _)) =
            start.split_once('=').filter(|(name, _)| !name.is_empty() && name.chars().all(is_in_name))
        else {
            return false;
        };
        let mut value = self.joined(word, DEEPEST_DEFAULT).split_off(name.len() + 1);
        let upper = name.to_ascii_uppercase();
        if upper.starts_with("JAVA") && is_java(&value) && is_default {
            value = "java".into();
        } else if value.contains(UNKNOWN)
            && !upper.contains("JAVA")
            && ["_HOME", "BASEDIR"].iter().any(|end| upper.ends_with(end))
        {
            value = self.directory("/..");
        }
        let is_unset = self.variables.get(name).is_none_or(String::is_empty);
        // An option that is only added under a condition, as for one system, is left out.
        if !is_default || is_unset && !value.contains(UNKNOWN) && !value.trim_start().starts_with('-') {
            self.variables.insert(name.into(), value);
        }
        true
    }

    /// Gives the words of a command that is no `set`.
    fn run(&mut self, words: &[Word], is_certain: bool) -> Option<Vec<String>> {
        let mut line = self.fields(words);
        if line.first()? == "eval" {
            if matches!(words.get(1)?.get(1), Some(Piece::Command(text)) if text.contains(GRADLE_OPTIONS[0]))
            {
                let options =
                    GRADLE_OPTIONS.map(|name| self.variables.get(name).cloned().unwrap_or_default());
                let options = self.fields(&commands(&options.join(" "))[0].0);
                self.arguments.splice(..0, options);
                return None;
            }
            line = self.fields(&commands(&line[1..].join(" "))[0].0);
            line.drain(..usize::from(line.first()? == "exec"));
        }
        if line.starts_with(&["set".into(), "--".into()]) {
            is_certain.then(|| self.arguments = line.split_off(2));
            return None;
        }
        Some(line)
    }

    fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut all = Vec::new();
        for word in words {
            if word
                .iter()
                .any(|piece| matches!(piece, Piece::Variable(name, _) if name == "@" || name == "*"))
            {
                self.expanded += self.arguments.iter().map(|argument| argument.len() + 1).sum::<usize>();
                all.extend(self.arguments.iter().filter(|_| self.expanded <= LARGEST_EXPANSION).cloned());
            } else if let [Piece::Variable(_, false)] = &word[..] {
                all.extend(self.joined(word, DEEPEST_DEFAULT).split_whitespace().map(String::from));
            } else {
                all.push(self.joined(word, DEEPEST_DEFAULT));
            }
        }
        all
    }

    fn joined(&mut self, word: &Word, depth: usize) -> String {
        let mut text = String::new();
        for piece in word {
            let part = match piece {
                _ if self.expanded > LARGEST_EXPANSION || depth == 0 => UNKNOWN.into(),
                Piece::Text(text) => text.clone(),
                Piece::Variable(inner, _) => self.variable(inner, depth),
                Piece::Command(command) => self.output(command, depth),
            };
            self.expanded += part.len();
            text += &part;
        }
        text
    }

    fn variable(&mut self, inner: &str, depth: usize) -> String {
        let (name, operation) = inner.split_at(inner.find(|c| !is_in_name(c)).unwrap_or(inner.len()));
        let value = match name.parse::<usize>() {
            Ok(0) => Some(self.path.to_string_lossy().into()),
            Ok(position) => self.arguments.get(position - 1).cloned(),
            Err(_) => self.variables.get(name).cloned().filter(|value| !value.is_empty()),
        };
        let mut given = |text: &str| {
            commands(&format!("\"{}\"", text.replace('"', "")))[0]
                .0
                .first()
                .map(|word| self.joined(word, depth - 1))
        };
        match (operation.trim_start_matches(':').split_at_checked(1), value) {
            _ if name.is_empty() => UNKNOWN.into(),
            (None, value) | (Some(("-" | "=", _)), value @ Some(_)) | (Some(("+", _)), value @ None) => {
                value.unwrap_or_default()
            }
            (Some(("-" | "=" | "+", text)), _) => given(text).unwrap_or_default(),
            _ => UNKNOWN.into(),
        }
    }

    /// Scripts find their own directory with `dirname`, `cd` and `pwd`.
    fn output(&mut self, command: &str, depth: usize) -> String {
        if command.contains("dirname")
            && ["$0", "${0}", "BASH_SOURCE", "$PRG"].iter().any(|own| command.contains(own))
        {
            return self.directory(
                &"/..".repeat(command.matches("/..").count() + command.matches("dirname").count() - 1),
            );
        }
        match &commands(command)[0].0[..] {
            [first, directory] if plain(first) == "cd" && command.contains("pwd") => {
                tidy(&self.joined(directory, depth - 1))
            }
            _ => UNKNOWN.into(),
        }
    }

    fn directory(&self, below: &str) -> String {
        tidy(&format!("{}{below}", Path::new(".").join(self.path).parent().unwrap_or(self.path).display()))
    }
}

fn tidy(path: &str) -> String {
    let tidy = within_root(Path::new(if path.starts_with('/') { "/" } else { "" }), Path::new(path));
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy.to_string_lossy().into() }
}
