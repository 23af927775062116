//! Random kernels in the manner of dense linear algebra and stencils, large enough to fill blocks
//! and cross tiles.

use fastrand::Rng;

pub struct Generator {
    random: Rng,
    text: String,
    names: usize,
    is_flat: bool,
    /// The counters in scope, each with the size that is its limit.
    counters: Vec<(String, &'static str)>,
    /// Values in scope that were read from memory.
    held: Vec<String>,
}

const ARRAYS: [&str; 3] = ["%A", "%B", "%C"];
const SIZES: [&str; 3] = ["%n", "%m", "%o"];

impl Generator {
    /// `@main` calls `@kernel` on three arrays, and then on one array three times, and prints their
    /// hashes.
    pub fn program(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let mut sizes = [
            random.i64(33..=if seed % 8 == 7 { 140 } else { 44 }),
            random.i64(8..20),
            random.i64(0..8),
        ];
        random.shuffle(&mut sizes);
        let is_flat = random.u8(..4) == 0;
        let mut this = Self {
            random,
            text: String::new(),
            names: 0,
            is_flat,
            counters: Vec::new(),
            held: Vec::new(),
        };
        for _ in 0..this.random.usize(1..3) {
            let depth = this.random.usize(2..=3);
            this.nest(depth, "");
        }
        let ty = this.array_type();
        let body = &this.text;
        let [n, m, o] = sizes;
        let side = sizes.into_iter().max().unwrap() + 4;
        let (shape, place) = if is_flat {
            ("%area", "%i * symbol(%side) + %j")
        } else {
            ("%side, %side", "%i, %j")
        };
        let call = |arrays, sizes| {
            format!(
                "call @kernel({arrays}, {sizes}, %side) : ({ty}, {ty}, {ty}, index, index, index, index) -> ()"
            )
        };
        let each = |text: &str| ARRAYS.map(|array| text.replace("%X", array)).join("\n");
        format!(
            "func.func @kernel(%A: {ty}, %B: {ty}, %C: {ty}, %n: index, %m: index, %o: index, %side: index) {{
               %three = arith.constant 3 : i64
               %scalar = memref.alloca() : memref<1xi64>
               affine.store %three, %scalar[0] : memref<1xi64>
               {body}
               return
             }}
             func.func private @stir(%X: {ty}, %side: index, %start: i64) -> i64 {{
               %odd = arith.constant 6364136223846793005 : i64
               %all = affine.for %i = 0 to %side iter_args(%outer = %start) -> i64 {{
                 %row = affine.for %j = 0 to %side iter_args(%hash = %outer) -> i64 {{
                   %old = affine.load %X[{place}] : {ty}
                   %sum = arith.addi %hash, %old : i64
                   %new = arith.muli %sum, %odd : i64
                   affine.store %new, %X[{place}] : {ty}
                   affine.yield %new : i64
                 }}
                 affine.yield %row : i64
               }}
               vector.print %all : i64
               return %all : i64
             }}
             func.func @main() {{
               %n = arith.constant {n} : index  %m = arith.constant {m} : index  %o = arith.constant {o} : index
               %side = arith.constant {side} : index  %area = arith.muli %side, %side : index
               %one = arith.constant 1 : i64  %five = arith.constant 5 : index
               {}
               affine.for %i = 0 to %side {{ affine.for %j = 0 to %side {{ {} }} }}
               %h1 = call @stir(%A, %side, %one) : ({ty}, index, i64) -> i64
               %h2 = call @stir(%B, %side, %h1) : ({ty}, index, i64) -> i64
               %h3 = call @stir(%C, %side, %h2) : ({ty}, index, i64) -> i64
               {}
               {}
               {}
               return
             }}",
            each(&format!("%X = memref.alloc({shape}) : {ty}")),
            each(&format!("affine.store %one, %X[{place}] : {ty}")),
            call("%A, %B, %C", "%n, %m, %o"),
            call("%A, %A, %A", "%five, %five, %five"),
            each(&format!("call @stir(%X, %side, %one) : ({ty}, index, i64) -> i64")),
        )
    }

    fn array_type(&self) -> &'static str {
        if self.is_flat {
            "memref<?xi64>"
        } else {
            "memref<?x?xi64>"
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {op}\n");
        name
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    /// A loop with `depth` levels. If `first` is a value, the loop carries that, and its result is
    /// returned.
    fn nest(&mut self, depth: usize, first: &str) -> String {
        let unused: Vec<_> = SIZES
            .into_iter()
            .filter(|size| self.counters.iter().all(|counter| counter.1 != *size))
            .collect();
        let counter = self.name();
        let carried = self.name();
        let result = self.name();
        let size = self.random.choice(unused).unwrap();
        let outer = self
            .random
            .choice(self.counters.clone())
            .map(|counter| counter.0);
        let (lower, upper) = match (outer, self.random.u8(..10)) {
            (Some(outer), 0) => (
                "0".into(),
                format!("min affine_map<(i)[n] -> (i, n)>({outer})[{size}]"),
            ),
            (Some(outer), 1) => (format!("affine_map<(i) -> (i + 1)>({outer})"), size.into()),
            (_, choice) => (u8::from(choice == 2).to_string(), size.to_owned()),
        };
        let step = if self.one_in(16) { "step 3" } else { "" };
        self.text += &match first {
            "" => format!("affine.for {counter} = {lower} to {upper} {step} {{\n"),
            _ => format!(
                "{result} = affine.for {counter} = {lower} to {upper} {step} iter_args({carried} = {first}) -> i64 {{\n"
            ),
        };
        self.counters.push((counter, size));
        let held = self.held.len();
        if first.is_empty() {
            (0..if self.one_in(3) { 2 } else { 1 }).for_each(|_| self.item(depth - 1));
        } else {
            let next = self.step(&carried);
            self.text += &format!("affine.yield {next} : i64\n");
        }
        self.held.truncate(held);
        self.counters.pop();
        self.text += "}\n";
        result
    }

    fn item(&mut self, depth: usize) {
        match (depth, self.random.u8(..10)) {
            (0, 0) => {
                let [a, b] =
                    [(); 2].map(|()| self.random.choice(&self.counters).unwrap().0.clone());
                let test = self
                    .random
                    .choice(["i - j >= 0", "i - 2 == 0", "i mod 2 == 0, j - 1 >= 0"])
                    .unwrap();
                self.text += &format!("affine.if affine_set<(i, j) : ({test})>({a}, {b}) {{\n");
                self.update();
                self.text += "} else {\n";
                self.update();
                self.text += "}\n";
            }
            (0, _) => self.update(),
            (1, 0 | 1) => {
                let place = self.place();
                let first = self.load();
                let sum = self.nest(1, &first);
                self.text += &format!("affine.store {sum}, {place}\n");
            }
            (_, 2) => {
                let value = self.load();
                self.text += &format!("affine.store {value}, %scalar[0] : memref<1xi64>\n");
                self.nest(depth, "");
                let value = self.define("affine.load %scalar[0] : memref<1xi64>".into());
                let place = self.place();
                self.text += &format!("affine.store {value}, {place}\n");
            }
            (_, choice) => {
                match choice {
                    3 => self.update(),
                    4 => {
                        let value = self.load();
                        self.held.push(value);
                    }
                    _ => {}
                }
                self.nest(depth, "");
            }
        }
    }

    fn place_in(&mut self, array: &str) -> String {
        let mut counters: Vec<String> = self
            .counters
            .iter()
            .map(|counter| counter.0.clone())
            .collect();
        self.random.shuffle(&mut counters);
        let [row, column] = [0, 1].map(|at| {
            let base = counters
                .get(at)
                .filter(|_| !self.one_in(8))
                .map_or("0", String::as_str);
            format!(
                "{base} + {}",
                if self.one_in(4) {
                    self.random.u8(..3)
                } else {
                    1
                }
            )
        });
        let subscripts = if self.is_flat {
            format!("({row}) * symbol(%side) + {column}")
        } else {
            format!("{row}, {column}")
        };
        format!("{array}[{subscripts}] : {}", self.array_type())
    }

    /// Mostly the first array is written, and the others are read.
    fn place(&mut self) -> String {
        let array = if self.one_in(5) { "%B" } else { "%A" };
        self.place_in(array)
    }

    fn load(&mut self) -> String {
        let array = if self.one_in(6) {
            "%A"
        } else {
            ARRAYS[self.random.usize(1..3)]
        };
        let place = self.place_in(array);
        self.define(format!("affine.load {place}"))
    }

    fn operand(&mut self) -> String {
        match self.random.u8(..16) {
            0 | 1 if !self.held.is_empty() => self.random.choice(&self.held).unwrap().clone(),
            2 => {
                let counter = self.random.choice(&self.counters).unwrap().0.clone();
                self.define(format!("arith.index_cast {counter} : index to i64"))
            }
            3 if self.one_in(3) => {
                let value = self.load();
                let result = self.name();
                let is_small = self.define(format!("arith.cmpi slt, {value}, %three : i64"));
                self.text += &format!("{result} = scf.if {is_small} -> i64 {{\n");
                let other = self.load();
                self.text +=
                    &format!("scf.yield {other} : i64 }} else {{ scf.yield {value} : i64 }}\n");
                result
            }
            _ => self.load(),
        }
    }

    /// `old * 3 + a * b`, which shows any change of order.
    fn step(&mut self, old: &str) -> String {
        let a = self.operand();
        let b = self.operand();
        let scaled = self.define(format!("arith.muli {old}, %three : i64"));
        let product = self.define(format!("arith.muli {a}, {b} : i64"));
        self.define(format!("arith.addi {scaled}, {product} : i64"))
    }

    fn update(&mut self) {
        let place = if self.one_in(10) {
            "%scalar[0] : memref<1xi64>".into()
        } else {
            self.place()
        };
        let old = if self.one_in(4) {
            self.load()
        } else {
            self.define(format!("affine.load {place}"))
        };
        let new = self.step(&old);
        self.text += &format!("affine.store {new}, {place}\n");
    }
}
