//! From ops to steps.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use laminir_core::{
    Block, Body, Branch, CallLike, Callee, DataLayout, Enclosing, FunctionLike, FunctionType,
    Ident, Mixed, Op, Region, Table, Trait, Value, ViewLike, interface,
};

use crate::code::{BlockCode, External, Function, Implementation};
use crate::datum::lanes_of;
use crate::{
    Code, Datum, Element, Fault, Interpreter, Machine, Opaque, Poison, Slot, Step, arithmetic,
    library,
};

/// The meaning of an op.
///
/// A terminator needs none just to hand its operands to the op around it, or to go to its first
/// successor.
///
/// ```
/// # use laminir::prelude::*;
/// #[derive(Op)]
/// #[op(name = "my.half", format = "$number attr-dict", implements(Semantics))]
/// struct Half {
///     number: Operand<Index>,
///     half: Output<Index>,
/// }
///
/// impl Semantics for Half {
///     fn decode(&self, d: &mut Decoder) -> Step {
///         let number = d.slot(self.number);
///         Step::set(d.slot(self.half), move |m| match m.index(number, "a number to halve")? {
///             even if even % 2 == 0 => Ok(Datum::index(even / 2)),
///             odd => Err(Fault::new(format_args!("cannot halve {odd}"))),
///         })
///     }
/// }
/// # #[derive(Dialect)]
/// # #[dialect(name = "my", ops(Half))]
/// # struct My;
/// # let context = laminir::Driver::standard().dialect(My).context().build();
///
/// let module = context.parse("in.mlir", "func.func @main() {
///     %six = arith.constant 6 : index
///     %three = my.half %six
///     %none = my.half %three
///     return
/// }")?;
/// let error = Interpreter::default().output_of(&module).unwrap_err();
/// assert!(error.message().contains("cannot halve 3"));
/// # Ok::<(), Diagnostic>(())
/// ```
#[interface]
pub trait Semantics {
    /// Looks up all that the op will need, once, and returns what it does each time.
    fn decode(&self, d: &mut Decoder) -> Step;
}

/// Tells apart the ops of different bodies.
type SymbolKey = (*const Body, Op);

/// The name of a global, and where its value is kept.
pub(crate) type NamedCell = GlobalCell;

/// The name of a global, and its value once a run has used it.
type GlobalCell = (Ident, Rc<OnceCell<Datum>>);

/// What the functions of a module share while they are decoded.
pub(crate) struct Program<'a> {
    interpreter: &'a Interpreter,
    numbers: RefCell<HashMap<SymbolKey, usize>>,
    /// The functions that were met outside what is decoded. Their numbers follow those of the
    /// others.
    outside: RefCell<Vec<Function>>,
    cells: RefCell<HashMap<SymbolKey, NamedCell>>,
}

pub(crate) struct Decoded {
    pub functions: Vec<Function>,
    numbers: HashMap<SymbolKey, usize>,
    /// The cells of globals, in which a run leaves their values.
    pub globals: Vec<NamedCell>,
}

impl Decoded {
    pub fn function(&self, body: &Body, op: Op) -> &Function {
        &self.functions[*self
            .numbers
            .get(&(std::ptr::from_ref(body), op))
            .expect("the op is a function")]
    }
}

/// Visits each function with the body and op that its symbol is, and with what is around that body.
fn for_each_function(
    body: &Body,
    outer: Option<&Enclosing>,
    includes_root: bool,
    visit: &mut dyn FnMut(&Body, Op, Option<&Enclosing>),
) {
    for op in body
        .walk(body.root())
        .filter(|&op| op != body.root() || includes_root)
    {
        if body.implements::<dyn FunctionLike>(op) {
            visit(body, op, outer);
        }
        if let Some(nested) = body.nested(op) {
            for_each_function(nested, Some(&Enclosing { body, op, outer }), false, visit);
        }
    }
    if let Some(module) = body.new_symbols() {
        for_each_function(module, outer, false, visit);
    }
}

