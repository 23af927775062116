//! Loops, conditionals and calls that pass tensors.

use super::{Generator, Tensor, names, types};
use crate::list;

impl Generator {
    pub(super) fn condition(&mut self) -> String {
        let [first, second] = [(); 2].map(|()| self.number());
        define!(self, "arith.cmpi slt, {first}, {second} : i32")
    }

    /// Runs `fill` for a region that takes `arguments`. What it defines goes out of scope.
    fn scope(&mut self, arguments: &[Tensor], fill: impl FnOnce(&mut Self)) {
        let outer = (self.tensors.len(), self.numbers.len());
        self.tensors.extend_from_slice(arguments);
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        self.tensors.truncate(outer.0);
        self.numbers.truncate(outer.1);
    }

    /// Some statements, and then a tensor for each of the `models`: new, old, or from outside.
    fn compute(&mut self, models: &[Tensor]) -> Vec<Tensor> {
        self.statements(0..4);
        let next = |model: &Tensor| {
            let tensor = self.like(model);
            if self.rng.bool() {
                self.update(&tensor)
            } else {
                tensor
            }
        };
        models.iter().map(next).collect()
    }

    fn some_tensors(&mut self) -> Vec<Tensor> {
        (0..self.rng.usize(1..4)).map(|_| self.any()).collect()
    }

    fn renamed(&mut self, tensors: &[Tensor]) -> Vec<Tensor> {
        tensors
            .iter()
            .map(|tensor| tensor.named(self.name()))
            .collect()
    }

    pub(super) fn counted_loop(&mut self) {
        let inits = self.some_tensors();
        let carried = self.renamed(&inits);
        let results = self.renamed(&inits);
        let [zero, one] = [0, 1].map(|value| self.index(value));
        let trips = self.rng.usize(..4);
        let trips = self.size_value(trips);
        let counter = self.name();
        emit!(
            self,
            "{} = scf.for {counter} = {zero} to {trips} step {one} iter_args({}) -> ({}) {{",
            names(&results),
            bindings(&carried, &inits),
            types(&inits)
        );
        self.scope(&carried, |this| {
            let number = define!(this, "arith.index_cast {counter} : index to i32");
            this.numbers.push(number);
            let next = this.compute(&inits);
            emit!(this, "scf.yield {} : {}\n}}", names(&next), types(&next));
        });
        self.tensors.extend(results);
    }

    pub(super) fn while_loop(&mut self) {
        let inits = self.some_tensors();
        let [tested, carried, results] = [(); 3].map(|()| self.renamed(&inits));
        let [zero, one] = [0, 1].map(|value| self.index(value));
        let trips = self.rng.usize(..3);
        let trips = self.index(trips);
        let [count, before, after] = [(); 3].map(|()| self.name());
        let all = format!("index, {}", types(&inits));
        emit!(
            self,
            "{count}, {} = scf.while ({before} = {zero}, {}) : ({all}) -> ({all}) {{",
            names(&results),
            bindings(&tested, &inits)
        );
        self.scope(&tested, |this| {
            let passed = if this.rng.bool() {
                this.compute(&inits)
            } else {
                tested.clone()
            };
            let goes_on = define!(this, "arith.cmpi slt, {before}, {trips} : index");
            emit!(
                this,
                "scf.condition({goes_on}) {before}, {} : {all}",
                names(&passed)
            );
        });
        emit!(
            self,
            "}} do {{\n^bb0({after}: index, {}):",
            list(carried.iter().map(Tensor::typed))
        );
        self.scope(&carried, |this| {
            let next = this.compute(&inits);
            let counted = define!(this, "arith.addi {after}, {one} : index");
            emit!(this, "scf.yield {counted}, {} : {all}\n}}", names(&next));
        });
        self.tensors.extend(results);
    }

    pub(super) fn conditional(&mut self) {
        let models = self.some_tensors();
        let results = self.renamed(&models);
        let condition = self.condition();
        emit!(
            self,
            "{} = scf.if {condition} -> ({}) {{",
            names(&results),
            types(&results)
        );
        for end in ["} else {", "}"] {
            self.scope(&[], |this| {
                let yielded = this.compute(&models);
                emit!(
                    this,
                    "scf.yield {} : {}\n{end}",
                    names(&yielded),
                    types(&yielded)
                );
            });
        }
        self.tensors.extend(results);
    }

    /// Each iteration replaces one row.
    pub(super) fn parallel_loop(&mut self) {
        let init = self.of_rank(1);
        let init = self.cast(&init, &vec![false; init.sizes.len()]);
        let mut row = init.clone();
        row.sizes[0] = 1;
        let [counter, shared] = [(); 2].map(|()| self.name());
        let offsets =
            list(std::iter::once(counter.as_str()).chain(init.sizes[1..].iter().map(|_| "0")));
        let lists = format!(
            "[{offsets}] [{}] [{}]",
            list(&row.sizes),
            list(row.sizes.iter().map(|_| 1))
        );

        let ty = init.ty();
        let name = define!(
            self,
            "scf.forall ({counter}) in ({}) shared_outs({shared} = {}) -> ({ty}) {{",
            init.sizes[0],
            init.name
        );
        row.name = define!(
            self,
            "tensor.extract_slice {shared}{lists} : {ty} to {}",
            row.ty()
        );
        self.scope(std::slice::from_ref(&row), |this| {
            let new = this.compute(std::slice::from_ref(&row)).remove(0);
            emit!(this, "scf.forall.in_parallel {{");
            emit!(
                this,
                "tensor.parallel_insert_slice {} into {shared}{lists} : {} into {ty}\n}}\n}}",
                new.name,
                new.ty()
            );
        });
        self.keep(init.named(name));
    }

    pub(super) fn call(&mut self, function: usize) {
        let parameters = self.functions[function].parameters.clone();
        let arguments: Vec<Tensor> = parameters
            .iter()
            .map(|parameter| self.like(parameter))
            .collect();
        let results = self.renamed(&self.functions[function].results.clone());
        let number = self.number();
        emit!(
            self,
            "{} = func.call {}({number}, {}) : (i32, {}) -> ({})",
            names(&results),
            self.functions[function].name,
            names(&arguments),
            types(&arguments),
            types(&results)
        );
        self.tensors.extend(results);
    }
}

/// `%a = %x, %b = %y`.
fn bindings(arguments: &[Tensor], inits: &[Tensor]) -> String {
    list(
        arguments
            .iter()
            .zip(inits)
            .map(|(argument, init)| format!("{} = {}", argument.name, init.name)),
    )
}
