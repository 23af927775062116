//! What each op does with each of its tensors, and what becomes of a tensor further on.

use foldhash::{HashMap, HashSet};
use laminir::Table;
use laminir::prelude::*;
use laminir_bufferization::{Access, Bufferizable, Part};
use laminir_scf::{Forall, InParallel};

use super::OneShotBufferize;
use super::boundary::{Boundaries, Boundary};
use super::order::{Event, Order};
use crate::flow::{edges_of, used};
use crate::functions::direct_call;

/// How an op with tensors is bufferized.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Role {
    /// It has no tensor operand or result.
    #[default]
    Bystander,
    /// Through its [`Bufferizable`].
    Own,
    /// It calls this function, whose signature changes.
    Call(Ident),
    /// It returns from such a function.
    Return,
    /// It stays. What it sends to blocks or results becomes buffers, and its other operands stay
    /// tensors.
    Kept,
}

/// What an op does with the buffer of one operand.
#[derive(Clone)]
pub struct Usage {
    pub reads: bool,
    pub writes: bool,
    /// The result that is the buffer afterwards, or that is a view of it.
    pub result: Option<Value>,
    /// The part that it writes, or that the view has.
    pub part: Part,
    /// The operand that it copies into that part.
    pub source: Option<usize>,
    /// The argument of its region that is the buffer.
    pub argument: Option<Value>,
    /// The type that the buffer must be cast to.
    pub required: Option<Type>,
    pub exposes: bool,
    /// The block arguments and results that it is sent to.
    pub receivers: Vec<Value>,
}

impl Usage {
    const NONE: Self = Self {
        reads: false,
        writes: false,
        result: None,
        part: Part::Whole,
        source: None,
        argument: None,
        required: None,
        exposes: false,
        receivers: Vec::new(),
    };

    fn of(access: Access) -> Self {
        let write = |reads, result| Self {
            reads,
            writes: true,
            result,
            ..Self::NONE
        };
        match access {
            Access::Shape => Self::NONE,
            Access::Update(result) => write(true, Some(result)),
            Access::Overwrite(result) => write(false, Some(result)),
            Access::View(result, part) => Self {
                result: Some(result),
                part,
                ..Self::NONE
            },
            Access::Insert {
                source,
                part,
                result,
            } => {
                let keeps_rest = result.is_some() && part != Part::Whole;
                Self {
                    source: Some(source),
                    part,
                    ..write(keeps_rest, result)
                }
            }
            Access::Shared { argument, result } => Self {
                argument: Some(argument),
                ..write(true, Some(result))
            },
            Access::Expose { ty, writes } => Self {
                reads: true,
                writes,
                required: Some(ty),
                exposes: true,
                ..Self::NONE
            },
            _ => Self {
                reads: true,
                ..Self::NONE
            },
        }
    }

    fn of_argument(callee: &Boundary, position: usize, results: &[Value]) -> Self {
        let argument = callee.arguments[position];
        let returned = callee
            .same_as
            .iter()
            .position(|&same| same == Some(position));
        Self {
            reads: argument.reads,
            writes: argument.writes,
            exposes: argument.exposes,
            required: Some(argument.ty),
            result: returned.map(|number| results[number]),
            ..Self::NONE
        }
    }
}

/// An operand that a block argument or a result may be.
#[derive(Clone, Copy)]
pub struct Sender {
    pub operand: Use,
    /// Whether its edge closes a loop.
    pub is_backward: bool,
}

#[derive(Default)]
pub struct Usages {
    roles: Table<Op, Role>,
    /// For each op with tensors, an entry for each operand.
    usages: Table<Op, Vec<Option<Usage>>>,
    senders: HashMap<Value, Vec<Sender>>,
    /// For each result, the operands whose buffer it has or views.
    origins: HashMap<Value, Vec<Use>>,
    /// The tensors whose elements are read, also through views and by what they are sent to.
    pub read: HashSet<Value>,
    /// The tensors that are written, in the same sense.
    pub written: HashSet<Value>,
    /// The tensors whose buffer outlives an iteration of a loop, unless something copies it.
    pub carried: HashSet<Value>,
}

