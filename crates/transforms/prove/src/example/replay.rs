//! A counterexample as something that `laminir run` takes.

use std::fmt::Display;

use laminir::interpreter::Element;
use laminir::prelude::*;
use laminir_func::Func;

use super::Counterexample;
use super::input::{Argument, Buffer, Input, Numbers, Placement, constant};
use crate::modules::{function_in, signature};

/// How to run a [`Counterexample`] again.
pub enum Replay {
    /// Call this function of each module with these `--input`s.
    Call(String, Vec<String>),
    /// Call this function of the old module and of the new one, given here as text. It makes the input,
    /// which has memrefs or poison, and returns the memrefs after the results.
    Modules(String, [String; 2]),
}

impl Counterexample {
    /// `None` if its function needs a harness, and is no `func.func`.
    pub fn replay(&self, context: &Context) -> Option<Replay> {
        let literals = self.input.arguments.iter().map(|argument| match argument {
            Argument::Numbers(numbers) => literal(numbers),
            Argument::MemRef(_) => None,
        });
        if let Some(literals) = literals.collect() {
            return Some(Replay::Call(self.function.clone(), literals));
        }

        let [before, after] = self
            .modules
            .each_ref()
            .map(|text| context.parse("replay", text.as_str()).ok());
        let before = before?;
        let after = after?;
        let function =
            function_in(&before, &self.function).filter(|it| it.is::<Func>(it.root()))?;
        let is_free = |name: &String| {
            [&before, &after]
                .iter()
                .all(|it| it.symbol_in(it.root(), name).is_none())
        };
        let entry = (0..)
            .map(|count| format!("replay{}", "_".repeat(count)))
            .find(is_free)?;
        let text = harness(&entry, &self.function, signature(function), &self.input);
        let harness = context.parse("replay", text).ok()?;
        let with_harness = |mut module: Body| {
            let added = module.adopt(function_in(&harness, &entry)?.clone());
            module.move_op(
                added,
                InsertPoint::End(module.entry(module.regions(module.root())[0])?),
            );
            Some(module.to_string())
        };
        let modules = [with_harness(before)?, with_harness(after)?];
        Some(Replay::Modules(entry, modules))
    }
}

