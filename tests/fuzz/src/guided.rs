//! The bridge to libFuzzer. A fault that leaves the process alive is saved, and the search goes on.
//!
//! It runs in a folder that is named after the target and holds `samples` and `faults`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use laminir_fuzz::{Compilers, Fuzzer, Target};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let folder = env::current_dir().unwrap();
    folder
        .file_name()
        .and_then(|name| Target::named(name.to_str()?))
        .expect("the folder names a target")
});

static FUZZER: LazyLock<Mutex<Fuzzer>> = LazyLock::new(|| {
    let folders: Vec<_> =
        env::split_paths(&env::var_os("LAMINIR_SAMPLES").unwrap_or_default()).collect();
    let mut fuzzer = Fuzzer::new(*TARGET).compilers(Compilers::from_environment());
    fuzzer.read_samples(&folders).unwrap();
    Mutex::new(fuzzer)
});

/// The place and the message of the last panic.
static PANIC: Mutex<String> = Mutex::new(String::new());

fn start() {
    for (number, sample) in FUZZER.lock().unwrap().samples().iter().enumerate() {
        fs::write(format!("samples/{number}"), sample).unwrap();
    }
    std::panic::set_hook(Box::new(|panic| *PANIC.lock().unwrap() = panic.to_string()));
}

fn check(input: &str) {
    let mut fuzzer = FUZZER.lock().unwrap();
    let verdict = catch_unwind(AssertUnwindSafe(|| fuzzer.check(input)));
    let Err(fault) = verdict.unwrap_or_else(|_| Err(PANIC.lock().unwrap().clone())) else {
        return;
    };
    // Faults are of one kind if they panic at one place, or start with the same words.
    let line = fault.lines().next().unwrap_or_default();
    let mut kind = DefaultHasher::new();
    line.split(' ')
        .filter(|word| line.starts_with("panicked") || !word.contains(char::is_numeric))
        .take(12)
        .for_each(|word| word.hash(&mut kind));
    let path = format!("faults/{:016x}", kind.finish());
    if fs::metadata(&path).map_or(true, |old| old.len() > input.len() as u64) {
        fs::write(&path, input)
            .and_then(|()| fs::write(path + ".txt", fault))
            .unwrap();
    }
}

fuzz_target!(init: start(), |bytes: &[u8]| check(&String::from_utf8_lossy(bytes)));

fuzz_mutator!(|bytes: &mut [u8], size: usize, limit: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let share_of_byte_edits = match *TARGET {
        Target::Parser | Target::Pipeline => 0.5,
        Target::RoundTrip | Target::Input => 0.25,
        Target::Irdl | Target::Pdl | Target::Passes => 0.05,
        Target::Bytecode | Target::Programs => 0.0,
    };
    if random.f64() < share_of_byte_edits {
        return fuzzer_mutate(bytes, size, limit);
    }
    let fuzzer = FUZZER.lock().unwrap();
    // Most inputs that reach new code are refused, and would crowd out those that get far.
    let sample = random
        .choice(fuzzer.samples())
        .filter(|_| random.u8(..3) == 0);
    let input = String::from_utf8_lossy(&bytes[..size]);
    let text = fuzzer.mutate(sample.map_or(&input, |it| it), &mut random);
    let size = text.len().min(limit);
    bytes[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
});