impl Usages {
    /// `callees` is `None` if signatures stay as they are.
    pub fn new(
        options: &OneShotBufferize,
        callees: Option<&Boundaries>,
        order: &Order,
        body: &Body,
    ) -> Result<Self> {
        let mut usages = Self::default();
        let ops = || {
            order.events.iter().filter_map(|&(_, event)| {
                if let Event::Op(op) = event {
                    Some(op)
                } else {
                    None
                }
            })
        };
        let mut receivers = HashMap::<(Op, usize), Vec<Value>>::default();
        for op in
            ops().filter(|&op| !body.regions(op).is_empty() || !body.successors(op).is_empty())
        {
            usages.add_edges(op, options, order, &mut receivers, body);
        }
        for op in ops() {
            let mut values = body.operands(op).iter().chain(body.results(op));
            if values.any(|&value| body.type_of(value).is_tensor()) {
                usages.add_op(op, options, callees, &mut receivers, body)?;
            }
        }

        let all = || ops().flat_map(|op| usages.of_op(op));
        let seeds = |test: &dyn Fn(&Usage) -> bool| {
            all()
                .filter(|(_, usage)| test(usage))
                .map(|(operand, _)| used(operand, body))
                .collect::<Vec<_>>()
        };
        let read = usages.trace_back(seeds(&|usage| usage.reads), false, body);
        let written = usages.trace_back(seeds(&|usage| usage.writes), false, body);
        let mut leaving = seeds(&|usage| usage.exposes);
        let backward = usages
            .senders
            .values()
            .flatten()
            .filter(|sender| sender.is_backward);
        leaving.extend(backward.map(|sender| used(sender.operand, body)));
        let carried = usages.trace_back(leaving, true, body);
        Ok(Self {
            read,
            written,
            carried,
            ..usages
        })
    }

    fn add_edges(
        &mut self,
        op: Op,
        options: &OneShotBufferize,
        order: &Order,
        receivers: &mut HashMap<(Op, usize), Vec<Value>>,
        body: &Body,
    ) {
        if !options.includes(op, body) || body.implements::<dyn Bufferizable>(op) {
            return;
        }
        // A block keeps its tensors if any branch to it does.
        let is_known = |branch: Use| {
            options.includes(branch.op, body) && body.implements::<dyn Branch>(branch.op)
        };
        for edge in edges_of(op, body).unwrap_or_default() {
            let has_tensor = edge
                .receivers
                .iter()
                .any(|&value| body.type_of(value).is_tensor());
            if !has_tensor
                || matches!(edge.to, laminir::Point::Entry(block) if !body.block_uses(block).all(is_known))
            {
                continue;
            }
            let is_backward = order.is_backward(edge.from, edge.to);
            for (operand, receiver) in edge.pairs().filter(|&(_, it)| body.type_of(it).is_tensor())
            {
                self.senders.entry(receiver).or_default().push(Sender {
                    operand,
                    is_backward,
                });
                receivers
                    .entry((operand.op, operand.index))
                    .or_default()
                    .push(receiver);
            }
        }
    }

    fn add_op(
        &mut self,
        op: Op,
        options: &OneShotBufferize,
        callees: Option<&Boundaries>,
        receivers: &mut HashMap<(Op, usize), Vec<Value>>,
        body: &Body,
    ) -> Result {
        let is_tensor = |value: Value| body.type_of(value).is_tensor();
        let is_return =
            body.kind(op).has(Trait::ReturnLike) && body.parent_op(op) == Some(body.root());
        let call = direct_call(op, body)
            .and_then(|(name, first)| Some((name, first, callees?.get(&name)?)));
        let own = body
            .interface::<dyn Bufferizable>(op)
            .filter(|_| is_bufferized(op, options, body));
        let role = match call {
            _ if own.is_some() => Role::Own,
            Some((name, ..)) => Role::Call(name),
            None if is_return
                && callees.is_some()
                && body.implements::<dyn FunctionLike>(body.root()) =>
            {
                Role::Return
            }
            None => Role::Kept,
        };

        // The tensors that a kept op gives may turn out to be views of those that it takes.
        let gives_tensors = body
            .results(op)
            .iter()
            .any(|&result| is_tensor(result) && !self.senders.contains_key(&result));
        let mut keeps_tensors = role == Role::Kept && gives_tensors;
        let mut usages = Vec::new();
        for (index, &operand) in body.operands(op).iter().enumerate() {
            if !is_tensor(operand) {
                usages.push(None);
                continue;
            }
            let usage = match (&own, call, receivers.remove(&(op, index))) {
                (Some(own), ..) => Usage::of(own.access(op, index, body)),
                (_, Some((_, first, callee)), _) if index >= first => {
                    Usage::of_argument(callee, index - first, body.results(op))
                }
                (_, _, Some(receivers)) => Usage {
                    receivers,
                    ..Usage::NONE
                },
                _ => {
                    keeps_tensors |= role == Role::Kept;
                    Usage {
                        reads: true,
                        exposes: gives_tensors,
                        ..Usage::NONE
                    }
                }
            };
            if let Some(result) = usage.result {
                self.origins
                    .entry(result)
                    .or_default()
                    .push(Use { op, index });
            }
            usages.push(Some(usage));
        }

        let is_boundary = callees.is_none() && (is_return || body.implements::<dyn CallLike>(op));
        if keeps_tensors
            && !is_boundary
            && !options.allow_unknown_ops
            && options.dialects.is_empty()
        {
            let hint = if body.kind(op).has(Trait::Elementwise) {
                "run --convert-elementwise-to-linalg first"
            } else {
                "give it the interface Bufferizable, or keep it with the option allow-unknown-ops"
            };
            return Err(body.error_at(op, format_args!("cannot be bufferized; {hint}")));
        }
        self.roles[op] = role;
        self.usages[op] = usages;
        Ok(())
    }

