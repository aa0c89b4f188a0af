//! A table of settings that remembers where each key was written.

use crate::binary::program;
use crate::error::suggest;
use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// A job, or one table of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Section {
    /// A dotted key here, such as `bankroll.bet`, edits a table where a plain key replaces it.
    pub values: Map<String, Value>,
    /// For each dotted path, the file and line or the flag that set it. The empty path is the section.
    pub places: BTreeMap<String, String>,
    /// The game, if these are its rules.
    pub rules_of: Option<&'static str>,
}

impl Section {
    pub fn of_rules(game: &'static str, values: Map<String, Value>) -> Self {
        Self { values, rules_of: Some(game), ..Self::default() }
    }

    /// The settings as a `T`, or an error that says where they fail to be one.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let mut nested = Self::default();
        nested.apply(self)?;
        serde_path_to_error::deserialize(Value::Object(nested.values)).map_err(|error| {
            let path = error.path().to_string();
            let path = if path == "." { "" } else { &path };
            self.blame(path, self.explain(path, &error.inner().to_string()))
        })
    }

    /// Adds the place of the rule that `error` blames, or else of the section.
    pub fn locate(&self, error: Error) -> Error {
        let key = error.blamed_rule().unwrap_or_default().to_owned();
        self.blame(&key, error)
    }

    /// Adds the place of `path`, or of the nearest table around it that has one.
    pub fn blame(&self, mut path: &str, error: Error) -> Error {
        loop {
            match self.places.get(path) {
                Some(place) => return error.at(place),
                None if path.is_empty() => return error,
                None => path = &path[..path.rfind(['.', '[']).unwrap_or(0)],
            }
        }
    }

    /// Removes the table at `key`, which may be absent.
    pub fn take_table(&mut self, key: &str) -> Result<Self> {
        match self.values.shift_remove(key) {
            None => Ok(self.part(key, Map::new())),
            Some(Value::Object(values)) => Ok(self.part(key, values)),
            Some(other) => {
                let error = Error::input(format!("`{key}` must be a table, not {other}"));
                Err(self.blame(key, error.hint(format!("write `[{key}]` on a line, and its keys below"))))
            }
        }
    }

    /// A section of `values`, which stood at `path` in this one.
    pub fn part(&self, path: &str, values: Map<String, Value>) -> Self {
        let mut places: BTreeMap<_, _> =
            self.places.get_key_value("").map(|(k, v)| (k.clone(), v.clone())).into_iter().collect();
        for (inner, place) in
            self.places.range(path.to_owned()..).take_while(|(inner, _)| inner.starts_with(path))
        {
            let rest = &inner[path.len()..];
            if let Some(rest) = rest.strip_prefix('.').or(rest.is_empty().then_some("")) {
                places.insert(rest.to_owned(), place.clone());
            }
        }
        Self { values, places, rules_of: self.rules_of }
    }

    /// Lays `layer` over these settings.
    pub fn apply(&mut self, layer: &Self) -> Result<()> {
        for (path, value) in &layer.values {
            let mut keys: Vec<&str> = path.split('.').collect();
            let last = keys.pop().unwrap_or_default();
            let mut table = &mut self.values;
            for key in keys {
                let inner = table.entry(key).or_insert_with(|| Map::new().into());
                let error = Error::input(format!("cannot set `{path}`: `{key}` is {inner}, not a table"));
                table = inner.as_object_mut().ok_or_else(|| layer.blame(path, error))?;
            }
            table.insert(last.to_owned(), value.clone());
        }
        self.places.extend(layer.places.clone());
        Ok(())
    }

    /// Puts serde's message in a user's words.
    fn explain(&self, path: &str, message: &str) -> Error {
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let listed =
            |known: &[&str]| known.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        match (quoted.split_first(), self.rules_of) {
            (Some((word, known)), Some(game)) if message.starts_with("unknown field") => {
                let otherwise = format!("`{} games {game}` lists the rules", program());
                Error::input(format!("unknown rule `{path}` for {game}")).hint(suggest(
                    word,
                    known.iter().copied(),
                    otherwise,
                ))
            }
            (Some((word, known)), None) if message.starts_with("unknown field") => {
                let otherwise = format!("the keys here are {}", listed(known));
                Error::input(format!("unknown key `{path}`")).hint(suggest(
                    word,
                    known.iter().copied(),
                    otherwise,
                ))
            }
            (Some((word, known)), _) if message.starts_with("unknown variant") => {
                let otherwise = format!("it takes {}", listed(known));
                Error::input(format!("`{path}` cannot be `{word}`")).hint(suggest(
                    word,
                    known.iter().copied(),
                    otherwise,
                ))
            }
            _ => {
                let (found, wanted) = message.rsplit_once(", expected ").unwrap_or((message, ""));
                let found = found.trim_start_matches("invalid type: ").trim_start_matches("invalid value: ");
                let found = found
                    .replace("floating point", "number")
                    .replace("sequence", "list")
                    .replace("map", "table");
                let wanted = match wanted {
                    "" if path.is_empty() => return Error::input(message),
                    "" if message.contains("untagged enum") => "in one of its documented forms",
                    "" => return Error::input(format!("`{path}`: {message}")),
                    "u8" => "a whole number from 0 to 255",
                    "u16" => "a whole number from 0 to 65535",
                    "u32" => "a whole number from 0 to 4294967295",
                    "u64" | "usize" => "a whole number, 0 or more",
                    "i8" | "i16" | "i32" | "i64" => "a whole number in range",
                    "f32" | "f64" | "a JSON number" => "a number",
                    "a boolean" => "true or false",
                    "a string" | "string or map" => "a word in quotes",
                    "a sequence" => "a list in square brackets",
                    other if other.starts_with("struct ") || other == "a map" => "a table",
                    other => other,
                };
                let error = match message.contains("untagged enum") {
                    true => Error::input(format!("`{path}` must be {wanted}")),
                    false => Error::input(format!("`{path}` must be {wanted}, not the {found}")),
                };
                let is_a_quoted_number = wanted.contains("number")
                    && found.strip_prefix("string \"").is_some_and(|text| text.starts_with(char::is_numeric));
                match self.rules_of {
                    _ if is_a_quoted_number => error.hint("write it with no quotes or commas, as in 10_000"),
                    Some(game) => {
                        error.hint(format!("`{} games {game}` says what each rule takes", program()))
                    }
                    None => error,
                }
            }
        }
    }
}
