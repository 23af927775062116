//! Why an operand is copied, in words.

use laminir::Severity;
use laminir::prelude::*;

use crate::flow::used;
use crate::one_shot::classes::Need;

#[derive(Clone, Copy)]
pub enum Reason {
    /// The option says so.
    Requested,
    NotWritable,
    /// Another use needs the elements that would change.
    Conflict(Use, Need),
    /// The op overwrites the operand while it reads it.
    Overlap(Op),
    /// The iterations of this op would all write to the one buffer.
    Parallel(Op),
    /// The buffer has this type, whose layout does not do.
    Layout(Type),
    /// The next iteration of a loop needs a buffer that nothing else uses.
    NextIteration,
    /// A function returns either an argument or a new buffer.
    Returned,
}

impl Reason {
    /// The remark for a copy of `operand`.
    pub fn remark(self, operand: Use, body: &Body) -> Diagnostic {
        let (why, note) = match self {
            Self::Requested => ("every write is to have a copy".to_owned(), None),
            Self::NotWritable => ("its buffer must not be written".to_owned(), None),
            Self::Conflict(other, need) => {
                let note = match need {
                    Need::Read => "they are read here",
                    Need::Repeated => "they are read here, in each iteration of a loop",
                    Need::Held => "this op works on the same buffer",
                    Need::Exposed => "this op may keep the buffer",
                };
                (
                    "the old elements are still needed".to_owned(),
                    Some((other.op, note)),
                )
            }
            Self::Overlap(op) => (
                "it would be overwritten before it is read".to_owned(),
                Some((op, "it is overwritten here")),
            ),
            Self::Parallel(op) => (
                "parallel iterations would write to one buffer".to_owned(),
                Some((op, "they are those of this op")),
            ),
            Self::Layout(ty) => (format!("it cannot work on the layout of {ty}"), None),
            Self::NextIteration => (
                "the next iteration needs a buffer of its own".to_owned(),
                None,
            ),
            Self::Returned => (
                "the caller is to get a new buffer, or always the same argument".to_owned(),
                None,
            ),
        };
        let name = body
            .source_name(used(operand, body))
            .map_or_else(|| format!("operand #{}", operand.index), str::to_owned);
        let message = format_args!(
            "'{}' op needs a copy of {name}, since {why}",
            body.kind(operand.op)
        );
        let remark = Diagnostic::new(Severity::Remark, body.location(operand.op), message);
        match note {
            Some((op, note)) => remark.note(body.location(op), note),
            None => remark,
        }
    }
}
