//! `--trace-html`. Each distinct line is stored once, a body's text is a list of their numbers, and
//! a step is the edits to that list. The page replays them.

use std::collections::HashMap;

use laminir_core::{Body, Enclosing, PrintOptions};
use laminir_rewrite::observer::{Actor, Attempt, Work};
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag, capture_diff_slices};

const TEMPLATE: &str = include_str!("page.html");

#[derive(Default)]
pub struct Page {
    lines: HashMap<String, usize>,
    /// The text of each document before its first step.
    texts: Vec<Vec<usize>>,
    /// Each with its place in the order of the page.
    steps: Vec<(usize, Value)>,
    clock: usize,
}

/// The text of a body, through one pass or driver.
pub struct Document {
    text: Vec<usize>,
    /// Its position in [`Page::texts`], once it has a step.
    number: Option<usize>,
    /// For a pass, when it started: it is listed before its rewrites.
    opened: Option<usize>,
}

/// `@name`, or the name of the op.
pub fn label(body: &Body) -> String {
    body.symbol_name(body.root()).map_or_else(
        || body.kind(body.root()).to_string(),
        |name| format!("@{name}"),
    )
}

impl Page {
    pub fn open(&mut self, work: Work, body: &Body, enclosing: Option<&Enclosing>) -> Document {
        self.clock += 1;
        let opened = matches!(work, Work::Pass { .. }).then_some(self.clock);
        Document {
            text: self.text(body, enclosing),
            number: None,
            opened,
        }
    }

    fn text(&mut self, body: &Body, enclosing: Option<&Enclosing>) -> Vec<usize> {
        let mut options = PrintOptions::default();
        options.stable_names = true;
        options.local_scope = true;
        options.generic = body.verify(enclosing).is_err();
        let number = |line: &str| {
            let next = self.lines.len();
            self.lines
                .get(line)
                .copied()
                .unwrap_or_else(|| *self.lines.entry(line.to_owned()).or_insert(next))
        };
        body.to_text(options).lines().map(number).collect()
    }

    pub fn step(
        &mut self,
        document: &mut Document,
        number: Option<usize>,
        attempt: &Attempt,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) {
        let new = self.text(body, enclosing);
        let changes = capture_diff_slices(Algorithm::Myers, &document.text, &new);
        let changes = changes
            .iter()
            .map(|change| change.as_tag_tuple())
            .filter(|change| change.0 != DiffTag::Equal);
        // The ranges of equal lines are reliable, so each edit is placed by how far the new text
        // has shifted.
        let mut shift = 0;
        let edits: Vec<Value> = changes
            .map(|(_, removed, added)| {
                let at = if removed.is_empty() {
                    added.start.wrapping_add_signed(-shift)
                } else {
                    removed.start
                };
                shift += added.len() as isize - removed.len() as isize;
                json!([at, removed.len(), new[added]])
            })
            .collect();

        let old = std::mem::replace(&mut document.text, new);
        let text = *document.number.get_or_insert_with(|| {
            self.texts.push(old);
            self.texts.len() - 1
        });

        let place = body
            .context()
            .file_position(attempt.location)
            .map(|(file, line, column)| format!("{file}:{line}:{column}"));
        let name = if attempt.actor == Actor::Pass {
            attempt.name.to_owned()
        } else {
            format!("{}:{}", attempt.kind, attempt.name)
        };
        self.clock += 1;
        let step = json!([
            number,
            attempt.actor == Actor::Pass,
            name,
            label(body),
            place,
            text,
            edits
        ]);
        self.steps
            .push((document.opened.unwrap_or(self.clock), step));
    }

    pub fn html(&self, input: &str) -> String {
        let mut lines = vec![""; self.lines.len()];
        for (line, &number) in self.lines.iter() {
            lines[number] = line;
        }
        let mut steps: Vec<_> = self.steps.iter().collect();
        steps.sort_by_key(|step| step.0);
        let steps: Vec<_> = steps.into_iter().map(|step| &step.1).collect();
        let data = json!({ "input": input, "lines": lines, "texts": self.texts, "steps": steps })
            .to_string();
        // With no `<` in it, nothing in the data can end its element.
        TEMPLATE.replacen("DATA", &data.replace('<', "\\u003c"), 1)
    }
}
