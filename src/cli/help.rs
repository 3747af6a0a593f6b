//! `bootlayer help CODE`.

use crate::finding::Code;
use crate::finding::code::all;
use crate::text::Text;

/// The answer, if the word after `help` is a finding's code or `findings`. Any other is a command's name.
pub fn about(topic: &str) -> Option<Text> {
    let mut text = Text::default();
    if topic == "findings" {
        text.table(&Vec::from_iter(all().map(|code| [code.name.into(), code.summary.into()])));
    } else {
        explain(all().find(|code| code.name == topic)?, &mut text);
    }
    Some(text)
}

fn explain(code: Code, text: &mut Text) {
    let (example, fix) = code.example_and_fix();
    text.line(format_args!("{code}: {}", code.summary));
    text.line("");
    text.line(format_args!("example:    {example}"));
    text.line(format_args!("usual fix:  {fix}"));
    text.line(format_args!("to accept:  --allow {code}, or --allow {code}=SUBJECT for one finding"));
}
