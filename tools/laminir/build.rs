//! Links the programs at a fixed address on Linux, as GCC links its compilers. Relocating the
//! tables of the dialects would take a good part of a run on a small file.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
