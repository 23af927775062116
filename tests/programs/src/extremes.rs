//! Random nests whose bounds, comparisons and strides are at the ends of `index`, over buffers that
//! overlap in part.
//!
//! No affine expression overflows, and every access is in bounds. `arith` ops do wrap.

use fastrand::Rng;

const SQUARE: &str = "memref<12x12xi64>";
const ROW: &str = "memref<48xi64>";
const WORDS: &str = "memref<400xi64>";
const BYTES: &str = "memref<3200xi8>";
/// The most values that a counter passes.
const LENGTH: i64 = 9;
const ENDS: [i64; 9] = [
    i64::MIN,
    i64::MIN + 1,
    i64::MIN + 2,
    -5,
    0,
    3,
    1 << 62,
    i64::MAX - 1,
    i64::MAX,
];

/// A loop bound: a value, a constant, or their sum.
#[derive(Clone)]
struct Bound {
    value: Option<String>,
    constant: i64,
}

impl Bound {
    fn of(value: &str) -> Self {
        Self {
            value: Some(value.into()),
            constant: 0,
        }
    }

    fn constant(constant: i64) -> Self {
        Self {
            value: None,
            constant,
        }
    }

    fn affine(&self) -> String {
        match &self.value {
            Some(value) if value.starts_with("%i") => {
                format!("affine_map<(d0) -> (d0 + {})>({value})", self.constant)
            }
            Some(value) => format!("affine_map<()[s0] -> (s0 + {})>()[{value}]", self.constant),
            None => self.constant.to_string(),
        }
    }
}

/// How a counter is made a small subscript.
#[derive(Clone)]
enum Position {
    /// By its distance from this.
    From(Bound),
    /// By its top two bits.
    Quarter,
}

#[derive(Clone)]
struct Level {
    counter: String,
    lower: Bound,
    upper: Bound,
    step: i64,
    position: Position,
    is_affine: bool,
}