impl<'a> Program<'a> {
    /// Decodes every function of `module`, which may be one itself.
    pub fn decode(
        interpreter: &'a Interpreter,
        module: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Decoded {
        let mut numbers: HashMap<SymbolKey, usize> = HashMap::default();
        for_each_function(module, enclosing, true, &mut |body, op, _| {
            _ = numbers.insert((body, op), numbers.len())
        });

        let program = Self {
            interpreter,
            numbers: numbers.into(),
            outside: Default::default(),
            cells: Default::default(),
        };
        let mut functions = Vec::new();
        for_each_function(module, enclosing, true, &mut |body, op, outer| {
            functions.push(match body.nested(op) {
                Some(nested) => {
                    program.function(nested, nested.root(), Some(&Enclosing { body, op, outer }))
                }
                None => program.function(body, op, outer),
            });
        });
        functions.append(&mut program.outside.borrow_mut());
        Decoded {
            functions,
            numbers: program.numbers.take(),
            globals: program.cells.take().into_values().collect(),
        }
    }

    fn opaque(&self, name: String, signature: &'static FunctionType) -> Option<Arc<External>> {
        let handler = self.interpreter.opaque.clone()?;
        Some(Arc::new(move |m, arguments| {
            handler(
                m,
                Opaque {
                    name: &name,
                    signature,
                    arguments,
                },
            )
        }))
    }

    fn declared(
        &self,
        body: &Body,
        name: &'static str,
        signature: &'static FunctionType,
    ) -> Implementation {
        let provided = self.interpreter.externals.get(name).cloned();
        let provided = provided.or_else(|| self.opaque(format!("@{name}"), signature));
        Implementation::External(
            provided.unwrap_or_else(|| library::function(body.context(), name, signature)),
        )
    }

    fn number(&self, body: &Body, op: Op) -> Option<usize> {
        let signature = body.interface::<dyn FunctionLike>(op)?.signature();
        let name = body.symbol_name(op)?;
        let mut numbers = self.numbers.borrow_mut();
        let next = numbers.len();
        Some(*numbers.entry((body, op)).or_insert_with(|| {
            let implementation = self.declared(body, name, signature);
            self.outside.borrow_mut().push(Function {
                name,
                location: body.location(op),
                implementation,
            });
            next
        }))
    }

    fn code(
        &self,
        body: &Body,
        op: Op,
        region: Region,
        enclosing: Option<&Enclosing>,
    ) -> Implementation {
        let mut decoder = Decoder {
            program: self,
            body,
            enclosing,
            op,
            slots: Table::default(),
            slot_count: 0,
            is_index_usual: DataLayout::of(body, enclosing).index_width() == 64,
        };
        Implementation::Code(decoder.region(region), decoder.slot_count as usize)
    }

    /// The number of a function that runs the region of the symbol `around.op`.
    fn initializer(&self, around: &Enclosing) -> Option<usize> {
        let key = (std::ptr::from_ref(around.body), around.op);
        if let Some(&number) = self.numbers.borrow().get(&key) {
            return Some(number);
        }
        let body = around.body.nested(around.op)?;
        let region = *body.regions(body.root()).first()?;
        body.entry(region)?;

        // It has its number before it is decoded, since it may refer to its own symbol.
        let number = self.numbers.borrow().len();
        let position = self.outside.borrow().len();
        self.numbers.borrow_mut().insert(key, number);
        self.outside.borrow_mut().push(Function {
            name: body.symbol_name(body.root())?,
            location: body.location(body.root()),
            implementation: Implementation::External(Arc::new(|_, _| Ok(Vec::new()))),
        });
        let code = self.code(body, body.root(), region, Some(around));
        self.outside.borrow_mut()[position].implementation = code;
        Some(number)
    }

    fn function(&self, body: &Body, op: Op, enclosing: Option<&Enclosing>) -> Function {
        let function = body
            .interface::<dyn FunctionLike>(op)
            .expect("a verified function");
        let name = body.symbol_name(op).unwrap_or_default();
        let implementation = match function.code(body, op) {
            Some(region) => self.code(body, op, region, enclosing),
            None => self.declared(body, name, function.signature()),
        };
        Function {
            name,
            location: body.location(op),
            implementation,
        }
    }
}

/// What [`Semantics::decode`] works with. It dereferences to the body of the op.
pub struct Decoder<'a> {
    program: &'a Program<'a>,
    body: &'a Body,
    enclosing: Option<&'a Enclosing<'a>>,
    op: Op,
    slots: Table<Value, Option<Slot>>,
    slot_count: u32,
    /// Whether `index` has the 64 bits that all semantics take it to have.
    is_index_usual: bool,
}

