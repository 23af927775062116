//! This file is the crate that the test reads.

extern crate laminir_core as laminir;

use laminir::*;

#[derive(Dialect)]
#[dialect(name = "t", ops(Listed, Attached, Unlisted, Pair), types(Token))]
struct Test;

#[derive(Dialect)]
#[dialect(name = "other")]
struct Other;

#[interface]
trait Cheap {}

#[derive(Op)]
#[op(name = "t.listed", implements(Cheap))]
struct Listed {}

#[derive(Op)]
#[op(name = "t.attached")]
struct Attached {}

#[derive(Op)]
#[op(name = "t.unlisted")]
struct Unlisted {}

#[derive(Op)]
#[op(members(Left(name = "t.left"), Right(name = "t.right")))]
struct Pair {}

#[derive(Type)]
#[ty(name = "t.token")]
struct Token;

impl Cheap for Listed {}
impl Cheap for Attached {}
impl Cheap for Unlisted {}
impl Cheap for Pair {}
impl Cheap for Token {}

// This trait is no interface.
impl Unpin for Unlisted {}

#[allow(dead_code)]
mod forgotten {
    use laminir::*;

    #[derive(Op)]
    #[op(traits(Pure))]
    #[op(name = "t.lost")]
    struct Lost {}

    #[derive(Op)]
    #[op(members(Up(name = "t.up")))]
    struct Moves {}

    #[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
    #[attr(name = "t.mode")]
    enum Mode {
        #[attr(name = "quick")]
        Fast,
    }

    #[cfg(any())]
    #[derive(Op)]
    #[op(name = "t.absent")]
    struct Absent {}
}

fn context() -> Context {
    let builder = Context::builder().dialect(Test);
    builder.attach::<Attached, dyn Cheap>().build()
}

#[test]
fn what_was_forgotten_is_named() {
    assert!(!context().has_dialect(Other.info().name));
    let faults = laminir_testing::unregistered("tests/registration.rs", &context()).unwrap();
    let expected = [
        "'other' is not registered; add `Other` to the dialects",
        "'t.lost' is not registered; add `Lost` to the `ops(...)`",
        "'t.up' is not registered; add `Moves` to the `ops(...)`",
        "'t.mode' is not registered; add `Mode` to the `attributes(...)`",
        "`Unlisted` implements `Cheap`",
        "`Pair` implements `Cheap`",
        "`Token` implements `Cheap`",
    ];
    assert_eq!(faults.len(), expected.len(), "{faults:#?}");
    for (fault, start) in faults.iter().zip(expected) {
        let start = format!("tests/registration.rs: {start}");
        assert!(fault.starts_with(&start), "{fault}");
    }
}

#[test]
fn modules_are_followed_into_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", "\u{feff}mod a;\r\n#[cfg(test)] mod missing;"),
        ("a.rs", "mod b { mod c; }"),
        ("a/b/c/mod.rs", "#[path = \"far.rs\"] mod d;"),
        ("a/b/c/far.rs", "#[op(name = \"t.deep\")] struct Deep {}"),
    ];
    std::fs::create_dir_all(folder.path().join("a/b/c")).unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }

    let faults = laminir_testing::unregistered(folder.path().join("lib.rs"), &context()).unwrap();
    assert!(
        matches!(&faults[..], [only] if only.contains("far.rs: 't.deep'")),
        "{faults:?}"
    );
    assert!(laminir_testing::unregistered(folder.path().join("none.rs"), &context()).is_err());
}
