//! The syntax that OSGi's manifest headers share (OSGi Core, 3.2.4).

/// One path of a header, with the parameters of its clause.
#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    pub path: String,
    /// A name may end in its type, as in `version:Version`.
    pub attributes: Vec<(String, String)>,
    pub directives: Vec<(String, String)>,
}

impl Clause {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        value_of(&self.attributes, name)
    }

    pub fn directive(&self, name: &str) -> Option<&str> {
        value_of(&self.directives, name)
    }

    /// The items of a directive whose value is a list.
    pub fn listed(&self, directive: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.directive(directive)
            .unwrap_or_default()
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
    }
}

fn value_of<'a>(parameters: &'a [(String, String)], name: &str) -> Option<&'a str> {
    parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

/// A clause with several paths gives one for each.
pub(super) fn parse(header: &str) -> Result<Vec<Clause>, String> {
    clauses(header, false)
}

/// The same for `Bundle-NativeCode`, whose parameters may be given several times.
pub(super) fn parse_with_repeats(header: &str) -> Result<Vec<Clause>, String> {
    clauses(header, true)
}

fn clauses(header: &str, allows_repeats: bool) -> Result<Vec<Clause>, String> {
    let mut clauses = Vec::new();
    for text in split_unquoted(header, ',') {
        let (mut paths, mut shared) = (Vec::new(), Clause::default());
        for part in split_unquoted(text, ';') {
            let Some((key, value)) = part.split_once('=') else {
                paths.push(unquoted(part));
                continue;
            };
            let (list, key) = match key.strip_suffix(':') {
                Some(key) => (&mut shared.directives, key.trim()),
                None => (&mut shared.attributes, key.trim()),
            };
            if !allows_repeats && value_of(list, key).is_some() {
                return Err(format!("{key} is given twice in `{text}`"));
            }
            list.push((key.into(), unquoted(value.trim())));
        }
        clauses.extend(paths.into_iter().map(|path| Clause { path, ..shared.clone() }));
    }
    Ok(clauses)
}

fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let splits = move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == separator && !is_quoted
    };
    text.split(splits).map(str::trim).filter(|part| !part.is_empty())
}

fn unquoted(value: &str) -> String {
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value).replace("\\\"", "\"")
}
