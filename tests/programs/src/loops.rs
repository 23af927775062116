//! Random nests of loops over buffers that may overlap. Every access is in bounds, and nothing
//! traps.

use fastrand::Rng;

/// The side of the square buffers.
const SIDE: i64 = 20;
const SQUARE: &str = "memref<20x20xi32>";
/// The values that the kernel's `%n` and `%m` may have.
const SIZES: (i64, i64) = (-1, 9);

/// A counter or a size, and the least and the greatest that it may be.
#[derive(Clone)]
struct Variable {
    name: String,
    range: (i64, i64),
    /// Whether an affine op may take it.
    is_affine: bool,
}

#[derive(Clone, Default)]
struct Sum {
    terms: Vec<(i64, Variable)>,
    constant: i64,
}

impl Sum {
    fn of(terms: impl IntoIterator<Item = (i64, Variable)>, constant: i64) -> Self {
        Self {
            terms: terms.into_iter().collect(),
            constant,
        }
    }

    fn range(&self) -> (i64, i64) {
        self.terms.iter().fold(
            (self.constant, self.constant),
            |(low, high), (factor, variable)| {
                let a = factor * variable.range.0;
                let b = factor * variable.range.1;
                (low + a.min(b), high + a.max(b))
            },
        )
    }

    fn is_affine(&self) -> bool {
        self.terms.iter().all(|term| term.1.is_affine)
    }

    fn text(&self, mut name: impl FnMut(&Variable) -> String) -> String {
        let terms: String = self
            .terms
            .iter()
            .map(|(factor, variable)| format!("{} * {factor} + ", name(variable)))
            .collect();
        format!("{terms}{}", self.constant)
    }
}

/// The results of a map or the constraints of a set, with the list of its dimensions and its
/// operands.
fn applied(sums: &[Sum]) -> (Vec<String>, String, String) {
    let mut operands = Vec::new();
    let mut dim = |variable: &Variable| {
        operands.push(variable.name.clone());
        format!("d{}", operands.len() - 1)
    };
    let results = sums.iter().map(|sum| sum.text(&mut dim)).collect();
    let dims: Vec<_> = (0..operands.len()).map(|at| format!("d{at}")).collect();
    (results, dims.join(", "), operands.join(", "))
}

fn map(sums: &[Sum]) -> String {
    let (results, dims, operands) = applied(sums);
    format!(
        "affine_map<({dims}) -> ({})>({operands})",
        results.join(", ")
    )
}

#[derive(Clone)]
struct Buffer {
    name: &'static str,
    ty: &'static str,
    shape: &'static [i64],
}

/// The lower bounds, the upper bounds and the step of a loop.
type Bounds = (Vec<Sum>, Vec<Sum>, i64);

pub struct Generator {
    random: Rng,
    text: String,
    names: usize,
    buffers: Vec<Buffer>,
    counters: Vec<Variable>,
    /// The `i32` values in reach.
    values: Vec<String>,
    /// Bounds that were used, since loops with equal ones are the easiest to transform.
    shapes: Vec<Bounds>,
    /// One choice in so many is an unusual one.
    calm: u32,
    /// One loop in so many is not affine.
    plain: u32,
    /// Whether the innermost loops mostly walk down columns.
    is_by_columns: bool,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let calm = *random.choice(&[4, 10, 30]).unwrap();
        let plain = *random.choice(&[1, 4, 99, 99, 99]).unwrap();

