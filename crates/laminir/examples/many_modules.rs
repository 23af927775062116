//! A host that lives long: it parses, optimizes, runs and drops one module after another, each with
//! constants of its own. Its memory stays flat. The argument is the number of modules.

use std::error::Error;

use laminir::prelude::*;
use laminir::{DenseElements, Int};

const LANES: i64 = 256;

fn text_of_module(number: i64) -> String {
    let large = number << 32;
    let weights: Vec<i64> = (number..number + LANES).collect();
    format!(
        "func.func @f(%input: vector<{LANES}xi64>) -> (i64, f64) {{
           %weights = arith.constant dense<{weights:?}> : vector<{LANES}xi64>
           %products = arith.muli %input, %weights : vector<{LANES}xi64>
           %first = vector.extract %products[0] : i64 from vector<{LANES}xi64>
           %large = arith.constant {large} : i64
           %twice = arith.addi %large, %large : i64
           %sum = arith.addi %first, %twice : i64
           %half = arith.constant {number}.5 : f64
           %square = arith.mulf %half, %half : f64
           return %sum, %square : i64, f64
         }}"
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().nth(1).map_or(Ok(1000), |it| it.parse())?;
    let context = laminir::Driver::standard().context().build();
    let pipeline = Pipeline::parse(&context, "builtin.module(canonicalize,cse)")?;
    let vector = laminir::parse_type(&context, &format!("vector<{LANES}xi64>"))?;

    for number in 0..count {
        let mut module = context.parse("input.mlir", text_of_module(number))?;
        pipeline.run(&mut module).into_result()?;

        let lanes = (0..LANES).map(|lane| Int::new(64, number - lane));
        let input = DenseElements::from_ints(vector, lanes).into();
        let returned =
            Interpreter::default().call(&module, "f", &[input], &mut std::io::sink())??;
        let expected = OwnedAttribute::integer(Type::I64, number * number + (number << 33));
        assert_eq!(returned.results[0], Some(expected));
    }
    Ok(())
}
