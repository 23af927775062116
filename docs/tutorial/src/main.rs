fn main() -> std::process::ExitCode {
    let driver = laminir::Driver::standard().dialect(poly::PolyDialect);
    #[cfg(any(feature = "cranelift", feature = "native"))]
    let driver = driver.native();
    driver.main_with_subcommands()
}
