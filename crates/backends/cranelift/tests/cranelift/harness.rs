//! Loads modules, and tries a computation on random operands.

use std::ffi::c_void;
use std::sync::LazyLock;

use fastrand::Rng;
use laminir_cranelift::Loaded;
use laminir_framework::prelude::*;

pub static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    Context::builder()
        .dialect(laminir_llvm::LlvmDialect)
        .build()
});

pub fn parse_in(context: &Context, text: &str) -> Body {
    let module = context.parse("in.mlir", text);
    module.unwrap_or_else(|error| panic!("{}\n{text}", context.render(&error, false)))
}

pub fn parse(text: &str) -> Body {
    parse_in(&CONTEXT, text)
}

pub fn load_with(text: &str, imports: &[(&str, *const c_void)]) -> Loaded {
    let import = |name: &str| {
        imports
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, address)| address)
    };
    let loaded = laminir_cranelift::load(parse(text), &import);
    loaded.unwrap_or_else(|error| panic!("{}\n{text}", CONTEXT.render(&error, false)))
}

pub fn load(text: &str) -> Loaded {
    load_with(text, &[])
}

/// `F` must be the `extern "C" fn` type of the export, and be called only while `loaded` lives.
pub fn export<F: Copy>(loaded: &Loaded, name: &str) -> F {
    let address = loaded.address(name).unwrap();
    assert_eq!(size_of::<F>(), size_of_val(&address));
    // SAFETY: each test writes the function and its type side by side.
    unsafe { std::mem::transmute_copy(&address) }
}

/// A scalar type, or with `lanes` a vector of it.
#[derive(Clone, Copy)]
pub struct Shape {
    pub element: Type,
    pub lanes: Option<usize>,
}

impl Shape {
    pub fn new(element: Type, lanes: impl Into<Option<usize>>) -> Shape {
        Shape {
            element,
            lanes: lanes.into(),
        }
    }

    fn width(self) -> u32 {
        self.element.width().unwrap()
    }

    fn count(self) -> usize {
        self.lanes.unwrap_or(1)
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "vector<{lanes}x{}>", self.element),
            None => write!(f, "{}", self.element),
        }
    }
}

pub fn float(format: FloatFormat, bits: &Int) -> Float {
    Float::from_bits(format, bits.low_u64().into())
}

pub fn bits(float: Float) -> Int {
    Int::from_u64(float.format().width(), float.to_bits() as u64)
}

/// Mostly the numbers at which arithmetic changes its behaviour: short ones, extremes, and runs of bits.
pub fn random_int(rng: &mut Rng, width: u32) -> Int {
    let bytes: Vec<u8> = (0..width.div_ceil(8)).map(|_| rng.u8(..)).collect();
    let any = Int::from_le_bytes(width, &bytes);
    let position = |rng: &mut Rng| Int::from_u64(width, rng.u64(..u64::from(width)));
    let power = |rng: &mut Rng| Int::one(width).shl(&position(rng)).unwrap();
    let number = match rng.u8(..8) {
        0 => Int::new(width, rng.i64(0..3)),
        1 => Int::signed_min(width),
        2 => return position(rng),
        3 => any.lshr(&position(rng)).unwrap(),
        4 => power(rng)
            .or(&power(rng))
            .add(&Int::new(width, rng.i64(-1..2))),
        5 => any
            .trunc(rng.u32(1..=width.min(26)))
            .zext(width)
            .shl(&position(rng))
            .unwrap(),
        _ => any,
    };
    if rng.u8(..3) == 0 {
        number.not()
    } else {
        number
    }
}