        let mut program = Self {
            random,
            text: Default::default(),
            names: Default::default(),
            buffers: Default::default(),
            counters: Default::default(),
            values: vec!["%seed".into()],
            shapes: Default::default(),
            calm,
            plain,
            is_by_columns: seed % 2 == 1,
        };
        program.declare_buffers();
        for _ in 0..program.random.usize(1..=3) {
            let depth = program.random.usize(1..=3);
            program.repeat(depth, true);
            if program.is_unusual() {
                program.statement();
            }
        }
        let total = program.values.last().unwrap().clone();
        let main = program.main();
        let data: Vec<String> = (0..SIDE * SIDE)
            .map(|_| format!("{:02X}000000", program.random.u8(..)))
            .collect();
        // The calls of a private kernel show which arguments overlap. A public one needs guards.
        let visibility = if program.random.bool() {
            "private"
        } else {
            "public"
        };
        let promise = if program.random.u8(..3) == 0 {
            " {llvm.noalias}"
        } else {
            ""
        };
        format!(
            "memref.global \"private\" constant @data : {SQUARE} = dense<\"0x{}\">
func.func private @bump(%X: {SQUARE}, %x: i32) {{
  affine.store %x, %X[3, 4] : {SQUARE}
  return
}}
func.func {visibility} @kernel(%A: {SQUARE}, %B: {SQUARE}, %C: {SQUARE}{promise}, %n: index, %m: index, %w: index, %seed: i32) {{
{}  %cell = affine.load %S[] : memref<i32>
  vector.print %cell : i32
  vector.print {total} : i32
  return
}}
{main}",
            data.concat(),
            program.text
        )
    }

    fn main(&mut self) -> String {
        let mut text =
            format!("func.func @main() {{\n  %data = memref.get_global @data : {SQUARE}\n");
        let mut end = String::new();
        for name in ["%A", "%B", "%C"] {
            text += &format!(
                "  {name} = memref.alloc() : {SQUARE}\n  memref.copy %data, {name} : {SQUARE} to {SQUARE}\n"
            );
            end += &format!(
                "  {name}_all = affine.vector_load {name}[0, 0] : {SQUARE}, vector<20x20xi32>
  vector.print {name}_all : vector<20x20xi32>\n"
            );
        }
        for (call, least) in [6, SIZES.0].into_iter().enumerate() {
            for name in ["n", "m", "w"] {
                let least = if name == "w" { least.max(1) } else { least };
                text += &format!(
                    "  %{name}{call} = arith.constant {} : index\n",
                    self.random.i64(least..=SIZES.1)
                );
            }
            text += &format!(
                "  %seed{call} = arith.constant {} : i32
  call @kernel(%A, {}, %C, %n{call}, %m{call}, %w{call}, %seed{call}) : ({SQUARE}, {SQUARE}, {SQUARE}, index, index, index, i32) -> ()\n",
                self.random.i32(1..99),
                if self.is_unusual() { "%A" } else { "%B" },
            );
        }
        text + &end + "  return\n}\n"
    }

    fn declare_buffers(&mut self) {
        let square = |name| Buffer {
            name,
            ty: SQUARE,
            shape: &[SIDE, SIDE],
        };
        self.buffers.extend(["%A", "%B", "%C", "%T"].map(square));
        self.line(format!("%T = memref.alloc() : {SQUARE}"));
        if self.random.bool() {
            self.line(format!("memref.copy %C, %T : {SQUARE} to {SQUARE}"));
        } else {
            self.line(format!("affine.for %y = 0 to 20 {{ affine.for %x = 0 to 20 {{ affine.store %seed, %T[%y, %x] : {SQUARE} }} }}"));
        }
        self.line("%S = memref.alloca() : memref<i32>".into());
        self.line("affine.store %seed, %S[] : memref<i32>".into());
        self.line("%few = arith.cmpi slt, %n, %m : index".into());
        let views: [(_, _, &[i64], _); 7] = [
            (
                "%part",
                "memref<17x18xi32, strided<[20, 1], offset: 22>>",
                &[17, 18],
                "memref.subview %A[1, 2] [17, 18] [1, 1]",
            ),
            (
                "%even",
                "memref<20x10xi32, strided<[20, 2]>>",
                &[20, 10],
                "memref.subview %B[0, 0] [20, 10] [1, 2]",
            ),
            (
                "%row",
                "memref<20xi32, strided<[1], offset: 60>>",
                &[20],
                "memref.subview %A[3, 0] [1, 20] [1, 1]",
            ),
            (
                "%turned",
                "memref<20x20xi32, strided<[1, 20]>>",
                &[20, 20],
                "memref.transpose %B (a, b) -> (b, a)",
            ),
            ("%any", "memref<?x?xi32>", &[20, 20], "memref.cast %C"),
            (
                "%flat",
                "memref<400xi32>",
                &[400],
                "memref.collapse_shape %C [[0, 1]]",
            ),
            ("%either", SQUARE, &[20, 20], "arith.select %few, %A, %C"),
        ];
        for (name, ty, shape, op) in views {
            if self.is_unusual() || name == "%flat" && self.random.u8(..4) == 0 {
                let result = match name {
                    "%either" => String::new(),
                    "%flat" => format!(" into {ty}"),
                    _ => format!(" to {ty}"),
                };
                self.line(format!("{name} = {op} : {SQUARE}{result}"));
                self.buffers.push(Buffer { name, ty, shape });
            }
        }
        if self.is_unusual() {
            self.buffers.push(Buffer {
                name: "%S",
                ty: "memref<i32>",
                shape: &[],
            });
        }
    }

    fn is_unusual(&mut self) -> bool {
        self.random.u32(..self.calm) == 0
    }

    fn line(&mut self, line: String) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.counters.len() + 1));
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn define(&mut self, op: String) -> String {
        let name = self.name("%v");
        self.line(format!("{name} = {op}"));
        name
    }

    fn size(&mut self) -> Variable {
        Variable {
            name: if self.random.bool() { "%n" } else { "%m" }.into(),
            range: SIZES,
            is_affine: true,
        }
    }

    fn counter(&mut self) -> Option<Variable> {
        self.random.choice(&self.counters).cloned()
    }

    /// Computes `sum` with `arith`.
    fn compute(&mut self, sum: &Sum) -> String {
        let constant = self.define(format!("arith.constant {} : index", sum.constant));
        sum.terms
            .iter()
            .fold(constant, |total, (factor, variable)| {
                let factor = self.define(format!("arith.constant {factor} : index"));
                let term = self.define(format!("arith.muli {}, {factor} : index", variable.name));
                self.define(format!("arith.addi {total}, {term} : index"))
            })
    }

    fn extreme(&mut self, sums: &[Sum], op: &str) -> String {
        let all: Vec<String> = sums.iter().map(|sum| self.compute(sum)).collect();
        all.into_iter()
            .reduce(|a, b| self.define(format!("arith.{op} {a}, {b} : index")))
            .unwrap()
    }

    fn bounds(&mut self) -> Bounds {
        if let Some(known) = self
            .random
            .choice(&self.shapes)
            .cloned()
            .filter(|_| self.random.bool())
        {
            return known;
        }
        let mut bound = |is_upper: bool| {
            let mut sums = Vec::new();
            while sums.is_empty() || sums.len() < 2 && self.is_unusual() {
                let outer = self
                    .counter()
                    .filter(|counter| counter.range.1 <= 10 && counter.range.0 >= -2);
                sums.push(match outer {
                    Some(outer) if self.random.u8(..6) == 0 => {
                        Sum::of([(1, outer)], self.random.i64(0..=2))
                    }
                    Some(outer) if self.is_unusual() => Sum::of([(-1, outer)], 8),
                    _ if is_upper && self.random.bool() || self.is_unusual() => {
                        Sum::of([(1, self.size())], self.random.i64(0..=1))
                    }
                    _ if self.is_unusual() => Sum::of([], self.random.i64(-2..=4)),
                    _ if is_upper => Sum::of([], self.random.i64(4..=9)),
                    _ => Sum::of([], self.random.i64(-2..=2).max(0)),
                });
            }
            sums
        };
        let bounds = (bound(false), bound(true), self.random.i64(-6..=3).max(1));
        if bounds
            .0
            .iter()
            .chain(&bounds.1)
            .flat_map(|sum| &sum.terms)
            .all(|term| term.1.name.len() == 2)
        {
            self.shapes.push(bounds.clone());
        }
        bounds
    }

    /// Writes a nest of `depth` loops. Only one that `is_top` can be made of branches.
    fn repeat(&mut self, depth: usize, is_top: bool) {
        let (lower, upper, step) = self.bounds();
        let is_affine =
            self.random.u32(..self.plain) > 0 && lower.iter().chain(&upper).all(Sum::is_affine);
        let first = lower.iter().map(|sum| sum.range().0).max().unwrap();
        let last = upper.iter().map(|sum| sum.range().1 - 1).min().unwrap();
        let counter = self.name("%i");
        let carried = self.name("%c");
        let result = self.name("%r");
        let init = self.value();
        let carries = self.random.u32(..self.calm.min(8)) == 0;
        let (assign, clause) = match carries {
            true => (
                format!("{result} = "),
                format!(" iter_args({carried} = {init}) -> (i32)"),
            ),
            false => Default::default(),
        };
        let label = self.name("^b");
        let mut stride = String::new();
        let is_branches = !is_affine && is_top && self.random.bool();
        if is_affine {
            self.line(format!(
                "{assign}affine.for {counter} = max {} to min {} step {step}{clause} {{",
                map(&lower),
                map(&upper)
            ));
        } else {
            let start = self.extreme(&lower, "maxsi");
            let end = self.extreme(&upper, "minsi");
            stride = self.compute(&Sum::of([], step));
            if is_branches {
                self.line(format!(
                    "cf.br {label}({start}, {init} : index, i32)\n{label}({counter}: index, {carried}: i32):"
                ));
                let more = self.define(format!("arith.cmpi slt, {counter}, {end} : index"));
                self.line(format!(
                    "cf.cond_br {more}, {label}_body, {label}_exit\n{label}_body:"
                ));
            } else {
                self.line(format!(
                    "{assign}scf.for {counter} = {start} to {end} step {stride}{clause} {{"
                ));
            }
        }
        let reach = self.values.len();
        self.counters.push(Variable {
            name: counter.clone(),
            range: (first, last.max(first)),
            is_affine,
        });
        if carries && self.is_unusual() {
            self.values.push(carried.clone());
        }
        self.body(depth - 1);
        let next = carries.then(|| {
            let term = self.values.last().unwrap().clone();
            let op = *self
                .random
                .choice(&["addi", "addi", "xori", "subi"])
                .unwrap();
            self.define(format!("arith.{op} {carried}, {term} : i32"))
        });
        if is_branches {
            let further = self.define(format!("arith.addi {counter}, {stride} : index"));
            self.line(format!(
                "cf.br {label}({further}, {} : index, i32)\n{label}_exit:",
                next.as_ref().unwrap_or(&init)
            ));
        } else if let Some(next) = next {
            self.line(format!(
                "{}.yield {next} : i32",
                if is_affine { "affine" } else { "scf" }
            ));
        }
        self.counters.pop();
        self.values.truncate(reach);
        if !is_branches {
            self.line("}".into());
        }
        self.values
            .extend(carries.then_some(if is_branches { carried } else { result }));
    }

    fn body(&mut self, depth: usize) {
        let is_perfect = depth > 0 && self.random.u8(..3) > 0;
        for _ in 0..if is_perfect {
            0
        } else {
            self.random.usize(usize::from(depth == 0)..=2)
        } {
            self.statement();
        }
        for _ in 0..if depth == 0 {
            0
        } else {
            1 + usize::from(!is_perfect && self.random.bool())
        } {
            self.repeat(depth, false);
            if !is_perfect && self.random.bool() {
                self.statement();
            }
        }
    }

    fn value(&mut self) -> String {
        self.random.choice(&self.values).unwrap().clone()
    }

    /// A subscript at which `lanes` elements fit in a dimension of `size`. It mostly is counter
    /// number `level`.
    fn subscript(&mut self, level: Option<usize>, size: i64, lanes: i64) -> Sum {
        let usual = level.and_then(|level| self.counters.get(level).cloned());
        let leading = if self.is_unusual() {
            self.counter()
        } else {
            usual
        };
        let factor = if self.is_unusual() {
            *self.random.choice(&[-1, 2, 0]).unwrap()
        } else {
            1
        };
        let other = self
            .counter()
            .filter(|_| self.is_unusual())
            .map(|other| (if self.random.bool() { 1 } else { -1 }, other));
        let mut sum = Sum::of(
            leading
                .map(|variable| (factor, variable))
                .into_iter()
                .chain(other),
            0,
        );
        while sum.range().1 - sum.range().0 + lanes > size {
            sum.terms.pop();
        }
        let wish = 3 + if self.random.u32(..self.calm.min(6)) < 2 {
            self.random.i64(-2..=2)
        } else {
            0
        };
        sum.constant = wish.clamp(-sum.range().0, size - lanes - sum.range().1);
        sum
    }

    /// The dialect of an access, and its operands and type.
    fn place(&mut self, buffer: &Buffer, lanes: i64) -> (&'static str, String) {
        let Buffer { name, ty, shape } = *buffer;
        let is_flat = name == "%flat";
        let shape = if is_flat { &[SIDE, SIDE] } else { shape };
        let mut levels: Vec<_> = (1..=shape.len())
            .rev()
            .map(|back| self.counters.len().checked_sub(back))
            .collect();
        if shape.len() == 2 && self.random.u8(..4) == 0 {
            levels[self.random.usize(..2)] = Some(0);
        }
        if self.is_by_columns != (self.random.u8(..8) == 0) {
            levels.reverse();
        }
        let sums: Vec<Sum> = (0..shape.len())
            .map(|at| {
                self.subscript(
                    levels[at],
                    shape[at],
                    if at + 1 == shape.len() { lanes } else { 1 },
                )
            })
            .collect();
        if sums.iter().all(Sum::is_affine) && !self.is_unusual() {
            let texts: Vec<_> = sums
                .iter()
                .map(|sum| sum.text(|variable| variable.name.clone()))
                .collect();
            let subscripts = if is_flat {
                format!("({}) * symbol(%w) + {}", texts[0], texts[1])
            } else {
                texts.join(", ")
            };
            return ("affine", format!("{name}[{subscripts}] : {ty}"));
        }
        let mut indices: Vec<String> = sums.iter().map(|sum| self.compute(sum)).collect();
        if is_flat {
            let row = self.define(format!("arith.muli {}, %w : index", indices[0]));
            indices = vec![self.define(format!("arith.addi {row}, {} : index", indices[1]))];
        }
        ("memref", format!("{name}[{}] : {ty}", indices.join(", ")))
    }

    fn buffer(&mut self) -> Buffer {
        self.random.choice(&self.buffers).unwrap().clone()
    }

    fn load(&mut self) -> String {
        let buffer = self.buffer();
        let (dialect, place) = self.place(&buffer, 1);
        self.define(format!("{dialect}.load {place}"))
    }

    fn statement(&mut self) {
        if !self.is_unusual() {
            return self.assignment();
        }
        let value = self.value();
        match self.random.u8(..10) {
            0 => self.line(format!("vector.print {value} : i32")),
            1 => self.line(format!(
                "func.call @bump(%B, {value}) : ({SQUARE}, i32) -> ()"
            )),
            2 | 3 => {
                let op = |dialect, op| {
                    if dialect == "affine" {
                        format!("affine.vector_{op}")
                    } else {
                        format!("vector.{op}")
                    }
                };
                let [source, target] =
                    [(); 2].map(|()| self.buffers[self.random.usize(..4)].clone());
                let (dialect, place) = self.place(&source, 3);
                let lanes = self.define(format!("{} {place}, vector<3xi32>", op(dialect, "load")));
                let (dialect, place) = self.place(&target, 3);
                self.line(format!(
                    "{} {lanes}, {place}, vector<3xi32>",
                    op(dialect, "store")
                ));
            }
            4 => {
                let cell = self.define("memref.alloca() : memref<1xi32>".into());
                self.line(format!("affine.store {value}, {cell}[0] : memref<1xi32>"));
                self.assignment();
                let again = self.define(format!("affine.load {cell}[0] : memref<1xi32>"));
                self.values.push(again);
            }
            _ => self.condition(),
        }
    }

    fn condition(&mut self) {
        let terms = [
            self.counter().map(|counter| (1, counter)),
            self.counter()
                .or(Some(self.size()))
                .map(|counter| (-1, counter)),
        ];
        let sum = Sum::of(
            terms.into_iter().take(self.random.usize(1..=2)).flatten(),
            self.random.i64(-3..=2),
        );
        if sum.is_affine() && self.random.u8(..4) > 0 {
            let (results, dims, operands) = applied(&[sum]);
            let test = *self
                .random
                .choice(&[" >= 0", " == 0", " mod 2 == 0"])
                .unwrap();
            self.line(format!(
                "affine.if affine_set<({dims}) : (({}){test})>({operands}) {{",
                results[0]
            ));
        } else {
            let test = if self.random.bool() {
                let left = self.compute(&sum);
                let zero = self.compute(&Sum::default());
                format!("arith.cmpi sge, {left}, {zero} : index")
            } else {
                format!("arith.cmpi slt, {}, %seed : i32", self.load())
            };
            let test = self.define(test);
            self.line(format!("scf.if {test} {{"));
        }
        let reach = self.values.len();
        for end in if self.random.bool() {
            &["}"][..]
        } else {
            &["} else {", "}"]
        } {
            self.assignment();
            self.values.truncate(reach);
            self.line((*end).into());
        }
    }

    fn assignment(&mut self) {
        let mut value = self.load();
        for _ in 0..self.random.usize(1..=2) {
            let other = match (self.random.u8(..12), self.counter()) {
                (0 | 1, Some(counter)) => {
                    self.define(format!("arith.index_cast {} : index to i32", counter.name))
                }
                (2..=4, _) => self.value(),
                (5, _)
                    if self.counters.iter().any(|counter| counter.range.0 >= 0)
                        && self.is_unusual() =>
                {
                    self.quotient()
                }
                _ => self.load(),
            };
            let op = *self
                .random
                .choice(&["addi", "addi", "subi", "xori", "muli"])
                .unwrap();
            value = self.define(format!("arith.{op} {value}, {other} : i32"));
        }
        let buffer = self.buffer();
        let (dialect, place) = self.place(&buffer, 1);
        self.line(format!("{dialect}.store {value}, {place}"));
        self.values.push(value);
    }

    /// A division whose divisor is sure not to be zero only where it stands.
    fn quotient(&mut self) -> String {
        let size = self.size().name;
        let zero = self.compute(&Sum::default());
        let is_safe = self.define(format!("arith.cmpi ne, {size}, {zero} : index"));
        let divisor = self.define(format!("arith.index_cast {size} : index to i32"));
        let inner = self.name("%q");
        self.define(format!(
            "scf.if {is_safe} -> i32 {{ {inner} = arith.divsi %seed, {divisor} : i32 scf.yield {inner} : i32 }} else {{ scf.yield %seed : i32 }}"
        ))
    }
}
