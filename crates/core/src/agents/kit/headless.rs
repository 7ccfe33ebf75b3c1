//! The form in which an agent says how to run it for one request, so that it can choose a skill and do nothing else.

use crate::base::language::Phrase;
use crate::model::View;
use serde_json::Value;

/// The program gets the request on standard input, and prints one JSON value a line.
pub struct Headless {
    /// With these it can write nothing, run nothing, and leaves no record of a use.
    pub arguments: fn(&RunSetup) -> Result<Vec<String>, Phrase>,
    pub events: fn(&Value) -> Vec<Event>,
}

pub struct RunSetup<'a> {
    pub view: &'a View,
    /// Runs the program with these arguments, for one JSON value.
    pub query: &'a dyn Fn(&[&str]) -> Result<Value, Phrase>,
}

/// What one line of its output says.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// The model asks for the skill of this name.
    Called(String),
    /// The model wants to read this path, or to run this command, either of which may name a skill's file.
    Reached(String),
    /// The model has used a tool, and will be asked again.
    Step,
    Finished,
    Failed(String),
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
