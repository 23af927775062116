//! Random programs with calls, loops, branches and stack slots: on integers alone, or mixed with
//! [`snippets`].

mod corners;
mod snippets;

const TYPES: [&str; 4] = ["i8", "i8", "i64", "index"];

struct Signature {
    inputs: Vec<&'static str>,
    results: Vec<&'static str>,
}

pub struct Generator {
    random: fastrand::Rng,
    text: String,
    names: usize,
    /// What is in scope, with its type.
    values: Vec<(String, &'static str)>,
    slots: Vec<(String, &'static str)>,
    functions: Vec<Signature>,
    is_mixed: bool,
    has_corners: bool,
}

/// What a program has beside integers.
#[derive(Clone, Copy, PartialEq)]
pub enum Extras {
    None,
    /// The ops of every dialect.
    Snippets,
    /// The [`corners`] of control flow.
    Corners,
}

impl Generator {
    pub fn program(seed: u64, extras: Extras) -> String {
        let is_mixed = extras == Extras::Snippets;

        let mut this = Self {
            random: fastrand::Rng::with_seed(seed),
            text: Default::default(),
            names: 0,
            values: Default::default(),
            slots: Default::default(),
            functions: Default::default(),
            is_mixed,
            has_corners: extras == Extras::Corners,
        };
        if is_mixed {
            this.text += snippets::PRELUDE;
        }
        if this.has_corners {
            this.text += corners::PRELUDE;
        }
        for index in 0..this.random.usize(0..4) {
            let signature = Signature {
                inputs: this.types(0..4),
                results: this.types(0..3),
            };
            let visibility = if this.random.u8(..4) == 0 {
                ""
            } else {
                "private"
            };
            this.function(&format!("{visibility} @f{index}"), &signature);
            this.functions.push(signature);
        }
        this.function(
            "@main",
            &Signature {
                inputs: Vec::new(),
                results: Vec::new(),
            },
        );
        this.text
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn ty(&mut self) -> &'static str {
        if self.is_mixed && self.random.bool() {
            self.pick(&snippets::TYPES)
        } else {
            self.pick(&TYPES)
        }
    }

    fn types(&mut self, count: std::ops::Range<usize>) -> Vec<&'static str> {
        (0..self.random.usize(count)).map(|_| self.ty()).collect()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn emit(&mut self, op: String) -> String {
        let name = self.name();
        emit!(self, "{name} = {op}");
        name
    }

    fn define(&mut self, ty: &'static str, op: String) -> String {
        let name = self.emit(op);
        self.values.push((name.clone(), ty));
        name
    }

    fn constant(&mut self, value: i64, ty: &str) -> String {
        self.emit(format!("arith.constant {value} : {ty}"))
    }

    fn value(&mut self, ty: &'static str) -> String {
        let known: Vec<_> = self
            .values
            .iter()
            .rev()
            .filter(|value| value.1 == ty)
            .take(5)
            .cloned()
            .collect();
        if known.is_empty() || self.random.u8(..4) == 0 {
            if !TYPES.contains(&ty) {
                return self.leaf(ty);
            }
            let value = self.pick(&[0, 1, 2, 3, 5, 7, 15, 16, 100, 127, -1, -2, -7, -128]);
            return self.constant(value, ty);
        }
        self.pick(&known).0
    }

    /// `%a, %b : t, u`, or nothing.
    fn typed_list(&mut self, types: &[&'static str]) -> String {
        let values: Vec<String> = types.iter().map(|ty| self.value(ty)).collect();
        if types.is_empty() {
            String::new()
        } else {
            format!("{} : {}", values.join(", "), types.join(", "))
        }
    }

    fn fresh(&mut self, types: &[&'static str]) -> Vec<(String, &'static str)> {
        types.iter().map(|&ty| (self.name(), ty)).collect()
    }

    fn condition(&mut self) -> String {
        let ty = self.pick(&TYPES);
        let predicate = self.pick(&[
            "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
        ]);
        let lhs = self.value(ty);
        let rhs = self.value(ty);
        self.emit(format!("arith.cmpi {predicate}, {lhs}, {rhs} : {ty}"))
    }

    fn function(&mut self, head: &str, signature: &Signature) {
        (self.values, self.slots) = (self.fresh(&signature.inputs), Vec::new());
        emit!(
            self,
            "func.func {head}({}) -> ({}) {{",
            declared(&self.values),
            signature.results.join(", ")
        );
        for _ in 0..self.random.usize(2..8) {
            if self.has_corners && self.random.bool() {
                self.corner_of_branches();
            }
            match self.random.u8(..12) {
                0 | 1 => self.diamond(),
                2 | 3 => self.branch_loop(),
                4 => self.switch(),
                5 if !signature.inputs.is_empty() => self.early_return(&signature.results),
                _ => self.statements(2),
            }
        }
        let results = self.typed_list(&signature.results);
        emit!(self, "return {results}\n}}");
    }

    fn early_return(&mut self, types: &[&'static str]) {
        let condition = self.condition();
        let id = self.names;
        emit!(
            self,
            "cf.cond_br {condition}, ^leave{id}, ^stay{id}\n^leave{id}:"
        );
        let results = self.scoped(0, &[], types);
        emit!(self, "return {results}\n^stay{id}:");
    }

    /// A value from 0 to 3.
    fn small(&mut self, ty: &'static str) -> String {
        let value = self.value(ty);
        let mask = self.constant(3, ty);
        self.emit(format!("arith.andi {value}, {mask} : {ty}"))
    }

    /// Two of its edges lead to one block, with different values.
    fn switch(&mut self) {
        let flag = self.small("i8");
        let ty = self.ty();
        let merged = self.name();
        let id = self.names;
        let first = self.typed_list(&[ty]);
        let second = self.typed_list(&[ty]);
        emit!(
            self,
            "cf.switch {flag} : i8, [default: ^join{id}({first}), 0: ^case{id}, 2: ^join{id}({second})]"
        );
        emit!(self, "^case{id}:");
        let passed = self.scoped(1, &[], &[ty]);
        emit!(
            self,
            "cf.br ^join{id}({passed})\n^join{id}({merged}: {ty}):"
        );
        self.values.push((merged, ty));
    }

    /// Writes statements, and returns a list of values of these types. Nothing that they define
    /// stays in scope.
    fn scoped(
        &mut self,
        depth: u32,
        arguments: &[(String, &'static str)],
        types: &[&'static str],
    ) -> String {
        let values = self.values.len();
        let slots = self.slots.len();
        self.values.extend_from_slice(arguments);
        self.statements(depth);
        let list = self.typed_list(types);
        self.values.truncate(values);
        self.slots.truncate(slots);
        list
    }

    fn diamond(&mut self) {
        let condition = self.condition();
        let ty = self.ty();
        let merged = self.name();
        let id = self.names;
        emit!(self, "cf.cond_br {condition}, ^left{id}, ^right{id}");
        for side in ["left", "right"] {
            emit!(self, "^{side}{id}:");
            let passed = self.scoped(1, &[], &[ty]);
            emit!(self, "cf.br ^join{id}({passed})");
        }
        emit!(self, "^join{id}({merged}: {ty}):");
        self.values.push((merged, ty));
    }

    fn branch_loop(&mut self) {
        let ty = self.ty();
        let trips = self.random.i64(0..12);
        let zero = self.constant(0, "i8");
        let one = self.constant(1, "i8");
        let limit = self.constant(trips, "i8");
        let first = self.value(ty);
        let carried = self.fresh(&["i8", ty]);
        let id = self.names;
        let counter = carried[0].0.clone();
        emit!(
            self,
            "cf.br ^head{id}({zero}, {first} : i8, {ty})\n^head{id}({}):",
            declared(&carried)
        );
        self.values.extend(carried);
        let more = self.emit(format!("arith.cmpi slt, {counter}, {limit} : i8"));
        emit!(self, "cf.cond_br {more}, ^body{id}, ^exit{id}\n^body{id}:");
        let next = self.emit(format!("arith.addi {counter}, {one} : i8"));
        let passed = self.scoped(1, &[], &[ty]).replace(" : ", " : i8, ");
        emit!(self, "cf.br ^head{id}({next}, {passed})\n^exit{id}:");
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.usize(1..5) {
            if self.is_mixed && self.random.bool() {
                self.snippet(depth);
            }
            if self.has_corners && self.random.u8(..5) == 0 {
                self.corner();
            }
            let ty = self.pick(&TYPES);
            let any = self.ty();
            match self.random.u8(..if depth == 0 { 16 } else { 24 }) {
                0..=5 => self.arithmetic(ty),
                6 => self.cast(),
                7 => {
                    let condition = self.condition();
                    let a = self.value(any);
                    let b = self.value(any);
                    self.define(any, format!("arith.select {condition}, {a}, {b} : {any}"));
                }
                8..=11 => self.memory(any),
                12 | 13 => self.call(),
                14 | 15 if !TYPES.contains(&any) => self.print(any),
                14 | 15 => {
                    let value = self.value(ty);
                    emit!(self, "vector.print {value} : {ty}");
                }
                16 | 17 => self.conditional(depth - 1),
                18 => self.index_switch(depth - 1),
                19 => self.while_loop(depth - 1),
                20 => self.region_of_blocks(),
                21 => self.reduction(ty),
                _ => self.counted_loop(depth - 1),
            }
        }
    }

    fn arithmetic(&mut self, ty: &'static str) {
        let lhs = self.value(ty);
        let mut rhs = self.value(ty);
        let name = match self.random.u8(..6) {
            0 => {
                let one = self.constant(1, ty);
                rhs = self.emit(format!("arith.maxui {rhs}, {one} : {ty}"));
                self.pick(&[
                    "divsi",
                    "divui",
                    "remsi",
                    "remui",
                    "floordivsi",
                    "ceildivsi",
                    "ceildivui",
                ])
            }
            1 => {
                let mask = self.constant(7, ty);
                rhs = self.emit(format!("arith.andi {rhs}, {mask} : {ty}"));
                self.pick(&["shli", "shrsi", "shrui"])
            }
            _ => self.pick(&[
                "addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui",
            ]),
        };
        self.define(ty, format!("arith.{name} {lhs}, {rhs} : {ty}"));
    }

    fn cast(&mut self) {
        let (name, from, to) = self.pick(&[
            ("extsi", "i8", "i64"),
            ("extui", "i8", "i64"),
            ("trunci", "i64", "i8"),
            ("index_cast", "i8", "index"),
            ("index_castui", "i8", "index"),
            ("index_cast", "index", "i8"),
        ]);
        let input = self.value(from);
        self.define(to, format!("arith.{name} {input} : {from} to {to}"));
    }

    fn memory(&mut self, ty: &'static str) {
        let is_new = self.slots.is_empty() || self.random.u8(..6) == 0;
        if is_new {
            let slot = self.emit(format!("memref.alloca() : memref<{ty}>"));
            self.slots.push((slot, ty));
        }
        let first = if is_new { self.slots.len() - 1 } else { 0 };
        let (slot, ty) = self.slots[self.random.usize(first..self.slots.len())].clone();
        if is_new || self.random.bool() {
            let value = self.value(ty);
            emit!(self, "memref.store {value}, {slot}[] : memref<{ty}>");
        } else {
            self.define(ty, format!("memref.load {slot}[] : memref<{ty}>"));
        }
    }

    fn call(&mut self) {
        let Some(index) = self.random.choice(0..self.functions.len()) else {
            return;
        };
        let inputs = self.functions[index].inputs.clone();
        let types = self.functions[index].results.clone();
        let arguments: Vec<String> = inputs.iter().map(|ty| self.value(ty)).collect();
        let results = self.fresh(&types);
        let signature = format!("({}) -> ({})", inputs.join(", "), types.join(", "));
        emit!(
            self,
            "{}func.call @f{index}({}) : {signature}",
            assigned(&results),
            arguments.join(", ")
        );
        self.values.extend(results);
    }

    fn conditional(&mut self, depth: u32) {
        let condition = self.condition();
        let types = self.types(0..3);
        let results = self.fresh(&types);
        emit!(
            self,
            "{}scf.if {condition} -> ({}) {{",
            assigned(&results),
            types.join(", ")
        );
        for end in ["} else {", "}"] {
            let yielded = self.scoped(depth, &[], &types);
            emit!(self, "scf.yield {yielded}\n{end}");
        }
        self.values.extend(results);
    }

    fn index_switch(&mut self, depth: u32) {
        let index = self.small("index");
        let types = self.types(1..3);
        let results = self.fresh(&types);
        emit!(
            self,
            "{}scf.index_switch {index} -> {}",
            assigned(&results),
            types.join(", ")
        );
        for label in ["case 0", "case 3", "default"] {
            emit!(self, "{label} {{");
            let yielded = self.scoped(depth, &[], &types);
            emit!(self, "scf.yield {yielded}\n}}");
        }
        self.values.extend(results);
    }

    /// Its two regions take different values, after a counter that goes down.
    fn while_loop(&mut self, depth: u32) {
        let [taken, given] = [(); 2].map(|()| [vec!["i8"], self.types(1..3)].concat());
        let before = self.fresh(&taken);
        let after = self.fresh(&given);
        let results = self.fresh(&given);
        let zero = self.constant(0, "i8");
        let one = self.constant(1, "i8");
        let mut inits = vec![format!("{} = {}", before[0].0, self.small("i8"))];
        inits.extend(
            before[1..]
                .iter()
                .map(|(name, ty)| format!("{name} = {}", self.value(ty))),
        );
        let signature = format!("({}) -> ({})", taken.join(", "), given.join(", "));
        emit!(
            self,
            "{}scf.while ({}) : {signature} {{",
            assigned(&results),
            inits.join(", ")
        );
        let more = self.emit(format!("arith.cmpi sgt, {}, {zero} : i8", before[0].0));
        let passed = self
            .scoped(0, &before, &given[1..])
            .replace(" : ", " : i8, ");
        emit!(
            self,
            "scf.condition({more}) {}, {passed}\n}} do {{\n^bb0({}):",
            before[0].0,
            declared(&after)
        );
        let next = self.emit(format!("arith.subi {}, {one} : i8", after[0].0));
        let passed = self
            .scoped(depth, &after, &taken[1..])
            .replace(" : ", " : i8, ");
        emit!(self, "scf.yield {next}, {passed}\n}}");
        self.values.extend(results);
    }

    fn region_of_blocks(&mut self) {
        let types = self.types(1..3);
        let results = self.fresh(&types);
        emit!(
            self,
            "{}scf.execute_region -> ({}) {{",
            assigned(&results),
            types.join(", ")
        );
        let condition = self.condition();
        let id = self.names;
        emit!(self, "cf.cond_br {condition}, ^left{id}, ^right{id}");
        for side in ["left", "right"] {
            emit!(self, "^{side}{id}:");
            let yielded = self.scoped(0, &[], &types);
            emit!(self, "scf.yield {yielded}");
        }
        emit!(self, "}}");
        self.values.extend(results);
    }

    /// Its body has no effects, as their order would be open.
    fn reduction(&mut self, ty: &'static str) {
        let lower = self.small("index");
        let upper = self.small("index");
        let step = self.constant(1, "index");
        let init = self.value(ty);
        let outer = self.values.len();
        let [result, counter, a, b] = [(); 4].map(|()| self.name());
        let bounds = format!("({lower}) to ({upper}) step ({step})");
        emit!(
            self,
            "{result} = scf.parallel ({counter}) = {bounds} init ({init}) -> {ty} {{"
        );
        self.values.push((counter, "index"));
        self.cast();
        self.arithmetic(ty);
        let term = self.value(ty);
        emit!(
            self,
            "scf.reduce({term} : {ty}) {{\n^bb0({a}: {ty}, {b}: {ty}):"
        );
        let sum = self.emit(format!("arith.addi {a}, {b} : {ty}"));
        emit!(self, "scf.reduce.return {sum} : {ty}\n}}\n}}");
        self.values.truncate(outer);
        self.values.push((result, ty));
    }

    fn counted_loop(&mut self, depth: u32) {
        let types = self.types(1..4);
        let results = self.fresh(&types);
        let mut arguments = self.fresh(&types);
        let counter = self.name();
        let inits: Vec<String> = arguments
            .iter()
            .map(|(name, ty)| format!("{name} = {}", self.value(ty)))
            .collect();
        let size = self.value("index");
        let mask = self.constant(7, "index");
        let start = self.random.i64(-2..3);
        let upper = self.emit(format!("arith.andi {size}, {mask} : index"));
        let lower = self.constant(start, "index");
        let step = self.constant(2, "index");
        let is_affine = depth == 1 && self.random.bool();
        let (dialect, bounds) = match is_affine {
            true => (
                "affine",
                format!(
                    "{start} to {}",
                    if self.is_top_level() { &upper } else { "4" }
                ),
            ),
            false => ("scf", format!("{lower} to {upper} step {step}")),
        };
        let carried = format!("iter_args({}) -> ({})", inits.join(", "), types.join(", "));
        emit!(
            self,
            "{}{dialect}.for {counter} = {bounds} {carried} {{",
            assigned(&results)
        );
        if is_affine {
            let map = self.pick(&[
                "d0 mod 3",
                "d0 floordiv 2 - 1",
                "d0 * -3 + 1",
                "d0 ceildiv 3",
            ]);
            arguments.push((
                self.emit(format!(
                    "affine.apply affine_map<(d0) -> ({map})>({counter})"
                )),
                "index",
            ));
        }
        arguments.push((counter, "index"));
        let yielded = self.scoped(depth, &arguments, &types);
        emit!(self, "{dialect}.yield {yielded}\n}}");
        self.values.extend(results);
    }

    fn is_top_level(&self) -> bool {
        self.text.matches('{').count() == self.text.matches('}').count() + 1
    }
}

fn declared(values: &[(String, &str)]) -> String {
    values
        .iter()
        .map(|(name, ty)| format!("{name}: {ty}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn assigned(values: &[(String, &str)]) -> String {
    let names: Vec<&str> = values.iter().map(|value| value.0.as_str()).collect();
    if names.is_empty() {
        String::new()
    } else {
        names.join(", ") + " = "
    }
}