pub struct Generator {
    random: Rng,
    text: String,
    names: usize,
    levels: Vec<Level>,
    /// One loop in so many is not affine.
    plain: u32,
    /// One choice in so many is an unusual one.
    calm: u32,
    /// Whether the inner loops mostly walk down columns.
    is_by_columns: bool,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let plain = *random.choice(&[1, 3, 99, 99, 99]).unwrap();
        let calm = *random.choice(&[3, 8, 40]).unwrap();
        let mut generator = Self {
            random,
            text: String::new(),
            names: 0,
            levels: Vec::new(),
            plain,
            calm,
            is_by_columns: seed % 2 == 1,
        };
        let mut shape = generator.level();
        for _ in 0..generator.random.usize(1..=3) {
            if generator.random.u8(..3) == 0 {
                shape = generator.level();
            }
            let depth = generator.pick(&[1, 2, 2, 2]);
            generator.nest(shape.clone(), depth);
        }
        let kernel = std::mem::take(&mut generator.text);
        for _ in 0..12 {
            generator.call();
        }
        let calls = generator.text;
        format!(
            "func.func @kernel(%A: {SQUARE}, %B: {SQUARE}, %F: {ROW}, %p: index, %q: index, %r: index, %s: index,
                               %n: index, %m: index, %w: index, %stride: index) {{
               %three = arith.constant 3 : i64
               {kernel}
               return
             }}
             func.func private @show(%all: {WORDS}) {{
               %odd = arith.constant 6364136223846793005 : i64
               %hash = affine.for %i = 0 to 400 iter_args(%old = %odd) -> i64 {{
                 %word = affine.load %all[%i] : {WORDS}
                 %sum = arith.addi %old, %word : i64
                 %new = arith.muli %sum, %odd : i64
                 affine.store %new, %all[%i] : {WORDS}
                 affine.yield %new : i64
               }}
               vector.print %hash : i64
               return
             }}
             memref.global \"private\" @bytes : {BYTES} = dense<0> {{alignment = 8}}
             func.func @main() {{
               %bytes = memref.get_global @bytes : {BYTES}
               %start = arith.constant 0 : index
               %last = arith.constant 2816 : index
               %all = memref.view %bytes[%start][] : {BYTES} to {WORDS}
               %A = memref.view %bytes[%start][] : {BYTES} to {SQUARE}
               %F = memref.view %bytes[%last][] : {BYTES} to {ROW}
               call @show(%all) : ({WORDS}) -> ()
               {calls}
               return
             }}"
        )
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn is_unusual(&mut self) -> bool {
        self.random.u32(..self.calm) == 0
    }

    fn index(&mut self, constant: i64) -> String {
        define!(self, "arith.constant {constant} : index")
    }

    /// A short range at either end of `index` or near zero, or an empty one whose length would
    /// wrap.
    fn range(&mut self) -> [i64; 2] {
        let length = self.random.i64(0..=LENGTH);
        let gap = self.random.i64(0..3);
        match self.random.u8(..7) {
            0 | 1 => [i64::MAX - gap - length, i64::MAX - gap],
            2 => [i64::MIN + gap, i64::MIN + gap + length],
            3 => self.pick(&[[i64::MAX, i64::MIN], [1, i64::MIN], [i64::MAX, -2]]),
            _ => [gap - 1, gap - 1 + length],
        }
    }

    fn size(&mut self) -> i64 {
        if self.random.u8(..4) == 0 {
            self.pick(&ENDS[..4])
        } else {
            self.random.i64(0..LENGTH)
        }
    }

    fn call(&mut self) {
        let shift = self.pick(&[0, 8, 104, 1152, 1152, 1152]);
        let shift = self.index(shift);
        let other = define!(self, "memref.view %bytes[{shift}][] : {BYTES} to {SQUARE}");
        let [p, q] = self.range();
        let [r, s] = self.range();
        let numbers = [
            p,
            q,
            r,
            s,
            self.size(),
            self.size(),
            self.pick(&ENDS),
            self.pick(&[1, 1 << 62, i64::MIN]),
        ];
        let numbers = numbers.map(|number| self.index(number)).join(", ");
        let types = ["index"; 8].join(", ");
        emit!(
            self,
            "call @kernel(%A, {other}, %F, {numbers}) : ({SQUARE}, {SQUARE}, {ROW}, {types}) -> ()"
        );
        emit!(self, "call @show(%all) : ({WORDS}) -> ()");
    }

    /// The bounds of a loop inside those that are open.
    fn level(&mut self) -> Level {
        let mut step = if self.is_unusual() || self.random.u8(..4) == 0 {
            self.random.i64(2..=4)
        } else {
            1
        };
        let outer = self
            .levels
            .last()
            .filter(|outer| matches!(outer.position, Position::From(_)))
            .cloned();
        let (lower, upper, position) = match (self.random.u8(..12), outer) {
            (0 | 1, Some(outer)) => (
                Bound {
                    constant: 1,
                    ..Bound::of(&outer.counter)
                },
                outer.upper,
                outer.position,
            ),
            (2, Some(outer)) => (outer.lower, Bound::of(&outer.counter), outer.position),
            (3, _) => {
                let [lower, upper] = self
                    .range()
                    .map(|end| Bound::constant(end.max(i64::MIN + 1)));
                (lower.clone(), upper, Position::From(lower))
            }
            (4, _) => {
                step = 1 << 62;
                (
                    Bound::constant(self.pick(&[i64::MIN + 1, 0])),
                    Bound::of("%w"),
                    Position::Quarter,
                )
            }
            (5..=7, _) => {
                let [lower, upper] = self.pick(&[["%p", "%q"], ["%r", "%s"]]).map(Bound::of);
                (lower.clone(), upper, Position::From(lower))
            }
            _ => {
                let lower = Bound::constant(self.pick(&[0, 0, 1, -1]));
                (
                    lower,
                    Bound::of(self.pick(&["%n", "%m"])),
                    Position::From(Bound::constant(-1)),
                )
            }
        };
        let is_affine =
            self.random.u32(..self.plain) > 0 && self.levels.iter().all(|level| level.is_affine);
        Level {
            counter: String::new(),
            lower,
            upper,
            step,
            position,
            is_affine,
        }
    }

    fn compute(&mut self, bound: &Bound) -> String {
        let constant = self.index(bound.constant);
        match &bound.value {
            Some(value) if bound.constant == 0 => value.clone(),
            Some(value) => define!(self, "arith.addi {value}, {constant} : index"),
            None => constant,
        }
    }

    fn nest(&mut self, mut level: Level, depth: usize) {
        self.names += 1;
        level.counter = format!("%i{}", self.names);
        let Level { counter, step, .. } = level.clone();
        let mut end = "}".to_owned();
        if level.is_affine {
            emit!(
                self,
                "affine.for {counter} = {} to {} step {step} {{",
                level.lower.affine(),
                level.upper.affine()
            );
        } else {
            let lower = self.compute(&level.lower);
            let upper = self.compute(&level.upper);
            let stride = self.index(step);
            if step == 1 && self.random.u8(..3) == 0 {
                end = self.open_while(&counter, [lower, upper, stride]);
            } else {
                emit!(
                    self,
                    "scf.for {counter} = {lower} to {upper} step {stride} {{"
                );
            }
        }

        self.levels.push(level);
        if depth > 1 {
            let inner = self.level();
            self.nest(inner, depth - 1);
        }
        let statements = if depth == 1 {
            self.random.usize(1..=2)
        } else {
            usize::from(self.is_unusual())
        };
        for _ in 0..statements {
            self.statement();
        }
        self.levels.pop();
        emit!(self, "{end}");
    }

    /// Starts an `scf.while` that counts up or down, and returns the text that ends it.
    fn open_while(&mut self, counter: &str, [lower, upper, one]: [String; 3]) -> String {
        let is_upward = self.random.bool();
        let (first, predicate, last) = if is_upward {
            (lower, "slt", upper)
        } else {
            (upper, "sgt", lower)
        };
        let [result, tested, passed, next] = [(); 4].map(|()| self.name());
        emit!(
            self,
            "{result} = scf.while ({tested} = {first}) : (index) -> index {{"
        );
        let goes_on = define!(self, "arith.cmpi {predicate}, {tested}, {last} : index");
        emit!(self, "scf.condition({goes_on}) {tested} : index }} do {{");
        if is_upward {
            emit!(self, "^body({counter}: index):");
            format!("{next} = arith.addi {counter}, {one} : index\nscf.yield {next} : index }}")
        } else {
            emit!(
                self,
                "^body({passed}: index):\n{counter} = arith.subi {passed}, {one} : index"
            );
            format!("scf.yield {counter} : index }}")
        }
    }

    /// A number from 0 to [`LENGTH`] that follows the counter of `level`, computed with `arith`.
    fn position(&mut self, level: &Level) -> String {
        let counter = &level.counter;
        match &level.position {
            Position::From(origin) => {
                let origin = self.compute(origin);
                define!(self, "arith.subi {counter}, {origin} : index")
            }
            Position::Quarter => {
                let bits = self.index(62);
                define!(self, "arith.shrui {counter}, {bits} : index")
            }
        }
    }

    /// The dialect of an access, and its operands and type.
    fn place(&mut self) -> (&'static str, String) {
        let levels = self.levels.clone();
        let mut chosen = [levels.first().filter(|_| levels.len() > 1), levels.last()];
        if self.is_by_columns != self.is_unusual() {
            chosen.reverse();
        }
        let offsets = [(); 2].map(|()| {
            if self.is_unusual() {
                self.pick(&[0, 2])
            } else {
                1
            }
        });
        let buffer = self.pick(&["%A", "%B"]);
        if self.is_unusual() && self.random.bool() {
            // With a stride of 2^62, all iterations are at one element.
            let position = self.position(&levels[levels.len() - 1]);
            let four = self.index(4);
            let stride = if self.random.bool() {
                "%stride".into()
            } else {
                self.index(1 << 62)
            };
            let spaced = define!(self, "arith.muli {position}, {four} : index");
            let index = define!(self, "arith.muli {spaced}, {stride} : index");
            return ("memref", format!("%F[{index}] : {ROW}"));
        }

        let is_affine = levels.iter().all(|level| level.is_affine) && !self.is_unusual();
        let mut subscript = |at: usize| match chosen[at] {
            None if is_affine => offsets[at].to_string(),
            None => self.index(offsets[at]),
            Some(Level {
                counter, position, ..
            }) if is_affine => match position {
                Position::From(Bound {
                    value: Some(origin),
                    ..
                }) => {
                    format!("{counter} - symbol({origin}) + {}", offsets[at])
                }
                Position::From(origin) => {
                    format!("{counter} - ({}) + {}", origin.constant, offsets[at])
                }
                Position::Quarter => format!("{counter} floordiv 4611686018427387904 + 2"),
            },
            Some(level) => {
                let position = self.position(level);
                let offset = self.index(offsets[at]);
                define!(self, "arith.addi {position}, {offset} : index")
            }
        };
        let place = format!("{buffer}[{}, {}] : {SQUARE}", subscript(0), subscript(1));
        (if is_affine { "affine" } else { "memref" }, place)
    }

    /// One side of a comparison, which may wrap.
    fn side(&mut self) -> String {
        let mut values: Vec<String> = self
            .levels
            .iter()
            .map(|level| level.counter.clone())
            .collect();
        values.extend(["%w", "%w", "%p", "%n"].map(String::from));
        let [first, second] = [(); 2].map(|()| self.pick(&values));
        match self.pick(&[None, None, Some("subi"), Some("addi")]) {
            Some(op) => define!(self, "arith.{op} {first}, {second} : index"),
            None => first,
        }
    }

    fn statement(&mut self) {
        let is_conditional = self.is_unusual();
        if is_conditional {
            let predicate = self.pick(&["slt", "sle", "sgt", "eq", "ult"]);
            let [left, right] = [(); 2].map(|()| self.side());
            let holds = define!(self, "arith.cmpi {predicate}, {left}, {right} : index");
            emit!(self, "scf.if {holds} {{");
        }

        let (dialect, target) = self.place();
        let old = define!(self, "{dialect}.load {target}");
        let term = match self.random.u8(..6) {
            0 => {
                let side = self.side();
                define!(self, "arith.index_cast {side} : index to i64")
            }
            1 if self.calm < 10 => define!(self, "affine.load %B[1, 1] : {SQUARE}"),
            _ => {
                let (dialect, source) = self.place();
                define!(self, "{dialect}.load {source}")
            }
        };
        let tripled = define!(self, "arith.muli {old}, %three : i64");
        let new = define!(self, "arith.addi {tripled}, {term} : i64");
        emit!(self, "{dialect}.store {new}, {target}");
        if self.is_unusual() && self.random.u8(..3) == 0 {
            emit!(self, "vector.print {new} : i64");
        }
        if is_conditional {
            emit!(self, "}}");
        }
    }
}