impl Deref for Decoder<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> Decoder<'a> {
    /// The op that is being decoded.
    pub fn op(&self) -> Op {
        self.op
    }

    /// Where that op is.
    pub fn here(&self) -> laminir_core::Location {
        self.body.location(self.op)
    }

    /// The slot of `value`.
    pub fn slot(&mut self, value: Value) -> Slot {
        *self.slots[value].get_or_insert_with(|| {
            self.slot_count += 1;
            Slot(self.slot_count - 1)
        })
    }

    /// The slot of each of `values`.
    pub fn slots(&mut self, values: &[Value]) -> Vec<Slot> {
        values.iter().map(|&value| self.slot(value)).collect()
    }

    /// A function that reads a list of indices. `role` names one of them, as in "a size".
    pub fn indices(
        &mut self,
        list: &[Mixed],
        role: &'static str,
    ) -> impl Fn(&Machine) -> Result<Vec<i64>, Fault> + use<> {
        let items: Vec<_> = list
            .iter()
            .map(|item| {
                (
                    item.as_value().map(|value| self.slot(value)),
                    item.as_static(),
                )
            })
            .collect();
        move |m| {
            items
                .iter()
                .map(|&(slot, fixed)| {
                    slot.map_or(Ok(fixed.unwrap_or_default()), |slot| m.index(slot, role))
                })
                .collect()
        }
    }

    /// A step that fills the op's results with what `compute` gives. An op that is speculatable may
    /// run where its results are not needed, so for it a fault only makes them poison.
    pub fn results_from<R: IntoIterator<Item = Datum>>(
        &mut self,
        compute: impl Fn(&Machine) -> Result<R, Fault> + 'static,
    ) -> Step {
        let results = self.result_slots();
        let origin = self.here();
        let is_speculatable = self.is_speculatable(self.op);
        let viewed = self.viewed_slot();
        Step::new(move |m| {
            match compute(m) {
                Ok(data) => m.set_all(&results, data),
                Err(fault) if is_speculatable && !(m.is_comparing && fault.is_undecided()) => {
                    let viewed = viewed.and_then(|slot| m.get(slot).allocation().cloned());
                    let poison = Poison::of_view(origin, fault.message(), viewed);
                    m.set_all(&results, std::iter::repeat(Datum::Poison(poison)));
                }
                Err(fault) => return Err(fault),
            }
            Ok(())
        })
    }

    /// The slot of the one memref that the op gives a view of.
    fn viewed_slot(&mut self) -> Option<Slot> {
        match self.ask::<dyn ViewLike, _>(self.op, |view| view.sources(0))?[..] {
            [source] => Some(self.slot(source)),
            _ => None,
        }
    }

    /// As [`results_from`](Self::results_from), for one result.
    pub fn result_from<T: Into<Datum>>(
        &mut self,
        compute: impl Fn(&Machine) -> Result<T, Fault> + 'static,
    ) -> Step {
        self.results_from(move |m| compute(m).map(|datum| [datum.into()]))
    }

    /// A step that runs the one of the op's regions whose number `choose` gives. What that yields
    /// becomes the op's results.
    pub fn one_region(
        &mut self,
        choose: impl Fn(&Machine) -> Result<usize, Fault> + 'static,
    ) -> Step {
        let regions: Vec<Code> = self
            .body
            .regions(self.op)
            .iter()
            .map(|&region| self.region(region))
            .collect();
        let results = self.result_slots();
        Step::new(move |m| {
            m.run(&regions[choose(m)?])
                .map(|yielded| m.copy(yielded, &results))
        })
    }

    /// The slots of the op's results.
    pub fn result_slots(&mut self) -> Vec<Slot> {
        self.slots(self.body.results(self.op))
    }

    /// How the elements of `memref` lie in memory.
    pub fn element(&self, memref: Value) -> Element {
        Element::of(self.type_of(memref).element())
    }

    /// The op that `name` refers to, and the body that holds it.
    pub fn symbol(&self, name: Ident) -> Option<(&'a Body, Op)> {
        self.body.resolve_symbol(self.op, &[name], self.enclosing)
    }

    /// A cell that all the ops which refer to the symbol `name` share, for a global's value.
    pub fn symbol_cell(&self, name: Ident) -> Option<Rc<OnceCell<Datum>>> {
        let (body, op) = self.symbol(name)?;
        let mut cells = self.program.cells.borrow_mut();
        Some(
            cells
                .entry((body, op))
                .or_insert_with(|| (name, Rc::default()))
                .1
                .clone(),
        )
    }

    /// The function that `name` refers to.
    pub fn function(&self, name: Ident) -> Option<Datum> {
        self.nested_function(&[name])
    }

    /// The function that a reference such as `@m::@k` refers to.
    pub fn nested_function(&self, path: &[Ident]) -> Option<Datum> {
        let (body, op) = self.body.resolve_symbol(self.op, path, self.enclosing)?;
        self.program.number(body, op).map(Datum::Function)
    }

    /// A function of no arguments that runs the region of the global `name`, if that has code.
    pub fn initializer(&self, name: Ident) -> Option<Datum> {
        let (body, op) = self.symbol(name)?;
        let mut around = std::iter::successors(self.enclosing, |inner| inner.outer);
        let outer = match around.find(|it| std::ptr::eq(it.body, body)) {
            Some(holder) => holder.outer,
            None => self.enclosing,
        };
        let number = self.program.initializer(&Enclosing { body, op, outer })?;
        Some(Datum::Function(number))
    }

    /// The step that the op's [`Arithmetic`](laminir_core::Arithmetic) gives, for [`Semantics`] that
    /// only add other types to it.
    pub fn arithmetic(&mut self) -> Option<Step> {
        arithmetic::decode(self)
    }

    /// A step that runs other ops in the place of this one. They are the `region` of `scratch`, which
    /// takes the op's operands, and leaves its `results`. They may name no symbol.
    ///
    /// So a pattern that lowers the op can be its meaning too.
    pub fn expansion(&mut self, scratch: &Body, region: Region, results: &[Value]) -> Step {
        let mut inner = Decoder {
            program: self.program,
            body: scratch,
            enclosing: None,
            op: scratch.root(),
            slots: Table::default(),
            slot_count: self.slot_count,
            is_index_usual: self.is_index_usual,
        };
        let code = inner.region(region);
        let computed = inner.slots(results);
        self.slot_count = inner.slot_count;

        let operands = self.slots(self.body.operands(self.op));
        let results = self.result_slots();
        Step::new(move |m| {
            m.copy(&operands, code.arguments());
            m.run(&code)?;
            m.copy(&computed, &results);
            Ok(())
        })
    }

    /// Decodes a region of the op.
    pub fn region(&mut self, region: Region) -> Code {
        let body = self.body;
        let owner = self.op;
        let numbers: HashMap<Block, usize> = body.blocks(region).zip(0..).collect();
        let blocks = body
            .blocks(region)
            .map(|block| self.block(block, owner, &numbers))
            .collect();
        self.op = owner;
        Code {
            blocks,
            frees_stack: body.kind(owner).has(Trait::AllocationScope),
        }
    }

    fn block(&mut self, block: Block, owner: Op, numbers: &HashMap<Block, usize>) -> BlockCode {
        let body = self.body;
        let describe = |op| (body.kind(op), body.location(op));
        let steps = body
            .ops(block)
            .filter_map(|op| Some((self.step(op)?, describe(op))))
            .collect();
        let terminator = body
            .last_op(block)
            .filter(|&last| body.kind(last).has(Trait::Terminator));
        let mut edges = Vec::new();
        let mut yielded = Vec::new();
        match terminator.map(|op| (op, body.interface::<dyn Branch>(op))) {
            Some((op, Some(branch))) => {
                let edge = |(index, target)| {
                    (
                        numbers[target],
                        self.slots(&body.operands(op)[branch.forwarded(index)]),
                    )
                };
                edges.extend(body.successors(op).iter().enumerate().map(edge));
            }
            Some((op, None)) if body.successors(op).is_empty() => {
                yielded = self.slots(body.operands(op))
            }
            Some((op, None)) => edges.extend(
                body.successors(op)
                    .iter()
                    .map(|target| (numbers[target], Vec::new())),
            ),
            None => {}
        }
        BlockCode {
            arguments: self.slots(body.arguments(block)),
            steps,
            end: describe(body.last_op(block).unwrap_or(owner)),
            edges,
            yielded,
        }
    }

    /// `None` for an op that does nothing as it is passed.
    fn step(&mut self, op: Op) -> Option<Step> {
        let body = self.body;
        let kind = self.body.kind(op);
        self.op = op;
        if !self.is_index_usual && body.handles_index(op) {
            return Some(Step::unsupported(
                "cannot be interpreted: by the data layout, its index does not have 64 bits",
            ));
        }
        if let Some(semantics) = body.interface::<dyn Semantics>(op) {
            return Some(semantics.decode(self));
        }
        if kind.has(Trait::Symbol) || kind.has(Trait::Terminator) && body.successors(op).len() < 2 {
            return None;
        }
        let known = self
            .constant()
            .or_else(|| arithmetic::decode(self))
            .or_else(|| self.call());
        let known = known.or_else(|| self.unregistered());
        Some(known.unwrap_or_else(|| {
            Step::unsupported("cannot be interpreted: its dialect gives it no semantics")
        }))
    }

    fn unregistered(&mut self) -> Option<Step> {
        let body = self.body;
        let op = self.op;
        if body.kind(op).is_registered()
            || !body.regions(op).is_empty()
            || !body.successors(op).is_empty()
        {
            return None;
        }
        let ty = laminir_core::Type::function(
            body.types_of(body.operands(op)),
            body.types_of(body.results(op)),
        );
        let handler = self
            .program
            .opaque(body.kind(op).name().to_owned(), ty.as_function()?)?;
        let operands = self.slots(body.operands(op));
        let results = self.result_slots();
        Some(Step::new(move |m| {
            handler(m, &m.get_all(&operands)).map(|data| m.set_all(&results, data))
        }))
    }

    fn constant(&mut self) -> Option<Step> {
        let &[result] = self.body.results(self.op) else {
            return None;
        };
        let constant = self.body.constant(result)?;
        let slot = self.slot(result);
        let value = OnceCell::new();
        let is_list = constant.has_indirect_elements() || constant.as_dense().is_some();
        if !is_list && laminir_core::Number::of_constant(constant, 0).is_none() {
            return None;
        }
        // A splat can stand for more lanes than there is memory for, so it is expanded only if it
        // is reached.
        let lanes = lanes_of(constant);
        Some(Step::set(slot, move |m| match value.get() {
            Some(value) => Ok(Datum::clone(value)),
            None => {
                m.check_room(lanes.saturating_mul(size_of::<u64>()))?;
                let datum = Datum::try_of_constant(constant)?;
                Ok(value.get_or_init(|| datum).clone())
            }
        }))
    }

    fn call(&mut self) -> Option<Step> {
        let call = self.body.interface::<dyn CallLike>(self.op)?;
        let callee = match call.callee() {
            Callee::Symbol(name) => Ok(self.function(name)?),
            Callee::Nested(path) => Ok(self.nested_function(path.names())?),
            Callee::Value(value) => Err(self.slot(value)),
        };
        let arguments = self.slots(call.arguments());
        let results = self.slots(self.body.results(self.op));
        let location = self.here();
        Some(Step::new(move |m| {
            let callee = callee.clone().unwrap_or_else(|slot| m.get(slot).clone());
            m.call(&callee, m.get_all(&arguments), location)
                .map(|returned| m.set_all(&results, returned))
        }))
    }
}
