//! The syntax of `@argfiles`, and of the variables that hold options.

/// The most bytes that an argfile or an options file may hold.
pub const MAX_ARGFILE_SIZE: u64 = 16 << 20;

/// Something in an argfile that the launcher reads otherwise than it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// A UTF-8 byte order mark, which becomes part of the first argument.
    ByteOrderMark,
    /// UTF-16, in which every argument ends at its first zero byte.
    Utf16,
    /// An unquoted `#` inside an argument, which discards that argument and the rest of the line.
    CommentInArgument,
    /// A quote that the end of the line closes.
    UnclosedQuote,
    /// A backslash between quotes that escapes an ordinary character, as in a Windows path.
    Backslash,
}

/// Things found in a file, each with its line.
type Numbered<T> = Vec<(T, usize)>;

/// Splits an argfile into its arguments, and notes its quirks.
///
/// ```
/// let (arguments, quirks) = bootlayer::launch::split_argfile(b"-cp 'my lib' # a comment\nMain");
/// assert_eq!(arguments, [("-cp".into(), 1), ("my lib".into(), 1), ("Main".into(), 2)]);
/// assert!(quirks.is_empty());
/// ```
pub fn split_argfile(bytes: &[u8]) -> (Numbered<String>, Numbered<Quirk>) {
    let mut splitter = Splitter { rest: bytes, line: 1, text: Vec::new(), quirks: Vec::new() };
    match bytes {
        [0xEF, 0xBB, 0xBF, ..] => splitter.note(Quirk::ByteOrderMark),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, ..] | [0, ..] => splitter.note(Quirk::Utf16),
        _ => {}
    }
    let arguments = std::iter::from_fn(|| splitter.argument()).collect();
    (arguments, splitter.quirks)
}

struct Splitter<'a> {
    rest: &'a [u8],
    line: usize,
    /// The argument so far. What stood before a closing quote outlives a comment.
    text: Vec<u8>,
    quirks: Numbered<Quirk>,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c' | b'\r' | b'\n')
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

impl Splitter<'_> {
    fn argument(&mut self) -> Option<(String, usize)> {
        loop {
            self.skip(is_blank);
            self.rest.first()?;
            let line = self.line;
            if self.read_until_blank() {
                let text = std::mem::take(&mut self.text);
                let up_to_zero = text.split(|&byte| byte == 0).next().unwrap_or_default();
                return Some((String::from_utf8_lossy(up_to_zero).into_owned(), line));
            }
        }
    }

    /// False if there was no argument after all.
    fn read_until_blank(&mut self) -> bool {
        let mut settled = self.text.len();
        let mut is_first = true;
        loop {
            match self.next() {
                None => return !self.text.is_empty(),
                Some(byte) if is_blank(byte) => return true,
                Some(b'#') => {
                    if !is_first && self.text != "\u{feff}".as_bytes() {
                        self.note(Quirk::CommentInArgument);
                    }
                    self.text.truncate(settled);
                    self.skip(|byte| !ends_line(byte));
                    return false;
                }
                Some(quote @ (b'"' | b'\'')) if self.read_quoted(quote) => settled = self.text.len(),
                Some(b'"' | b'\'') => return true,
                Some(byte) => self.text.push(byte),
            }
            is_first = false;
        }
    }

    /// False if the quote was left open.
    fn read_quoted(&mut self, quote: u8) -> bool {
        while self.rest.first().is_some_and(|&byte| !ends_line(byte)) {
            match self.next() {
                Some(b'\\') => self.read_escape(),
                Some(byte) if byte != quote => self.text.push(byte),
                _ => return true,
            }
        }
        self.note(Quirk::UnclosedQuote);
        false
    }

    fn read_escape(&mut self) {
        let Some(escaped) = self.next() else { return };
        if ends_line(escaped) {
            return self.skip(is_blank);
        }
        if escaped.is_ascii_alphanumeric() {
            self.note(Quirk::Backslash);
        }
        self.text.push(match escaped {
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'f' => b'\x0c',
            other => other,
        });
    }

    fn next(&mut self) -> Option<u8> {
        let (&byte, rest) = self.rest.split_first()?;
        self.rest = rest;
        self.line += usize::from(byte == b'\n' || (byte == b'\r' && rest.first() != Some(&b'\n')));
        Some(byte)
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while self.rest.first().is_some_and(|&byte| is_skipped(byte)) {
            self.next();
        }
    }

    fn note(&mut self, quirk: Quirk) {
        if self.quirks.last() != Some(&(quirk, self.line)) {
            self.quirks.push((quirk, self.line));
        }
    }
}

/// Splits a variable or an options file at white space outside quotes. None if a quote is left open.
pub(super) fn split_options(text: &str) -> Option<Numbered<String>> {
    let mut options: Numbered<String> = Vec::new();
    let (mut line, mut quote, mut in_option) = (1, None, false);
    for character in text.chars() {
        if quote.is_none() && (character.is_ascii_whitespace() || character == '\x0b') {
            in_option = false;
        } else {
            if !std::mem::replace(&mut in_option, true) {
                options.push((String::new(), line));
            }
            match quote {
                None if matches!(character, '"' | '\'') => quote = Some(character),
                Some(open) if open == character => quote = None,
                _ => options.last_mut()?.0.push(character),
            }
        }
        line += usize::from(character == '\n');
    }
    quote.is_none().then_some(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<String> {
        split_argfile(text.as_bytes()).0.into_iter().map(|(argument, _)| argument).collect()
    }

    #[test]
    fn quotes_cover_any_part_and_end_with_the_line() {
        assert_eq!(split("a\"b c\"'d'e \"\" \"f g\r\nh"), ["ab cde", "", "f g", "h"]);
    }

    #[test]
    fn backslashes_escape_only_inside_quotes() {
        assert_eq!(split("a\\t \"b\\t\\q\\\\\" \"c\\\r\n   d\""), ["a\\t", "b\tq\\", "cd"]);
    }

    #[test]
    fn a_comment_discards_the_unquoted_text_before_it() {
        assert_eq!(split("-Dc=x#y z\nMain"), ["Main"]);
        assert_eq!(split("a\"b\"c#d\ne"), ["abe"]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn quoted_arguments_come_back_whole(arguments in proptest::collection::vec("[a-c #'\"\\\\é\n]{0,8}", 0..6)) {
            let quote = |text: &String| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            let file: String = arguments.iter().map(|argument| format!("\"{}\"\n", quote(argument))).collect();
            proptest::prop_assert_eq!(split(&file), arguments);
        }
    }
}
