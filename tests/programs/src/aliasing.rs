//! Rows of two or four numbers, as tensors or as heap buffers, that flow through loops, branches and
//! calls.

use fastrand::Rng;

use crate::list;

const INDICES: &str = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index\n%c3 = arith.constant 3 : index\n%c4 = arith.constant 4 : index\n";

#[derive(Clone)]
struct Row {
    name: String,
    length: usize,
}

struct Function {
    inputs: Vec<usize>,
    results: Vec<usize>,
}

pub struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    has_tensors: bool,
    rows: Vec<Row>,
    /// Indices from 0 to 2 that are not constants.
    counters: Vec<String>,
    functions: Vec<Function>,
    depth: usize,
    /// In a parallel loop nothing is printed, since the order is open.
    is_silent: bool,
}

impl Generator {
    pub fn program(seed: u64, has_tensors: bool) -> String {
        let mut generator = Self {
            rng: Rng::with_seed(seed),
            text: String::new(),
            names: 0,
            has_tensors,
            rows: Vec::new(),
            counters: Vec::new(),
            functions: Vec::new(),
            depth: 0,
            is_silent: false,
        };
        for _ in 0..generator.rng.usize(1..4) {
            generator.function();
        }
        generator.main();
        generator.text
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn ty(&self, length: usize) -> String {
        if self.has_tensors {
            format!("tensor<{length}xi32>")
        } else {
            format!("memref<{length}xi32, strided<[?], offset: ?>>")
        }
    }

    fn types(&self, lengths: &[usize]) -> String {
        list(lengths.iter().map(|&length| self.ty(length)))
    }

    fn lengths(&mut self) -> Vec<usize> {
        (0..self.rng.usize(1..4)).map(|_| self.length()).collect()
    }

    fn length(&mut self) -> usize {
        if self.rng.u8(..4) == 0 { 2 } else { 4 }
    }

    fn add(&mut self, name: String, length: usize) -> String {
        self.rows.push(Row {
            name: name.clone(),
            length,
        });
        name
    }

    /// Adds a row of each length under a new name, which is yet to be defined.
    fn declare(&mut self, lengths: &[usize]) -> Vec<String> {
        let names: Vec<String> = lengths.iter().map(|_| self.name()).collect();
        self.add_all(&names, lengths);
        names
    }

    fn add_all(&mut self, names: &[String], lengths: &[usize]) {
        for (name, &length) in names.iter().zip(lengths) {
            self.add(name.clone(), length);
        }
    }

    fn typed(&self, names: &[String], lengths: &[usize]) -> String {
        list(
            names
                .iter()
                .zip(lengths)
                .map(|(name, &length)| format!("{name}: {}", self.ty(length))),
        )
    }

    /// A row in scope, which is most often a recent one.
    fn row(&mut self, length: usize) -> String {
        let mut fitting = self.rows.iter().rev().filter(|row| row.length == length);
        let skipped = if self.rng.bool() {
            self.rng.usize(..2)
        } else {
            self.rng.usize(..7)
        };
        match fitting.nth(skipped) {
            Some(row) => row.name.clone(),
            None => self.new_row(length),
        }
    }

    /// Some rows, as a terminator lists them.
    fn sent(&mut self, lengths: &[usize]) -> String {
        let rows: Vec<String> = lengths.iter().map(|&length| self.row(length)).collect();
        format!("{} : {}", list(rows), self.types(lengths))
    }

    fn index(&mut self) -> String {
        let counter = self.rng.choice(&self.counters).filter(|_| self.rng.bool());
        counter
            .cloned()
            .unwrap_or_else(|| format!("%c{}", self.rng.u8(..3)))
    }

    fn number(&mut self) -> String {
        let constant = self.rng.u8(..100);
        let constant = define!(self, "arith.constant {constant} : i32");
        let index = self.index();
        let index = define!(self, "arith.index_cast {index} : index to i32");
        define!(self, "arith.addi {constant}, {index} : i32")
    }

    fn condition(&mut self) -> String {
        let [a, b] = [self.index(), self.index()];
        define!(self, "arith.cmpi sle, {a}, {b} : index")
    }

    /// A row that is not in scope yet, and whose elements are not initialized.
    fn room(&mut self, length: usize) -> String {
        if self.has_tensors {
            return format!("%empty{length}");
        }
        let plain = define!(self, "memref.alloc() : memref<{length}xi32>");
        let ty = self.ty(length);
        define!(self, "memref.cast {plain} : memref<{length}xi32> to {ty}")
    }

    fn new_row(&mut self, length: usize) -> String {
        let ty = self.ty(length);
        let number = self.number();
        let name = match self.rng.u8(..3) {
            0 if self.has_tensors => {
                let elements = list((0..length).map(|_| self.rng.u8(..100)));
                define!(self, "arith.constant dense<[{elements}]> : {ty}")
            }
            _ if self.has_tensors => define!(
                self,
                "linalg.fill ins({number} : i32) outs(%empty{length} : {ty}) -> {ty}"
            ),
            _ => {
                let room = self.room(length);
                emit!(self, "linalg.fill ins({number} : i32) outs({room} : {ty})");
                room
            }
        };
        self.add(name, length)
    }

    fn show(&mut self, row: &str, length: usize) {
        let read = if self.has_tensors {
            "tensor.extract"
        } else {
            "memref.load"
        };
        let ty = self.ty(length);
        for index in (0..length).filter(|_| !self.is_silent).collect::<Vec<_>>() {
            let element = define!(self, "{read} {row}[%c{index}] : {ty}");
            emit!(self, "vector.print {element} : i32");
        }
    }

    fn start_function(&mut self) {
        self.rows.clear();
        self.counters.clear();
        self.text += INDICES;
        if self.has_tensors {
            emit!(
                self,
                "%empty2 = tensor.empty() : tensor<2xi32>\n%empty4 = tensor.empty() : tensor<4xi32>"
            );
        }
    }

    /// A function that may call itself, with one less for its counter.
    fn function(&mut self) {
        let [inputs, results] = [self.lengths(), self.lengths()];
        let arguments: Vec<String> = inputs.iter().map(|_| self.name()).collect();
        let number = self.functions.len();
        let types = self.types(&results);
        emit!(
            self,
            "func.func private @f{number}(%n: index, {}) -> ({types}) {{",
            self.typed(&arguments, &inputs)
        );
        self.start_function();
        self.add_all(&arguments, &inputs);
        self.counters.push("%n".to_owned());
        self.statements(4);

        let function = Function {
            inputs,
            results: results.clone(),
        };
        if self.rng.u8(..3) == 0 {
            let goes_on = define!(self, "arith.cmpi sgt, %n, %c0 : index");
            let less = define!(self, "arith.subi %n, %c1 : index");
            let names: Vec<String> = results.iter().map(|_| self.name()).collect();
            emit!(self, "{} = scf.if {goes_on} -> ({types}) {{", list(&names));
            self.region(&results, "scf.yield", |it| {
                it.call(number, &less, &function.inputs, &function.results)
            });
            emit!(self, "}} else {{");
            self.region(&results, "scf.yield", |_| ());
            emit!(self, "}}");
            self.add_all(&names, &results);
        }
        let returned = self.sent(&results);
        emit!(self, "return {returned}\n}}");
        self.functions.push(function);
    }

    fn main(&mut self) {
        emit!(self, "func.func @main() {{");
        self.start_function();
        self.statements(12);
        for row in self.rows.clone() {
            if self.rng.u8(..3) == 0 {
                self.show(&row.name, row.length);
            }
        }
        emit!(self, "return\n}}");
    }

    /// Statements after what `start` adds, and a terminator that sends rows of these lengths.
    fn region(&mut self, lengths: &[usize], terminator: &str, start: impl FnOnce(&mut Self)) {
        let scope = (self.rows.len(), self.counters.len());
        self.depth += 1;
        start(self);
        self.statements(4);
        let sent = self.sent(lengths);
        emit!(self, "{terminator} {sent}");
        self.depth -= 1;
        self.rows.truncate(scope.0);
        self.counters.truncate(scope.1);
    }

    fn statements(&mut self, most: usize) {
        for _ in 0..self.rng.usize(most / 4..=most) - usize::from(self.depth > 0) {
            match self.rng.u8(..if self.depth < 3 { 20 } else { 13 }) {
                0 => _ = self.new_row(4),
                1 | 2 => {
                    let length = self.length();
                    let row = self.row(length);
                    self.show(&row, length);
                }
                3 => {
                    let [condition, a, b] = [self.condition(), self.row(4), self.row(4)];
                    let ty = self.ty(4);
                    let chosen = define!(self, "arith.select {condition}, {a}, {b} : {ty}");
                    self.add(chosen, 4);
                }
                4..13 if self.has_tensors => self.tensor_op(),
                4..13 => self.buffer_op(),
                13 if !self.functions.is_empty() && !self.is_silent => {
                    let number = self.rng.usize(..self.functions.len());
                    let Function { inputs, results } = &self.functions[number];
                    let [inputs, results] = [inputs.clone(), results.clone()];
                    let counter = self.index();
                    self.call(number, &counter, &inputs, &results);
                }
                13 | 14 => self.conditional(),
                15 | 16 => self.for_loop(),
                17 => self.while_loop(),
                18 if self.has_tensors => self.parallel_loop(),
                _ => self.branches(),
            }
        }
    }

    /// The offset, size and stride of half of a row of four.
    fn half(&mut self) -> String {
        match self.rng.u8(..6) {
            0 => format!("[{}] [2] [2]", self.rng.u8(..2)),
            1 => format!("[{}] [2] [-1]", self.rng.u8(1..4)),
            2 => format!("[{}] [2] [1]", self.index()),
            _ => format!("[{}] [2] [1]", self.rng.u8(..3)),
        }
    }

    fn buffer_op(&mut self) {
        let length = self.length();
        let [row, number] = [self.row(length), self.number()];
        let [whole, half] = [self.ty(4), self.ty(2)];
        if length == 4 && self.rng.bool() {
            let offset = self.index();
            let view = define!(
                self,
                "memref.subview {row}[{offset}] [2] [1] : {whole} to {half}"
            );
            self.add(view, 2);
        } else {
            emit!(
                self,
                "memref.store {number}, {row}[%c1] : {}",
                self.ty(length)
            );
            self.new_row(length);
        }
    }

    /// A changed version of `row`, or something else in its place.
    fn update(&mut self, row: &str, length: usize) -> String {
        let ty = self.ty(length);
        let [a, b, number] = [self.row(length), self.row(length), self.number()];
        let name = match self.rng.u8(..6) {
            0 => define!(
                self,
                "linalg.add ins({a}, {b} : {ty}, {ty}) outs({row} : {ty}) -> {ty}"
            ),
            1 => {
                let room = self.room(length);
                define!(
                    self,
                    "linalg.sub ins({row}, {a} : {ty}, {ty}) outs({room} : {ty}) -> {ty}"
                )
            }
            2 => {
                let from = if self.rng.bool() {
                    "i".to_owned()
                } else {
                    format!("{} - i", length - 1)
                };
                define!(
                    self,
                    r#"linalg.generic {{indexing_maps = [affine_map<(i) -> ({from})>, affine_map<(i) -> (i)>],
                    iterator_types = ["parallel"]}} ins({a} : {ty}) outs({row} : {ty}) {{
                    ^bb0(%x: i32, %y: i32): %sum = arith.addi %x, %y : i32 linalg.yield %sum : i32 }} -> {ty}"#
                )
            }
            3 => {
                let lanes = self.rng.usize(1..=length);
                let vector = define!(
                    self,
                    "vector.broadcast {number} : i32 to vector<{lanes}xi32>"
                );
                define!(
                    self,
                    "vector.transfer_write {vector}, {row}[%c0] : vector<{lanes}xi32>, {ty}"
                )
            }
            _ => {
                let index = self.rng.usize(..length);
                define!(self, "tensor.insert {number} into {row}[%c{index}] : {ty}")
            }
        };
        self.add(name, length)
    }

    fn tensor_op(&mut self) {
        const HALF: &str = "tensor<2xi32>";
        const WHOLE: &str = "tensor<4xi32>";
        let whole = self.row(4);
        let slice = self.half();
        match self.rng.u8(..12) {
            0 => {
                let half = define!(
                    self,
                    "tensor.extract_slice {whole}{slice} : {WHOLE} to {HALF}"
                );
                self.add(half, 2);
            }
            1 => {
                let half = self.row(2);
                let whole = define!(
                    self,
                    "tensor.insert_slice {half} into {whole}{slice} : {HALF} into {WHOLE}"
                );
                self.add(whole, 4);
            }
            2..5 => {
                let half = define!(
                    self,
                    "tensor.extract_slice {whole}{slice} : {WHOLE} to {HALF}"
                );
                let half = self.add(half, 2);
                let half = self.update(&half, 2);
                let whole = define!(
                    self,
                    "tensor.insert_slice {half} into {whole}{slice} : {HALF} into {WHOLE}"
                );
                self.add(whole, 4);
            }
            5 => {
                const SQUARE: &str = "tensor<2x2xi32>";
                let square = define!(
                    self,
                    "tensor.expand_shape {whole} [[0, 1]] output_shape [2, 2] : {WHOLE} into {SQUARE}"
                );
                let number = self.number();
                let square = match self.rng.u8(..3) {
                    0 => define!(
                        self,
                        "linalg.transpose ins({square} : {SQUARE}) outs({square} : {SQUARE}) permutation = [1, 0]"
                    ),
                    1 => define!(
                        self,
                        "tensor.extract_slice {square}[0, 1] [2, 2] [1, -1] : {SQUARE} to {SQUARE}"
                    ),
                    _ => define!(
                        self,
                        "tensor.insert {number} into {square}[%c1, %c0] : {SQUARE}"
                    ),
                };
                let whole = define!(
                    self,
                    "tensor.collapse_shape {square} [[0, 1]] : {SQUARE} into {WHOLE}"
                );
                self.add(whole, 4);
            }
            6 => {
                let [a, b] = [self.row(2), self.row(2)];
                let whole = if self.rng.bool() {
                    define!(
                        self,
                        "tensor.concat dim(0) {a}, {b} : ({HALF}, {HALF}) -> {WHOLE}"
                    )
                } else {
                    define!(
                        self,
                        "tensor.pad {a} low[1] high[1] {{ ^bb0(%at: index):
                        %x = tensor.extract {whole}[%at] : {WHOLE} tensor.yield %x : i32 }} : {HALF} to {WHOLE}"
                    )
                };
                self.add(whole, 4);
            }
            7 => {
                let half = self.row(2);
                self.update(&half, 2);
            }
            _ => _ = self.update(&whole, 4),
        }
    }

    fn call(&mut self, number: usize, counter: &str, inputs: &[usize], results: &[usize]) {
        let arguments = list(
            inputs
                .iter()
                .map(|&length| self.row(length))
                .collect::<Vec<_>>(),
        );
        let names = list(self.declare(results));
        emit!(
            self,
            "{names} = func.call @f{number}({counter}, {arguments}) : (index, {}) -> ({})",
            self.types(inputs),
            self.types(results)
        );
    }

    fn conditional(&mut self) {
        let lengths = self.lengths();
        let condition = self.condition();
        let names: Vec<String> = lengths.iter().map(|_| self.name()).collect();
        emit!(
            self,
            "{} = scf.if {condition} -> ({}) {{",
            list(&names),
            self.types(&lengths)
        );
        self.region(&lengths, "scf.yield", |_| ());
        emit!(self, "}} else {{");
        self.region(&lengths, "scf.yield", |_| ());
        emit!(self, "}}");
        self.add_all(&names, &lengths);
    }

    /// Names for the arguments and the results of a loop, and `argument = initial` for each.
    fn carried(&mut self, lengths: &[usize]) -> (Vec<String>, Vec<String>, String) {
        let [arguments, results] =
            [(); 2].map(|()| lengths.iter().map(|_| self.name()).collect::<Vec<_>>());
        let pairs: Vec<String> = arguments
            .iter()
            .zip(lengths)
            .map(|(name, &length)| format!("{name} = {}", self.row(length)))
            .collect();
        (arguments, results, list(pairs))
    }

    fn for_loop(&mut self) {
        let lengths = self.lengths();
        let (arguments, results, pairs) = self.carried(&lengths);
        let counter = self.name();
        let trips = self.rng.u8(..4);
        emit!(
            self,
            "{} = scf.for {counter} = %c0 to %c{trips} step %c1 iter_args({pairs}) -> ({}) {{",
            list(&results),
            self.types(&lengths)
        );
        self.region(&lengths, "scf.yield", |it| {
            it.counters.push(counter);
            it.add_all(&arguments, &lengths);
        });
        emit!(self, "}}");
        self.add_all(&results, &lengths);
    }

    fn while_loop(&mut self) {
        let [lengths, passed] = [self.lengths(), self.lengths()];
        let (arguments, _, pairs) = self.carried(&lengths);
        let [inner, results] =
            [(); 2].map(|()| passed.iter().map(|_| self.name()).collect::<Vec<_>>());
        let [counter, same, last, goes_on, next] = [(); 5].map(|()| self.name());
        let trips = self.index();
        emit!(
            self,
            "{last}, {} = scf.while ({counter} = %c0, {pairs}) : (index, {}) -> (index, {}) {{",
            list(&results),
            self.types(&lengths),
            self.types(&passed)
        );
        emit!(
            self,
            "{goes_on} = arith.cmpi slt, {counter}, {trips} : index"
        );
        self.region(
            &passed,
            &format!("scf.condition({goes_on}) {counter},"),
            |it| it.add_all(&arguments, &lengths),
        );
        self.type_counter();
        emit!(
            self,
            "}} do {{\n^bb0({same}: index, {}):",
            self.typed(&inner, &passed)
        );
        emit!(self, "{next} = arith.addi {same}, %c1 : index");
        self.region(&lengths, &format!("scf.yield {next},"), |it| {
            it.counters.push(same);
            it.add_all(&inner, &passed);
        });
        self.type_counter();
        emit!(self, "}}");
        self.add_all(&results, &passed);
    }

    /// Adds the type of a counter to the terminator on the last line.
    fn type_counter(&mut self) {
        let colon = self.text.rfind(" : ").expect("the terminator has types");
        self.text.insert_str(colon + 3, "index, ");
    }

    /// A loop of branches, whose body has two ways to the next iteration.
    fn branches(&mut self) {
        let lengths = self.lengths();
        let (arguments, results, _) = self.carried(&lengths);
        let [counter, next] = [self.name(), self.name()];
        let scope = (self.rows.len(), self.counters.len());
        emit!(
            self,
            "{} = scf.execute_region -> ({}) {{",
            list(&results),
            self.types(&lengths)
        );
        let first = self.sent(&lengths);
        emit!(self, "cf.br ^head(%c0, {first})");
        self.type_counter();

        emit!(
            self,
            "^head({counter}: index, {}):",
            self.typed(&arguments, &lengths)
        );
        self.add_all(&arguments, &lengths);
        let trips = self.index();
        let goes_on = define!(self, "arith.cmpi slt, {counter}, {trips} : index");
        emit!(self, "cf.cond_br {goes_on}, ^body, ^exit\n^exit:");
        self.region(&lengths, "scf.yield", |_| ());

        emit!(self, "^body:\n{next} = arith.addi {counter}, %c1 : index");
        self.counters.push(counter);
        self.depth += 1;
        self.statements(4);
        self.depth -= 1;
        let [condition, early] = [self.condition(), self.sent(&lengths)];
        emit!(
            self,
            "cf.cond_br {condition}, ^rest, ^head({next}, {early})"
        );
        self.type_counter();
        emit!(self, "^rest:");
        self.region(&lengths, &format!("cf.br ^head({next},"), |_| ());
        self.text.insert(self.text.len() - 1, ')');
        self.type_counter();
        emit!(self, "}}");
        self.rows.truncate(scope.0);
        self.counters.truncate(scope.1);
        self.add_all(&results, &lengths);
    }

    fn parallel_loop(&mut self) {
        let initial = self.row(4);
        let [result, start, shared] = [(); 3].map(|()| self.name());
        let scope = (self.rows.len(), self.counters.len(), self.is_silent);
        emit!(
            self,
            "{result} = scf.forall ({start}) = (0) to (4) step (2) shared_outs({shared} = {initial}) -> (tensor<4xi32>) {{"
        );
        if self.rng.u8(..3) == 0 {
            self.add(shared.clone(), 4);
        }
        let own = define!(
            self,
            "tensor.extract_slice {shared}[{start}] [2] [1] : tensor<4xi32> to tensor<2xi32>"
        );
        let own = self.add(own, 2);
        self.counters.push(start.clone());
        self.is_silent = true;
        self.depth += 1;
        self.update(&own, 2);
        self.statements(4);
        self.depth -= 1;
        let half = self.row(2);
        emit!(self, "scf.forall.in_parallel {{");
        emit!(
            self,
            "tensor.parallel_insert_slice {half} into {shared}[{start}] [2] [1] : tensor<2xi32> into tensor<4xi32>\n}}\n}}"
        );
        self.rows.truncate(scope.0);
        self.counters.truncate(scope.1);
        self.is_silent = scope.2;
        self.add(result, 4);
    }
}
