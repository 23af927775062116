//! `libm` in `float` and `double`. Each function gives the bits that its op of `math` does.

use std::sync::Arc;

use laminir::interpreter::External;
use laminir::prelude::*;

use super::number;

type Single = fn(f32, f32, f32) -> f32;
type Double = fn(f64, f64, f64) -> f64;

/// The number of arguments of the function that `double` calls `name`, and its code in both types.
fn by_name(name: &str) -> Option<(usize, Single, Double)> {
    macro_rules! one {
        ($method:ident) => {
            (1, |x, _, _| x.$method(), |x, _, _| x.$method())
        };
        ($single:path, $double:path) => {
            (1, |x, _, _| $single(x), |x, _, _| $double(x))
        };
    }
    macro_rules! two {
        (|$x:ident, $y:ident| $code:expr) => {
            (2, |$x, $y, _| $code, |$x, $y, _| $code)
        };
    }
    Some(match name {
        "sqrt" => one!(sqrt),
        "cbrt" => one!(cbrt),
        "exp" => one!(exp),
        "exp2" => one!(exp2),
        "exp10" => (1, |x, _, _| 10f32.powf(x), |x, _, _| 10f64.powf(x)),
        "expm1" => one!(exp_m1),
        "log" => one!(ln),
        "log2" => one!(log2),
        "log10" => one!(log10),
        "log1p" => one!(ln_1p),
        "sin" => one!(sin),
        "cos" => one!(cos),
        "tan" => one!(tan),
        "asin" => one!(asin),
        "acos" => one!(acos),
        "atan" => one!(atan),
        "sinh" => one!(sinh),
        "cosh" => one!(cosh),
        "tanh" => one!(tanh),
        "asinh" => one!(libm::asinhf, libm::asinh),
        // The crate gives a number for some negative operands.
        "acosh" => (
            1,
            |x, _, _| if x < 1.0 { f32::NAN } else { libm::acoshf(x) },
            |x, _, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) },
        ),
        "atanh" => one!(libm::atanhf, libm::atanh),
        "erf" => one!(libm::erff, libm::erf),
        "erfc" => one!(libm::erfcf, libm::erfc),
        "fabs" => one!(abs),
        "ceil" => one!(ceil),
        "floor" => one!(floor),
        "trunc" => one!(trunc),
        "round" => one!(round),
        "roundeven" | "rint" | "nearbyint" => one!(round_ties_even),
        "pow" => two!(|x, y| x.powf(y)),
        "atan2" => two!(|x, y| x.atan2(y)),
        "hypot" => two!(|x, y| x.hypot(y)),
        "fmod" => two!(|x, y| x % y),
        "fmin" => two!(|x, y| x.min(y)),
        "fmax" => two!(|x, y| x.max(y)),
        "copysign" => two!(|x, y| x.copysign(y)),
        "fma" => (3, f32::mul_add, f64::mul_add),
        _ => return None,
    })
}

pub fn function(name: &str, letters: &str) -> Option<Arc<External>> {
    let is_single = letters.starts_with('f');
    let (count, single, double) = by_name(if is_single {
        name.strip_suffix('f')?
    } else {
        name
    })?;
    let letter = if is_single { "f" } else { "d" };
    require(letters == format!("{}:{letter}", letter.repeat(count)))?;
    Some(Arc::new(move |_, arguments| {
        let mut bits = [0; 3];
        for (bits, argument) in bits.iter_mut().zip(arguments) {
            // As the op that the call stands for does, it passes poison on.
            if let Datum::Poison(_) = argument {
                return Ok(vec![argument.clone()]);
            }
            *bits = number(argument)?;
        }
        let result = if is_single {
            let [x, y, z] = bits.map(|bits| f32::from_bits(bits as u32));
            single(x, y, z).to_bits().into()
        } else {
            let [x, y, z] = bits.map(f64::from_bits);
            double(x, y, z).to_bits()
        };
        Ok(vec![Datum::Bits(result)])
    }))
}
