//! `new`, `doc` and `completions`. `cargo xtask check-outside` builds what `new` makes; here its
//! dialect is part of the tool.

use crate::Folder;

crate::tests!(
    a_new_crate_has_its_name_throughout,
    the_template_passes_its_test,
    a_source_stays_as_it_is_written,
    new_overwrites_nothing,
    the_reference_covers_the_tool,
    completions_know_own_passes
);

fn a_new_crate_has_its_name_throughout(folder: &Folder) {
    folder
        .run("new deep/my_ir --git file:///a\"b")
        .ends(0, &["cargo test"]);
    assert!(
        folder
            .read("deep/my_ir/Cargo.toml")
            .contains(r#"laminir = { git = "file:///a\"b" }"#)
    );
    assert!(
        folder
            .read("deep/my_ir/src/main.rs")
            .contains("my_ir::MyIrDialect")
    );
    assert!(
        folder
            .read("deep/my_ir/src/lib.rs")
            .contains(r#"name = "my_ir.negate""#)
    );
}

fn a_source_stays_as_it_is_written(folder: &Folder) {
    folder
        .run("new mine --git file:///TESTING/FRAMEWORK/sample\\\u{7f}")
        .ends(0, &[]);
    let manifest = folder.read("mine/Cargo.toml");
    let source = r#"{ git = "file:///TESTING/FRAMEWORK/sample\\\u007f" }"#;
    for name in ["laminir", "laminir-testing"] {
        assert!(
            manifest.contains(&format!("\n{name} = {source}\n")),
            "{manifest}"
        );
    }
}

fn the_template_passes_its_test(folder: &Folder) {
    let test = include_str!("../../../../crates/driver/src/new/template/canonicalize.mlir");
    folder.write("in.mlir", test);
    let ran = folder
        .run("opt in.mlir --canonicalize --check-rewrites")
        .ends(0, &["after 3 of 3 changes"]);
    laminir_testing::check(test, &ran.output).unwrap();
}

fn new_overwrites_nothing(folder: &Folder) {
    folder.run("new mine").ends(0, &[]);
    folder.write("mine/src/lib.rs", "work");
    folder.run("new mine").ends(1, &["not an empty folder"]);
    assert_eq!(folder.read("mine/src/lib.rs"), "work");
    for (name, problem) in [
        ("My-IR", "cannot name a dialect"),
        ("loop", "cannot name a crate"),
        ("arith", "already"),
    ] {
        folder.run(&format!("new {name}")).ends(1, &[problem]);
        assert!(!folder.path(name).exists());
    }
    folder
        .run("new other --path mine")
        .ends(1, &["not a checkout"]);
}

fn the_reference_covers_the_tool(folder: &Folder) {
    folder.run("doc --folder out").ends(0, &[]);
    let context = laminir::Driver::standard()
        .dialect(crate::toy::Toy)
        .context()
        .build();
    for kind in context.op_kinds() {
        let list = folder.read("out/index.md");
        let link = list
            .split(&format!("[{}](", kind.dialect()))
            .nth(1)
            .unwrap();
        let page = folder.read(&format!("out/{}", link.split(')').next().unwrap()));
        assert!(page.contains(&format!("### `{kind}`")), "{kind}");
    }
    assert!(folder.read("out/passes.md").contains("### `--toy-rewrite`"));
    assert!(folder.read("out/index.md").contains("[toy](toy.md)"));
}

fn completions_know_own_passes(folder: &Folder) {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder
            .run(&format!("completions {shell}"))
            .ends(0, &[])
            .output;
        assert!(
            ["toy-rewrite", "check-rewrites", "reduce"]
                .iter()
                .all(|word| script.contains(word)),
            "{shell}"
        );
    }
}
