//! Lists the processors of LLVM, whose C API cannot tell whether it knows one.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    if env::var_os("CARGO_FEATURE_MLIR").is_none() {
        return;
    }
    let folder = env::var_os("MLIR_SYS_220_PREFIX").map(|prefix| PathBuf::from(prefix).join("bin"));
    let clang = folder.unwrap_or_default().join("clang");
    let listed = match Command::new(&clang).arg("--print-supported-cpus").output() {
        Ok(done) => String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned(),
        Err(error) => return println!("cargo::error=cannot start {}: {error}", clang.display()),
    };
    let names: Vec<&str> = listed
        .lines()
        .filter_map(|line| line.strip_prefix('\t'))
        .collect();
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(output.join("processors.txt"), names.join("\n")).expect("Cargo's folder is writable");
}
