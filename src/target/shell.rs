//! The words of a POSIX shell script, as far as start scripts use them.

use std::iter::Peekable;
use std::str::Chars;

/// A part of a word.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// What stands between the braces of `${...}`, and whether it is within quotes.
    Variable(String, bool),
    /// The text of `$(...)`.
    Command(String),
}

pub type Word = Vec<Piece>;

/// The simple commands of a script, each with whether it follows `&&` or `||`.
pub fn commands(script: &str) -> Vec<(Vec<Word>, bool)> {
    let (mut all, mut chars) = (vec![(Vec::<Word>::new(), false)], script.chars().peekable());
    while let Some(&next) = chars.peek() {
        let last = all.len() - 1;
        match next {
            '#' => while chars.next_if(|&c| c != '\n').is_some() {},
            ' ' | '\t' | '\r' => _ = chars.next(),
            '\n' | ';' | '&' | '|' | '(' | ')' => {
                chars.next();
                let is_conditional = "&|".contains(next) && chars.next_if_eq(&next).is_some();
                all.push((Vec::new(), is_conditional || all[last].0.is_empty() && all[last].1));
            }
            '<' | '>' => {
                all[last]
                    .0
                    .pop_if(|word| matches!(&word[..], [Piece::Text(text)] if text == "1" || text == "2"));
                while chars.next_if(|&c| "<>& ".contains(c)).is_some() {}
                word(&mut chars);
            }
            _ => all[last].0.extend(Some(word(&mut chars)).filter(|word| !word.is_empty())),
        }
    }
    all
}

fn word(chars: &mut Peekable<Chars<'_>>) -> Word {
    let (mut pieces, mut is_quoted) = (Vec::new(), false);
    while let Some(next) = chars.next_if(|&c| is_quoted || !" \t\r\n;&|()<>".contains(c)) {
        let piece = match next {
            '"' => {
                is_quoted = !is_quoted;
                Piece::Text(String::new())
            }
            '\'' if !is_quoted => Piece::Text(chars.take_while(|&c| c != '\'').collect()),
            '\\' if chars.next_if_eq(&'\r').into_iter().chain(chars.next_if_eq(&'\n')).count() > 0 => {
                continue;
            }
            '\\' => {
                Piece::Text(chars.next_if(|&c| !is_quoted || "\"$`\\".contains(c)).unwrap_or('\\').into())
            }
            '`' => Piece::Command(chars.take_while(|&c| c != '`').collect()),
            '$' => match chars.next_if(|&c| "({@*#?$!".contains(c) || c.is_ascii_digit()) {
                Some('(') => Piece::Command(enclosed(chars, '(', ')')),
                Some('{') => Piece::Variable(enclosed(chars, '{', '}'), is_quoted),
                Some(special) => Piece::Variable(special.into(), is_quoted),
                None => {
                    let name: String = std::iter::from_fn(|| chars.next_if(|&c| is_in_name(c))).collect();
                    if name.is_empty() { Piece::Text("$".into()) } else { Piece::Variable(name, is_quoted) }
                }
            },
            other => Piece::Text(other.into()),
        };
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(before)), Piece::Text(more)) => before.push_str(&more),
            (_, piece) => pieces.push(piece),
        }
    }
    pieces
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn enclosed(chars: &mut Peekable<Chars<'_>>, open: char, close: char) -> String {
    let mut depth = 1;
    let is_inside = |&c: &char| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth > 0
    };
    chars.take_while(is_inside).collect()
}
