//! Proves each rule of the dialect.

#[test]
fn rules_hold() {
    let tool = laminir::Driver::standard().dialect(sample::SampleDialect);
    laminir_testing::assert_rules_hold(tool.context(), "sample");
}
