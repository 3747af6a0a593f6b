//! Logs in JSON that keep an error's class, its message and its frames in fields of their own.

use serde_json::{Map, Value};

use super::{MOST_FRAMES, Thrown, forms};

/// A record that is printed over more bytes than this is passed over.
const LONGEST_RECORD: usize = 1 << 20;

/// The lines so far of a record that is printed with indentation.
#[derive(Default)]
pub struct Records(String);

impl Records {
    /// The errors of the record that ends with this line.
    pub fn read(&mut self, line: &str) -> Vec<Thrown> {
        if line == "{" || !self.0.is_empty() && self.0.len() < LONGEST_RECORD {
            self.0.truncate(if line == "{" { 0 } else { usize::MAX });
            self.0.push_str(line);
            return if line.starts_with('}') { errors_in(&std::mem::take(&mut self.0)) } else { Vec::new() };
        }
        line.find('{').map(|start| errors_in(&line[start..])).unwrap_or_default()
    }
}

fn errors_in(text: &str) -> Vec<Thrown> {
    let has_class = text.contains("Error\"") || text.contains("Exception\"");
    let record = has_class
        .then(|| serde_json::Deserializer::from_str(text).into_iter::<Value>().next()?.ok())
        .flatten();
    let (mut pending, mut found) = (Vec::from_iter(&record), Vec::new());
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        if let Some(fields) = value.as_object() {
            found.extend(fields.keys().filter_map(|key| error_at(fields, key)));
            pending.extend(fields.values());
        }
    }
    found
}

/// The error whose class is the value of this key. Its message has the key that starts most like that one.
fn error_at(fields: &Map<String, Value>, key: &str) -> Option<Thrown> {
    let name = fields[key].as_str().filter(|name| name.ends_with("Error") || name.ends_with("Exception"))?;
    (!name.contains(' ')).then_some(())?;
    let exception =
        forms::qualified(name.rsplit('.').next()?).or_else(|| name.contains('.').then(|| name.into()))?;
    let shared = |other: &str| other.bytes().zip(key.bytes()).take_while(|(one, other)| one == other).count();
    let messages =
        fields.iter().filter(|(other, _)| ["essage", "msg", "Msg"].iter().any(|end| other.ends_with(end)));
    let (_, message) = messages
        .filter_map(|(other, text)| Some((other, text.as_str()?)))
        .max_by_key(|(other, _)| (shared(other), other.len()))?;
    let mut thrown = Thrown::new(Some(&exception), message);
    for frame in fields.values().filter_map(Value::as_array).flatten().take(MOST_FRAMES) {
        let text = |keys: [&str; 2]| keys.into_iter().find_map(|key| frame[key].as_str());
        if let (Some(class), Some(method)) = (text(["class", "className"]), text(["method", "methodName"])) {
            thrown.add_frame(class, method);
        }
    }
    Some(thrown)
}
