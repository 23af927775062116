//! What `cargo xtask fuzz` builds and runs: a target under libFuzzer. Built in any other way, it
//! checks the inputs that it is given: `laminir-fuzz TARGET FILE...`.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
mod guided;

#[cfg(not(fuzzing))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let target = arguments
        .next()
        .and_then(|name| laminir_fuzz::Target::named(&name));
    let fuzzer = laminir_fuzz::Fuzzer::new(target.ok_or("usage: laminir-fuzz TARGET FILE...")?);
    let mut fuzzer = fuzzer.compilers(laminir_fuzz::Compilers::from_environment());
    let mut faults = 0;
    for path in arguments {
        if let Err(fault) = fuzzer.check(&std::fs::read_to_string(&path)?) {
            println!("{path}: {fault}");
            faults += 1;
        }
    }
    if faults == 0 {
        Ok(())
    } else {
        Err(format!("{faults} of the inputs show a fault").into())
    }
}
