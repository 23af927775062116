//! The flags that show and steer what passes and drivers do.

mod chrome;
mod page;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use laminir_check::{Coverage, RewriteCheck};
use laminir_core::{Context, ContextBuilder, Diagnostic, Severity, did_you_mean};
use laminir_rewrite::Patterns;
use laminir_rewrite::observer::{Attempt, observe};

use crate::command::{show, tell};
use crate::files::write;
use crate::overwrite::Written;

// A doc comment here would become the description in `--help`.
#[doc(hidden)]
#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Inspecting rewrites")]
#[command(group = clap::ArgGroup::new("checks").multiple(true))]
pub struct Options {
    /// Count how often each pattern was tried and applied
    #[arg(long)]
    pub pattern_statistics: bool,
    /// Leave out these patterns, each as NAME or OP:NAME
    #[arg(long, value_name = "PATTERNS", value_delimiter = ',')]
    pub disable_patterns: Vec<String>,
    /// Leave out all other patterns; folds still apply
    #[arg(long, value_name = "PATTERNS", value_delimiter = ',')]
    enable_patterns: Vec<String>,
    /// Change nothing after the Nth rewrite, and name that one
    #[arg(long, value_name = "N")]
    pub stop_after: Option<usize>,
    /// Say why these patterns, or all, did not match the ops that are left
    #[arg(long, value_name = "PATTERNS", value_delimiter = ',', num_args = 0..)]
    #[arg(require_equals = true)]
    pub explain_patterns: Option<Vec<String>>,
    /// Write a page that steps through passes and rewrites
    #[arg(long, value_name = "FILE")]
    pub trace_html: Option<PathBuf>,
    /// Write the time of each pass on each function, in Chrome's trace format
    #[arg(long, value_name = "FILE")]
    pub trace_chrome: Option<PathBuf>,
    /// Run the code before and after each rewrite and pass, and fail if it differs
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all", group = "checks")]
    pub check_rewrites: Option<Granularity>,
    /// Prove each rewrite and pass, and test as --check-rewrites does where that fails
    #[cfg(feature = "prove")]
    #[arg(long, group = "checks")]
    pub prove_rewrites: bool,
    /// The number of inputs that each function is checked on [default: 64]
    #[arg(long, value_name = "N", requires = "checks")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    check_inputs: Option<u64>,
    /// The seed of the random inputs [default: 0]
    #[arg(long, value_name = "N", requires = "checks")]
    check_seed: Option<u64>,
}

impl Options {
    fn check(&self) -> Option<RewriteCheck> {
        let mut check = self
            .check_rewrites
            .map(|it| RewriteCheck::default().only_passes(it == Granularity::Passes));
        #[cfg(feature = "prove")]
        if self.prove_rewrites {
            check = Some(
                check
                    .unwrap_or_default()
                    .proving(crate::prove::of_rewrites()),
            );
        }
        check = check.map(|it| self.check_inputs.into_iter().fold(it, RewriteCheck::inputs));
        check.map(|it| self.check_seed.into_iter().fold(it, RewriteCheck::seed))
    }

    pub(crate) fn outputs(&self) -> Vec<Written<'_>> {
        let traces = [
            ("--trace-html", &self.trace_html),
            ("--trace-chrome", &self.trace_chrome),
        ];
        traces
            .into_iter()
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect()
    }
}

#[doc(hidden)]
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Granularity {
    All,
    Passes,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    tried: usize,
    applied: usize,
    time: Duration,
}

/// By the names of the op and of the pattern.
type Statistics = BTreeMap<(&'static str, &'static str), Counts>;

#[derive(Default)]
struct Findings {
    rewrites: usize,
    /// The rewrite that `--stop-after` asks for.
    last: Option<Attempt>,
    statistics: Statistics,
    /// The ops and patterns that came up, whether or not they were allowed.
    met: BTreeSet<(&'static str, &'static str)>,
    page: page::Page,
    timeline: chrome::Timeline,
}

/// The observer behind those flags.
pub struct Inspector {
    options: Options,
    check: Option<Arc<RewriteCheck>>,
    findings: Mutex<Findings>,
}

/// Whether `selector`, which is `NAME` or `OP:NAME`, means this pattern.
fn selects(selector: &str, op: &str, name: &str) -> bool {
    selector == name || selector.split_once(':') == Some((op, name))
}

