//! A line on the terminal that says what a long command is doing.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use laminir_core::ContextBuilder;
use laminir_passes::Progress;

/// A command that is quicker shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

/// Makes the context show its steps, if the standard error is a terminal.
pub(crate) fn configure(builder: ContextBuilder) -> ContextBuilder {
    if !io::stderr().is_terminal() {
        return builder;
    }
    builder.provide::<Box<dyn Progress>>(Box::new(Spinner {
        start: Instant::now(),
    }))
}

struct Spinner {
    start: Instant,
}

/// Dropping it clears the line and ends its thread, so the process may then print, or fork.
struct Step {
    stop: Sender<()>,
    painter: Option<JoinHandle<()>>,
}

impl Progress for Spinner {
    fn start(&self, description: String) -> Box<dyn Send> {
        let start = self.start;
        let (stop, stopped) = mpsc::channel();
        let paint = move || {
            let line = ProgressBar::new_spinner();
            while stopped.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {
                let elapsed = start.elapsed();
                if elapsed >= PATIENCE {
                    line.set_message(format!("{} s: {description}", elapsed.as_secs()));
                    line.tick();
                }
            }
            line.finish_and_clear();
        };
        let painter = thread::Builder::new().spawn(paint).ok();
        Box::new(Step { stop, painter })
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.painter.take().map(JoinHandle::join);
    }
}
