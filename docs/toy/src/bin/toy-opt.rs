//! `laminir opt` with the `toy` dialect and its passes.

fn main() -> std::process::ExitCode {
    toy::driver().main()
}