impl Inspector {
    /// Adds what `options` ask for to `context`. Without any, the drivers stay unobserved.
    pub fn install(
        options: &Options,
        mut context: ContextBuilder,
    ) -> (ContextBuilder, Option<Arc<Self>>) {
        if *options == Options::default()
            && !tracing::enabled!(target: "laminir_rewrite::run", tracing::Level::TRACE)
        {
            return (context, None);
        }
        // Rewrites are numbered in the order of the text.
        if options.stop_after.is_some() || options.trace_html.is_some() {
            context = context.threads(1);
        }
        let check = options.check().map(Arc::new);
        let inspector = Arc::new(Self {
            options: options.clone(),
            check: check.clone(),
            findings: Mutex::default(),
        });
        // The check comes second, so that a rewrite which it refuses is still on the page.
        (
            check
                .into_iter()
                .fold(observe(context, inspector.clone()), observe),
            Some(inspector),
        )
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        // What led up to a panic is still worth showing.
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reports what was found in the file `input`, also after a failure.
    pub(crate) fn conclude(&self, context: &Context, input: &str, shows_times: bool) -> Result<()> {
        let options = &self.options;
        let findings = self.findings();
        self.warn_of_unknown_names(context, &findings);
        match (options.stop_after, findings.last) {
            (Some(number), Some(last)) => {
                let message = format_args!("rewrite {number} is by {last}, at '{}'", last.kind);
                show(
                    context,
                    &[Diagnostic::new(Severity::Note, last.location, message)],
                );
            }
            (Some(1..), None) => tell(&format!(
                "note: there are only {} rewrites\n",
                findings.rewrites
            )),
            _ => {}
        }
        if options.pattern_statistics {
            tell(&self.table(&findings.statistics, shows_times));
        }
        if let Some(total) = self.coverage() {
            let proved = match total.proved {
                0 => String::new(),
                count => format!("proved {count}, and "),
            };
            tell(&format!(
                "note: {proved}compared the code before and after {} of {} changes\n",
                total.compared, total.rewrites
            ));
        }
        drop(findings);
        self.write_traces(input)
    }

    /// How much was checked, if that was asked for.
    pub fn coverage(&self) -> Option<Coverage> {
        self.check.as_ref().map(|check| check.total())
    }

    /// How often each pattern, by its name, has applied.
    pub fn applied(&self) -> BTreeMap<&'static str, usize> {
        let mut applied = BTreeMap::new();
        for (&(_, name), counts) in &self.findings().statistics {
            *applied.entry(name).or_default() += counts.applied;
        }
        applied.retain(|_, count| *count > 0);
        applied
    }

    /// Writes the traces that were asked for, of the file `input`.
    pub fn write_traces(&self, input: &str) -> Result<()> {
        let options = &self.options;
        let findings = self.findings();
        options
            .trace_html
            .iter()
            .try_for_each(|path| write(path, findings.page.html(input)))?;
        options
            .trace_chrome
            .iter()
            .try_for_each(|path| write(path, findings.timeline.json()))
    }

    /// Passes build their patterns as they run, so only afterwards is a name known to be of no use.
    fn warn_of_unknown_names(&self, context: &Context, findings: &Findings) {
        let Options {
            disable_patterns,
            enable_patterns,
            explain_patterns,
            ..
        } = &self.options;
        for selector in disable_patterns
            .iter()
            .chain(enable_patterns)
            .chain(explain_patterns.iter().flatten())
        {
            if !findings
                .met
                .iter()
                .any(|(op, name)| selects(selector, op, name))
            {
                let canonical = Patterns::canonical(context);
                let known = findings
                    .met
                    .iter()
                    .map(|met| met.1)
                    .chain(canonical.names());
                let hint = did_you_mean(selector, known.filter(|name| name != selector));
                tell(&format!("warning: no pattern '{selector}' came up{hint}\n"));
            }
        }
    }

    fn table(&self, statistics: &Statistics, shows_times: bool) -> String {
        let mut rows: Vec<_> = statistics.iter().collect();
        rows.sort_by_key(|(_, counts)| std::cmp::Reverse((counts.applied, counts.tried)));
        let row = |cells: [String; 4], label: &str| {
            let shown = cells
                .iter()
                .zip([true, true, self.check.is_some(), shows_times])
                .filter(|cell| cell.1);
            shown
                .map(|(cell, _)| format!("{cell:>9} "))
                .collect::<String>()
                + " "
                + label
                + "\n"
        };
        let mut text = row(
            ["applied", "tried", "compared", "ms"].map(String::from),
            "pattern",
        );
        for (&(op, name), counts) in rows {
            let compared = self
                .check
                .as_ref()
                .map_or(0, |check| check.coverage(op, name).compared);
            let [applied, tried, compared] =
                [counts.applied, counts.tried, compared].map(|it| it.to_string());
            text += &row(
                [
                    applied,
                    tried,
                    compared,
                    format!("{:.3}", counts.time.as_secs_f64() * 1e3),
                ],
                &format!("{op}:{name}"),
            );
        }
        text
    }
}
