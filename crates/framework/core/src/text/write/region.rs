//! Regions and blocks. Runs of ops that have their own bodies are written in parallel.

use rayon::prelude::*;

use super::OpPrinter;
use crate::text::holes::{Hole, Visit};
use crate::{Block, Op, Region, Trait, Value};

/// What a region's text leaves to the op around it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum RegionStyle {
    /// Nothing: even an empty entry block has its label.
    Generic,
    /// The entry block has a label if it has arguments.
    Labelled,
    /// The op has written the arguments of the entry block.
    Unlabelled,
    /// As `Unlabelled`, but the terminator is always written.
    Terminated,
}

/// Bodies are written in groups of about this many ops, each on one thread.
const OPS_PER_JOB: usize = 2048;

/// The text of this many jobs for each thread is held, while that of the next ones is made.
const JOBS_PER_BATCH: usize = 4;

/// What one job has printed.
struct Part {
    pieces: Vec<(Box<str>, Box<[Hole]>)>,
    visits: Vec<Visit>,
}

impl OpPrinter<'_> {
    /// Writes `{ blocks }`. Unless the style is generic, it leaves out the terminator that the op
    /// declares, where that has no operands, attributes or content, and so the parser can put it
    /// back.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        let body = self.body;
        self.text("{");
        for block in body.blocks(region) {
            let has_label = body.previous_block(block).is_some()
                || matches!(style, RegionStyle::Generic | RegionStyle::Labelled)
                    && !body.arguments(block).is_empty()
                || style == RegionStyle::Generic && body.first_op(block).is_none();
            if has_label {
                self.label(block);
            }
            let implied = body.last_op(block).filter(|&last| {
                matches!(style, RegionStyle::Labelled | RegionStyle::Unlabelled)
                    && self.is_implied(last)
            });
            self.indented(|p| p.ops(body.ops(block).filter(|&op| Some(op) != implied)));
        }
        self.newline();
        self.text("}");
    }

    fn is_implied(&self, last: Op) -> bool {
        let body = self.body;
        body.kind(last).has(Trait::Terminator)
            && body
                .parent_op(last)
                .and_then(|parent| body.kind(parent).0.terminator)
                .is_some()
            && body.operands(last).is_empty()
            && body.attributes(last).is_empty()
            && body.walk(last).nth(1).is_none()
    }

    /// Writes `%name: type`, then whatever `between` writes, and the location if locations are
    /// written.
    pub fn typed_argument(&mut self, argument: Value, between: impl FnOnce(&mut Self)) {
        self.end_long_piece();
        self.value(argument);
        self.text(": ");
        self.type_of(argument);
        between(self);
        self.argument_location(self.body.value_location(argument));
    }

    fn label(&mut self, block: Block) {
        let body = self.body;
        self.newline();
        self.successor(block);
        if !body.arguments(block).is_empty() {
            self.list("(", ")", body.arguments(block), |p, &argument| {
                p.typed_argument(argument, |_| ())
            });
        }
        self.text(":");
        let mut predecessors: Vec<Block> = body.predecessors(block).collect();
        predecessors.sort_by_key(|&from| self.names.block_number(from));
        match predecessors.len() {
            0 if body.previous_block(block).is_none() => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => write!(self, "  // {count} preds: "),
        }
        self.separated(predecessors, Self::successor);
    }

    fn ops(&mut self, ops: impl Iterator<Item = Op>) {
        let mut jobs = Vec::<Vec<Op>>::new();
        let mut size = OPS_PER_JOB;
        for op in ops {
            let Some(nested) = self.body.nested(op) else {
                if !jobs.is_empty() {
                    self.bodies(&std::mem::take(&mut jobs));
                    size = OPS_PER_JOB;
                }
                if !self.is_survey || self.options.locations || self.body.may_need_alias(op) {
                    self.newline();
                    self.op(op);
                }
                continue;
            };
            match jobs.last_mut() {
                Some(job) if size < OPS_PER_JOB => job.push(op),
                _ => {
                    jobs.push(vec![op]);
                    size = 0;
                }
            }
            size += nested.op_count();
        }
        self.bodies(&jobs);
    }

    fn bodies(&mut self, jobs: &[Vec<Op>]) {
        if jobs.len() <= 1 {
            return jobs.iter().flatten().for_each(|&op| {
                self.newline();
                self.op(op);
            });
        }

        self.end_piece();
        let Self {
            body,
            is_survey,
            ref names,
            options,
            indent,
            default_dialect,
            ..
        } = *self;
        let write = |job: &Vec<Op>| {
            let mut pieces = Vec::new();
            let sink = &mut |text: &str, holes: &[Hole]| {
                pieces.extend((!is_survey).then(|| (text.into(), holes.into())));
            };
            let mut part = OpPrinter {
                is_survey,
                indent,
                default_dialect,
                ..OpPrinter::new(body, options, sink)
            };
            for (op, nested) in job.iter().filter_map(|&op| Some((op, body.nested(op)?))) {
                part.newline();
                part.nested_body(nested, names.start_of_nested(op));
            }
            let visits = part.finish();
            Part { pieces, visits }
        };

        let mut visits = Vec::new();
        let mut pass_on = |parts: Vec<Part>| {
            for part in parts {
                for (text, holes) in &part.pieces {
                    (self.sink)(text, holes);
                }
                visits.extend(part.visits);
            }
        };
        let mut printed = Vec::new();
        for batch in jobs.chunks(JOBS_PER_BATCH * rayon::current_num_threads()) {
            let print = || batch.par_iter().with_max_len(1).map(write).collect();
            ((), printed) = rayon::join(|| pass_on(printed), print);
        }
        pass_on(printed);
        self.holes().visits.extend(visits);
    }
}