pub fn random_scalar(rng: &mut Rng, ty: Type) -> Int {
    let Some(format) = ty.as_float() else {
        return random_int(rng, ty.width().unwrap());
    };
    let special = [
        0.0,
        -0.0,
        0.5,
        1.0,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    let significand = random_int(rng, 26).to_i64().unwrap() as f64;
    let number = match rng.u8(..8) {
        0 => rng.choice(special).unwrap(),
        1 => f64::from(rng.i8(..)) / 4.0,
        2 | 3 => significand * 2f64.powi(rng.i32(-50..10)),
        4 => significand * 2f64.powi(rng.i32(-170..140)),
        _ => return random_int(rng, format.width()),
    };
    bits(Float::from_f64(format, number))
}

/// What follows a result in memory, and must stay.
const GUARD: u8 = 0xa5;

/// A function that loads `%a`, `%b` and so on, runs some code, and stores `%r`.
pub struct Kernel {
    text: String,
    loaded: Loaded,
    result: Shape,
}

impl Kernel {
    pub fn new(operands: &[Shape], code: &str, result: Shape) -> Kernel {
        let mut text = "llvm.func @f(%in: !llvm.ptr, %out: !llvm.ptr) {\n".to_owned();
        for (index, (shape, name)) in operands.iter().zip('a'..).enumerate() {
            text += &format!(
                "%slot{index} = llvm.getelementptr %in[{index}] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
                 %at{index} = llvm.load %slot{index} : !llvm.ptr -> !llvm.ptr
                 %{name} = llvm.load %at{index} {{alignment = 1}} : !llvm.ptr -> {shape}\n"
            );
        }
        text += &format!(
            "{code}\nllvm.store %r, %out {{alignment = 1}} : {result}, !llvm.ptr\nllvm.return\n}}"
        );
        Kernel {
            loaded: load(&text),
            text,
            result,
        }
    }

    /// Each operand and the result is a list of lanes.
    pub fn run(&self, operands: &[Vec<Int>]) -> Vec<Int> {
        let inputs: Vec<Vec<u8>> = operands.iter().map(|lanes| pack(lanes)).collect();
        let addresses: Vec<*const u8> = inputs.iter().map(|bytes| bytes.as_ptr()).collect();
        let length = (self.result.count() * self.result.width() as usize).div_ceil(8);
        let mut output = vec![GUARD; length + 16];
        export::<extern "C" fn(*const *const u8, *mut u8)>(&self.loaded, "f")(
            addresses.as_ptr(),
            output.as_mut_ptr(),
        );
        assert_eq!(output[length..], [GUARD; 16], "{}", self.text);
        unpack(&output, self.result.width(), self.result.count())
    }

    /// An expected lane of `None` is poison. Any NaN is as good as another.
    pub fn expect(&self, operands: &[Vec<Int>], expected: &[Option<Int>]) {
        let is_nan = |lane: &Int| {
            self.result
                .element
                .as_float()
                .is_some_and(|format| float(format, lane).is_nan())
        };
        let actual = self.run(operands);
        assert_eq!(actual.len(), expected.len());
        for (lane, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            let Some(expected) = expected else { continue };
            assert!(
                actual == expected || is_nan(actual) && is_nan(expected),
                "lane {lane} is {actual:?}, not {expected:?}, for {operands:?} in\n{}",
                self.text
            );
        }
    }
}

/// The bytes of a vector, whose lanes have no padding.
pub fn pack(lanes: &[Int]) -> Vec<u8> {
    let all: Vec<bool> = lanes
        .iter()
        .flat_map(|lane| (0..lane.width()).map(|index| lane.bit(index)))
        .collect();
    all.chunks(8)
        .map(|byte| byte.iter().rfold(0, |high, &bit| high << 1 | u8::from(bit)))
        .collect()
}

pub fn unpack(bytes: &[u8], width: u32, count: usize) -> Vec<Int> {
    let bit = |index: usize| Int::from_bool(bytes[index / 8] >> (index % 8) & 1 == 1);
    let lane = |lane: usize| {
        let own: Vec<Int> = (0..width as usize)
            .map(|index| bit(lane * width as usize + index))
            .collect();
        Int::from_le_bytes(width, &pack(&own))
    };
    (0..count).map(lane).collect()
}

pub fn random_lanes(rng: &mut Rng, shape: Shape) -> Vec<Int> {
    (0..shape.count())
        .map(|_| random_scalar(rng, shape.element))
        .collect()
}

/// Tries code that works lane by lane. Where `oracle` gives `None`, the result is poison, or with
/// a division in the code those operands are not tried.
pub fn check_lanewise(
    rng: &mut Rng,
    operands: &[Shape],
    code: &str,
    result: Shape,
    oracle: &dyn Fn(&[Int]) -> Option<Int>,
) {
    let kernel = Kernel::new(operands, code, result);
    let may_trap = ["sdiv", "udiv", "srem", "urem"]
        .iter()
        .any(|name| code.contains(name));
    let total_bits = result.count() * operands[0].width().max(result.width()).max(32) as usize;
    for _ in 0..(12_000 / total_bits).max(8) {
        let mut inputs = vec![Vec::new(); operands.len()];
        let mut expected = Vec::new();
        while expected.len() < result.count() {
            let lane: Vec<Int> = operands
                .iter()
                .map(|shape| random_scalar(rng, shape.element))
                .collect();
            let outcome = oracle(&lane);
            if outcome.is_some() || !may_trap {
                inputs
                    .iter_mut()
                    .zip(lane)
                    .for_each(|(input, scalar)| input.push(scalar));
                expected.push(outcome);
            }
        }
        kernel.expect(&inputs, &expected);
    }
}

/// A scalar, and a vector that has whole registers and a remainder.
pub fn scalar_and_vector(rng: &mut Rng, element: Type) -> [Option<usize>; 2] {
    let lanes = match element.width().unwrap() {
        width @ (8 | 16 | 32 | 64) => 128 / width as usize * rng.usize(1..3) + rng.usize(0..2),
        _ => rng.usize(1..4),
    };
    [None, Some(lanes)]
}

/// `%r = "llvm.NAME"(%a, ...) <{PROPERTIES}>`, in the generic form.
pub fn generic(
    name: &str,
    properties: &str,
    operands: &[Shape],
    result: impl std::fmt::Display,
) -> String {
    let names: Vec<String> = ('a'..)
        .take(operands.len())
        .map(|name| format!("%{name}"))
        .collect();
    let types: Vec<String> = operands.iter().map(Shape::to_string).collect();
    format!(
        "%r = \"llvm.{name}\"({}) <{{{properties}}}> : ({}) -> {result}",
        names.join(", "),
        types.join(", ")
    )
}

/// Tries one op on scalars and on vectors.
pub fn check_op(
    rng: &mut Rng,
    (name, properties): (&str, &str),
    operands: &[Type],
    result: Type,
    oracle: &dyn Fn(&[Int]) -> Option<Int>,
) {
    let narrowest = operands
        .iter()
        .chain([&result])
        .filter(|&&ty| ty != Type::I1)
        .min_by_key(|ty| ty.width());
    for lanes in scalar_and_vector(rng, *narrowest.unwrap_or(&Type::I8)) {
        let operands: Vec<Shape> = operands.iter().map(|&ty| Shape::new(ty, lanes)).collect();
        let result = Shape::new(result, lanes);
        let widest = operands
            .iter()
            .chain([&result])
            .map(|shape| shape.width())
            .max()
            .unwrap();
        if lanes.is_none() || widest <= 130 {
            check_lanewise(
                rng,
                &operands,
                &generic(name, properties, &operands, result),
                result,
                oracle,
            );
        }
    }
}