    /// `values`, and all that they may be views of or are sent from. With `through_writes`, also the
    /// tensors that they are changed versions of, but nothing from before a loop that carries them.
    fn trace_back(
        &self,
        mut values: Vec<Value>,
        through_writes: bool,
        body: &Body,
    ) -> HashSet<Value> {
        let mut found = HashSet::default();
        while let Some(value) = values.pop() {
            if !found.insert(value) || through_writes && self.is_loop_argument(value) {
                continue;
            }
            let origins = self
                .origins(value)
                .iter()
                .filter(|&&operand| through_writes || !self.of(operand).writes);
            values.extend(origins.map(|&operand| used(operand, body)));
            values.extend(
                self.senders(value)
                    .iter()
                    .map(|sender| used(sender.operand, body)),
            );
        }
        found
    }

    pub fn role(&self, op: Op) -> Role {
        self.roles[op]
    }

    /// The usage of a tensor operand.
    pub fn of(&self, operand: Use) -> &Usage {
        self.usages[operand.op][operand.index]
            .as_ref()
            .expect("the operand is a tensor")
    }

    /// Each tensor operand of `op`, with its usage.
    pub fn of_op(&self, op: Op) -> impl Iterator<Item = (Use, &Usage)> {
        let usages = self.usages[op].iter().enumerate();
        usages.filter_map(move |(index, usage)| Some((Use { op, index }, usage.as_ref()?)))
    }

    pub fn senders(&self, receiver: Value) -> &[Sender] {
        self.senders.get(&receiver).map_or(&[], Vec::as_slice)
    }

    pub fn origins(&self, result: Value) -> &[Use] {
        self.origins.get(&result).map_or(&[], Vec::as_slice)
    }

    pub fn is_loop_argument(&self, value: Value) -> bool {
        self.senders(value).iter().any(|sender| sender.is_backward)
    }

    /// Whether the op, or what it passes the buffer on to, needs the elements of the operand.
    pub fn needs_elements(&self, operand: Use) -> bool {
        let usage = self.of(operand);
        let mut later = usage
            .result
            .iter()
            .filter(|_| !usage.writes)
            .chain(&usage.receivers);
        usage.reads || later.any(|value| self.read.contains(value))
    }
}

/// An `scf.forall` and the ops in its terminator are bufferized together or not at all.
fn is_bufferized(op: Op, options: &OneShotBufferize, body: &Body) -> bool {
    let is_able = |op: Op| {
        options.includes(op, body)
            && body.ask::<dyn Bufferizable, _>(op, |it| it.is_supported(op, body)) == Some(true)
    };
    let around = body
        .parent_op(op)
        .filter(|&parent| body.is::<InParallel>(parent));
    let forall = around.and_then(|end| body.parent_op(end)).unwrap_or(op);
    let end = body
        .cast::<Forall>(forall)
        .and_then(|it| body.last_op(body.entry(it.body)?));
    is_able(forall) && end.is_none_or(|end| body.walk(end).skip(1).all(is_able))
}
