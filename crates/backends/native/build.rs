//! Compiles the runtime to bitcode, with the clang of the LLVM that will read it, and lists its
//! processors.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    if env::var_os("CARGO_FEATURE_MLIR").is_none() {
        return;
    }
    let folder = env::var_os("MLIR_SYS_220_PREFIX").map(|prefix| PathBuf::from(prefix).join("bin"));
    let clang = folder.unwrap_or_default().join("clang");
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let flags = "-std=gnu17 -O2 -fPIC -fno-math-errno -ffp-contract=off -Wall -Wextra -Werror -c -emit-llvm";
    let status = Command::new(&clang)
        .args(flags.split(' '))
        .args(["runtime/runtime.c", "-o"])
        .arg(output.join("runtime.bc"))
        .status();
    if !status.as_ref().is_ok_and(|status| status.success()) {
        println!(
            "cargo::error={} did not compile the runtime: {status:?}",
            clang.display()
        );
        return;
    }
    // LLVM's C API cannot tell whether it knows a processor.
    let listed = Command::new(&clang)
        .arg("--print-supported-cpus")
        .output()
        .expect("it has just run");
    let listed = String::from_utf8_lossy(&[listed.stdout, listed.stderr].concat()).into_owned();
    let names: Vec<&str> = listed
        .lines()
        .filter_map(|line| line.strip_prefix('\t'))
        .collect();
    fs::write(output.join("processors.txt"), names.join("\n")).expect("Cargo's folder is writable");
}
