//! What `--irdl-file` says of a file that it cannot load, and what the language server makes of one.

use std::fs;
use std::io::BufReader;
use std::process::{Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// The status and the errors of `laminir opt` on an empty module, with these dialect files.
fn load(files: &[&str], arguments: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), "").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir"));
    command
        .current_dir(&folder)
        .args(["opt", "input"])
        .args(arguments);
    for (name, text) in ["a", "b"].iter().zip(files) {
        fs::write(folder.path().join(name), text).unwrap();
        command.arg(format!("--irdl-file={name}"));
    }
    let done = command.output().unwrap();
    (done.status.code(), String::from_utf8(done.stderr).unwrap())
}

/// A dialect with one op, whose constraints start on the second line.
fn op(extensions: &str, lines: &str) -> String {
    format!("irdl.dialect @d {{ irdl.operation @o attributes {{{extensions}}} {{\n{lines}\n}} }}")
}

#[test]
fn a_bad_file_gets_a_located_error() {
    let twice = "module { irdl.dialect @d { irdl.type @t } }\n".repeat(2);
    let many: Vec<_> = (0..251).map(|at| format!("a{at}: %0")).collect();
    let cases = [
        ("irdl.dialect @d {".to_owned(), 1, "expected"),
        ("irdl.dialect @D".to_owned(), 1, "lower-case"),
        (
            "irdl.dialect @arith".to_owned(),
            1,
            "which this tool has already",
        ),
        (twice, 2, "defines 'd.t' again"),
        (
            op("", r#"%0 = irdl.base "!builtin.vectr""#),
            2,
            "did you mean 'builtin.vector'",
        ),
        (
            op("", "%0 = irdl.c_pred \"x\"\nirdl.results(a: %0)"),
            2,
            "checked at run time",
        ),
        (
            op("", "%0 = irdl.any {laminir.eech}"),
            2,
            "did you mean 'laminir.each'",
        ),
        (
            op("", "%0 = irdl.any {laminir.narrowed = 1}"),
            2,
            "to be a UTF-8 string",
        ),
        (
            op(r#"laminir.traits = ["Pur"]"#, ""),
            1,
            "did you mean 'Pure'",
        ),
        (
            op(r#"laminir.traits = ["SymbolTable"]"#, ""),
            1,
            "exactly one region",
        ),
        (
            op(r#"laminir.parents = ["func.fun"]"#, ""),
            1,
            "did you mean 'func.func'",
        ),
        (
            op(
                "",
                &format!("%0 = irdl.any irdl.results({})", many.join(", ")),
            ),
            1,
            "at most 250",
        ),
    ];
    for (text, line, message) in cases {
        let (status, errors) = load(&[&text], &[]);
        assert_eq!(status, Some(1), "{text}");
        let first = errors.lines().next().unwrap();
        assert!(
            first.starts_with(&format!("a:{line}:")) && first.contains(message),
            "{errors}"
        );
    }
}

#[test]
fn shared_constraints_cannot_expand_without_end() {
    let doubling = (1..64).map(|at| format!("%{at} = irdl.any_of(%{0}, %{0})\n", at - 1));
    let lines = format!("%0 = irdl.is i32\n{}", doubling.collect::<String>());
    let (status, errors) = load(&[&op("", &lines)], &[]);
    assert!(
        status == Some(1) && errors.contains("expands past the limit"),
        "{errors}"
    );
}

#[test]
fn a_test_that_the_tool_lacks_is_a_warning() {
    let (status, errors) = load(
        &[&op("", r#"%0 = irdl.any {laminir.narrowed = "a prime"}"#)],
        &[],
    );
    assert!(
        status == Some(0) && errors.starts_with("a:2:6: warning:"),
        "{errors}"
    );
}

#[test]
fn a_later_file_can_name_the_types_of_an_earlier_one() {
    let earlier = "\u{feff}irdl.dialect @e {\r\n  irdl.type @t\r\n}";
    let later = op("", "%0 = irdl.base \"!e.t\"\n%1 = irdl.is !e.t");
    assert_eq!(load(&[earlier, &later], &[]), (Some(0), String::new()));
    assert_eq!(load(&[&later, earlier], &[]).0, Some(1));
}

#[test]
fn the_output_does_not_replace_a_dialect_file() {
    let (status, errors) = load(&["irdl.dialect @d"], &["-o", "a"]);
    assert!(
        status == Some(1) && errors.contains("would overwrite"),
        "{errors}"
    );
}

/// The diagnostics of the document `text`, and the answer to each request at its position.
fn served(dialect_file: &str, text: &str, requests: &[(&str, Value)]) -> Vec<Value> {
    let uri = "file:///in.mlir";
    let document = json!({ "uri": uri, "languageId": "mlir", "version": 1, "text": text });
    let mut server = Command::new(env!("CARGO_BIN_EXE_laminir"))
        .args(["lsp", "--irdl-file", dialect_file])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let mut send = |message: Message| message.write(&mut input).unwrap();
    let mut receive = || json!(Message::read(&mut output).unwrap().unwrap());

    send(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} })).into());
    receive();
    send(Notification::new("initialized".into(), json!({})).into());
    send(
        Notification::new(
            "textDocument/didOpen".into(),
            json!({ "textDocument": document }),
        )
        .into(),
    );
    let mut answers = vec![receive()];
    for (id, (method, position)) in (1..).zip(requests) {
        let place = json!({ "textDocument": { "uri": uri }, "position": position });
        send(Request::new(id.into(), format!("textDocument/{method}"), place).into());
        answers.push(receive());
    }
    drop(input);
    server.wait().unwrap();
    answers
}

#[test]
fn the_language_server_knows_a_loaded_dialect() {
    let text = "func.func @f(%b: !box.of<i32>) {\n%0 = \"box.open\"(%b) : (!box.of<i32>) -> f32\nreturn\n}";
    let at = |line, character| json!({ "line": line, "character": character });
    let requests = [
        ("hover", at(1, 11)),
        ("hover", at(0, 21)),
        ("completion", at(1, 11)),
    ];
    let answers = served("../../tests/irdl/boxes.irdl", text, &requests);

    let expected = [
        "to be i32",
        "Takes the value out.",
        "A box around one value.",
        "box.open",
    ];
    for (answer, expected) in answers.iter().zip(expected) {
        assert!(answer.to_string().contains(expected), "{answer}");
    }
    assert_eq!(
        answers[0]["params"]["diagnostics"][0]["range"]["start"]["line"],
        1
    );
}
