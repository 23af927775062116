//! The commands of `laminir`, with the `sample` dialect.

fn driver() -> laminir::Driver {
    laminir::Driver::standard().dialect(sample::SampleDialect)
}

fn main() -> std::process::ExitCode {
    driver().main_with_subcommands()
}

/// Fails if an op is missing from `ops(...)`, or an interface from `implements(...)`.
#[test]
fn all_that_is_declared_is_registered() {
    laminir_testing::assert_registered("src/lib.rs", &driver().context().build());
}
