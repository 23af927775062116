//! Chains of the ops of `index` and of `complex`, on arguments and on constants.

use fastrand::Rng;

const INDICES: [i64; 9] = [0, 1, -1, 2, 7, -9, 1 << 32, i64::MAX, i64::MIN];
const PARTS: [&str; 9] = [
    "0.0",
    "-0.0",
    "1.0",
    "-1.0",
    "0.375",
    "-2.5",
    "1.0e-9",
    "3.0e30",
    "0x7F800000",
];

const INDEX_OPS: [&str; 10] = [
    "add", "sub", "mul", "maxs", "maxu", "mins", "minu", "and", "or", "xor",
];
const SHIFTS: [&str; 3] = ["shl", "shrs", "shru"];
const DIVISIONS: [&str; 7] = [
    "divs",
    "divu",
    "ceildivs",
    "ceildivu",
    "floordivs",
    "rems",
    "remu",
];
const PREDICATES: [&str; 10] = [
    "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
];
const BINARY_FUNCTIONS: [&str; 6] = ["add", "sub", "mul", "div", "pow", "atan2"];
const FUNCTIONS: [&str; 13] = [
    "neg", "conj", "sign", "sqrt", "rsqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan",
    "tanh",
];
const MEASURES: [&str; 4] = ["re", "im", "abs", "angle"];

pub struct Generator {
    rng: Rng,
    text: String,
    next_name: usize,
    indices: Vec<String>,
    /// Of type `complex<f32>`, with no NaN in them: its sign is not specified, and formulas copy signs.
    complexes: Vec<String>,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut this = Self {
            rng: Rng::with_seed(seed),
            text: String::new(),
            next_name: 0,
            indices: vec!["%i".into()],
            complexes: vec!["%z".into()],
        };
        emit!(this, "func.func @f(%i: index, %z: complex<f32>) {{");
        for _ in 0..8 {
            this.index_op();
            this.complex_op();
        }
        emit!(this, "return\n}}\nfunc.func @main() {{");
        for _ in 0..3 {
            let index = this.index_constant();
            let complex = this.complex_constant();
            emit!(
                this,
                "call @f({index}, {complex}) : (index, complex<f32>) -> ()"
            );
        }
        emit!(this, "return\n}}");
        this.text
    }

    fn name(&mut self) -> String {
        self.next_name += 1;
        format!("%v{}", self.next_name)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn index_constant(&mut self) -> String {
        define!(self, "index.constant {}", self.pick(&INDICES))
    }

    fn index(&mut self) -> String {
        match self.rng.u8(..3) {
            0 => self.index_constant(),
            _ => self.rng.choice(&self.indices).unwrap().clone(),
        }
    }

    fn index_op(&mut self) {
        let [x, y] = [(); 2].map(|()| self.index());
        let result = match self.rng.u8(..8) {
            0 => {
                let amount = define!(self, "index.constant {}", self.rng.u8(..64));
                define!(self, "index.{} {x}, {amount}", self.pick(&SHIFTS))
            }
            1 | 2 => {
                let divisor = define!(
                    self,
                    "index.constant {}",
                    self.pick(&[1, 2, 7, -3, i64::MIN])
                );
                define!(self, "index.{} {x}, {divisor}", self.pick(&DIVISIONS))
            }
            3 => {
                let holds = define!(self, "index.cmp {}({x}, {y})", self.pick(&PREDICATES));
                let flip = define!(self, "index.bool.constant {}", self.rng.bool());
                let holds = define!(self, "arith.xori {holds}, {flip} : i1");
                let bits = define!(self, "index.sizeof");
                define!(self, "arith.select {holds}, {x}, {bits} : index")
            }
            4 => {
                let narrow = define!(self, "index.casts {x} : index to i8");
                define!(
                    self,
                    "index.{} {narrow} : i8 to index",
                    self.pick(&["casts", "castu"])
                )
            }
            _ => define!(self, "index.{} {x}, {y}", self.pick(&INDEX_OPS)),
        };
        emit!(self, "vector.print {result} : index");
        self.indices.push(result);
    }

    fn complex_constant(&mut self) -> String {
        define!(
            self,
            "complex.constant [{} : f32, {} : f32] : complex<f32>",
            self.pick(&PARTS),
            self.pick(&PARTS)
        )
    }

    fn complex(&mut self) -> String {
        match self.rng.u8(..3) {
            0 => self.complex_constant(),
            _ => self.rng.choice(&self.complexes).unwrap().clone(),
        }
    }

    fn complex_op(&mut self) {
        let [z, w] = [(); 2].map(|()| self.complex());
        let result = match self.rng.u8(..9) {
            0 => {
                let answer = define!(
                    self,
                    "complex.{} {z}, {w} : complex<f32>",
                    self.pick(&["eq", "neq"])
                );
                return emit!(self, "vector.print {answer} : i1");
            }
            1 => {
                let parts = [z, w].map(|it| {
                    define!(self, "complex.{} {it} : complex<f32>", self.pick(&MEASURES))
                });
                define!(self, "complex.create {} : complex<f32>", parts.join(", "))
            }
            2 => {
                let exponent = define!(self, "arith.constant {} : i16", self.rng.i8(-3..4));
                define!(self, "complex.powi {z}, {exponent} : complex<f32>, i16")
            }
            3..6 => define!(
                self,
                "complex.{} {z}, {w} : complex<f32>",
                self.pick(&BINARY_FUNCTIONS)
            ),
            _ => define!(self, "complex.{} {z} : complex<f32>", self.pick(&FUNCTIONS)),
        };

        let is_number = define!(self, "complex.eq {result}, {result} : complex<f32>");
        let result = define!(
            self,
            "arith.select {is_number}, {result}, %z : complex<f32>"
        );
        let bits = define!(self, "complex.bitcast {result} : complex<f32> to i64");
        emit!(self, "vector.print {bits} : i64");
        self.complexes.push(result);
    }
}
