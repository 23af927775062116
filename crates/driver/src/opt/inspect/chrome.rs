//! `--trace-chrome`: one event for each pass on each body, for `chrome://tracing` and Perfetto.

use std::thread::ThreadId;
use std::time::Instant;

use laminir_core::Body;
use serde_json::{Value, json};

pub struct Timeline {
    start: Instant,
    threads: Vec<ThreadId>,
    events: Vec<Value>,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            start: Instant::now(),
            threads: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl Timeline {
    /// Records a pass that is ending on this thread.
    pub fn add(&mut self, pass: &str, body: &Body, started: Instant, changed: bool) {
        let id = std::thread::current().id();
        let thread = self
            .threads
            .iter()
            .position(|&known| known == id)
            .unwrap_or(self.threads.len());
        if thread == self.threads.len() {
            self.threads.push(id);
        }
        self.events.push(json!({
            "name": pass, "cat": "pass", "ph": "X", "pid": 0, "tid": thread,
            "ts": (started - self.start).as_secs_f64() * 1e6,
            "dur": started.elapsed().as_secs_f64() * 1e6,
            "args": { "on": super::page::label(body), "changed": changed },
        }));
    }

    pub fn json(&self) -> String {
        json!({ "traceEvents": self.events }).to_string() + "\n"
    }
}
