//! Small buffers that are read and written inside every kind of control flow.

use fastrand::Rng;

const MAX_DEPTH: usize = 3;

#[derive(Clone)]
struct Buffer {
    name: String,
    shape: &'static [usize],
}

impl Buffer {
    fn ty(&self) -> String {
        let sizes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        format!("memref<{sizes}index>")
    }
}

pub(crate) struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    depth: usize,
    /// The buffers and the numbers that are in scope.
    buffers: Vec<Buffer>,
    values: Vec<String>,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut this = Self {
            rng: Rng::with_seed(seed),
            text: String::new(),
            names: 0,
            depth: 0,
            buffers: Vec::new(),
            values: Vec::new(),
        };
        emit!(
            this,
            "func.func private @touch(%m: memref<index>) {{
              %old = memref.load %m[] : memref<index>
              %new = arith.addi %old, %old : index
              memref.store %new, %m[] : memref<index>
              return
            }}
            func.func @main() {{"
        );
        for number in 0..5 {
            emit!(this, "%c{number} = arith.constant {number} : index");
            this.values.push(format!("%c{number}"));
        }
        for _ in 0..4 {
            this.allocate();
        }
        this.statements(10);
        for _ in 0..3 {
            this.print();
        }
        this.text + "return\n}\n"
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn value(&mut self) -> String {
        self.rng
            .choice(&self.values)
            .expect("there are constants")
            .clone()
    }

    fn buffer(&mut self) -> Buffer {
        self.rng
            .choice(&self.buffers)
            .expect("there are buffers")
            .clone()
    }

    fn allocate(&mut self) {
        let shape = [&[][..], &[], &[1], &[2], &[2, 2]][self.rng.usize(..5)];
        let buffer = Buffer {
            name: self.name(),
            shape,
        };
        emit!(self, "{} = memref.alloca() : {}", buffer.name, buffer.ty());
        for element in 0..shape.iter().product() {
            let subscripts = (0..shape.len()).map(|at| format!("%c{}", element >> at & 1));
            let value = self.value();
            emit!(
                self,
                "memref.store {value}, {}[{}] : {}",
                buffer.name,
                crate::list(subscripts),
                buffer.ty()
            );
        }
        self.buffers.push(buffer);
    }

    /// A dialect with loads and stores, and an element for one of them.
    fn place(&mut self) -> (&'static str, String) {
        let buffer = self.buffer();
        let dialect = if self.rng.bool() { "affine" } else { "memref" };
        let mut subscripts = Vec::new();
        for &size in buffer.shape {
            let constant = self.rng.usize(..size);
            subscripts.push(match (dialect, self.rng.usize(..25)) {
                ("affine", _) => format!("%c1 + {constant} - 1"),
                (_, 0) => {
                    let value = self.value();
                    define!(self, "arith.remui {value}, %c{size} : index")
                }
                _ => format!("%c{constant}"),
            });
        }
        (
            dialect,
            format!(
                "{}[{}] : {}",
                buffer.name,
                crate::list(subscripts),
                buffer.ty()
            ),
        )
    }

    fn load(&mut self) -> String {
        let (dialect, place) = self.place();
        let value = define!(self, "{dialect}.load {place}");
        self.values.push(value.clone());
        value
    }

    fn print(&mut self) {
        let value = self.load();
        emit!(self, "vector.print {value} : index");
    }

    fn store(&mut self) {
        let mut value = self.value();
        if self.rng.bool() {
            let old = self.load();
            value = define!(self, "arith.addi {old}, {value} : index");
        }
        let (dialect, place) = self.place();
        emit!(self, "{dialect}.store {value}, {place}");
    }

    /// A number from 0 to 2 that depends on memory.
    fn small(&mut self) -> String {
        let value = self.load();
        define!(self, "arith.remui {value}, %c3 : index")
    }

    fn condition(&mut self) -> String {
        let small = self.small();
        define!(self, "arith.cmpi ne, {small}, %c1 : index")
    }

    /// Some statements after `head`, in whose scope `locals` are, and then `end` with a value in the
    /// place of each `$`.
    fn scope(&mut self, head: &str, locals: &[&String], end: &str) {
        let outer = (self.buffers.len(), self.values.len());
        emit!(self, "{head}");
        self.values.extend(locals.iter().copied().cloned());
        self.depth += 1;
        let count = self.rng.usize(..4);
        self.statements(count);
        self.depth -= 1;
        let value = self.value();
        emit!(self, "{}", end.replace('$', &value));
        self.buffers.truncate(outer.0);
        self.values.truncate(outer.1);
    }

    fn statements(&mut self, count: usize) {
        for _ in 0..count {
            match self
                .rng
                .usize(..if self.depth < MAX_DEPTH { 40 } else { 22 })
            {
                0..14 => self.store(),
                14..19 => self.print(),
                19 | 20 => self.allocate(),
                21 => self.use_as_a_whole(),
                22..30 => self.conditional(),
                30..37 => self.repetition(),
                _ => self.branches(),
            }
        }
    }

    fn use_as_a_whole(&mut self) {
        let [source, target] = [self.buffer(), self.buffer()];
        let ty = source.ty();
        if source.shape == target.shape && source.name != target.name {
            emit!(
                self,
                "memref.copy {}, {} : {ty} to {ty}",
                source.name,
                target.name
            );
        } else if source.shape.is_empty() {
            emit!(self, "func.call @touch({}) : ({ty}) -> ()", source.name);
        } else {
            let name = define!(
                self,
                "memref.reinterpret_cast {} to offset: [0], sizes: [], strides: [] : {ty} to memref<index>",
                source.name
            );
            self.buffers.push(Buffer { name, shape: &[] });
        }
    }

    fn conditional(&mut self) {
        let condition = self.condition();
        match self.rng.usize(..4) {
            0 => self.scope(&format!("scf.if {condition} {{"), &[], "}"),
            1 => {
                let result = self.name();
                let end = "scf.yield $ : index }";
                self.scope(
                    &format!("{result} = scf.if {condition} -> index {{"),
                    &[],
                    end,
                );
                self.scope("else {", &[], end);
                self.values.push(result);
            }
            2 => {
                let constant = self.rng.usize(..2);
                let set = "affine_set<()[s0] : (s0 - 1 >= 0)>";
                self.scope(&format!("affine.if {set}()[%c{constant}] {{"), &[], "}");
            }
            _ => {
                let index = self.small();
                emit!(self, "scf.index_switch {index}");
                for head in ["case 0 {", "case 2 {", "default {"] {
                    self.scope(head, &[], "scf.yield }");
                }
            }
        }
    }

    fn repetition(&mut self) {
        let [counter, carried, result] = [self.name(), self.name(), self.name()];
        let trips = self.small();
        let init = self.value();
        match self.rng.usize(..9) {
            0..3 => {
                let head = format!(
                    "{result} = scf.for {counter} = %c0 to {trips} step %c1 iter_args({carried} = {init}) -> index {{"
                );
                self.scope(&head, &[&counter, &carried], "scf.yield $ : index }");
                self.values.push(result);
            }
            3..6 => {
                let head = format!("affine.for {counter} = 0 to {} {{", self.rng.usize(..4));
                self.scope(&head, &[&counter], "}");
            }
            6 | 7 => {
                let [goes_on, next] = [self.name(), self.name()];
                let head = format!(
                    "{result} = scf.while ({counter} = %c0) : (index) -> index {{
                       {goes_on} = arith.cmpi ult, {counter}, {trips} : index"
                );
                self.scope(
                    &head,
                    &[&counter],
                    &format!("scf.condition({goes_on}) {counter} : index }}"),
                );
                let head = format!(
                    "do {{ ^bb0({carried}: index): {next} = arith.addi {carried}, %c1 : index"
                );
                self.scope(&head, &[&carried], &format!("scf.yield {next} : index }}"));
            }
            _ => self.scope(
                &format!("scf.parallel ({counter}) = (%c0) to (%c1) step (%c1) {{"),
                &[],
                "}",
            ),
        }
    }

    /// A region whose blocks form a loop with two exits.
    fn branches(&mut self) {
        let [round, next, goes_on] = [self.name(), self.name(), self.name()];
        let [is_entered, is_left] = [self.condition(), self.condition()];
        let label = format!("^b{}", self.names);
        let end = format!("cf.cond_br {is_entered}, {label}_head(%c0 : index), {label}_late");
        self.scope("scf.execute_region {", &[], &end);

        let head = format!(
            "{label}_head({round}: index):
             {next} = arith.addi {round}, %c1 : index
             {goes_on} = arith.cmpi ult, {next}, %c2 : index"
        );
        let end = format!("cf.cond_br {goes_on}, {label}_head({next} : index), {label}_tail");
        self.scope(&head, &[&round], &end);
        let end = format!("cf.cond_br {is_left}, {label}_early, {label}_late");
        self.scope(&format!("{label}_tail:"), &[], &end);
        self.scope(&format!("{label}_early:"), &[], "scf.yield");
        self.scope(&format!("{label}_late:"), &[], "scf.yield }");
    }
}
