//! Seeded random programs over a few string variables.

use fastrand::Rng;

const STR: &str = "!string.str";

pub struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    /// The present value of each variable.
    variables: Vec<String>,
    /// The counters of the loops around.
    counters: Vec<String>,
    /// How often in a hundred a statement is one that stands in the way of a rewrite.
    awkwardness: u32,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        let variables = vec!["%a".to_owned(); rng.usize(1..4)];
        let awkwardness = [0, 5, 25][rng.usize(..3)];
        let mut g = Self {
            rng,
            text: String::new(),
            names: 0,
            variables,
            counters: vec!["%n".into()],
            awkwardness,
        };
        emit!(
            g,
            "func.func @add(%b: !string.builder, %s: {STR}) {{ %c = string.append %b, %s  return }}"
        );
        emit!(g, "func.func @kernel(%a: {STR}, %b: {STR}, %n: index) {{");
        (0..4).for_each(|value| emit!(g, "%c{value} = arith.constant {value} : index"));
        g.statements(0);
        g.counted_loop(1);
        g.statements(0);
        g.variables
            .clone()
            .iter()
            .for_each(|variable| emit!(g, "string.print {variable}"));
        emit!(
            g,
            "return }}\nfunc.func @main() {{\n%a = string.constant \"a\"\n%b = string.constant \"é\""
        );
        for n in 0..3 {
            emit!(
                g,
                "%n{n} = arith.constant {n} : index\ncall @kernel(%a, %b, %n{n}) : ({STR}, {STR}, index) -> ()"
            );
        }
        g.text + "return }"
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn types(&self) -> String {
        vec![STR; self.variables.len()].join(", ")
    }

    fn values(&self) -> String {
        format!("{} : {}", self.variables.join(", "), self.types())
    }

    /// Gives each variable a new name, and returns those as `pattern` writes them from the new and
    /// the old.
    fn rename(&mut self, pattern: impl Fn(&str, &str) -> String) -> String {
        let names = self.variables.clone().iter().map(|_| self.name()).collect();
        let old = std::mem::replace(&mut self.variables, names);
        self.variables
            .iter()
            .zip(old)
            .map(|(new, old)| pattern(new, &old))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn counter(&mut self) -> String {
        self.rng.choice(&self.counters).unwrap().clone()
    }

    fn condition(&mut self) -> String {
        let counter = self.counter();
        let bound = self.rng.u32(..3);
        let test = self.rng.choice(["eq", "ne", "ult"]).unwrap();
        define!(self, "arith.cmpi {test}, {counter}, %c{bound} : index")
    }

    fn piece(&mut self) -> String {
        match self.rng.u32(..4) {
            0 => define!(
                self,
                "string.constant {:?}",
                self.rng.choice(["", "x", "yz"]).unwrap()
            ),
            1 => define!(self, "string.from_int {} : index", self.counter()),
            _ => "%b".into(),
        }
    }

    fn maybe_safepoint(&mut self) {
        if self.rng.u32(..5) == 0 {
            let values = self.values();
            emit!(self, "string.safepoint {values}");
        }
    }

    fn extended(&mut self, text: &str) -> String {
        if self.rng.bool() {
            return define!(self, "string.concat {text}, {}", self.piece());
        }
        let is_seeded = self.rng.bool();
        let mut names = vec![define!(
            self,
            "string.builder {}",
            if is_seeded { text } else { "" }
        )];
        let mut snapshots = Vec::new();
        for step in 0..self.rng.u32(1..7) {
            let piece = if step == 0 && !is_seeded {
                text.into()
            } else {
                self.piece()
            };
            let builder = self.rng.choice(&names).unwrap().clone();
            match self.rng.u32(..400) {
                roll if roll < self.awkwardness => {
                    emit!(
                        self,
                        "func.call @add({builder}, {piece}) : (!string.builder, {STR}) -> ()"
                    );
                }
                roll if roll < 2 * self.awkwardness => {
                    snapshots.push(define!(self, "string.to_string {builder}"))
                }
                380.. if step > 0 => {
                    let condition = self.condition();
                    let name = self.name();
                    emit!(
                        self,
                        "scf.if {condition} {{ {name} = string.append {builder}, {piece} }}"
                    );
                }
                _ => names.push(define!(self, "string.append {builder}, {piece}")),
            }
            self.maybe_safepoint();
        }
        snapshots.push(define!(
            self,
            "string.to_string {}",
            self.rng.choice(&names).unwrap()
        ));
        snapshots.swap_remove(0)
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.u32(1..4) {
            let [at, other] = [(); 2].map(|()| self.rng.usize(..self.variables.len()));
            let text = self.variables[at].clone();
            self.maybe_safepoint();
            if self.rng.u32(..100) < self.awkwardness {
                self.obstacle(at, other, depth);
                continue;
            }
            match self.rng.u32(..if depth < 3 { 12 } else { 5 }) {
                0..4 => self.variables[at] = self.extended(&text),
                4 => {
                    let condition = self.condition();
                    let longer = self.extended(&text);
                    self.variables[at] = if self.rng.bool() {
                        define!(self, "arith.select {condition}, {longer}, {text} : {STR}")
                    } else {
                        define!(
                            self,
                            "scf.if {condition} -> {STR} {{ scf.yield {text} : {STR} }} else {{ scf.yield {longer} : {STR} }}"
                        )
                    };
                }
                5 | 6 => self.conditional(depth + 1),
                7 | 8 => self.counted_loop(depth + 1),
                9 => self.while_loop(depth + 1),
                _ => self.branch_loop(depth + 1),
            }
        }
    }

    /// Stores `kept` over `lost`, and reads it back from a copy of the buffer.
    fn through_buffers(&mut self, lost: &str, kept: &str) -> String {
        let ty = format!("memref<2x{STR}>");
        let stack = define!(self, "memref.alloca() : {ty}");
        for (text, index) in [(lost, 0), (lost, 1), (kept, 1)] {
            emit!(self, "memref.store {text}, {stack}[%c{index}] : {ty}");
        }
        let heap = define!(self, "memref.alloc() : {ty}");
        emit!(self, "memref.copy {stack}, {heap} : {ty} to {ty}");
        let size = self.rng.u32(2..4);
        let resized = define!(
            self,
            "memref.realloc {heap}(%c{size}) : {ty} to memref<?x{STR}>"
        );
        let text = define!(self, "memref.load {resized}[%c1] : memref<?x{STR}>");
        emit!(self, "memref.dealloc {resized} : memref<?x{STR}>");
        text
    }

    fn obstacle(&mut self, at: usize, other: usize, depth: u32) {
        let text = self.variables[at].clone();
        let second = self.variables[other].clone();
        match self.rng.u32(..8) {
            6 | 7 => self.variables[at] = self.through_buffers(&second, &text),
            0 => emit!(self, "string.print {text}"),
            1 => self.variables.swap(at, other),
            2 => self.variables[at] = second,
            3 => self.variables[at] = self.piece(),
            4 if depth < 2 => self.variables[at] = define!(self, "string.concat {text}, {second}"),
            _ => self.variables[at] = define!(self, "string.concat %b, {text}"),
        }
    }

    /// Starts an op with a result for each variable, and returns those.
    fn results(&mut self) -> Vec<String> {
        let results: Vec<String> = self.variables.clone().iter().map(|_| self.name()).collect();
        emit!(self, "{} =", results.join(", "));
        results
    }

    fn body(&mut self, counter: Option<&str>, depth: u32) -> String {
        self.counters.extend(counter.map(String::from));
        self.statements(depth);
        self.counters
            .truncate(self.counters.len() - usize::from(counter.is_some()));
        self.values()
    }

    fn conditional(&mut self, depth: u32) {
        let condition = self.condition();
        let before = self.variables.clone();
        let types = self.types();
        let results = self.results();
        for start in [format!("scf.if {condition} -> ({types})"), "else".into()] {
            emit!(self, "{start} {{");
            self.variables = before.clone();
            let values = if self.rng.bool() {
                self.body(None, depth)
            } else {
                self.values()
            };
            emit!(self, "scf.yield {values} }}");
        }
        self.variables = results;
    }

    fn counted_loop(&mut self, depth: u32) {
        let counter = self.name();
        let bound = self.counter();
        let types = self.types();
        let results = self.results();
        let carried = self.rename(|new, old| format!("{new} = {old}"));
        let (dialect, range) = match self.rng.bool() {
            true => ("scf", format!("%c0 to {bound} step %c1")),
            false => ("affine", "0 to 2".into()),
        };
        emit!(
            self,
            "{dialect}.for {counter} = {range} iter_args({carried}) -> ({types}) {{"
        );
        let values = self.body(Some(&counter), depth);
        emit!(self, "{dialect}.yield {values} }}");
        self.variables = results;
    }

    fn while_loop(&mut self, depth: u32) {
        let [last, first, second] = [(); 3].map(|()| self.name());
        emit!(self, "{last},");
        let types = self.types();
        let results = self.results();
        let carried = self.rename(|new, old| format!("{new} = {old}"));
        emit!(
            self,
            "scf.while ({first} = %c0, {carried}) : (index, {types}) -> (index, {types}) {{"
        );
        if self.rng.bool() {
            self.body(Some(&first), depth + 1);
        }
        let goes_on = define!(self, "arith.cmpi ult, {first}, %n : index");
        let values = self.variables.join(", ");
        let arguments = self.rename(|new, _| format!("{new}: {STR}"));
        emit!(
            self,
            "scf.condition({goes_on}) {first}, {values} : index, {types} }} do {{\n^bb0({second}: index, {arguments}):"
        );
        self.body(Some(&second), depth);
        let next = define!(self, "arith.addi {second}, %c1 : index");
        let values = self.variables.join(", ");
        emit!(self, "scf.yield {next}, {values} : index, {types} }}");
        self.variables = results;
    }

    /// One or two loops in a row, each with several ways in, out and round.
    fn branch_loop(&mut self, depth: u32) {
        let condition = self.condition();
        let types = self.types();
        let results = self.results();
        let values = self.variables.join(", ");
        let loops = self.rng.u32(1..3);
        let label = self.name().replace('%', "^");
        let enter =
            |number, values: &str| format!("{label}_{number}(%c0, {values} : index, {types})");
        emit!(self, "scf.execute_region -> ({types}) {{");
        emit!(
            self,
            "cf.cond_br {condition}, {}, {}",
            enter(0, &values),
            enter(self.rng.u32(..=loops), &values)
        );
        for number in 0..=loops {
            let counter = self.name();
            let arguments = self.rename(|new, _| format!("{new}: {STR}"));
            emit!(self, "{label}_{number}({counter}: index, {arguments}):");
            if number == loops {
                break;
            }
            let next = define!(self, "arith.addi {counter}, %c1 : index");
            let again = |g: &Self| {
                format!(
                    "{label}_{number}({next}, {} : index, {types})",
                    g.variables.join(", ")
                )
            };
            let mut ends = define!(self, "arith.cmpi uge, {counter}, %n : index");
            for part in 0..self.rng.u32(1..3) {
                let rest = format!("{label}_{number}_{part}");
                let leave = enter(number + 1, &self.variables.join(", "));
                match self.rng.u32(..3) {
                    0 => emit!(
                        self,
                        "cf.cond_br {ends}, {rest}_out, {rest}\n{rest}_out:\ncf.br {leave}"
                    ),
                    1 if part > 0 => emit!(self, "cf.cond_br {ends}, {}, {rest}", again(self)),
                    _ => emit!(self, "cf.cond_br {ends}, {leave}, {rest}"),
                }
                emit!(self, "{rest}:");
                self.body(Some(&counter), depth + 1);
                ends = self.condition();
            }
            emit!(self, "cf.br {}", again(self));
        }
        emit!(self, "scf.yield {} }}", self.values());
        self.variables = results;
    }
}
