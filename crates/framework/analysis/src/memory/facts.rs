//! What is known of a module's functions while one of them is analyzed.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use laminir_core::{Attribute, Body, CallLike, Op};

use super::checks::OverlapChecks;
use super::touch::{Memory, Touch};
use crate::poison::PoisonFlow;

/// What an argument may overlap. One that overlaps itself has several subscripts for one element.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Party {
    Argument(usize),
    Globals,
}

/// The arguments that may overlap something. `None` if all may overlap everything.
pub(super) type Overlaps = Option<HashSet<(usize, Party)>>;

#[derive(Clone, Default)]
pub(super) struct Function {
    pub overlaps: Overlaps,
    /// Each with whether it writes. `None` if that could be anything.
    pub touches: Option<Vec<(Reach, bool)>>,
}

/// [`Memory`] as a caller sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Argument(usize),
    Elsewhere(Memory),
}

/// The facts about a module that [`Aliases`](crate::Aliases) needs. They hold while functions are edited one by
/// one. By default nothing is known: any arguments may overlap, and any call may touch anything.
#[derive(Clone, Default)]
pub struct CallFacts {
    /// A name that several tables define is left out.
    pub(super) functions: Arc<HashMap<&'static str, Function>>,
    pub(super) poison: Arc<PoisonFlow>,
    /// What a guard around the code in question has tested.
    pub(super) checked: OverlapChecks,
}

impl CallFacts {
    /// The facts for code that runs only if `checked` holds.
    pub fn given(&self, checked: OverlapChecks) -> Self {
        Self {
            functions: self.functions.clone(),
            poison: self.poison.clone(),
            checked,
        }
    }

    /// The ops whose flags, such as `nsw`, could make a bound, a condition or an address in `nest`
    /// poison before the program gets there. `None` if something else could. Until those flags are
    /// dropped, none of these values may be tested any earlier.
    pub fn flags_that_steer(&self, body: &Body, nest: Op) -> Option<Vec<Op>> {
        self.poison.flags_that_steer(body, nest)
    }

    pub(super) fn may_overlap(&self, function: &Body, argument: usize, other: Party) -> bool {
        let is_promised_apart = match other {
            Party::Argument(other) => {
                other != argument && (is_noalias(function, argument) || is_noalias(function, other))
            }
            Party::Globals => is_noalias(function, argument),
        };
        if is_promised_apart {
            return false;
        }
        // Only memrefs are followed through calls, so a pointer may be anything.
        let entry = function
            .regions(function.root())
            .first()
            .and_then(|&code| function.entry(code));
        let is_memref = |at: usize| {
            entry.is_some_and(|entry| function.type_of(function.arguments(entry)[at]).is_memref())
        };
        if !is_memref(argument) || matches!(other, Party::Argument(other) if !is_memref(other)) {
            return true;
        }
        let known = function
            .symbol_name(function.root())
            .and_then(|name| self.functions.get(name));
        known
            .and_then(|known| known.overlaps.as_ref())
            .is_none_or(|pairs| pairs.contains(&(argument, other)))
    }

    pub(super) fn touches(&self, call: &dyn CallLike) -> Option<Vec<Touch>> {
        let name = call.callee().name()?;
        let touch = |&(reach, is_write): &(Reach, bool)| match reach {
            Reach::Argument(at) => Some(Touch {
                memory: Memory::Of(*call.arguments().get(at)?),
                is_write,
            }),
            Reach::Elsewhere(memory) => Some(Touch { memory, is_write }),
        };
        self.functions
            .get(name.as_str())?
            .touches
            .as_ref()?
            .iter()
            .map(touch)
            .collect()
    }
}

/// Whether an argument of `function` is marked `llvm.noalias`.
fn is_noalias(function: &Body, argument: usize) -> bool {
    let all = function
        .attribute(function.root(), "arg_attrs")
        .and_then(Attribute::as_array);
    let attributes = all.and_then(|all| all.get(argument)?.as_dictionary());
    attributes.is_some_and(|attributes| {
        attributes
            .iter()
            .any(|(name, _)| name.as_str() == "llvm.noalias")
    })
}
