//! Programs that apply an op to many operands, and print the bits of each result.

use std::fmt::Write;

use laminir::prelude::*;

use crate::forms::{Form, list};

const LANES: usize = 4;

/// What is zero at run time, though no compiler knows it.
const PROLOGUE: &str = "func.func private @nanoTime() -> i64
    func.func @main() {
    %now = func.call @nanoTime() : () -> i64
    %sign = arith.constant 63 : i64
    %past = arith.shrui %now, %sign : i64
    %hidden = arith.index_cast %past : i64 to index\n";

pub struct Case {
    pub operands: Vec<Attribute>,
    pub results: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// At most so many cases of each form, for any compiler to fold.
    Constants(usize),
    /// All cases, from tables.
    Scalars,
    /// The first cases, as the lanes of one vector that is read from memory.
    Vectors,
}

/// The text of a program, and a description and the value of each number that it should print.
pub fn write(groups: &[(&Form, Vec<Case>)], style: Style) -> (String, Vec<(String, Attribute)>) {
    let mut rest = String::new();
    let mut main = PROLOGUE.to_owned();
    let mut expected = Vec::new();
    for (number, (form, cases)) in groups.iter().enumerate() {
        let mut expect = |case: &Case, result: usize| {
            expected.push((
                format!(
                    "{} {}({})",
                    form.name,
                    form.properties,
                    list(&case.operands)
                ),
                case.results[result],
            ));
        };
        let results = 0..form.outputs.len();
        let mut code = String::new();
        match style {
            Style::Constants(limit) => {
                for (index, case) in cases.iter().take(limit).enumerate() {
                    for (position, operand) in case.operands.iter().enumerate() {
                        _ = writeln!(code, "%c{index}_{position} = arith.constant {operand}");
                    }
                    code += &apply(form, &format!("c{index}"), |ty| ty);
                    results.clone().for_each(|result| expect(case, result));
                }
            }
            Style::Scalars => {
                _ = writeln!(
                    code,
                    "affine.for %i = 0 to {} {{\n%at = arith.addi %i, %hidden : index",
                    cases.len()
                );
                for (position, ty) in form.inputs.iter().enumerate() {
                    let name = format!("@table{number}_{position}");
                    let ty = format!("memref<{}x{ty}>", cases.len());
                    _ = writeln!(
                        rest,
                        "memref.global {name} : {ty} = {}",
                        dense(cases.iter(), position)
                    );
                    _ = writeln!(code, "%t{position} = memref.get_global {name} : {ty}");
                    _ = writeln!(code, "%r_{position} = memref.load %t{position}[%at] : {ty}");
                }
                code += &(apply(form, "r", |ty| ty) + "}\n");
                cases
                    .iter()
                    .for_each(|case| results.clone().for_each(|result| expect(case, result)));
            }
            Style::Vectors => {
                let lanes = cases.iter().cycle().take(LANES);
                let shaped = |ty| VectorType::new([LANES as i64], ty).into();
                code += "%first = arith.constant 0 : index\n";
                for (position, &ty) in form.inputs.iter().enumerate() {
                    let ty: Type = shaped(ty);
                    let values = dense(lanes.clone(), position);
                    _ = writeln!(code, "%v{position} = arith.constant {values} : {ty}");
                    _ = writeln!(code, "%t{position} = memref.alloc() : memref<2x{ty}>");
                    _ = writeln!(
                        code,
                        "memref.store %v{position}, %t{position}[%first] : memref<2x{ty}>"
                    );
                    _ = writeln!(
                        code,
                        "%r_{position} = memref.load %t{position}[%hidden] : memref<2x{ty}>"
                    );
                }
                code += &apply(form, "r", shaped);
                results.for_each(|result| lanes.clone().for_each(|case| expect(case, result)));
            }
        }
        _ = writeln!(
            rest,
            "func.func @form{number}(%hidden: index) {{\n{code} return\n}}"
        );
        _ = writeln!(main, "func.call @form{number}(%hidden) : (index) -> ()");
    }
    (format!("{rest}{main} return\n}}"), expected)
}

/// The op, and the printing of its results.
fn apply(form: &Form, id: &str, shaped: impl Fn(Type) -> Type) -> String {
    let mut code = form.op(id, &shaped);
    for (index, &ty) in form.outputs.iter().enumerate() {
        _ = match ty
            .as_float()
            .map(|format| shaped(Type::integer(format.width())))
        {
            Some(bits) => writeln!(
                code,
                "%{id}b{index} = arith.bitcast %{id}#{index} : {} to {bits}\nvector.print %{id}b{index} : {bits}",
                shaped(ty)
            ),
            None => writeln!(code, "vector.print %{id}#{index} : {}", shaped(ty)),
        };
    }
    code
}

fn dense<'a>(cases: impl Iterator<Item = &'a Case>, position: usize) -> String {
    let literal = |case: &Case| {
        case.operands[position]
            .to_string()
            .split(" : ")
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    format!("dense<[{}]>", list(cases.map(literal)))
}

/// What `vector.print` writes for an integer.
pub fn printed(integer: Attribute) -> String {
    let value = integer.as_int().expect("it is an integer");
    let is_unsigned = value.width() == 1 || integer.ty() == Some(Type::INDEX);
    if is_unsigned {
        value.low_u64().to_string()
    } else {
        integer
            .to_string()
            .split(" : ")
            .next()
            .unwrap_or_default()
            .into()
    }
}
