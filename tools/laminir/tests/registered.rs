//! Each standard dialect registers all that it declares.

#[test]
fn no_op_or_interface_is_forgotten() {
    let context = laminir::Driver::standard().context().build();
    let folders: Vec<_> = std::fs::read_dir("../../dialects").unwrap().collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let root = folder.unwrap().path().join("src/lib.rs");
        laminir_testing::assert_registered(root, &context);
    }
}
