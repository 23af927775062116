//! The commands of `laminir`, with the `sample` dialect.

fn main() -> std::process::ExitCode {
    let driver = laminir::Driver::standard().dialect(sample::SampleDialect);
    driver.main_with_subcommands()
}