fn literal(numbers: &Numbers) -> Option<String> {
    let element = numbers.ty.element();
    let lanes: Vec<Attribute> = numbers
        .lanes
        .iter()
        .map(|lane| Some(constant(lane.as_ref()?, element)))
        .collect::<Option<_>>()?;
    if !numbers.ty.is_shaped() {
        return Some(lanes[0].to_string());
    }
    let ty = TensorType::new(numbers.shape.clone(), element).into();
    Some(Attribute::from(DenseElements::from_attributes(ty, lanes)?).to_string())
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items
        .into_iter()
        .map(|it| it.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A module in which `entry` calls `callee` on `input`.
fn harness(entry: &str, callee: &str, signature: &FunctionType, input: &Input) -> String {
    let mut code = Code::default();
    for (number, buffer) in &input.buffers {
        code.buffer(&format!("%buffer{number}"), buffer, input.cell_type);
    }
    let make = |argument: &Argument| match argument {
        Argument::Numbers(numbers) => code.numbers(numbers),
        Argument::MemRef(placement) => code.view(placement, input),
    };
    let arguments: Vec<String> = input.arguments.iter().map(make).collect();

    let mut returned: Vec<(String, Type)> = signature
        .results
        .iter()
        .enumerate()
        .map(|(at, &ty)| (format!("%result{at}"), ty))
        .collect();
    let names = if returned.is_empty() {
        String::new()
    } else {
        list(returned.iter().map(|it| &it.0)) + " = "
    };
    returned.extend(
        arguments
            .iter()
            .cloned()
            .zip(signature.inputs.iter().copied())
            .filter(|it| it.1.is_memref()),
    );
    let callee = <SymbolRef as Property>::encode(Ident::new(callee));
    let ty = Type::function(signature.inputs.clone(), signature.results.clone());
    let values = list(returned.iter().map(|it| &it.0));
    let types = list(returned.iter().map(|it| it.1));
    format!(
        "func.func private {callee}{ty}\nfunc.func @{entry}() -> ({types}) {{\n{}{names}call {callee}({}) : {ty}\n\"func.return\"({values}) : ({types}) -> ()\n}}",
        code.text,
        list(&arguments),
    )
}

#[derive(Default)]
struct Code {
    text: String,
    count: usize,
}

impl Code {
    /// Returns the name of its result.
    fn define(&mut self, op: impl Display) -> String {
        self.count += 1;
        self.text += &format!("%v{} = {op}\n", self.count);
        format!("%v{}", self.count)
    }

    fn index(&mut self, number: i64) -> String {
        self.define(format_args!("arith.constant {number} : index"))
    }

    fn scalar(&mut self, number: &Option<Number>, ty: Type) -> String {
        match number {
            Some(number) => self.define(format_args!("arith.constant {}", constant(number, ty))),
            None => self.define(format_args!("ub.poison : {ty}")),
        }
    }

    fn numbers(&mut self, numbers: &Numbers) -> String {
        let ty = numbers.ty;
        let lanes: Vec<String> = numbers
            .lanes
            .iter()
            .map(|lane| self.scalar(lane, ty.element()))
            .collect();
        if ty.is_tensor() {
            let exact = Type::from(TensorType::new(numbers.shape.clone(), ty.element()));
            let tensor = self.define(format_args!(
                "tensor.from_elements {} : {exact}",
                list(lanes)
            ));
            self.define(format_args!("tensor.cast {tensor} : {exact} to {ty}"))
        } else if ty.is_shaped() {
            self.define(format_args!("vector.from_elements {} : {ty}", list(lanes)))
        } else {
            lanes.concat()
        }
    }

    fn buffer(&mut self, name: &str, buffer: &Buffer, cell: Type) {
        let length = buffer.length;
        let bytes = length * Element::of(cell).bytes() as i64;
        let ty = format!("memref<{length}x{cell}>");
        self.text += &format!("{name} = memref.alloc() : memref<{bytes}xi8>\n");
        let [start, end, step] = [0, length, 1].map(|it| self.index(it));
        let cells = self.define(format_args!(
            "memref.view {name}[{start}][] : memref<{bytes}xi8> to {ty}"
        ));
        let zero = self.define(format_args!("arith.constant 0 : {cell}"));
        self.text += &format!(
            "scf.for %i = {start} to {end} step {step} {{ memref.store {zero}, {cells}[%i] : {ty} }}\n"
        );
        for (&position, content) in &buffer.cells {
            let value = self.scalar(&content.clone().map(Number::Int), cell);
            let position = self.index(position);
            self.text += &format!("memref.store {value}, {cells}[{position}] : {ty}\n");
        }
    }

    fn view(&mut self, placement: &Placement, input: &Input) -> String {
        let Placement {
            ty, buffer, offset, ..
        } = *placement;
        let bytes = input.buffers[&buffer].length * Element::of(input.cell_type).bytes() as i64;
        let flat = format!(
            "memref<{}x{}>",
            (bytes - placement.base_bytes) / placement.element_bytes(),
            ty.element()
        );
        let shift = self.index(placement.base_bytes);
        let rest = self.define(format_args!(
            "memref.view %buffer{buffer}[{shift}][] : memref<{bytes}xi8> to {flat}"
        ));

        let shape: String = placement
            .sizes
            .iter()
            .map(|size| format!("{size}x"))
            .collect();
        let [sizes, strides] = [&placement.sizes, &placement.strides].map(list);
        let exact = format!(
            "memref<{shape}{}, strided<[{strides}], offset: {offset}>>",
            ty.element()
        );
        let view = self.define(format_args!(
            "memref.reinterpret_cast {rest} to offset: [{offset}], sizes: [{sizes}], strides: [{strides}] : {flat} to {exact}"
        ));
        self.define(format_args!("memref.cast {view} : {exact} to {ty}"))
    }
}
